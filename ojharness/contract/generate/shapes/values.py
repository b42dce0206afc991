"""The values of one name, in its shape."""

import sys
from typing import Any

from ojharness.contract.generate.pins import length_name
from ojharness.contract.generate.shapes.grids import GRIDS, open_and_wall
from ojharness.contract.generate.shapes.shaping import Shaping
from ojharness.contract.generate.shapes.words import BRACKETS, VOCABULARIES, WORDS, brackets_of, words_of
from ojharness.contract.language.domains.brackets import Brackets
from ojharness.contract.language.domains.drawer import ValueDrawer
from ojharness.contract.language.domains.strings import CHARACTERS_PER_VALUE, Strings
from ojharness.contract.language.expressions import Env
from ojharness.contract.language.sampling.state import DrawState
from ojharness.contract.language.tree import Array, Field

_CANDIDATES = 4  # For each word of a vocabulary. A pattern often gives `aaaa`, and the most varied are taken.


class ValueShaper:
    """Chooses the steps of one name, and leaves bounds, pins and making values to its usual drawer."""

    def __init__(self, node: Field | Array, drawer: ValueDrawer, shaping: Shaping) -> None:
        self.name, self.domain, self.drawer, self._shaping = node.name, node.domain, drawer, shaping
        self.shape = shaping.shapes.get(node.name, "max")
        self.is_word = bool(node.domain.length)
        self._stepped = length_name(node.name) if self.is_word else node.name  # Whose steps it chooses.
        self._widest = node.domain.length[1].most if node.domain.length else node.domain.widest_steps[1]
        is_pinned = drawer.pin and drawer.pin.words
        self.letters = node.domain.letters if type(node.domain) is Strings and not is_pinned else ""
        self._column: list[int] = []
        self._position = 0

    def steps(self, bounds: tuple[int, int], count: int, shape: str = "") -> list[int]:
        shape = self._shaping.shapes.get(self._stepped, "max") if self.is_word else shape or self.shape
        return self._shaping.steps(self._stepped, shape, bounds, self._widest, count)

    def values(self, steps: list[int], draw: DrawState, env: Env) -> list[Any]:
        if self.shape in VOCABULARIES:
            draw.spend(-(-sum(steps) // CHARACTERS_PER_VALUE))
            words = self._vocabulary(draw, env)
            return (
                draw.rng.sample(words, len(steps))
                if len(steps) <= len(words)
                else draw.rng.choices(words, k=len(steps))
            )
        if self.shape in BRACKETS and isinstance(self.domain, Brackets):
            draw.spend(sum(steps) // CHARACTERS_PER_VALUE)
            return [
                brackets_of(self.shape, self.domain.kinds, self.domain.fillers[:1], length)
                for length in steps
            ]
        if not self.letters or self.shape not in WORDS:
            return self.drawer.values(steps, draw, env)
        draw.spend(-(-sum(steps) // CHARACTERS_PER_VALUE))
        return words_of(self.shape, draw.rng, self.letters, steps)

    def _vocabulary(self, draw: DrawState, env: Env) -> list[str]:
        """The words that recur. Names with one domain share them, so a query asks for one that is there."""
        known, key = self._shaping.vocabularies, (self.domain, self.drawer.pin, self.shape)
        if key not in known:
            wanted, bounds = VOCABULARIES[self.shape], self.drawer.window(draw, env)
            lengths, spare = self.steps(bounds, wanted * _CANDIDATES), DrawState(draw.rng, sys.maxsize)
            if self.letters:
                words = dict.fromkeys(words_of("random", draw.rng, self.letters, lengths))
            else:
                words = dict.fromkeys(self.drawer.values(lengths, spare, env))
            known[key] = sorted(words, key=lambda word: -len(set(word)))[:wanted]
        return known[key]

    def many(self, draw: DrawState, env: Env, count: int, shape: str = "") -> list[Any]:
        return self.values(self.steps(self.drawer.window(draw, env), count, shape), draw, env)

    def one(self, draw: DrawState, env: Env) -> Any:
        """Inside a list whose rows are drawn one by one, the value that the shape has at this position."""
        low, high = self.drawer.window(draw, env)
        name, count = self._shaping.lists[-1]
        position = env.get(name, self._shaping.case + 1)
        if count == 1 or position > count or self.shape == "random":
            return self.values(self.steps((low, high), 1), draw, env)[0]
        if position == self._position:  # The last one was refused.
            return self.drawer.one(draw, env)
        if position < self._position or len(self._column) != count:
            self._column = self.steps((low, high), count)
        self._position = position
        return self.values([min(max(self._column[position - 1], low), high)], draw, env)[0]

    def grid(self, draw: DrawState, env: Env, height: int, width: int) -> list[Any]:
        """Rows that are words, or else lists."""
        if self.shape not in GRIDS or (self.is_word and not self.letters):
            cells = self.many(draw, env, height if self.is_word else height * width)
            return cells if self.is_word else [cells[at : at + width] for at in range(0, len(cells), width)]
        picture = GRIDS[self.shape](draw.rng, height, width)
        if self.is_word:
            draw.spend(height * width // CHARACTERS_PER_VALUE)
            table = str.maketrans(".#", open_and_wall(draw.rng, self.letters))
            return [row.translate(table) for row in picture]
        cell = dict(zip(".#", self.drawer.values([*self.drawer.window(draw, env)], draw, env), strict=True))
        return [list(map(cell.__getitem__, row)) for row in picture]
