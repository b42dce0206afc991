"""The failing line of C and C++, after a crash, under `--debug`, and for a search's wrong answer."""

import re
import shutil
from pathlib import Path

import pytest

from ojharness.judging.failing_line.compiler_doubts import doubts_about
from tests.execution.harness import CONFINED, sandbox_at, source_of
from tests.support import SUM, SUM_SPEC, judge, needs, under_ulimit, write

HERE = Path(__file__).parent
IN_C = {
    "index 900000000": "index 900000000 is outside int[200]",
    "noisy 900000000": "index 900000000 is outside int[200]",
    "heap 900000000": "outside its array: it writes past the end of a heap block (20 bytes)",
    "hash 900000000": "outside its array",
    "overflow 60000": "signed overflow: ",
    "division 0": "division by zero",
    "recursion 1": "a stack overflow: this recursion",
    "locals 4": "a stack overflow: the local variables",
    "null 0": "a null pointer",
    "assert 7": "the assertion `n < 5` fails",
    "exit 3": "it calls exit(3)",
    "qsort 0": "the comparator is not strict",
}
IN_CPP = {
    "vector 900000000": "index 900000000 is outside a container of size 5",
    "at -1": "index -1 is outside a container of size 5",
    "empty 0": "an empty container",
    "sort 100": "not strict: it puts an element before itself; line 8 needs `<` for `<=`",
    "large 100" + " " * 70_000: "not strict, so sorting ran off the end of the array; line 8 needs `<`",
    "return 1": "without returning a value",
}

pytestmark = pytest.mark.usefixtures("here")


def line_of(name, mark):
    lines = Path(name).read_text().split("\n")
    return next(at for at, line in enumerate(lines, 1) if re.search(rf"\S.*(/\*|//) [a-z ]*\b{mark}\b", line))


def run(name, inputs, *flags):
    write(
        {
            f"t/{at:02}.{end}": text
            for at, one in enumerate(inputs)
            for end, text in (("in", one), ("ans", "1"))
        }
    )
    outcome = judge("run", "t", name, "--json", "--memory-limit", 32, "--output-limit", 1, "-j", 1, *flags)
    shutil.rmtree("t")
    return outcome


def copy_of(original, name):
    needs("c" if name.endswith(".c") else "cpp")
    return shutil.copy(HERE / original, name)


@pytest.mark.parametrize(
    ("original", "name", "causes"),
    [("faults.c", "a.c", IN_C), ("faults.c", "a b.cpp", IN_C), ("faults.cpp", "a.cpp", IN_CPP)],
    ids=["C", "C as C++", "C++"],
)
@pytest.mark.parametrize("level", CONFINED)
@pytest.mark.xdist_group("debug builds")
def test_a_crash_gets_its_line_and_its_cause(original, name, causes, level, monkeypatch):
    monkeypatch.setenv("JUDGE_ISOLATION", sandbox_at(level).level)
    copy_of(original, name)
    for data, cause in causes.items():
        failure, line = run(name, [data]).first["failure"], line_of(name, data.split()[0])
        found = failure["location"]
        assert found, (data, failure)
        assert (found["path"], found["line"]) == (name, line), (data, found)
        assert cause in found["message"], data
        assert found["code"] == Path(name).read_text().split("\n")[line - 1].strip()
        assert "sandbox" not in failure["hint"]


@pytest.mark.xdist_group("debug builds")
def test_a_harmless_overflow_is_told_after_the_real_cause():
    copy_of("faults.c", "a.c")
    [warning] = run("a.c", ["hash 900000000"]).first["failure"]["warnings"]
    assert warning["line"] == line_of("a.c", "harmless")


def test_a_program_that_passes_or_is_merely_wrong_gets_no_debug_build(monkeypatch):
    monkeypatch.setattr("ojharness.judging.failing_line.jobs.trace", None)
    copy_of("faults.c", "a.c")
    assert run("a.c", ["wrap 100000"]).first["verdict"] == "AC"
    first = run("a.c", ["division 1"]).first
    assert (first["verdict"], first["failure"]["location"], first["tests"][0]["stderr"]) == ("WA", None, "")


@pytest.mark.xdist_group("debug builds")
def test_debug_fails_what_only_happens_to_work_and_forgives_a_leak():
    copy_of("faults.c", "a.c")
    first = run("a.c", ["fine 0", "near 200", "wrap 100000", "recursion 1"], "--debug", "--all").first
    verdicts = [test["verdict"] for test in first["tests"]]
    assert verdicts[:3] == ["AC", "RTE", "RTE"]
    assert verdicts[3] == run("a.c", ["recursion 1"]).first["verdict"]
    assert first["tests"][0]["stderr"] == "fine is over\n"
    assert first["tests"][2]["message"] == "signed overflow: 100000 * 100000 does not fit in int"
    assert first["failure"]["location"]["line"] == line_of("a.c", "near")


@pytest.mark.xdist_group("debug builds")
def test_under_debug_only_the_programs_own_time_and_memory_count():
    copy_of("faults.cpp", "a.cpp")
    inputs = ["caught 50", "search 100000", "hold 7000000", "hold 20000000", "spin 0"]
    outcome = run("a.cpp", inputs, "--debug", "--all", "--time-limit", 0.2)
    assert [test["verdict"] for test in outcome.first["tests"]] == ["AC", "AC", "AC", "MLE", "TLE"]
    assert outcome.json["notes"] == []


def test_debug_shows_standard_error_in_every_language_and_report():
    write({"t/1.in": "", "t/1.ans": "", "s.py": "import sys\nprint('<b>look', file=sys.stderr)\n"})
    assert "look" not in judge("run", "t", "s.py").out
    outcome = judge("run", "t", "s.py", "--debug", "--html", "r.html", "--junit", "r.xml")
    assert (outcome.code, "stderr of 1\n<b>look\n" in outcome.out) == (0, True)
    assert all("&lt;b&gt;look" in Path(name).read_text() for name in ("r.html", "r.xml"))


def test_a_fault_in_a_neighbouring_file_is_shown_there_in_every_report():
    needs("c")
    write(
        {
            "t/1.in": "",
            "t/1.ans": "",
            "my/a.c": '#include "lib/half.h"\nint main(int n, char **words) { return half(n - 1); }\n',
            "my/lib/half.h": "int half(int n) {\n    return 100 / n < 1;\n}\n",
        }
    )
    out = judge("run", "t", "my/a.c", "--html", "r.html", "--junit", "r.xml").out
    assert "my/lib/half.h:2: division by zero\n    2 | return 100 / n < 1;\n" in out
    for name in ("r.html", "r.xml"):
        assert re.search(r"(?s)my/lib/half.h:2:.*division by zero.*100 / n &lt; 1", Path(name).read_text())


def test_a_wrong_answer_of_a_search_gets_the_compilers_doubts_but_not_those_about_habits():
    needs("c")
    code = """
        #include <stdio.h>
        int unused(int n) { if (n = 1) return 2; }
        int main(void) {
            int n, x, sum = 0, middle = 0;
            scanf("%d", &n);
            while (n-- && scanf("%d", &x) || 0)
                sum += x * (middle + 2 >> 1);
            printf("%d", sum > 999 ? 0 : sum);
        }
    """
    write({"p.yaml": SUM_SPEC, "r.py": SUM, "a.c": code})
    found = judge("stress", "p.yaml", "a.c", "--against", "r.py", "--seed", 1, "--json").found
    assert found["verdict"] == "WA"
    assert [warning["line"] for warning in found["warnings"]] == [2]


def test_an_unset_variable_is_shown_where_the_program_hands_it_to_the_library():
    needs("cpp")
    code = (
        "#include <iostream>\nint main() { int n, sum;\nwhile (std::cin >> n) sum += n;\nstd::cout << sum; }"
    )
    [doubt] = doubts_about(source_of("cpp", code), sandbox_at())
    assert (doubt.line in (3, 4), "'sum'" in doubt.message) == (True, True)


def test_a_search_names_the_overflow_behind_a_wrong_answer():
    for name, kind, code in (
        ("a.c", "c", '#include <stdio.h>\nint main() { int n; scanf("%d", &n);\nprintf("%d", n * n); }'),
        ("a.rs", "rust", "fn main() { let s = std::io::read_to_string(std::io::stdin()).unwrap();\n"
         'let n: i32 = s.trim().parse().unwrap();\nprint!("{}", n * n); }'),
    ):  # fmt: skip
        needs(kind)
        write(
            {
                "p.yaml": "input: {lines: [n], values: {n: 1..1e6}}",
                "r.py": "print(int(input()) ** 2)",
                name: code,
            }
        )
        found = judge("stress", "p.yaml", name, "--against", "r.py", "--seed", 1, "--json").found
        assert (found["verdict"], found["input"], found["location"]["line"]) == ("WA", "46341\n", 3)
        assert "overflow" in found["location"]["message"]


def test_without_sanitizers_a_crash_still_gets_its_line_and_debug_says_what_to_install():
    copy_of("faults.c", "a.c")
    # A compiler as Fedora has it before libasan is installed.
    refusal = 'case "$*" in *-fsanitize=*) echo "ld: cannot find -lasan"; exit 1;; esac'
    write({"tools/cc": f'#!/bin/sh\n{refusal}\nexec {shutil.which("cc")} "$@"\n', "problems/.keep": ""})
    write({"languages.yaml": f"c: {{tool: {Path('tools/cc').absolute()}}}"})
    Path("tools/cc").chmod(0o755)
    outcome = run("a.c", ["division 0"])
    assert outcome.first["failure"]["location"]["line"] == line_of("a.c", "division")
    assert "libasan" in outcome.json["notes"][0]
    refused = run("a.c", ["fine 0"], "--debug")
    assert (refused.code, "sanitizer libraries: install" in refused.err) == (2, True)


def test_debug_names_a_limit_under_which_no_sanitizer_starts():
    copy_of("faults.c", "a.c")
    write({"t/1.in": "fine 0", "t/1.ans": "1"})
    outcome = under_ulimit("-v 8000000", "run", "t", "a.c", "--debug")
    assert (outcome.code, "ulimit -Hv" in outcome.err) == (2, True)


def test_the_idioms_of_contest_code_are_no_faults_and_hide_none():
    needs("cpp")
    code = """
        #include <algorithm>
        #include <cstdio>
        #include <ext/pb_ds/assoc_container.hpp>
        #include <vector>
        using namespace __gnu_pbds;
        alignas(16) char pool[1 << 20];
        void *operator new(size_t size) { static size_t used; return pool + (used += 1024); }
        void operator delete(void *) noexcept {}
        int main() {
            int n;
            scanf("%d", &n);
            tree<int, null_type, std::less_equal<int>> equal;
            equal.insert(1), equal.insert(1);
            std::vector<int> some(3);
            std::sort(&some[0], &some[3]);
            printf("%d", 7 / n);  // division
        }
    """
    write({"a.cpp": code})
    first = run("a.cpp", ["7", "0"], "--debug").first
    assert [test["verdict"] for test in first["tests"]] == ["AC", "RTE"]
    assert first["failure"]["location"]["line"] == line_of("a.cpp", "division")


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_a_global_that_hides_a_function_of_the_library_is_named(compiler):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    text = "#include <iostream>\nint link;\nlong write[9];\n"
    text += "int main() { std::ios::sync_with_stdio(false); std::cout << 1; }\n"
    write({"problems/.keep": "", "languages.yaml": f"cpp: {{tool: [{compiler}]}}\n", "a.cpp": text})
    found = run("a.cpp", ["1"]).first["failure"]["location"]
    assert found["line"] == 3
    assert "the global `write` hides the C library's function write()" in found["message"]


def test_a_global_that_only_a_static_library_trips_over_gets_a_hint():
    needs("c")
    write({"a.c": "#include <stdio.h>\nint strlen;\nint main(int n, char **words) { puts(words[0]); }\n"})
    assert "the global `strlen` hides" in run("a.c", ["1"]).first["failure"]["hint"]
