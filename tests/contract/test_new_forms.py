"""A domain, an extent and a rule that the package has never heard of work in every tool."""

import re
import subprocess
import sys
from itertools import count
from random import Random

import pytest

from ojharness.contract import InputError, describe, read, write
from ojharness.contract.analysis.coverage import unreached_bounds
from ojharness.contract.edit.shrink.shrinker import shrink
from ojharness.contract.generate.generator import generate
from ojharness.contract.io.standalone.source import validator_source
from ojharness.contract.language.domains import DOMAINS
from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.domains.drawer import Pin, ValueDrawer
from ojharness.contract.language.extents import EXTENTS
from ojharness.contract.language.extents.extent import Extent
from ojharness.contract.language.rules import RULES
from ojharness.contract.language.rules.rule import Rule
from ojharness.contract.language.symbols import Symbol
from tests.contract.specs import contract_of


def read_clock(file, name):
    word = file.word(name)
    file.require(re.fullmatch(r"([01][0-9]|2[0-3]):[0-5][0-9]", word), f"{name}: not a time")
    return word


class Clock(Domain, frozen=True):
    """`t: HH:MM`"""

    HELPERS = (read_clock,)
    symbol = Symbol("word", 5, 5)
    noun = "a time"
    notable = ("00:00", "23:59")
    widest_steps = (0, 24 * 60 - 1)

    @classmethod
    def from_text(cls, where):
        return cls() if where.node.text() == "HH:MM" else None

    def describe(self):
        return "a time of day"

    def parse(self, tokens, at):
        return tokens[at].decode() if re.fullmatch(rb"\d\d:[0-5]\d", tokens[at]) else None

    def complaint_function(self):
        return lambda value, env: None if value < "24" else f"{value} is past midnight"

    def spell(self, value, path):
        return value

    def validator_call(self, name):
        return f"read_clock(file, {name!r})"

    def pin(self, text):
        return Pin(span=(self.to_steps(text),) * 2)

    def drawer(self, role):
        return ClockDrawer(role)

    def to_steps(self, value):
        return int(value[:2]) * 60 + int(value[3:])

    def from_steps(self, steps):
        return f"{steps // 60:02}:{steps % 60:02}"

    def nearest(self, value, env):
        return value or "00:00"


class ClockDrawer(ValueDrawer):
    def bounds(self, env):
        return self.pin.span if self.pin else Clock.widest_steps

    def values(self, steps, draw, env):
        return list(map(Clock().from_steps, steps))


def positions_until(file, word):
    position = 0
    while file.words[file.at : file.at + 1] != [word]:
        position += 1
        yield position


class UntilEnd(Extent, frozen=True):
    """`a[until END]`"""

    HELPERS = (positions_until,)
    closing = "END"

    @classmethod
    def from_text(cls, text, where):
        return cls(text, 0, 1000) if text == "until END" else None

    def measurer(self, name, width):
        return lambda cursor, env: [*cursor.tokens[cursor.at :: width], b"END"].index(b"END")

    def row_counter(self, name):
        def numbers(cursor, env):
            for number in count(1):
                if cursor.tokens[cursor.at : cursor.at + 1] == [b"END"]:
                    return
                yield number

        return numbers

    def complaint_function(self):
        return lambda length, env: None

    def validator_positions(self, name):
        return "positions_until(file, 'END')"

    def length_drawer(self, role):
        return lambda draw, env: draw.rng.randint(0, draw.size or self.most)

    def nearest(self, length, env):
        return length


def check_palindrome(keys):
    return None if keys == keys[::-1] else (-1, "it reads differently backwards")


class Palindrome(Rule, frozen=True):
    KEYWORD = "palindrome"
    PARAMETERS = ("a",)
    check = staticmethod(check_palindrome)

    def build(self, plan, draw, env, count):
        [name] = self.key_names
        half = plan.drawers[name].many(draw, env, (count + 1) // 2)
        return {name: half + half[: count // 2][::-1]}


SPEC = """
lines:
  - t[until END]
  - trains[until END]: leaves seats
  - stops[until END]:
      - k
      - wait[k]
  - n
  - rows[n]: x
values: {t leaves: "HH:MM", seats k wait: 0..9, n: 1..200, x: 1..1e9}
rules: [palindrome(x)]
"""
SAMPLE = b"09:30 23:59 END\n07:00 3\n08:15 0\nEND\n2\n1 5\nEND\n3\n4\n9\n4\n"
ILLEGAL = [
    (b"09:30", b"9.30", "t[0]: expected a time"),
    (b"07:00", b"24:00", "trains[0].leaves: 24:00 is past midnight"),
    (b"23:59 END", b"23:59\nEND", "the line ends too soon"),
    (b"9\n4\n", b"9\n5\n", "rows: palindrome(x) is broken: it reads differently backwards"),
]


@pytest.fixture
def contract():
    listed = [(DOMAINS, Clock), (EXTENTS, UntilEnd), (RULES, Palindrome)]
    for forms, form in listed:
        forms.insert(0, form)
    yield contract_of(SPEC)
    for forms, form in listed:
        forms.remove(form)


def test_they_are_read_and_written(contract):
    [case] = read(contract, SAMPLE, strict=True)
    assert case["t"] == ["09:30", "23:59"]
    assert case["trains"] == [{"leaves": "07:00", "seats": 3}, {"leaves": "08:15", "seats": 0}]
    assert case["stops"] == [{"k": 2, "wait": [1, 5]}]
    assert write(contract, [case]) == SAMPLE


@pytest.mark.parametrize(("old", "new", "message"), ILLEGAL)
def test_their_faults_are_named(contract, old, new, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(contract, SAMPLE.replace(old, new), strict=True)


def test_they_are_described_and_their_coverage_is_known(contract):
    assert {"  t[until END]", "  t leaves: a time of day", "  palindrome(x)"} <= set(describe(contract))
    unreached = unreached_bounds(contract, [read(contract, SAMPLE, strict=True)])
    assert [line for line in unreached if line.startswith("t ")] == ["t is never 00:00"]


def test_they_are_generated_and_pinned(contract):
    lengths = set()
    for seed in range(20):
        [case] = generate(contract, Random(seed), size=30, pins={"leaves": "12:34", "n": "max"})
        assert read(contract, write(contract, [case]), strict=True) == [case]
        assert {train["leaves"] for train in case["trains"]} <= {"12:34"}
        lengths.add(len(case["t"]))
    assert len(lengths) > 5


def test_they_shrink(contract):
    def fails(data):
        [case] = read(contract, data, strict=True)
        return any(time > "12:00" for time in case["t"]) and any(train["seats"] for train in case["trains"])

    shrunk = shrink(contract, read(contract, SAMPLE, strict=True), fails)
    assert write(contract, shrunk.cases) == b"12:01 END\n00:00 1\nEND\nEND\n1\n1\n"


def test_they_are_exported(contract):
    command = [sys.executable, "-I", "-c", validator_source(contract, None)]
    files = [SAMPLE, *(SAMPLE.replace(old, new) for old, new, _ in ILLEGAL)]
    codes = [subprocess.run(command, input=data, capture_output=True).returncode for data in files]
    assert codes == [42] + [43] * len(ILLEGAL)
