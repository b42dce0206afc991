"""The tree of a regular expression. Each class of characters is written out in full."""

from __future__ import annotations

import math
import re
from typing import assert_never

from msgspec import Struct


class Span(Struct, frozen=True):
    """The lengths of the shortest and the longest word that a shape matches."""

    shortest: int
    longest: float  # It may be infinite.


class Letter(Span, frozen=True):
    """One of some characters, which are in order."""

    chars: str


class Chain(Span, frozen=True):
    """Shapes one after another."""

    parts: tuple[Shape, ...]


class Either(Span, frozen=True):
    """One of some shapes."""

    options: tuple[Shape, ...]


class Loop(Span, frozen=True):
    """A shape, `least` to `most` times."""

    body: Shape
    least: int
    most: float


Shape = Letter | Chain | Either | Loop


def chain(parts: list[Shape]) -> Shape:
    flat = [inner for part in parts for inner in (part.parts if isinstance(part, Chain) else (part,))]
    if len(flat) == 1:
        return flat[0]
    return Chain(sum(part.shortest for part in flat), sum(part.longest for part in flat), tuple(flat))


def either(options: list[Shape]) -> Shape:
    return Either(min(one.shortest for one in options), max(one.longest for one in options), tuple(options))


def loop(body: Shape, least: int, most: float) -> Shape:
    if not most or not body.longest:
        return chain([])
    return Loop(body.shortest * least, body.longest * most, body, least, most)


def characters(shape: Shape, leading: bool = False) -> set[str]:
    """Those that a match can hold, or with `leading` those that it can begin with."""
    match shape:
        case Letter():
            return set(shape.chars)
        case Loop():
            return characters(shape.body, leading)
        case Either():
            return {char for option in shape.options for char in characters(option, leading)}
        case Chain():
            found: set[str] = set()
            for part in shape.parts:
                found |= characters(part, leading)
                if leading and part.shortest:
                    break
            return found
        case _:
            assert_never(shape)


def regex_of(shape: Shape) -> str:
    """An expression that means the same to any version of Python, under no flags."""
    match shape:
        case Letter():
            return f"[{re.escape(shape.chars)}]"
        case Chain():
            return "".join(map(regex_of, shape.parts))
        case Either():
            return f"(?:{'|'.join(map(regex_of, shape.options))})"
        case Loop():
            return (
                f"(?:{regex_of(shape.body)}){{{shape.least},{'' if shape.most == math.inf else shape.most}}}"
            )
        case _:
            assert_never(shape)
