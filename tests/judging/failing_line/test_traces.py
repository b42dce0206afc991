"""The failing line in the languages whose runtimes print a trace."""

import pytest

from tests.execution.harness import CONFINED, sandbox_at
from tests.execution.modes import MODES
from tests.support import judge, needs, write

OUTSIDE, OVERFLOW = "an index is outside its array", "a stack overflow"
PYTHON = """
    import json, sys
    mode = input().split()[0]
    def deep(n):
        abs(n)
        return deep(n + 1)  # deep endless
    print('  File "s.py", line 1\\nKeyError', file=sys.stderr)
    if mode == "index":
        [1, 2][2]  # index
    if mode == "library":
        try:
            1 / 0
        except ZeroDivisionError:
            json.loads("{")  # library
    sys.setrecursionlimit(10**6 if mode == "endless" else 1000)
    deep(0)
"""
JAVA = """
    import java.util.*;
    public class Any {
        static int deep(int n) {
            return deep(n + 1) + 1;  // deep
        }
        static class Table {
            static int first = 1 / "".length();  // cause
        }
        public static void main(String[] words) {
            String mode = new Scanner(System.in).next();
            if (mode.equals("index")) new ArrayList<>().get(2);  // index
            if (mode.equals("cause")) System.out.println(Table.first);
            if (mode.equals("deep")) deep(0);
            new Thread(() -> words[0].length()).start();  // thread
        }
    }
"""
RUST = """
    fn deep(n: usize) -> usize {
        let below = deep(n + 1);  // deep
        println!("{below}");
        below
    }
    fn main() {
        let mode = std::io::read_to_string(std::io::stdin()).unwrap();
        if mode.starts_with("deep") { deep(0); }
        println!("{}", vec![1, 2][mode.len()]);  // index
    }
"""
GO = """
    package main
    import "sort"
    func main() {
        a := []int{2, 1}
        sort.Slice(a, func(i, j int) bool {
            return a[i+5] < a[j]  // index
        })
    }
"""
JAVASCRIPT = """
    const mode = require("fs").readFileSync(0, "utf8").split(" ")[0];
    const deep = (n) =>
        deep(n + 1) + 1;  // deep
    if (mode == "throw") throw "up";  // throw
    if (mode == "deep") deep(0);
    [1].forEach((n) =>
        n[3][4]);  // missing
"""
CRASHES = {
    "python": (
        "s.py",
        PYTHON,
        {"index": OUTSIDE, "library": "JSONDecodeError", "deep": OVERFLOW, "endless": OVERFLOW},
    ),
    "java": (
        "s.java",
        JAVA,
        {"index": OUTSIDE, "cause": "division by zero", "deep": OVERFLOW, "thread": OUTSIDE},
    ),
    "rust": ("s.rs", RUST, {"index": OUTSIDE, "deep": OVERFLOW}),
    "go": ("s.go", GO, {"index": OUTSIDE}),
    "javascript": ("s.js", JAVASCRIPT, {"missing": "undefined", "throw": "it throws up", "deep": OVERFLOW}),
    # As bytes they keep their first line, and so share their builds with other tests.
    "kotlin": ("s.kt", MODES["kotlin"].encode(), {"index": "no element matching"}),
    "csharp": ("s.cs", MODES["csharp"].encode(), {"index": OUTSIDE}),
    "haskell": ("s.hs", MODES["haskell"].encode(), {"index": "no such index"}),
    "ruby": ("s.rb", MODES["ruby"].encode(), {"index": "index 5 outside of array"}),
}


@pytest.mark.parametrize("language", CRASHES)
def test_a_crash_gets_its_line_at_both_levels(language, here, monkeypatch):
    needs(language)
    name, code, causes = CRASHES[language]
    write({name: code, "t/1.ans": "1"})
    remarks = [
        line.replace("//", "#").replace("--", "#").partition(" # ")[2].split()
        for line in (here / name).read_text().split("\n")
    ]
    for level in CONFINED:
        monkeypatch.setenv("JUDGE_ISOLATION", sandbox_at(level).level)
        for mode, cause in causes.items():
            write({"t/1.in": f"{mode} 5\n"})
            failure = judge("run", "t", name, "--json", "--memory-limit", 32).first["failure"]
            line = next(at for at, marks in enumerate(remarks, 1) if mode in marks or marks == ["here"])
            found = failure["location"]
            assert found, (mode, failure)
            assert (found["path"], found["line"], cause in found["message"]) == (name, line, True), found


def test_a_crash_in_a_module_beside_the_program_is_shown_there(here):
    write(
        {
            "t/1.in": "",
            "t/1.ans": "",
            "my/s.py": "import lib\nlib.f()\n",
            "my/lib.py": "def f():\n    1 / 0\n",
        }
    )
    found = judge("run", "t", "my/s.py", "--json").first["failure"]["location"]
    assert (found["path"], found["line"], found["code"]) == ("my/lib.py", 2, "1 / 0")


def test_a_trace_that_a_program_makes_up_names_no_line_that_is_not_there(here):
    forged = 'Traceback (most recent call last):\\n  File "%s", line 999999999\\nKeyError'
    write({"t/1.in": "", "t/1.ans": "", "s.py": f"exit('{forged}' % __file__)\n"})
    assert judge("run", "t", "s.py", "--json").first["failure"]["location"] is None
