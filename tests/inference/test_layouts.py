"""Layouts that few samples could be taken for another."""

from random import Random

import pytest

from ojharness.base.yamlnodes import parse_yaml
from ojharness.contract import compile_input, read, write
from ojharness.contract.generate.generator import generate
from ojharness.inference.inference import infer_drafts
from ojharness.inference.spec_text import contract_of, layout_text, spec_text
from tests.inference.test_inference import examples


def draft_of(*samples, answers=()):
    return infer_drafts(examples([f"{one}\n" for one in samples], answers)).drafts[0]


def draws(draft):
    contract = contract_of(draft)
    return [write(contract, generate(contract, Random(seed), size=1 + seed % 4)) for seed in range(30)]


def pictures_in(draft):
    """The layout's text without the quotes that YAML needs."""
    return layout_text(draft).replace('\\"', "`").replace('"', "").replace("`", '"')


@pytest.mark.parametrize(
    ("samples", "layout"),
    [
        (["[4,17,3]", "[8,2]"], "[a[n],...]"),
        (["[]", "[4, 17, 3]"], "[a[n], ...]"),
        (["4,17,3"], "a[n],..."),
        (["4, 17, 3", "8"], "a[n], ..."),
        (["3\n4,17,3", "2\n1,5"], "n / a[n],..."),
        (['["ab","c"]', '["x"]'], '["words"[n],...]'),
        (["nums = [2,7], target = 9", "nums = [3,2,4], target = 6"], "'nums' = [a[n],...], 'target' = k"),
        (["[2,7,11]\n9", "[3,2]\n6"], "[a[n],...] / k"),
        (["[5,17] [3,40]", "[11] [7]"], "[a[n],...] [b[n],...]"),
        (["[[9,2],[3,4]]", "[[1,4],[8,5],[7,9]]"], "[rows[n]:[x,y],...]"),
        (["[[9,2,3], [3,4,5]]", "[[1], [4]]", "[]"], "[grid[n]:[row[m],...], ...]"),
        (["[[9,2,3],[4,5,6],[7,8,1]]"], "[grid[n]:[row[n],...],...]"),
        (["[[1],[3,4],[]]"], "[lists[n]:[row,...],...]"),
        (['[["a",1],["b",22]]'], '[rows[n]:["s",x],...]'),
        (['s="abc",k=2', 's="zz",k=5'], """'s="'s'"','k='n"""),
        (['t = "12:30", a = [7]', 't = "11:45", a = [5,2]'], """'t' = "s", 'a' = [a[n],...]"""),
        (['s = "a", a = [7]', 's = "a", a = [5,2]', 's = "a", a = []'], """'s' = "s", 'a' = [a[n],...]"""),
    ],
)
def test_punctuated_lists_are_lists_and_the_printed_spec_reads_them(samples, layout):
    draft = draft_of(*samples)
    assert pictures_in(draft) == layout
    printed = compile_input(parse_yaml(spec_text(draft).encode(), "spec.yaml").fields()["input"])
    for data in [*(f"{one}\n".encode() for one in samples), *draws(draft)]:
        assert read(printed, data, strict=True)


def test_their_values_get_ranges_and_rules():
    text = spec_text(draft_of("n = 4, edges = [[0,1],[1,2],[1,3]]", "n = 3, edges = [[0,1],[0,2]]"))
    assert "u v: 0..n-1" in text and "tree(edges, n)" in text


@pytest.mark.parametrize("sample", ["3\n[1,2]\n[3,4,5]\n[9]", "[1,2]\n[3,4,5]\n[7]\n[1,1]"])
def test_each_such_line_may_be_a_case(sample):
    draft = draft_of(sample, answers=["1\n" * sample.count("[")])
    assert draft.cases and pictures_in(draft) == "[a[n],...]"


@pytest.mark.parametrize(
    "samples",
    [
        ["[[]][]", "[]"],
        ["Hello, world", "a, b c"],
        ["1,2,9\n3,4,5"],
        ["2\n1,5\n7,2\n3\n4,4\n9,1\n2,8\n0"],
        ["1,2,9", "3,4,5"],
        ["3\n1,2,9\n3,4,5\n6,7,8"],
    ],
)
def test_brackets_sentences_and_records_are_no_lists(samples):
    assert "..." not in layout_text(draft_of(*samples))


@pytest.mark.parametrize(
    ("samples", "layout"),
    [
        pytest.param(
            ["3\n3 4\nqwer\ntyui\nopas\nqwui\ntyer\n1 2\nxx\n3 1\nd\ne\nf\ne\nd"],
            "n m / grid[n]: row / table[n-1]: line",
            id="a count that only later cases show",
        ),
        pytest.param(
            ["4 5\n#####\n#...#\n#.#.#\n###..\n2 2\n..\n#.\n0 0"],
            "n m / grid[n]: row",
            id="rows like a closing line",
        ),
        pytest.param(
            ["2\n7 5\n2 9\n30 6", "4\n11 8 1 9\n2 20 2 6\n3 5 13 3"],
            "n / a[n] / b[n] / c[n]",
            id="several arrays",
        ),
        pytest.param(
            ["3\n1 2\n2 3\n1 3\n2 1", "5\n1 2\n2 3\n2 4\n4 5\n3 4\n2 4\n1 4\n1 5"],
            "n / edges[n-1]: u v / pairs[n-1]: a b",
            id="two trees",
        ),
        pytest.param(
            [
                "3 2 5\n1 2 3\n2 3 4\n2\n3 2\n1 3",
                "4 0 1\n1\n2 1",
                "5 4 4\n1 2 2\n2 3 1\n3 4 3\n4 5 2\n3\n2 1\n3 1\n4 2",
            ],
            "n m x / edges[m]: u v w / k / pairs[k]: a b",
            id="many numbers and an empty list",
        ),
        pytest.param(["3 3\n12 30 1\n20 11 2\n2 60 3"], "n m / grid[n]: row[m]", id="counts in their order"),
        pytest.param(
            ["2 9\n1\n10\n1101", "3 7\n0\n01\n1001\n01101110"], "n k / grid[n+1]: row", id="words that double"
        ),
    ],
)
def test_the_true_layout_wins(samples, layout):
    assert layout_text(draft_of(*samples)) == layout


def test_a_guessed_length_leaves_no_line_blank():
    files = draws(draft_of("cat bird\n3 4\ncat", "cat bird\n5 5\nbird"))
    assert all(len(data.split()) == 5 for data in files)


def inferred(*pairs):
    return spec_text(infer_drafts(examples(*zip(*pairs, strict=True))).drafts[0])


def test_pairs_with_an_answer_each_run_to_the_end_of_the_file():
    assert "until: EOF" in inferred(("1 2\n3 4\n10 20\n", "3\n7\n30\n"))


def test_three_short_rows_whose_answers_occur_in_them_are_cases():
    assert "cases:" in inferred(("3\n4 2\n7 3\n10 5\n", "2\n3\n2\n"))


def test_words_of_two_digits_need_not_keep_changing():
    assert "chars" in inferred(("4774\n", "2\n"), ("777\n", "0\n"), ("47\n", "1\n"))
