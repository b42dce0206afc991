"""Flattens a statement's tree into headings, paragraphs, items and blocks, spelt as a `Passage` is."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from ojharness.problems.formats.statements.parts import role_of
from ojharness.problems.formats.statements.tree import BLOCKS, DocNode

PICTURE = "\N{OBJECT REPLACEMENT CHARACTER}"
# They stand for a formula's dollar signs while neighbouring formulas are joined. No text holds them.
_OPEN, _CLOSE = "\x01", "\x02"
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_SPACES = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
_VARIANTS = re.compile("[\ufb00-\ufb04\uff01-\uff5e\U0001d400-\U0001d7ff\u210e\u2113\u2147-\u2149]")
_RAISED = re.compile("[⁰¹²³⁴-⁹⁺⁻ⁿⁱ]+")
_LOWERED = re.compile("[₀-₋ₐₑₒₓₕ-ₜᵢ-ᵥⱼ]+")


class Piece(NamedTuple):
    """One unit of a statement, before it is known which part it belongs to."""

    kind: Literal["heading", "paragraph", "item", "block"]
    text: str
    level: int = 0  # Of a heading: a larger one lies within a smaller one.
    verbatim: str = ""  # A block as it is written, which is how a sample needs it.


def plain_characters(text: str) -> str:
    """Spells full-width and mathematical letters in ASCII, and ² as ^{2}. Invisible characters go."""
    text = _SPACES.sub(" ", _INVISIBLE.sub("", text))
    if text.isascii():
        return text
    text = _VARIANTS.sub(_compatible, unicodedata.normalize("NFC", text))
    text = re.sub(r"∣([^∣ ]{1,12})∣", r"|\1|", text)  # KaTeX draws | as the sign for "divides".
    text = _RAISED.sub(lambda run: f"^{{{_compatible(run)}}}", text)
    return _LOWERED.sub(lambda run: f"_{{{_compatible(run)}}}", text)


def _compatible(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", match[0]).replace("\N{MINUS SIGN}", "-")


def block_piece(verbatim: str) -> Piece:
    return Piece("block", _tidy_lines(plain_characters(verbatim)), verbatim=verbatim)


def pieces_of(nodes: list[DocNode], kind: Literal["paragraph", "item"] = "paragraph") -> Iterator[Piece]:
    """The pieces of some blocks. Running text among them becomes pieces of that kind."""
    for are_blocks, run in groupby(nodes, _holds_blocks):
        if are_blocks:
            for node in run:
                yield from _pieces_of_block(node, kind)
        else:
            yield from _running_text(list(run), kind)


def spelt(nodes: list[DocNode]) -> str:
    """Inline nodes as one line."""
    return " ".join(_marked(nodes).split())


def _holds_blocks(node: DocNode) -> bool:
    if node.kind in BLOCKS or node.kind == "item":
        return True
    return node.kind != "footnote" and any(map(_holds_blocks, node.children))


def _pieces_of_block(node: DocNode, kind: Literal["paragraph", "item"]) -> Iterator[Piece]:
    match node.kind:
        case "heading":
            yield Piece("heading", spelt(node.children), node.number)
        case "listing" if node.children:
            yield Piece("block", _tidy_lines(_marked(node.children)), verbatim=node.text)
        case "listing":
            yield block_piece(node.text)
        case "table":
            yield from _pieces_of_table(node)
        case "item":
            yield from pieces_of(node.children, "item")
        case "figure" | "caption":
            yield from (piece for piece in pieces_of(node.children) if piece.kind == "block")
        case _:
            yield from pieces_of(node.children, kind)


def _running_text(nodes: list[DocNode], kind: Literal["paragraph", "item"]) -> Iterator[Piece]:
    """A line break ends a piece. A footnote follows the piece that refers to it."""
    first = next((at for at, node in enumerate(nodes) if node.kind != "text" or node.text.strip()), None)
    if first is not None and kind == "paragraph" and _is_run_in_heading(nodes[first]):
        yield Piece(kind, spelt([nodes[first]]))
        nodes = nodes[first + 1 :]
    for is_break, run in groupby(nodes, lambda node: node.kind == "break"):
        line = [] if is_break else list(run)
        if (text := spelt(line)) and (text.strip(PICTURE + " ") or kind == "item"):
            yield Piece(kind, text)
        for note in (inner for node in line for inner in node.walk() if inner.kind == "footnote"):
            yield from pieces_of(note.children)


def _is_run_in_heading(node: DocNode) -> bool:
    """A bold "Note:" is not, since it stays within its part."""
    return node.kind == "strong" and role_of(spelt([node])) in ("input", "output", "constraints")


def _pieces_of_table(table: DocNode) -> Iterator[Piece]:
    """A row is an item, unless the table only lays out samples or other blocks."""
    rows = [row.children for row in table.children]
    heads = [spelt(cell.children) for cell in rows[0]] if rows else []
    if len(heads) == 2 and role_of(heads[0]) in ("input", "sample_input") and role_of(heads[1]):
        for row in rows[1:]:
            for head, cell in zip(("Sample Input", "Sample Output"), row, strict=False):
                yield Piece("heading", head, 6)
                yield block_piece(_cell_as_lines(cell))
        return
    for row in rows:
        if any(node.kind in ("listing", "heading", "table") for cell in row for node in cell.walk()):
            yield from (piece for cell in row for piece in pieces_of(cell.children))
        elif cells := [text for cell in row if (text := spelt(cell.children))]:
            yield Piece("item", " ; ".join(cells))


def _cell_as_lines(cell: DocNode) -> str:
    if listing := next((node for node in cell.walk() if node.kind == "listing"), None):
        return listing.text
    return "\n".join(piece.text.strip("`") for piece in pieces_of(cell.children))


def _tidy_lines(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.split("\n")).strip("\n")


def _marked(nodes: list[DocNode]) -> str:
    text = "".join(_inline(node, in_formula=False) for node in nodes)
    text = re.sub(rf"{_CLOSE}((?:[_^]\{{[^{{}}{_OPEN}]*\}})+)", rf"\1{_CLOSE}", text)
    text = re.sub(rf"(\\[a-zA-Z]+){_CLOSE}{_OPEN}", r"\1 ", text).replace(_CLOSE + _OPEN, "")
    return text.replace(_OPEN, "$").replace(_CLOSE, "$")


def _inline(node: DocNode, in_formula: bool) -> str:
    is_formula = node.kind in ("math", "display")
    is_inner = in_formula or is_formula or node.kind in ("sub", "sup")
    inside = "".join(_inline(child, is_inner) for child in node.children)
    match node.kind:
        case "text":
            return re.sub(r"(?<!\\)\$", r"\\$", plain_characters(node.text))
        case "math" | "display":
            tex = " ".join(re.sub(r"(?<!\\)\$", "", plain_characters(node.text)).split()) + inside
            return tex if in_formula else _between(_OPEN, tex, _CLOSE)
        case "sub" | "sup":
            return f"{'_' if node.kind == 'sub' else '^'}{{{inside.strip()}}}" if inside.strip() else ""
        case "code":
            return inside if in_formula else _between("`", inside.replace("`", ""), "`")
        case "break":
            return "\n"
        case "image" | "omitted":
            return PICTURE
        case "footnote" | "strike":
            return ""
    return f" {inside} " if node.kind in (*BLOCKS, "item", "cell") else inside


def _between(opener: str, text: str, closer: str) -> str:
    """Puts the marks around each line, and leaves the spaces at its ends outside."""
    lines = []
    for line in text.split("\n"):
        core = line.strip()
        lines.append(line.replace(core, opener + core + closer, 1) if core else line)
    return "\n".join(lines)
