"""Finds where a sample ends in plain text, which has no markup to say so."""

import re

from ojharness.formats.statements.copied_formulas import Damage, mathml_end, with_whole_lines
from ojharness.formats.statements.parts import is_button

_WORD = re.compile(r"[^\W\d_]+")
_SENTENCE = re.compile(r"[A-Za-z]{2,}\W+(\w+\W+)*?[a-z]{2,}|[^\W\x00-\u024f]{2}|[≤×⋅→]")
_ONE_LINE = re.compile(
    r"(?i)\b(a single|one|an?|the) (\w+ ){0,2}(line|integer|number|word|string|sum|answer|value)\b"
)
_MANY_LINES = re.compile(r"(?i)\b(each|every|lines|per|followed|then|second|next|first line)\b")
_ABOUT_EMPTINESS = re.compile(r"\b(answer|output|may|can|should|will)\b.* (empty|nothing|blank)\b.*\.$")
_LOOKAHEAD = 60


def sample_lines(lines: list[str]) -> list[str]:
    """Without the Copy button and blank lines before them."""
    start = next((at for at, line in enumerate(lines) if line.strip() and not is_button(line)), len(lines))
    return lines[start:]


def end_of_answer(lines: list[str], given: str, described: str, damage: Damage) -> int:
    """The line at which an explanation or the page's footer begins.

    `given` is the sample's input, and `described` the statement's Output part. An answer takes its words from
    them, or repeats its own.
    """
    if lines and _ABOUT_EMPTINESS.search(lines[0]):
        return 0
    for at, line in enumerate(lines):
        may_be_formula = damage.has_mathml and mathml_end(lines, at)
        if not at or not (_WORD.search(line) or re.search(r"=|\.$", line) or may_be_formula):
            continue
        whole = with_whole_lines("\n".join(lines[at : at + _LOOKAHEAD]), damage).split("\n", 1)[0].strip()
        words, before = _WORD.findall(whole), " ".join(lines[:at])
        is_set_off = not lines[at - 1].strip() and not re.search("[a-z]{2} |=", before)
        is_equation = "=" in whole and "=" not in before and (is_set_off or whole.endswith("."))
        if is_equation or (is_set_off and _is_sentence(whole)):
            return at
        if not words or whole.rstrip(".") in described or {*words} <= {*_WORD.findall(f"{before} {given}")}:
            continue
        if _is_explanation(whole, lines[at - 1], before, described):
            return at
    return len(lines)


def _is_explanation(line: str, previous: str, before: str, described: str) -> bool:
    words = _WORD.findall(line)
    if line.split()[0] == before.split()[0] and line[0].isalpha():  # As "Case 2:" follows "Case 1:".
        return False
    if len(words) > 1 and " ".join(words[:3]) in " ".join(re.findall("[\"“'`‘](.+?)[\"”'`’]", described)):
        return False
    if _SENTENCE.search(line) and (
        line[0].isupper() or line.endswith((".", ":", "。")) or not line.isascii()
    ):
        return True
    is_label = line.endswith(":") or (words[0].istitle() and len(words[0]) > 3 and not _WORD.search(before))
    return words[0] not in _WORD.findall(described) and (is_label or not previous.strip())


def side_by_side(
    heading: str, second: int, lines: list[str], described: str
) -> tuple[list[str], list[str]] | None:
    """The two columns under a line with both headings, the second of which starts at `second`.

    A browser copies one column after the other, with nothing between. None where the border is in doubt.
    """
    if gap := next((at for at, line in enumerate(lines) if "\t" in line and not line.strip()), 0):
        return lines[:gap], sample_lines(lines[gap:])
    if any("\t" in line for line in lines):
        return _columns(lines, [line.partition("\t")[::2] for line in lines])
    if "  " in heading and any(re.search(r"\S {2,}\S", line) for line in lines):
        return _columns(lines, [_cut_near(line, second) for line in lines])
    end = next((at for at, line in enumerate(lines) if at > 1 and _is_sentence(line)), len(lines))
    halves = re.split(r"\n\s*\n", "\n".join(lines[:end]).strip())
    if len(halves) == 2:
        return halves[0].split("\n"), halves[1].split("\n") + lines[end:]
    rows = halves[0].split("\n")
    is_one_line = _ONE_LINE.search(described) and not _MANY_LINES.search(described)
    is_last_alone = "\t" in heading or len(rows[-1].split()) == 1
    if len(halves) == 1 and len(rows) > 1 and is_last_alone and (len(rows) == 2 or is_one_line):
        return rows[:-1], rows[-1:] + lines[end:]
    return None


def _is_sentence(line: str) -> bool:
    return len(line.split()) > 3 and line[0].isupper() and bool(_SENTENCE.search(line))


def _columns(lines: list[str], rows: list[tuple[str, str]]) -> tuple[list[str], list[str]] | None:
    """The table ends at a sentence after a blank line. That and the rest follow the answer."""
    ends = (at for at in range(1, len(lines)) if not lines[at - 1].strip() and _SENTENCE.search(lines[at]))
    end = next(ends, len(lines))
    are_full = [all(map(str.strip, row)) for row in rows[:end] if "".join(row).strip()]
    if are_full != sorted(are_full, reverse=True):  # A column starts anew, so there may be a second sample.
        return None
    left = [given.strip() for given, _ in rows[:end]]
    return left, [answer.strip() for _, answer in rows[:end]] + lines[end:]


def _cut_near(line: str, column: int) -> tuple[str, str]:
    """At the gap whose end is nearest to the column. A short line lies in the first column alone."""
    gaps = [gap.end() for gap in re.finditer(r" {2,}(?=\S)", line) if gap.end() > column / 2]
    cut = min(gaps, key=lambda end: abs(end - column), default=len(line))
    return line[:cut], line[cut:]
