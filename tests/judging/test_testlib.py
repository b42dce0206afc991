"""Finding the verdict among what a testlib program prints."""

import pytest

from ojharness.judging.testlib import read_statement


@pytest.mark.parametrize(
    ("code", "words", "statement"),
    [
        (0, "", ("accepted", "", "")),
        (0, "debug\n" * 400 + "partially correct (0) none\n", ("partial", "partially correct (0) none", "0")),
        (0, "1 2 3 partially correct (0)\n", ("partial", "partially correct (0)", "0")),
        (0, "ok you said partially correct (0)\n", ("accepted", "ok you said partially correct (0)", "")),
        (1, "i=5\nwrong answer 1st differs\n", ("rejected", "1st differs", "")),
        (1, "wrong answer got partially correct (1)\n", ("rejected", "got partially correct (1)", "")),
        (1, "wrong answer got\npartially correct (100)\n", ("rejected", "got\npartially correct (100)", "")),
        (1, "partially correct (1) x\n", ("partial", "partially correct (1) x", "1")),
        (2, "wrong output format Expected int\n", ("rejected", "wrong output format Expected int", "")),
        (7, "points 9 so far\npoints 2.5 points 100\n", ("points", "points 2.5 points 100", "2.5")),
        (7, "points points_info=10 fine\n", ("points", "points points_info=10 fine", "10")),
        (7, "partially correct (7)\n", ("partial", "partially correct (7)", "7")),
        (7, "points 3 partly\nmax points 10\n", ("points", "points 3 partly\nmax points 10", "3")),
        (7, "n=5 points 3\n", ("points", "points 3", "3")),
        (7, "no number\n", ("failed", "no number", "")),
        (90, "partially correct (40)\n", ("partial", "partially correct (40)", "40")),
        (3, "FAIL bad answer\n", ("failed", "FAIL bad answer", "")),
    ],
)
def test_the_last_verdict_that_suits_the_exit_code_counts(code, words, statement):
    assert read_statement(code, words) == statement
