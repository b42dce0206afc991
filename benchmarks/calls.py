"""Each function of the API and each command, on a tiny input and a large one, against release 1.0.0"""

import math
import shlex
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.tools import ROOT, Figure, call, race, unpack_release

SPEC = "input:\n  lines:\n    - n\n    - a[n]\n  values: {n: 1..LONGEST, a: -100..100}\n"
RIGHT = "input()\nprint(sum(map(int, input().split())))\n"
WRONG = "input()\nprint(abs(sum(map(int, input().split()))))\n"
SIZES = {"tiny": (2, 5), "large": (200, 20_000)}  # Tests, and numbers in each.
# The call of the API, and the command.
CALLS = {
    "load": ("load_problem('p')", "show p"),
    "run": ("run('p', 'a.py')", "run p a.py"),
    "generate": ("generate('p', args={'n': LONGEST}, seed=1)", "gen p n=LONGEST --seed 1"),
    "infer": ("infer('p/tests')", "infer p/tests"),
    "compare": (
        "compare('p', ['a.py', 'b.py'], fresh=True, repeat=0)",
        "compare p a.py b.py --fresh --repeat 0",
    ),
    "grade": ("grade('p', 'class', fresh=True, groups=False)", "grade p class --fresh --no-groups"),
    "verify": ("verify('p')", "verify p"),
    "stress": ("stress('p', 'w.py', seed=1)", "stress p w.py --seed 1"),
    "shrink": ("shrink('p', 'w.py', 'bad.in')", "shrink p w.py bad.in"),
    "validate": ("", "validate p p/tests"),
}
_TIMER = """
import statistics, sys, time
sys.path.insert(0, sys.argv[1])
import ojharness
times, xiangqi = [], ojharness.load_problem("uva1589")
for _ in range(1 + int(sys.argv[3])):
    started = time.perf_counter()
    eval("ojharness." + sys.argv[2])
    times.append(time.perf_counter() - started)
print(statistics.median(times[1:]))
"""


def figures() -> Iterator[Figure]:
    homes = {"ours": ROOT, "theirs": unpack_release()}
    for size, (tests, longest) in SIZES.items():
        _write_problem(tests, longest)
        rounds = 7 if size == "tiny" else 1
        for name, ways in CALLS.items():
            function, words = (way.replace("LONGEST", str(longest)) for way in ways)
            if function:
                taken = {who: _seconds(home, function, rounds) for who, home in homes.items()}
                yield _figure(
                    f"{name}, {size}, API", taken, 0.1 if (name, size) == ("generate", "tiny") else math.inf
                )
            commands = {
                who: [sys.executable, home / "judge.py", *shlex.split(words)] for who, home in homes.items()
            }
            taken = race(rounds, {who: partial(call, *command) for who, command in commands.items()})
            yield _figure(f"{name}, {size}, command", taken)
    for what, function in (
        ("by its name", "generate('uva1589', seed=1, cases=1)"),
        ("loaded", "generate(xiangqi, seed=1, cases=1)"),
    ):
        yield _figure(
            f"one board of Xiangqi, {what}", {who: _seconds(home, function, 7) for who, home in homes.items()}
        )


def _seconds(home: Path, function: str, rounds: int) -> float:
    """The median call in one process, after a first that loads the modules."""
    return float(call(sys.executable, "-c", _TIMER, home, function, rounds))


def _figure(what: str, taken: dict[str, float], most: float = math.inf) -> Figure:
    detail = f"{taken['ours'] * 1e3:,.0f} ms and {taken['theirs'] * 1e3:,.0f} ms"
    return Figure(what, taken["ours"] / taken["theirs"], "times its time", detail, most=most)


def _write_problem(tests: int, longest: int) -> None:
    files = {"p/problem.yaml": SPEC.replace("LONGEST", str(longest)), "p/reference.py": RIGHT}
    files |= {"a.py": RIGHT, "b.py": RIGHT + "\n", "w.py": WRONG}
    files |= {"class/ann/main.py": RIGHT, "class/bob/main.py": RIGHT + "\n"}
    files["bad.in"] = f"{longest}\n{' '.join(['-5'] * longest)}\n"
    for test in range(tests):
        numbers = [(test + 7 * at) % 101 for at in range(longest - test % 2)]
        files[f"p/tests/{test}.in"] = f"{len(numbers)}\n{' '.join(map(str, numbers))}\n"
        files[f"p/tests/{test}.ans"] = f"{sum(numbers)}\n"
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
