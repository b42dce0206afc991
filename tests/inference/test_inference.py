"""What is inferred from inputs alone."""

import pickle
from random import Random

import pytest

from ojharness.base.blobs import Blob
from ojharness.contract import InputError, read, write
from ojharness.contract.generate.generator import generate
from ojharness.inference import inference, spec_text
from ojharness.inference.examples import Example
from ojharness.inference.inference import NoLayout, infer_drafts
from ojharness.inference.sources.probes.loosening import probed
from tests.contract.specs import contract_of


def examples(texts, answers=()):
    blobs = [Blob.of(text if isinstance(text, bytes) else text.encode()) for text in texts]
    known = [Blob.of(answer.encode()) for answer in answers] or [None] * len(blobs)
    return [Example(f"{at}.in", blob, blob.size, known[at]) for at, blob in enumerate(blobs)]


def lines_of(draft):
    return [line.partition("  # ")[0].strip() for line in spec_text.spec_text(draft).splitlines()]


def inferred(*texts, answers=()):
    return lines_of(infer_drafts(examples(texts, answers)).drafts[0])


def is_legal(contract, data):
    try:
        read(contract, data, strict=True)
    except InputError:
        return False
    return True


def suite_of(contract):
    for seed in range(14):
        cases = generate(contract, Random(seed), size=2 + seed, magnitude=(5, 100, None)[seed % 3])
        yield write(contract, cases[: max(contract.min_cases, 1 + seed % 4)])


@pytest.mark.parametrize(
    "name",
    [
        *("a+b", "pairs until EOF", "arrays with a total", "array", "tree", "parent array", "weighted graph"),
        *("parents in any order", "acyclic graph", "dependencies", "graphs until 0 0", "character grid"),
        *("matrix", "triangle", "queries", "commands", "permutation", "increasing sequence", "boards"),
        *("points with decimals", "adjacency lists", "text until a hash", "blank lines between cases"),
        *("a maze", "a list on each line", "lists until 0"),
    ],
)
def test_draws_from_an_inferred_contract_keep_the_real_one(name):
    real = contract_of(name)
    files = list(suite_of(real))
    guess = spec_text.contract_of(infer_drafts(examples(files)).drafts[0])
    assert all(read(guess, data, strict=False) for data in files)
    draws = [
        write(guess, generate(guess, Random(seed), size=5, cases=guess.min_cases or 1)) for seed in range(20)
    ]
    assert sum(is_legal(real, data) for data in draws) >= 18


@pytest.mark.parametrize(
    ("samples", "expected"),
    [
        (["5\n3 -1 40 1 5\n"], ["- n", "- a[n]", "n: 1..10", "a: -50..50"]),
        (["3\n700 210 90\n"], ["- n", "- a[n]", "a: 1..1000"]),
        (["4\n1000 3 5 7\n"], ["- n", "- a[n]"]),
        (["3\n550\n"], ["k: 1..1000"]),
        (["4\n1 2 70\n3 2 15\n2 4 9\n"], ["- edges[n-1]: u v w", "u v: 1..n", "- tree(edges, n)"]),
        (["3 4\nS..#\n.#..\n...#\n"], ["- n m", "- grid[n]: row", '- count(grid, "S") == 1']),
        (["5\n3 1 2 5 4\n"], ["- p[n]", "- permutation(p)"]),
        (["6\n101101\n"], ['s: {chars: "01", length: n}']),
        (["9 4\n1 3\n2 2\n4 9\n5 8\n"], ["v: u..n"]),
        (["7 2\nabacaba\n1 3\n2 7\n"], ["- ranges[m]: l r", "r: l..n"]),
        (["3 10\n4 5\n6 7\n3 2\n"], ["- rows[n]: x y"]),
        (["2\n3\n010\n5\n11001\n"], ["cases: {count: 1..10}", 's: {chars: "01", length: n}']),
        (["2\n3 3\n1 2\n2 3\n1 3\n4 2\n1 2\n3 4\n"], ["cases: {count: 1..10}", "- edges[m]: u v"]),
        (["2\n07:30\n23:05\n"], ["- words[n]: a:b"]),
        (["5 3\n10 20 30 45 50\n1 2 70\n2 1 5\n2 4 4\n"], ["- queries[q]:"]),
        (["4\nплюс 5\nминус 7\nплюс 9\nминус 2\n"], ["s: минус | плюс"]),
        (["5\nплюс 5\nсброс\nплюс 9\nсброс\nплюс 2\n"], ["плюс: x", 'сброс: ""']),
    ],
)
def test_one_sample_is_enough(samples, expected):
    assert set(expected) <= set(inferred(*samples))


def test_a_lazy_sample_promises_nothing():
    assert "rules:" not in inferred("5\n1 2 3 4 5\n")


def test_the_answers_tell_cases_from_rows():
    lines = inferred("3 2\n1 2\n2 3\n2 1\n1 2\n0 0\n", answers=["2\n1\n"])
    assert lines[1].startswith("cases: {until: 0 0")
    assert "- edges[m]: u v" in lines


def test_many_tests_give_their_own_bounds():
    texts = [f"{n}\n{' '.join(str(7 + (i * n * 37) % 990) for i in range(n))}\n" for n in range(3, 13)]
    assert {"n: 3..12", "a: 7..1000"} <= set(inferred(*texts, "3\n7 7 997\n"))


@pytest.mark.parametrize(
    "saved", [b"\xef\xbb\xbf3\r\n4 15 6\r\n", b"3 \n4\t15  6", "3\n4 15 6\n\n".encode("utf-16")]
)
def test_how_a_file_was_saved_makes_no_difference(saved):
    assert inferred(saved) == inferred("3\n4 15 6\n")


def test_two_layouts_for_one_sample_are_both_kept():
    result = infer_drafts(examples(["2 2\n10 20\n30 45\n"]))
    assert len({spec_text.layout_text(draft) for draft in result.drafts[: result.close]}) > 1


def test_plain_text_is_reported_as_a_last_resort():
    result = infer_drafts(examples(["it was a dark\nand stormy night, or so\n", "call me\n"]))
    assert "lines of text" in result.notes[0]


@pytest.mark.parametrize(("texts", "cause"), [(["", "\n"], "empty"), ([b"\x01\x02 a\n"], "printable")])
def test_no_layout_has_a_cause(texts, cause):
    with pytest.raises(NoLayout, match=cause):
        infer_drafts(examples(texts))


def test_a_huge_file_gives_only_its_first_line(tmp_path):
    with (tmp_path / "huge.in").open("wb") as file:
        file.write(b"500000000\n1 2 ")
        file.truncate(3 << 30)
    huge = Example("huge.in", Blob.file(tmp_path / "huge.in"), 3 << 30)
    result = infer_drafts([*examples(["2\n50 7\n"]), huge], inference.THOROUGH)
    assert (result.files, "n: 1..5e8" in lines_of(result.drafts[0])) == (1, True)
    assert "1 large input went unread" in result.notes[0]
    with pytest.raises(NoLayout, match="even the smallest"):
        infer_drafts([huge])


def test_odd_tokens_give_a_contract_that_reads_them_or_a_refusal():
    odd = "0 1 2 -1 007 1.5 -0.0 ab A # é 1:2 ' \" | .. [ {a} EOF 1e5 §1 \\ - *"
    tokens = [*odd.split(), "1" * 50]
    contracts = 0
    for seed in range(30):
        rng = Random(seed)
        few, width = rng.sample(tokens, rng.randint(1, 4)), rng.randint(1, 3)
        texts = [
            f"{rows}\n" + "".join(" ".join(rng.choices(few, k=width)) + "\n" for _ in range(rows))
            for rows in rng.sample(range(1, 6), 3)
        ]
        try:
            contract = spec_text.contract_of(infer_drafts(examples(texts)).drafts[0])
        except NoLayout:
            continue
        contracts += all(read(contract, text.encode(), strict=False) for text in texts)
    assert contracts >= 27


def test_a_draft_survives_a_journey_to_a_worker():
    draft = infer_drafts(examples(["4\n1 2\n3 2\n2 4\n"])).drafts[0]
    assert pickle.loads(pickle.dumps(draft)) == draft


def test_a_validator_takes_back_what_the_sample_only_suggests():
    real = contract_of("lines:\n- n\n- a[n]\nvalues: {n: 2..100, a: -1e6..1e6}\nrules: [distinct(a)]")
    sample = b"5\n3 1 2 5 4\n"
    draft = infer_drafts(examples([sample])).drafts[0]
    lines = lines_of(probed(draft, [sample], lambda data: is_legal(real, data), 60))
    assert lines[-2:] == ["rules:", "- distinct(p)"]
    assert "p: -1e6..1e6" in lines
    assert any(line.startswith("n: ") and line.endswith("..100") for line in lines)


def test_a_bound_that_many_tests_meet_outlives_a_lax_validator():
    files = list(suite_of(contract_of("tree")))
    draft = probed(infer_drafts(examples(files)).drafts[0], files, lambda data: True, 60)
    assert any(line.startswith("u v: ") and line.endswith("..n") for line in lines_of(draft))
