"""The grader, with jobs that follow a script instead of running programs."""

import contextlib

import pytest
from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.execution.supervisors.protocol import Stop
from ojharness.judging.context import WorkerSetup
from ojharness.model import Problem, Solution, Verdict
from ojharness.model import Test as Case
from ojharness.options import Options
from ojharness.problems.formats.solutions import ACCEPTED
from ojharness.session import Session
from ojharness.suites.run import grader as grading
from ojharness.suites.run.jobs import CompileOutcome
from ojharness.suites.run.jobs import TestOutcome as Outcome
from ojharness.suites.run.kept_results import KeptResults
from ojharness.suites.run.progress import EVERY_TEST, FIRST_FAILURE, timeouts
from tests.execution.harness import source_of
from tests.scheduling.shuffled import ShuffledPool

PROBLEM = Problem("p")
VERDICTS = {".": Verdict.AC, "W": Verdict.WA, "T": Verdict.TLE, "J": Verdict.JE}


class Script:
    """A program is a text such as `..W.`, with a letter for each test's verdict. `C` does not compile."""

    def __init__(self, size, seed):
        self.pool = ShuffledPool(WorkerSetup(PROBLEM, None, ()).open_here(), size, seed)
        self.compiled, self.runs = [], []

    def compile_source(self, context, source, for_tests):
        self.compiled.append(source.path)
        return CompileOutcome(verdict=Verdict.CE, message="no") if source.path[0] == "C" else CompileOutcome()

    def judge_tests(self, context, source, tests, stop_on, explain):
        tests = tests[:3]  # A real job also hands back what it has no time for.
        self.runs += [(source.path, int(test.name)) for test in tests]
        return [Outcome(VERDICTS[source.path[int(test.name)]]) for test in tests]

    def grade(self, programs, skip_rule=FIRST_FAILURE, kept=None, advisory=()):
        tests = [Case(str(i), Blob.of(b"%d" % i), advisory=i in advisory) for i in range(len(programs[0]))]
        solutions = [
            Solution(replace(source_of("python", text), path=text), (ACCEPTED,)) for text in programs
        ]
        with Session(PROBLEM, Options(jobs=1), runs_programs=False) as session:
            session.pool = self.pool
            graded = grading.grade(session, solutions, tests, skip_rule, kept, explain=False)
        return [progress.result(PROBLEM) for progress in graded]


@pytest.fixture(params=[(1, 0), (2, 1), (4, 2), (9, 3)], ids=str)
def script(request, monkeypatch):
    script = Script(*request.param)
    monkeypatch.setattr(grading, "compile_source", script.compile_source)
    monkeypatch.setattr(grading, "judge_tests", script.judge_tests)
    return script


def letters(result):
    by_verdict = {verdict: letter for letter, verdict in VERDICTS.items()}
    return "".join(by_verdict[test.verdict] for test in result.tests)


def test_the_first_failure_decides_in_whatever_order_jobs_end(script):
    results = script.grade(["....W..T....", "..T.W.......", "............"])
    assert [letters(result) for result in results] == ["....W", "..T", "............"]
    assert [result.verdict for result in results] == [Verdict.WA, Verdict.TLE, Verdict.AC]
    assert [result.failure.test for result in results[:2]] == ["4", "2"]


def test_each_program_is_compiled_once_and_each_test_is_run_once(script):
    programs = [".W" * 20, "T." * 20]
    assert [letters(result) for result in script.grade(programs, EVERY_TEST)] == programs
    assert sorted(script.compiled) == programs
    assert sorted(script.runs) == [(program, index) for program in programs for index in range(40)]
    assert script.pool.most_at_once == script.pool.size


def test_a_slow_program_is_given_up_after_some_timeouts(script):
    [result] = script.grade(["WT.T.T" + "T" * 200], timeouts(2))
    assert letters(result) == "WT.T"
    assert len(script.runs) < 100


def test_a_program_that_does_not_compile_runs_nothing_and_stops_nobody(script):
    broken, right = script.grade(["C..", "..."])
    assert (broken.verdict, broken.tests, right.verdict) == (Verdict.CE, [], Verdict.AC)
    assert {program for program, _ in script.runs} == {"..."}


def test_an_advisory_failure_neither_decides_nor_stops(script):
    [result] = script.grade([".W.."], advisory=[1])
    assert (result.verdict, letters(result)) == (Verdict.AC, "...")
    assert [test.name for test in result.advisories] == ["1"]


def test_kept_results_spare_their_runs_but_a_judge_error_is_never_kept(script, tmp_path):
    with contextlib.closing(KeptResults(PROBLEM, str(tmp_path), reuse=True)) as kept:
        script.grade([".WJ."], EVERY_TEST, kept)
        script.runs.clear()
        [result] = script.grade([".WJ."], EVERY_TEST, kept)
    assert [test.reused for test in result.tests] == [True, True, False, True]
    assert script.runs == [(".WJ.", 2)]


def test_a_timeout_under_load_is_run_again_alone(monkeypatch):
    """The first run of test 1 is slow. Once that is revised, the tests after it must be run too."""
    runs = []

    def judge_tests(context, source, tests, stop_on, explain):
        runs.append(tests[0].name)
        return [
            Outcome(Verdict.TLE, stop=Stop.CPU, near_limit=True)
            if runs == ["0", "1"]
            else Outcome(Verdict.AC)
        ]

    monkeypatch.setattr(grading, "judge_tests", judge_tests)
    monkeypatch.setattr(grading, "compile_source", lambda *_: CompileOutcome())
    with Session(Problem("p"), Options(jobs=1), runs_programs=False) as session:
        session.pool.size = 2
        tests = [Case(str(number), Blob.of(b"")) for number in range(6)]
        [progress] = grading.grade(
            session, [Solution(source_of("python", ""), (ACCEPTED,))], tests, FIRST_FAILURE
        )
    assert [outcome.verdict for _, outcome in progress.counted()] == [Verdict.AC] * 6
    assert runs.count("1") == 2
