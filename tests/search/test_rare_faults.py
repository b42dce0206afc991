"""A planted fault of each rare kind: found at every seed, and not without the source for it."""

import pytest

from ojharness.search.sources.rare import RareSources
from tests.support import judge, needs, write

ONE_NUMBER = 'long n; scanf("%ld", &n); printf("%ld\\n", FAULT);'
TWO_NUMBERS = 'long a, b; scanf("%ld %ld", &a, &b); printf("%d\\n", FAULT);'
WORD = 'char s[99]; scanf("%s", s); printf("%d\\n", FAULT);'
PAIRS = "lines: [n, {'r[n]': x y}], values: {n: N, x y: 1..1e9}"
ROWS = """
    int n, found = 0; long x[30], y[30]; scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%ld %ld", x + i, y + i);
"""
SCATTERED_COPIES = """
    for (int i = 0; i < n; i++) {
        int copies = 0, others = 0;
        for (int j = 0; j < n; j++) {
            copies += x[j] == x[i] && y[j] == y[i];
            others += x[j] != x[i] && y[j] != y[i];
        }
        found |= copies >= 4 && others >= 2 && x[i] > 20 && y[i] > 20;
    }
"""
CROSSINGS = "for (int i = 1; i < n; i++) found += x[i] < x[i - 1] && y[i] > y[i - 1] && x[i] > 9;"
EACH_RISES = ROWS + "for (int i = 0; i < n; i++) if (x[i] > y[i]) return 1;"
PRINT = 'printf("%d\\n", FAULT);'

# For each: its source, the contract, the program, and what stands for FAULT in the right and the wrong one.
PLANTED = {
    "a few values": (
        "InOrder",
        "lines: [n], values: {n: 1..1e5}",
        ONE_NUMBER,
        "n",
        "n + (n * n == 19L * 19 * 23 * 23)",
    ),
    "a step": (
        "Bisections",
        "lines: [a b], values: {a b: 1e6..1e15}",
        TWO_NUMBERS,
        "7 * a < 3 * b + 9",
        "7 * a < 3 * b + 6",
    ),
    "a word": (
        "Literals",
        "lines: [s], values: {s: {chars: a-z, length: 1..20}}",
        WORD,
        "1",
        '!strstr(s, "quit")',
    ),
    "beside a number": (
        "Literals",
        "lines: [n], values: {n: 1..1e9}",
        ONE_NUMBER,
        "n",
        "n + (n - 1 == 31415926)",
    ),
    "repeated lines": (
        "Variations",
        PAIRS.replace("N", "6..9"),
        ROWS + SCATTERED_COPIES + PRINT,
        "n",
        "n + found",
    ),
    "an unstated promise": (
        "Repairs",
        PAIRS.replace("N", "26..30"),
        ROWS + CROSSINGS + PRINT,
        "n",
        "n + (found > 4)",
    ),
}


def in_c(body):
    return f"#include <stdio.h>\n#include <string.h>\nint main(void) {{\n{body}\nreturn 0;\n}}\n"


@pytest.mark.parametrize("kind", PLANTED)
def test_a_planted_fault_is_found_at_five_seeds_and_needs_its_source(here, monkeypatch, kind):
    needs("c")
    source, contract, body, right, wrong = PLANTED[kind]
    validator = "validator: validator.c" if source == "Repairs" else ""
    files = {"Repairs": 450, "Bisections": 4000}.get(source, 1500)  # What is refused does not count.
    write({"p.yaml": f"input: {{{contract}}}\n{validator}\n", "validator.c": in_c(EACH_RISES)})
    write({"right.c": in_c(body.replace("FAULT", right)), "wrong.c": in_c(body.replace("FAULT", wrong))})

    def is_found(seed):
        words = "--against", "right.c", "--files", files, "--seed", seed, "--shrink-time", 0.05, "--fresh"
        outcome = judge("stress", "p.yaml", "wrong.c", *words, "--json")
        assert outcome.code in (0, 1), outcome.err
        return outcome.found is not None and outcome.found["verdict"] == "WA"

    assert [is_found(seed) for seed in range(1, 6)] == [True] * 5
    within = RareSources.within
    monkeypatch.setattr(RareSources, "large", lambda _: [])  # It too can keep a promise, by copying rows.
    monkeypatch.setattr(
        RareSources, "within", lambda *given: [one for one in within(*given) if type(one).__name__ != source]
    )
    assert not all(map(is_found, range(1, 6)))


@pytest.mark.parametrize(
    ("contract", "message"),
    [
        ("lines: [a b], values: {a b: 1..30}, rules: [a < b]", "all 435 inputs pass"),
        ("lines: [a b], values: {a b: 5..5}", "the only input passes"),
    ],
)
def test_a_search_ends_once_every_input_has_passed(here, contract, message):
    needs("c")
    write({"p.yaml": f"input: {{{contract}}}", "a.c": in_c(TWO_NUMBERS.replace("FAULT", "1"))})
    write({"p/1.in": "5 5\n" if "only" in message else "1 2\n", "p/1.ans": "1\n"})
    result = judge("stress", "p.yaml", "a.c", "--against", "a.c", "--time", 100, "--json").json
    assert (result["message"], result["complete"]) == (message, True)
    assert f"complete: {message}" in judge("stress", "p.yaml", "a.c", "--against", "a.c").out


def test_inputs_that_the_check_refuses_are_not_counted(here):
    needs("c")
    write({"p.yaml": "input: {lines: [n], values: {n: 1..90}, check: 'rules.py:legal'}"})
    write({"rules.py": "def legal(case):\n    return None if case['n'] > 60 else 'too small'\n"})
    write({"a.c": in_c(ONE_NUMBER.replace("FAULT", "n"))})
    result = judge("stress", "p.yaml", "a.c", "--against", "a.c", "--time", 100, "--json").json
    assert result["message"] == "all 30 inputs pass"


@pytest.mark.parametrize("why", ["guessed", "several cases", "unanswered"])
def test_no_search_is_complete_that_may_have_left_something_out(here, why):
    write({"t/1.in": "1\n", "t/1.ans": "1\n", "t/2.in": "3\n", "t/2.ans": "3\n"})
    cases = "cases: {until: EOF}, " * (why == "several cases")
    write({"p.yaml": f"input: {{{cases}lines: [n], values: {{n: 1..3}}}}", "a.py": "print(input())"})
    write({"slow.py": "n = input()\nb'1' * (n == '2') * (1 << 33)\nprint(n)"})
    right = "slow.py" if why == "unanswered" else "a.py"
    result = judge(
        "stress", "t" if why == "guessed" else "p.yaml", "a.py", "--against", right, "--files", 20, "--json"
    )
    assert (result.code, result.json["complete"]) == (0, False)
