"""A pattern under further limits: one that a group lays over the contract's words, or the other way round."""

from __future__ import annotations

import re
from typing import Any

from ojharness.contract.language.domains.domain import Complaint, ParseColumn
from ojharness.contract.language.domains.drawer import Role, ValueDrawer
from ojharness.contract.language.domains.patterns import PatternDrawer, Patterns
from ojharness.contract.language.domains.strings import Strings
from ojharness.contract.language.expressions import Env
from ojharness.contract.language.faults import InputFault, quote
from ojharness.contract.language.sampling.state import DeadEnd, DrawState

_TRIES = 30


class PatternsWithin(Patterns, frozen=True):
    """The matches that have the characters and, with `is_bounded`, the length of a `Strings`.

    Words are drawn from `declared_as`, and `regex` holds any second pattern too. No contract declares it.
    """

    @classmethod
    def of(cls, pattern: Patterns, plain: Strings, other_regex: str, *, is_open: bool) -> PatternsWithin:
        """Where it `is_open`, the length of `plain` is only a habit of the generator."""
        demands = filter(None, [other_regex, f"[{re.escape(plain.alphabet)}]*"])
        regex = "".join(rf"(?=(?:{demand})\Z)" for demand in demands) + pattern.regex
        low, high = pattern.length if is_open else plain.length
        alphabet = "".join(char for char in pattern.alphabet if char in plain.alphabet)
        return cls(low, high, alphabet, pattern.declared_as, regex, pattern.is_bounded or not is_open)

    @property
    def _plain(self) -> Strings | None:
        return Strings(self.low, self.high, self.alphabet, self.alphabet) if self.is_bounded else None

    def describe(self) -> str:
        return super().describe() + (f", of {self.range_text} characters" if self.is_bounded else "")

    def complaint_function(self) -> Complaint:
        matches, pattern = re.compile(self.regex).fullmatch, quote(self.declared_as)
        of_plain = self._plain and self._plain.complaint_function()
        return lambda value, env: (
            (of_plain and of_plain(value, env))
            or (
                None
                if matches(value)
                else f"{quote(value)} is not among the words of {pattern} that are allowed"
            )
        )

    def column_parser(self, checked: bool) -> ParseColumn:
        parse, complain = super().column_parser(False), self.complaint_function()

        def parse_all(tokens: list[bytes], env: Env) -> list[Any] | None:
            words = parse(tokens, env) or []
            return None if checked and any(complain(word, env) for word in words) else words

        return parse_all

    def validator_call(self, name: str) -> str:
        if self._plain is None:
            return super().validator_call(name)
        text = self._plain.validator_call(name)
        return f"require_match(file, {name!r}, {text}, {self.regex!r}, {self.declared_as!r})"

    def drawer(self, role: Role) -> ValueDrawer:
        return _FilteredDrawer(role, self)

    def nearest(self, value: str | None, env: Env) -> str:
        word = super().nearest(value if self._plain is None else self._plain.nearest(value, env), env)
        if cause := self.complaint_function()(word, env):
            raise InputFault("domain", cause)
        return word


class _FilteredDrawer(PatternDrawer):
    """Random matches, drawn again until they keep the further limits."""

    def __init__(self, role: Role, domain: PatternsWithin) -> None:
        super().__init__(role, domain)
        self.complain = domain.complaint_function()

    def strings(self, lengths: list[int], draw: DrawState, env: Env) -> list[str]:
        words = super().strings(lengths, draw, env)
        for at, length in enumerate(lengths):
            for _ in range(_TRIES):
                if not (cause := self.complain(words[at], env)):
                    break
                [words[at]] = super().strings([length], draw, env)
            else:
                raise DeadEnd(f"{self.name}: {cause}")
        return words
