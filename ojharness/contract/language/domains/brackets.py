"""`s: {chars: "()[]", length: 2..100}` with the rule `balanced(s)`"""

from __future__ import annotations

from typing import Any

from msgspec.structs import replace

from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.domains.drawer import Role, ValueDrawer
from ojharness.contract.language.domains.strings import StringDrawer, Strings
from ojharness.contract.language.expressions import Env, evaluator
from ojharness.contract.language.faults import InputFault
from ojharness.contract.language.list_functions import balanced
from ojharness.contract.language.sampling.brackets import random_brackets
from ojharness.contract.language.sampling.numbers import between
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.symbols import Symbol

_KINDS = ("()", "[]", "{}", "<>")


class NeverBalanced(Exception):
    """No word of the domain is a bracket sequence."""


class Brackets(Strings, frozen=True):
    """Words that are drawn and shrunk as bracket sequences. It is the rule that a reader checks."""

    @classmethod
    def among(cls, domain: Domain) -> Brackets | None:
        if type(domain) is not Strings:
            return None
        narrowed = cls(domain.low, domain.high, domain.alphabet, domain.declared_as)
        if not narrowed.kinds:
            raise NeverBalanced(f"its characters have none of the pairs {' '.join(_KINDS)}")
        if narrowed.symbol.least > narrowed.symbol.most:
            raise NeverBalanced("its length is never even")
        return narrowed

    @property
    def kinds(self) -> list[str]:
        return [kind for kind in _KINDS if set(kind) <= set(self.alphabet)]

    @property
    def fillers(self) -> str:
        """The characters that are no brackets. Without any, every length is even."""
        return "".join(char for char in self.letters if char not in "".join(_KINDS))

    def lengths_within(self, low: int, high: int) -> tuple[int, int]:
        low = max(low, 0)
        return (low, high) if self.fillers else (low + low % 2, high - high % 2)

    @property
    def symbol(self) -> Symbol:
        least, most = self.lengths_within(*self.reach)
        return replace(super().symbol, least=least, most=most)

    def attainable(self, bound: int, env: Env) -> int:
        low, high = self.lengths_within(evaluator(self.low)(env), evaluator(self.high)(env))
        return min(max(bound, low), high)

    def drawer(self, role: Role) -> ValueDrawer:
        return _BracketDrawer(role, self)

    def nearest(self, value: str | None, env: Env) -> str:
        text = super().nearest(value, env)
        if balanced(text):
            return text
        length = len(text) if self.fillers else self.attainable(len(text) - len(text) % 2, env)
        if length < evaluator(self.low)(env):
            raise InputFault("domain", "no even length is left")
        return self._repaired(text[:length].ljust(length, self.kinds[0][1]))

    def _repaired(self, text: str) -> str:
        """Each character stays, unless the rest could then not be balanced."""
        closers, fillers = {kind[0]: kind[1] for kind in self.kinds}, self.fillers
        openers = {closer: opener for opener, closer in closers.items()}
        repaired: list[str] = []
        due: list[str] = []
        for char in text:
            spare = len(text) - len(repaired) - len(due)
            if spare and (char in fillers or char == " "):
                repaired.append(char)
            elif due and (not spare or char not in closers):
                repaired.append(due.pop())
            elif spare == 1:
                repaired.append(fillers[0])
            else:
                repaired.append(char if char in closers else openers.get(char, self.kinds[0][0]))
                due.append(closers[repaired[-1]])
        return "".join(repaired)


class _BracketDrawer(StringDrawer):
    """Random bracket sequences. An odd length stands for the even one below it."""

    def __init__(self, role: Role, domain: Brackets) -> None:
        super().__init__(role, domain)
        self.kinds, self.fillers = domain.kinds, domain.fillers

    def steps_within(self, low: Any, high: Any) -> tuple[int, int]:
        low = max(low, 0)
        if self.fillers or low > high:
            return low, high
        if low == high and low % 2:
            raise DeadEnd(f"balanced({self.name}) needs an even length")
        return low + low % 2, high - high % 2

    def strings(self, lengths: list[int], draw: DrawState, env: Env) -> list[str]:
        draw.spend(sum(lengths) // 2)  # A pair costs as much as a number.
        return [self._word(length, draw) for length in lengths]

    def _word(self, length: int, draw: DrawState) -> str:
        rng, pairs = draw.rng, length // 2
        if not self.fillers:
            return "".join(random_brackets(rng, pairs, self.kinds))
        pairs = rng.choice((pairs, between(rng, 0, pairs), between(rng, pairs // 2, pairs)))
        text = rng.choices(self.fillers, k=length)
        spots = sorted(rng.sample(range(length), 2 * pairs))
        for at, char in zip(spots, random_brackets(rng, pairs, self.kinds), strict=True):
            text[at] = char
        return "".join(text)
