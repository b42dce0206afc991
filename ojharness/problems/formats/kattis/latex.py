"""A statement's tree as LaTeX that the classes of both problemtools and BAPCtools set."""

import re
import unicodedata
from collections.abc import Callable
from typing import assert_never
from urllib.parse import quote

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import clip
from ojharness.problems.formats.statements.formula_vocabulary import SIGNS
from ojharness.problems.formats.statements.formulas import BadFormula, standard_formula
from ojharness.problems.formats.statements.tree import BLOCKS, DocNode, is_web_address

_SPECIAL = {
    **{char: f"\\{char}" for char in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "\N{NO-BREAK SPACE}": "~",
    "\N{THIN SPACE}": r"\,",
    "\N{NARROW NO-BREAK SPACE}": r"\,",
    "\N{EN SPACE}": r"\enspace{}",
    "\N{EM SPACE}": r"\quad{}",
}
_WRAPPERS = {
    "emph": r"\emph{%s}",
    "strong": r"\textbf{%s}",
    "underline": r"\underline{%s}",
    "strike": r"\sout{%s}",
    "caps": r"\textsc{%s}",
    "sub": r"$_{\text{%s}}$",
    "sup": r"$^{\text{%s}}$",
    "small": r"{\small %s}",
    "large": r"{\large %s}",
}
_ENVIRONMENTS = {"bullets": "itemize", "numbers": "enumerate", "quote": "quote", "center": "center"}
_CHARACTERS_IN_LINE = 80
_DEEPEST_LIST = 4  # LaTeX's limit.


def escape(text: str) -> str:
    """Greek words stay as they are, but a lone Greek letter is a symbol."""

    def spell(match: re.Match[str]) -> str:
        found = match[0]
        if found in SIGNS and found not in "…°·×÷±":
            return f"${SIGNS[found]}$"
        is_control = len(found) == 1 and unicodedata.category(found) in ("Cc", "Cf")
        return _SPECIAL.get(found, "" if is_control else found)

    return re.sub(r"[Ά-ώ]{2,}|[^\n\t a-zA-Z0-9]", spell, unicodedata.normalize("NFC", text))


class LatexWriter:
    """`include` gives the command for an image, or nothing if the package cannot hold it."""

    def __init__(
        self, include: Callable[[DocNode], str], diagnostics: Diagnostics, places_samples: bool = False
    ) -> None:
        self._include = include
        self._diagnostics = diagnostics
        self._places_samples = places_samples
        self._within: list[str] = []

    def write(self, node: DocNode) -> str:
        self._within.append(node.kind)
        try:
            return self._write(node)
        finally:
            self._within.pop()

    def _inside(self, node: DocNode) -> str:
        return "".join(map(self.write, node.children))

    def _write(self, node: DocNode) -> str:
        match node.kind:
            case "text":
                return self._text(node.text)
            case "emph" | "strong" | "underline" | "strike" | "caps" | "sub" | "sup" | "small" | "large":
                return _WRAPPERS[node.kind] % self._inside(node)
            case "code":
                return rf"\texttt{{{self._inside(node)}}}"
            case "math" | "display":
                return self._formula(node)
            case "break":
                return " " if {"cell", "heading"} & {*self._within} else "\\leavevmode\\newline\n"
            case "link":
                return self._link(node)
            case "image":
                return self._include(node) or self._boxed(node.text or node.target)
            case "omitted":
                return self._boxed(node.text)
            case "footnote":
                inside = self._inside(node).strip()
                return f" ({inside})" if {"cell", "heading"} & {*self._within} else rf"\footnote{{{inside}}}"
            case "group" | "row" | "cell":
                return self._inside(node)
            case "paragraph":
                is_tight = self._within[-2:-1] == ["item"]
                return self._inside(node).strip() + ("\n" if is_tight else "\n\n")
            case "heading":
                return f"\\{'sub' * (node.number > 1)}section*{{{self._inside(node)}}}\n\n"
            case "bullets" | "numbers" | "quote" | "center":
                return self._environment(node)
            case "item":
                return "\\item{} " + "\n".join(map(self.write, node.children))
            case "listing":
                return self._listing(node.text)
            case "rule":
                return "\\medskip\\hrule\\medskip\n\n"
            case "table":
                return self._table(node)
            case "figure":
                return f"\\begin{{center}}\n{self._inside(node)}\\end{{center}}\n\n"
            case "caption":
                return f"{{\\small {self._inside(node).strip()}}}\n\n"
            case "next_sample" | "other_samples":
                command = "nextsample" if node.kind == "next_sample" else "remainingsamples"
                return f"\\{command}{{}}\n\n" if self._places_samples else ""
            case _:
                assert_never(node.kind)

    def _text(self, text: str) -> str:
        if "code" in self._within:  # Every character counts, so no ligature may join two.
            text = re.sub(r"([-,])(?=\1)", r"\1{}", escape(text)).replace("'", r"\textquotesingle{}")
            return re.sub(r"(?<= ) ", r"\\ ", text).replace('"', r"\textquotedbl{}")
        text = re.sub(r'(?<![^\s(\[])"(?=\w)([^"]*)"', r"“\1”", text)
        return re.sub(r"-(?=-)", "-{}", escape(text)).replace('"', r"\textquotedbl{}")

    def _boxed(self, text: str) -> str:
        return f"[{escape(text)}]" if "cell" not in self._within else f"{{[{escape(text)}]}}"

    def _formula(self, node: DocNode) -> str:
        try:
            tex = standard_formula(node.text)
        except BadFormula as fault:
            self._diagnostics.note(f"the formula ${clip(node.text, 40)}$ is exported as text: {fault}")
            return self.write(DocNode("code", [DocNode("text", text=f"${' '.join(node.text.split())}$")]))
        tex = re.sub(r"(\\text\w*\{[^{}]*\})|[^\0-\x7f]", _in_formula, tex)
        if node.kind == "display" and not {"cell", "heading"} & {*self._within}:
            return f"\\[{tex}\\]"
        return f"${tex}$" if tex else ""

    def _link(self, node: DocNode) -> str:
        if not is_web_address(node.target):
            self._diagnostics.note(
                f"the link to {clip(node.target, 60)} is not a web address: only its text stays"
            )
            return self._inside(node)
        address = re.sub("[%#&]", r"\\\g<0>", quote(node.target, safe="%#&/:?=+@,;!*()'").replace("~", "%7E"))
        return rf"\href{{{address}}}{{{self._inside(node)}}}"

    def _environment(self, node: DocNode) -> str:
        if sum(kind in _ENVIRONMENTS for kind in self._within) > _DEEPEST_LIST:
            return self._inside(node)
        name, items = _ENVIRONMENTS[node.kind], list(map(self.write, node.children))
        if node.kind == "numbers" and node.label_of(0) != "1":
            items = [item.replace("{}", f"[{node.label_of(at)}.]", 1) for at, item in enumerate(items)]
        return f"\\begin{{{name}}}\n{''.join(items)}\\end{{{name}}}\n\n" if items else ""

    def _listing(self, text: str) -> str:
        text = text.expandtabs(4).removesuffix("\n")
        is_plain = text.isascii() and text.replace("\n", "").isprintable() and r"\end" not in text
        if is_plain and not {"cell", "footnote"} & {*self._within}:
            return f"\\begin{{verbatim}}\n{text}\n\\end{{verbatim}}\n\n"
        lines = [DocNode("text", text=line.replace(" ", "\N{NO-BREAK SPACE}")) for line in text.split("\n")]
        written = "\\newline\n".join(rf"\mbox{{{self.write(DocNode('code', [line]))}}}" for line in lines)
        return f"\\begin{{flushleft}}\n{written}\n\\end{{flushleft}}\n\n"

    def _table(self, table: DocNode) -> str:
        """A cell that spans rows stands in the first of them, since neither class loads multirow."""
        rows = _with_every_cell(table)
        columns = _columns(rows)
        lines = []
        for row in rows:
            cells = []
            for cell in row:
                text = self.write(cell).strip()
                text = rf"\textbf{{{text}}}" if cell.is_header and text else text
                cells.append(
                    rf"\multicolumn{{{cell.span[0]}}}{{|c|}}{{{text}}}" if cell.span[0] > 1 else text
                )
            lines.append(" & ".join(cells) + " \\\\ \\hline\n")
        body = f"\\begin{{tabular}}{{|{'|'.join(columns)}|}}\n\\hline\n{''.join(lines)}\\end{{tabular}}\n"
        is_placed = {"center", "figure", "cell"} & {*self._within}
        return f"{body}\n" if is_placed else f"\\begin{{center}}\n{body}\\end{{center}}\n\n"


def _in_formula(match: re.Match[str]) -> str:
    if match[1]:
        return re.sub(r"[^\0-\x7f]+", lambda text: escape(text[0]), match[1])
    return f"{SIGNS[match[0]]} " if match[0] in SIGNS else rf"\text{{{escape(match[0])}}}"


def _with_every_cell(table: DocNode) -> list[list[DocNode]]:
    """The rows, with an empty cell wherever one from above reaches."""
    rows: list[list[DocNode]] = []
    covered: set[tuple[int, int]] = set()
    for y, row in enumerate(table.children):
        rows.append([])
        x = 0
        for cell in row.children:
            while (x, y) in covered:
                rows[y].append(DocNode("cell"))
                x += 1
            rows[y].append(cell)
            covered |= {(x + dx, y + dy) for dx in range(cell.span[0]) for dy in range(cell.span[1])}
            x += cell.span[0]
    return rows


def _columns(rows: list[list[DocNode]]) -> list[str]:
    """Where the table would be wider than the page, its long columns wrap."""
    count = max((sum(cell.span[0] for cell in row) for row in rows), default=1)
    lengths, letters = [1] * count, ["l"] * count
    for row in rows:
        x = 0
        for cell in row:
            if cell.span[0] == 1:
                lengths[x] = max(lengths[x], len(re.sub(r"\\[a-zA-Z]+", "x", cell.plain_text)))
                has_blocks = letters[x] == "p" or any(child.kind in BLOCKS for child in cell.children)
                letters[x] = "p" if has_blocks else cell.align[:1] or letters[x]
            x += cell.span[0]
    room = max(_CHARACTERS_IN_LINE - 3 * count, count)
    is_long = [sum(lengths) > room and length > room / count for length in lengths]
    long_total = sum(length for length, long in zip(lengths, is_long, strict=True) if long)
    shrink = (room - sum(lengths) + long_total) / (long_total or 1)
    return [
        rf"p{{{max(length * (shrink if long else 1), 6) / _CHARACTERS_IN_LINE:.2f}\textwidth}}"
        if long or letter == "p"
        else letter
        for length, letter, long in zip(lengths, letters, is_long, strict=True)
    ]
