"""Sorts a statement's pieces into its parts and samples, by their headings."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ojharness.model import Part, Passage
from ojharness.problems.formats.statements.format_blocks import with_format_blocks
from ojharness.problems.formats.statements.parts import Role, is_button, role_of
from ojharness.problems.formats.statements.pieces import Piece

_SAMPLE_ROLES = ("examples", "sample_input", "sample_output")
_LABEL_LEVEL = 7  # Of a paragraph that serves as a heading.
# Luogu's notes hold the constraints too, often under no heading of their own.
_ABOUT_THE_DATA = re.compile(
    r"对于.{0,30}(数据|测试点)|数据(范围|规模|保证|满足)|^保证|^[^a-zA-Z]{0,4}\$?-?\d.{0,20}(\\le|≤|<)"
)
_ABOUT_SOME_DATA = re.compile(r"(?<![\d.])\d{1,2} ?\\?\$? ?\\?%|(测试点|子任务|[Ss]ubtask) ?\$?\d")


class Section(NamedTuple):
    role: Role
    heading: str
    pieces: list[Piece]


def sections_of(pieces: Iterable[Piece]) -> list[Section]:
    """The first section is what precedes every heading."""
    sections = [Section("story", "", [])]
    level = 0
    shown = [piece for piece in pieces if not (piece.kind == "paragraph" and is_button(piece.text))]
    for piece, following in zip(shown, [*shown[1:], Piece("paragraph", "")], strict=False):
        role = role_of(piece.text) if piece.kind in ("heading", "paragraph") else None
        roles = [section.role for section in sections] if role else []
        if role and (
            piece.kind == "heading" or following.kind == "block" or _is_label(piece.text, role, roles)
        ):
            if following.kind == "block":
                role = in_context(role, piece.text, roles)
            sections.append(Section(role, piece.text, []))
            level = piece.level or _LABEL_LEVEL
        elif piece.kind != "heading":
            sections[-1].pieces.append(piece)
        elif piece.level <= level:
            is_late = any(section.role in _SAMPLE_ROLES for section in sections)
            sections.append(Section("notes" if is_late else "story", piece.text, []))
    return sections


def _is_label(text: str, role: Role, roles: list[Role]) -> bool:
    """Whether a paragraph that reads like a heading is one. A sentence is not, nor a second "Input"."""
    return not text.endswith(".") and not (role in ("input", "output") and role in roles)


def in_context(role: Role, heading: str, roles: list[Role]) -> Role:
    """Among the samples, a bare "Input" or "Output" heads a sample. `roles` are the earlier ones."""
    if role not in ("input", "output"):
        return role
    is_described = "input" in roles and "output" in roles
    follows_sample = roles[-1] in ("examples", "sample_input") or (
        role == "input" and roles[-1] in ("sample_output", "notes") and "sample_output" in roles
    )
    is_numbered = bool(re.search(r"\d", heading))
    if is_numbered or (follows_sample and (is_described or roles[-1] != "sample_output")):
        return "sample_input" if role == "input" else "sample_output"
    return role


def samples_of(sections: list[Section], marked: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Those that the source has `marked`, or else each input with the answer that belongs to it."""
    pairs = list(marked)
    waiting: dict[str, str] = {}  # Inputs by their numbers. Some sources give them all before the answers.
    for role, heading, pieces in [] if pairs else sections:
        blocks = [piece.verbatim for piece in pieces if piece.kind == "block"]
        number = "".join(re.findall(r"\d", heading))
        if role == "examples" and len(blocks) == 2 and pieces[0].kind == pieces[1].kind == "block":
            pairs.append((blocks[0], blocks[1]))
        elif blocks and (role == "sample_input" or (role == "examples" and len(pieces) == 1)):
            waiting.pop(number, None)
            waiting[number] = blocks[0]
        elif role == "sample_output" and waiting:
            given = waiting.pop(number if number in waiting else next(reversed(waiting)))
            pairs += [(given, answer) for answer in blocks[:1]]
    return list(dict.fromkeys((_as_file(given), _as_file(answer)) for given, answer in pairs))


def _as_file(text: str) -> str:
    lines = [line.rstrip() for line in text.replace("\xa0", " ").replace("\u200b", "").split("\n")]
    text = "\n".join(lines).strip("\n")
    return f"{text}\n" if text else ""


def passages_of(sections: list[Section]) -> list[Passage]:
    """All but the samples. A part that the source has twice is given once."""
    passages: list[Passage] = []
    openings = set()
    for role, heading, pieces in sections:
        if role == "other" or not pieces or (role, pieces[0].text) in openings:
            continue
        if role in ("input", "output", "interaction"):
            openings.add((role, pieces[0].text))
        for piece in with_format_blocks(pieces) if role == "input" else pieces:
            if piece.kind == "heading" or not piece.text:
                continue
            if role in ("examples", "sample_input", "sample_output"):
                if piece.kind != "block":
                    passages.append(Passage("notes", piece.text, piece.kind))
            else:
                passages.append(Passage(_part_of(piece.text, role, heading), piece.text, piece.kind))
    return passages


def _part_of(text: str, part: Part, heading: str) -> Part:
    """Chinese statements mix notes, constraints and subtasks under one heading."""
    if part not in ("notes", "constraints") or not re.search("提示|说明|数据|解释", heading):
        return part
    if _ABOUT_SOME_DATA.search(text) and not re.search(r"100 ?\\?\$? ?\\?%|所有|全部", text):
        return "scoring"
    return "constraints" if _ABOUT_THE_DATA.search(text) else part
