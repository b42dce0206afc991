"""Finds the two halves of a sample in plain text, which has no markup to show them."""

import re
from typing import NamedTuple

from ojharness.problems.formats.statements.parts import is_button

SENTENCE = re.compile(r"[A-Za-z]{2,}\W+(\w+\W+)*?[a-z]{2,}|[^\W\x00-\u024f]{2}|[≤×⋅→]")
_ONE_LINE = re.compile(
    r"(?i)\b(a single|one|an?|the) (\w+ ){0,2}(line|integer|number|word|string|sum|answer|value)\b"
)
_MANY_LINES = re.compile(r"(?i)\b(each|every|lines|per|followed|then|second|next|first line)\b")


class Columns(NamedTuple):
    """The lines of a sample whose halves stand side by side."""

    given: list[str]
    answer: list[str]  # Where the table's end does not show, an explanation may follow in it.
    rest: tuple[str, ...] = ()  # What surely lies below the table.


def sample_lines(lines: list[str]) -> list[str]:
    """Without the Copy button and blank lines before them."""
    start = next((at for at, line in enumerate(lines) if line.strip() and not is_button(line)), len(lines))
    return lines[start:]


def is_sentence(line: str) -> bool:
    return len(line.split()) > 3 and line[0].isupper() and bool(SENTENCE.search(line))


def asks_for_one_line(described: str) -> bool:
    """Whether a statement's Output part does."""
    return bool(_ONE_LINE.search(described)) and not _MANY_LINES.search(described)


def side_by_side(heading: str, second: int, lines: list[str], described: str) -> Columns | None:
    """The two columns under a line with both headings, the second of which starts at `second`.

    A browser copies one column after the other, with nothing between. None where the border is in doubt.
    """
    if gap := next((at for at, line in enumerate(lines) if "\t" in line and not line.strip()), 0):
        return Columns(lines[:gap], sample_lines(lines[gap:]))
    if any("\t" in line for line in lines):
        return _columns(lines, [line.partition("\t")[::2] for line in lines])
    if "  " in heading and any(re.search(r"\S {2,}\S", line) for line in lines):
        return _columns(lines, [_cut_near(line, second) for line in lines])
    end = next((at for at, line in enumerate(lines) if at > 1 and is_sentence(line)), len(lines))
    below = lines[end - 1 :] if end and not lines[end - 1].strip() else lines[end:]
    halves = re.split(r"\n\s*\n", "\n".join(lines[:end]).strip())
    if len(halves) == 2:
        return Columns(halves[0].split("\n"), halves[1].split("\n") + below)
    rows = halves[0].split("\n")
    is_last_alone = "\t" in heading or len(rows[-1].split()) == 1
    if (
        len(halves) == 1
        and len(rows) > 1
        and is_last_alone
        and (len(rows) == 2 or asks_for_one_line(described))
    ):
        return Columns(rows[:-1], rows[-1:] + below)
    return None


def _columns(lines: list[str], rows: list[tuple[str, str]]) -> Columns | None:
    """The table ends at a sentence after a blank line, unless the answer's column has text there."""
    after_gaps = (at for at in range(1, len(lines)) if not lines[at - 1].strip())
    end = next((at for at in after_gaps if SENTENCE.search(rows[at][0]) and not rows[at][1]), len(lines))
    are_full = [all(map(str.strip, row)) for row in rows[:end] if "".join(row).strip()]
    if are_full != sorted(are_full, reverse=True):  # A column starts anew, so there may be a second sample.
        return None
    left = [given.strip() for given, _ in rows[:end]]
    return Columns(left, [answer.strip() for _, answer in rows[:end]], tuple(lines[end:]))


def _cut_near(line: str, column: int) -> tuple[str, str]:
    """At the gap whose end is nearest to the column. A short line lies in the first column alone."""
    gaps = [gap.end() for gap in re.finditer(r" {2,}(?=\S)", line) if gap.end() > column / 2]
    cut = min(gaps, key=lambda end: abs(end - column), default=len(line))
    return line[:cut], line[cut:]
