"""Taking back the guesses that a validator does not share.

A guess goes when the validator accepts a witness: an input that only that guess forbids.
"""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from random import Random

from msgspec.structs import replace

from ojharness.contract.codec.reader import read
from ojharness.contract.faults import InputError
from ojharness.contract.generate.generator import generate
from ojharness.contract.mutate.cuts import as_legal_file
from ojharness.contract.mutate.edits import mutated, with_value
from ojharness.contract.tree import Case, Contract
from ojharness.errors import UsageError
from ojharness.inference.draft import Bound, Draft, Kind, Rule, Values
from ojharness.inference.rounding import round_up
from ojharness.inference.spec_text import contract_of, named

Accepts = Callable[[bytes], bool]

_WITNESSES_OF_A_RULE, _WITNESSES_OF_A_BOUND = 6, 3
_ATTEMPTS = 8  # At making an input, for each witness that is wanted.
_SEEDS = 6
_LARGEST_SIZE = 1000  # That is probed: larger witnesses take too long.
_LARGEST_WITNESS = 50_000  # Bytes.
_LADDER = sorted({20, 50, 200, 500, 200_000, *(10**power for power in range(1, 19))})
_ABSURD = 10**30  # A validator that accepts this does not check the value, so it cannot vouch for it.


def probed(draft: Draft, examples: Sequence[bytes], accepts: Accepts, seconds: float) -> Draft:
    """`examples` are small legal inputs. When the time is up, the remaining guesses stand."""
    prober = _Prober(draft, examples, accepts, time.monotonic() + seconds)
    ranged = [name for name, one in draft.values.items() if one.kind not in (Kind.FIXED, Kind.DECIMAL)]
    for rule in draft.rules:
        prober.question_rule(rule)
    for name in reversed(ranged):  # A later bound may imply an earlier one, which then has no witness.
        prober.question_formulas(name)
    for question in (prober.lower_floor, prober.raise_ceiling):
        for name in ranged:
            question(name)
    return prober.with_rules_restored(draft)


def _frame(values: Values) -> object:
    return values.low, values.high.formulas


class _Prober:
    """`draft` is the loosest that the validator has agreed to so far."""

    def __init__(self, draft: Draft, examples: Sequence[bytes], accepts: Accepts, deadline: float) -> None:
        self.draft, self._contract = draft, contract_of(draft)
        self._accepts, self._deadline = accepts, deadline
        self._rng = Random(0)
        self._set_aside: list[Rule] = []
        self._seeds: list[list[Case]] = []
        for data in examples[:_SEEDS]:
            with suppress(InputError):
                self._seeds += filter(None, [read(self._contract, data, strict=False)])

    def question_rule(self, rule: Rule) -> None:
        others = tuple(one for one in self.draft.rules if one != rule)
        weaker = tuple(map(Rule, rule.weaker))
        verdict = self._try(replace(self.draft, rules=others + weaker), _WITNESSES_OF_A_RULE)
        if verdict is None and weaker:  # Under the present bounds, the weaker rules come to the same.
            self.draft, verdict = replace(self.draft, rules=others + weaker), True
            self._set_aside.append(rule)
        if verdict:
            for one in weaker:
                self.question_rule(one)
        elif verdict is not None:
            confirmed = replace(rule, is_confirmed=True)
            rules = tuple(confirmed if one == rule else one for one in self.draft.rules)
            self.draft = replace(self.draft, rules=rules)

    def with_rules_restored(self, first: Draft) -> Draft:
        """A rule that gave way to its equals comes back if they, and their names' bounds, still stand."""
        rules, now = self.draft.rules, self.draft.values
        for rule in self._set_aside:
            equals = [one for one in rules if one.text in rule.weaker]
            names = [name for name in now if any(name in one.text for one in equals)]
            if len(equals) == len(rule.weaker) and all(
                _frame(first.values[name]) == _frame(now[name]) for name in names
            ):
                back = replace(rule, is_confirmed=any(one.is_confirmed for one in equals))
                rules = (back, *(one for one in rules if one not in equals))
        return replace(self.draft, rules=rules)

    def question_formulas(self, name: str) -> None:
        values = self.draft.values[name]
        if values.low.formulas and values.low == values.high:
            return  # An exact length is a part of the layout.
        for side in ("high", "low"):
            for text in () if getattr(values, side).is_sure else getattr(values, side).formulas:
                bound: Bound = getattr(self.draft.values[name], side)
                rest = tuple(one for one in bound.formulas if one != text)
                # A strict order may turn out to allow equality.
                nearer = text.removesuffix("-1" if side == "high" else "+1")
                for formulas in [(*rest, nearer)] * (nearer != text) + [rest]:
                    looser = self._with(name, side, replace(bound, formulas=formulas))
                    if self._try(looser, _WITNESSES_OF_A_RULE) is False:
                        break

    def lower_floor(self, name: str) -> None:
        values = self.draft.values[name]
        floor = int(values.low.constant)
        if values.low.formulas and not values.low.caps:
            return
        steps = [step for step in (3, 2, 1, 0) if step < floor]
        if values.kind is Kind.INTEGER and not values.high.formulas:
            steps += [-step for step in (1, *_LADDER) if -step < floor]
        self._climb(name, "low", steps, -_ABSURD)

    def raise_ceiling(self, name: str) -> None:
        values = self.draft.values[name]
        ceiling = int(values.high.constant)
        if values.high.formulas and not values.high.caps:
            return
        steps = sorted(step for step in {*_LADDER, round_up(ceiling)} if step > ceiling > 0)
        if values.kind is not Kind.INTEGER:
            steps = [step for step in steps if step <= _LARGEST_SIZE]
        self._climb(name, "high", steps, _ABSURD)

    def _climb(self, name: str, side: str, steps: list[int], absurd: int) -> None:
        """Bisect for the furthest step that is legal. The nearest is first: it is usually refused."""
        before = self.draft, self._contract
        good, bad = -1, len(steps)
        while bad - good > 1:
            middle = (good + bad) // 2 if good >= 0 else 0
            is_legal = self._try_constant(name, side, steps[middle])
            good, bad = (middle, bad) if is_legal else (good, middle)
        is_open = steps and bad == len(steps) and abs(steps[-1]) == _LADDER[-1]
        if is_open and self._try_constant(name, side, absurd):
            self.draft, self._contract = before

    def _with(self, name: str, side: str, bound: Bound) -> Draft:
        values: Values = replace(self.draft.values[name], **{side: bound})
        return replace(self.draft, values=self.draft.values | {name: values})

    def _try_constant(self, name: str, side: str, constant: int) -> bool | None:
        values = self.draft.values[name]
        looser = self._with(name, side, replace(getattr(values, side), constant=constant))
        if looser.cases and name == looser.cases.count:
            return self._try(looser, _WITNESSES_OF_A_BOUND, cases=constant)
        steps = constant if values.kind in (Kind.INTEGER, Kind.SIZE) else None
        return self._try(
            looser, _WITNESSES_OF_A_BOUND, {named(looser, name): "max" if side == "high" else "min"}, steps
        )

    def _try(
        self,
        looser: Draft,
        most: int,
        pins: Mapping[str, str] | None = None,
        steps: int | None = None,
        cases: int | None = None,
    ) -> bool | None:
        """Adopt a looser draft if a witness is accepted. None if there was no witness to ask about."""
        if time.monotonic() > self._deadline:
            return None
        try:
            contract = contract_of(looser)
        except UsageError:
            return None
        verdict = None
        for data in islice(self._witnesses(contract, most * _ATTEMPTS, pins or {}, steps, cases), most):
            if verdict := self._accepts(data):
                self.draft, self._contract = looser, contract
                break
        return verdict

    def _witnesses(
        self, contract: Contract, attempts: int, pins: Mapping[str, str], steps: int | None, cases: int | None
    ) -> Iterator[bytes]:
        """Changed examples and draws in turn: either kind may break a promise that the other keeps."""
        rng, seen = self._rng, set()
        for attempt in range(attempts):
            if time.monotonic() > self._deadline:
                return
            if attempt % 2 or not self._seeds or cases is not None:
                try:
                    count = max(contract.min_cases, 1) if cases is None else cases
                    size, magnitude = rng.choice((2, 3, 5, 8)), rng.choice((10, 100, None))
                    made = generate(
                        contract, rng, size=size, magnitude=magnitude, cases=count, pins=pins, tries=8
                    )
                except UsageError:
                    continue
            elif steps is not None:
                made = with_value(contract, rng.choice(self._seeds), rng, next(iter(pins)), steps)
            else:
                made = mutated(contract, rng.choice(self._seeds), rng, 1 + attempt // 16)
            data = as_legal_file(contract, made)
            if data and len(data) > _LARGEST_WITNESS:
                return
            if data and data not in seen and self._is_forbidden(data):
                seen.add(data)
                yield data

    def _is_forbidden(self, data: bytes) -> bool:
        try:
            read(self._contract, data, strict=False)
        except InputError:
            return True
        return False
