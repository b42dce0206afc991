"""`name: {pattern: "[A-Z][a-z]{0,9}"}`"""

from __future__ import annotations

import math
import re
from typing import Any

from ojharness.base.yamlnodes import Node
from ojharness.contract.language.domains.domain import Complaint, ParseColumn, Ranged
from ojharness.contract.language.domains.drawer import Pin, Role, ValueDrawer
from ojharness.contract.language.domains.strings import StringDrawer, Strings
from ojharness.contract.language.expressions import Env, Expr
from ojharness.contract.language.faults import quote, stray_in
from ojharness.contract.language.form import Declaration
from ojharness.contract.language.sampling.state import DeadEnd, DrawState

_USUAL_LENGTH = 1000  # How long a generated word gets if its pattern has no bound.


def require_match(file: Any, name: str, text: str, regex: str, pattern: str) -> str:
    file.require(bool(re.fullmatch(regex, text)), f"{name}: {text[:40]!r} does not match {pattern}")
    return text


class Patterns(Strings, frozen=True):
    """The words that match `declared_as` in full. Without `is_bounded`, one may be longer than `high`."""

    regex: str  # The pattern with its classes written out, which is what is matched.
    is_bounded: bool

    KEYS = (("pattern",),)
    HELPERS = (require_match,)

    @classmethod
    def from_mapping(cls, fields: dict[str, Node], where: Declaration) -> Patterns:
        from ojharness.contract.language.regex.backtracking import is_catastrophic
        from ojharness.contract.language.regex.parse import BadPattern, shape_of
        from ojharness.contract.language.regex.shapes import characters, regex_of

        node = fields["pattern"]
        if not isinstance(pattern := node.value, str):
            raise node.error("quote the pattern, as in '[a-z]+', since [ and { have a meaning in YAML")
        try:
            shape = shape_of(pattern)
        except BadPattern as error:
            raise node.error(f"in the pattern {quote(pattern)}: {error}") from None
        if not shape.longest:
            raise node.error("the pattern matches no characters")
        if is_catastrophic(shape):
            raise node.error(
                f"the pattern {quote(pattern)} can match one text in so many ways that checking a word may "
                "never end; let the next character decide each repeat and each |, as in a+(-a+)*, not (a+-?)+"
            )
        is_bounded = shape.longest < math.inf
        longest = int(shape.longest) if is_bounded else max(_USUAL_LENGTH, 2 * shape.shortest)
        low, high = where.expression(str(shape.shortest)), where.expression(str(longest))
        return cls(low, high, "".join(sorted(characters(shape))), pattern, regex_of(shape), is_bounded)

    def describe(self) -> str:
        return f"a word that matches {self.declared_as}"

    @property
    def bounds(self) -> tuple[Expr, ...]:
        return super().bounds if self.is_bounded else ()

    @property
    def notable(self) -> tuple[str, ...]:
        return ()

    def complaint_function(self) -> Complaint:
        matches, pattern = re.compile(self.regex).fullmatch, quote(self.declared_as)
        return lambda value, env: (
            None if matches(value) else f"{quote(value)} does not match {pattern}{stray_in(value)}"
        )

    def column_parser(self, checked: bool) -> ParseColumn:
        matches = re.compile(self.regex).fullmatch

        def parse_all(tokens: list[bytes], env: Env) -> list[Any] | None:
            words = [token.decode(errors="surrogateescape") for token in tokens]
            return words if not checked or all(map(matches, words)) else None

        return parse_all

    def validator_call(self, name: str) -> str:
        text = f"file.rest_of_line({name!r})" if self.ends_line else f"file.word({name!r})"
        return f"require_match(file, {name!r}, {text}, {self.regex!r}, {self.declared_as!r})"

    def pin(self, text: str) -> Pin | None:
        """The word itself if it matches, and otherwise a length."""
        if re.fullmatch(self.regex, text) and text not in ("min", "max") and ".." not in text.strip("."):
            return Pin(words=(text,))
        return Ranged.pin(self, text)

    def drawer(self, role: Role) -> ValueDrawer:
        return PatternDrawer(role, self)

    def nearest(self, value: str | None, env: Env) -> str:
        from ojharness.contract.language.regex.parse import shape_of
        from ojharness.contract.language.regex.spellers import CopyingSpeller

        if value is not None and re.fullmatch(self.regex, value):
            return value
        return CopyingSpeller(value or "").word(shape_of(self.declared_as), len(value or ""))


class PatternDrawer(StringDrawer):
    """Random matches. Their lengths are drawn first, so the cap on sizes holds for them."""

    def __init__(self, role: Role, domain: Patterns) -> None:
        super().__init__(role, domain)
        self.pattern = domain.declared_as

    def strings(self, lengths: list[int], draw: DrawState, env: Env) -> list[str]:
        from ojharness.contract.language.regex.parse import shape_of
        from ojharness.contract.language.regex.spellers import RandomSpeller

        shape, speller = shape_of(self.pattern), RandomSpeller(draw.rng, draw.magnitude)
        words = [speller.word(shape, length) for length in lengths]
        # Some lengths have no match, as the odd ones for (ab)+. An unbounded pattern has no `max` to meet.
        if self.pin and self.pin.span and any(len(word) < self.pin.span[0] for word in words):
            raise DeadEnd(f"no match for {self.name} has the pinned length")
        return words
