"""Words that match a regular expression: a random one, or one that resembles a given text."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import assert_never

from ojharness.contract.language.regex.shapes import Chain, Either, Letter, Loop, Shape, characters
from ojharness.contract.language.sampling.numbers import between, pick_many

_SMALL_CLASS = 10  # Up to this size every character has a meaning of its own.


class Speller(ABC):
    """A walk that shares a length out among the parts of a shape. A subclass makes the choices."""

    def __init__(self) -> None:
        self.spelled: list[str] = []

    @abstractmethod
    def number(self, low: int, high: int) -> int: ...

    @abstractmethod
    def option(self, options: list[Shape]) -> Shape: ...

    @abstractmethod
    def letters(self, chars: str, count: int) -> list[str]: ...

    def word(self, shape: Shape, length: int) -> str:
        """A match of about this length. It is longer only if the shortest match is."""
        self.spelled = []
        self._spell(shape, int(min(max(length, shape.shortest), shape.longest)))
        return "".join(self.spelled)

    def _spell(self, shape: Shape, length: int) -> None:
        match shape:
            case Letter():
                self.spelled += self.letters(shape.chars, 1)
            case Chain():
                self._share(shape.parts, length)
            case Either():
                fitting = [one for one in shape.options if one.shortest <= length]
                reach = min(length, max(one.longest for one in fitting))
                self._spell(self.option([one for one in fitting if one.longest >= reach]), int(reach))
            case Loop(body=Letter(chars=chars)):
                self.spelled += self.letters(chars, length)
            case Loop():
                most = max(int(min(shape.most, length // max(shape.body.shortest, 1))), shape.least)
                least = max(shape.least, math.ceil(length / shape.body.longest), min(length, 1))
                self._share([shape.body] * self.number(min(least, most), most), length)
            case _:
                assert_never(shape)

    def _share(self, parts: Sequence[Shape], length: int) -> None:
        stop = len(self.spelled) + length
        reaches = [int(min(part.longest, length)) for part in parts]
        needed, possible = sum(part.shortest for part in parts), sum(reaches)
        for part, reach in zip(parts, reaches, strict=True):
            needed, possible, left = needed - part.shortest, possible - reach, stop - len(self.spelled)
            high = min(reach, left - needed)
            self._spell(part, self.number(min(max(part.shortest, left - possible), high), high))


class RandomSpeller(Speller):
    """It makes each choice at random. Under a `magnitude`, a large class gives only its first characters."""

    def __init__(self, rng: Random, magnitude: int | None) -> None:
        super().__init__()
        self.rng = rng
        self.magnitude = magnitude

    def number(self, low: int, high: int) -> int:
        return between(self.rng, low, high)

    def option(self, options: list[Shape]) -> Shape:
        return self.rng.choice(options)

    def letters(self, chars: str, count: int) -> list[str]:
        if self.magnitude is not None and len(chars) > _SMALL_CLASS:
            chars = chars[: self.magnitude + 2]
        return [chars[step] for step in pick_many(self.rng, 0, len(chars) - 1, count)]


class CopyingSpeller(Speller):
    """It keeps each character of a model that can stay in its place, and takes the simplest elsewhere."""

    def __init__(self, model: str) -> None:
        super().__init__()
        self.model = model

    def number(self, low: int, high: int) -> int:
        return high

    def option(self, options: list[Shape]) -> Shape:
        wanted = self.model[len(self.spelled) : len(self.spelled) + 1]
        return next((one for one in options if wanted in characters(one, leading=True)), options[0])

    def letters(self, chars: str, count: int) -> list[str]:
        wanted = self.model[len(self.spelled) : len(self.spelled) + count].ljust(count)
        return [char if char in chars else chars[0] for char in wanted]
