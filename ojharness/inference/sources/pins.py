"""A user's pins as a source of facts: `n=1000` says that 1,000 is legal.

Guesses give way to a pin, and so do the guesses around it: what n bounds, what bounds n, and totals. A stated
fact stays as it is.
"""

import math
import re
from collections.abc import Iterator, Mapping
from itertools import product
from random import Random

from msgspec.structs import replace

from ojharness.contract.generate.generator import generate
from ojharness.contract.generate.pins import CASES, length_name
from ojharness.contract.language.domains.drawer import parse_span
from ojharness.contract.language.parse_expression import NUMBERS
from ojharness.errors import UsageError
from ojharness.inference.domains import Domain, Kind
from ojharness.inference.draft import Draft
from ojharness.inference.facts import Bound, Rule, Side, Source, Total
from ojharness.inference.merge import merge
from ojharness.inference.rounding import Number
from ojharness.inference.spec_text import contract_of, named
from ojharness.inference.terms import Call, Name, Term, parts_of, value_of

SIZES = (Kind.SIZE, Kind.WORD, Kind.LIST)

_LARGEST_SIZE = 1_000_000  # No size is raised further for the sake of a value that it bounds.
_SMALL_SIZE = 10  # What a guessed total leaves each of a pinned number of cases.
_TRIES = 4
_MOST_PARTS = 6  # A formula with more is not computed.

_Span = tuple[Number, Number]


def widen_to_include_pins(draft: Draft, pins: Mapping[str, object]) -> Draft:
    """The draft with room for its pins. Where its rules then allow no case, further guesses give way."""
    draft = _named_as_pinned(draft, pins)
    widened = with_room_for(draft, pins)
    if widened == draft or not merge(widened).rules:
        return widened
    room = _Room(widened, pins)
    return next((one for one in room.ever_looser() if room.can_be_drawn(one)), widened)


def with_room_for(draft: Draft, pins: Mapping[str, object]) -> Draft:
    """Stretch each guessed range to hold its pin, and with it the ranges and totals that depend on it."""
    if not pins:
        return draft
    room = _Room(draft, pins)
    room.stretch()
    return room.draft


def pin_names(draft: Draft) -> dict[Term, str]:
    """For the subject of each range, the name that pins it. It is the one that `spans_in` measures it by."""
    merged = merge(draft)
    names = {}
    for domain in merged.ranges:
        name = named(draft, Name(domain.name))
        is_length = domain.kind is Kind.LIST or (
            domain.kind is Kind.WORD and domain.name not in merged.lengths
        )
        names[domain.subject] = length_name(name) if is_length else name
    if merged.case_count:
        del names[merged.case_count.subject]
        if CASES not in (named(draft, Name(name)) for name in (*merged.values, *merged.lengths)):
            names[merged.case_count.subject] = CASES
    return names


def pinned_spans(draft: Draft, pins: Mapping[str, object]) -> dict[Term, _Span]:
    """For each subject that is pinned to a number or a range, its ends."""
    merged, spans = merge(draft), {}
    for subject, name in pin_names(draft).items():
        domain = merged.range_of(subject)
        text = pins.get(name)
        if text is None and name.startswith("len("):
            text = _bare_length(domain, pins.get(name[4:-1]), domain.name in merged.values)
        kinds = NUMBERS if domain.kind is Kind.DECIMAL else ("integer",)
        if text is not None and (span := parse_span(str(text), kinds)):
            spans[subject] = span
    return spans


def _bare_length(domain: Domain, text: object, is_value: bool) -> object:
    """`s=50` pins a length too, unless s is a list of values."""
    return None if domain.kind is Kind.LIST and is_value else text


class _Room:
    """A draft while its guesses give way to some pins."""

    def __init__(self, draft: Draft, pins: Mapping[str, object]) -> None:
        self.draft, self._merged = draft, merge(draft)
        self._pinned = pinned_spans(draft, pins)
        self._raised: dict[Term, Number] = {}  # The new ceilings.

    def stretch(self) -> None:
        subjects = [domain.subject for domain in self._merged.ranges]
        for subject, (low, high) in self._pinned.items():
            self._move(subject, "low", low)
            self._move(subject, "high", high)
        for subject in reversed(subjects):
            self._lift_formulas(subject)
        for subject in subjects:
            if subject not in self._pinned:
                self._follow_formulas(subject)
        for total in self.draft.guesses(Total):
            self._fit(total)

    def _change(self, draft: Draft) -> None:
        self.draft, self._merged = draft, merge(draft)

    def _move(self, subject: Term, side: Side, limit: Number) -> None:
        """Move a guessed constant outward."""
        domain = self._merged.range_of(subject)
        end = domain.ends[side]
        is_outward = limit > end.number if side == "high" else limit < end.number
        is_possible = limit >= 0 or domain.kind not in SIZES
        if is_outward and is_possible and not end.constant.origin.source.is_stated:
            if side == "high":
                self._raised[subject] = limit
            if not end.is_stated or end.constant in end.bounds:
                self._change(self.draft.with_guessed_constant(end.constant, limit, Source.PINS))

    def _lift_formulas(self, subject: Term) -> None:
        """For `k=500` under `k: 1..n`, raise n. A guessed formula that still bars the pin goes."""
        ends = self._merged.range_of(subject).ends
        top = self._pinned[subject][1] if subject in self._pinned else self._raised.get(subject)
        if top is None:
            return
        for bound in ends["high"].formulas:
            if (reach := self._reach(bound.limit)) and reach[1] < top <= _LARGEST_SIZE:
                self._raise_parts(bound.limit, top)
        if subject not in self._pinned:
            return
        for bound in (*ends["low"].formulas, *ends["high"].formulas):
            reach = self._reach(bound.limit)
            is_barred = reach and (reach[1] < top if bound.side == "high" else reach[0] > top)
            if is_barred and not bound.origin.source.is_stated:
                self._withdraw(bound)

    def _raise_parts(self, formula: Term, top: Number) -> None:
        """Raise what a formula is made of, about as far as it takes to reach `top`."""
        parts = [part for part in self._parts(formula) if part not in self._pinned]
        whole = math.ceil(top)
        for ceiling in (2 * math.isqrt(max(whole, 0)) + 1, whole, whole + 1, 2 * whole + 1):
            reach = self._reach(formula, dict.fromkeys(parts, ceiling))
            if reach and reach[1] >= top:
                for part in parts:
                    self._move(part, "high", ceiling)
                return

    def _withdraw(self, bound: Bound) -> None:
        """Unless a rule needs it, as a tree needs its nodes to be `1..n`."""
        looser = self.draft.without([bound])
        try:
            contract_of(looser)
        except UsageError:
            return
        self._change(looser)

    def _follow_formulas(self, subject: Term) -> None:
        """Once n is raised, so are the guessed constants in `k: 1..min(n, 9)` and `m: n-1..20`."""
        domain = self._merged.range_of(subject)
        for bound in (*domain.ends["low"].formulas, *domain.ends["high"].formulas):
            tops = [self._raised[part] for part in self._parts(bound.limit) if part in self._raised]
            if not tops or not (reach := self._reach(bound.limit)):
                continue
            if bound.side == "low":
                self._move(subject, "high", max(reach[1], *tops))
            else:
                self._move(subject, "high", min(reach[1], max(tops)) if domain.kind in SIZES else reach[1])

    def _fit(self, total: Total) -> None:
        """Make a guessed total hold one case of the pinned size, and the pinned number of small ones."""
        count, parts = self._merged.case_count, self._parts(total.amount)
        small = {
            part: self._pinned[part][0] if part in self._pinned else self._span(part)[0] + _SMALL_SIZE - 1
            for part in parts
        }
        needs = [total.limit]
        if count and count.subject in self._pinned and (reach := self._reach(total.amount, small)):
            needs.append(math.ceil(self._pinned[count.subject][1] * reach[1]))
        if not self._raised.keys().isdisjoint(parts) and (reach := self._reach(total.amount)):
            needs.append(math.ceil(reach[1]))
        if max(needs) > total.limit:
            self._change(self.draft.without([total]).adding(replace(total, limit=max(needs))))

    def _parts(self, formula: Term) -> list[Term]:
        """The subjects that a formula is made of."""
        parts = set(parts_of(formula))
        return [domain.subject for domain in self._merged.ranges if domain.subject in parts]

    def _span(self, subject: Term) -> _Span:
        """The least and the most that a subject can be, under its pin."""
        if subject in self._pinned:
            return self._pinned[subject]
        ends = self._merged.range_of(subject).ends
        return ends["low"].number, self._raised.get(subject, ends["high"].number)

    def _reach(self, formula: Term, ceilings: Mapping[Term, Number] | None = None) -> _Span | None:
        """The least and the most of a formula at the ends of its parts. None if it cannot be computed."""
        spans = {part: self._span(part) for part in self._parts(formula)}
        spans |= {part: (spans[part][0], ceiling) for part, ceiling in (ceilings or {}).items()}
        if len(spans) > _MOST_PARTS or _has_power_of_part(formula):
            return None
        corners = [dict(zip(spans, corner, strict=True)) for corner in product(*spans.values())]
        values = [value_of(formula, corner) for corner in corners]
        return None if None in values else (min(values), max(values))

    def ever_looser(self) -> Iterator[Draft]:
        """As it is; with more edges or nodes; with more values to be distinct; and with no guessed rule."""
        yield (first := self.draft)
        pinned = [high for subject, (_, high) in self._pinned.items() if self._is_size(subject)]
        top = max(pinned, default=0)
        for raises_sizes in (True, False):
            before = self.draft
            for domain in self._merged.ranges:
                is_free = domain.subject not in self._pinned and not domain.ends["high"].formulas
                if is_free and domain.subject != self._count and (domain.kind is Kind.SIZE) == raises_sizes:
                    self._move(domain.subject, "high", self._ceiling_beside(domain, top))
            self.stretch()
            if self.draft != before:
                yield self.draft
        yield first.without(first.guesses(Rule))

    @staticmethod
    def _ceiling_beside(domain: Domain, size: Number) -> Number:
        if domain.kind in (Kind.WORD, Kind.LIST):
            return _SMALL_SIZE
        return size if domain.kind is Kind.SIZE else 10 * size

    @property
    def _count(self) -> Term | None:
        return self._merged.case_count.subject if self._merged.case_count else None

    def _is_size(self, subject: Term) -> bool:
        return subject != self._count and self._merged.range_of(subject).kind in SIZES

    def can_be_drawn(self, draft: Draft) -> bool:
        """Whether a case can be made with the pins, and with each pinned size at its largest."""
        names = pin_names(draft)
        pins = {
            names[subject]: f"{high if self._is_size(subject) else low}..{high}"
            for subject, (low, high) in self._pinned.items()
            if subject != self._count
        }
        try:
            contract = contract_of(draft)
            generate(contract, Random(0), cases=max(contract.min_cases, 1), pins=pins, tries=_TRIES)
        except UsageError:
            return False
        return True


def _has_power_of_part(formula: Term) -> bool:
    """Whether it is like `2**n`, which a large n makes too long to compute."""
    return any(
        isinstance(part, Call) and part.function == "**" and value_of(part.operands[1], {}) is None
        for part in parts_of(formula)
    )


def _named_as_pinned(draft: Draft, pins: Mapping[str, object]) -> Draft:
    """Rename values to the case of their pins: `n` means the statement's `N`, unless it has an `n`."""
    unknown = {name for pin in pins for name in re.findall(r"\w+", pin)} - set(draft.names.values())
    pinned = {name.lower(): name for name in unknown}
    return replace(draft, names={slot: pinned.get(name.lower(), name) for slot, name in draft.names.items()})
