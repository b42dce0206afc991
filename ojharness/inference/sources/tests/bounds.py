"""Which of the formulas that happen to bound some values are meant to."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ojharness.inference.layout.formulas import GROWING, NEGATED, is_position
from ojharness.inference.sources.tests.relations import Comparison, Reach
from ojharness.inference.terms import Name, Term, shifted

_ENOUGH = 3  # Occasions on which a relation must hold, where chance would break it half of the time.
_MANY = 8  # The same, for one that no value has reached.
_MOST_BOUNDS = 2


class Setting(NamedTuple):
    """What is known of the values besides their comparisons."""

    seen: tuple[int, int]
    sizes: Collection[str]  # All names that count something.
    own_counts: Collection[str]  # Those that count the list that the values are in.
    previous: str  # The name before this one.
    is_size: bool
    is_scarce: bool


class Chosen(NamedTuple):
    """A formula, moved by an offset, as a bound."""

    comparison: Comparison
    offset: int

    @property
    def term(self) -> Term:
        return shifted(self.comparison.formula.term, self.offset)

    @property
    def is_met_again_and_again(self) -> bool:
        """As an upper bound."""
        return (
            _is_sure(self.comparison, self.comparison.above) and self.offset == self.comparison.above.offset
        )

    @property
    def span(self) -> tuple[int, int]:
        return self.comparison.span[0] + self.offset, self.comparison.span[1] + self.offset


def exact_length(comparisons: Sequence[Comparison], setting: Setting) -> Chosen | None:
    """A word as long as a number before it is seldom so by chance."""
    equal = [
        Chosen(one, one.above.offset or 0)
        for one in comparisons
        if one.is_equality and setting.seen[1] > 1
        if len(one.above.met_at) > 1 or (one.formula.is_name and one.above.offset == 0)
        if one.span[0] < one.span[1] or setting.is_scarce
    ]
    return min(equal, key=lambda one: _unlikeliness(one, one.comparison.above, setting), default=None)


def upper_bounds(comparisons: Sequence[Comparison], setting: Setting) -> list[Chosen]:
    found = [
        Chosen(one, offset) for one in comparisons if (offset := _upper_offset(one, setting)) is not None
    ]
    plain = {one.comparison.formula.names[0] for one in found if one.comparison.formula.is_name}
    # What is at most n is at most n*m and n+m too, and meets those wherever m is 1 or 0.
    found = [
        one
        for one in found
        if one.comparison.formula.template not in GROWING or plain.isdisjoint(one.comparison.formula.names)
    ]
    return _likeliest([(one, one.comparison.above) for one in found], setting)


def lower_bounds(comparisons: Sequence[Comparison], setting: Setting, is_index: bool) -> list[Chosen]:
    found = [
        Chosen(one, -offset)
        for one in comparisons
        if (offset := _lower_offset(one, setting, is_index)) is not None
    ]
    return _likeliest([(one, one.comparison.below) for one in found], setting)


def _is_met_often(reach: Reach) -> bool:
    """Tiny numbers meet every formula."""
    return reach.is_met and len(reach.met_at) >= 2 and max(map(abs, reach.met_at)) >= 3


def _is_sure(one: Comparison, reach: Reach) -> bool:
    """For a formula that is seldom a bound."""
    is_usual = not any(map(is_position, one.formula.names)) or one.formula.template not in GROWING
    return is_usual and _is_met_often(reach) and len(reach.met_at) >= 3 and one.occasions >= _MANY


def _upper_offset(one: Comparison, setting: Setting) -> int | None:
    reach, name = one.above, one.formula.names[0]
    if reach.offset is None or not reach.holds:
        return None
    if not setting.is_scarce and setting.seen[1] <= one.span[0] + max(reach.offset, -1):
        return None  # The constant bounds say as much.
    if not one.formula.is_name or reach.offset > 0:
        return reach.offset if _is_sure(one, reach) and one.formula.template is not NEGATED else None
    if is_position(name):
        return reach.offset if _is_met_often(reach) and one.values >= _ENOUGH + 1 else None
    is_index = name in setting.sizes and not setting.is_size
    if setting.is_scarce and not one.by_row:
        is_likely = (one.comes_near or one.values < _ENOUGH) if is_index else one.comes_near
        if not is_likely or (one.values < _ENOUGH and not is_index):
            return None
    elif one.values < (_ENOUGH if reach.is_met and not setting.is_scarce else _MANY) and not is_index:
        return None
    from_zero = setting.seen[0] == 0 and not one.by_row
    return -1 if reach.offset < 0 and (from_zero or one.occasions >= _ENOUGH) else 0


def _lower_offset(one: Comparison, setting: Setting, is_index: bool) -> int | None:
    reach = one.below
    is_range = is_index and one.by_row and one.formula.term == Name(setting.previous) and setting.is_scarce
    if is_range and reach.offset is not None and reach.offset <= 0 and one.occasions < _MANY:
        return 0  # Two indices in order are `l r` until a test says otherwise.
    if reach.offset is None or not reach.holds or setting.seen[0] >= one.span[1] - max(reach.offset, -1):
        return None
    if not one.formula.is_name or reach.offset > 0:
        return reach.offset if _is_sure(one, reach) else None
    if is_position(one.formula.names[0]):
        return reach.offset if _is_sure(one, reach) else None
    is_likely = one.formula.names[0] == setting.previous or (reach.is_met and not setting.is_scarce)
    if one.occasions < (_ENOUGH if is_likely else _MANY):
        return None
    return max(reach.offset, -1)


def _unlikeliness(one: Chosen, reach: Reach, setting: Setting) -> tuple[object, ...]:
    formula = one.comparison.formula
    is_own_count = not set(formula.names).isdisjoint(setting.own_counts)
    is_chance = is_own_count and setting.is_scarce
    return (
        is_chance,
        not reach.is_met,
        -len(reach.met_at),
        formula.template.cost,
        is_own_count,
        abs(one.offset),
    )


def _likeliest(found: list[tuple[Chosen, Reach]], setting: Setting) -> list[Chosen]:
    """The best, and beside it any that the values meet in places of its own."""
    found.sort(key=lambda pair: _unlikeliness(pair[0], pair[1], setting))
    kept: list[Chosen] = []
    places: set[int] = set()
    for one, reach in found:
        own = {place + one.offset for place in reach.met_at} - places
        is_plain = one.comparison.formula.is_name and not setting.is_scarce
        if not kept or (_is_met_often(reach) and len(own) > (not is_plain)):
            kept.append(one)
            places |= own
    return kept[:_MOST_BOUNDS]
