from collections import Counter

import pytest

from ojharness.judging.legality import Legality
from ojharness.model import Problem
from ojharness.search.strategies.draws import Draws
from ojharness.search.strategies.oracle_limits import OracleLimit
from ojharness.search.strategies.size_schedule import SIZES, SizeSchedule, SizeStep
from ojharness.search.strategy import Observation, Outcome, Reaction
from ojharness.suites.inputs.generators import GeneratorCall
from tests.contract.specs import contract_of

LEGALITY = Legality(None, None, (), ((),))
DEFAULT = GeneratorCall("default", LEGALITY, sized=True)
FUNCTION = GeneratorCall("random", LEGALITY, is_function=True, sized=True)
UNSIZED = GeneratorCall("fixed", LEGALITY, is_function=True)


def schedule_of(layout="array", calls=(DEFAULT,), seed=1):
    return SizeSchedule.of(Problem("p", input=contract_of(layout)), list(calls), seed)


def scales(schedule, count):
    return [schedule.scale(schedule.step(index)) for index in range(count)]


@pytest.mark.parametrize(("layout", "turns"), [("array", 24), ("arrays with a total", 3)])
def test_it_opens_with_each_small_size_in_order(layout, turns):
    opening = scales(schedule_of(layout), 8 * turns)
    assert [scale.size for scale in opening] == [size for size in SIZES[:8] for _ in range(turns)]
    assert opening[0].magnitude == 2
    assert {scale.magnitude for scale in opening} == {2, 10, 100, 10_000, 10**6, None}


def test_it_then_climbs_quickly_to_the_full_size_and_stays_mostly_small():
    sizes = [scale.size for scale in scales(schedule_of(), 3000)][8 * 24 :]
    assert sizes[:24:2] == list(SIZES[8:])
    is_small = Counter(size in SIZES[:8] for size in sizes[100:])
    assert 0.01 < is_small[False] / is_small.total() < 0.05
    assert None in sizes[100:]


def test_the_full_size_is_the_first_that_the_contract_cannot_pass():
    schedule = schedule_of("lines:\n- n\n- a[n]\nvalues: {n: 1..40, a: 0..1}")
    assert {scale.size for scale in scales(schedule, 1000)} == {1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, None}


def test_a_contract_without_sizes_varies_only_its_magnitude():
    found = scales(schedule_of("a+b"), 200)
    assert {scale.size for scale in found} == {None}
    assert len({scale.magnitude for scale in found}) == 6


def test_a_file_at_the_full_size_often_gives_its_whole_total_to_one_case():
    found = scales(schedule_of("arrays with a total"), 2000)
    assert {scale.one_case for scale in found if scale.size is None} == {False, True}
    assert not any(scale.one_case for scale in found if scale.size)


def test_generators_take_turns_each_on_its_own_scale():
    schedule = schedule_of(calls=(DEFAULT, FUNCTION, UNSIZED))
    assert [schedule.step(index).call for index in range(6)] == [0, 1, 2, 0, 1, 2]
    assert [scale.share for scale in scales(schedule, 18)[1::3]] == [0, 0.2, 0.4, 0.6, 0.8, 1]
    assert {schedule.step(index) for index in range(2, 90, 3)} == {SizeStep(2)}


def test_a_file_depends_only_on_the_seed_and_its_index():
    def plan(seed, indices):
        schedule = schedule_of(seed=seed)
        return {index: (schedule.step(index), schedule.seed_of(index)) for index in indices}

    assert plan(1, range(500)) == plan(1, reversed(range(500))) != plan(2, range(500))
    assert len({seed for _, seed in plan(1, range(500)).values()}) == 500


@pytest.mark.parametrize(
    ("step", "cases", "limit"),
    [
        (SizeStep(0, 9, 5), 1, OracleLimit(0, size=9)),
        (SizeStep(0, 2, 3), 1, OracleLimit(0, magnitude=3)),
        (SizeStep(0, 9, 5), 600, OracleLimit(0, size=9, cases=20)),
        (SizeStep(0, 0, 0), 1, None),
    ],
)
def test_what_a_slow_brute_force_teaches(step, cases, limit):
    assert OracleLimit.above(step, cases, schedule_of("arrays with a total")) == limit


def test_draws_go_on_below_the_size_that_was_too_much():
    schedule = schedule_of()
    draws = Draws(schedule, brute_force="brute.py")
    draws.propose()
    number = next(index for index in range(1000) if SIZES[schedule.step(index).size] == 20)
    assert draws.observe(Observation(number, Outcome.TOO_MUCH_FOR_ORACLE, cases=1)) is Reaction.RETRY
    again = draws.propose()
    assert again.numbers.start == number
    proposed = {SIZES[schedule.step(index).size] for index in range(number, 2000) if again.proposal(index)}
    assert max(proposed) == 15
    assert draws.notes() == ["brute.py is too slow at size 20, so the search stayed at or below size 15"]
