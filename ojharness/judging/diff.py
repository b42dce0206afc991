"""A bounded side-by-side excerpt of the answer and the output, around where they part."""

from itertools import zip_longest

from ojharness.base.text import decode
from ojharness.execution.streams import Output
from ojharness.judging.comparison import Mismatch, compare
from ojharness.model import Comparison
from ojharness.results import Diff, DiffRow

_BEFORE, _AFTER = 2, 8  # Lines.
_WINDOW = 16384
_LEAD, _WIDTH = 12, 120  # Bytes of a line shown before the difference, and in all.

_Line = tuple[int, bytes]


def excerpt(comparison: Comparison, answer: Output, output: Output, mismatch: Mismatch) -> Diff:
    (left_before, left, left_total) = _lines_around(answer, mismatch.answer_at)
    (right_before, right, right_total) = _lines_around(output, mismatch.output_at)
    context = min(len(left_before), len(right_before))
    pairs = zip(
        left_before[len(left_before) - context :], right_before[len(right_before) - context :], strict=True
    )
    rows = [_row(ours, theirs, differs=False) for ours, theirs in pairs]
    for index, (ours, theirs) in enumerate(zip_longest(left, right)):
        rows.append(_row(ours, theirs, differs=index == 0 or _differ(comparison, ours, theirs)))
    return Diff(rows=rows, expected_lines=left_total, got_lines=right_total)


def _differ(comparison: Comparison, ours: _Line | None, theirs: _Line | None) -> bool:
    return not ours or not theirs or compare(comparison, Output(ours[1]), Output(theirs[1])) is not None


def _lines_around(side: Output, at: int) -> tuple[list[_Line], list[_Line], int]:
    """The lines before the one that holds `at`, that one and those after it, and the number in all."""
    number = total = offset = 0
    for chunk in side.chunks():
        number += chunk.count(b"\n", 0, max(0, at - offset))
        total += chunk.count(b"\n")
        offset += len(chunk)
    total += side.size > 0 and side.read(1, side.size - 1) != b"\n"
    start = max(0, at - _WINDOW)
    *earlier, lead = side.read(at - start, start).split(b"\n")
    earlier = [line + b"\n" for line in earlier[1 if start else 0 :][-_BEFORE:]]
    if len(lead) > 2 * _LEAD:
        lead = "…".encode() + lead[-_LEAD:]
    *whole, last = (lead + side.read(_WINDOW, at)).split(b"\n", _AFTER)
    later = ([line + b"\n" for line in whole] + ([last] if last else []))[:_AFTER]
    return list(enumerate(earlier, number + 1 - len(earlier))), list(enumerate(later, number + 1)), total


def _row(ours: _Line | None, theirs: _Line | None, differs: bool) -> DiffRow:
    def text(line: _Line | None) -> str | None:
        return None if line is None else decode(line[1][:_WIDTH]) + ("…" if len(line[1]) > _WIDTH else "")

    return DiffRow(
        expected_line=ours[0] if ours else None,
        expected=text(ours),
        got_line=theirs[0] if theirs else None,
        got=text(theirs),
        differs=differs,
    )
