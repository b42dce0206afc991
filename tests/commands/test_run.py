from pathlib import Path

import pytest

from tests.support import ADD, ROOT, SUM, SUM_SPEC, additions, judge, needs, write

pytestmark = pytest.mark.usefixtures("here")

XIANGQI = ROOT / "solutions/uva1589"
MULTI_CASE = "input: {cases: {count: 1..9}, lines: [a b], values: {a b: 0..99}}\n"


def verdict_of(code, *flags, name="s.py"):
    additions(1)
    write({name: code})
    return judge("run", "t", name, "--json", *flags).first


@pytest.mark.parametrize(
    ("code", "verdict", "words"),
    [
        (ADD + "import sys\nprint('dbg', file=sys.stderr)\n", "AC", ""),
        ("print(3)\n", "WA", "expected 2, got 3"),
        ("while True: pass\n", "TLE", "CPU time limit"),
        ("import time\ntime.sleep(9999)\n", "TLE", "wall-clock"),
        ("x = b'1' * (1 << 30)\n", "MLE", "memory limit"),
        ("raise SystemExit(137)\n", "RTE", "exit code 137"),
        ("print('a' * 3000000)\n", "OLE", "output limit of 1 MiB"),
        ("print(\n", "CE", "SyntaxError"),
    ],
)
def test_every_verdict(code, verdict, words):
    first = verdict_of(
        code, "--time-limit", 0.2 if verdict == "TLE" else 5, "--memory-limit", 48, "--output-limit", 1
    )
    assert first["verdict"] == verdict
    assert words in first["message"]


def test_the_json_has_the_promised_shape():
    additions(2)
    write({"s.py": "print(2)\n"})
    outcome = judge("run", "t", "s.py", "--json")
    assert outcome.code == 1
    assert outcome.json.items() >= {"format": 1, "problem": "t"}.items()
    assert outcome.json["isolation"] in ("bubblewrap", "landlock")
    assert (
        outcome.first.items()
        >= {"path": "s.py", "language": "python", "verdict": "WA", "score": None, "advisories": []}.items()
    )
    assert outcome.first["tests"][0].keys() >= {"name", "verdict", "cpu_s", "wall_s", "memory_bytes"}
    assert (
        outcome.first["failure"].items()
        >= {"test": "2", "case": None, "input": "2 1\n", "expected": "3\n", "got": "2\n"}.items()
    )


@pytest.mark.parametrize("jobs", [1, 2, 5])
def test_the_first_failure_in_test_order_decides_whatever_the_jobs(jobs):
    additions(12)
    write(
        {
            "s.py": (
                "import time\na, b = map(int, input().split())\ntime.sleep(0.3 * (a == 4))\n"
                "assert a < 5\nprint(a + b - (a == 4))\n"
            )
        }
    )
    first = judge("run", "t", "s.py", "-j", jobs, "--json").first
    assert [test["verdict"] for test in first["tests"]] == ["AC", "AC", "AC", "WA"]
    first = judge("run", "t", "s.py", "-j", jobs, "--all", "--json").first
    assert (first["verdict"], first["failure"]["test"], len(first["tests"])) == ("WA", "4", 12)


def test_more_jobs_than_cores_change_no_verdict():
    additions(12)
    write({"s.py": "import time\nwhile time.process_time() < 0.25: pass\n" + ADD})
    assert judge("run", "t", "s.py", "-j", 12, "--time-limit", 0.3).code == 0


def test_the_wrong_case_is_named_drawn_and_explained():
    submission = XIANGQI / "wrong_answer/never_captures.py"
    failure = judge("run", "uva1589", submission, "--test", "captures", "--json").first["failure"]
    assert (failure["expected"], failure["got"], failure["input"].count("G")) == ("NO\n", "YES\n", 1)
    write({"case.in": failure["input"]})
    assert judge("validate", "uva1589", "case.in").code == 0
    out = judge("run", "uva1589", submission, "--test", "captures").out
    for words in (
        f"case {failure['case']} of 40: expected NO, got YES",
        "river",
        "the general escapes by taking",
    ):
        assert words in out


@pytest.mark.parametrize(
    ("body", "case", "diagnosis"),
    [
        ("    if a != 3: print(a + b)\n", 3, ""),
        ("    print(a + b)\n    if a == 2: print(a + b)\n", 2, ""),
        ("    print(a // (a - 4) * 0 + a + b)\n", 4, ""),
        ("    print(a + b + (seen == 2))\n    seen += 1\n", 3, "State leaks"),
    ],
    ids=["a missing line", "an extra line", "a crash", "a leak"],
)
def test_the_blame_falls_on_the_right_case(body, case, diagnosis):
    code = "seen = 0\nfor _ in range(int(input())):\n    a, b = map(int, input().split())\n" + body
    write(
        {"p.yaml": MULTI_CASE, "p/1.in": "5\n1 5\n2 4\n3 3\n4 2\n5 1\n", "p/1.ans": "6\n" * 5, "s.py": code}
    )
    failure = judge("run", "p.yaml", "s.py", "--json").first["failure"]
    assert (failure["case"], failure["input"]) == (case, f"1\n{case} {6 - case}\n")
    assert failure["diagnosis"].startswith(diagnosis)


def blamed(body, answer, spec=MULTI_CASE):
    """Case `i` of the one test is `i 1`."""
    loop = "for at in range(1, int(input()) + 1):\n    a, b = map(int, input().split())\n    "
    write({"p.yaml": spec, "p/1.in": "3\n1 1\n2 1\n3 1\n", "p/1.ans": answer, "s.py": loop + body})
    write({"r.py": loop + "print(*range(a), sep='\\n')"})
    return judge("run", "p.yaml", "s.py", "--json").first["failure"]


def test_numbered_answers_are_numbered_again_for_the_case_alone():
    failure = blamed("print(f'Case #{at}:', a % 3)", "Case #1: 1\nCase #2: 2\nCase #3: 3\n")
    assert (failure["case"], failure["expected"], failure["got"]) == (3, "Case #1: 3\n", "Case #1: 0\n")
    assert failure["diagnosis"] == ""


def test_where_lines_are_not_cases_only_a_reference_can_say_which_case_is_wrong():
    body, answer = "print(*(x % 2 for x in range(a)), sep='\\n')", "0\n0\n1\n0\n1\n2\n"
    assert blamed(body, answer)["case"] is None
    failure = blamed(body, answer, MULTI_CASE + "reference: r.py\n")
    assert (failure["case"], failure["expected"]) == (3, "0\n1\n2\n")


def test_as_many_lines_as_cases_by_chance_blames_no_case():
    failure = blamed("print('7\\n' * (a - 1) if a < 3 else '7\\n8', end='')", "7\n7\n7\n")
    assert (failure["case"], failure["diagnosis"]) == (None, "")


def test_answers_that_run_together_blame_no_case():
    failure = blamed("print(a, end='')", "1\n2\n3\n")
    assert (failure["case"], failure["got"]) == (None, "12")
    assert "right alone, but not together" in failure["diagnosis"]


def test_a_case_is_not_run_alone_where_one_case_is_an_illegal_file():
    spec = MULTI_CASE.replace("1..9", "3")
    failure = blamed("print(a % 2)\nassert at == 3", "1\n2\n1\n", spec)
    assert (failure["verdict"], failure["case"], failure["got"]) == ("WA", 2, "0\n")


def test_a_checker_that_rejects_the_very_answer_gets_no_hint_about_whitespace():
    write({"p.yaml": "checker: c.py:no\n", "c.py": "def no(*_):\n    return 'no'\n", "s.py": ADD})
    additions(1, "p")
    first = judge("run", "p.yaml", "s.py", "--json").first
    assert (first["verdict"], first["hint"]) == ("WA", "")


@pytest.mark.parametrize("name", ["marks.xlsx", "s.py", "1.out", "problem.xml"])
def test_a_report_replaces_only_a_report(name):
    additions(1)
    write({"s.py": ADD, name: ADD, "old.csv": "old"})
    assert "would overwrite" in judge("run", "t", "s.py", "--csv", name).err
    assert Path(name).read_text() == ADD
    assert judge("run", "t", "s.py", "--csv", "old.csv").code == 0
    assert "s.py" in Path("old.csv").read_text()


def test_an_advisory_failure_counts_only_with_strict():
    text = (
        (XIANGQI / "reference.py").read_text().replace("return False  # The generals", "pass  # The generals")
    )
    write({"s.py": text})
    flags = ["run", "uva1589", "s.py", "--test", "sample", "--test", "facing/*"]
    outcome = judge(*flags, "--json")
    assert (outcome.code, outcome.first["verdict"], outcome.first["advisories"][0]["name"]) == (
        0,
        "AC",
        "facing/01",
    )
    assert "warning: WA on the advisory test" in judge(*flags).out
    assert judge(*flags, "--strict", "--json").first["verdict"] == "WA"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "  \n").encode(),
        lambda text: text.rstrip().encode(),
    ],
)
def test_files_work_however_they_were_saved(save):
    code = "import sys\nassert sys.stdin.buffer.read() == b'2\\n3 4\\n'\nprint(7)\n"
    write({"p.yaml": SUM_SPEC, "p/1.in": save("2\n3 4\n"), "p/1.ans": save("7\n"), "s.py": save(code)})
    assert judge("run", "p.yaml", "s.py").code == 0


def test_an_illegal_test_is_refused_with_its_place():
    write({"p.yaml": SUM_SPEC, "p/1.in": "2\n3 4000\n", "p/1.ans": "7\n", "s.py": SUM})
    outcome = judge("run", "p.yaml", "s.py", "--json")
    assert outcome.code == 2
    assert outcome.json == {"format": 1, "error": "p/1.in:2:3: a[1]: 4000 is not in -1000..1000"}


def test_tests_without_answers():
    write({"p.yaml": "name: x\n", "p/1.in": "1 2\n", "s.py": ADD, "w.py": "print(0)\n"})
    assert "no test has an answer" in judge("run", "p.yaml", "w.py").err
    write({"p.yaml": "reference: s.py\n"})
    assert judge("run", "p.yaml", "w.py", "--json").first["failure"]["expected"] == "3\n"


@pytest.mark.parametrize(
    ("name", "code", "hint"),
    [
        ("s.py", "print('Yes')\n", "letter case"),
        ("s.py", "print('here', 1)\nprint('YES')\n", "debug output"),
        ("s.py", "import sys\nsys.stdin = open('in.txt')\n", "redirects standard input"),
        ("s.py", "import os\nos.fork()\n", "sandbox probably denied"),
        ("s.c", '#include <stdio.h>\nint main() { freopen("o", "w", stdout); puts("YES"); }\n', "freopen"),
        ("s.cpp", "#include <cstdio>\nint main() { char s[9]; gets(s); }\n", "gets is gone"),
        ("s.cpp", "int main() { for (int i = 0; i < 2; i++); return i; }\n", "used after its loop"),
    ],
)
def test_hints(name, code, hint):
    needs({"py": "python"}.get(name[2:], name[2:]))
    write({"t/1.in": "\n", "t/1.ans": "YES\n", name: code})
    assert hint in judge("run", "t", name, "--json").first["hint"]


def test_a_crash_shows_its_signal_and_its_last_words():
    needs("c")
    first = verdict_of(
        '#include <stdio.h>\n#include <stdlib.h>\nint main() { fputs("here", stderr); abort(); }\n',
        name="s.c",
    )
    assert "SIGABRT" in first["message"]
    assert first["failure"]["stderr"] == "here"


def test_an_answer_larger_than_the_output_limit_is_pointed_out():
    write({"t/1.in": "", "t/1.ans": "a" * 3_000_000, "s.py": "print('a' * 3000000)\n"})
    assert "itself larger than the output limit" in judge("run", "t", "s.py", "--output-limit", 1).err


def test_a_missing_toolchain_is_named_and_stops_nobody_else():
    additions(1)
    write(
        {
            "problems/.keep": "",
            "languages.yaml": (
                "zig: {extensions: [.zig], tool: [no-such-zig], install: Zig, run: '{tool} {main}'}\n"
            ),
        }
    )
    write({"class/a.zig": "", "class/b.py": ADD})
    outcome = judge("run", "t", "class/a.zig")
    assert outcome.code == 2
    assert "install Zig" in outcome.err
    assert judge("run", "t", "class", "--json").verdicts == {"a.zig": "JE", "b.py": "AC"}


def test_plain_runs_are_fresh_and_resumed_ones_reuse():
    additions(2)
    write({"s.py": ADD + f"# {Path.cwd()}\n"})

    def reused(*flags):
        return [test["reused"] for test in judge("run", "t", "s.py", "--json", *flags).first["tests"]]

    assert [reused("--resume"), reused("--resume"), reused()] == [[False] * 2, [True] * 2, [False] * 2]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("[][0]\n", "IndexError"),
        ("try: 1 / 0\nexcept Exception: raise ValueError('a\\nb: c')\n", "ValueError"),
        ("assert False\n", "AssertionError"),
    ],
)
def test_a_crash_is_headed_by_its_exception(text, name):
    additions(1)
    write({"s.py": text})
    assert f"RTE 1: exit code 1, after {name}\n" in judge("run", "t", "s.py").out


def test_a_nul_byte_gets_its_own_hint():
    additions(1)
    write({"s.py": ADD + "print(chr(0))\n"})
    assert "holds a NUL byte" in judge("run", "t", "s.py", "--json").first["hint"]
