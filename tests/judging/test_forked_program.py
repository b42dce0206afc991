"""Which runs of a Python program are forks, and that no failure rests on one."""

import contextlib

import pytest
from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.execution.launchers import COLD, PRISTINE
from ojharness.judging.context import WorkerSetup
from ojharness.judging.judged_program import JudgedProgram
from ojharness.model import MIB, Limits, Problem, Verdict
from ojharness.model import Test as StoredTest
from ojharness.problems.formats.load import load_problem
from ojharness.suites.run.jobs import _program, judge_tests, outcome_of
from tests.execution.harness import ROOMY, language, sandbox_at, source_of

# Only a fork has the server's frames below its own.
TELLS = "import sys\nis_fork = sys._getframe().f_back is not None\n"


@contextlib.contextmanager
def opened(problem):
    with contextlib.closing(WorkerSetup(problem, None, (), sandbox_at()).open_here()) as context:
        yield context


def ways(text, inputs, limits=ROOMY):
    """The verdict on each test, with a star if a fork gave it. The answer is always `ok`."""
    outputs = []
    tests = [StoredTest(str(at), Blob.of(data.encode()), Blob.of(b"ok")) for at, data in enumerate(inputs)]
    source = source_of("python", f"{TELLS}print(is_fork, file=sys.stderr)\n{text}")
    with opened(Problem("p", limits=limits)) as context:
        for attempt in _program(context, source).judge_each(tests):
            outputs.append(f"{attempt.verdict}{'*' if attempt.stats.stderr.startswith(b'True') else ''}")
    return " ".join(outputs)


def test_passes_come_from_forks_and_failures_from_new_interpreters():
    assert ways("print(input())", ["ok", "no", "ok", ""]) == "AC* WA AC* RTE"


def test_a_program_that_keeps_failing_is_not_run_twice_for_each_test():
    assert ways("print(input())", ["no", "no", "no", "ok", "ok"]) == "WA WA WA AC AC*"


def test_a_failure_that_only_a_fork_shows_ends_the_forks():
    assert ways("print('no' if is_fork and input() == 'odd' else 'ok')", ["a", "odd", "a"]) == "AC* AC AC"


def test_a_run_that_comes_near_a_limit_is_cold():
    spin = "import time\nend = float(input())\nwhile time.process_time() < end: pass\nprint('ok')"
    assert ways(spin, ["0", "0.25", "0", "0"], Limits(0.4)) == "AC* AC AC AC*"
    hold = "held = b'1' * (int(input()) << 20)\nprint('ok')"
    assert ways(hold, ["1", "40", "70"], Limits(10, 64 * MIB)) == "AC* AC MLE"


@pytest.mark.parametrize(
    "change",
    [
        {"run": ("{tool}", "-u", "{main}")},
        {"compile": ("{tool}", "-m", "py_compile", "{sources}")},
        {"environment": (("PYTHONUNBUFFERED", "1"),)},
        {"fork_server": False},
        {"processes": True},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_python_that_the_user_has_changed_runs_cold(change):
    assert PRISTINE.serves(language("python"))
    assert not PRISTINE.serves(replace(language("python"), **change))


def test_a_runner_that_somebody_holds_keeps_its_program(monkeypatch):
    monkeypatch.setattr("ojharness.execution.open_runners._OPEN_JAILS", 1)
    monkeypatch.setattr("ojharness.execution.open_runners._SPARE_STAGES", 1)
    with opened(Problem("p")) as context:

        def runner(number):
            return context.runners.get(source_of("python", f"print({number})"), Limits(), COLD, "")

        held, jails = runner(0), set()
        for number in range(1, 5):
            assert runner(number).run(b"")[1].read() == b"%d\n" % number
            jails.add(runner(number).jail.pid)
        assert held.run(b"")[1].read() == b"0\n"
        assert len(jails) < 4


@pytest.mark.parametrize("id", ["poj1970", "uva1589"])
def test_the_bundled_solutions_get_the_verdicts_of_cold_runs(id):
    """Up to the first failure, on every sixth test. `benchmarks/batches.py` takes them all."""
    problem = load_problem(id)
    tests = problem.tests[::6]
    quick = [one for one in problem.solutions if one.expectations[0].label != Verdict.TLE]
    sources = [one.source for one in quick if one.source.language.id == "python"]
    with opened(problem) as context:
        for source in sources:
            ours = judge_tests(context, source, tests, list(Verdict), False)
            cold = JudgedProgram(context, source)
            theirs = [outcome_of(cold, attempt) for attempt in cold.judge_each(tests[: len(ours)])]
            assert [(one.verdict, one.digest) for one in ours] == [
                (one.verdict, one.digest) for one in theirs
            ]
    assert len(sources) > 10
