"""Whether rows of one line each are cases, judged by their answers.

The rows of one instance may get a line of the answer each too, as when they are ranked or summed up. Such
answers give themselves away: they differ for equal rows, or are made of other rows.
"""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from ojharness.inference.layout.walk import as_integer

_LABEL = re.compile(rb"^(?:[a-z ]+#?[0-9]+[:.]|[0-9]+[:.)]\s)\s*", re.IGNORECASE)  # As in `Case #1:`.
_FOR_A_PATTERN = 3  # Rows, in which sums or numbers from 1 are no chance.
_FOR_RANKS, _FOR_A_TREND = 4, 6  # The same, for answers that are a permutation, or that only rise or fall.

Line = tuple[bytes, ...]


class Answered(NamedTuple):
    """The rows of one example and the lines of its answer, each as its tokens."""

    rows: list[Line]
    answers: list[Line]

    @classmethod
    def of(cls, rows: Sequence[bytes], answer: bytes) -> "Answered":
        lines = [_LABEL.sub(b"", line) for line in answer.split(b"\n")]
        return cls([(*row.split(),) for row in rows], [(*line.split(),) for line in lines if line.strip()])


def are_cases(examples: Sequence[Answered]) -> bool:
    """Whether each row gets an answer of its own, which does not seem to depend on the other rows."""
    telling = [one for one in examples if len(one.rows) > 1]
    # A sign may not show in a short example, so the longer half decides.
    longer = sorted(telling, key=lambda one: len(one.rows))[len(telling) // 2 :]
    if not telling or all(_numbers_its_rows(one.rows) for one in longer):
        return False
    if any(len(one.answers) != len(one.rows) for one in examples):
        return _have_longer_answers(examples)
    known: dict[Line, Line] = {}
    for one in examples:
        for row, answer in zip(one.rows, one.answers, strict=True):
            if known.setdefault(row, answer) != answer:
                return False
    if len(telling) > 1 and all(map(_counts_rows, telling)):
        return False
    return not any(all(map(sign, longer)) for sign in (_quotes_other_rows, _accumulates, _ranks_rows))


def _have_longer_answers(examples: Sequence[Answered]) -> bool:
    """Whether each row gets two lines, or else one or two of which the first is a word such as `YES`."""
    if all(len(one.answers) == 2 * len(one.rows) for one in examples):
        return True
    return all(
        sum(len(line) == 1 and line[0].lower() in (b"yes", b"no") for line in one.answers) == len(one.rows)
        for one in examples
    )


def _integers(lines: Sequence[Line], at: int = 0) -> list[int]:
    """The integers at one place of each line. Empty unless all have one."""
    numbers = [as_integer(line[at]) if at < len(line) else None for line in lines]
    return [] if None in numbers else [number for number in numbers if number is not None]


def _is_numbering(numbers: list[int]) -> bool:
    return bool(numbers) and sorted(numbers) in ([*range(len(numbers))], [*range(1, len(numbers) + 1)])


def _numbers_its_rows(rows: list[Line]) -> bool:
    """Whether the rows begin with their own numbers. Cases of one value often go 1, 2, 3 too."""
    numbers = _integers(rows)
    if len(rows) < _FOR_RANKS or not _is_numbering(numbers):
        return False
    return numbers != sorted(numbers) or max(map(len, rows)) > 1


def _counts_rows(one: Answered) -> bool:
    """Whether each answer could be a number of rows."""
    numbers = _integers(one.answers)
    return bool(numbers) and min(numbers) >= 0 and 0 < max(numbers) <= len(one.rows)


def _quotes_other_rows(one: Answered) -> bool:
    """Whether the answers are all taken from the input, as in sorting. Small numbers are so by chance."""
    tokens = {token for row in one.rows for token in row}
    quoted = {token for answer in one.answers for token in answer}
    is_few = len(one.rows) < _FOR_RANKS and len(one.rows[0]) > 1
    are_small = quoted <= {b"0", b"1", b"2", b"-1"} or (is_few and all(len(token) == 1 for token in quoted))
    if not quoted <= tokens or (are_small and quoted != tokens):
        return False
    pairs = zip(one.rows, one.answers, strict=True)
    return any(not set(answer) <= set(row) for row, answer in pairs)


def _accumulates(one: Answered) -> bool:
    """Whether the answers are the running sums of a field, or only rise or fall while the rows do not."""
    numbers = _integers(one.answers)
    if len(numbers) < _FOR_A_PATTERN:
        return False
    fields = [_integers(one.rows, at) for at in range(len(one.rows[0]))]
    if any(numbers == [*accumulate(field)] != field for field in fields):
        return True
    has_trend = len(numbers) >= _FOR_A_TREND and len(set(numbers)) > 2 and _is_monotone(numbers)
    return has_trend and not any(map(_is_monotone, fields))


def _is_monotone(numbers: list[int]) -> bool:
    return sorted(numbers) in (numbers, numbers[::-1])


def _ranks_rows(one: Answered) -> bool:
    numbers = _integers(one.answers)
    return len(numbers) >= _FOR_RANKS and _is_numbering(numbers)
