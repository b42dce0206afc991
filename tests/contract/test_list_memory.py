"""A rule on each row that asks about a whole list reads that list a few times, and not once for each row."""

import subprocess
import sys
from collections import Counter
from random import Random

import pytest

from ojharness.contract import InputError, read
from ojharness.contract.generate.generator import generate
from ojharness.contract.io.standalone.source import validator_source
from ojharness.contract.language import expressions
from ojharness.contract.language.list_memory import WHOLE_LIST_OPERATIONS
from tests.contract.specs import contract_of

ROWS = 60
SPEC = """
header: [n, 'a[n]', 'b[n]', s, {'rows[n]': u w}, {'grid[2]': 'cells[n]'}]
cases: {count: 1..99}
lines: [x c]
values: {n: 1..99, a b u w cells: 1..99, x: 1..9999, s: {chars: ab, length: n}, c: {chars: a-c, length: 1}}
rules: [RULES]
"""
# Each holds for the values 1 to 60 and the letters a and b, and not for the last case of an illegal file.
RULES = [
    "x in a, x + 99 not in b",
    "x in w",
    "x <= max(a), x >= min(w)",
    "x <= sum(w)",
    "'count(a, x) == 1'",
    "'count(grid, x) == 2'",
    "'count(s, c) == 30'",
]


def file_with(last_case):
    values = " ".join(map(str, range(1, ROWS + 1)))
    header = [ROWS, values, values, "ab" * (ROWS // 2), *(f"1 {w}" for w in values.split()), values, values]
    cases = [*(f"{x} {'ab'[x % 2]}" for x in range(1, ROWS)), last_case]
    return "".join(f"{line}\n" for line in (*header, ROWS, *cases)).encode()


@pytest.fixture
def readings(monkeypatch):
    """How often each operation has gone through a list."""
    counts = Counter()

    def counting(name, function):
        return lambda *operands: counts.update([name]) or function(*operands)

    for name, index in WHOLE_LIST_OPERATIONS.items():
        monkeypatch.setitem(expressions.OPERATIONS, name, counting(name, expressions.OPERATIONS[name]))
        monkeypatch.setitem(WHOLE_LIST_OPERATIONS, name, index and counting(name, index))
    expressions.evaluator.cache_clear()
    yield counts
    expressions.evaluator.cache_clear()


@pytest.mark.parametrize("rules", RULES)
def test_a_list_is_not_read_again_for_each_case(rules, readings):
    contract = contract_of(SPEC.replace("RULES", rules))
    assert len(read(contract, file_with("60 a"), strict=True)) == ROWS
    assert 0 < readings.total() <= 6
    with pytest.raises(InputError, match="case 60"):
        read(contract, file_with("9999 c"), strict=True)


def test_nor_for_each_row_that_is_generated(readings):
    spec = "lines: [n, 'a[n]', 'x[n]']\nvalues: {n: 300, a: 1..1e6, x: 1..9}\nrules: [x + 1 <= sum(a)]"
    generate(contract_of(spec), Random(1))
    assert 0 < readings.total() < 30


def test_each_case_is_asked_about_its_own_list():
    contract = contract_of("cases: {count: 2}\nlines: ['a[2]', 'x[2]']\nvalues: {a x: 1..9}\nrules: [x in a]")
    assert len(read(contract, b"2\n1 2\n2 1\n3 4\n4 3\n", strict=True)) == 2
    with pytest.raises(InputError, match="case 2"):
        read(contract, b"2\n1 2\n2 1\n3 4\n4 1\n", strict=True)


@pytest.mark.parametrize("rules", RULES)
def test_an_exported_validator_agrees(rules):
    command = [sys.executable, "-c", validator_source(contract_of(SPEC.replace("RULES", rules)), None)]
    runs = [
        subprocess.run(command, input=file_with(case), capture_output=True) for case in ("60 a", "9999 c")
    ]
    assert [run.returncode for run in runs] == [42, 43]
