"""Outputs that are nearly right: an answer with one token changed, dropped, added or swapped."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

_INTEGER = re.compile(rb"-?[0-9]{1,100}")
_DECIMAL = re.compile(rb"-?[0-9]{0,100}\.[0-9]{1,100}([eE][-+]?[0-9]{1,2})?")
_FAR = 1_987_654_321  # Beyond the usual bound of an output, and within an `int`.
_FIRST_PLACES = 4  # So many tokens at the start are edited, and the middle one and the last.

Kind = Literal["nudged", "replaced", "nan", "dropped", "added token", "added line", "swapped"]


class NearMiss(NamedTuple):
    """An edit of one answer."""

    kind: Kind
    places: tuple[str, ...]  # What the token is called, as in "token 2" and "the last token".
    output: bytes


def near_misses(answer: bytes, words: Sequence[bytes]) -> Iterator[NearMiss]:
    """A token is `nudged` to likely values and `replaced` by an absurd one. `words` are of other answers."""
    spans = [found.span() for found in re.finditer(rb"\S+", answer)]
    tokens, last = [answer[start:end] for start, end in spans], len(spans) - 1

    def edited(changes: dict[int, bytes]) -> bytes:
        text = answer
        for at in sorted(changes, reverse=True):
            text = text[: spans[at][0]] + changes[at] + text[spans[at][1] :]
        return text

    for at in sorted({*range(_FIRST_PLACES), last // 2, last}.intersection(range(len(spans)))):
        token = tokens[at]
        places = (f"token {at + 1}",) * (at < _FIRST_PLACES) + ("the last token",) * (at == last)
        yield from (
            NearMiss("nudged", places, edited({at: other})) for other in _nudged(token, [*tokens, *words])
        )
        yield NearMiss("replaced", places, edited({at: _replaced(token)}))
        if _DECIMAL.fullmatch(token):
            yield NearMiss("nan", places, edited({at: b"nan"}))
        if last:
            yield NearMiss("dropped", places, re.sub(rb" +(\n| )|(?m:^) ", rb"\1", edited({at: b""})))
        if other := next((other for other in range(last, at, -1) if tokens[other] != token), None):
            yield NearMiss("swapped", places, edited({at: tokens[other], other: token}))
    for extra in (b"7", b"more") if tokens else ():
        yield NearMiss("added token", (), answer.rstrip() + b" %s\n" % extra)
        yield NearMiss("added line", (), answer.rstrip() + b"\n%s\n" % extra)


def _nudged(token: bytes, words: Sequence[bytes]) -> list[bytes]:
    """A number moves by more than any tolerance. A word gives way to another, or has a character changed."""
    if _INTEGER.fullmatch(token):
        step = max(abs(int(token)) // 10, 1)
        return [b"%d" % (int(token) + step), b"%d" % (int(token) - step)]
    if _DECIMAL.fullmatch(token):
        change = max(abs(float(token)) / 10, 0.5)
        return [b"%.6f" % (float(token) + sign * change) for sign in (1, -1)]
    others = (word for word in words if word.lower() != token.lower() and not _is_number(word))
    changed = [token[:-1] + bytes([char]) for char in token.lower() if char != token.lower()[-1]]
    return [*changed[:1], *filter(None, [next(others, None)])]


def _replaced(token: bytes) -> bytes:
    if _INTEGER.fullmatch(token):
        return b"%d" % (3 * abs(int(token)) + _FAR)
    return b"%.6f" % (3 * abs(float(token)) + _FAR) if _DECIMAL.fullmatch(token) else b"q?" + token[::-1]


def _is_number(token: bytes) -> bool:
    return bool(_INTEGER.fullmatch(token) or _DECIMAL.fullmatch(token))
