"""A program that is run several times on one test."""

import pytest

from ojharness.problems.formats.load import load_problem
from tests.support import judge, write

pytestmark = pytest.mark.usefixtures("here")

# Pass 1 must turn `pack N` into a word, and pass 2 must turn `unpack WORD` back into N.
VALIDATOR = """
    import os, sys
    task, folder = open(sys.argv[1]).read(), sys.argv[3]
    def leave(name, text):
        os.makedirs(os.path.dirname(folder + name), exist_ok=True)
        with open(folder + name, "a") as file:
            file.write(text)
    assert not os.path.exists(folder + "nextpass.in")
    {talk}
    said = sys.stdin.buffer.readline().decode("latin-1").strip()
    if task.startswith("pack"):
        if not said.isalpha():
            sys.exit(43)
        leave("state/n", task.split()[1])
        leave("judgemessage.txt", "packed; ")
        leave("nextpass.in", "unpack " + said + "\\n")
    elif said != open(folder + "state/n").read():
        leave("judgemessage.txt", "unpacked " + said)
        sys.exit(43)
    else:
        {last}
    sys.exit(42)
"""
SOLUTION = """
    import os, sys, time
    task, word = input().split()
    if task == "pack":
        {}
    else:
        {}
"""
PACK, UNPACK = "print('x' * int(word))", "print(len(word))"


def package(kind="multi-pass", last="pass", limits="time_limit: 2", **programs):
    talk = "print(task, end='', flush=True)" if "interactive" in kind else ""
    write(
        {
            "p/problem.yaml": f"problem_format_version: 2025-09\ntype: {kind}\nlimits: {{{limits}}}\n",
            "p/output_validator/v.py": VALIDATOR.format(talk=talk, last=last),
            "p/data/secret/1.in": "pack 9\n",
            "right.py": SOLUTION.format(PACK, UNPACK),
            **{f"{name}.py": SOLUTION.format(*lines) for name, lines in programs.items()},
        }
    )


def run(*programs):
    results = judge("run", "p", *programs, "--lang", "python", "-j", 1, "--json").json["submissions"]
    return results if len(programs) > 1 else results[0]


@pytest.mark.parametrize("kind", ["multi-pass", "[interactive, multi-pass]"])
def test_a_failure_names_its_pass_and_no_file_is_carried_over(kind):
    smuggling = ("open('n', 'w').write(word); print('x')", "print(open('n').read())")
    package(kind, early=("print(1)", UNPACK), late=(PACK, "print(0)"), smuggler=smuggling)
    right, early, late, smuggler = run("right.py", "early.py", "late.py", "smuggler.py")
    assert right["verdict"] == "AC"
    assert (early["verdict"], early["message"][:7]) == ("WA", "pass 1:")
    assert (late["verdict"], late["message"]) == ("WA", "pass 2: packed; unpacked 0")
    assert late["failure"]["input"] == "pack 9\n"
    assert late["failure"]["conversation"][-3:] == ["--- pass 2", "< unpack xxxxxxxxx", "> 0"]
    assert smuggler["verdict"] == "RTE"
    assert smuggler["message"] == "pass 2: exit code 1, after FileNotFoundError"


def test_the_time_is_that_of_the_slowest_pass():
    spin = "[0 for _ in iter(lambda: time.process_time() < {}, False)]; "
    package(slow=(spin.format(0.3) + PACK, spin.format(0.2) + UNPACK), limits="time_limit: 0.45")
    [test] = run("slow.py")["tests"]
    assert test["verdict"] == "AC"
    assert test["cpu_s"] >= 0.3


def test_only_the_last_pass_needs_a_score():
    package("[scoring, multi-pass]", "leave('score.txt', '7')")
    write({"p/data/secret/test_group.yaml": "max_score: unbounded\n"})
    assert run("right.py")["score"] == 7


@pytest.mark.parametrize(
    ("kind", "last", "message"),
    [
        ("multi-pass", "leave('nextpass.in', '')", "asks for pass 3, and limits.validation_passes allows 2"),
        ("multi-pass", "leave('nextpass.in', ''); sys.exit(43)", "rejected an output, and still wrote"),
        ("multi-pass", "sys.exit(0)", "pass 2: the checker p/output_validator ended with exit code 0"),
        ("interactive", "pass", "wrote nextpass.in, and the problem's type is not multi-pass"),
    ],
)
def test_a_validator_that_breaks_the_protocol_is_a_judge_error(kind, last, message):
    package(kind, last)
    result = run("right.py")
    assert result["verdict"] == "JE"
    assert message in result["message"]


def test_a_failure_in_a_later_pass_is_shrunk():
    package(wrong=(PACK, "print(min(len(word), 3))"))
    write({"c.yaml": "input:\n  lines: [task n]\n  values: {task: {pattern: pack}, n: 1..9}\n"})
    found = judge(
        "shrink", "p", "wrong.py", "p/data/secret/1.in", "--contract", "c.yaml", "-j", 1, "--json"
    ).found
    assert (found["input"], found["message"]) == ("pack 4\n", "pass 2: packed; unpacked 3")


def test_the_number_of_passes_and_the_validator_are_the_packages():
    package(limits="time_limit: 2, validation_passes: 5")
    assert load_problem("p").passes == 5
    refused = judge("run", "p", "right.py", "--ignore-case")
    assert refused.code == 2
    assert "is multi-pass" in refused.err
    package(limits="validation_passes: 1")
    assert "problem.yaml:3:29: expected a whole number from 2" in judge("show", "p").err
