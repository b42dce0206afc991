"""Which of the formulas that happen to bound some values are meant to."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ojharness.inference.layout.formulas import GROWING, NEGATED, is_position
from ojharness.inference.sources.tests.relations import Comparison, Reach
from ojharness.inference.terms import Name, Term, shifted

_ENOUGH = 3  # Occasions on which a relation must hold, where chance would break it half of the time.
_MANY = 8  # The same, for one that no value has reached.
_MOST_BOUNDS = 2
_FOR_AN_INDEX = 4  # Values in a few examples that make it sure that they are indices.


class BoundContext(NamedTuple):
    """What is known of the values besides their comparisons."""

    seen: tuple[int, int]
    sizes: Collection[str]  # All names that count something.
    own_counts: Collection[str]  # Those that count the list that the values are in.
    later_counts: Collection[str]  # Those that count a list after it.
    first: str  # The first name of a case.
    previous: str  # The name before this one.
    is_listed: bool  # Whether the values are in a list.
    is_size: bool
    is_scarce: bool  # Whether there are only a few examples.


class ChosenBound(NamedTuple):
    """A formula, moved by an offset, as a bound."""

    comparison: Comparison
    offset: int

    @property
    def term(self) -> Term:
        return shifted(self.comparison.formula.term, self.offset)

    @property
    def is_met_again_and_again(self) -> bool:
        """Whether so many values reach it, as an upper bound, that it is surely meant."""
        return (
            _is_sure(self.comparison, self.comparison.above) and self.offset == self.comparison.above.offset
        )

    def is_an_index(self, context: BoundContext) -> bool:
        """Whether a few examples show, as an upper bound, that a list points into something else."""
        one, name = self.comparison, self.comparison.formula.names[0]
        if not (one.formula.is_name and context.is_listed and name == context.first) or one.by_row:
            return False
        if name in context.own_counts or context.seen[0] < 0 or one.values < _FOR_AN_INDEX:
            return False
        is_reached = one.above.offset == self.offset
        return is_reached and (name in context.sizes or len(one.above.met_at) > 1)

    @property
    def is_plainly_a_length(self) -> bool:
        """Whether, as an exact length, it is a name itself or was met at several of its values."""
        one = self.comparison
        return (one.formula.is_name and self.offset == 0) or len(one.above.met_at) >= _ENOUGH

    @property
    def span(self) -> tuple[int, int]:
        return self.comparison.span[0] + self.offset, self.comparison.span[1] + self.offset


def exact_length(comparisons: Sequence[Comparison], context: BoundContext) -> ChosenBound | None:
    """The formula that words' lengths always equal, if any. That is seldom so by chance."""
    equal = [
        ChosenBound(one, one.above.offset or 0)
        for one in comparisons
        if one.is_equality and context.seen[1] > 1
        if len(one.above.met_at) > 1 or (one.formula.is_name and one.above.offset == 0)
        if one.span[0] < one.span[1] or context.is_scarce
    ]
    if context.is_scarce:
        equal = [
            one for one in equal if one.is_plainly_a_length or context.first in one.comparison.formula.names
        ]
    return min(equal, key=lambda one: _unlikeliness(one, one.comparison.above, context), default=None)


def upper_bounds(comparisons: Sequence[Comparison], context: BoundContext) -> list[ChosenBound]:
    """The formulas that are likely meant as upper bounds, the likeliest first."""
    found = [
        ChosenBound(one, offset) for one in comparisons if (offset := _upper_offset(one, context)) is not None
    ]
    plain = {one.comparison.formula.names[0] for one in found if one.comparison.formula.is_name}
    # What is at most n is at most n*m and n+m too, and meets those wherever m is 1 or 0.
    found = [
        one
        for one in found
        if one.comparison.formula.template not in GROWING or plain.isdisjoint(one.comparison.formula.names)
    ]
    return _likeliest([(one, one.comparison.above) for one in found], context)


def lower_bounds(
    comparisons: Sequence[Comparison], context: BoundContext, is_index: bool
) -> list[ChosenBound]:
    """The formulas that are likely meant as lower bounds, the likeliest first."""
    found = [
        ChosenBound(one, -offset)
        for one in comparisons
        if (offset := _lower_offset(one, context, is_index)) is not None
    ]
    return _likeliest([(one, one.comparison.below) for one in found], context)


def _is_met_often(reach: Reach) -> bool:
    """Whether values reach a formula at several of its values, not all tiny: those meet any formula."""
    return reach.is_met and len(reach.met_at) >= 2 and max(map(abs, reach.met_at)) >= 3


def _is_sure(one: Comparison, reach: Reach) -> bool:
    """Whether the evidence is enough even for a formula that is seldom a bound."""
    is_usual = not any(map(is_position, one.formula.names)) or one.formula.template not in GROWING
    return is_usual and _is_met_often(reach) and len(reach.met_at) >= 3 and one.occasions >= _MANY


def _upper_offset(one: Comparison, context: BoundContext) -> int | None:
    """What to add to a formula to make it an upper bound. None if it is unlikely to be one."""
    reach, name = one.above, one.formula.names[0]
    if reach.offset is None or not reach.holds:
        return None
    if not context.is_scarce and context.seen[1] <= one.span[0] + max(reach.offset, -1):
        return None  # The constant bounds say as much.
    if context.is_scarce and any(map(is_position, one.formula.names)):
        return None  # Whoever types a list starts with its small values.
    if not one.formula.is_name or reach.offset > 0:
        return reach.offset if _is_sure(one, reach) and one.formula.template is not NEGATED else None
    if is_position(name):
        return reach.offset if _is_met_often(reach) and one.values >= _ENOUGH + 1 else None
    is_index = name in context.sizes and not context.is_size
    if context.is_scarce and _is_small_by_chance(one, context):
        return None
    if context.is_scarce and not one.by_row:
        is_likely = (one.comes_near or one.values < _ENOUGH) if is_index else one.comes_near
        if not is_likely or (one.values < _ENOUGH and not is_index):
            return None
    elif not is_index:
        needed = _ENOUGH if reach.is_met and not context.is_scarce else _MANY
        if one.values < needed:
            return None
    from_zero = context.seen[0] == 0 and not one.by_row
    is_often_short = one.occasions >= (_MANY if context.is_scarce else _ENOUGH)
    return -1 if reach.offset < 0 and (from_zero or is_often_short) else 0


def _is_small_by_chance(one: Comparison, context: BoundContext) -> bool:
    """Whether values keep below a name just because a typed list has small ones."""
    name = one.formula.names[0]
    is_beside = one.by_row and one.formula.is_name and context.is_listed and not context.is_size
    if context.seen[0] < 0 or is_beside:
        return True
    if name in context.own_counts:
        return one.span[0] == one.span[1] or one.values < _MANY
    return context.is_listed and name in context.later_counts and name != context.first


def _lower_offset(one: Comparison, context: BoundContext, is_index: bool) -> int | None:
    """What to take from a formula to make it a lower bound. None if it is unlikely to be one."""
    reach = one.below
    is_range = is_index and one.by_row and _is_previous(one, context) and context.is_scarce
    if is_range and reach.offset is not None and reach.offset <= 0 and one.occasions < _MANY:
        return 0  # Two indices in order are `l r` until a test says otherwise.
    if reach.offset is None or not reach.holds or context.seen[0] >= one.span[1] - max(reach.offset, -1):
        return None
    if context.is_scarce and not (is_range and reach.is_kept):
        return None
    if not one.formula.is_name or reach.offset > 0:
        return reach.offset if _is_sure(one, reach) else None
    if is_position(one.formula.names[0]):
        return reach.offset if _is_sure(one, reach) else None
    is_likely = one.formula.names[0] == context.previous or (reach.is_met and not context.is_scarce)
    if one.occasions < (_ENOUGH if is_likely else _MANY):
        return None
    return max(reach.offset, -1)


def _is_previous(one: Comparison, context: BoundContext) -> bool:
    return one.formula.term == Name(context.previous)


def _unlikeliness(one: ChosenBound, reach: Reach, context: BoundContext) -> tuple[object, ...]:
    """A sort key for bounds, by which the likeliest comes first."""
    formula = one.comparison.formula
    is_own_count = not set(formula.names).isdisjoint(context.own_counts)
    is_chance = is_own_count and context.is_scarce
    return (
        is_chance,
        not reach.is_met,
        -len(reach.met_at),
        formula.template.cost,
        is_own_count,
        abs(one.offset),
    )


def _likeliest(found: list[tuple[ChosenBound, Reach]], context: BoundContext) -> list[ChosenBound]:
    """The best, and beside it any that the values meet in places of its own."""
    found.sort(key=lambda pair: _unlikeliness(pair[0], pair[1], context))
    kept: list[ChosenBound] = []
    places: set[int] = set()
    for one, reach in found:
        own = {place + one.offset for place in reach.met_at} - places
        is_plain = one.comparison.formula.is_name and not context.is_scarce
        needed = 1 if is_plain else 2
        if not kept or (_is_met_often(reach) and len(own) >= needed):
            kept.append(one)
            places |= own
    return kept[: 1 if context.is_scarce else _MOST_BOUNDS]
