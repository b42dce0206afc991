"""Reads a statement that was typed, or copied from a browser or a PDF: its headings, lists and blocks."""

import re
from itertools import islice, pairwise
from textwrap import dedent
from typing import NamedTuple

from ojharness.base.diagnostics import Code, Diagnostics
from ojharness.base.text import clip
from ojharness.errors import UsageError
from ojharness.problems.formats.statements.assembly import Manuscript
from ojharness.problems.formats.statements.copied_formulas import (
    Damage,
    damage_in,
    with_whole_lines,
    without_repeats,
)
from ojharness.problems.formats.statements.flattened import unflattened
from ojharness.problems.formats.statements.format_blocks import is_format_line, with_format_blocks
from ojharness.problems.formats.statements.limits import is_about_limits
from ojharness.problems.formats.statements.parts import Role, role_of
from ojharness.problems.formats.statements.pieces import Piece, block_piece, plain_characters
from ojharness.problems.formats.statements.sections import in_context
from ojharness.problems.formats.statements.text_answers import AnswerFinder, TextSample
from ojharness.problems.formats.statements.text_samples import sample_lines, side_by_side

# Codeforces heads a statement with these, which read like headings.
_STREAM = re.compile(
    r"(?im)^(input|output|ввод|вывод)( file)?:?\s*"
    r"(standard \w+put|std(in|out)|стандартный \w+|[\w-]+\.(txt|in|out)) *$"
)
_STREAM_HEADS = re.compile(
    r"(standard input|stdin|стандартный ввод|\S+\.(in|txt))\|"
    r"(standard output|stdout|стандартный вывод|\S+\.(out|txt))"
)
_OF_CODEFORCES = ("output", "outputCopy", "OutputCopy")  # It explains its samples only under "Note".
_OF_ATCODER = re.compile(
    r"(?i)given from standard input|標準入力から与えられ|^(score|配点) ?[:：] ?(\d|$)"
    r"|(time limit|実行時間制限): [\d.]+ sec / "
)
_RUN_IN_HEADING = re.compile(r"\s*([^:：]{2,30})[:：]\s*(\S.*)")
_UNDERLINE = re.compile(r"\s*[-=_~]{3,}\s*")
_BULLET = re.compile(r"(?:[•●◦▪‣·*–-]|\d{1,2}[.)]) +(?=\S)|[•●◦▪‣]")
_LOST_FORMULA = re.compile(r"(?<=[a-z(]) ?\n(?: \n)*(?= [a-z(]|[.,)]|-th)")
_NARROWEST_PAGE, _WIDEST_PAGE = 50, 140


class _Stretch(NamedTuple):
    """A heading and the lines under it."""

    role: Role
    heading: str
    lines: list[str]
    second: int = 0  # Where the answer's heading starts, if it is on the same line as the input's.


def read_plain_text(text: str, *, is_flattened: bool = True) -> Manuscript:
    """Unless it `is_flattened`, the text has kept its exponents and subscripts, and its lines are whole."""
    text = _without_padding(text)
    margin = "\n".join(" ".join(match[0].split()) for match in _STREAM.finditer(_before_samples(text)))
    stretches = _stretches(_STREAM.sub("", text, count=margin.count("\n") + 1) if margin else text)
    running = "\n".join(line for one in stretches if not one.role.startswith("sample") for line in one.lines)
    _require_formulas(running)
    damage = damage_in(running) if is_flattened else Damage(False, False, False)
    diagnostics = Diagnostics()
    is_of_atcoder = any(map(_OF_ATCODER.search, running.split("\n")))
    pieces = _Reader(stretches, damage, diagnostics, is_of_atcoder=is_of_atcoder).pieces()
    pieces = unflattened(pieces, diagnostics) if is_flattened else pieces
    margin += f"\n{plain_characters(running)}"
    return Manuscript(pieces, _title(stretches[0].lines), margin, diagnostics=tuple(diagnostics))


def _without_padding(text: str) -> str:
    """Spaces that end every line are padding. Any others may show where a formula broke its line."""
    lines = text.split("\n")
    padding = min((len(line) - len(line.rstrip(" \t")) for line in lines if line.strip()), default=0)
    return "\n".join(line[:-padding] for line in lines) if padding else text


def _before_samples(text: str) -> str:
    return re.split(r"(?im)^\s*examples?\s*$", text, maxsplit=1)[0]


def _require_formulas(text: str) -> None:
    if len(_LOST_FORMULA.findall(text)) >= 3 and not re.search(r"[≤≦<]|\w\n[ .,)]|\u200b", text):
        raise UsageError("the copy has lost its formulas, as on some sites it does; save the page instead")


def _title(lines: list[str]) -> str:
    """The line before the limits, or else a short first line."""
    lines = [plain_characters(line).strip() for line in lines if line.strip()]
    at = next((at for at, line in enumerate(lines) if re.match("(?i)time limit|実行時間制限", line)), 1)
    title = lines[at - 1] if 0 < at <= len(lines) else ""
    return title.removesuffix("Editorial").strip() if len(title) <= 60 and title[-1:] not in ".:" else ""


def _stretches(text: str) -> list[_Stretch]:
    stretches = [_Stretch("story", "", [])]
    for line in text.split("\n"):
        roles = [one.role for one in stretches[-40:]]
        words, rest = plain_characters(line).strip(), []
        if not (role := _heading_role(words)) and (run_in := _RUN_IN_HEADING.fullmatch(line)):
            role = role_of(run_in[1]) if role_of(run_in[1]) not in ("notes", "other", "examples") else None
            words, rest = run_in[1], [run_in[2]]
        if second := second_heading(line):
            # One table may hold several samples, and its rules are lost.
            is_shared = (
                stretches[-1].heading.lower() in ("examples", "примеры") and "sample" not in line.lower()
            )
            stretches.append(
                _Stretch("examples", "Examples", [])
                if is_shared
                else _Stretch("sample_input", line, [], second)
            )
        elif role and not _may_be_data(words, role, bool(rest), stretches):
            stretches.append(_Stretch(in_context(role, words, roles), words, rest))
        elif stretches[-1].lines or not _UNDERLINE.fullmatch(line) or roles[-1].startswith("sample"):
            stretches[-1].lines.append(line)
    return stretches


def _may_be_data(words: str, role: Role, is_run_in: bool, stretches: list[_Stretch]) -> bool:
    """Whether what reads like a heading may be a line of the sample that it touches, as "Task 1: 5" is."""
    latest = stretches[-1]
    if not latest.role.startswith("sample") or role.startswith("sample") or role == "examples":
        return False
    if role in ("story", "scoring") and (is_run_in or re.search(r"\d", words)):
        lines = sample_lines(latest.lines)
        return not lines or bool(lines[-1].strip()) or lines[0][:3] == words[:3]
    if latest.role != "sample_output" or (role == "input" and not is_run_in):
        return False
    is_adjacent = not latest.lines or bool(latest.lines[-1].strip())
    asked_for = rf"([a-z,] |[\"“'`‘]){re.escape(words)}\b"
    return is_adjacent and words[0].isupper() and re.search(asked_for, _described(stretches)) is not None


def _described(stretches: list[_Stretch]) -> str:
    """The text of the Output part."""
    return "\n".join(line for one in stretches if one.role == "output" for line in one.lines)


def _heading_role(words: str) -> Role | None:
    """A word that ends a wrapped sentence is no heading."""
    is_lower = words[:1].islower() and words.removesuffix("Copy").strip(" :") not in ("input", "output")
    return (
        None if words.endswith(".") or (is_lower and words.isascii() and " " not in words) else role_of(words)
    )


def second_heading(line: str) -> int:
    """Where the answer's heading starts in a line that heads both halves of a sample; or 0."""
    if len(line.split()) > 8:
        return 0
    for gap in re.finditer(r"(?<=\S)\s+(?=\D)", line):
        first, second = (" ".join(half.split()) for half in (line[: gap.start()], line[gap.end() :]))
        if _STREAM_HEADS.fullmatch(f"{first}|{second}") or (
            role_of(first) in ("input", "sample_input") and role_of(second) in ("output", "sample_output")
        ):
            return gap.end()
    return 0


class _Reader:
    """Turns the stretches of one text into pieces."""

    def __init__(
        self, stretches: list[_Stretch], damage: Damage, diagnostics: Diagnostics, *, is_of_atcoder: bool
    ) -> None:
        self._stretches, self._damage, self._diagnostics = stretches, damage, diagnostics
        described = " ".join(with_whole_lines(_described(stretches), damage).split())
        self._columns = {
            at: side_by_side(one.heading, one.second, sample_lines(one.lines), described)
            for at, one in enumerate(stretches)
            if one.second
        }
        self._samples = self._samples_by_place()
        self._answers = AnswerFinder(described, [*self._samples.values()], damage, is_of_atcoder)

    def pieces(self) -> list[Piece]:
        split = [self._samples_and_rest(at) for at in range(len(self._stretches))]
        texts = [with_whole_lines("\n".join(rest), self._damage) for _, rest in split]
        lines = without_repeats([line for text in texts for line in plain_characters(text).split("\n")])
        width, remaining = _wrapping_width(lines), iter(lines)
        pieces = []
        for stretch, (samples, _), text in zip(self._stretches, split, texts, strict=True):
            own_lines = list(islice(remaining, text.count("\n") + 1))
            pieces += samples + _running_pieces(own_lines, stretch.role, width)
        return pieces

    def _samples_by_place(self) -> dict[int, TextSample]:
        """By the place of the stretch that holds the answer."""
        samples, given = {}, ""
        for at, stretch in enumerate(self._stretches):
            following = [one.role for one in self._stretches[at + 1 : at + 2]]
            if columns := self._columns.get(at):
                samples[at] = TextSample(dedent("\n".join(columns.given)), columns.answer, bool(columns.rest))
            elif stretch.role == "sample_input":
                given = _input_in(stretch)
            elif stretch.role == "sample_output":
                is_closed = following == ["notes"] or (bool(following) and stretch.heading in _OF_CODEFORCES)
                samples[at] = TextSample(given, sample_lines(stretch.lines), is_closed)
        return samples

    def _samples_and_rest(self, at: int) -> tuple[list[Piece], list[str]]:
        """The pieces of a stretch's heading and of its sample, and its lines of running text."""
        stretch = self._stretches[at]
        heading = Piece("heading", stretch.heading)
        if columns := self._columns.get(at):
            answer, rest = self._answer(at)
            given = [Piece("heading", "Sample Input"), block_piece(self._samples[at].given)]
            return [*given, Piece("heading", "Sample Output"), *answer], [*rest, *columns.rest]
        if stretch.second:
            self._leave_out(at, "the border between its input and its answer does not show")
            return [Piece("heading", "Examples")], []
        if stretch.role == "sample_input":
            return [heading, block_piece(_input_in(stretch))], []
        if stretch.role == "sample_output":
            answer, rest = self._answer(at)
            return [heading, *answer], rest
        return [heading] if stretch.heading else [], stretch.lines

    def _answer(self, at: int) -> tuple[list[Piece], list[str]]:
        """Its block, unless its end is in doubt, and the lines after it."""
        lines = self._samples[at].lines
        end = self._answers.end_of(self._samples[at])
        if end.is_certain:
            return [block_piece(dedent("\n".join(lines[: end.at])))], lines[end.at :]
        line = clip(plain_characters(lines[end.at]).strip(), 60)
        self._leave_out(at, f'"{line}" may be part of its answer or an explanation')
        return [], lines[end.at :]

    def _leave_out(self, at: int, cause: str) -> None:
        number = sum(place <= at for place in {*self._samples, *self._columns})
        self._diagnostics.note(f"sample {number} is left out, since {cause}", code=Code.SAMPLE_LEFT_OUT)


def _input_in(stretch: _Stretch) -> str:
    return dedent("\n".join(sample_lines(stretch.lines)))


def _wrapping_width(lines: list[str]) -> int:
    """The width at which the text was broken into lines, or 0 if each line is a whole paragraph."""
    width = max(map(len, lines))
    is_wrapped = any(
        len(line) > 0.7 * width and line.rstrip()[-1:] not in ".:!?" and re.match(r"\s*[a-z]{2}", following)
        for line, following in pairwise(lines)
    )
    return width if is_wrapped and _NARROWEST_PAGE <= width <= _WIDEST_PAGE else 0


def _running_pieces(lines: list[str], role: Role, width: int) -> list[Piece]:
    pieces: list[Piece] = []
    previous = ""
    for raw in lines:
        line = " ".join(raw.split()).replace(". . .", "…").replace(" 6= ", " ≠ ")  # As TeX's fonts code them.
        if bullet := _BULLET.match(line):
            pieces.append(Piece("item", line[bullet.end() :]))
        elif line and _runs_on(previous, line, role, width):
            pieces[-1] = pieces[-1]._replace(text=_joined(pieces[-1].text, line))
        elif line:
            pieces.append(Piece("item" if role == "constraints" else "paragraph", line))
        previous = raw.rstrip()
    pieces = [piece._replace(text=_with_dollars(piece.text)) for piece in pieces]
    return with_format_blocks(pieces) if role == "input" else pieces


def _runs_on(previous: str, line: str, role: Role, width: int) -> bool:
    """Whether a line goes on with the sentence of the one before."""
    if not previous.strip() or is_about_limits(previous) or previous.endswith(":"):
        return False
    if role == "input" and (
        is_format_line(previous.strip()) or (previous[-1] == "." and is_format_line(line))
    ):
        return False
    if width and len(previous) + 1 + len(line.split()[0]) > 0.75 * width:
        return role != "constraints" or not previous.endswith(".")
    is_cut = len(previous.split()) > 5 and previous[-1] not in ".!?" and role != "constraints"
    return is_cut and bool(re.match(r"[a-z]{2,}\b", line))


def _joined(text: str, line: str) -> str:
    if re.search("[a-z]{2}-$", text) and re.match("[a-z]{2}", line):
        return text[:-1] + line
    return f"{text} {line}"


def _with_dollars(text: str) -> str:
    """Formulas between single dollar signs, however the source marks them. Signs that pair up are marks."""
    text = re.sub(r"\${2,}|\\[()]", "$", text)
    return text.replace("$", r"\$") if text.count("$") % 2 and r"\$" not in text else text
