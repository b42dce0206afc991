"""Many rows of one line, drawn a column at a time and then made to fit what ties their values together."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

from ojharness.contract.generate.shapes.values import ValueShaper
from ojharness.contract.language.expressions import Env, Expr, evaluator
from ojharness.contract.language.rules.rule import Columns
from ojharness.contract.language.sampling.numbers import between
from ojharness.contract.language.sampling.state import DeadEnd, DrawState

Row = tuple[Any, ...]


class RowShaper:
    """Shapes the rows of one line. A value is *tied* if its bounds differ by row, as in `r: l..n`."""

    def __init__(self, shapers: Sequence[ValueShaper], conditions: Sequence[Expr], position: str) -> None:
        self.shapers, self.names, self._position = shapers, [one.name for one in shapers], position
        own = {position, *self.names}
        self.tied = {one.name for one in shapers if any(own & {*bound.names} for bound in one.domain.bounds)}
        self._tests = [evaluator(condition) for condition in conditions]
        used = (*conditions, *(bound for one in shapers for bound in one.domain.bounds))
        self._minds_position = any(position in expression.names for expression in used)

    @property
    def is_possible(self) -> bool:
        """Whether the rows can be shaped by column: a tied value must be a plain number."""
        return not any(
            one.name in self.tied and (one.is_word or one.drawer.is_sparse) for one in self.shapers
        )

    def reach(self, draw: DrawState, env: Env, count: int) -> dict[str, tuple[int, int]]:
        """For each name, the steps that it can take in any row."""
        reaches: dict[str, tuple[int, int]] = {}
        ends: dict[str, Sequence[Any]] = {self._position: (1, count)}
        for one in self.shapers:
            windows = []
            needed = [name for name in ends if any(name in bound.names for bound in one.domain.bounds)]
            for values in product(*(ends[name] for name in needed)):
                env.update(zip(needed, values, strict=True))
                with suppress(DeadEnd):
                    windows.append(one.drawer.window(draw, env))
            if not windows:
                raise DeadEnd(f"no value is left for {one.name}")
            reaches[one.name] = min(low for low, _ in windows), max(high for _, high in windows)
            if self.tied:
                ends[one.name] = one.drawer.values([*reaches[one.name]], draw, env)
        return reaches

    def columns(
        self,
        draw: DrawState,
        env: Env,
        positions: Sequence[int],
        built: Columns,
        steps: Columns,
        redraw: Callable[[int], Row],
    ) -> list[list[Any]]:
        """Each name has `built` values, or `steps`, or is tied and random. `redraw` is the last resort."""
        wanted_columns = [
            built.get(one.name)
            or (steps.get(one.name) if one.name in self.tied else one.values(steps[one.name], draw, env))
            or [None] * len(positions)
            for one in self.shapers
        ]
        free = [one for one in self.shapers if one.name in built and one.name not in self.tied]
        is_checked = bool(self._tests or self.tied & built.keys())  # Whether each row is, further down.
        in_bounds = all(one.is_word or one.drawer.allows_all(built[one.name], env) for one in free)
        if not (in_bounds or is_checked):
            raise DeadEnd(f"a rule needs a value of {' or '.join(built)} that its domain lacks")
        if not (self.tied or self._tests):
            return wanted_columns
        rows, last_wanted, row = [], None, ()
        loose = [(at, one) for at, one in enumerate(self.shapers) if one.name in self.tied - built.keys()]
        for position, wanted in zip(positions, zip(*wanted_columns, strict=True), strict=True):
            env[self._position] = position
            if wanted != last_wanted or self._minds_position or None in wanted:
                last_wanted, fitted = wanted, self._fitted(wanted, loose, draw, env)
                if fitted is None or (is_checked and not self._is_legal(fitted, env)):
                    edits = (self._fitted(edit, loose, draw, env) for edit in self._edits(wanted, built))
                    fitted = next((edit for edit in edits if edit and self._is_legal(edit, env)), None)
                row = fitted or redraw(env[self._position] - 1)
            rows.append(row)
        return [list(column) for column in zip(*rows, strict=True)]

    def _fitted(
        self, wanted: Row, loose: list[tuple[int, ValueShaper]], draw: DrawState, env: Env
    ) -> Row | None:
        """The row with each tied value moved into its bounds."""
        row = list(wanted)
        env.update(zip(self.names, wanted, strict=True))
        for at, one in loose:
            try:
                low, high = one.drawer.window(draw, env)
            except DeadEnd:
                return None
            step = between(draw.rng, low, high) if row[at] is None else min(max(row[at], low), high)
            row[at] = env[one.name] = one.drawer.values([step], draw, env)[0]
        return tuple(row)

    def _is_legal(self, row: Row, env: Env) -> bool:
        try:
            for one, value in zip(self.shapers, row, strict=True):
                env[one.name] = value
                if not (one.is_word or one.drawer.allows(value, env)):
                    return False
        except DeadEnd:
            return False
        return all(holds(env) for holds in self._tests)

    def _edits(self, wanted: Row, built: Columns) -> Iterator[Row]:
        """Small changes that keep the shape: an edge the other way round, or a number one more or less."""
        ends = [at for at, name in enumerate(self.names) if name in built]
        if len(ends) == 2:
            swapped = list(wanted)
            swapped[ends[0]], swapped[ends[1]] = wanted[ends[1]], wanted[ends[0]]
            yield tuple(swapped)
        for at in reversed(range(len(wanted))):
            for change in (1, -1) if isinstance(wanted[at], int) and at not in ends else ():
                yield (*wanted[:at], wanted[at] + change, *wanted[at + 1 :])
