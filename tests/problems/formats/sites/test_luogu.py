"""Luogu's config.yml."""

import pytest

from ojharness.errors import UsageError
from ojharness.model import MIB, Limits
from ojharness.problems.formats.load import load_problem
from tests.support import ADD, additions, judge, write

pytestmark = pytest.mark.usefixtures("here")


def luogu(*entries):
    additions(len(entries), "p")
    write({"p/config.yml": "".join(f"{number}.in: {{{keys}}}\n" for number, keys in enumerate(entries, 1))})
    return load_problem("p")


def test_limits_stand_under_either_name_of_a_test():
    additions(3, "p")
    write({"p/config.yml": "1.in: {timeLimit: 1500, isPretest: true}\n2.ANS: {memoryLimit: 262144}\n"})
    problem = load_problem("p")
    assert (problem.kind, problem.limits) == ("luogu", Limits(1.5, 256 * MIB))
    assert [test.limits for test in problem.tests] == [
        Limits(1.5, 128 * MIB),
        Limits(1.0, 256 * MIB),
        Limits(1.0, 128 * MIB),
    ]
    assert [test.points for test in problem.tests] == [33, 33, 34]
    assert "the site's is unknown" in problem.notes[0]


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ((20, 20, 30, 30), [("sum", 40), ("sum", 60)]),
        ((40, 40, 60, 60), [("min", 40), ("min", 60)]),
        ((10, 20, 70, 70), [("sum", 30), ("min", 70)]),
    ],
)
def test_subtasks_are_scored_in_the_one_way_that_gives_100(scores, expected):
    problem = luogu(*(f"score: {score}, subtaskId: {at // 2}" for at, score in enumerate(scores)))
    assert [(group.aggregate, group.points) for group in problem.scoring.members] == expected


@pytest.mark.parametrize(
    "entries",
    [("score: 10, subtaskId: 1", "score: 10, subtaskId: 1", "score: 10, subtaskId: 2"), ("score: 10", "")],
)
def test_points_that_the_file_leaves_open_give_no_marks(entries):
    problem = luogu(*entries)
    assert problem.scoring is None
    assert "verdicts but no points" in problem.notes[-1]
    write({"class/ann.py": ADD})
    assert "no marks can be given" in judge("grade", "p", "class").err


def test_the_library_and_the_checker_tell_the_type():
    write({"p/checker.cpp": "int main() { registerTestlibCmd(); }\n"})
    problem = luogu("score: 100")
    assert (len(problem.checkers), problem.interactor, problem.checker_scores) == (1, None, "fraction")
    write({"p/checker.cpp": "int main() { registerInteraction(); }\n", "p/interactive_lib.cpp": "// empty\n"})
    problem = load_problem("p")
    assert (problem.interactor.source.path, problem.checkers, problem.included) == ("p/checker.cpp", (), ())
    write({"p/interactive_lib.cpp": "int main() {}\n"})
    assert load_problem("p").languages == ("cpp",)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"p/config.yml": "9.in: {score: 5}\n"}, "config.yml:1:1: no test has a file called '9.in'"),
        ({"p/config.yml": "1.in: {timeLimit: 1s}\n"}, "config.yml:1:19: expected a number"),
        ({"p/2.in": "1\n"}, "p/2.in: an input without an answer"),
        ({"p/config.yml": "title: Sum\ntime_limit: 1000\n"}, "a layout that we do not read"),
    ],
)
def test_refusals(files, message):
    luogu("score: 100")
    write(files)
    with pytest.raises(UsageError, match=message):
        load_problem("p")
