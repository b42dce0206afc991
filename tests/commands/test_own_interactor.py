"""--interactor, with a folder of hidden inputs and no spec."""

import pytest

import ojharness
from tests.support import judge, needs, write

INTERACTOR = """import sys
n, secret = map(int, open(sys.argv[1]).read().split())
assert 1 <= secret <= n
print(n)
for _ in range(n.bit_length() + 1):
    kind, x = sys.stdin.readline().split()
    if kind == "!":
        sys.exit(0 if int(x) == secret else "another number")
    print("<" if secret < int(x) else ">=")
sys.exit("too many questions")
"""
IN_CPP = r"""#include <cstdio>
int main(int, char **argv) {
    int n, secret, x;
    char kind;
    fscanf(fopen(argv[1], "r"), "%d %d", &n, &secret);
    printf("%d\n", n);
    while (fflush(stdout), scanf(" %c %d", &kind, &x) == 2) {
        if (kind == '!') return x != secret;
        puts(secret < x ? "<" : ">=");
    }
    return 1;
}
"""
RIGHT = """import sys
low, high = 1, int(sys.stdin.readline())
while low < high:
    middle = (low + high + 1) // 2
    print("?", middle, flush=True)
    low, high = (low, middle - 1) if sys.stdin.readline() == "<\\n" else (middle, high)
print("!", low)
"""
STATEMENT = (
    "This is an interactive problem.\nInput\nOne integer n (1 ≤ n ≤ 99).\n"
    "Sample Input\n2\n<\nSample Output\n? 2\n! 1\n"
)
FLAG = ("--interactor", "i.py")


@pytest.fixture(autouse=True)
def _files(here):
    write({"t/1.in": "10 7\n", "t/2.in": "90 31\n", "i.py": INTERACTOR, "right.py": RIGHT})
    write({"wrong.py": RIGHT.replace("high = 1,", "high = 2,"), "s.txt": STATEMENT})
    write({"gen.py": "import sys\nprint(20, 1 + int(sys.argv[1]) % 3)\n"})


def test_hidden_inputs_need_no_answers():
    assert judge("run", "t", "right.py", *FLAG).code == 0
    assert ojharness.run("t", "right.py", interactor="i.py").ok
    assert "--interactor" in judge("run", "t", "right.py").err


def test_an_interactor_in_cpp():
    needs("cpp")
    write({"i.cpp": IN_CPP, "t/3.in": "5 1\n"})
    outcome = judge("run", "t", "right.py", "wrong.py", "--interactor", "i.cpp", "--json")
    assert [one["verdict"] for one in outcome.json["submissions"]] == ["AC", "WA"]


@pytest.mark.parametrize("words", [("t",), ("t", "--statement", "s.txt"), ("s.txt", "--generator", "gen.py")])
def test_stress_finds_and_shrinks_without_a_right_solution(words):
    found = judge("stress", words[0], "wrong.py", *words[1:], *FLAG, "--seed", "1", "--json").found
    assert (found["verdict"], found["message"], found["input"].split()[1]) == ("WA", "another number", "1")


def test_inputs_that_the_interactor_fails_on_are_reported():
    outcome = judge("stress", "t", "right.py", *FLAG, "--seed", "1", "--files", "400")
    assert (outcome.code, "AssertionError" in outcome.err) == (0, True)


def test_a_program_that_ends_too_soon_is_wrong_though_the_interactor_crashes():
    write({"quits.py": "input()\n"})
    outcome = judge("run", "t", "quits.py", *FLAG)
    assert (outcome.code, "waiting for more" in outcome.out) == (1, True)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("1 / 0\n", "ZeroDivisionError"),
        (INTERACTOR.replace("int(x) == secret", "__import__('time').sleep(0.4) or nothing"), "NameError"),
        ("while True: pass\n", "used more than 2 s"),
    ],
)
def test_a_broken_interactor_is_not_the_programs_fault(text, said, monkeypatch):
    monkeypatch.setattr("ojharness.problems.own_interactor._LEAST_S", 2.0)  # How long it may loop.
    monkeypatch.setattr("ojharness.problems.own_interactor._TIME_FACTOR", 2)
    write({"i.py": text})
    outcome = judge("run", "t", "right.py", *FLAG, "--time-limit", "1", "--test", "1")
    assert (outcome.code, "the interactor i.py" in outcome.out, said in outcome.out) == (3, True, True)


def test_a_missing_flush_is_named():
    write({"a.py": RIGHT.replace(", flush=True", "")})
    outcome = judge("run", "t", "a.py", *FLAG, "--time-limit", "0.5", "--test", "1")
    assert (outcome.code, "flush missing" in outcome.out) == (1, True)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("t", "--interactor", "none.py"), "--interactor none.py: no such file"),
        (("t", *FLAG, "--float", "0", "--checker", "lines"), "leave out --checker and --float"),
        (("t", *FLAG, "--input-file", "a.in"), "leave out --input-file"),
        (("s.txt",), "--interactor PROGRAM"),
        (("s.txt", *FLAG), "are conversations"),
    ],
)
def test_what_cannot_work_is_refused(words, said):
    outcome = judge("run", words[0], "right.py", *words[1:])
    assert (outcome.code, said in outcome.err) == (2, True)


def test_an_interactor_among_the_tests_is_asked_for():
    write({"t/interactor.py": INTERACTOR})
    assert "pass --interactor" in judge("run", "t", "right.py").err
    assert judge("run", "t", "right.py", "--interactor", "t/interactor.py").code == 0
