import ast
import re
import subprocess
import sys
from random import Random

import pytest

from ojharness.contract import InputError, clean, read, write
from ojharness.contract.generate.generator import generate
from ojharness.contract.io.standalone.source import validator_source
from tests.contract.specs import FORMATS, contract_of, sample_of

JUNK = [
    b"",
    b" ",
    b"\n",
    b"\n\n",
    b"\r",
    b"\t",
    b"0",
    b"1",
    b"2",
    b"-",
    b"+",
    b".",
    b"#",
    b"a",
    b"%",
    b"\xff",
    b"e1",
]
TEXT = "{text: a#0, length: 0..3}"
ODD_FORMATS = [
    "header:\n- k\n- if k > 0: b[]\ncases: {count: 0..3, blank_line: before}\nlines: [x]\n"
    "values: {k b x: 0..2}\nrules: [x != k]",
    f"header: [t s]\ncases: {{count: t, label: 'k.'}}\nlines: [x]\nvalues: {{t x: 1..3, s: {TEXT}}}",
    "lines:\n- n-k% a[n]\n- r[2]: b\nvalues: {n: 0..2, k: -1..1, a b: {integer: -11..2000, digits: 2}}",
    "lines:\n- r[until 0/0]: a/b\n- s.x, t\nvalues: {a b: 0..1, x: 0.0..0.2, s t: {chars: a#, length: 1..2}}",
    "lines:\n- n s\n- t\nvalues: {n: 0..1, s t: {pattern: '(a[^a]|#)*'}}",
    "lines:\n- rows[until EOF]: a[]\nvalues: {a: 0..2}",
    "lines:\n- rows[until 0]: a[until 0]\n- b[]\nvalues: {a b: 0..2}",
    "lines:\n- rows[until 0 0]: x\n- b[until 1]\nvalues: {x: 0..1, b: {decimal: 0..2, places: 0..1}}",
    f"cases: {{until: EOF, blank_line: between}}\nlines: [s]\nvalues: {{s: {TEXT}}}",
    f"cases: {{until: 0, blank_line: after}}\nlines:\n- rows[2]: s\nvalues: {{s: {TEXT}}}",
    f"cases: {{until: 0 0, blank_line: before}}\nlines: [n s]\nvalues: {{n: 0..1, s: {TEXT}}}",
    f"cases: {{count: 0..3, label: 'k.'}}\nlines:\n- s\n- n\n- a[n]\n- t\nvalues: {{n a: 0..2, s t: {TEXT}}}",
    "cases: {until: 0 0, blank_line: between}\nlines:\n- k a[k]\nvalues: {k a: 0..2}",
    "lines:\n- h w\n- g[h]: s\n- ''\n- m[h]: x[w]\nvalues: {h w x: 0..2, s: {chars: a0, length: w}}",
    "lines:\n- n\n- g[n]: x[2]\n- y\nvalues: {n x: 0..3, y: 0..2**n//n}\nrules: [distinct(g), sorted(g)]",
    "lines:\n- n\n- r[n]: a b\nvalues: {n a b: 1..4}\n"
    "rules:\n- distinct(a-b)\n- permutation(a)\n- a != b or a < 3",
]


def mutants(data, rng):
    yield data
    for _ in range(25):
        at = rng.randrange(len(data) + 1)
        yield data[:at] + rng.choice(JUNK) + data[at + rng.choice((0, 1, 1, 2)) :]
    for pattern in (rb"(\S+)", rb"(.*\n)"):
        pieces = re.split(pattern, data)
        for _ in range(8 if len(pieces) > 1 else 0):
            changed = list(pieces)
            changed[rng.randrange(1, len(pieces), 2)] = rng.choice([b"", *pieces[1::2]]) * rng.choice(
                (1, 1, 2)
            )
            yield b"".join(changed)


def attempt(function, refusals):
    try:
        return function()
    except refusals:
        return None


@pytest.mark.parametrize("spec", [*FORMATS, *ODD_FORMATS], ids=lambda spec: spec[:30])
def test_the_validator_and_the_reader_agree_on_damaged_files(spec, rounds=8):
    contract, rng, module = contract_of(spec), Random(0), {"__name__": "validator"}
    exec(validator_source(contract, None), module)

    def validate(data):
        module["read_file"](module["StrictFile"](data))
        return True

    def compare(data):
        strict = attempt(lambda: read(contract, data, strict=True), InputError)
        assert bool(attempt(lambda: validate(data), (module["Invalid"], ArithmeticError))) == (
            strict is not None
        ), data
        assert strict is None or write(contract, strict) == data
        if (lenient := attempt(lambda: read(contract, data, strict=False), InputError)) is not None:
            assert clean(contract, data) == write(contract, lenient), data
        return strict is not None

    verdicts = set()
    for _ in range(rounds):
        count = rng.randint(1, min(3, contract.max_cases or 3))
        cases = generate(contract, rng, size=4, magnitude=rng.choice((2, None)), cases=count)
        verdicts.update(map(compare, mutants(write(contract, cases), rng)))
    assert verdicts == {True, False}


def test_the_validator_runs_alone_and_calls_the_check(tmp_path):
    source = validator_source(contract_of("pieces"), ("rules", "legal"))
    ast.parse(source, feature_version=(3, 9))
    (tmp_path / "validate.py").write_text(source)
    (tmp_path / "rules.py").write_text(
        "def legal(case):\n    return 'a corner' if case['black_col'] == 6 else None\n"
    )

    def run(data):
        done = subprocess.run(
            [sys.executable, "-S", "validate.py"], input=data, cwd=tmp_path, capture_output=True
        )
        return done.returncode, done.stderr.decode().strip()

    sample = sample_of("pieces")
    assert run(sample) == (42, "")
    assert run(sample.replace(b"R 6", b"R 11")) == (43, "line 3: row: 11 is out of range")
    assert run(sample.replace(b"3 1 5", b"3 1 6")) == (43, "line 11: case 2: a corner")
