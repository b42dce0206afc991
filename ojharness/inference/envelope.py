"""What the tests show to be legal, and what an input assumes beyond that."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property, partial
from types import MappingProxyType

from ojharness.contract import Contract, InputError, require_legal
from ojharness.errors import UsageError
from ojharness.inference.assumptions import (
    Assumption,
    BrokenGuess,
    Guess,
    NewCharacters,
    OutOfRange,
    characters_in_words,
    guess_in_words,
    range_in_words,
)
from ojharness.inference.domains import Domain, Kind
from ojharness.inference.draft import Draft
from ojharness.inference.facts import FROM_TESTS, SIDES, Bound, Form, Letters, Rule, Side, Source, Total
from ojharness.inference.layout.formulas import SLOT_PREFIX
from ojharness.inference.layout.shapes import counts_in
from ojharness.inference.layout.walk import Misfit, Table, lines_of, walk_file
from ojharness.inference.merge import merge
from ojharness.inference.rounding import Number
from ojharness.inference.sources.pins import pinned_spans
from ojharness.inference.sources.tests.columns import Column
from ojharness.inference.spec_text import contract_of, named
from ojharness.inference.terms import Name, Term

_NO_PINS: Mapping[str, object] = MappingProxyType({})

_Spans = dict[Term, tuple[Number, ...]]


class Envelope:
    """The inputs that have all that the tests have in common: their ranges, characters, rules and habits.

    What is stated is taken as it stands. Only where a draft guesses is it narrowed to what was seen.
    """

    def __init__(
        self, draft: Draft, noun: str, pins: Mapping[str, object] = _NO_PINS, may_drop_cases: bool = True
    ) -> None:
        """`noun` is what a test is called. With `may_drop_cases`, fewer cases assume nothing."""
        self.draft, self.noun, self._pins, self._may_drop_cases = draft, noun, dict(pins), may_drop_cases
        self._merged = merge(draft)
        self._contracts: dict[frozenset[Assumption], Contract | None] = {}
        # A search and its report ask about the same input several times, and it may have megabytes.
        self._latest: tuple[bytes, list[Assumption] | None] | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return Envelope, (self.draft, self.noun, self._pins, self._may_drop_cases)

    @cached_property
    def ends(self) -> dict[tuple[Term, Side], Number]:
        """Each end of a range that is open to doubt, with the furthest that a test or a pin goes."""
        ends, pinned = {}, pinned_spans(self.draft, self._pins) if self._pins else {}
        for domain in self._merged.ranges:
            for side, seen in zip(SIDES, domain.seen, strict=False):
                if self._is_in_doubt(domain, side):
                    known, end = [seen, *pinned.get(domain.subject, ())], domain.ends[side]
                    # An index starts where the guess has it, and a bound may have made room for a pin.
                    if is_index(domain) or end.constant.origin.source is Source.PINS:
                        known.append(end.number)
                    ends[domain.subject, side] = min(known) if side == "low" else max(known)
        return ends

    @cached_property
    def habits(self) -> list[Rule]:
        return [Rule(condition, FROM_TESTS) for condition in self.draft.habits]

    @cached_property
    def guesses(self) -> list[Guess]:
        """The guessed rules, formulas and totals of the draft that could be chance."""
        ends = [
            end
            for domain in self._merged.ranges
            if not _has_exact_length(domain)
            for end in domain.ends.values()
        ]
        formulas = [bound for end in ends for bound in end.formulas]
        held: list[Guess] = [*formulas, *self._merged.rules, *self._merged.totals]
        return [
            one
            for one in held
            if not one.origin.source.is_stated and (isinstance(one, Total) or not one.is_sure)
        ]

    @cached_property
    def words(self) -> dict[str, Letters]:
        """The guessed alphabet of each word, which may hold more than the tests have."""
        forms = [domain.form for domain in self._merged.values.values()]
        return {
            form.name: form.spelling
            for form in forms
            if isinstance(form.spelling, Letters) and not form.origin.source.is_stated
            if self.draft.characters.get(form.name, "").strip()
        }

    @cached_property
    def lengths(self) -> list[Term]:
        """The formulas that give the length of a list or of a word."""
        words = [domain.ends["high"] for domain in self._merged.ranges if _has_exact_length(domain)]
        counts = [count.term for count in counts_in(self.draft.layout)]
        return [*counts, *(bound.limit for end in words for bound in end.formulas)]

    def domain_of(self, subject: Term) -> Domain:
        return self._merged.range_of(subject)

    def counts_cases(self, subject: Term) -> bool:
        return self._merged.case_count is not None and self._merged.case_count.subject == subject

    def contract(self, assumed: Collection[Assumption] = ()) -> Contract | None:
        """The contract of the inputs that assume no more than this. None if there can be no such input."""
        if (key := frozenset(assumed)) not in self._contracts:
            try:
                self._contracts[key] = contract_of(self.draft_assuming(assumed))
            except UsageError:
                self._contracts[key] = None
        return self._contracts[key]

    def draft_assuming(self, assumed: Collection[Assumption]) -> Draft:
        ends, characters = dict(self.ends), {name: self.draft.characters[name] for name in self.words}
        for one in assumed:
            if isinstance(one, OutOfRange):
                furthest = min if one.side == "low" else max
                ends[one.subject, one.side] = furthest(ends[one.subject, one.side], one.value)
            elif isinstance(one, NewCharacters):
                characters[one.name] += one.characters
        broken = [one.guess for one in assumed if isinstance(one, BrokenGuess)]
        constants = [
            one for one in self.draft.guesses(Bound) if one.is_constant and (one.subject, one.side) in ends
        ]
        alphabets = [one for one in self.draft.guesses(Form) if one.name in characters]
        totals = [one for one in self.draft.guesses(Total) if _has_total_of(broken, one.amount)]
        return self.draft.without([*broken, *constants, *alphabets, *totals]).adding(
            *(Bound(subject, side, limit, FROM_TESTS) for (subject, side), limit in ends.items()),
            *(Form(name, self._alphabet(name, held), FROM_TESTS) for name, held in characters.items()),
            *(habit for habit in self.habits if habit not in broken),
        )

    def assumptions_of(self, data: bytes) -> list[Assumption] | None:
        """Each way in which an input goes beyond the tests. None if it does not have their layout."""
        if self._latest is None or self._latest[0] != data:
            self._latest = data, self._find_assumptions(data)
        assumed = self._latest[1]
        return None if assumed is None else list(assumed)

    def _find_assumptions(self, data: bytes) -> list[Assumption] | None:
        try:
            spans, characters = self._measure(data)
        except Misfit:
            return None
        assumed: list[Assumption] = [*self._out_of_range(spans)]
        for name in self.words:
            if new := characters.get(name, set()) - {" ", *self.draft.characters[name]}:
                assumed.append(NewCharacters(name, "".join(sorted(new))))
        if self._reads(assumed, data):
            return assumed
        doubts = [*map(BrokenGuess, (*self.guesses, *self.habits))]
        if not self._reads([*assumed, *doubts], data):
            return None
        # Each is tried alone, with all the others dropped.
        broken = [one for one in doubts if not self._reads([*assumed, *(set(doubts) - {one})], data)]
        return [*assumed, *broken]

    def in_words(self, one: Assumption) -> str:
        namer = partial(named, self.draft)
        if isinstance(one, BrokenGuess):
            return guess_in_words(one.guess, namer, self.noun)
        if isinstance(one, NewCharacters):
            return characters_in_words(one, namer(Name(one.name)), self.noun)
        domain = self.domain_of(one.subject)
        name = "" if self.counts_cases(one.subject) else namer(Name(domain.name))
        return range_in_words(one, domain, name, self.noun)

    def _is_in_doubt(self, domain: Domain, side: Side) -> bool:
        """Whether nothing but the tests' own values speaks for one end of a range."""
        if domain.ends[side].is_stated or _has_exact_length(domain):
            return False
        if self.counts_cases(domain.subject):
            return side == "high" or not self._may_drop_cases
        return side == "low" or not is_index(domain)

    def _alphabet(self, name: str, characters: str) -> Letters:
        return Letters.of(characters, is_text=self.words[name].is_text)

    def _reads(self, assumed: Collection[Assumption], data: bytes) -> bool:
        if (contract := self.contract(assumed)) is None:
            return False
        try:
            require_legal(contract, data, strict=False)
        except InputError:
            return False
        return True

    def _out_of_range(self, spans: _Spans) -> Iterator[OutOfRange]:
        for (subject, side), end in self.ends.items():
            if span := spans.get(subject):
                value = span[SIDES.index(side)]
                if value < end if side == "low" else value > end:
                    yield OutOfRange(subject, side, value)

    def _measure(self, data: bytes) -> tuple[_Spans, dict[str, set[str]]]:
        """The least and the most of each subject, and the characters under each name. Raises Misfit."""
        columns, rows = defaultdict[str, Column](Column), defaultdict[str, list[int]](list)

        def see(table: Table) -> None:
            rows[table.name].append(table.rows)
            for name, tokens in table.columns.items():
                if tokens:
                    columns[name].see(tokens)

        walk_file(self.draft.file_layout, lines_of(data), see)
        for name, column in list(columns.items()):  # The numbers of a word such as `12:30`.
            columns |= {f"{name}{SLOT_PREFIX}{index}": part for index, part in enumerate(column.segments)}
        spans: _Spans = {}
        for domain in self._merged.ranges:
            if domain.kind is Kind.LIST and (lengths := rows[domain.name]):
                spans[domain.subject] = min(lengths), max(lengths)
            elif domain.kind is Kind.WORD:
                spans[domain.subject] = columns[domain.name].lengths
            elif domain.kind is not Kind.LIST:
                is_whole = domain.kind is not Kind.DECIMAL
                spans[domain.subject] = tuple(
                    int(end) if is_whole else end for end in columns[domain.name].numbers
                )
        return spans, {name: column.alphabet for name, column in columns.items()}


def is_index(domain: Domain) -> bool:
    """Whether its values surely point into something, so that all positions are legal and no others."""
    return any(bound.is_sure for bound in domain.ends["high"].formulas)


def _has_exact_length(domain: Domain) -> bool:
    """Whether a formula gives a word's length, which is then as good as a part of the layout."""
    low, high = domain.ends["low"], domain.ends["high"]
    shared = {bound.limit for bound in low.formulas} & {bound.limit for bound in high.formulas}
    return domain.kind is Kind.WORD and bool(shared)


def _has_total_of(guesses: Collection[Guess], amount: Term) -> bool:
    return any(isinstance(one, Total) and one.amount == amount for one in guesses)
