"""What a statement's words allow in an output."""

import pytest

from ojharness.model import Passage, Prose, Tolerance
from ojharness.problems.formats.statements.output_rules import OutputRules, output_rules


def rules(sentence, part="output", answer="1.5"):
    return output_rules(Prose("a", passages=(Passage(part, sentence),), samples=(("1", answer),)))


@pytest.mark.parametrize(
    ("sentence", "tolerance"),
    [
        ("Any answer whose absolute or relative error is at most $10^{-6}$ is accepted.", (1e-6, 1e-6)),
        (r"The absolute error may be up to $5 \cdot 10^{−4}$.", (5e-4, None)),
        ("Keep the relative error below 1e-9.", (None, 1e-9)),
        ("Do not let the error exceed 0.001.", (1e-3, 1e-3)),
        ("Print the area, correct to six decimal places.", (9.9e-7, None)),
        ("A relative error of up to 0.01% is accepted.", (None, 1e-4)),
        (r"The error may be up to $1\%$.", (None, 0.01)),
        ("Keep the relative error below 0.5 percent.", (None, 0.005)),
        ("Print the share, with an absolute error of at most 0.01%.", (0.01, None)),
        ("Allowed are an absolute error of 10^{-2} or a relative error of 10^{-9}.", (0.01, 1e-9)),
        ("The error may be 1e-9 (relative) or 0.001 (absolute).", (0.001, 1e-9)),
        ("The relative and absolute errors may be 1e-9 and 1e-3, respectively.", (0.001, 1e-9)),
        ("The absolute error may be 0.001. A relative error of 1e-9 is accepted too.", (0.001, 1e-9)),
        ("The absolute or relative error may be 1e-4, so 0.05 needs four places.", (1e-4, 1e-4)),
        ("Print the expected number of moves with an error below 0.001.", (0.001, 0.001)),
        ("Your x is accepted if $|x - y| < 10^{-3}$.", (0.001, 0.001)),
        ("An error of 0.001 would be accepted.", (0.001, 0.001)),
        ("Any number of digits that keeps the error below 0.001 is good.", (0.001, 0.001)),
        ("与标准答案的绝对误差不超过$10^{-5}$即可。", (1e-5, None)),
        ("出力は0.01以下の誤差を含んでもよい。", (0.01, 0.01)),
    ],
)
def test_a_tolerance(sentence, tolerance):
    assert rules(sentence) == OutputRules(Tolerance(*tolerance))


@pytest.mark.parametrize(
    "sentence",
    [
        "If there are several answers, print any.",
        "When more than one route is shortest, any of them will be accepted.",
        "Print the chosen cards in any order.",
        "Any valid pair will be accepted.",
        "In case of ties, either one is fine.",
        "It does not matter which one you print.",
        "Which route you print is up to you.",
        "Any shortest route will do.",
        "Break ties arbitrarily.",
        "Find a way to seat the guests such that no two rivals meet.",
        "Print $m$, the number of swaps. In the next $m$ lines, print them.",
        "The absolute error must not exceed \ufffc.",
        "若有多解,输出任意一组。",
        "複数ある場合はどれを出力してもよい。",
    ],
)
def test_a_free_choice_is_quoted(sentence):
    assert rules(sentence) == OutputRules(free_choice=sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "If there are several answers, print the smallest.",
        "Do not print any extra spaces.",
        "Print the largest sum after arranging the cards in any order.",
        "Print the number of cakes that are baked within $T + 0.05$ hours.",
        "Print the price, rounded to exactly two decimal places.",
        "If he loses in any case, print `No` (case-sensitive).",
        "Print the number of errors.",
        "Print the number of measurements whose absolute error is at most 0.05.",
        "Print the mean of the readings that have a relative error below 0.01.",
        "No error is allowed, not even 0.001.",
        "The error of a floating-point answer would exceed 10^{-9}.",
        "Print YES if either one is fine.",
        "Print how many of them are accepted.",
    ],
)
def test_words_that_allow_nothing(sentence):
    assert rules(sentence) == OutputRules()


def test_answers_without_fractions_need_a_sentence_about_judging():
    assert rules("Print 1 if the absolute error is at most 0.05, and else 0.", answer="1") == OutputRules()
    assert rules("Print the number of dials with an error below 0.05.", answer="1") == OutputRules()
    for sentence in ("Your answer may have an error of 0.05.", "Print the area with an error below 0.05."):
        assert rules(sentence, answer="4") == OutputRules(Tolerance(0.05, 0.05))


def test_an_error_in_the_story_is_no_tolerance():
    assert rules("Each dial has an absolute error of 0.05.", "story") == OutputRules()
    assert rules("An answer may have an absolute error of 0.05.", "story") == OutputRules(Tolerance(0.05))


def test_case_and_interaction():
    assert rules("You may print each letter in any case.") == OutputRules(ignores_case=True)
    assert rules("The names are case-insensitive.", "story") == OutputRules()
    assert rules("This is an interactive problem.", "story") == OutputRules(is_interactive=True)
    assert rules("She plays an interactive game.", "story") == OutputRules()
