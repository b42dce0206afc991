"""The conditions of one line or list, made true by changing one part of each."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ojharness.contract.language.domains.powers import powers_in
from ojharness.contract.language.expressions import (
    Env,
    Term,
    holds,
    leaves_of,
    names_in,
    subterms,
    term_function,
)
from ojharness.contract.language.sampling.numbers import pick
from ojharness.contract.language.sampling.state import DrawState
from ojharness.contract.language.tree import Case, Field
from ojharness.contract.mend.adjustable import Adjustable, Cell, Summary, adjustable_part
from ojharness.contract.mend.comparison import Comparison, operands_of
from ojharness.contract.mend.divisors import GCDS, CommonDivisor
from ojharness.contract.mend.mending import Fix, Mending
from ojharness.contract.mend.neighbours import Neighbours
from ojharness.contract.mend.repeats import Repeats
from ojharness.contract.mend.scale import DrawerOf
from ojharness.contract.mend.sites import Site
from ojharness.contract.mend.solving import nearest_element, nearest_pair
from ojharness.contract.mend.squares import square_fix

_ROUNDS = 3
_SIGNS = ("==", "!=", "<", "<=", ">", ">=")
# Names in the environment: a value to aim at, and the positions of planted elements.
_AIM, _FIRST, _SECOND = "#aim value", "#first value", "#second value"


class Mender:
    """Makes the conditions of one site true, by changing a single value, or else a cell or a whole list.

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
        self._cells = [part for term in site.earlier_terms + site.terms for part in self._named_cells(term)]
        # Cells come first, since a sum can go round them.
        terms = sorted(terms, key=lambda term: not any(self._named_cells(term)))
        self._goals = [(term_function(term), self._fix(term)) for term in terms]
        used = {name for term in terms for name in names_in(term)}
        self.names = used & self._nodes.keys()  # Those that it may change.
        self._earlier = [term_function(term) for term in site.earlier_terms if self.names & {*names_in(term)}]

    def mend(self, record: Case, env: Env, draw: DrawState | None) -> set[str]:
        """Changes `record` and `env`, and returns the changed names. Some conditions may stay false."""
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
                    if fix(mending):  # At the cost of another condition, which needs another round.
                        is_settled = False
            if is_settled:
                break
        return mending.changed

    def _named_cells(self, term: Term) -> Iterator[Cell]:
        if term[0] in ("cell", "field_of"):
            part = adjustable_part(term, self._nodes, self._drawer)
            if isinstance(part, Cell):
                yield part
        elif term[0] not in ("const", "name"):
            for operand in term[1:]:
                yield from self._named_cells(operand)

    def _fix(self, term: Term) -> Fix:
        """The function that tries to make one condition true."""
        kind = term[0]
        if kind in ("and", "or"):
            if kind == "or" and _are_options(term):
                return partial(_meet_one, [self._fix(option) for option in leaves_of(term, ("or",))])
            if kind == "or":  # The left side is usually a guard.
                return self._fix(term[2])
            parts = [(term_function(part), self._fix(part)) for part in (term[2], term[1])]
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
        by_part = Comparison(term, self._adjustable_parts(term)).fix
        if term[1][0] not in GCDS and term[2][0] not in GCDS:
            return by_part
        # Random values are coprime, so in `gcd(a) == k` the generator must move them, or k is always 1.
        fixes = [by_part, CommonDivisor(term, self._nodes, self._drawer).fix]
        return lambda mending: any(fix(mending) for fix in (reversed(fixes) if mending.draw else fixes))

    def _adjustable_parts(self, comparison: Term) -> list[Adjustable]:
        parts = []
        for term in dict.fromkeys([*operands_of(comparison[1]), *operands_of(comparison[2])]):
            if not (part := adjustable_part(term, self._nodes, self._drawer)):
                continue
            parts.append(part)
            if isinstance(part, Cell | Summary):
                field = part.series and part.series.field
                peers = [cell for cell in self._cells if cell.name == part.name]
                part.peers = [cell for cell in peers if (cell.series and cell.series.field) == field]
            if isinstance(part, Cell):
                part.is_counted = part.name in self._counted

        def preference(part: Adjustable) -> tuple[bool, bool, int]:
            """SingleValue values first, then what stands alone on its side, then what is read last."""
            return part.term[0] != "name", part.term not in comparison, -self._order.index(part.name)

        return sorted(parts, key=preference)

    def _planting(self, term: Term) -> Fix:
        """`t in a` is `t == a[i]` for an i of our choosing, and likewise for a pair."""
        kind, whole, wanted = term
        values_of, wanted_of, is_pair = term_function(whole), term_function(wanted), kind != "among"
        first, second = (("cell", whole, ("name", at)) for at in (_FIRST, _SECOND))
        fix = self._fix(("==", wanted, ("+", first, second) if is_pair else first))

        def plant(mending: Mending) -> bool:
            env, draw = mending.env, mending.draw
            try:
                values, aim = values_of(env), wanted_of(env)
            except ArithmeticError:
                return False
            if len(values) < (2 if is_pair else 1):
                return False
            if draw:
                one = pick(draw.rng, 0, len(values) - 1)
                other = (one + 1 + pick(draw.rng, 0, max(len(values) - 2, 0))) % len(values)
            else:
                one, other = nearest_pair(values, aim) if is_pair else (nearest_element(values, aim), 0)
            env[_FIRST], env[_SECOND] = one + 1, other + 1
            return fix(mending)

        return plant

    def _rounding(self, term: Term) -> Fix:
        """`x % m == r` is `x == aim` for the aim next below x, or next above."""
        _, (_, value, modulus), remainder = term
        parts = [term_function(part) for part in (value, modulus, remainder)]
        fix, goal = self._fix(("==", value, ("name", _AIM))), term_function(term)

        def round_off(mending: Mending) -> bool:
            with suppress(ArithmeticError):
                x, m, r = (part(mending.env) for part in parts)
                for aim in (x - (x - r) % m, x + (r - x) % m):
                    mending.env[_AIM] = aim
                    if fix(mending):
                        return holds(goal, mending.env)
            return False

        return round_off

    def _rounding_to_a_power(self, term: Term) -> Fix:
        """`power_of(x, base)` is `x == aim` for the power next below x, or next above."""
        _, value, (_, base) = term
        value_of, fix = term_function(value), self._fix(("==", value, ("name", _AIM)))

        def round_off(mending: Mending) -> bool:
            with suppress(ArithmeticError):
                nearest = powers_in(base, 1, max(value_of(mending.env), 1) * base)[-2:]
                for aim in nearest:
                    mending.env[_AIM] = aim
                    if fix(mending):
                        return True
            return False

        return round_off


def _are_options(term: Term) -> bool:
    """Whether it lists what one thing may equal, as `u == s or u == t` does."""
    options = leaves_of(term, ("or",))
    return all(option[:2] == ("==", options[0][1]) for option in options)


def _meet_one(fixes: list[Fix], mending: Mending) -> bool:
    if mending.draw:
        return any(fix(mending) for fix in mending.draw.rng.sample(fixes, len(fixes)))
    return fixes[-1](mending)
