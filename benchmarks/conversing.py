"""A conversation, against direct pipes on one core"""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.tools import Figure, bare_command, judge, race

ROUND_TRIPS = 100_000
INTERACTOR = """\
#include <stdio.h>
int main(int count, char **words) {
    long left, asked;
    fscanf(fopen(words[1], "r"), "%ld", &left);
    for (; printf("%ld\\n", left), fflush(stdout), left; left--)
        if (scanf("%ld", &asked) != 1 || asked != left) return 1;
}
"""
SOLUTION = """\
#include <stdio.h>
int main(void) { for (long told; scanf("%ld", &told) == 1 && told;) printf("%ld\\n", told), fflush(stdout); }
"""


def figures() -> Iterator[Figure]:
    Path("tests").mkdir()
    Path("tests/1.in").write_text(f"{ROUND_TRIPS}\n")
    Path("talk.yaml").write_text("limits: {time: 2s}\ninteractor: interactor.c\n")
    Path("interactor.c").write_text(INTERACTOR)
    Path("solution.c").write_text(SOLUTION)
    interactor, solution = bare_command("interactor.c"), bare_command("solution.c")
    taken = race(7, {"judge": _judged, "pipes": lambda: _direct([*interactor, "tests/1.in"], solution)})
    detail = f"{taken['judge']:.2f} s and {taken['pipes']:.2f} s"
    yield Figure(
        f"{ROUND_TRIPS:,} round trips", taken["judge"] / taken["pipes"], "times direct pipes", detail, most=4
    )


def _judged() -> None:
    assert judge("run", "talk.yaml", "solution.c")["submissions"][0]["verdict"] == "AC"


def _direct(interactor: list[str], solution: list[str]) -> None:
    usable = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(usable)})
    try:
        with subprocess.Popen(interactor, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as asking:
            subprocess.run(solution, stdin=asking.stdout, stdout=asking.stdin, check=True)
        assert asking.returncode == 0
    finally:
        os.sched_setaffinity(0, usable)
