"""The built-in checkers. They compare bytes, a chunk at a time, so no output is too large or too odd."""

import hashlib
import math
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, zip_longest

from msgspec import Struct

from ojharness.base.blobs import CHUNK
from ojharness.base.text import clip, decode, printable
from ojharness.execution.streams import Output
from ojharness.judging.rounding import is_exact, is_rounded
from ojharness.model import Comparison, Tolerance

# Stricter than float(), which also takes `nan`, `inf` and `1_0`.
_DECIMAL = re.compile(rb"[+-]?(?:[0-9]+\.?[0-9]*+|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_TOKEN, _TOKEN_OR_SPACE = re.compile(rb"\S+"), re.compile(rb"\S+|\s+")
_LONGEST_TOKEN = 4 * CHUNK
_LONGEST_INDENT = 64 * CHUNK


class Mismatch(Struct, frozen=True):
    """Where an output first departs from the answer, as an offset into each."""

    answer_at: int
    output_at: int
    message: str


def name_of(comparison: Comparison) -> str:
    parts: list[str] = ["tokens and whitespace" if comparison.mode == "spaces" else comparison.mode]
    if comparison.ignore_case:
        parts.append("ignoring case")
    if tolerance := comparison.tolerance:
        kinds = (("absolute", tolerance.absolute), ("relative", tolerance.relative))
        parts.append("floats within " + " or ".join(f"{e:g} {kind}" for kind, e in kinds if e is not None))
    return ", ".join(parts)


def compare(comparison: Comparison, answer: Output, output: Output) -> Mismatch | None:
    if answer.size == output.size <= CHUNK and answer.read() == output.read():
        return None
    if comparison.mode == "json":
        from ojharness.judging.calls.results import compare_results

        return compare_results(comparison, answer, output)
    left, right = answer.chunks(), output.chunks()
    if comparison.ignore_case:
        left, right = map(bytes.lower, left), map(bytes.lower, right)
    if comparison.mode == "exact":
        return _compare_exactly(answer, output, left, right)
    if comparison.mode == "lines":
        if (found := _first_difference(_trim_lines(left), _trim_lines(right), b"\n")) is None:
            return _compare_line_counts(answer, output) if comparison.counts_lines_of_spaces else None
        _, line, column = found
        return _line_mismatch(answer, output, _line_start(answer, line), _line_start(output, line), column)
    pattern = _TOKEN_OR_SPACE if comparison.mode == "spaces" else _TOKEN
    if comparison.tolerance or comparison.mode == "spaces":
        index = _first_unlike_token(_tokens(left, pattern), _tokens(right, pattern), comparison.tolerance)
    else:
        found = _first_difference(_squeeze(left), _squeeze(right), b" ")
        index = None if found is None else found[1]
    if index is None:
        return None
    starts = _token_start(answer, index, pattern), _token_start(output, index, pattern)
    words = [pattern.match(side.read(200, at)) for side, at in zip((answer, output), starts, strict=True)]
    expected, got = (word[0] if word else None for word in words)
    return Mismatch(*starts, _wording(expected, got, output))


def output_digest(comparison: Comparison, output: Output) -> str:
    """Equal for outputs that differ only in ways that the comparison ignores, tolerances aside."""
    digest = hashlib.blake2b(digest_size=8)
    if comparison.mode == "json":
        from ojharness.judging.calls.results import canonical_result

        output = canonical_result(output)
    chunks = map(bytes.lower, output.chunks()) if comparison.ignore_case else output.chunks()
    canonical: dict[str, Callable[[Iterable[bytes]], Iterable[bytes]]] = {
        "tokens": _squeeze,
        "lines": _trim_lines,
    }
    for chunk in canonical.get(comparison.mode, iter)(chunks):
        digest.update(chunk)
    return digest.hexdigest()


def _compare_line_counts(answer: Output, output: Output) -> Mismatch | None:
    """For texts that differ only in whitespace, up to the last line that is not empty."""
    ours, theirs = (side.read().rstrip(b"\r\n") for side in (answer, output))
    expected, got = (text.count(b"\n") + bool(text) for text in (ours, theirs))
    if expected == got:
        return None
    longer = "output" if got > expected else "answer"
    message = f"the {longer} ends with a line of only spaces, which this judge counts as a line"
    return Mismatch(len(ours.rstrip()), len(theirs.rstrip()), message)


def _squeeze(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The tokens, each followed by one space."""
    inside_token = False
    for chunk in chunks:
        if inside_token and chunk[:1].isspace():
            yield b" "
        inside_token = not chunk[-1:].isspace()
        if joined := b" ".join(chunk.split()):
            yield joined if inside_token else joined + b" "
    if inside_token:
        yield b" "


def _trim_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The lines without whitespace at their ends, and without blank lines at the end of all."""
    breaks, spaces, any_text = 0, b"", False
    for chunk in chunks:
        *whole, last = (spaces + chunk).split(b"\n")
        text = last.rstrip()
        spaces = last[len(text) :][:_LONGEST_INDENT]
        joined = b"\n".join([*map(bytes.rstrip, whole), text])
        if body := joined.rstrip(b"\n"):
            for start in range(0, breaks, CHUNK):
                yield b"\n" * min(CHUNK, breaks - start)
            yield body
            breaks, any_text = 0, True
        breaks += len(joined) - len(body)
    if any_text:
        yield b"\n"


def _first_difference(
    left: Iterator[bytes], right: Iterator[bytes], separator: bytes
) -> tuple[int, int, int] | None:
    """The offset of the first differing byte, the separators before it, and the bytes since the last one."""
    offset = separators = column = 0
    ours = theirs = b""
    while True:
        ours, theirs = ours or next(left, b""), theirs or next(right, b"")
        if not ours and not theirs:
            return None
        same = shared = min(len(ours), len(theirs))
        if ours[:shared] != theirs[:shared]:
            same = next(at for at in range(shared) if ours[at] != theirs[at])
        offset += same
        separators += ours.count(separator, 0, same)
        last = ours.rfind(separator, 0, same)
        column = column + same if last < 0 else same - last - 1
        if same < shared or not shared:
            return offset, separators, column
        ours, theirs = ours[shared:], theirs[shared:]


def _tokens(chunks: Iterable[bytes], pattern: re.Pattern[bytes]) -> Iterator[bytes]:
    """The pattern's matches across chunks. One too long to hold is given as its hash."""

    def batches() -> Iterator[list[bytes]]:
        held, digest = b"", None
        for chunk in chain(chunks, [b""]):
            text = held + chunk
            found = text.split() if pattern is _TOKEN else pattern.findall(text)
            unfinished = chunk and found and (pattern is not _TOKEN or not chunk[-1:].isspace())
            held = found.pop() if unfinished else b""
            if found and (digest or len(found[0]) > _LONGEST_TOKEN):
                digest = digest or hashlib.sha256()
                digest.update(found[0])
                found[0], digest = b"long token " + digest.digest(), None
            if len(held) > _LONGEST_TOKEN:
                digest = digest or hashlib.sha256()
                digest.update(held[:-1])
                held = held[-1:]
            yield found

    return chain.from_iterable(batches())


def _first_unlike_token(
    left: Iterator[bytes], right: Iterator[bytes], tolerance: Tolerance | None
) -> int | None:
    for index, (expected, got) in enumerate(zip_longest(left, right)):
        if expected != got and not (expected and got and tolerance and is_close(expected, got, tolerance)):
            return index
    return None


def is_close(expected: bytes, got: bytes, tolerance: Tolerance) -> bool:
    """Whether two tokens are numbers within the tolerance."""
    if not (_DECIMAL.fullmatch(expected) and _DECIMAL.fullmatch(got)):
        return False
    if tolerance.rounding and is_exact(tolerance.rounding, expected, got):
        return b"." in expected and float(expected) == float(got) == 0  # Zero may have a sign.
    if tolerance.rounding and is_rounded(tolerance.rounding, expected, got):
        return True
    absolute, relative = tolerance.absolute or 0.0, tolerance.relative or 0.0
    ours, theirs = float(expected), float(got)
    rounding = 1e-15 * (abs(ours) + abs(theirs)) + 1e-300
    if (
        math.isfinite(rounding)
        and abs(ours - theirs) + rounding < max(absolute, relative * abs(ours)) * 0.999
    ):
        return True
    # At the bound, or beyond a double's range, decide in decimal: an error of exactly epsilon is allowed.
    import decimal

    with decimal.localcontext(prec=2000, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN):
        try:
            exact = decimal.Decimal(expected.decode())
            bound = max(decimal.Decimal(repr(absolute)), decimal.Decimal(repr(relative)) * abs(exact))
            # No contest's checker sees a fraction's digits past those of a long double.
            unseen = min(abs(exact) / 2**65, decimal.Decimal("1e-20"))
            return abs(exact - decimal.Decimal(got.decode())) <= max(bound, unseen)
        except ArithmeticError:
            return False


def _token_start(side: Output, index: int, pattern: re.Pattern[bytes]) -> int:
    """Where the token with this index begins, or the end if there is none."""
    offset, last = 0, b""
    for chunk in side.chunks():
        # The previous chunk's last byte shows whether this one begins in the middle of a token.
        text = last + chunk
        index += 1 if pattern.match(last) else 0
        count = len(text.split() if pattern is _TOKEN else pattern.findall(text))
        if index < count:
            match = next(match for number, match in enumerate(pattern.finditer(text)) if number == index)
            return offset + match.start() - len(last)
        index -= count
        offset, last = offset + len(chunk), chunk[-1:]
    return side.size


def _line_start(side: Output, line: int) -> int:
    offset = 0
    for chunk in side.chunks():
        if line <= (breaks := chunk.count(b"\n")):
            return offset + len(chunk) - len(chunk.split(b"\n", line)[-1])
        offset, line = offset + len(chunk), line - breaks
    return side.size


def _compare_exactly(
    answer: Output, output: Output, left: Iterator[bytes], right: Iterator[bytes]
) -> Mismatch | None:
    if (found := _first_difference(left, right, b"\n")) is None:
        return None
    at, _, column = found
    expected, got = answer.read(2, at), output.read(2, at)
    if not expected and column and got == b"\n":
        return None  # The answer file was saved without its final newline.
    if got.startswith(b"\r"):
        return Mismatch(at, at, "the output has a carriage return (CR, \\r) where the answer has none")
    if expected == b"\n" and not got and column:
        return Mismatch(at, at, "the output lacks its final newline")
    return _line_mismatch(answer, output, at - column, at - column, column)


def _line_mismatch(
    answer: Output, output: Output, answer_line: int, output_line: int, column: int
) -> Mismatch:
    skipped = max(0, column - 20)
    expected, got = (
        side.read(200, start + skipped).partition(b"\n")[0] if start < side.size else None
        for side, start in ((answer, answer_line), (output, output_line))
    )
    at = min(answer_line + column, answer.size), min(output_line + column, output.size)
    return Mismatch(*at, _wording(expected, got, output))


def _wording(expected: bytes | None, got: bytes | None, output: Output) -> str:
    wanted = "the end of the output" if expected is None else show_token(expected)
    if got is None:
        return f"expected {wanted}, got " + ("the end of the output" if output.size else "no output")
    return f"expected {wanted}, got {show_token(got)}"


def show_token(token: bytes) -> str:
    text = clip(printable(decode(token), keep=""), 40)
    return text if text and text == text.strip() and "  " not in text else f"'{text}'"
