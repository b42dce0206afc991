import pytest

from ojharness.judging.legality import Legality
from ojharness.model import Problem
from ojharness.search.candidate import Observation, Origin, Outcome
from ojharness.search.oracle_limits import OracleLimits

ORIGIN = Origin("draws", Legality.of_any_group(Problem("p")), least_cases=1)


def file_of(values, digits, cases=1, **seen):
    return Observation(data=(b"7" * digits + b"\n") * values * cases, cases=cases, **seen)


def limits_after(answered, *too_slow):
    limits = OracleLimits()
    for extent in answered:
        limits.learn(ORIGIN, file_of(*extent, outcome=Outcome.PASSED, answer=b"1"))
    for extent in too_slow:
        limits.learn(ORIGIN, file_of(*extent, outcome=Outcome.BEYOND_ORACLE, overwhelmed_oracle=True))
    return limits


@pytest.mark.parametrize(
    ("too_slow", "ruled_out", "allowed", "words"),
    [
        ((20, 2), [(20, 1), (16, 9), (900, 2)], [(10, 9), (14, 2)], "on cases of 15 values or more"),
        ((2, 9), [(2, 9), (50, 10)], [(2, 8), (900, 3)], "on values of 9 characters"),
        ((5, 2), [(5, 2), (5, 4)], [(4, 2), (6, 2), (5, 1)], "on some cases of 5 values"),
        ((5, 2, 80), [(5, 2, 11), (9, 3, 80)], [(5, 2, 10), (4, 2, 80), (900, 9)], "on some full files"),
    ],
    ids=["length", "values", "neither", "cases"],
)
def test_what_a_timeout_teaches(too_slow, ruled_out, allowed, words):
    limits = limits_after([(10, 3)], too_slow)
    assert all(limits.rule_out(file_of(*extent)) for extent in ruled_out)
    assert not any(limits.rule_out(file_of(*extent)) for extent in allowed)
    [note] = limits.notes("brute.py")
    assert note.startswith(f"brute.py is too slow {words}")


def test_only_the_tightest_limit_is_told():
    [note] = limits_after([(10, 3)], (400, 2), (40, 2)).notes("brute.py")
    assert "30 values" in note and "300" not in note


def test_an_oracle_that_has_never_answered_is_asked_again_until_it_counts_as_broken():
    limits = limits_after([], (1, 1), (2, 1))
    assert not limits.rule_out(file_of(900, 9)) and not limits.is_broken
    assert limits_after([], (1, 1), (2, 1), (3, 1)).is_broken
    assert not limits_after([(1, 1)] * 3, (4, 1), (3, 1), (2, 1)).is_broken
