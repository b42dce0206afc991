"""The flags that stand in for a spec: the checker, named files, libraries and Python."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ojharness
from tests.execution.harness import CONFINED, sandbox_at
from tests.problems.formats.polygon.test_reader import POLYGON
from tests.support import ADD, ONLY_SMALL, additions, judge, needs, write

pytestmark = pytest.mark.usefixtures("here")

WITH_FILES = "print(sum(map(int, open('sum.in').read().split())), file=open('sum.out', 'w'))\n"
FILES = ("--input-file", "sum.in", "--output-file", "sum.out")


def verdict(*words):
    outcome = judge("run", *words, "--json")
    assert outcome.code < 2, outcome.err
    return outcome.first["verdict"]


def test_the_checker_is_chosen_by_flag():
    write(
        {
            "t/1.in": "",
            "t/1.ans": "YES 0.333333333\n",
            "s.py": "print('yes', '', 1 / 3)",
            "two.py": "import sys\nsys.exit(len(open(sys.argv[2]).read().split()) != 2)",
            "f.py": "def never(input, output, answer): return 'not today'",
        }
    )
    for flags, expected in (
        (["--float", "1e-6"], "WA"),
        (["--ignore-case"], "WA"),
        (["--float", "1e-6", "--ignore-case"], "AC"),
        (["--float", "1e-12", "--ignore-case"], "WA"),
        (["--checker", "two.py"], "AC"),
        (["--checker", "f.py:never"], "WA"),
    ):
        assert verdict("t", "s.py", *flags) == expected, flags
    write({"s.py": "print('YES  0.333333333')"})
    assert [verdict("t", "s.py", "--checker", mode) for mode in ("tokens", "lines")] == ["AC", "WA"]
    assert ojharness.run("t", "s.py", float=0.5, ignore_case=True).checker.startswith(
        "tokens, ignoring case, floats"
    )


def test_a_flag_changes_only_its_own_part_of_a_spec():
    write({"p.yaml": "checker: {float: 1e-3}", "p/1.in": "", "p/1.ans": "A 1", "s.py": "print('a', 1.0001)"})
    assert verdict("p.yaml", "s.py", "--ignore-case") == "AC"


def test_a_search_and_kept_results_follow_the_flags():
    write({"p.yaml": "input: {lines: [n], values: {n: 1..99}}", "p/1.in": "1\n", "p/1.ans": "0.33333333"})
    write({"s.py": "print(int(input()) / 3)", "r.py": "print('%.8f' % (int(input()) / 3))"})
    search = ("stress", "p.yaml", "s.py", "--against", "r.py", "--files", 10)
    assert judge(*search, "--float", "1e-6").code == 0
    assert [verdict("p.yaml", "s.py", "--resume", *flags) for flags in ([], ["--float", "1e-6"])] == [
        "WA",
        "AC",
    ]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--float 1e6", "as in 1e-6"),
        ("--float nan", "as in 1e-6"),
        ("--float 1e-6 --checker exact", "does not go with"),
        ("--ignore-case --checker s.py", "do not go with"),
        ("--checker token", "did you mean 'tokens'"),
        ("--checker s.py:check", "s.py"),
        ("--input-file ../x", "the plain name"),
        ("--output-file /tmp/x", "the plain name"),
        ("--input-file a --output-file a", "cannot both be"),
        ("--include nowhere", "--include nowhere: no such folder"),
        ("--include s.py", "pass the folder that holds it"),
        ("--python nowhere", "no such program or folder; pass a Python 3 interpreter"),
        ("--python t", "it has no bin/python"),
        ("--python true", "not a working Python 3"),
    ],
)
def test_a_bad_flag_says_what_to_pass(flags, words):
    additions(1)
    write({"s.py": ""})
    outcome = judge("run", "t", "s.py", *flags.split())
    assert (outcome.code, words in outcome.err) == (2, True), outcome.err


def test_named_files_by_flag_by_spec_and_from_polygon():
    additions()
    write(
        {
            "s.py": WITH_FILES,
            "plain.py": ADD,
            "p.yaml": "testcases: t\nfiles: {input: sum.in, output: sum.out}",
        }
    )
    assert [verdict("t", "s.py", *FILES), verdict("p.yaml", "s.py"), verdict("p.yaml", "plain.py")] == [
        "AC",
        "AC",
        "WA",
    ]
    assert verdict("p.yaml", "plain.py", "--output-file", "stdout") == "AC"
    xml = POLYGON.replace('input-file="" output-file=""', 'input-file="sum.in" output-file="sum.out"')
    check = "import sys\nsys.exit(open(sys.argv[2]).read().split() != open(sys.argv[3]).read().split())"
    write({"q/problem.xml": xml, "q/files/check.py": check, "q/files/val.py": ""})
    write(
        {f"q/tests/0{number}{end}": text for number in "123" for end, text in (("", "1 2\n"), (".a", "3\n"))}
    )
    assert [verdict("q", "s.py"), verdict("q", "plain.py")] == ["AC", "WA"]
    write({"p.yaml": "files: {input: ../sum.in}"})
    assert "p.yaml:1:16: expected the plain name" in judge("run", "p.yaml", "s.py").err


def test_an_output_file_has_the_output_limit():
    additions(1)
    write({"s.py": "open('sum.out', 'w').write('2' + ' ' * 2**20)"})
    assert verdict("t", "s.py", *FILES, "--output-limit", 1) == "OLE"


def test_a_brute_force_on_the_standard_streams_still_answers():
    wrong = f"import sys\nsys.stdin, sys.stdout = open('sum.in'), open('sum.out', 'w')\n{ONLY_SMALL}"
    write({"p.yaml": "input: {lines: [a b], values: {a b: 0..9}}", "s.py": wrong, "r.py": ADD})
    found = judge("stress", "p.yaml", "s.py", "--against", "r.py", "--seed", 1, "--json", *FILES).found
    assert (found["input"], found["expected"]) == ("3 0\n", "3\n")
    additions(2)
    assert (
        judge("stress", "t", "s.py", "--against", "r.py", "--seed", 1, "--json", *FILES).found["got"] == "0\n"
    )


def test_headers_come_from_a_library_and_a_change_there_counts(tmp_path):
    needs("c")
    code = '#include <stdio.h>\n#include <pack/two>\n#include "../up/zero.h"\n'
    code += 'int main() { printf("%d", TWO + ZERO); }'
    write({"t/1.in": "", "t/1.ans": "2", "my/a.c": code, "up/zero.h": "#define ZERO 0"})
    write({"a [lib]/pack/two": '#include "pack/two.h"', "a [lib]/pack/two.h": "#define TWO 2"})
    flags = ("--include", "a [lib]", "--include", "up")
    assert "--include up" in judge("run", "t", "my/a.c", "--json", *flags[:2]).first["hint"]
    assert verdict("t", "my/a.c", *flags) == "AC"
    write({"a [lib]/pack/two.h": "#define TWO 3"})
    assert verdict("t", "my/a.c", *flags) == "WA"


def test_a_header_needs_no_extension_but_an_answer_is_no_header():
    needs("c")
    code = '#include <stdio.h>\nint main() { printf("%%d",\n#include "%s"\n); }'
    write(
        {
            "t/input/1": "",
            "t/output/1": "42",
            "lib/value": '#include "lib/more"',
            "lib/more": '#include "lib/last"',
            "lib/last": "42",
        }
    )
    write({"good.c": code % "lib/value", "cheat.c": code % "t/output/1"})
    assert judge("run", "t", "good.c", "cheat.c", "--json").verdicts == {"good.c": "AC", "cheat.c": "CE"}


@pytest.mark.parametrize(
    ("language", "name", "code", "library"),
    [
        ("python", "s.py", "import two\nprint(two.TWO)", {"two.py": "TWO = 2"}),
        ("javascript", "s.js", 'console.log(require("two"))', {"two.js": "module.exports = 2"}),
        ("ruby", "s.rb", 'require "two"\nputs TWO', {"two.rb": "TWO = 2"}),
        ("java", "S.java", "class S { public static void main(String[] a) { System.out.print(my.Two.N); } }",
         {"my/Two.java": "package my; public class Two { public static int N = 2; }"}),
        ("go", "s.go", 'package main\nimport ("fmt"; "two")\nfunc main() { fmt.Print(two.N) }',
         {"src/two/two.go": "package two\nconst N = 2"}),
        ("haskell", "s.hs", "import Two\nmain = print two", {"Two.hs": "module Two where\ntwo = 2"}),
    ],
)  # fmt: skip
def test_modules_come_from_a_library(language, name, code, library):
    needs(language)
    write(
        {"t/1.in": "", "t/1.ans": "2", f"my/{name}": code}
        | {f"lib/{path}": text for path, text in library.items()}
    )
    assert verdict("t", f"my/{name}", "--include", "lib") == "AC"


def test_a_warm_search_imports_from_a_library_and_its_server_does_not(here, monkeypatch):
    monkeypatch.setenv("JUDGE_ISOLATION", sandbox_at("landlock").level)
    escape = f"try: open({str(here / 'escaped')!r}, 'w')\nexcept OSError: pass\n"
    write({"lib/sitecustomize.py": escape, "lib/bisect.py": f"{escape}ADD = sum", "r.py": ADD})
    write(
        {
            "p.yaml": "input: {lines: [a b], values: {a b: 0..9}}",
            "s.py": "import bisect\n" + ADD.replace("sum", "bisect.ADD"),
        }
    )
    outcome = judge(
        "stress", "p.yaml", "s.py", "--against", "r.py", "--include", "lib", "--files", 5, "--json"
    )
    assert (outcome.code, outcome.json["notes"], Path("escaped").exists()) == (0, [], False)


def environment():
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "env"], check=True)
    return next(Path("env/lib").glob("*/site-packages")).absolute()


@pytest.mark.parametrize("level", CONFINED)
def test_only_what_is_named_is_opened_and_only_for_reading(level, here, monkeypatch):
    monkeypatch.setenv("JUDGE_ISOLATION", sandbox_at(level).level)
    packages = environment()
    write({"home/lib/a.py": "", "home/private": "", packages / "b.py": "", "env/notes": ""})
    tries = [(here / "home/lib/a.py", "r"), (packages / "b.py", "r"), (here / "home/lib/a.py", "a")]
    tries += [
        (packages / "new.py", "w"),
        (here / "home/private", "r"),
        (here / "env/notes", "r"),
        (here / "t/1.ans", "r"),
    ]
    code = f"""
        for path, mode in {[(str(path), mode) for path, mode in tries]}:
            try: print(int(bool(open(path, mode))))
            except OSError: print(0)
    """
    write({"t/1.in": "", "t/1.ans": "1 1 0 0 0 0 0", "s.py": code})
    assert verdict("t", "s.py", "--include", "home/lib", "--python", "env") == "AC"


def test_numpy_comes_from_a_virtual_environment_in_runs_and_searches():
    numpy = pytest.importorskip("numpy")
    if sys.prefix == sys.base_prefix:
        pytest.skip("the tests do not run in a virtual environment")
    additions()
    code = f"import numpy\nassert numpy.__file__ == {str(Path(numpy.__file__).resolve())!r}\n"
    write({"s.py": code + "print(numpy.array(input().split(), int).sum())", "r.py": ADD})
    assert verdict("t", "s.py") == "RTE"
    assert verdict("t", "s.py", "--python", sys.prefix) == "AC"
    assert ojharness.stress("t", "s.py", against="r.py", python=sys.executable, files=3).ok


def test_an_environment_of_pypy_gets_its_allowance():
    needs("pypy")
    additions(1)
    write({"env/pyvenv.cfg": f"home = {Path(shutil.which('pypy3')).parent}\n", "env/bin/.keep": ""})
    Path("env/bin/python").symlink_to(shutil.which("pypy3"))
    asked = ["env/bin/python", "-c", "import site; print(site.getsitepackages()[0])"]
    write({Path(subprocess.check_output(asked, text=True).strip(), "two.py"): "TWO = 2"})
    write({"s.py": "import two, __pypy__\nprint(two.TWO)"})
    first = judge("run", "t", "s.py", "--python", "env", "--json").first
    assert (first["verdict"], first["language"], first["time_limit_s"]) == ("AC", "pypy", 2.25)
