"""The quality benchmark from end to end, on a tiny problem."""

import pytest

from benchmarks.quality import records
from benchmarks.quality.__main__ import main
from benchmarks.quality.problem_set import digest_of, read_programs
from benchmarks.quality.staging import stage

STATEMENT = """# Double

Print twice n.

## Input

One integer n (1 <= n <= 50).

## Output

One integer.

## Sample Input 1

```
3
```

## Sample Output 1

```
6
```
"""
FILES = {
    "statement.md": STATEMENT,
    "samples/1.in": "3\n",
    "samples/1.ans": "6\n",
    "truth.yaml": "input: {lines: [n], values: {n: 1..50}}\n",
    "right.py": "print(2 * int(input()))\n",
    "wrong/capped.py": "# bound: stops at 10\nprint(min(10, 2 * int(input())))\n",
    "wrong/capped.in": "6\n",
}
# A checkout whose judge has one answer for each seed: a long input that is kept in a file, and then a hang.
OTHER_JUDGE = """
import json, pathlib, sys, time

def main():
    if sys.argv[sys.argv.index("--seed") + 1] == "2":
        time.sleep(60)
    kept = pathlib.Path("kept.in").resolve()
    kept.write_text("5000\\n")
    found = {"verdict": "WA", "input": "5\\n", "truncated": True}
    print(json.dumps(dict(counterexample=found, files=7, replayed=1, kept=str(kept), minimal=False)))
    sys.exit(1)
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture
def problem(here):
    write(here / "set" / "double", FILES)
    return here / "set" / "double"


def test_a_run_is_saved_and_resumed(problem, here, capsys):
    digest, words = digest_of(problem), ["set", "--seeds", "1", "--jobs", "1", "--save", "saved.json"]
    assert main([*words, "--ways", "contract"]) == 0
    (first,) = records.load(here / "saved.json").records
    assert main(words) == 0
    kept = records.load(here / "saved.json").records
    assert kept[0] == first
    assert [(one.search.way, one.outcome, one.excerpt) for one in kept] == [
        (way, "legal", "6\n") for way in ("contract", "samples", "statement")
    ]
    assert "bound 1 100.0 100.0 100.0" in " ".join(capsys.readouterr().out.split())
    assert digest_of(problem) == digest
    assert main([*words, "--files", "5"]) == 2
    assert "differs in files" in capsys.readouterr().err


def test_another_tree_is_measured_and_this_one_says_what_is_legal(problem, here):
    write(here / "other" / "ojharness", {"__init__.py": "", "cli.py": OTHER_JUDGE})
    words = ["set", "--tree", "other", "--ways", "samples", "--seeds", "2", "--timeout", "1"]
    assert main([*words, "--jobs", "2", "--save", "saved.json"]) == 0
    found, hung = sorted(records.load(here / "saved.json").records, key=lambda one: one.search.seed)
    assert (found.outcome, found.files, found.size, hung.outcome) == ("illegal", 8, 5, "hung")


def test_the_samples_are_staged_out_of_the_statements_reach(problem, here):
    staged = stage(read_programs(here / "set")[0].problem, here / "scratch")
    for folder in (staged.ways["samples"].parent, staged.programs):
        assert not [*folder.rglob("statement*"), *folder.rglob("*.yaml"), *folder.rglob("capped.in")]


def test_the_check_finds_a_witness_that_breaks_nothing(problem, capsys):
    write(problem, {"wrong/fine.py": FILES["right.py"], "witnesses/fine.py": "print(7)\n"})
    assert main(["set", "--check"]) == 1
    assert capsys.readouterr().out.splitlines() == [
        "double: wrong/fine.py gets AC on the witness of wrong/fine.py",
        "programs checked: 2, faults: 1",
    ]
