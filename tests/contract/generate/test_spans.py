"""Measuring cases, against a plain walk over every value."""

from random import Random

import pytest

from ojharness.contract import read, write
from ojharness.contract.analysis.places import places
from ojharness.contract.generate.case_counts import pinned_counts, value_pins
from ojharness.contract.generate.generator import generate
from ojharness.contract.generate.pins import parse_pins
from ojharness.contract.generate.spans import extend, spans_in
from ojharness.contract.language.expressions import TAG
from ojharness.contract.language.tree import Array, Field
from tests.contract.specs import FORMATS, contract_of


def measured(spec, text):
    contract = contract_of(spec)
    return spans_in(contract, read(contract, text.encode(), strict=True))


@pytest.mark.parametrize("name", FORMATS)
def test_each_number_is_measured_and_each_span_is_a_pin(name):
    contract = contract_of(name)
    cases = generate(contract, Random(1), size=6)[:20]
    spans, numbers = spans_in(contract, cases), {}
    cases = read(contract, write(contract, cases), strict=True)
    assert spans == spans_in(contract, cases)
    for case in cases:
        for node, holder, key, _ in places(contract.body, case, {}):
            if isinstance(node, Field | Array) and node.name != TAG and node.domain.symbol.kind != "word":
                numbers.setdefault(node.name, []).extend(
                    holder[key] if type(node) is Array else [holder[key]]
                )
    assert {
        name: (min(values), max(values)) for name, values in numbers.items() if values
    }.items() <= spans.items()
    pins = {name: f"{low}..{high}" for name, (low, high) in spans.items()}
    assert len(parse_pins(contract, value_pins(contract, pins).items())) == len(pins) - ("cases" in pins)
    assert len(cases) in (pinned_counts(contract, pins) or [len(cases)])


def test_lengths_go_by_the_names_that_pin_them():
    spec = (
        "cases: {count: 1..9}\nlines:\n- s\n- a[]\n- w[]\nvalues: {s w: {chars: a-z, length: 1..9}, a: 0..9}"
    )
    assert measured(spec, "2\nabc\n4 5\nx yy zzzz\nb\n7\nqq\n") == {
        "cases": (2, 2),
        "len(s)": (1, 3),
        "len(a)": (1, 2),
        "a": (4, 7),
        "len(w)": (1, 3),
        "w": (1, 4),
    }


def test_a_value_called_cases_is_not_the_number_of_cases():
    assert measured("cases: {count: 1..9}\nlines: [cases]\nvalues: {cases: 0..99}", "2\n40\n50\n") == {
        "cases": (40, 50)
    }


def test_extending_keeps_both_ends():
    spans = {"n": (3, 5), "a": (0, 9)}
    extend(spans, {"n": (1, 4), "a": (2, 11), "k": (7, 7)})
    assert spans == {"n": (1, 5), "a": (0, 11), "k": (7, 7)}
