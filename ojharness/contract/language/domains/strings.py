"""`s: {chars: a-z, length: 1..10}`, and free text: `line: {text: a-z, length: 0..80}`"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, ClassVar

from ojharness.base.yamlnodes import Node
from ojharness.contract.language.domains.domain import Complaint, ParseColumn, Ranged, SpellColumn
from ojharness.contract.language.domains.drawer import Pin, RangeDrawer, Role, ValueDrawer
from ojharness.contract.language.domains.spelling import parse_word, spell_column, spell_word
from ojharness.contract.language.expressions import Env, Expr, evaluator, show_range
from ojharness.contract.language.faults import InputFault, quote, show, stray_in
from ojharness.contract.language.form import Declaration, padding
from ojharness.contract.language.sampling.numbers import between, pick_many, uniform
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.symbols import Symbol

MAX_ALPHABET = 4096

_SMALL_ALPHABET = 10  # Up to this size every character has a meaning of its own.
CHARACTERS_PER_VALUE = 8  # A character costs far less time and memory than a number.
_CHARACTER_RANGE = re.compile(r"(.)-(.)|(.)", re.DOTALL)


class Strings(Ranged, frozen=True):
    """Strings over an alphabet; `low` and `high` bound the length. Free text has a space in its alphabet."""

    alphabet: str
    declared_as: str  # The alphabet as it was written, such as a-z.

    KEYS: ClassVar[tuple[tuple[str, ...], ...]] = (("chars", "length"), ("text", "length"))

    @classmethod
    def from_mapping(cls, fields: dict[str, Node], where: Declaration) -> Strings:
        low, high = where.range(fields["length"])
        if high.most < 0 or (low.least < 0 and not low.names):
            raise fields["length"].error("a length cannot be negative")
        letters = fields.get("chars") or fields["text"]
        alphabet = _alphabet(letters)
        if "text" in fields:
            alphabet = alphabet.replace(" ", "") + " "
        elif " " in alphabet:
            raise letters.error("chars cannot hold a space; for a line with spaces write `text` instead")
        return cls(low, high, alphabet, letters.text())

    def describe(self) -> str:
        spaces = " and spaces" if self.holds_spaces else ""
        return f'{self.range_text} characters from "{self.declared_as}"{spaces}'

    @property
    def symbol(self) -> Symbol:
        return Symbol("word", self.low.least, self.high.most, declared=self.length, letters=self.alphabet)

    @property
    def length(self) -> tuple[Expr, Expr]:
        return self.low, self.high

    @property
    def letters(self) -> str:
        return self.alphabet.replace(" ", "")

    @property
    def notable(self) -> tuple[str, ...]:
        letters = self.letters
        return tuple(sorted(letters if len(letters) <= _SMALL_ALPHABET else letters[0] + letters[-1]))

    @property
    def holds_spaces(self) -> bool:
        return " " in self.alphabet

    @property
    def may_be_empty(self) -> bool:
        return self.low.least <= 0

    @property
    def noun(self) -> str:
        return "a word"

    def may_continue_with(self, char: str) -> bool:
        return char in self.alphabet

    def parse(self, tokens: list[bytes], at: int) -> str:
        return parse_word(tokens, at)

    def complaint_function(self) -> Complaint:
        low, high, alphabet = evaluator(self.low), evaluator(self.high), frozenset(self.alphabet)

        def complain(value: str, env: Env) -> str | None:
            if not alphabet.issuperset(value):
                at, char = next((at, char) for at, char in enumerate(value, 1) if char not in alphabet)
                return f"character {at}, {quote(char)}, is not in {quote(self.declared_as)}{stray_in(char)}"
            if low(env) <= len(value) <= high(env):
                return None
            if self.low == self.high:
                return f"its length is {len(value)}, not {show(low(env))}"
            return f"its length {len(value)} is not in {show_range(self.low, self.high, env)}"

        return complain

    def column_parser(self, checked: bool) -> ParseColumn:
        low, high = evaluator(self.low), evaluator(self.high)
        alphabet = self.alphabet.encode() if self.alphabet.isascii() else b""

        def parse_all(tokens: list[bytes], env: Env) -> list[Any] | None:
            if b"".join(tokens).translate(None, alphabet):
                return None
            if checked and (min(map(len, tokens)) < low(env) or max(map(len, tokens)) > high(env)):
                return None
            return list(map(bytes.decode, tokens))

        return parse_all

    def spell(self, value: Any, path: str) -> str:
        if not isinstance(value, str) or not self.ends_line:
            return spell_word(value, path)
        if value.endswith(" ") or not value.isprintable():
            cause = f"expected one line with no trailing space, found {quote(value)}"
            raise InputFault("syntax", cause, path=path)
        return value

    def column_speller(self) -> SpellColumn:
        return spell_column(str, {})

    def validator_call(self, name: str) -> str:
        rest = ", rest_of_line=True" if self.ends_line else ""
        return f"file.string({name!r}, {self.alphabet!r}, {self.range_source}{rest})"

    def pin(self, text: str) -> Pin | None:
        """The string itself if it is one of the domain's, and otherwise a length."""
        least, most = self.reach
        is_value = set(text) <= set(self.alphabet) and least <= len(text) <= most
        if is_value and text not in ("min", "max") and ".." not in text.strip("."):
            return Pin(words=(text,))
        return super().pin(text)

    def drawer(self, role: Role) -> ValueDrawer:
        return StringDrawer(role, self)

    def to_steps(self, value: str) -> int:
        return self.alphabet.index(value)

    def from_steps(self, steps: int) -> str:
        return self.alphabet[steps]

    @property
    def widest_steps(self) -> tuple[int, int]:
        return 0, len(self.alphabet) - 1

    def offsets(self, values: Iterable[str], simplest: int) -> list[int]:
        return super().offsets("".join(values), simplest)

    def nearest(self, value: str | None, env: Env) -> str:
        text = (value or "")[: max(evaluator(self.high)(env), 0)].rstrip(" ")
        if foreign := set(text).difference(self.alphabet):
            text = text.translate(dict.fromkeys(map(ord, foreign), self.alphabet[0]))
        return text + self.alphabet[0] * padding(evaluator(self.low)(env) - len(text))


class StringDrawer(RangeDrawer):
    """Random strings. What is drawn as steps is their lengths."""

    def __init__(self, role: Role, domain: Strings) -> None:
        super().__init__(role, domain.low, domain.high)
        self.is_size = True
        self.letters, self.holds_spaces = domain.letters, domain.holds_spaces

    def steps_within(self, low: Any, high: Any) -> tuple[int, int]:
        return max(low, 0), high

    def values(self, steps: list[int], draw: DrawState, env: Env) -> list[Any]:
        if self.pin and self.pin.words:
            if not self.low(env) <= len(word := str(self.pin.words[0])) <= self.high(env):
                raise DeadEnd(f"the pin of {self.name} has the wrong length")
            return [word] * len(steps)
        draw.spend(-(-sum(steps) // CHARACTERS_PER_VALUE))
        return self.strings(steps, draw, env)

    def strings(self, lengths: list[int], draw: DrawState, env: Env) -> list[str]:
        rng, letters = draw.rng, self.letters
        if draw.magnitude is not None and len(letters) > _SMALL_ALPHABET:
            letters = letters[: draw.magnitude + 2]
        text = [letters[step] for step in pick_many(rng, 0, len(letters) - 1, sum(lengths))]
        strings, start = [], 0
        for length in lengths:
            if self.holds_spaces and length > 2:
                for at in uniform(rng, start + 1, start + length - 2, between(rng, 0, length // 3)):
                    text[at] = " "
            strings.append("".join(text[start : start + length]))
            start += length
        return strings


def code_ranges(alphabet: str) -> list[range]:
    """The codes of each range and single character of an alphabet as a spec writes it, such as `a-z.#`."""
    parts = _CHARACTER_RANGE.findall(alphabet)
    return [range(ord(first or alone), ord(last or alone) + 1) for first, last, alone in parts]


def _alphabet(node: Node) -> str:
    codes: dict[int, None] = {}
    for span in code_ranges(node.text()):
        if not span:
            written = f"{chr(span.start)}-{chr(span.stop - 1)}"
            raise node.error(f"the range {quote(written)} is empty; put a plain - first or last")
        if len(codes) + len(span) > MAX_ALPHABET:
            raise node.error(f"more characters than the limit of {MAX_ALPHABET:,}")
        codes.update(dict.fromkeys(span))
    alphabet = "".join(map(chr, codes))
    if not alphabet.strip(" "):
        raise node.error('no characters are given; quote them, since "#" starts a YAML comment')
    if not alphabet.isprintable():
        raise node.error("only printable characters can be declared")
    return alphabet
