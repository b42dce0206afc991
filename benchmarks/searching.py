"""Stress tests, against a bash loop of a Python generator, two programs and diff"""

import shlex
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.tools import JUDGE, ROOT, Figure, await_precompiled, bare_command, call, judge, write_adders

SECONDS = 4
TARGETS = {"C++": 50, "Python": 10, "Java": 25, "PyPy": 10, "JavaScript": 10}
LOOP = """
for i in $(seq {files}); do
    {generator} $i > in; {first} < in > out1; {second} < in > out2; diff -q out1 out2 || exit 2
done
"""
TWO_NUMBERS = (
    "import random, sys\nrandom.seed(sys.argv[1])\nprint(random.randint(0, "
    "10**9), random.randint(0, 10**9))\n"
)
# What a contestant writes: pieces anywhere, with no test of legality to slow it down.
POSITIONS = """
import random, sys
random.seed(sys.argv[1])
for _ in range(40):
    free = [(r, c) for r in range(4, 8) for c in range(1, 10)]
    n = random.randint(2, 7)
    print(n, random.randint(1, 3), 4)
    print("G", random.randint(8, 10), 5)
    for kind, (r, c) in zip(random.sample("RRHHCC", n - 1), random.sample(free, n - 1)):
        print(kind, r, c)
    print()
print(0, 0, 0)
"""


def figures() -> Iterator[Figure]:
    Path("gen.py").write_text(TWO_NUMBERS)
    Path("positions.py").write_text(POSITIONS)
    for what, least in TARGETS.items():
        first, second = write_adders(what)
        ours, theirs = _rates(["sum.yaml", first, "--against", second], "gen.py", first, second)
        yield Figure(
            f"A+B with two {what} programs",
            ours / theirs,
            "times the loop",
            f"{ours:,.0f} and {theirs:.0f} files/s",
            least=least,
        )
    submission, reference = (
        ROOT / "solutions/uva1589" / name for name in ("accepted/attack_map.cpp", "reference.py")
    )
    ours, theirs = _rates(["uva1589", submission], "positions.py", submission, reference)
    yield Figure(
        "Xiangqi with a C++ submission",
        ours / theirs,
        "times the loop",
        f"{40 * ours:,.0f} and {40 * theirs:,.0f} positions/s",
        least=8,
    )
    yield from _counterexamples()


def _rates(words: list[object], generator: str, first: str | Path, second: str | Path) -> tuple[float, float]:
    """Files a second, as medians of three turns each."""
    programs = {
        name: _as_a_user_runs(source)
        for name, source in (("generator", generator), ("first", first), ("second", second))
    }
    judge("stress", *words, "--files", 2)
    await_precompiled()
    ours, theirs = [], []
    for seed in range(3):
        result = judge("stress", *words, "--time", SECONDS, "--seed", seed)
        assert result["counterexample"] is None
        ours.append(result["files"] / result["seconds"])
        started = time.perf_counter()
        call("bash", "-c", LOOP.format(files=100, **programs))
        theirs.append(100 / (time.perf_counter() - started))
    return statistics.median(ours), statistics.median(theirs)


def _as_a_user_runs(source: str | Path) -> str:
    if Path(source).suffix != ".cpp":
        return shlex.join(bare_command(source))
    call("g++", "-O2", "-o", Path(source).stem, source)
    return f"./{Path(source).stem}"


def _counterexamples() -> Iterator[Figure]:
    """The whole command, from start-up to the drawn board."""
    taken = {}
    for source in sorted(ROOT.glob("solutions/*/wrong_answer/*")):
        bare_command(source)
        started = time.perf_counter()
        report = call(*JUDGE, "stress", source.parents[1].name, source, "--seed", 1)
        taken[source.name] = time.perf_counter() - started
        await_precompiled()
        assert "nothing more can be removed" in report, source
    slowest = max(taken, key=taken.__getitem__)
    yield Figure(
        f"a shrunk counterexample for each of {len(taken)} wrong solutions, median",
        statistics.median(taken.values()),
        "s",
        most=2,
    )
    yield Figure("the slowest", taken[slowest], "s", slowest, most=5)
