"""`Runner` and `batch`, against an unconfined loop over `subprocess.run`"""

import contextlib
import json
import math
import os
import random
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import ojharness
from benchmarks.tools import JUDGE, MB, Figure, bare_command, family, race
from ojharness.base.cache import cache_root
from ojharness.judging.context import WorkerSetup
from ojharness.judging.judged_program import JudgedProgram
from ojharness.problems.formats.load import load_problem

Request = dict[str, Any]

PYTHON_PROGRAMS, CPP_PROGRAMS, TESTS, ENDURED = 1000, 100, 10, 20_000
THREADS = 2
# Each reads a list, and prints something of it plus K.
PYTHON = {
    "print(sum(map(int, input().split())) + K)\n": sum,
    "import sys\na = list(map(int, sys.stdin.read().split()))\nprint(max(a) + K)\n": max,
    "from collections import Counter\nprint(len(Counter(input().split())) + K)\n": lambda a: len(set(a)),
    "import heapq, math\n\ndef least(a):\n    heapq.heapify(a)\n    return a[0]\n\n"
    "if __name__ == '__main__':\n    print(least([int(x) for x in input().split()]) + K)\n": min,
}
CPP = """#include <bits/stdc++.h>
using namespace std;
int main() {
    vector<long long> a(istream_iterator<long long>(cin), {});
    sort(a.begin(), a.end());
    cout << accumulate(a.begin(), a.end(), 0LL) + K << endl;
}
"""


def figures() -> Iterator[Figure]:
    Path("first.py").write_text("")
    python = bare_command("first.py")[:-1]  # The interpreter without its start-up hooks, as we run it.
    scripts = [_python_request(number) for number in range(PYTHON_PROGRAMS)]
    yield from _throughput("Python programs", scripts, partial(_script, python), least=4, by_command=True)
    flawed = [
        one | {"source": "print(0)  # " + str(at)} if at % 3 == 0 else one for at, one in enumerate(scripts)
    ]
    yield from _throughput("of those, every third one wrong", flawed[:300], partial(_script, python))
    compiled = [_request(number, "cpp", CPP, sum) for number in range(CPP_PROGRAMS)]
    yield from _throughput("programs with bits/stdc++.h", compiled, _compiled, least=2)
    yield from _one_call(python)
    yield from _endurance()
    yield from _against_cold_runs()


def _request(number: int, language: str, template: str, solve: Callable[[list[int]], int]) -> Request:
    rng = random.Random(number)
    lists = [[rng.randint(1, 99) for _ in range(rng.randint(1, 20))] for _ in range(TESTS)]
    tests = [{"input": " ".join(map(str, a)) + "\n", "answer": f"{solve(a) + number}\n"} for a in lists]
    return {"id": number, "language": language, "source": template.replace("K", str(number)), "tests": tests}


def _python_request(number: int) -> Request:
    return _request(number, "python", *list(PYTHON.items())[number % len(PYTHON)])


def _script(python: Sequence[str], request: Request) -> list[str]:
    Path(name := f"{request['id']}.py").write_text(request["source"])
    return [*python, name]


def _compiled(request: Request) -> list[str]:
    command = ["g++", "-O2", "-std=gnu++20", "-o", name := f"./{request['id']}", "-x", "c++", "-"]
    subprocess.run(command, input=request["source"], text=True, check=True)
    return [name]


def _passes(command_of: Callable[[Request], list[str]], request: Request) -> bool:
    run = partial(subprocess.run, command_of(request), capture_output=True, text=True)
    return all(run(input=test["input"]).stdout == test["answer"] for test in request["tests"])


def _throughput(
    what: str,
    requests: list[Request],
    command_of: Callable[[Request], list[str]],
    least: float = -math.inf,
    by_command: bool = False,
) -> Iterator[Figure]:
    """Each side is timed once, with its start. No program has been seen before, and no header precompiled."""
    started = time.perf_counter()
    with ThreadPoolExecutor(THREADS) as threads:
        expected = list(threads.map(partial(_passes, command_of), requests))
    theirs = time.perf_counter() - started
    for name, judge in {"Runner": _by_runner, **({"batch": _by_command} if by_command else {})}.items():
        started = time.perf_counter()
        assert [verdict == "AC" for verdict in judge(requests)] == expected
        ours = time.perf_counter() - started
        rates = f"{len(requests) / ours:.3g} and {len(requests) / theirs:.3g} a second"
        yield Figure(
            f"{len(requests):,} {what}, by {name}", theirs / ours, "times the loop", rates, least=least
        )


def _by_runner(requests: list[Request]) -> list[str | None]:
    with ojharness.Runner(jobs=THREADS) as runner:
        return [result.verdict for result in runner.map(requests)]


def _by_command(requests: list[Request]) -> list[str | None]:
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    done = subprocess.run([*JUDGE, "batch", "-j", str(THREADS)], input=lines, capture_output=True, text=True)
    return [json.loads(line)["verdict"] for line in done.stdout.splitlines()]


def _one_call(python: Sequence[str]) -> Iterator[Figure]:
    requests = ({**one, "tests": one["tests"][:2]} for one in map(_python_request, range(0, 4000, 4)))

    def call(runner: ojharness.Runner) -> None:
        assert runner.run(**next(requests)).verdict == "AC"

    def first_call() -> None:
        with ojharness.Runner() as new:
            call(new)

    with ojharness.Runner() as runner:
        plain = partial(_passes, partial(_script, python))
        taken = race(
            50, {"open": partial(call, runner), "new": first_call, "plain": lambda: plain(next(requests))}
        )
    for name, what, most in (
        ("open", "`run` on two tests", 1),
        ("new", "the same, with opening and closing", math.inf),
    ):
        detail = f"{taken[name] * 1e3:.1f} ms and {taken['plain'] * 1e3:.1f} ms"
        yield Figure(what, taken[name] / taken["plain"], "times two subprocess calls", detail, most=most)


def _endurance() -> Iterator[Figure]:
    """Every tenth program is wrong, and every hundredth request is bad."""

    def requests() -> Iterator[Request]:
        for number in range(ENDURED):
            request = _python_request(number)
            request |= {"tests": request["tests"][:2], "outputs": True}
            request |= {"source": f"print(-{number})"} if number % 10 == 1 else {}
            yield request | ({"language": "none"} if number % 100 == 2 else {})

    def traces() -> tuple[int, int, int]:
        pids = [pid for (pid, _), _ in family(os.getpid())]
        descriptors = 0
        for pid in pids:
            with contextlib.suppress(OSError):
                descriptors += len(os.listdir(f"/proc/{pid}/fd"))
        return len(pids), descriptors, sum(1 for _ in cache_root().rglob("*"))

    before, memory = traces(), []
    with ojharness.Runner(jobs=THREADS) as runner:
        for result in runner.map(requests()):
            if result.id % 100 == 0:
                memory.append(sum(size for _, size in family(os.getpid())))
    fifth = len(memory) // 5
    first, last = max(memory[:fifth]), max(memory[-fifth:])
    detail = f"{last / MB:.0f} MB and {first / MB:.0f} MB"
    yield Figure(
        f"{ENDURED:,} requests, the last fifth's peak", last / first, "times the first's", detail, most=1.05
    )
    for what, now, then in zip(("processes", "descriptors", "files"), traces(), before, strict=True):
        yield Figure(f"{what} left", now - then, "more than before", most=0)


def _against_cold_runs() -> Iterator[Figure]:
    """Every bundled Python solution on every test."""
    differing = runs = 0
    for id in ("poj1970", "uva1589"):
        problem = load_problem(id)
        solutions = [one for one in problem.solutions if one.source.language.id == "python"]
        context = WorkerSetup(problem, None, ()).open_here()
        with contextlib.closing(context):
            for one in solutions:
                [ours] = ojharness.run(problem, one.source.path, all=True).submissions
                verdicts = {test.name: test.verdict for test in (*ours.tests, *ours.advisories)}
                for attempt in JudgedProgram(context, one.source).judge_each(problem.tests):
                    differing, runs = differing + (attempt.verdict != verdicts[attempt.test.name]), runs + 1
    yield Figure(
        "verdicts of the bundled solutions that differ from cold runs'", differing, f"of {runs:,}", most=0
    )
