"""The merger: it decides which of a draft's facts hold.

- For each name the surest Form wins. Of equally sure ones, the first that suits what is stated of the name.
- For each subject and side, the constant comes from the surest source that gives one, and is its tightest.
  A statement and a validator count as one there, since an input must keep both.
  All stated formulas hold. Guessed bounds count only if no stated source speaks of that subject and side.
- A side of which nothing is known falls back on what the tests showed, or else on a modest guess.
- A guess goes if it took a name for another type of value than the winning Form does.
- Rules and totals are the union without repeats, and a stated total replaces a guessed one.
"""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from ojharness.inference.domains import Domain, End, Kind, is_integer, kind_of
from ojharness.inference.draft import Draft
from ojharness.inference.facts import (
    FROM_TESTS,
    SIDES,
    Bound,
    Decimals,
    Fact,
    Form,
    Integers,
    Joined,
    Letters,
    Rule,
    Side,
    Source,
    Spelling,
    Total,
    length_of,
)
from ojharness.inference.layout.formulas import Formula
from ojharness.inference.layout.shapes import ListShape, Rest, counts_in, lists_in
from ojharness.inference.outline import Place, places_in
from ojharness.inference.rounding import Number
from ojharness.inference.terms import Call, Name, Term, call, names_in, value_of

_F = TypeVar("_F", Bound, Rule)

_MODEST_SPAN = 10  # How many values a range has if at most one of its ends is known.


class Merged(Struct, frozen=True):
    """The facts of a draft that hold. Each keeps its origin."""

    values: dict[str, Domain]  # For each name of a case, in reading order.
    lengths: dict[str, Domain]  # For each list of a case that has no count.
    case_count: Domain | None
    rules: tuple[Rule, ...]
    totals: tuple[Total, ...]

    @property
    def ranges(self) -> list[Domain]:
        """All the domains that have bounds."""
        domains = [self.case_count, *self.values.values(), *self.lengths.values()]
        return [domain for domain in domains if domain and domain.ends]

    def range_of(self, subject: Term) -> Domain:
        return next(domain for domain in self.ranges if domain.subject == subject)

    def guessed_bounds(self) -> list[tuple[Term, Side]]:
        """Each subject and side that no stated source bounds."""
        return [(one.subject, side) for one in self.ranges for side in SIDES if not one.ends[side].is_stated]


def merge(draft: Draft) -> Merged:
    """Decide which of a draft's facts hold, and gather them into a domain for each name."""
    merger = _Merger(draft)
    values = {name: merger.domain_of(place) for name, place in merger.places.items()}
    lengths = {
        node.name: merger.list_length(node.name)
        for node in lists_in(draft.layout)
        if not isinstance(node.extent, Formula)
    }
    return Merged(values, lengths, merger.case_count(), merger.rules(), merger.totals(values))


class _Merger:
    """The winning Form of each name, and the other facts that can stand beside those Forms."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._stated = [fact for fact in draft.facts if fact.origin.source.is_stated]
        self._sizes = {*draft.sizes, *(name for count in counts_in(draft.layout) for name in count.names)}
        self.places: dict[str, Place] = {}
        self._forms: dict[str, Form] = {}
        self._retyped: set[str] = set()  # Names that the guesses took for another type of value.
        for place in places_in(draft.layout):
            self._choose_form(place)
        for rows in lists_in(draft.layout):
            # A rule on a list is about its first two fields, as with a graph or a grid.
            fields = [*places_in(rows.body)][:2] if isinstance(rows, ListShape) else []
            if any(field.name in self._retyped for field in fields):
                self._retyped.add(rows.name)
        self._facts = [fact for fact in draft.facts if self._can_stand(fact)]

    def _choose_form(self, place: Place) -> None:
        name = place.name
        forms = [fact for fact in self._draft.facts if isinstance(fact, Form) and fact.name == name]
        forms = forms or [Form(name, spelling, FROM_TESTS) for spelling in _default_spellings(place)]
        form = max(forms, key=lambda one: (one.origin.source, self._suits_what_is_stated(one, place)))
        self.places[name], self._forms[name] = place, form
        guessed = next((one for one in forms if not one.origin.source.is_stated), form)
        if _type_of(guessed.spelling) != _type_of(form.spelling):
            self._retyped.add(name)
        for part in form.spelling.parts if isinstance(form.spelling, Joined) else ():
            if isinstance(part, Name):
                self._choose_form(place._replace(name=part.name))

    def _suits_what_is_stated(self, form: Form, place: Place) -> bool:
        if isinstance(form.spelling, Joined) and any(place.name in _names_used(one) for one in self._stated):
            return False
        subjects = {fact.subject for fact in self._stated if isinstance(fact, Bound)}
        bounded = subjects & {Name(place.name), place.length}
        return not bounded or (
            kind_of(form.spelling) is not Kind.FIXED and _subject_of(form.spelling, place) in bounded
        )

    def _can_stand(self, fact: Fact) -> bool:
        """Whether a fact survives the choice of Forms. A guess about a value of another type does not."""
        return fact.origin.source.is_stated or self._retyped.isdisjoint(_names_used(fact))

    def domain_of(self, place: Place) -> Domain:
        form = self._forms[place.name]
        kind = kind_of(form.spelling, is_size=place.name in self._sizes)
        if kind is Kind.FIXED:
            return Domain(form, kind)
        return self._ranged(form, kind, _subject_of(form.spelling, place))

    def list_length(self, name: str) -> Domain:
        return self._ranged(Form(name, Integers(), FROM_TESTS), Kind.LIST, length_of(name))

    def case_count(self) -> Domain | None:
        if not (cases := self._draft.cases):
            return None
        if not cases.counter:
            return self.list_length(cases.rows.name)
        return self._ranged(Form(cases.counter, Integers(), FROM_TESTS), Kind.SIZE, Name(cases.counter))

    def _ranged(self, form: Form, kind: Kind, subject: Term) -> Domain:
        """Build a domain from the bounds on a subject, with a fallback for each side that has no constant."""
        given = [fact for fact in self._facts if isinstance(fact, Bound) and fact.subject == subject]
        if kind is not Kind.DECIMAL:
            given = [_rounded_inward(bound) for bound in given]
        counting = {side: _stated_or_guessed([one for one in given if one.side == side]) for side in SIDES}
        low, high = (_surest_constant(counting[side]) for side in SIDES)
        seen = self._draft.seen.get(subject, ())
        ends = {}
        for side, constant, fallback in zip(SIDES, (low, high), seen or _modest(low, high), strict=True):
            formulas = _without_repeats([bound for bound in counting[side] if not bound.is_constant])
            spare = Bound(subject, side, fallback, FROM_TESTS, is_spare=True)
            ends[side] = End(constant or spare, formulas)
        return Domain(form, kind, ends, seen)

    def rules(self) -> tuple[Rule, ...]:
        rules = [fact for fact in self._facts if isinstance(fact, Rule)]
        return _without_repeats([*rules, *self._stated_limits_as_rules()])

    def _stated_limits_as_rules(self) -> Iterator[Rule]:
        """Stated limits that have no other place in a spec: those on a pattern, or on a lone case's total."""
        rangeless = {
            _subject_of(form.spelling, self.places[name])
            for name, form in self._forms.items()
            if kind_of(form.spelling) is Kind.FIXED
            if is_integer(form.spelling) or not self.places[name].in_array  # There, len(x) is the array's.
        }
        for fact in self._stated:
            if isinstance(fact, Bound) and fact.subject in rangeless:
                yield Rule(call(">=" if fact.side == "low" else "<=", fact.subject, fact.limit), fact.origin)
            elif isinstance(fact, Total) and not self._draft.cases:
                yield Rule(call("<=", fact.amount, fact.limit), fact.origin)

    def totals(self, values: dict[str, Domain]) -> tuple[Total, ...]:
        given = [fact for fact in self._facts if isinstance(fact, Total) and self._draft.cases]
        ceilings = {one.subject: int(one.ends["high"].number) for one in values.values() if one.ends}
        totals = []
        for amount in dict.fromkeys(total.amount for total in given):
            rivals = [total for total in given if total.amount == amount]
            total = max(rivals, key=lambda one: (one.origin.source, -one.limit))
            if not total.origin.source.is_stated:  # A guess must leave room for one case of the full size.
                total = replace(total, limit=max(total.limit, ceilings.get(amount, 0)))
            totals.append(total)
        return tuple(totals)


def _default_spellings(place: Place) -> list[Spelling]:
    """The spellings of a name that no source gives a Form, the likeliest first."""
    if place.run and not place.run.is_array:
        return [Letters("a-z", is_text=place.run.extent is Rest.TEXT)]
    return [Integers(), Letters("a-z")]


def _type_of(spelling: Spelling) -> str:
    if is_integer(spelling):
        return "integer"
    return "decimal" if isinstance(spelling, Decimals) else "word"


def _subject_of(spelling: Spelling, place: Place) -> Term:
    return place.length if _type_of(spelling) == "word" else Name(place.name)


def _names_used(fact: Fact) -> list[str]:
    """The names whose values a fact computes with. A position in a list uses none."""

    def used(part: Term) -> list[str]:
        if isinstance(part, Call):
            return [name for operand in part.operands if part.function != "index" for name in used(operand)]
        return names_in(part)

    match fact:
        case Bound(limit=part) | Rule(condition=part) | Total(amount=part):
            return used(part)
    return []


def _rounded_inward(bound: Bound) -> Bound:
    if not isinstance(bound.limit, Decimal):
        return bound
    return replace(bound, limit=math.ceil(bound.limit) if bound.side == "low" else math.floor(bound.limit))


def _stated_or_guessed(bounds: list[Bound]) -> list[Bound]:
    return [bound for bound in bounds if bound.origin.source.is_stated] or bounds


def _surest_constant(bounds: Sequence[Bound]) -> Bound | None:
    def rank(bound: Bound) -> tuple[int, Number]:
        value = value_of(bound.limit, {})
        source = Source.STATEMENT if bound.origin.source is Source.VALIDATOR else bound.origin.source
        return source, value if bound.side == "low" else -value

    return max((bound for bound in bounds if bound.is_constant), key=rank, default=None)


def _modest(low: Bound | None, high: Bound | None) -> tuple[Number, Number]:
    """A small range from 1, or one next to the end that is known."""
    least = value_of(low.limit, {}) if low else 1
    most = value_of(high.limit, {}) if high else max(least - 1, 0) + _MODEST_SPAN
    if most >= 1:
        return 1, most
    if most >= 0:
        return 0, most
    return most - _MODEST_SPAN, most


def _without_repeats(facts: Sequence[_F]) -> tuple[_F, ...]:
    """Keep one of the facts that say the same: the surest, in the place of the first."""
    surest: dict[Term, _F] = {}
    for fact in facts:
        said = fact.limit if isinstance(fact, Bound) else fact.condition
        if said not in surest or fact.origin.source > surest[said].origin.source:
            surest[said] = fact
    return tuple(surest.values())
