"""Validating and building large files"""

import os
import shlex
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.tools import JUDGE, MB, Figure, call, judge, race

SIZES = (20 * MB, 200 * MB)
GRAPHS = 30

Shape = tuple[str, Iterable[str]]  # The `input` block of a spec, and a file in pieces.


def integers(rng: Random, size: int) -> Shape:
    thousand = " ".join(str(rng.randint(-(10**9), 10**9)) for _ in range(1000))
    repeats = size // len(thousand)
    spec = "{lines: [n, 'a[n]'], values: {n: 1..1e9, a: -1e9..1e9}, rules: [sum(a) <= 1e18]}"
    return spec, [f"{1000 * repeats}\n", *[f"{thousand} "] * (repeats - 1), f"{thousand}\n"]


def _labeller(nodes: int) -> Callable[[int], int]:
    """It scatters the nodes, as a shuffle would."""
    return lambda node: node * 1_000_000_007 % nodes + 1


def tree(rng: Random, size: int) -> Shape:
    nodes = size // (2 * len(str(size // 15)))
    label = _labeller(nodes)

    def lines() -> Iterator[str]:
        yield f"{nodes}\n"
        yield from (f"{label(int(rng.random() * node))} {label(node)}\n" for node in range(1, nodes))

    return "{lines: [n, 'e[n-1]': u v], values: {n: 1..1e9, u v: 1..n}, rules: ['tree(e, n)']}", lines()


def graph(rng: Random, size: int) -> Shape:
    nodes = size // 4 // (2 * len(str(size // 80)) + 4)
    label = _labeller(nodes)

    def lines() -> Iterator[str]:
        yield f"{nodes} {4 * nodes}\n"
        for step in (1, 2, 30, 400):
            for node in range(nodes):
                yield f"{label(node)} {label(node + step)} {1 + int(rng.random() * 99)}\n"

    spec = (
        "{lines: [n m, 'e[m]': u v w], values: {n m: 1..1e9, u v: 1..n, w: 1..1e9}, "
        "rules: [simple(e), 'connected(e, n)']}"
    )
    return spec, lines()


def _grid(rng: Random, size: int, cell: Callable[[], str], joint: str) -> list[str]:
    side = int((size / (sum(len(cell() + joint) for _ in range(1000)) / 1000)) ** 0.5)
    rows = [joint.join(cell() for _ in range(side)) + "\n" for _ in range(20)]
    return [f"{side} {side}\n", *rng.choices(rows, k=side)]


def integer_grid(rng: Random, size: int) -> Shape:
    spec = "{lines: [h w, 'g[h]': 'a[w]'], values: {h w: 1..1e5, a: 0..1e9}}"
    return spec, _grid(rng, size, lambda: str(rng.randint(0, 10**9)), " ")


def digit_grid(rng: Random, size: int) -> Shape:
    spec = "{lines: [h w, 'g[h]': 'a[w]'], values: {h w: 1..1e5, a: 0..9}, rules: ['count(g, 0) > 0']}"
    return spec, _grid(rng, size, lambda: rng.choice("0123456789"), " ")


def character_grid(rng: Random, size: int) -> Shape:
    spec = (
        "{lines: [h w, 'g[h]': row], values: {h w: 1..1e5, row: {chars: '.#', length: w}}, "
        """rules: ['count(g, ".") > 0']}"""
    )
    return spec, _grid(rng, size, lambda: rng.choice(".#"), "")


SHAPES = {
    "integers": integers,
    "a tree": tree,
    "a simple, connected graph": graph,
    "a grid of integers": integer_grid,
    "a grid of digits": digit_grid,
    "a grid of characters": character_grid,
}
# What a setter writes. The arguments are the seed, the nodes, the edges and any of `connected` and `weights`.
SCRIPT = """\
import random, sys
seed, n, m = map(int, sys.argv[1:4])
random.seed(seed)
edges = {(random.randrange(v), v) for v in range(1, n)} if "connected" in sys.argv else set()
while len(edges) < m:
    u, v = random.randrange(n), random.randrange(n)
    if u != v:
        edges.add((min(u, v), max(u, v)))
labels = random.sample(range(1, n + 1), n)
lines = [f"{labels[u]} {labels[v]}" for u, v in edges]
random.shuffle(lines)
if "weights" in sys.argv:
    lines = [f"{line} {random.randint(1, 10**9)}" for line in lines]
print(n if m == n - 1 else f"{n} {m}")
print("\\n".join(lines))
"""
LOOP = """
for i in $(seq {files}); do
    {python} script.py $i {arguments} > $i.in && ./reference < $i.in > $i.ans || exit 2
done
"""
# The `input` block of a spec, and the arguments with which the script makes the same kind of graph.
PLANS = {
    "simple, connected graphs with weights": (
        "{lines: [n m, 'e[m]': u v w], values: {n: 1e5, m: 2e5, u v: 1..n, w: 1..1e9}, "
        "rules: [simple(e), 'connected(e, n)']}",
        "100000 200000 connected weights",
    ),
    "simple graphs": (
        "{lines: [n m, 'e[m]': u v], values: {n: 1e5, m: 2e5, u v: 1..n}, rules: [simple(e)]}",
        "100000 200000",
    ),
    "trees": (
        "{lines: [n, 'e[n-1]': u v], values: {n: 200001, u v: 1..n}, rules: ['tree(e, n)']}",
        "200001 200000 connected",
    ),
}
REFERENCE = '#include <cstdio>\nint main() { long n; scanf("%ld", &n); printf("%ld\\n", n); }\n'


def validated(spec: str, pieces: Iterable[str]) -> tuple[float, float]:
    """The peak memory and the seconds, for each byte. One file is validated by the judge's own process."""
    Path("spec.yaml").write_text(f"input: {spec}\n")
    with open("large.in", "w") as file:
        file.writelines(pieces)
    started = time.perf_counter()
    said = call("time", "-f", "%M", "-o", "peak", *JUDGE, "validate", "spec.yaml", "large.in")
    seconds, size = time.perf_counter() - started, os.path.getsize("large.in")
    kibibytes = Path("peak").read_text().strip()
    assert kibibytes.isdigit(), said  # It also names any exit code but 0.
    return int(kibibytes) * 1024 / size, seconds / size


def write_problem(spec: str) -> None:
    shutil.rmtree("graphs", ignore_errors=True)
    Path("graphs").mkdir()
    Path("graphs/problem.yaml").write_text(
        f"input: {spec}\nreference: reference.cpp\ntests:\n  large: {{generator: default, files: {GRAPHS}}}\n"
    )
    Path("graphs/reference.cpp").write_text(REFERENCE)


def validating() -> Iterator[Figure]:
    for name, shape in SHAPES.items():
        paces = []
        for size in SIZES:
            memory, pace = validated(*shape(Random(1), size))
            paces.append(pace)
            detail = f"{pace * size:.1f} s"
            yield Figure(f"memory for {size // MB} MB of {name}", memory, "times the file", detail, most=6)
        yield Figure("ten times the size", 10 * paces[1] / paces[0], "times as long", most=15)


def building() -> Iterator[Figure]:
    """`judge build`, against a bash loop of a Python generator and the same reference."""
    Path("script.py").write_text(SCRIPT)
    Path("reference.cpp").write_text(REFERENCE)
    call("g++", "-O2", "-o", "reference", "reference.cpp")
    for name, (spec, arguments) in PLANS.items():
        write_problem(spec)
        loop = LOOP.format(files=GRAPHS, python=shlex.quote(sys.executable), arguments=arguments)
        runners = {
            "judge": partial(judge, "build", "graphs", "--fresh"),
            "loop": partial(call, "bash", "-c", loop),
        }
        ours, theirs = race(1, runners).values()
        assert judge("validate", "graphs", "1.in")["ok"], f"the script's {name} break the contract"
        detail = f"{ours:.1f} s against {theirs:.1f} s"
        yield Figure(f"building {GRAPHS} {name}", ours / theirs, "of the loop's time", detail)


def figures() -> Iterator[Figure]:
    yield from validating()
    yield from building()
