from operator import methodcaller

import pytest

from ojharness.judging.context import WorkerSetup
from ojharness.model import Problem
from ojharness.scheduling.local import LocalPool
from ojharness.scheduling.pool import InlinePool
from ojharness.search.candidate import Outcome
from ojharness.search.jobs import make_inputs
from tests.scheduling.shuffled import ShuffledPool

SETUP = WorkerSetup(Problem("p"), None, ())


@pytest.mark.parametrize("open_pool", [lambda: InlinePool(SETUP.open_here()), lambda: LocalPool(SETUP, 1)])
def test_a_job_gets_its_keywords(open_pool):
    with open_pool() as pool:
        seen = pool.call(make_inputs, [methodcaller("close")], seconds=60, matchup=None)
    assert [one.outcome for one in seen] == [Outcome.NO_MORE]


def test_map_keeps_the_order_in_which_jobs_were_given():
    with ShuffledPool(SETUP.open_here(), 3) as pool:
        assert list(pool.map(lambda _, x: 2 * x, zip(range(50)))) == list(range(0, 100, 2))


def test_a_jobs_exception_reaches_only_the_caller_that_asks_for_it():
    with InlinePool(SETUP.open_here()) as pool:
        bad, good = pool.submit(lambda _: 1 // 0), pool.submit(lambda _: 7)
        assert pool.result_of(good) == 7
        with pytest.raises(ZeroDivisionError):
            pool.result_of(bad)


def test_the_rest_of_a_map_that_failed_reaches_nobody():
    with InlinePool(SETUP.open_here()) as pool:
        with pytest.raises(ZeroDivisionError):
            list(pool.map(lambda _, x: 1 // x, zip(range(3))))
        assert (pool.submit(lambda _: 7), 7) == pool.next_done()
