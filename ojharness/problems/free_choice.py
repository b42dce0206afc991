"""Where several answers are right: the one difference that no choice explains.

That is, one output says that no answer exists, and the other gives one. In doubt, a difference is a choice.
"""

import re
from collections.abc import Iterable, Sequence

from ojharness.base.text import clip, decode, printable
from ojharness.model import FreeChoice, Test

MOST_BYTES = 1 << 20  # Longer outputs are not looked into.

_MOST_TESTS = 50
_LONGEST_BY_CHANCE = 5  # Letters of a word that a program may make without meaning it.
_NONE = re.compile(
    rb"(?i)-1|(?:no|nie|none|impossible|not possible|infeasible|unsolvable|no (?:solution|answer|way)s?)[.!]?"
)
_SOME = re.compile(rb"(?i)(?:yes|tak|possible)[.!]?")
_LABEL = re.compile(rb"(?im)^(?:case|test|scenario) *#? *[0-9]+ *:")
_NUMBER = re.compile(rb"-?[0-9]+(?:\.[0-9]+)?")
_NEGATIVE = re.compile(rb"(?<!\S)-[0-9]")

_Lines = list[bytes]


def small_answers(tests: Sequence[Test]) -> list[bytes]:
    answers = [test.answer for test in tests if test.answer and test.answer.size <= MOST_BYTES]
    return [answer.read() for answer in answers[:_MOST_TESTS]]


def free_choice_in(reason: str, right_outputs: Iterable[bytes]) -> FreeChoice:
    """What some right outputs show of how the problem says that no answer exists."""
    lines = [line for text in right_outputs for line in _lines(_LABEL.sub(b"", text))]
    nones = {line for line in lines if _NONE.fullmatch(line)}
    others = [line for line in lines if line not in nones]
    has_negatives = any(map(_NEGATIVE.search, others))
    if has_negatives and any(map(_NUMBER.fullmatch, others)):
        nones.discard(b"-1")  # It is one value among others.
    return FreeChoice(reason, tuple(sorted(nones)), has_negatives)


def is_yes_or_no(answer: bytes) -> bool:
    """Whether it only says which cases have an answer, and so leaves nothing to choose."""
    lines = _lines(_LABEL.sub(b"", answer))
    return bool(lines) and all(_is_verdict(line) for line in lines)


def unexplained_difference(choice: FreeChoice, data: bytes, answer: bytes, output: bytes, cases: int) -> str:
    """The message for a difference that no choice explains, or nothing. The input `data` has `cases`."""
    ours, theirs = _by_case(answer, output, cases)
    lacking, invented = [], []
    for number, (expected, got) in enumerate(zip(ours, theirs, strict=True), 1):
        where = f"in case {number}, " if len(ours) > 1 else ""
        if _denies(choice, data, got, expected):
            lacking.append(f"{where}got {_start_of(got)}, but an answer exists: {_start_of(expected)}")
        elif _denies(choice, data, expected, got):
            invented.append(
                f"{where}expected {_start_of(expected)}, since no answer exists, got {_start_of(got)}"
            )
    if len(lacking) == len(invented):
        return ""  # These may be items and not cases, with a choice of which to leave out.
    return max(lacking, invented, key=len)[0]


def _denies(choice: FreeChoice, data: bytes, lines: _Lines, other: _Lines) -> bool:
    """Whether `lines` surely say that no answer exists, where the `other` gives one."""
    if len(lines) != 1 or not _NONE.fullmatch(lines[0]) or not other:
        return False
    if len(other) == 1 and _NONE.fullmatch(other[0]):
        return False
    word, tokens = lines[0], b" ".join(other).split()
    is_shown, is_numeric = word in choice.nones, all(map(_NUMBER.fullmatch, tokens))
    if word != b"-1":  # Among strings, `no` may be just another.
        is_unmistakable = len(word) > _LONGEST_BY_CHANCE and word.lower() not in data.lower()
        return is_shown or is_numeric or is_unmistakable or bool(_SOME.fullmatch(tokens[0]))
    if not is_numeric:
        return is_shown or bool(_SOME.fullmatch(tokens[0]))
    may_be_value = choice.has_negatives or any(map(_NEGATIVE.search, (data, *other)))
    if len(tokens) == 1:
        return is_shown and not may_be_value
    return is_shown or not may_be_value


def _by_case(answer: bytes, output: bytes, cases: int) -> tuple[list[_Lines], list[_Lines]]:
    """Both cut into cases by one rule. Where none fits both, each is one piece."""
    labelled = [[_lines(piece) for piece in _LABEL.split(text)[1:]] for text in (answer, output)]
    if len(labelled[0]) == len(labelled[1]) > 0:
        return labelled[0], labelled[1]
    ours, theirs = _lines(answer), _lines(output)
    if cases > 1:
        cut = _at_verdicts(ours), _at_verdicts(theirs)
        if len(cut[0]) == len(cut[1]) == cases:
            return cut
        height = _height(ours, cases) or _height(theirs, cases) or 1
        cut = _in_blocks(ours, height), _in_blocks(theirs, height)
        if len(cut[0]) == len(cut[1]) == cases and _are_whole([*cut[0], *cut[1]], height):
            return cut
    return [ours], [theirs]


def _at_verdicts(lines: _Lines) -> list[_Lines]:
    """Pieces that each begin with a line such as YES or NO."""
    pieces: list[_Lines] = []
    for line in lines:
        if _is_verdict(line):
            pieces.append([])
        elif not pieces:
            return []
        pieces[-1].append(line)
    return pieces


def _height(lines: _Lines, cases: int) -> int:
    """The lines of an answer, if all answers have as many."""
    nones = sum(1 for line in lines if _NONE.fullmatch(line))
    return (len(lines) - nones) // (cases - nones) if cases > nones else 0


def _in_blocks(lines: _Lines, height: int) -> list[_Lines]:
    pieces, at = [], 0
    while at < len(lines):
        size = 1 if _NONE.fullmatch(lines[at]) else height
        pieces.append(lines[at : at + size])
        at += size
    return pieces


def _are_whole(pieces: list[_Lines], height: int) -> bool:
    """Whether each is a lone denial, or a full block without one."""
    return all(len(piece) == (1 if any(map(_NONE.fullmatch, piece)) else height) for piece in pieces)


def _is_verdict(line: bytes) -> bool:
    return line != b"-1" and bool(_NONE.fullmatch(line) or _SOME.fullmatch(line))


def _lines(text: bytes) -> _Lines:
    return [b" ".join(line.split()) for line in text.splitlines() if line.strip()]


def _start_of(lines: _Lines) -> str:
    return clip(printable(decode(b" / ".join(lines[:20])[:200]), keep=""), 40)
