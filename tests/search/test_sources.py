"""Sources of inputs: what they propose, with no program run, and then in a whole search."""

import textwrap
from collections import Counter

import pytest

from ojharness import search
from ojharness.judging.legality import Legality
from ojharness.model import Problem
from ojharness.search import phases
from ojharness.search.candidate import Observation, Outcome
from ojharness.search.corpus import Corpus
from ojharness.search.matchup import Goal
from ojharness.search.sources.draws import Draws
from ojharness.search.sources.shapes import shapes_at_each_size
from ojharness.search.tuning import TUNING
from ojharness.suites.inputs.generators import GeneratorCall
from tests.contract.specs import contract_of
from tests.support import judge, write


def call_of(layout="array", name="default", **options):
    legality = Legality.of_any_group(Problem("p", input=contract_of(layout)))
    return GeneratorCall(name, legality, **{"sized": True} | options)


def scales(draws, count, outcome_of=lambda scale: Outcome.PASSED, cases=1):
    found = []
    for _ in range(count):
        candidate = draws.propose()
        found.append(candidate.make.keywords["scale"])
        draws.observe(candidate, Observation(outcome_of(found[-1]), cases=found[-1].most_cases or cases))
    return found


@pytest.mark.parametrize("layout", ["array", "arrays with a total"])
def test_draws_open_with_each_small_size_in_order(layout):
    opening = scales(Draws([call_of(layout)], 1), 24)
    assert [scale.size for scale in opening] == [size for size in TUNING.small_sizes for _ in range(3)]
    assert opening[0].magnitude == 2
    assert {scale.magnitude for scale in opening} == {2, 10, 100, 10_000, 10**6, None}


def test_draws_then_stay_mostly_small_and_end_at_the_contracts_largest_size():
    sizes = Counter(
        scale.size
        for scale in scales(Draws([call_of("lines:\n- n\n- a[n]\nvalues: {n: 1..40, a: 0..1}")], 1), 1000)
    )
    assert set(sizes) == {1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, None}
    assert 800 < sum(sizes[size] for size in TUNING.small_sizes) < 950


def test_a_contract_without_sizes_varies_only_its_magnitude():
    found = scales(Draws([call_of("a+b")], 1), 200)
    assert ({scale.size for scale in found}, len({scale.magnitude for scale in found})) == ({None}, 6)


def test_generators_take_turns_each_on_its_own_scale():
    calls = [
        call_of(),
        call_of(name="random", is_function=True),
        call_of(name="fixed", is_function=True, sized=False),
    ]
    found = scales(Draws(calls, 1), 18)
    assert [scale.share for scale in found[1::3]] == [0, 0.2, 0.4, 0.6, 0.8, 1]
    assert {(scale.size, scale.share) for scale in found[2::3]} == {(None, None)}
    assert {scale.size for scale in found[::3]} == {1, 2}


def test_draws_follow_their_seed():
    def seeds(seed):
        draws = Draws([call_of()], seed)
        return [draws.propose().make.keywords["seed"] for _ in range(500)]

    assert seeds(1) == seeds(1) != seeds(2)
    assert len(set(seeds(1))) == 500


@pytest.mark.parametrize("miss", [Outcome.REPEAT, Outcome.BEYOND_ORACLE])
def test_a_scale_that_gives_nothing_is_seldom_drawn(miss):
    found = scales(
        Draws([call_of("a+b")], 1), 1000, lambda scale: miss if scale.magnitude == 2 else Outcome.PASSED
    )
    assert 0 < sum(scale.magnitude == 2 for scale in found) < 40


def test_files_get_fewer_cases_until_they_are_accepted():
    draws = Draws([call_of("arrays with a total")], 1)
    found = scales(draws, 5, lambda scale: Outcome.REFUSED, cases=640)
    assert [scale.most_cases for scale in found] == [None, 80, 10, 2, 1]


def test_shapes_that_were_slow_go_to_the_full_size_and_refused_ones_do_not():
    corpus = Corpus(minds_times=True)
    small, *_, full = shapes_at_each_size(call_of(), corpus, 1, Goal())
    tried = [small.propose() for _ in range(9)]
    for number, candidate in enumerate(tried):
        outcome = Outcome.REFUSED if number == 1 else Outcome.PASSED
        corpus.add(candidate, Observation(outcome, b"%d" % number, 1, cpu_s=1.0 if number == 8 else 0.001))
    proposed = [full.propose().shaped.recipe for _ in range(3)]
    assert [one.shapes for one in proposed] == [tried[number].shaped.recipe.shapes for number in (0, 8, 2)]
    assert {one.size for one in proposed} == {None}


def test_the_source_in_the_explanation_finds_a_fault(here, monkeypatch):
    """A new source can be tried alone in the same way."""
    example, names = search.__doc__.partition("a known input:\n")[2].partition("\n   `propose`")[0], globals()
    exec(textwrap.dedent(example), names)  # In this module, so that its function pickles.

    def only_the_example(setup, plan, calls, corpus, rare):
        return [names["DoubledLines"](setup.legality, corpus, plan.seed)]

    monkeypatch.setattr(phases, "small_sources", only_the_example)
    write(
        {
            "p.yaml": "input: {cases: {until: EOF}, lines: [x], values: {x: 0..1e9}}\n",
            "p/1.in": "5\n7\n",
            "p/1.ans": "2\n",
            "right.py": "print(len(open(0).readlines()))",
            "wrong.py": "print(len(set(open(0))))",
        }
    )
    outcome = judge("stress", "p.yaml", "wrong.py", "--against", "right.py", "--files", 9, "--json")
    assert (outcome.found["input"], outcome.json["files"]) == ("0\n0\n", 1)
