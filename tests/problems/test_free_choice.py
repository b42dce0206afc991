"""Which differences between two outputs no choice explains."""

import pytest

from ojharness.problems.free_choice import free_choice_in, unexplained_difference


def difference(samples, answer, output, cases=1, data="5\n"):
    def as_bytes(text):
        return text.replace("/", "\n").encode()

    choice = free_choice_in("any", map(as_bytes, samples))
    return unexplained_difference(choice, data.encode(), as_bytes(answer), as_bytes(output), cases)


@pytest.mark.parametrize(
    ("samples", "answer", "output", "cases", "message"),
    [
        (["1 2"], "1 4", "-1", 1, "got -1, but an answer exists: 1 4"),
        (["1 2"], "-1", "1 4", 1, "expected -1, since no answer exists, got 1 4"),
        (["3", "-1"], "4", "-1", 1, "got -1"),
        (["3 -2", "-1"], "4 -7", "-1", 1, "got -1"),
        (["YES/1"], "YES/2", "No", 1, "got No"),
        (["abc"], "cab", "IMPOSSIBLE", 1, "got IMPOSSIBLE"),
        (["1 2/-1"], "1 2/3 4/-1", "2 1/-1/-1", 3, "in case 2, got -1"),
        (["1 2"], "2/1 2/1/3", "2/2 1/-1", 2, "in case 2, got -1"),
        (["YES/1"], "YES/1/2/NO", "YES/3/YES/4", 2, "in case 2, expected NO"),
        (["Case #1: 3"], "Case #1: 3/Case #2: 4", "Case #1: 5/Case #2: IMPOSSIBLE", 1, "in case 2, got IMP"),
    ],
)
def test_one_output_denies_the_answer_that_the_other_gives(samples, answer, output, cases, message):
    assert difference(samples, answer, output, cases).startswith(message)


@pytest.mark.parametrize(
    ("samples", "answer", "output", "cases"),
    [
        (["1 2"], "1 4", "2 3", 1),
        (["3"], "1", "-1", 1),
        (["-3", "-1"], "1", "-1", 1),
        (["-3", "-1"], "0 -1", "-1", 1),
        (["1 2"], "0 -1", "-1", 1),
        (["abc", "NO"], "on", "no", 1),
        (["NO"], "NO", "No", 1),
        (["1/-1"], "1/-1/2", "-1/1/2", 3),
        (["1/-1"], "-1/1/1", "2/3/3", 1),
        (["1 2"], "-1/3/1/2", "1/2/3/4/5", 2),
    ],
)
def test_a_choice_may_explain_it(samples, answer, output, cases):
    assert difference(samples, answer, output, cases) == ""


def test_minus_one_may_be_taken_from_the_input():
    assert difference(["3", "-1"], "4", "-1", data="2\n4 -1\n") == ""
