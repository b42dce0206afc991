"""What a report says of a large input, `gen` takes as pins."""

import pytest

from ojharness.commands.stress.describe import shape_of
from ojharness.contract import read
from tests.contract.specs import contract_of
from tests.support import judge, write

pytestmark = pytest.mark.usefixtures("here")

LIST = "lines:\n- n\n- a[n]\nvalues: {n: 1..99, a: 1..1e9}"
TREE = "lines:\n- n\n- e[n-1]: u v\nvalues: {n: 1..99, u v: 1..n}\nrules: ['tree(e, n)']"
BITS = "lines: [s]\nvalues: {s: {chars: '01', length: 1..200}}"
ROWS = "lines:\n- n\n- rows[n]: k a[k]\nvalues: {n: 1..99, k: 1..5, a: 1..9}"


def gen(spec, *words):
    write({"p.yaml": "input:\n  " + spec.replace("\n", "\n  ")})
    return judge("gen", "p.yaml", *words, "--seed", 1)


@pytest.mark.parametrize(
    ("spec", "pins"),
    [
        (LIST, "n=50 a.shape=increasing"),
        (LIST, "n=50 a.shape=two-values"),
        (TREE, "n=50 e.shape=star"),
        (TREE, "n=50 e.shape=path"),
        (BITS, "len(s)=101"),
    ],
)
def test_the_pins_that_made_a_file_are_read_off_it(spec, pins):
    assert shape_of(contract_of(spec), gen(spec, *pins.split()).out.encode(), None) == pins


def test_no_shape_is_named_that_a_pin_would_refuse():
    data = b"30\n" + b"2 1 2\n" * 30
    assert gen(ROWS, *shape_of(contract_of(ROWS), data, None).split()).code == 0


def test_a_word_of_one_letter_is_made_again():
    pins = shape_of(contract_of(BITS), b"1" * 60 + b"\n", None).split()
    [case] = read(contract_of(BITS), gen(BITS, *pins).out.encode(), strict=True)
    assert (len(case["s"]), len(set(case["s"]))) == (60, 1)


def test_a_length_that_no_word_has_is_refused():
    outcome = gen(BITS, "len(s)=201")
    assert outcome.code == 2
    assert "cannot pin 'len(s)=201': the word is" in outcome.err
