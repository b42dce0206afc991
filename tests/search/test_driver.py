"""The driver, with scripted strategies and two real programs. A file is one number."""

import pytest

from ojharness.judging.context import WorkerSetup
from ojharness.judging.legality import Legality
from ojharness.model import Problem, Verdict
from ojharness.search.differential import ProgramPair, blank_test
from ojharness.search.driver import Driver
from ojharness.search.strategy import ENDLESS, Outcome, Proposal, Reaction, Round, Strategy
from ojharness.search.tally import Budget
from ojharness.suites.inputs.generators import GeneratedFile
from tests.contract.specs import contract_of
from tests.execution.harness import sandbox_at, source_of
from tests.scheduling.shuffled import ShuffledPool

PROBLEM = Problem("echo", input=contract_of("lines: [n]\nvalues: {n: 0..999}"))
ORACLE = "n = int(input())\nassert n != 666\nprint(n)"
SUBMISSION = "n = int(input())\nprint(0 if n % 10 == 7 else n)"
POOLS = [(1, 0), (2, 1), (5, 2), (5, 3)]  # Sizes, and seeds for the order in which jobs end.


class Listed(Strategy):
    """Proposes the given rounds of values, and reports whatever goes wrong."""

    def __init__(self, *rounds, **options):
        self.rounds, self.options, self.seen = list(rounds), options, []

    def propose(self):
        if not self.rounds:
            return None
        self.values = values = self.rounds.pop(0)
        return Round(range(len(values)), lambda number: proposal(values[number], **self.options))

    def observe(self, observation):
        self.seen.append((self.values[observation.number], observation.outcome))
        return Reaction.REPORT if observation.evidence else Reaction.GO_ON

    @property
    def values_seen(self):
        return [value for value, _ in self.seen]


def proposal(value, **options):
    if value == "skip":
        return None
    file = None if value == "end" else GeneratedFile(b"%d\n" % value)
    return Proposal(lambda context: file, "the list", Legality.of_any_group(PROBLEM), **options)


@pytest.fixture(scope="module")
def context():
    context = WorkerSetup(PROBLEM, None, (), sandbox_at()).open_here()
    yield context
    context.close()


@pytest.fixture(scope="module")
def pair():
    return ProgramPair(source_of("python", SUBMISSION), source_of("python", ORACLE), blank_test(PROBLEM))


@pytest.fixture(params=POOLS, ids=str)
def pool(request, context):
    return ShuffledPool(context, *request.param)


def test_failures_come_in_the_order_of_the_round_and_the_search_goes_on_after_each(pool, pair):
    strategy = Listed(range(30))
    driver = Driver(pool, [strategy])
    for failing in (7, 17, 27):
        report = driver.next_report(pair, Budget())
        assert (report.evidence.verdict, report.evidence.input) == (Verdict.WA, b"%d\n" % failing)
        assert driver.tally.files == failing + 1
        assert pool.is_idle and not driver.is_complete
    assert driver.next_report(pair, Budget()) is None
    assert driver.is_complete and strategy.values_seen == list(range(30))
    assert pool.most_at_once == pool.size


def test_a_budget_of_files_is_exact_and_can_be_extended(pool, pair):
    strategy = Listed(range(ENDLESS))
    driver = Driver(pool, [strategy])
    assert driver.next_report(pair, Budget(files=5)) is None
    assert strategy.values_seen == [0, 1, 2, 3, 4] and not driver.is_complete
    assert driver.next_report(pair, Budget(files=8)).number == 7


def test_a_budget_of_time_ends_an_endless_round(pool):
    class Endless(Strategy):
        def propose(self):
            return Round(range(ENDLESS), lambda number: proposal(1))

        def observe(self, observation):
            return Reaction.GO_ON

    driver = Driver(pool, [Endless()], batch_s=0.01)
    assert driver.next_report(None, Budget(seconds=0.05)) is None
    assert driver.tally.seconds >= 0.05 and not driver.is_complete


def test_strategies_take_turns_by_the_round(pool, pair):
    first, second = Listed([1, 2], [37]), Listed([17], [47])
    driver = Driver(pool, [first, second])
    reports = iter(lambda: driver.next_report(pair, Budget()), None)
    assert [report.evidence.input for report in reports] == [b"17\n", b"37\n", b"47\n"]


def test_a_strategy_can_steer_by_what_it_has_seen(pool, pair):
    class Doubling(Listed):
        def observe(self, observation):
            reaction = super().observe(observation)
            self.rounds.append([2 * self.values[0] + 1])
            return reaction

    strategy = Doubling([0])
    assert Driver(pool, [strategy]).next_report(pair, Budget()).evidence.input == b"7\n"
    assert strategy.values_seen == [0, 1, 3, 7]


def test_nothing_after_a_retry_is_seen_or_counted(pool, pair):
    class Wary(Listed):
        def observe(self, observation):
            reaction = super().observe(observation)
            return Reaction.RETRY if self.values_seen[-1] == 3 else reaction

    strategy = Wary([1, 2, 3, 7, 17], [4])
    driver = Driver(pool, [strategy])
    assert driver.next_report(pair, Budget()) is None
    assert strategy.values_seen == [1, 2, 3, 4]
    assert (driver.tally.files, driver.tally.retries) == (3, 1)


def test_each_outcome_is_told_apart(pool, pair):
    strategy = Listed([1, 7, "skip", 1007, 666, 12345, "end", 2])
    driver = Driver(pool, [strategy])
    while driver.next_report(pair, Budget(most_bytes=5)):
        pass
    assert strategy.seen == [
        (1, Outcome.PASSED),
        (7, Outcome.FAILED),
        ("skip", Outcome.SKIPPED),
        (1007, Outcome.ILLEGAL),  # The submission fails on it, but that is no counterexample.
        (666, Outcome.FAULT),
        (12345, Outcome.SKIPPED),
        ("end", Outcome.NO_MORE),
    ]
    assert (driver.tally.files, driver.tally.proposed) == (2, 6)


@pytest.mark.parametrize(("always", "outcome"), [(False, Outcome.PASSED), (True, Outcome.ILLEGAL)])
def test_a_file_that_passes_is_validated_only_on_request(context, pair, always, outcome):
    strategy = Listed([1000], validate_always=always)
    Driver(ShuffledPool(context, 1), [strategy]).next_report(pair, Budget())
    assert strategy.seen == [(1000, outcome)]


def test_without_programs_files_are_made_and_validated(pool):
    strategy = Listed([7, 1000])
    report = Driver(pool, [strategy]).next_report(None, Budget())
    assert strategy.seen == [(7, Outcome.MADE), (1000, Outcome.ILLEGAL)]
    assert "the list made an illegal input" in report.evidence.message
