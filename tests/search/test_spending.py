"""Where a search's time goes: to cheap inputs, to validators that disagree, and no further than `--time`."""

from itertools import count

import pytest

from ojharness.inference.sources.programs import literals_in_program, literals_in_statement
from ojharness.search.agreement import Agreement
from ojharness.search.candidate import VALIDATOR, Observation, Outcome
from ojharness.search.costs import Costs
from tests.support import judge, needs, write

ECHO = "print(input())\n"
SLEEPS = "import time\nn = input()\ntime.sleep(50 * (n == '9'))\nprint(n)\n"


def run_of(seconds, size=10):
    return Observation(Outcome.PASSED, b"1" * size, 1, cpu_s=seconds, wall_s=seconds, busy_s=seconds)


def test_only_a_time_far_above_the_usual_is_a_cost():
    costs = Costs(minds_times=True)
    assert {round(costs.of(run_of(0.001 * (1 + turn % 3))), 1) for turn in range(99)} == {1.0}
    assert round(costs.of(run_of(0.1))) == 1  # A first one may be an import.
    assert round(costs.of(run_of(1.0))) == pytest.approx(500, rel=0.4)
    assert round(Costs(minds_times=False).of(run_of(1.0))) == 1


@pytest.mark.parametrize(("one_refusal_in", "asked"), [(10**9, range(30, 80)), (20, range(4900, 5001))])
def test_validators_are_asked_the_less_the_longer_they_agree(one_refusal_in, asked):
    agreement, times = Agreement(), count(1)
    for _ in range(5000):
        seen = Observation(Outcome.PASSED, skips_validators=agreement.passes_over_next())
        if not seen.skips_validators and next(times) % one_refusal_in == 0:
            seen = Observation(Outcome.REFUSED, refuser=VALIDATOR)
        agreement.add(seen)
    assert next(times) - 1 in asked


def test_a_validator_that_was_passed_over_still_judges_each_failure(here, monkeypatch):
    needs("c")
    read = '#include <stdio.h>\nint main(void) { int n; scanf("%d", &n); '
    write(
        {
            "p.yaml": "input: {lines: [n], values: {n: 1..300}}\nvalidator: v.c\n",
            "v.c": read + "return n == 290; }",
        }
    )
    write({"right.c": read + 'puts("1"); }', "a.c": read + 'puts(n == 29 * 10 ? "2" : "1"); }'})
    monkeypatch.setattr(Agreement, "passes_over_next", lambda _: True)
    result = judge("stress", "p.yaml", "a.c", "--against", "right.c", "--seed", 1, "--json").json
    assert (result["message"], result["discarded_by"]) == ("all 299 inputs pass", {VALIDATOR: 1})


def test_a_stated_time_stops_a_long_run_and_says_so(here):
    write({"p.yaml": "input: {lines: [n, 'a[n]'], values: {n: 1..1e5, a: 1e5..1e9}}\n", "right.py": ECHO})
    write({"a.py": "import time\nn = int(input())\ntime.sleep(n > 5000 and 900)\nprint(n)\n"})
    outcome = judge("stress", "p.yaml", "a.py", "--against", "right.py", "--time", 3, "--time-limit", 600)
    assert outcome.code == 0
    assert "the time was up during a run" in outcome.err


def test_measuring_a_limit_comes_out_of_a_stated_time(here, tune):
    tune(free_start_s=3)
    write({"p/problem.yaml": "name: P\n", "p/submissions/accepted/quick.py": ECHO})
    write({"p/submissions/accepted/slow.py": SLEEPS})
    for name, number in (("sample/1", 1), ("secret/1", 9)):
        write({f"p/data/{name}.in": f"{number}\n", f"p/data/{name}.ans": f"{number}\n"})
    write({"a.py": "n = input()\nwhile n == '9': pass\nprint(n)\n"})
    outcome = judge("stress", "p", "a.py", "--against", "p/submissions/accepted/quick.py", "--time", 0.5)
    assert "on the test secret/1, and there was no time to measure" in outcome.err


def test_literals_are_read_from_code_and_from_prose():
    code = '// 77 "no"\nif (s == "a b" || c == \'z\') x %= 1e9 + 7; /* 88 */'
    assert literals_in_program(code, has_hash_comments=False) == ["a b", "a", "b", "z", 10**9 + 7, 10**9, 7]
    assert literals_in_program("x = n // 12  # 13", has_hash_comments=True) == [12]
    prose = r"Print `quit`, or the sum modulo $998{,}244{,}353$ or $10^{9}+7$."
    assert {"quit", 998244353, 10**9 + 7} <= set(literals_in_statement(prose))
