"""Which ranges of an inferred contract are guesses, and what to pass for wider ones."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ojharness.contract.generate.pins import CASES
from ojharness.contract.generate.spans import Spans
from ojharness.contract.language.tree import Array, Conditional, Field, Item, Line, Part, Repeat, Tagged
from ojharness.errors import UsageError
from ojharness.inference.domains import Domain, Kind
from ojharness.inference.draft import Draft
from ojharness.inference.facts import Decimals, Integers, Joined
from ojharness.inference.merge import merge
from ojharness.inference.rounding import Number, number_text, round_up
from ojharness.inference.sources.pins import SIZES, pin_names, with_room_for
from ojharness.inference.spec_text import contract_of
from ojharness.results import Widening

_SIZES = (200_000, 1000, 100, 20)  # Usual bounds: of a list, a grid, a cube, and of an exponent.
_MOST_VALUES = 3_000_000  # In a file with the sizes that are advised.
_MANY_CASES = 10_000
_LARGEST = {Kind.INTEGER: 10**18, Kind.DECIMAL: 10**9}


class _Guess(NamedTuple):
    """A name with a bound that nobody stated, and how far it was searched."""

    name: str  # As in a pin.
    domain: Domain
    low: Number
    high: Number

    @property
    def bare_name(self) -> str:
        return self.name.removeprefix("len(").removesuffix(")")

    @property
    def is_free(self) -> bool:
        """Whether its ceiling is a guessed number. A formula follows the names in it."""
        end = self.domain.ends["high"]
        return not (end.is_stated or end.formulas)


def widening_of(draft: Draft, spans: Spans, pinned: Iterable[str], constraints: str) -> Widening | None:
    """None if no range that was searched is a guess. What is `pinned` is the user's own choice."""
    merged, taken = merge(draft), {*pinned, *(f"len({name})" for name in pinned)}
    guesses = [
        _Guess(name, domain, *spans[name])
        for subject, name in pin_names(draft).items()
        if name in spans and name not in taken and not (domain := merged.range_of(subject)).is_exact
        if not all(end.is_stated for end in domain.ends.values())
    ]
    if not guesses:
        return None
    count = [one for one in guesses if one.domain is merged.case_count]
    free = [one for one in guesses if one.is_free and one not in count]
    sizes = _larger_sizes(draft, [one for one in free if one.domain.kind in SIZES])
    values = {one.name: span for one in free if (span := _larger_values(one))}
    has_few_cases = any(one.is_free and one.high < _MANY_CASES for one in count)
    wider = {one.name: (one.low, sizes[one.name]) for one in free if one.name in sizes} | values
    wider |= {one.name: _rounded(one) for one in free if one.name not in wider}
    # Typed constraints cannot tell the parts of a word such as `h:m` from the other values.
    has_parts = any(isinstance(domain.form.spelling, Joined) for domain in merged.values.values())
    typable = [] if has_parts else [one for one in free if _can_be_typed(one)]
    bounds = [_as_constraint(one, *wider[one.name]) for one in typable]
    return Widening(
        guessed=[name for name in spans if any(one.name == name for one in guesses)],
        sizes=[f"{name}={size}" for name, size in sizes.items()],
        values=[f"{name}={number_text(low)}..{number_text(high)}" for name, (low, high) in values.items()],
        cases=[f"{CASES}={_MANY_CASES}"] if has_few_cases else [],
        constraints=", ".join(filter(None, [constraints.strip(), *bounds])) if bounds else "",
    )


def _rounded(guess: _Guess) -> tuple[Number, Number]:
    """The range that was searched, with a long end such as a random draw gives made round."""
    low = -round_up(-guess.low) if guess.low < -_MOST_VALUES else guess.low
    return low, round_up(guess.high) if guess.high > _MOST_VALUES else guess.high


def _larger_values(guess: _Guess) -> tuple[Number, Number] | None:
    spelling, floor = guess.domain.form.spelling, guess.domain.ends["low"]
    largest = _LARGEST.get(guess.domain.kind)
    if (
        not largest
        or guess.high >= largest // 2
        or not (spelling == Integers() or type(spelling) is Decimals)
    ):
        return None
    low = min(guess.low, floor.number)
    return (-largest if low < 0 and not floor.is_stated else low), largest


def _larger_sizes(draft: Draft, guesses: list[_Guess]) -> dict[str, int]:
    """The largest usual bound at which all of these sizes together still give a file that can be made."""
    for size in _SIZES:
        pins = {one.name: size for one in guesses if one.high < size}
        if not pins or _values_in_a_case(draft, pins) <= _MOST_VALUES:
            return pins
    return {}


def _values_in_a_case(draft: Draft, pins: Mapping[str, int]) -> float:
    try:
        return _most_values(contract_of(with_room_for(draft, pins)).body)
    except UsageError:
        return float("inf")


def _most_values(nodes: Iterable[Item | Part]) -> int:
    """Each letter of a word counts as a value."""
    total = 0
    for node in nodes:
        match node:
            case Field() | Array():
                letters = node.domain.length[1].most if node.domain.length else 1
                total += letters * (node.extent.most if isinstance(node, Array) else 1)
            case Line():
                total += _most_values(node.parts)
            case Tagged():
                total += max(_most_values([variant]) for variant in node.variants)
            case Conditional():
                total += _most_values(node.body)
            case Repeat():
                total += node.extent.most * _most_values(node.body)
    return total


def _can_be_typed(guess: _Guess) -> bool:
    """Whether `--constraints` can speak of it. It reads a long name as prose, and knows no list's length."""
    return guess.domain.kind is not Kind.LIST and len(guess.bare_name) <= 2


def _as_constraint(guess: _Guess, low: Number, high: Number) -> str:
    """A range as `--constraints` takes it."""
    subject = f"|{guess.bare_name}|" if guess.domain.kind is Kind.WORD else guess.name
    return f"{number_text(low)}<={subject}<={number_text(high)}"
