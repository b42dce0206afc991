"""The conditions of one line or list, made true by turning one knob for each."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from ojharness.contract.language.domains.powers import powers_in
from ojharness.contract.language.expressions import (
    OPERATIONS,
    Env,
    Evaluator,
    Term,
    holds,
    leaves_of,
    names_in,
    subterms,
    term_function,
)
from ojharness.contract.language.sampling.numbers import between, pick
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.tree import Case, Field
from ojharness.contract.mend.divisors import GCDS, CommonDivisor
from ojharness.contract.mend.knobs import Cell, Knob, Single, Summary, knob_for
from ojharness.contract.mend.mending import FAILURES, Fix, Mending
from ojharness.contract.mend.neighbours import Neighbours
from ojharness.contract.mend.repeats import Repeats
from ojharness.contract.mend.scale import DrawerOf
from ojharness.contract.mend.sites import Site
from ojharness.contract.mend.solving import nearest_element, nearest_pair, nearest_setting
from ojharness.contract.mend.squares import square_fix

_ROUNDS = 3
_SIGNS = ("==", "!=", "<", "<=", ">", ">=")
_ARITHMETIC = ("+", "-", "*", "//", "%", "**", "min", "max", "abs")
# Names in the environment: a knob's trial value, an aim, and the positions of planted elements.
_TRIAL, _AIM, _FIRST, _SECOND = (("name", f"#{name} value") for name in ("trial", "aim", "first", "second"))


class Mender:
    """It changes a single value if it can, the last one read first, and else a cell or a whole list.

    A changed list may break its own rules, so the caller must check the result.
    """

    def __init__(self, site: Site, drawer: DrawerOf, terms: list[Term]) -> None:
        nodes, relied_on = site.nodes(), site.relied_on()
        self._drawer, self._order = drawer, list(nodes)
        self._nodes = {
            name: node
            for name, (_, node) in nodes.items()
            if not (isinstance(node, Field) and name in relied_on)
        }
        every = [part for term in site.earlier_terms + site.terms for part in subterms(term)]
        self._counted = {name for one in every if one[0].startswith("count") for name in names_in(one[1])}
        self._cells = [knob for term in site.earlier_terms + site.terms for knob in self._named_cells(term)]
        # Cells come first, since a sum can go round them.
        terms = sorted(terms, key=lambda term: not any(self._named_cells(term)))
        self._goals = [(term_function(term), self._fix(term)) for term in terms]
        used = {name for term in terms for name in names_in(term)}
        self.names = used & self._nodes.keys()  # Those that it may change.
        self._earlier = [term_function(term) for term in site.earlier_terms if self.names & {*names_in(term)}]

    def mend(self, record: Case, env: Env, draw: DrawState | None) -> set[str]:
        """The names that it has changed, in both `record` and `env`. Some conditions may still be false."""
        mending, goals = Mending(record, env, draw), self._goals
        for _ in range(_ROUNDS):
            is_settled = True
            for goal, fix in goals:
                if holds(goal, env):
                    continue
                true = [other for other, _ in goals if other is not goal and holds(other, env)]
                mending.kept = self._earlier + true
                if not fix(mending) and true:
                    mending.kept = self._earlier
                    is_settled &= not fix(mending)
            if is_settled:
                break
        return mending.changed

    def _named_cells(self, term: Term) -> Iterator[Cell]:
        if term[0] in ("cell", "field_of"):
            knob = knob_for(term, self._nodes, self._drawer)
            yield from [knob] if isinstance(knob, Cell) else []
        elif term[0] not in ("const", "name"):
            for operand in term[1:]:
                yield from self._named_cells(operand)

    def _fix(self, term: Term) -> Fix:
        kind = term[0]
        if kind in ("and", "or"):
            parts = [(term_function(part), self._fix(part)) for part in (term[2], term[1])]
            if kind == "or" and _are_options(term):
                return partial(_meet_one, [self._fix(option) for option in leaves_of(term, ("or",))])
            if kind == "or":  # The left side is usually a guard.
                return parts[0][1]
            return lambda mending: all(holds(test, mending.env) or fix(mending) for test, fix in parts)
        if kind in ("among", "among_pair_sums"):
            return self._planting(term)
        if kind == "==" and term[1][0] == "%":
            return self._rounding(term)
        if kind == "power_of":
            return self._rounding_to_a_power(term)
        if kind in ("symmetric", "diagonal"):
            return square_fix(term, self._nodes)
        if kind == "all_distinct":
            return Repeats(term, self._nodes, self._drawer).fix
        if kind == "neighbours_differ":
            return Neighbours(term, self._nodes, self._drawer).fix
        if kind not in _SIGNS:
            return lambda mending: False
        by_knob = _Comparison(term, self._knobs(term)).fix
        if term[1][0] not in GCDS and term[2][0] not in GCDS:
            return by_knob
        # Random values are coprime, so in `gcd(a) == k` the generator must move them, or k is always 1.
        fixes = [by_knob, CommonDivisor(term, self._nodes, self._drawer).fix]
        return lambda mending: any(fix(mending) for fix in (reversed(fixes) if mending.draw else fixes))

    def _knobs(self, comparison: Term) -> list[Knob]:
        knobs = []
        for term in dict.fromkeys([*_operands(comparison[1]), *_operands(comparison[2])]):
            if not (knob := knob_for(term, self._nodes, self._drawer)):
                continue
            knobs.append(knob)
            if isinstance(knob, Cell | Summary):
                field = knob.series and knob.series.field
                peers = [cell for cell in self._cells if cell.name == knob.name]
                knob.peers = [cell for cell in peers if (cell.series and cell.series.field) == field]
            if isinstance(knob, Cell):
                knob.is_counted = knob.name in self._counted
        knobs.sort(key=lambda k: (k.term[0] != "name", k.term not in comparison, -self._order.index(k.name)))
        return knobs

    def _planting(self, term: Term) -> Fix:
        """`t in a` is `t == a[i]` for an i of our choosing, and likewise for a pair."""
        kind, whole, wanted = term
        values_of, wanted_of, is_pair = term_function(whole), term_function(wanted), kind != "among"
        first, second = (("cell", whole, at) for at in (_FIRST, _SECOND))
        fix = self._fix(("==", wanted, ("+", first, second) if is_pair else first))

        def plant(mending: Mending) -> bool:
            env, draw = mending.env, mending.draw
            try:
                values, aim = values_of(env), wanted_of(env)
            except ArithmeticError:
                return False
            if len(values) <= is_pair:
                return False
            if draw:
                one = pick(draw.rng, 0, len(values) - 1)
                other = (one + 1 + pick(draw.rng, 0, max(len(values) - 2, 0))) % len(values)
            else:
                one, other = nearest_pair(values, aim) if is_pair else (nearest_element(values, aim), 0)
            env[_FIRST[1]], env[_SECOND[1]] = one + 1, other + 1
            return fix(mending)

        return plant

    def _rounding(self, term: Term) -> Fix:
        """`x % m == r` is `x == aim` for the aim next below x, or next above."""
        _, (_, value, modulus), remainder = term
        parts = [term_function(part) for part in (value, modulus, remainder)]
        fix, goal = self._fix(("==", value, _AIM)), term_function(term)

        def round_off(mending: Mending) -> bool:
            with suppress(ArithmeticError):
                x, m, r = (part(mending.env) for part in parts)
                for mending.env[_AIM[1]] in (x - (x - r) % m, x + (r - x) % m):
                    if fix(mending):
                        return holds(goal, mending.env)
            return False

        return round_off

    def _rounding_to_a_power(self, term: Term) -> Fix:
        """`power_of(x, base)` is `x == aim` for the power next below x, or next above."""
        _, value, (_, base) = term
        value_of, fix = term_function(value), self._fix(("==", value, _AIM))

        def round_off(mending: Mending) -> bool:
            with suppress(ArithmeticError):
                nearest = powers_in(base, 1, max(value_of(mending.env), 1) * base)[-2:]
                for mending.env[_AIM[1]] in nearest:
                    if fix(mending):
                        return True
            return False

        return round_off


class _Comparison:
    """`left SIGN right`, with its knobs in the order in which they are tried."""

    def __init__(self, term: Term, knobs: list[Knob]) -> None:
        self.sign, self.goal, self.knobs = term[0], term_function(term), knobs
        # So many of the first parts are single values that share a limit, and any of them may give way.
        self.peers = 0 if self.sign == "==" else sum(knob.term[0] == "name" for knob in knobs)
        self.differences = {
            knob: term_function(_with_trial(("-", term[1], term[2]), knob.term)) for knob in knobs
        }
        self.opposites = {
            knob: term_function(term[2] if knob.term == term[1] else term[1])
            for knob in knobs
            if knob.term in term[1:]
        }

    def fix(self, mending: Mending) -> bool:
        knobs = self.knobs
        if mending.draw and self.peers > 1:  # Or under `n*m <= 1e5` it would always be m that is small.
            first = mending.draw.rng.randrange(self.peers)
            knobs = [knobs[first], *knobs[:first], *knobs[first + 1 :]]
        for knob in knobs:
            if self.turn(knob, mending, self.goal):
                return True
        # No one knob goes far enough, so each goes as far as it can, and the others try again.
        for knob in reversed(self.knobs) if len(self.knobs) > 1 and self.sign != "!=" else ():
            if self.turn(knob, mending, None) and (
                holds(self.goal, mending.env)
                or any(self.turn(other, mending, self.goal) for other in self.knobs if other is not knob)
            ):
                return True
        return False

    def turn(self, knob: Knob, mending: Mending, goal: Evaluator | None) -> bool:
        """Without a goal, coming closer will do."""
        try:
            for new in self.proposals(knob, mending, goal):
                if mending.attempt({knob.name: new}, goal):
                    return True
        except FAILURES:
            pass
        return False

    def proposals(self, knob: Knob, mending: Mending, goal: Evaluator | None) -> Iterator[Any]:
        env, draw, sign = mending.env, mending.draw, self.sign
        if isinstance(knob, Single) and sign == "==" and goal and knob in self.opposites:
            value = self.opposites[knob](env)
            if type(value) is type(knob.present(env)) and isinstance(value, int | str):
                yield knob.holding(value, env, draw)
                return
        if isinstance(knob, Single) and not knob.is_number:
            for word in knob.other_words(draw) if sign != "==" else ():
                with suppress(DeadEnd):
                    yield knob.holding(word, env, draw)
            return
        low, present, high = span = knob.span(env)
        if sign == "!=":
            yield from (knob.turned(at, env, draw) for at in (present - 1, present + 1) if low <= at <= high)
            return
        difference = self.differences[knob]

        def difference_at(steps: int) -> Any:
            env[_TRIAL[1]] = knob.value_at(steps, env)
            return difference(env)

        steps = nearest_setting(difference_at, sign, span)
        if steps == present or (goal and not OPERATIONS[sign](difference_at(steps), 0)):
            return
        # Half go beyond, or every limit would be just met.
        if goal and draw and sign != "==" and not draw.stops_at_limits and draw.rng.random() < 0.5:
            beyond = between(draw.rng, 0, min(abs(steps - present), abs(steps)))
            farther = steps + beyond if steps > present else steps - beyond
            yield knob.turned(min(max(farther, low), high), env, draw)
        yield knob.turned(steps, env, draw)


def _are_options(term: Term) -> bool:
    """Whether it lists what one thing may equal, as `u == s or u == t` does."""
    options = leaves_of(term, ("or",))
    return all(option[:2] == ("==", options[0][1]) for option in options)


def _meet_one(fixes: list[Fix], mending: Mending) -> bool:
    if mending.draw:
        return any(fix(mending) for fix in mending.draw.rng.sample(fixes, len(fixes)))
    return fixes[-1](mending)


def _operands(term: Term) -> Iterator[Term]:
    if term[0] in _ARITHMETIC:
        for operand in term[1:]:
            yield from _operands(operand)
    else:
        yield term


def _with_trial(term: Term, knob: Term) -> Term:
    if term == knob:
        return _TRIAL
    return (term[0], *(_with_trial(one, knob) for one in term[1:])) if term[0] in _ARITHMETIC else term
