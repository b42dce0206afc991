"""What a statement's words allow in an output."""

import pytest

from ojharness.formats.statements.output_rules import OutputRules, output_rules
from ojharness.model import Passage, Prose, Tolerance


def rules(sentence, part="output"):
    return output_rules(Prose("a", passages=(Passage(part, sentence),)))


@pytest.mark.parametrize(
    ("sentence", "tolerance"),
    [
        ("Any answer whose absolute or relative error is at most $10^{-6}$ is accepted.", (1e-6, 1e-6)),
        (r"The absolute error may be up to $5 \cdot 10^{−4}$.", (5e-4, None)),
        ("Keep the relative error below 1e-9.", (None, 1e-9)),
        ("Do not let the error exceed 0.001.", (1e-3, 1e-3)),
        ("Print the area, correct to six decimal places.", (1e-6, None)),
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
    ],
)
def test_words_that_allow_nothing(sentence):
    assert rules(sentence) == OutputRules()


def test_case_and_interaction():
    assert rules("You may print each letter in any case.") == OutputRules(ignores_case=True)
    assert rules("The names are case-insensitive.", "story") == OutputRules()
    assert rules("This is an interactive problem.", "story") == OutputRules(is_interactive=True)
    assert rules("She plays an interactive game.", "story") == OutputRules()
