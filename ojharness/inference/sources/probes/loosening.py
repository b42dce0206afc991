"""Probes with small witnesses, which withdraw or widen the guesses that a validator does not share."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from ojharness.contract.edit.mutate.cuts import as_legal_file
from ojharness.contract.edit.mutate.edits import mutated, with_value
from ojharness.contract.generate.generator import generate
from ojharness.contract.io.reader import read
from ojharness.contract.language.faults import InputError
from ojharness.contract.language.tree import Case, Contract
from ojharness.errors import UsageError
from ojharness.inference.domains import Domain, Kind
from ojharness.inference.draft import Draft
from ojharness.inference.facts import FROM_TESTS, Bound, Fact, Origin, Rule, Side, Source
from ojharness.inference.merge import merge
from ojharness.inference.rounding import round_up
from ojharness.inference.sources.probes.prober import Accepts, Prober, with_constant
from ojharness.inference.spec_text import contract_of
from ojharness.inference.terms import Call, Term, names_in

_WITNESSES_OF_A_RULE, _WITNESSES_OF_A_CONSTANT = 6, 3
_ATTEMPTS = 8  # At making an input, for each witness that is wanted.
_SEEDS = 6  # The examples that are mutated into witnesses.
_MANY_EXAMPLES = 6  # With more than a few samples, a sure bound outweighs a validator, which may be lax.
_ATTEMPTS_PER_EDIT = 16  # After so many attempts, each mutant gets one more edit.
_LARGEST_SIZE = 1000  # That is probed: larger witnesses take too long.
_LARGEST_WITNESS = 50_000  # Bytes.
# The round numbers that are tried as bounds.
_LADDER = sorted({20, 50, 200, 500, 200_000, *(10**power for power in range(1, 19))})
_ABSURD = 10**30  # A validator that accepts this does not check the value, so it cannot vouch for it.
_CONFIRMED = Origin(Source.PROBES)


def probed(draft: Draft, examples: Sequence[bytes], accepts: Accepts, seconds: float) -> Draft:
    """Probe each guess. `examples` are small legal inputs. When the time is up, the other guesses stand."""
    prober, merged = _Loosener(draft, examples, accepts, seconds), merge(draft)
    subjects = [domain.subject for domain in merged.ranges if domain.kind is not Kind.DECIMAL]
    for rule in merged.rules:
        if not rule.origin.source.is_stated:
            prober.question_rule(rule)
    for subject in reversed(subjects):  # A later bound may imply an earlier one, which then has no witness.
        prober.question_formulas(subject)
    for subject in subjects:
        prober.question_constant(subject, "low")
    for subject in subjects:
        prober.question_constant(subject, "high")
    return prober.with_rules_restored(draft)


class _Target(NamedTuple):
    """The value that a witness of a constant must reach."""

    domain: Domain
    side: Side
    limit: int


class _Loosener(Prober):
    """Questions one guess after another, and adopts each looser draft that the validator agrees to."""

    def __init__(self, draft: Draft, examples: Sequence[bytes], accepts: Accepts, seconds: float) -> None:
        super().__init__(draft, accepts, seconds)
        self._contract = contract_of(draft)
        self._rng = Random(0)
        self._has_many_examples = len(examples) >= _MANY_EXAMPLES
        self._set_aside: list[Rule] = []
        self._seeds: list[list[Case]] = []
        for data in examples[:_SEEDS]:
            with suppress(InputError):
                self._seeds += filter(None, [read(self._contract, data, strict=False)])

    def question_rule(self, rule: Rule) -> None:
        """Withdraw a rule for its weaker ones, which are questioned in turn; or else confirm it."""
        stated = {one.condition for one in merge(self.draft).rules if one.origin.source.is_stated}
        weaker = [Rule(condition, FROM_TESTS) for condition in rule.weaker if condition not in stated]
        looser = self.draft.without([rule]).adding(*weaker)
        verdict = self._try(looser)
        if verdict is None and weaker:  # Under the present bounds, the weaker rules come to the same.
            self.draft, verdict = looser, True
            self._set_aside.append(rule)
        if verdict:
            for one in weaker:
                self.question_rule(one)
        elif verdict is not None:
            self.draft = _swapped(self.draft, rule, replace(rule, origin=_CONFIRMED))

    def with_rules_restored(self, first: Draft) -> Draft:
        """Bring back each rule that was set aside, if its weaker rules and their ranges still stand."""
        draft, before, now = self.draft, merge(first), merge(self.draft)
        for rule in self._set_aside:
            equals = [one for one in merge(draft).rules if one.condition in rule.weaker]
            names = {name for one in equals for name in names_in(one.condition)} & now.values.keys()
            if len(equals) == len(rule.weaker) and all(
                _without_ceiling(before.values[name]) == _without_ceiling(now.values[name]) for name in names
            ):
                guessed = [one for one in equals if not one.origin.source.is_stated]
                is_confirmed = any(one.origin == _CONFIRMED for one in guessed)
                restored = replace(rule, origin=_CONFIRMED) if is_confirmed else rule
                draft = replace(draft, facts=(restored, *draft.without(guessed).facts))
        return draft

    def question_formulas(self, subject: Term) -> None:
        """Withdraw each guessed formula that bounds a subject, or let a strict one allow equality."""
        domain = self.range_of(subject)
        if domain.is_exact:
            return  # An exact length is a part of the layout.
        for bound in (*domain.ends["high"].formulas, *domain.ends["low"].formulas):
            if (bound.is_sure and self._has_many_examples) or bound.origin.source.is_stated:
                continue
            if inclusive := _inclusive(bound):
                if self._try(_swapped(self.draft, bound, inclusive)) is False:
                    continue
                self._try(self.draft.without([bound, inclusive]))
            else:
                self._try(self.draft.without([bound]))

    def question_constant(self, subject: Term, side: Side) -> None:
        """Move a guessed constant outward, by bisecting for the furthest step that is legal.

        The nearest step is tried first, since it is usually refused.
        """
        domain = self.range_of(subject)
        end = domain.ends[side]
        if end.is_stated or end.constant not in end.bounds:
            return
        steps = _steps_down(domain) if side == "low" else _steps_up(domain)
        before = self.draft, self._contract
        good, bad = -1, len(steps)
        while bad - good > 1:
            middle = (good + bad) // 2 if good >= 0 else 0
            if self._try_constant(_Target(domain, side, steps[middle])):
                good = middle
            else:
                bad = middle
        is_open = steps and bad == len(steps) and abs(steps[-1]) == _LADDER[-1]
        if is_open and self._try_constant(_Target(domain, side, -_ABSURD if side == "low" else _ABSURD)):
            self.draft, self._contract = before

    def _try_constant(self, target: _Target) -> bool | None:
        return self._try(with_constant(self.draft, target.domain.subject, target.side, target.limit), target)

    def _try(self, looser: Draft, target: _Target | None = None) -> bool | None:
        """Adopt a looser draft if a witness is accepted. None if there was no witness to ask about."""
        if self.is_out_of_time:
            return None
        try:
            contract = contract_of(looser)
        except UsageError:
            return None
        wanted = _WITNESSES_OF_A_CONSTANT if target else _WITNESSES_OF_A_RULE
        verdict = None
        for data in islice(self._witnesses(contract, wanted * _ATTEMPTS, target), wanted):
            if verdict := self.accepts(data):
                self.draft, self._contract = looser, contract
                break
        return verdict

    def _witnesses(self, looser: Contract, attempts: int, target: _Target | None) -> Iterator[bytes]:
        """Distinct inputs that the looser contract allows and the present one forbids."""
        seen = set()
        for attempt in range(attempts):
            if self.is_out_of_time:
                return
            if (cases := self._candidate(looser, attempt, target)) is None:
                continue
            data = as_legal_file(looser, cases)
            if data and len(data) > _LARGEST_WITNESS:
                return
            if data and data not in seen and self._is_forbidden(data):
                seen.add(data)
                yield data

    def _candidate(self, contract: Contract, attempt: int, target: _Target | None) -> list[Case] | None:
        """Make an input that may be a witness, by mutating an example and by drawing in turn.

        Either way may break a promise that the other keeps.
        """
        rng = self._rng
        if target and self.counts_cases(target.domain.subject):
            return self._draw(contract, target.limit, {})
        pin = self.pin_for(target.domain.subject) if target else ""
        if attempt % 2 or not self._seeds:
            pins = {}
            if target:
                pins[pin] = "max" if target.side == "high" else "min"
            return self._draw(contract, max(contract.min_cases, 1), pins)
        if target and target.domain.kind in (Kind.INTEGER, Kind.SIZE):
            return with_value(contract, rng.choice(self._seeds), rng, pin, target.limit)
        return mutated(contract, rng.choice(self._seeds), rng, 1 + attempt // _ATTEMPTS_PER_EDIT)

    def _draw(self, contract: Contract, cases: int, pins: dict[str, str]) -> list[Case] | None:
        size, magnitude = self._rng.choice((2, 3, 5, 8)), self._rng.choice((10, 100, None))
        try:
            return generate(
                contract, self._rng, size=size, magnitude=magnitude, cases=cases, pins=pins, tries=8
            )
        except UsageError:
            return None

    def _is_forbidden(self, data: bytes) -> bool:
        try:
            read(self._contract, data, strict=False)
        except InputError:
            return True
        return False


def _swapped(draft: Draft, old: Fact, new: Fact) -> Draft:
    return replace(draft, facts=tuple(new if fact == old else fact for fact in draft.facts))


def _without_ceiling(domain: Domain) -> object:
    """All of a range but its ceiling, on which no rule's meaning depends."""
    return domain.ends and (domain.ends["low"].limits, domain.ends["high"].formulas)


def _inclusive(bound: Bound) -> Bound | None:
    """The bound that allows equality, if this one is a strict order such as `x <= n-1`."""
    match bound.side, bound.limit:
        case ("high", Call("-", (rest, 1))) | ("low", Call("+", (rest, 1))):
            return replace(bound, limit=rest, origin=_CONFIRMED)
    return None


def _steps_down(domain: Domain) -> list[int]:
    steps = [3, 2, 1, 0]
    if domain.kind is Kind.INTEGER and not domain.ends["high"].formulas:
        steps += [-step for step in (1, *_LADDER)]
    return [step for step in steps if step < domain.ends["low"].number]


def _steps_up(domain: Domain) -> list[int]:
    ceiling = domain.ends["high"].number
    if ceiling <= 0:
        return []
    steps = sorted(step for step in {*_LADDER, round_up(ceiling)} if step > ceiling)
    return steps if domain.kind is Kind.INTEGER else [step for step in steps if step <= _LARGEST_SIZE]
