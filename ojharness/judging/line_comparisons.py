"""Other judges' built-in comparisons, each of which overlooks its own set of differences in layout."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec.structs import replace

from ojharness.base.encodings import with_last_line_ended
from ojharness.execution.streams import Output
from ojharness.judging.comparison import Mismatch, compare
from ojharness.model import Comparison

_BLANKS = bytes.maketrans(b"\t\v\f\r", b"    ")
_LINE, _LINE_WITH_TOKENS = re.compile(rb"(?m)^"), re.compile(rb"\S[^\r\n]*")


def compare_lines(comparison: Comparison, answer: Output, output: Output) -> Mismatch | None:
    """For the modes in `LINE_MODES`."""
    if comparison.mode in ("white-diff", "token-lines"):
        return _compare_tokens_by_line(comparison, answer, output)
    ours, theirs = (_whole_lines(side.read(), comparison.mode) for side in (answer, output))
    found = compare(replace(comparison, mode="exact"), Output(ours), Output(theirs))
    return found and Mismatch(
        min(found.answer_at, answer.size), min(found.output_at, output.size), found.message
    )


def _compare_tokens_by_line(comparison: Comparison, answer: Output, output: Output) -> Mismatch | None:
    """Each line must have the same tokens. Under `white-diff`, blank lines count unless they come last."""
    keeps_blank_lines = comparison.mode == "white-diff"
    tidy = _single_spaced if keeps_blank_lines else _without_blank_lines
    ours, theirs = Output.collect(tidy(answer.chunks())), Output.collect(tidy(output.chunks()))
    if (found := compare(replace(comparison, mode="lines"), ours, theirs)) is None:
        return None
    if wrong_token := compare(replace(comparison, mode="tokens"), answer, output):
        return wrong_token
    line = ours.read(found.answer_at).count(b"\n")

    def start_in(side: Output) -> int:
        lines = (_LINE if keeps_blank_lines else _LINE_WITH_TOKENS).finditer(side.read())
        return next((match.start() for match in islice(lines, line, None)), side.size)

    message = f"the tokens are right, but not their lines: {found.message}"
    return Mismatch(start_in(answer), start_in(output), message)


def _single_spaced(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """With no space at the start of a line, and none after another."""
    last = b"\n"
    for chunk in chunks:
        text = re.sub(rb"  +", b" ", last + chunk.translate(_BLANKS)).replace(b"\n ", b"\n")
        yield text[1:]
        last = text[-1:]


def _without_blank_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Single-spaced too. A carriage return ends a line."""
    last = b"\n"
    for chunk in _single_spaced(chunk.replace(b"\r", b"\n") for chunk in chunks):
        text = re.sub(rb"\n\n+", b"\n", last + chunk)
        yield text[1:]
        last = text[-1:]


def _whole_lines(text: bytes, mode: str) -> bytes:
    """Every line ends in one line feed. Under `whole-lines`, the blank ones at the end are dropped."""
    if mode == "whole-lines":
        body = text.rstrip()
        text = body and body + text[len(body) :].partition(b"\n")[0]
    return re.sub(rb"(?<!\r)\r++\n", b"\n", with_last_line_ended(text))
