"""Every pin that a report prints is taken by `stress` and `gen`, on written and inferred contracts."""

import shlex
import subprocess
from random import Random

import pytest

from ojharness.base.blobs import Blob
from ojharness.cli.dispatch import _parameters
from ojharness.commands.stress.describe import shape_of
from ojharness.commands.stress.widening import widening_of
from ojharness.contract import read
from ojharness.contract.generate.pin_checks import keeps_pins
from ojharness.contract.generate.shapes import mixing
from ojharness.contract.generate.shapes.recipe import Recipe
from ojharness.contract.generate.spans import extend, spans_in
from ojharness.inference.examples import Example
from ojharness.inference.inference import infer_drafts
from ojharness.inference.sources.pins import widen_to_include_pins
from ojharness.inference.spec_text import contract_of as contract_of_draft
from ojharness.judging.legality import Legality
from ojharness.reports.wording import for_a_shell
from ojharness.suites.inputs.contract_files import contract_file
from ojharness.suites.inputs.generators import GeneratorCall, Refused, Scale
from ojharness.suites.inputs.shaped import ShapedFile
from tests.contract.specs import FORMATS, contract_of
from tests.support import judge, write

pytestmark = pytest.mark.usefixtures("here")

WITH_TOTAL = "cases: {count: 1..50, total: {n: 100}}\nlines:\n- n\n- a[n]\nvalues: {n: 1..100, a: 1..1e9}"
CALLED_CASES = "cases: {count: 1..9}\nlines:\n- cases\n- a[cases]\nvalues: {cases: 1..60, a: 0..9}"
WRITTEN = {
    # Without a shape, no acyclic graph is drawn with more edges than it has pairs of nodes.
    **{name: name for name in FORMATS if name != "dependencies"},
    "an acyclic graph": FORMATS["dependencies"][0] + "  - simple(edges)\n",
    "a tight total": WITH_TOTAL,
    "a value called cases": CALLED_CASES,
    "values called shape and size": "lines:\n- size shape\n- a[size]\nvalues: {size: 1..99, shape a: 1..5}",
    "a tree": "lines:\n- n\n- e[n-1]: u v\nvalues: {n: 2..99, u v: 1..n}\nrules: ['tree(e, n)']",
    "a graph": "lines:\n- n m\n- e[m]: u v\nvalues: {n: 2..50, m: 1..99, u v: 1..n}\nrules: ['simple(e)']",
    "a grid": "lines:\n- h w\n- g[h]: s\nvalues: {h w: 1..40, s: {chars: '.#', length: w}}",
    "digits": "cases: {count: 1..9}\nlines: [s]\nvalues: {s: {chars: '01', length: 1..200}}",
    "a fixed list": "lines:\n- a[30]\nvalues: {a: 1..9}",
    "an open list": "lines:\n- a[]\nvalues: {a: 0.00..9.00}\nrules: ['1 <= len(a) <= 80']",
    "open words": "lines:\n- s[]\nvalues: {s: {chars: a-z, length: 1..30}}\nrules: ['1 <= len(s) <= 80']",
    "a pattern": "lines: [s]\nvalues: {s: {pattern: '[a-c]{1,60}x'}}",
    "odd tags": "lines:\n- q\n- ops[q]:\n    '*': x\n    '?': x\n    ',': x\nvalues: {q: 1..70, x: 1..9}",
}
SAMPLES = {
    "a list": ["3\n4 9 2\n", "2\n15 7\n"],
    "cases": ["2\n4\n8 3 8 9\n3\n5 6 7\n"],
    "a word": ["abcab\n", "zz\n"],
    "cases of words": ["3\nabcab\nzz\nhello\n"],
    "a grid": ["2 3\n.#.\n..#\n", "3 4\n#...\n.#..\n...#\n"],
    "a tree": ["5\n1 2\n1 3\n3 4\n3 5\n", "4\n2 1\n2 3\n4 2\n", "6\n1 6\n2 6\n3 2\n4 3\n5 1\n"],
    "a graph": ["4 5\n1 2\n2 3\n3 4\n1 4\n1 3\n", "5 6\n1 2\n1 3\n2 3\n3 4\n4 5\n2 5\n", "3 2\n1 2\n2 3\n"],
    "ranges": ["5 3\n7 12 3 40 9\n1 5\n2 3\n4 4\n", "3 2\n20 1 6\n1 3\n2 2\n"],
    "distinct values": ["9\n1 3 4 7 9 12 15 17 20\n", "8\n2 3 5 8 10 11 14 19\n", "6\n1 2 6 13 16 18\n"],
    "a permutation": ["5\n3 1 5 2 4\n", "7\n7 2 4 1 6 3 5\n", "4\n2 4 1 3\n"],
    "an open list": ["4 9 2 7 7\n", "15 7\n", "3 3 8\n"],
    "decimals": ["2\n0.50 1.25\n", "3\n2.75 0.10 3.00\n"],
}


def draft_of(samples):
    files = [text.encode() if isinstance(text, str) else text for text in samples]
    return infer_drafts([Example(f"{at}.in", Blob.of(one), len(one)) for at, one in enumerate(files)]).drafts[
        0
    ]


def call_of(contract, pins):
    return GeneratorCall("default", Legality(contract, None, (), ()), args=tuple(pins.items()))


def made(contract, pins, seed=0, recipe=None):
    scale = Scale(recipe.size if recipe else None)
    return contract_file(None, call_of(contract, pins), seed, scale, recipe).data


def descriptions(contract, seed, count=12):
    """What a report says of some files in shapes: with their recipes, and from their bytes alone."""
    rng, classics = Random(seed), list(mixing.classics(contract, against_hashes=True))
    mixtures = [mixing.mixed(contract, rng, against_hashes=True) for _ in range(count)]
    for shapes in [(), *rng.sample(classics, min(count, len(classics))), *mixtures]:
        recipe = Recipe(shapes, rng.choice((3, 30, 100)), 3000)
        try:
            data = made(contract, {}, seed, recipe)
        except Refused:
            continue
        yield shape_of(contract, data, ShapedFile(call_of(contract, {}), recipe, seed))
        yield shape_of(contract, data, None)


def pasted(printed):
    """The pins that a real shell makes of some words, where a `*` or a `?` would match a file."""
    write({"ops.shape=only-x": ""})
    script = f"set -- {printed}; printf '%s\\n' \"$@\""
    words = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert words == shlex.split(printed)
    return _parameters(words)


def assert_kept(contract, pins):
    cases = read(contract, made(contract, pins), strict=True)
    assert keeps_pins(contract, cases, pins), pins
    return cases


@pytest.mark.parametrize("name", WRITTEN)
def test_the_description_of_an_input_is_taken_by_its_written_contract(name):
    contract = contract_of(WRITTEN[name])
    printed = set(descriptions(contract, seed=1))
    assert any(printed)
    for description in sorted(filter(None, printed)):
        assert_kept(contract, pasted(for_a_shell(description)))


def advice_for(draft, samples):
    spans = {}
    for text in samples:
        contract, data = contract_of_draft(draft), text.encode() if isinstance(text, str) else text
        extend(spans, spans_in(contract, read(contract, data, strict=False)))
    return widening_of(draft, spans, {}, "")


@pytest.mark.parametrize("name", SAMPLES)
def test_the_description_of_a_larger_input_is_taken_by_the_guesses_from_the_samples(name):
    draft = draft_of(SAMPLES[name])
    advice = advice_for(draft, SAMPLES[name])
    wider = {pin.partition("=")[0]: "2..100" for pin in advice.sizes + advice.cases}
    printed = set(descriptions(contract_of_draft(widen_to_include_pins(draft, wider)), seed=2, count=6))
    assert any(printed)
    for description in sorted(filter(None, printed)):
        pins = pasted(for_a_shell(description))
        assert_kept(contract_of_draft(widen_to_include_pins(draft, pins)), pins)


@pytest.mark.parametrize("name", SAMPLES)
def test_each_way_to_widen_gives_wider_inputs(name):
    draft = draft_of(SAMPLES[name])
    advice = advice_for(draft, SAMPLES[name])
    assert advice.sizes
    for words in filter(None, (advice.sizes, advice.values, advice.cases)):
        pins = pasted(shlex.join(words))
        contract = contract_of_draft(widen_to_include_pins(draft, pins))
        spans = spans_in(contract, assert_kept(contract, pins))
        if words is advice.values:
            for seed in range(1, 9):
                extend(spans, spans_in(contract, read(contract, made(contract, pins, seed), strict=True)))
        assert all(spans[name][1] >= (10**8 if words is advice.values else 1000) for name in pins), spans


def gen(spec, *words):
    write({"p.yaml": "input:\n  " + spec.replace("\n", "\n  ")})
    return judge("gen", "p.yaml", *words, "--seed", 1)


@pytest.mark.parametrize(
    ("pins", "count"),
    [
        ("cases=37", 37),
        ("cases=min", 1),
        ("cases=max", 50),
        ("cases=max n=10", 10),
        ("cases=5..80 cases.shape=many", 50),
        ("cases=2..9 --cases 4", 4),
    ],
)
def test_the_number_of_cases_is_pinned_within_the_totals(pins, count):
    assert (
        len(read(contract_of(WITH_TOTAL), gen(WITH_TOTAL, *pins.split()).out.encode(), strict=True)) == count
    )


@pytest.mark.parametrize(
    ("pins", "cause"),
    [
        ("cases=51", "cannot pin 'cases=51': a file holds 1..50"),
        ("cases=few", "cannot pin 'cases=few': a file holds 1..50"),
        ("cases=11 n=10", "at most 10, since the total of n is at most 100"),
        ("cases=3 --cases 4", "cases=3 contradicts"),
        ("case=3", "cases"),
    ],
)
def test_a_number_of_cases_that_cannot_be_is_refused(pins, cause):
    outcome = gen(WITH_TOTAL, *pins.split())
    assert outcome.code == 2
    assert cause in outcome.err


def test_a_value_called_cases_keeps_its_pin():
    cases = read(contract_of(CALLED_CASES), gen(CALLED_CASES, "cases=40").out.encode(), strict=True)
    assert {case["cases"] for case in cases} == {40}


def test_stress_stretches_a_guessed_number_of_cases():
    code = "t = int(input())\nwhile t > 300: pass\nprint('3\\n' * t)\n"
    write({"t/1.in": SAMPLES["cases"][0], "t/1.out": "3\n3\n", "s.py": code})
    flags = ["--seed", 1, "--files", 3, "--time-limit", 0.3, "--shrink-time", 1, "-j", 1, "--json"]
    outcome = judge("stress", "t", "s.py", "cases=1000", *flags)
    assert outcome.found["verdict"] == "TLE"
    assert outcome.json["searched"]["cases"].endswith("..1000")
