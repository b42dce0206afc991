from pathlib import Path

import pytest

from tests.commands.workspace import workspace
from tests.support import finish, judge, snapshot, start, write

pytestmark = pytest.mark.usefixtures("here")


def test_the_same_seed_gives_the_same_bytes_whatever_the_jobs_and_hash_seed():
    workspace()
    for folder, jobs in (("a", 1), ("b", 3)):
        assert (
            finish(
                start(
                    "gen",
                    "sum",
                    "from_a_set",
                    "--files",
                    12,
                    "--out",
                    folder,
                    "--seed",
                    5,
                    "-j",
                    jobs,
                    PYTHONHASHSEED=str(jobs),
                )
            ).code
            == 0
        )
    assert list(snapshot("a").values()) == list(snapshot("b").values())
    assert len(set(snapshot("a").values())) > 20
    assert judge("gen", "sum", "from_a_set", "--seed", 5).out == Path("a/01.in").read_text()
    assert int(Path("a/12.ans").read_text()) == sum(map(int, Path("a/12.in").read_text().split()[1:]))
    assert "exists and differs" in judge("gen", "sum", "--out", "a", "--seed", 6).err


def test_gen_takes_parameters_pins_and_a_number_of_cases():
    workspace()
    assert judge("gen", "sum", "negative", "n=7").out.startswith("7\n-")
    assert judge("gen", "sum", "default", "n=2", "a=5").out == "2\n5 5\n"
    assert judge("gen", "uva1589", "checkmate", "pieces=3", "--cases", 4).out.count("\nG ") == 4
    assert judge("gen", "uva1589", "--json").json["cases"] == 40


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["sum", "negatve"], "did you mean 'negative'"),
        (["sum", "negative", "m=1"], "no parameter 'm'"),
        (["sum", "negative", "n=0"], "n must be positive"),
        (["sum", "default", "n=101"], "cannot pin"),
        (["sum", "--files", "3"], "need --out"),
        (["uva1589", "--cases", "41"], "a file holds 1..40"),
    ],
)
def test_gen_refuses(words, message):
    workspace()
    outcome = judge("gen", *words)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


@pytest.mark.parametrize(
    ("generator", "total", "cases"),
    [("one", "2e5", 10_000), ("one", "5000", 2500), ("default", "5000", 5000)],
)
def test_as_many_cases_as_the_contract_allows(generator, total, cases):
    spec = (
        f"input: {{cases: {{count: 1..1e4, total: {{n: {total}}}}}, "
        f"lines: [n, 'a[n]'], values: {{n: 1..5000, a: 1..9}}}}\n"
    )
    write({"q/problem.yaml": spec + f"tests: {{all: {{generator: {generator}, cases: max}}}}\n"})
    write({"q/generators.py": "def one(rng): return {'a': [1, 2]}\n", "q/reference.py": ""})
    assert judge("gen", "q", generator, "--cases", "max", "--json").json["cases"] == cases
    assert judge("build", "q").code == 0
    assert Path("q/testcases/q/all/01.in").read_text().startswith(f"{cases}\n")


def test_a_word_that_is_too_long_to_make_is_refused():
    write({"w.yaml": "input: {lines: [s], values: {s: {chars: ab, length: 1e400}}}\n"})
    outcome = judge("gen", "w.yaml")
    assert (outcome.code, "more than 5,000,000 values" in outcome.err) == (2, True)


def test_a_shape_is_pinned_on_the_command_line_and_in_a_plan():
    tree = (
        "input:\n  lines:\n  - n\n  - e[n-1]: u v\n  values: {n: 1..4, u v: 1..n}\n  rules: ['tree(e, n)']\n"
    )
    plan = "tests:\n  stars: {generator: default, args: {e.shape: star}}\n"
    write({"problems/t/problem.yaml": tree + plan, "solutions/t/reference.py": "print(1)"})
    assert judge("gen", "t", "shape=path").out == "4\n1 2\n2 3\n3 4\n"
    assert judge("build", "t").code == 0
    assert Path("testcases/t/stars/01.in").read_text() == "4\n1 2\n1 3\n1 4\n"
    assert "did you mean 'path'" in judge("gen", "t", "shape=pth").err
