"""Comparisons such as `gcd(a, b) == 1` or `gcd(a) > 1`, met by moving values to multiples of a divisor."""

from collections.abc import Iterator
from contextlib import suppress

from ojharness.contract.language.expressions import Env, Term, leaves_of, term_function
from ojharness.contract.language.sampling.numbers import between
from ojharness.contract.mend.mending import FAILURES, Mending
from ojharness.contract.mend.operands import Nodes, Operand
from ojharness.contract.mend.scale import DrawerOf
from ojharness.contract.mend.spreading import pushed_apart

GCDS = ("gcd", "gcd_of")

_FARTHEST = 24  # A number this near is nearly always coprime to any other.
_MORE_DIVISORS = 10  # Above a lower limit, so many may be chosen.


class CommonDivisor:
    """`gcd(...) SIGN limit`, in either order."""

    def __init__(self, comparison: Term, nodes: Nodes, drawer: DrawerOf) -> None:
        sign, gcd, limit = comparison
        if gcd[0] not in GCDS:
            sign, gcd, limit = sign.translate(str.maketrans("<>", "><")), limit, gcd
        self._sign, self._limit, self._goal = sign, term_function(limit), term_function(comparison)
        operands = [Operand(leaf, nodes, drawer) for leaf in leaves_of(gcd, GCDS)]
        self._operands = [operand for operand in operands if operand.is_integer_range]

    def fix(self, mending: Mending) -> bool:
        for divisor in self._divisors(mending):
            with suppress(*FAILURES):
                if any(mending.attempt(changes, self._goal) for changes in self._proposals(divisor, mending)):
                    return True
        return False

    def _divisors(self, mending: Mending) -> list[int]:
        try:
            limit = int(self._limit(mending.env))
        except ArithmeticError:
            return []
        if self._sign == "==":
            return [limit] if limit > 0 else []
        if self._sign[0] == "<" or (self._sign == "!=" and limit != 1):
            return [1]
        least = max(limit + (self._sign != ">="), 1)
        return [least + between(mending.draw.rng, 0, _MORE_DIVISORS), least] if mending.draw else [least]

    def _proposals(self, divisor: int, mending: Mending) -> Iterator[Env]:
        """All values as multiples. Then the same with one value a few multiples away, to lose a factor."""
        env, draw = mending.env, mending.draw
        multiples = {operand: _multiples(operand, divisor, env) for operand in self._operands}
        rounded: Env = {}
        for operand, values in multiples.items() if divisor > 1 else ():
            operand.put(values, rounded, env)
        yield rounded
        for operand, values in reversed(multiples.items()):
            if not values:
                continue
            (low, high), taken = operand.bounds(env), set(values)
            places = [between(draw.rng, 0, len(values) - 1) if draw else 0]
            if operand.series and operand.series.direction:  # Only its ends are free to move.
                places = [0, len(values) - 1]
            for distance in range(divisor, divisor * _FARTHEST + 1, divisor):
                for at, value in [(at, values[at] + way * distance) for way in (-1, 1) for at in places]:
                    moved = [*values[:at], value, *values[at + 1 :]]
                    if low <= value <= high and value not in taken and _is_in_order(operand, moved):
                        changes = dict(rounded)
                        operand.put(moved, changes, env)
                        yield changes


def _multiples(operand: Operand, divisor: int, env: Env) -> list[int]:
    """Each value rounded down, or up where its bounds demand that."""
    if divisor == 1:
        return operand.values(env)
    low, high = operand.bounds(env)
    least, most = -(-low // divisor), high // divisor
    factors = [max(value // divisor, least) for value in operand.values(env)]
    if operand.series and operand.series.is_distinct:
        factors = pushed_apart(factors, [most] * len(factors), set())
    if factors and not least <= min(factors) <= max(factors) <= most:
        raise ValueError("the range has too few multiples")
    return [factor * divisor for factor in factors]


def _is_in_order(operand: Operand, values: list[int]) -> bool:
    direction = operand.series.direction if operand.series else 0
    return not direction or values == sorted(values, reverse=direction < 0)
