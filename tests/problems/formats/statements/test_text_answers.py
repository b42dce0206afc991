"""Where a sample's answer ends in plain text."""

import pytest

from ojharness.base.diagnostics import Diagnostics
from ojharness.problems.formats.statements.prose import read_prose

AS_ON_ATCODER = "Time Limit: 2 sec / Memory Limit: 256 MB\n"


def read(asked, *outputs, header=""):
    """The answers, and the notes."""
    text = f"{header}Input\nA number.\nOutput\n{asked}\n"
    text += "".join(f"Sample Input\n{at}\nSample Output\n{lines}\n" for at, lines in enumerate(outputs))
    notes = Diagnostics()
    samples = read_prose(text.encode(), "a", notes).samples
    return [answer.removesuffix("\n") for _, answer in samples], notes.messages()


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        ("Print it.", "Case 1:\nThe total is 3.\n\nCase 2:\nThe total is 4."),
        ("Print it.", "Trip #1\nNo fuel is left!\n\nTrip #2\nNo fuel is left!"),
        ("Print it.", "Case 1: no way\n\nCase 2: one way"),
        ("Print it.", "Task 1: 5\nTask 2: 8"),
        ("Print it.", "ab\n\nabba\n\nbba"),
        ('Print n, and "The number is odd." if it is.', "3\nThe number is odd."),
        ("Print the sum, and then: The average is x.", "Sum: 6\nThe average is 2."),
        ("Print the room, a blank line, and a greeting.", "Room 101\n\nHave a nice day."),
        ("Print n, and under it the word Note.", "3\nNote"),
    ],
)
def test_sentences_of_an_answer_are_kept(asked, answer):
    assert read(asked, answer) == ([answer], [])


def test_a_sentence_is_kept_that_other_answers_have_or_that_precedes_the_explanation():
    answers = ["3\nIt took 2 steps.", "4\nIt took 7 steps."]
    assert read("Print it.", *answers) == (answers, [])
    assert read("Print it.", f"{answers[0]}\nExplanation\nHe walks.") == (answers[:1], [])


@pytest.mark.parametrize(
    ("asked", "answer", "rest"),
    [
        ("Print them.", "2\n1 2", "\nWe can take both cards."),
        ("Print them.", "YES\nNO", "\n\nLanguage\nC++"),
        ("Print them.", "Case 1: no way\n\nCase 2: one way", "\nSource\n2004"),
        ("Print them.", "2", "\n\n6=2×3"),
        ("Print them.", "2", "\nShe takes the red card, puts it back, and takes the blue one."),
        ("Print them.", "3", "\nbecause 1 and 2 are taken"),
        ("Print one integer.", "3", "\nBoth cards fit."),
        ("The answer is small. Print one integer.", "3", "\nThe answer is 3."),
    ],
)
def test_an_explanation_is_cut(asked, answer, rest):
    assert read(asked, answer + rest) == ([answer], [])


@pytest.mark.parametrize(
    ("answer", "rest"),
    [
        ("3", "\nBoth cards fit."),
        ("No", "\nNo card fits the box."),
        ("red", "\nred is the longest name."),
        ("3\nNo solution\n4", "\n1+3=4"),
        ("", "The answer is the empty string."),
    ],
)
def test_atcoder_explains_under_no_heading(answer, rest):
    assert read('Print it, or "No solution".', answer + rest, header=AS_ON_ATCODER) == ([answer], [])


@pytest.mark.parametrize(
    ("asked", "lines"),
    [
        ("Print it.", "3\nThe number is odd."),
        ("Print the number and its parity.", "3\n\nThe number is odd."),
        ("Print it.", "Sum: 6\nThe average is 2."),
        ("Print it.", "The output tray is empty."),
    ],
)
def test_a_sample_in_doubt_is_left_out(asked, lines):
    line = lines.rpartition("\n")[2]
    note = f'a: sample 2 is left out, since "{line}" may be part of its answer or an explanation'
    assert read(asked, "4", lines) == (["4"], [note])


def test_a_column_keeps_its_sentences_after_a_gap():
    table = "Sample Input\tSample Output\n2\tCase 1:\n5\tAll is well.\n\n\tCase 2:\n\tOne is lost.\n"
    prose = read_prose(f"Input\nNumbers.\n{table}\nThe second one sinks.\n".encode(), "a", Diagnostics())
    assert prose.samples == (("2\n5\n", "Case 1:\nAll is well.\n\nCase 2:\nOne is lost.\n"),)
