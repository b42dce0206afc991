"""A file that is read a block at a time gets the very findings of one that is read whole."""

import re
import tracemalloc
from random import Random

import pytest

from ojharness.contract import InputError, clean, read, require_legal, write
from ojharness.contract.generate.generator import generate
from ojharness.contract.io import reader
from ojharness.contract.io.streaming import read_lists, token_blocks
from ojharness.contract.language import rule_checks
from tests.contract.specs import FORMATS, contract_of

MORE_SPECS = [
    "lines:\n- n\n- q[n]: l r\nvalues: {n: 1..99, l: 1..n, r: l..n}\nrules: [l + r != 7, 'sorted(l, -r)']",
    "lines:\n- n\n- a[n]\n- k\nvalues: {n: 1..99, a: 0..9, k: 0..sum(a)}\nrules: ['count(a, 3) <= n // 2']",
    "lines:\n- n\n- a[n]\nvalues: {n: 1..99, a: -1e30..1e30}\nrules: [distinct(a), a == 0 or 99 // a < 50]",
    "lines:\n- n\n- a[n]\nvalues: {n: 1..99, a: -9.00..9.00}\nrules: [sum(a) <= 20, distinct(a)]",
    "lines:\n- n\n- a[n]\nvalues: {n: 1..99, a: 0..99}\nrules: [a != index(a), 999 // a > 0]",
    "lines:\n- n\n- g[n]: a[n]\nvalues: {n: 1..9, a: 0..9}\nrules: [distinct(g), sum(a) > 0]",
    "lines:\n- n\n- g[n]: k a[k]\nvalues: {n k: 1..30, a: 0..99}\nrules: [distinct(k // 2), sum(a) > 9]",
    "lines:\n- q[until EOF]:\n    A: x\n    B: x y\n    C:\nvalues: {x: 0..index(q), y: x..999}\n"
    "rules: ['count(q, C) <= 9', len(q) <= 40]",
    "lines:\n- e[until 0]: u v\n- k\nvalues: {u v k: 0..3}\nrules: [len(e) <= 40]",
    "cases: {until: 0}\nlines:\n- k n\n- a[n]\nvalues: {k: 0..1, n a: 1..20}",
    "cases: {until: 0}\nlines: [a b]\nvalues: {a b: 0..2}",
    "cases: {until: 0 0}\nlines: [a b]\nvalues: {a: 0..1, b: a..2}",
    "cases: {count: 1..9}\nlines:\n- k n\n- p[n]\n- b[n-1] x\n"
    "values: {k: 0..3, n: 1..6, p: 1..n, b: k..k+index(b), x: 0..n}\nrules: [permutation(p), sum(b) != x]",
    "cases: {until: 1, total: {k - 1: 3}}\nlines:\n- k n\n- a[n]\nvalues: {k: 0..3, n: 1..3, a: 0..2}",
    "lines:\n- n\n- g[n]: k a[k]\nvalues: {n: 1..30, k: 1..3, a: 1..index(g)}\nrules: [sorted(a)]",
    "cases: {until: EOF, count: 2..3}\nlines: [a b]\nvalues: {a b: 0..5}",
    "cases: {count: 1..9, total: {sum(a): 99, len(a): 40}}\nlines:\n- n\n- a[n]\nvalues: {n: 1..20, a: 0..9}",
]
STRAYS = [b"", b" ", b"\n", b"\n\n", b"\t", b"\r\n", b"0", b"00", b"-", b"+", b"x", b"9" * 20, b" 0", b"0\n"]


def damaged(data, rng):
    """The file after one slip, which is most often a value that belongs elsewhere."""
    parts = re.split(rb"(\s)", data)
    at, lines = rng.randrange(0, len(parts), 2), data.splitlines(keepends=True)
    match rng.randrange(7):
        case 0 | 1:
            parts[at] = rng.choice(parts[::2])
        case 2:
            parts[at] = rng.choice(STRAYS) + parts[at]
        case 3:
            parts[rng.randrange(len(parts))] = rng.choice(STRAYS)
        case 4:
            return data[: rng.choice([-1, rng.randrange(len(data) + 1)])] + rng.choice(STRAYS)
        case 5 if lines:
            lines[rng.randrange(len(lines))] = rng.choice(lines)
            return b"".join(lines)
        case _:
            return data + rng.choice([*lines, b"\n"])
    return b"".join(parts)


def outcome(function, *arguments, **keywords):
    try:
        return function(*arguments, **keywords)
    except InputError as error:
        return error.args


def findings(contract, data):
    strict, lenient = (outcome(require_legal, contract, data, strict=one) for one in (True, False))
    return strict, lenient, outcome(clean, contract, data)


def stream(patch, block_bytes):
    patch.setattr(reader, "LARGE_BYTES", 0)
    patch.setattr(token_blocks, "BLOCK_BYTES", block_bytes)
    patch.setattr(read_lists, "SHORTEST_RUN", 1)


def compare(spec, seed):
    contract, rng = contract_of(spec), Random(seed)
    cases = min(max(contract.min_cases, rng.randint(1, 5)), contract.max_cases or 5)
    legal = write(contract, generate(contract, rng, size=rng.choice([4, 12, 24]), cases=cases))
    once = [damaged(legal, rng) for _ in range(5)]
    for data in [legal, *once, damaged(once[0], rng)]:
        expected = findings(contract, data)
        with pytest.MonkeyPatch.context() as patch:
            stream(patch, rng.choice([1, 8, 40, 200]))
            assert findings(contract, data) == expected, data


@pytest.mark.parametrize("spec", [*FORMATS, *MORE_SPECS])
def test_the_findings_are_those_of_the_plain_reader(spec):
    for seed in range(2):
        compare(spec, f"{spec} {seed}")


@pytest.mark.parametrize("spec", FORMATS)
def test_a_check_gets_plain_cases(spec, monkeypatch):
    contract, data, seen = contract_of(spec), FORMATS[spec][1].encode(), []
    cases = read(contract, data, strict=True)

    def refuse_last(case):
        return "no" if case == cases[-1] else None

    refusal = outcome(read, contract, data, strict=True, check=refuse_last)
    stream(monkeypatch, 4)
    monkeypatch.setattr(rule_checks, "LONG_LIST", 1)
    assert require_legal(contract, data, strict=True, check=seen.append) == len(cases)
    assert repr(seen) == repr(cases)
    assert outcome(require_legal, contract, data, strict=True, check=refuse_last) == refusal


@pytest.mark.parametrize(
    ("spec", "data"),
    [
        ("array", b"50000\n" + b"12 " * 49_999 + b"x\n"),
        ("a board with k mines", b"200 200 0\n" + (b"0 " * 199 + b"1\n") * 200),
        ("pairs until EOF", b"10 20 \n" * 15_000),
    ],
    ids=["array", "grid", "cases"],
)
def test_memory_stays_near_the_size_of_the_file(spec, data, monkeypatch):
    contract = contract_of(spec)
    stream(monkeypatch, 1000)
    findings(contract, data[:100])  # What is imported or compiled once does not count.
    tracemalloc.start()
    try:
        outcome(require_legal, contract, data, strict=True)
        assert tracemalloc.get_traced_memory()[1] < 4 * len(data)
    finally:
        tracemalloc.stop()
