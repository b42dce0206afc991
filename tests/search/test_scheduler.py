"""The scheduler, with scripted sources and two real programs. A file is one number, or given whole."""

from itertools import count
from random import Random

import pytest

from ojharness.judging.context import WorkerSetup
from ojharness.judging.legality import Legality
from ojharness.judging.testdata import blank_test
from ojharness.model import Limits, Problem, Verdict
from ojharness.search import jobs
from ojharness.search.candidate import Candidate, InputSource, Origin, Outcome
from ojharness.search.corpus import Corpus
from ojharness.search.matchup import Goal, Matchup, Programs, Trust
from ojharness.search.scheduler import Scheduler
from ojharness.search.tally import Budget
from ojharness.suites.inputs.generators import DrawTooSlow, GeneratedFile, Refused
from tests.contract.specs import contract_of
from tests.execution.harness import sandbox_at, source_of
from tests.scheduling.shuffled import ShuffledPool

PROBLEM = Problem("echo", input=contract_of("lines: [n]\nvalues: {n: 0..999}"))
LEGALITY = Legality.of_any_group(PROBLEM)
ANYTHING = Legality.of_any_group(Problem("anything"))
ORACLE = "n = int(input())\nassert n != 666\nprint(n)"
SUBMISSION = "n = int(input())\nprint(0 if n % 10 == 7 else n)"
POOLS = [(1, 0), (2, 1), (5, 2), (5, 3)]  # Sizes, and seeds for the order in which jobs end.


class Listed(InputSource):
    """Proposes the given values in order."""

    def __init__(self, values, share=1.0, legality=LEGALITY, **options):
        self.values, self.share, self.seen = iter(values), share, []
        self.origin = Origin("the list", legality, **options)

    def propose(self):
        value = next(self.values, None)
        return None if value is None else Candidate(lambda _: file_of(value), self.origin, tag=value)

    def observe(self, candidate, seen):
        self.seen.append((candidate.tag, seen.outcome))

    @property
    def values_seen(self):
        return [value for value, _ in self.seen]


def file_of(value):
    if value == "refused":
        raise Refused("the check", "no")
    if value == "slow":
        raise DrawTooSlow("the generator default took more than 30 s for one file")
    if value == "end":
        return None
    return GeneratedFile(value if isinstance(value, bytes) else b"%d\n" % value)


def matchup_of(submission=SUBMISSION, oracle=ORACLE, limits=PROBLEM.limits, is_brute=False, **goal):
    programs = Programs(
        source_of("python", submission), source_of("python", oracle), blank_test(PROBLEM), limits
    )
    return Matchup(programs, Trust(LEGALITY, is_brute), Goal(**goal))


def reports_of(scheduler, matchup, **budget):
    return [seen for _, seen in iter(lambda: scheduler.next_report(matchup, Budget(**budget)), None)]


@pytest.fixture(scope="module")
def context():
    context = WorkerSetup(PROBLEM, None, (), sandbox_at()).open_here()
    yield context
    context.close()


@pytest.fixture(params=POOLS, ids=str)
def pool(request, context):
    return ShuffledPool(context, *request.param)


def test_failures_come_in_order_and_the_search_goes_on_after_each(pool):
    source = Listed(range(30))
    scheduler = Scheduler(pool, [source], Corpus())
    for failing in (7, 17, 27):
        _, seen = scheduler.next_report(matchup_of(), Budget())
        assert (seen.evidence.verdict, seen.evidence.input) == (Verdict.WA, b"%d\n" % failing)
        assert scheduler.tally.files == failing + 1
        assert pool.is_idle and not scheduler.is_complete
    assert scheduler.next_report(matchup_of(), Budget()) is None
    assert scheduler.is_complete and source.values_seen == list(range(30))
    assert pool.most_at_once == pool.size


def test_a_budget_of_files_is_exact_and_can_be_extended(pool):
    source = Listed(count())
    scheduler = Scheduler(pool, [source], Corpus())
    assert scheduler.next_report(matchup_of(), Budget(files=5)) is None
    assert source.values_seen == [0, 1, 2, 3, 4] and not scheduler.is_complete
    assert scheduler.next_report(matchup_of(), Budget(files=8))[0].tag == 7


def test_a_budget_of_time_ends_an_endless_source(pool):
    scheduler = Scheduler(pool, [Listed(1 for _ in count())], Corpus())
    assert scheduler.next_report(matchup_of(), Budget(seconds=0.05)) is None
    assert scheduler.tally.seconds >= 0.05 and not scheduler.is_complete


def test_no_input_is_run_twice_whichever_source_repeats_it(pool, monkeypatch):
    runs, judge = [], jobs._judge
    monkeypatch.setattr(jobs, "_judge", lambda *given: runs.append(given[2].data) or judge(*given))
    sources = [Listed(number * step % 6 for number in range(40)) for step in (1, 5)]
    scheduler = Scheduler(pool, sources, Corpus())
    assert reports_of(scheduler, matchup_of(), files=20) == []
    assert sorted(runs) == [b"%d\n" % number for number in range(6)]
    assert (scheduler.tally.files, scheduler.tally.misses[Outcome.REPEAT]) == (6, 74)


def test_a_listed_input_is_run_even_if_it_is_a_repeat(pool):
    scheduler = Scheduler(pool, [Listed([7, 7], is_listed=True)], Corpus())
    assert len(reports_of(scheduler, matchup_of())) == 2


def test_a_source_that_only_repeats_itself_uses_up_a_budget_of_files(pool):
    scheduler = Scheduler(pool, [Listed(1 for _ in count())], Corpus())
    assert reports_of(scheduler, matchup_of(), files=5) == []
    assert scheduler.tally.files == 1


def turns_of(context, *sources):
    reports_of(Scheduler(ShuffledPool(context, 2), sources, Corpus()), None, files=240)
    return [len(source.seen) for source in sources]


def test_sources_get_turns_by_their_shares(context):
    assert turns_of(context, Listed(count(0, 2), share=3), Listed(count(1, 2))) == [180, 60]


def test_a_source_of_refused_inputs_and_one_of_large_inputs_get_few_turns(context):
    large = Listed((b"%d" % number + b" " * 200_000 for number in count()), legality=ANYTHING)
    small, refused, large = turns_of(context, Listed(count()), Listed("refused" for _ in count()), large)
    assert 8 < large < small / 4 and 8 < refused < small / 3


def test_what_one_source_finds_seeds_another_in_the_same_way_whatever_the_pool(pool, context):
    class Neighbours(Listed):
        def __init__(self, corpus):
            super().__init__(())
            self.corpus, self.rng = corpus, Random(1)

        def propose(self):
            seed = self.corpus.pick_passed(self.rng)
            self.values = iter([int(seed.read()) + 1] if seed else [])
            return super().propose()

    def history(pool):
        source = Neighbours(corpus := Corpus())
        _, seen = Scheduler(pool, [Listed([104]), source], corpus).next_report(matchup_of(), Budget(files=50))
        return seen.evidence.input, source.seen

    assert (found := history(pool))[0] == b"107\n"
    assert found == history(ShuffledPool(context, 1))


def test_each_outcome_is_told_apart(pool):
    source = Listed([1, 7, "refused", 1, 1007, 666, 12345, "end", 2])
    scheduler = Scheduler(pool, [source], Corpus())
    reports_of(scheduler, matchup_of(most_bytes=5))
    assert source.seen == [
        (1, Outcome.PASSED),
        (7, Outcome.FAILED),
        ("refused", Outcome.REFUSED),
        (1, Outcome.REPEAT),
        (1007, Outcome.ILLEGAL),  # The submission fails on it, but that is no counterexample.
        (666, Outcome.FAULT),
        (12345, Outcome.UNWANTED),
        ("end", Outcome.NO_MORE),
    ]
    assert (scheduler.tally.files, scheduler.tally.spent) == (2, 5)


def test_an_input_after_the_end_of_its_source_hides_no_twin(pool):
    scheduler = Scheduler(pool, [Listed(["end", 7]), Listed([1, 7])], Corpus())
    assert [seen.evidence.input for seen in reports_of(scheduler, matchup_of())] == [b"7\n"]


def test_a_withheld_input_is_never_run(pool):
    source = Listed([7, 17])
    [seen] = reports_of(Scheduler(pool, [source], Corpus()), matchup_of(withheld=(b"7\n",)))
    assert (seen.evidence.input, source.seen[0]) == (b"17\n", (7, Outcome.UNWANTED))


@pytest.mark.parametrize("size", [1, 3])
def test_what_was_too_much_for_the_oracle_spares_every_source(context, size):
    def values(*lengths):
        return [b"1 " * length + b"\n" for length in lengths]

    greedy = "words = input().split()\nb'1' * (len(words) > 20) * (1 << 33)\nprint(1)"
    matchup = matchup_of("print(1)", greedy, Limits(time_s=5), is_brute=True)
    answered = Listed(values(1, 2, 30, 31, 3), legality=ANYTHING)
    optional = Listed(values(4, 5, 6, 32), legality=ANYTHING, needs_answer=False)
    scheduler = Scheduler(ShuffledPool(context, size), [answered, optional], Corpus())
    assert reports_of(scheduler, matchup) == []
    assert [outcome for _, outcome in answered.seen[2:]] == [Outcome.BEYOND_ORACLE] * 2 + [Outcome.PASSED]
    assert (scheduler.oracle_limits.timeouts, scheduler.tally.files, scheduler.tally.answered) == (1, 7, 6)


@pytest.mark.parametrize(("always", "outcome"), [(False, Outcome.PASSED), (True, Outcome.ILLEGAL)])
def test_a_file_that_passes_is_validated_only_on_request(context, always, outcome):
    source = Listed([1000], validates_all=always)
    Scheduler(ShuffledPool(context, 1), [source], Corpus()).next_report(matchup_of(), Budget())
    assert source.seen == [(1000, outcome)]


def test_without_programs_files_are_made_and_validated(pool):
    made, illegal = reports_of(Scheduler(pool, [Listed([7, 1000])], Corpus()), None)
    assert (made.outcome, made.data, illegal.outcome) == (Outcome.MADE, b"7\n", Outcome.ILLEGAL)
    assert "the list made an illegal input" in illegal.evidence.message


def test_what_was_run_ahead_is_run_again_once_the_matchup_changes(pool):
    scheduler = Scheduler(pool, [Listed([1, 2, 3, 7, 4, 5, 6, 8])], Corpus())
    assert scheduler.next_report(matchup_of(), Budget())[0].tag == 7
    assert [seen.data for seen in reports_of(scheduler, matchup_of("print(0)"))] == [
        b"4\n",
        b"5\n",
        b"6\n",
        b"8\n",
    ]


def test_a_source_whose_file_takes_too_long_to_draw_ends_and_the_others_go_on(pool):
    scheduler = Scheduler(pool, [Listed(["slow", 17]), Listed([1, 7])], Corpus())
    assert [seen.data for seen in reports_of(scheduler, matchup_of())] == [b"7\n"]
    assert "took more than 30 s" in scheduler.tally.starvation
