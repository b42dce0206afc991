"""A hint names the real cause, or there is none."""

import pytest

from tests.support import judge, needs, write

STDIO = "#include <stdio.h>\n"
REDIRECTS = 'freopen("in.txt", "r", stdin);'
LANGUAGES = {"py": "python", "c": "c", "cpp": "cpp", "java": "java", "rs": "rust"}


def hint_for(name, code, answer="YES\n", *flags):
    needs(LANGUAGES[name.rpartition(".")[2]])
    write({"t/1.in": "1\n", "t/1.ans": answer, name: code})
    first = judge("run", "t", name, "--json", *flags).first
    assert first["verdict"] != "AC"
    return first["hint"]


@pytest.mark.parametrize(
    ("answer", "output", "hint"),
    [
        ("2.6666666667", "2.6666666666666665", "--float 1e-9"),
        ("Case 1: 1000.0000005 x", "Case 1: 1000 x", "--float 1e-9"),
        ("0.3333", "0.33333", "--float 1e-4"),
        ("0.00", "-0.00", "equal, but written differently"),
        ("1000000", "1e+06", "whole numbers"),
        ("1000000007", "1000000008", ""),
        ("2.5", "2.6", ""),
        ("1.5 a", "1.5000001 b", "another right answer"),
        ("YES", "yes", "--ignore-case"),
        ("1 2 3", "3 1 2", "another order, so this may be another right answer"),
        ("YES\n1 4", "YES\n2 3", "pass --checker"),
        ("abba", "baab", "pass --checker"),
        ("YES\n1 4", "NO", ""),
        ("2\n1 4", "3\n1 4", ""),
        ("YES\nNO\nNO", "NO\nYES\nNO", ""),
        ("12", "21", ""),
    ],
)
def test_hints_from_the_output(here, answer, output, hint):
    given = hint_for("s.py", f"print({output!r})", answer)
    assert hint in given if hint else not given


def test_an_error_just_over_the_tolerance_is_not_told_to_pass_one(here):
    assert "print more digits" in hint_for("s.py", "print(0.33333)", "0.33333333", "--float", "1e-6")


@pytest.mark.parametrize(
    ("name", "code", "hint"),
    [
        (
            "s.c",
            f"#define LOCAL\n{STDIO}int main() {{\n#ifdef LOCAL\n{REDIRECTS}\n#endif\n}}",
            "line 5 is compiled, since line 1 sets LOCAL",
        ),
        (
            "s.c",
            f"#define DBG 1\n{STDIO}int main() {{\n#if !DBG\n#else\n{REDIRECTS}\n#endif\n}}",
            "line 1 sets DBG",
        ),
        ("s.c", f"// #define LOCAL\n{STDIO}int main() {{\n#ifdef LOCAL\n{REDIRECTS}\n#endif\n}}", ""),
        ("s.c", f"{STDIO}int main() {{\n#ifndef ONLINE_JUDGE\n{REDIRECTS}\n#endif\n}}", ""),
        ("s.c", f'{STDIO}int main() {{ if (fopen("in.txt", "r")) {REDIRECTS} }}', ""),
        ("s.c", f"{STDIO}#define FILES {REDIRECTS}\nint main() {{}}", ""),
        ("s.c", f'{STDIO}int main() {{ freopen("log", "w", stderr); puts("NO"); }}', ""),
        (
            "s.c",
            f'{STDIO}int main() {{ freopen("a.in", "r", stdin); freopen("a.out", "w", stdout); }}',
            "--input-file a.in --output-file a.out",
        ),
        (
            "s.py",
            "open('sum.out', 'w').write(open('sum.in').read())",
            "--input-file sum.in --output-file sum.out",
        ),
        ("s.py", "open('words')", "there is no file words"),
        ("s.py", "open('/no/such/place')", ""),
        ("s.py", "open('/etc/passwd')", "sandbox"),
        ("s.py", "import nothing_like_it", "--python"),
        ("s.py", "def main():\n    print('YES')\n", "main() is defined, but nothing calls it"),
        ("s.py", "def system(x): return 1 / x\nsystem(0)", ""),
        ("s.c", '#include <stdlib.h>\nint main() { system("pause"); abort(); }', ""),
        ("s.c", "int fork(int n) { return n; }\nint main() { return fork(3); }", ""),
        ("s.c", "#include <unistd.h>\nint main() { return fork() < 0; }", "denied the call to fork"),
        ("s.c", f"{STDIO}void files() {{ {REDIRECTS} }}\nint main() {{ putchar(getchar()); }}", ""),
        (
            "s.c",
            f'{STDIO}int main() {{ freopen("../in.txt", "r", stdin); }}',
            "a freopen is left in on line 2",
        ),
        (
            "s.c",
            f'{STDIO}#define TASK "a"\nint main() {{ freopen(TASK ".out", "w", stdout); }}',
            "-file a.out",
        ),
        ("s.c", '#include <stdlib.h>\nvoid f() { system("ls"); }\n\n\n\nint main() { abort(); }', ""),
        ("s.c", f'{STDIO}int main() {{ printf("%f", (double)atof("1.5")); }}', "add #include <stdlib.h>"),
        ("s.py", "import collections.deque", ""),
        ("s.c", "int solve() { return 0; }", "no `main`"),
        ("s.c", "int main() { bool b; }", "#include <stdbool.h>"),
        ("s.c", "#include <bits/stdc++.h>", "name the file .cpp"),
        ("s.c", "#include <conio.h>", "only on Windows"),
        ("s.cpp", "#include <atcoder/nothing>", "--include"),
        ("s.cpp", "int main() { int a[2]; std::sort(a, a + 2); }", "add #include <algorithm>"),
        ("s.cpp", "int main() { return sqrt(2); }", "add #include <cmath>"),
        ("s.cpp", "#include <utility>\nint main() { pair<int, int> p; }", "write std::pair"),
        ("s.cpp", "int main() { count = 1; }", ""),
        ("s.java", "class A { static void solve() {} }", "no `main`"),
        ("s.rs", "fn solve() {}", "no `main`"),
    ],
)
def test_hints_from_the_program(here, name, code, hint):
    given = hint_for(name, code)
    assert hint in given if hint else not given
    assert hint == "sandbox" or "denied" in hint or "sandbox" not in given


def test_hints_where_the_problem_names_its_files(here):
    files = ("--input-file", "a.in", "--output-file", "a.out")
    assert "wants the output in a.out" in hint_for("s.py", "print('YES')", "YES", *files)
    assert "reads b.in, and the input is in a.in" in hint_for("s.py", "open('b.in')", "YES", *files)
    assert "writes A.out" in hint_for("s.py", "open('A.out', 'w').write('YES')", "YES", *files)
