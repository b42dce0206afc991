"""`move: U | D | L | R`"""

from __future__ import annotations

import re
from typing import Any

from ojharness.base.text import clip
from ojharness.base.yamlnodes import Node
from ojharness.contract.language.domains.domain import Complaint, Domain, SpellColumn
from ojharness.contract.language.domains.drawer import Pin, Role, ValueDrawer, parse_span
from ojharness.contract.language.domains.spelling import (
    is_word,
    parse_integer,
    parse_word,
    spell_column,
    spell_integer,
    spell_word,
)
from ojharness.contract.language.expressions import Env
from ojharness.contract.language.faults import quote, show, stray_in
from ojharness.contract.language.form import Declaration
from ojharness.contract.language.sampling.state import DrawState
from ojharness.contract.language.symbols import Symbol

_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,99}")


class Choices(Domain, frozen=True):
    """A few listed words, or a few listed integers."""

    options: tuple[int, ...] | tuple[str, ...]

    @classmethod
    def from_text(cls, where: Declaration) -> Choices | None:
        options = where.node.text().split("|")
        if len(options) == 1:
            return None
        if any(".." in option.strip(" .") for option in options):
            raise where.node.error(
                "a choice cannot be a range; declare one range and add a rule such as x != 0"
            )
        return cls.of([option.strip() for option in options], where.node)

    @classmethod
    def of(cls, options: list[str], node: Node) -> Choices:
        for option in options:
            if not option or not is_word(option):
                raise node.error(f"a choice must be one word, found {quote(option)}")
        if len(set(options)) < len(options):
            raise node.error("a choice is listed twice")
        if all(_PLAIN_INTEGER.fullmatch(option) for option in options):
            return cls(tuple(map(int, options)))
        return cls(tuple(options))

    def describe(self) -> str:
        return " | ".join(map(str, self.options))

    @property
    def are_integers(self) -> bool:
        return isinstance(self.options[0], int)

    @property
    def symbol(self) -> Symbol:
        numbers = [option if isinstance(option, int) else len(option) for option in self.options]
        return Symbol("integer" if self.are_integers else "word", min(numbers), max(numbers), self.options)

    @property
    def notable(self) -> tuple[Any, ...]:
        return self.options

    @property
    def noun(self) -> str:
        return "an integer" if self.are_integers else "a word"

    def may_continue_with(self, char: str) -> bool:
        return any(char in str(option)[1:] for option in self.options)

    def parse(self, tokens: list[bytes], at: int) -> int | str | None:
        return parse_integer(tokens, at) if self.are_integers else parse_word(tokens, at)

    def complaint_function(self) -> Complaint:
        options, listed = set(self.options), clip(self.describe(), 80)
        return lambda value, env: (
            None if value in options else f"{show(value)} is not one of {listed}{stray_in(str(value))}"
        )

    def spellings(self) -> dict[bytes, Any]:
        return {str(option).encode(): option for option in self.options}

    def spell(self, value: Any, path: str) -> str:
        return spell_integer(value, path) if self.are_integers else spell_word(value, path)

    def column_speller(self) -> SpellColumn:
        return spell_column(type(self.options[0]), self.spellings())

    def validator_call(self, name: str) -> str:
        return f"file.choice({name!r}, {self.options!r})"

    def pin(self, text: str) -> Pin | None:
        by_text = {str(option): option for option in self.options}
        wanted = [word.strip() for word in text.split("|")]
        if all(word in by_text for word in wanted):
            return Pin(words=tuple(by_text[word] for word in wanted))
        numbers = [option for option in self.options if isinstance(option, int)]
        if text in ("min", "max"):
            return Pin(end=text, words=(self._at_end(text),))
        span = parse_span(text, ("integer",))
        within = tuple(number for number in numbers if span and span[0] <= number <= span[1])
        return Pin(words=within) if within else None

    def drawer(self, role: Role) -> ValueDrawer:
        return _ChoiceDrawer(role, self.allowed_by(role.pin))

    def allowed_by(self, pin: Pin | None) -> tuple[Any, ...]:
        if pin and pin.end and pin.words:  # The rules may have taken away the option that was at that end.
            return (self._at_end(pin.end),)
        return tuple(option for option in self.options if pin and option in pin.words) or self.options

    def _at_end(self, end: str) -> Any:
        ordered = sorted(self.options) if self.are_integers else self.options
        return ordered[0] if end == "min" else ordered[-1]

    def to_steps(self, value: Any) -> int:
        return self.options.index(value)

    def from_steps(self, steps: int) -> int | str:
        return self.options[steps]

    @property
    def widest_steps(self) -> tuple[int, int]:
        return 0, len(self.options) - 1

    def nearest(self, value: Any, env: Env) -> Any:
        return value if value in self.options else self.options[0]


class _ChoiceDrawer(ValueDrawer):
    """Random choices. No cap holds for them, since each has a meaning of its own."""

    def __init__(self, role: Role, options: tuple[Any, ...]) -> None:
        super().__init__(role)
        self.options = options

    def bounds(self, env: Env) -> tuple[int, int]:
        return 0, len(self.options) - 1

    def window(self, draw: DrawState, env: Env, at_least: int = 1) -> tuple[int, int]:
        return self.bounds(env)

    def one(self, draw: DrawState, env: Env) -> Any:
        return draw.rng.choice(self.options)

    def values(self, steps: list[int], draw: DrawState, env: Env) -> list[Any]:
        return [self.options[step] for step in steps]

    def allows(self, value: Any, env: Env) -> bool:
        return value in self.options

    def allows_all(self, values: list[Any], env: Env) -> bool:
        return set(values).issubset(self.options)
