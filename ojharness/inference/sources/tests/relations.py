"""How the values under one name, or their lengths, compare with what was read before them."""

from collections.abc import Mapping, Sequence
from itertools import compress, repeat
from operator import sub

from ojharness.inference.layout.formulas import (
    BOUNDS,
    DIFFERENCE,
    Formula,
    Numbers,
    Template,
    formulas,
    is_position,
)
from ojharness.inference.terms import term

_NAMES = 4  # Of the names in reach, the first and the last so many may be in a bound.
_PATIENCE = 400  # Comparisons after which a formula that nothing has reached is given up.
_ENOUGH_MEETINGS = 3
# The lengths 1, 2, 4 and so on, by the position of a row.
_DOUBLING = Template(term("2**(x0-1)"), lambda row: 1 << min(row - 1, 64), 1.6)


class Reach:
    """The furthest that values have gone toward one side of a formula, and where they did."""

    def __init__(self) -> None:
        self.offset: int | None = None  # The greatest value - formula; for a lower bound, formula - value.
        self.met_at: set[int] = set()  # A few values of the formula.

    def see(self, offset: int, formula_values: set[int]) -> None:
        """Note that a value lay `offset` beyond the formula, where that had these values."""
        if self.offset is None or offset > self.offset:
            self.offset, self.met_at = offset, set()
        if offset == self.offset:
            self.met_at = {*sorted(formula_values | self.met_at, key=abs)[-_ENOUGH_MEETINGS:]}

    @property
    def holds(self) -> bool:
        """Whether the formula is a bound, or would be if it were moved by one."""
        return self.offset is not None and self.offset <= 1

    @property
    def is_kept(self) -> bool:
        """Whether the formula is a bound as it stands."""
        return self.offset is not None and self.offset <= 0

    @property
    def is_touched(self) -> bool:
        """Whether some value equals the formula, and none goes beyond."""
        return self.offset == 0

    @property
    def is_met(self) -> bool:
        return self.offset is not None and abs(self.offset) <= 1


class Comparison:
    """The values under one name against one formula."""

    def __init__(self, formula: Formula, *, by_row: bool) -> None:
        self.formula, self.by_row = formula, by_row
        self.above, self.below = Reach(), Reach()
        self.values = self.occasions = 0  # An occasion is one value of the formula.
        self.span: tuple[int, ...] = ()  # The least and the most that the formula has been.
        self.comes_near = False  # Whether some value was at least half of it.

    def see(self, differences: Sequence[int], bounds: Sequence[int], values: int) -> None:
        """Note some differences of value less formula. `bounds` has the formula's value for each."""
        most, least = max(differences), min(differences)
        nearest = set(compress(bounds, map(most.__eq__, differences)))
        self.above.see(most, nearest)
        self.below.see(-least, set(compress(bounds, map(least.__eq__, differences))))
        self.comes_near |= -2 * most <= max(nearest)
        self.span = min((min(bounds), *self.span)), max((max(bounds), *self.span))
        self.values += values
        self.occasions += values if self.by_row else 1

    @property
    def is_equality(self) -> bool:
        return self.above.is_met and self.above.offset == -(self.below.offset or 0)

    def is_hopeless(self, coming: int) -> bool:
        """Whether it is no bound, or nothing has reached it for so long that it is given up."""
        if not (self.above.holds or self.below.holds):
            return True
        is_met = self.above.is_met or self.below.is_met
        return not (self.formula.is_name or is_met) and self.occasions + coming > _PATIENCE


class Relations:
    """The formulas that may still bound the values under one name."""

    def __init__(self, *, are_lengths: bool = False) -> None:
        self._are_lengths = are_lengths
        self._comparisons: list[Comparison] | None = None

    @property
    def comparisons(self) -> list[Comparison]:
        return self._comparisons or []

    def see(
        self, values: list[int], outer: Numbers, row: Mapping[str, Sequence[int]], is_record: bool
    ) -> None:
        """Compare more values with each formula, and drop the formulas that they refute.

        `row` holds the earlier columns of the same list. In a record, few formulas are tried.
        """
        if self._comparisons is None:
            names = [*outer, *row]
            self._comparisons = []
            for formula in formulas(BOUNDS, [*dict.fromkeys(names[:_NAMES] + names[-_NAMES:])]):
                by_row = not row.keys().isdisjoint(formula.names)
                if formula.is_name or not (by_row and is_record) or _is_room_left(formula, outer):
                    self._comparisons.append(Comparison(formula, by_row=by_row))
            for name in filter(is_position, row) if self._are_lengths else ():
                self._comparisons.append(Comparison(Formula(_DOUBLING, (name,)), by_row=True))
        ends = min(values), max(values)
        self._comparisons = [one for one in self._comparisons if _compare(one, values, ends, outer, row)]

    def keep_equalities(self) -> None:
        self._comparisons = [one for one in self.comparisons if one.is_equality]


def _is_room_left(formula: Formula, outer: Numbers) -> bool:
    """Whether it is like `n - start`, which bounds a length that must fit after a start."""
    return formula.template is DIFFERENCE and formula.names[0] in outer


def _compare(
    one: Comparison,
    values: list[int],
    ends: tuple[int, int],
    outer: Numbers,
    row: Mapping[str, Sequence[int]],
) -> bool:
    """Compare the values with one formula. Returns whether that is still worth keeping."""
    formula = one.formula
    if not all(name in outer or name in row for name in formula.names):
        return False
    if not one.by_row:
        bound = formula.value(outer) or 0
        one.see([ends[0] - bound, ends[1] - bound], [bound, bound], len(values))
        return not one.is_hopeless(0)
    # The first rows rule out nearly every formula, and cost little.
    is_long = len(values) > _PATIENCE
    parts = [slice(_PATIENCE), slice(_PATIENCE, None)] if is_long else [slice(_PATIENCE)]
    for part in parts:
        own = values[part]
        arguments = [row[name][part] if name in row else repeat(outer[name]) for name in formula.names]
        bounds = (
            row[formula.names[0]][part] if formula.is_name else [*map(formula.template.compute, *arguments)]
        )
        one.see([*map(sub, own, bounds)], bounds, len(own))
        if one.is_hopeless(coming=1 if is_long else 0):
            return False
    return True
