"""A search runs some inputs cold, and so finds what no warm run shows."""

import pytest

from ojharness.execution.launchers.launcher import ColdShares
from ojharness.execution.launchers.resident import JavaLauncher
from ojharness.search.cold_sample import is_sampled
from ojharness.search.tuning import TUNING
from tests.execution.harness import source_of
from tests.support import judge, write

SPEC = "input: {lines: [n], values: {n: 1..1000}}\n"
# Only the fork server has loaded this module.
IS_COLD = "import sys\nis_cold = '_socket' not in sys.modules\nn = int(input())\n"


def stress(program, *flags):
    write({"s.yaml": SPEC, "right.py": "print(1)\n", "s.py": IS_COLD + program})
    return judge("stress", "s.yaml", "s.py", "--against", "right.py", "--seed", 1, "--json", *flags)


def test_a_short_search_has_many_cold_runs_and_a_long_one_a_small_share():
    chosen = [number for number in range(100_000) if is_sampled(number, ColdShares(1 / 1000))]
    assert sum(number < 150 for number in chosen) >= 20
    assert 110 <= len(chosen) <= 130
    for turns in (2, 3, 4, 5):  # Generators and sizes take turns.
        assert {number % turns for number in chosen[:20]} == set(range(turns))


def test_a_failure_that_only_cold_runs_show_is_found_and_shrunk_whatever_the_jobs(here):
    outcomes = [
        stress("print(0 if is_cold and n >= 7 else 1)", "--files", 150, "-j", jobs) for jobs in (1, 3)
    ]
    assert [one.found["input"] for one in outcomes] == ["7\n"] * 2
    assert len({(one.json["files"], one.json["original_bytes"]) for one in outcomes}) == 1


@pytest.mark.parametrize(("mib", "verdict"), [(10, None), (45, "MLE")])
def test_a_warm_run_near_a_limit_is_repeated_cold(here, mib, verdict):
    program = f"held = b'1' * ({mib} + 30 * is_cold << 20)\nprint(1)"
    found = stress(program, "--files", 1, "--memory-limit", 64, "--shrink-time", 0.1, "-j", 1).found
    assert (found and found["verdict"]) == verdict


@pytest.mark.parametrize(
    ("value", "runs"),
    [
        ("Set.of(1, 2)", 20),
        ("Map.<Long, Long>ofEntries()", 20),
        ("Collectors.toUnmodifiableSet()", 20),
        ("List.of(1)", 8),
    ],
)
def test_java_gets_more_cold_runs_where_each_jvm_has_its_own_order(value, runs):
    shares = JavaLauncher().cold_shares(source_of("java", f"class Main {{ Object o = {value}; }}"))
    assert round(shares.opening * TUNING.opening_files) == runs
