"""Reading and generating large inputs"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.tools import JUDGE, Figure, call, race
from ojharness.contract.generate.generator import generate
from ojharness.problems.formats.load import load_problem

ARRAY = "input:\n  lines:\n  - n\n  - a[n]\n  values: {n: 0..2e6, a: -1e9..1e9}\n"
TREE = (
    "input:\n  lines:\n  - n\n  - edges[n-1]: u v\n  values: {n: "
    "1..2e5, u v: 1..n}\n  rules: ['tree(edges, n)']\n"
)


def figures() -> Iterator[Figure]:
    Path("array.yaml").write_text(ARRAY)
    Path("tree.yaml").write_text(TREE)
    rng, sizes = Random(1), (0, 200_000, 2_000_000)
    for size in sizes:
        Path(f"{size}.in").write_text(
            f"{size}\n{' '.join(str(rng.randint(-(10**9), 10**9)) for _ in range(size))}\n"
        )
        assert "valid" in call(*JUDGE, "validate", "array.yaml", f"{size}.in")
    runs = [partial(call, *JUDGE, "validate", "array.yaml", f"{size}.in") for size in sizes]
    # The first two differ by little more than the noise of a start-up, so they need many more rounds.
    empty, large = race(51, {"empty": runs[0], "large": runs[1]}).values()
    huge = race(9, {"huge": runs[2]})["huge"]
    yield Figure("200,000 integers, beyond an empty file", large - empty, "s", most=0.3)
    yield Figure("ten times as many", (huge - empty) / (large - empty), "times that", most=15)
    tree = load_problem("tree.yaml").input
    assert tree
    command = partial(call, *JUDGE, "gen", "tree.yaml", "n=max", "--seed", 1)
    taken = race(5, {"drawn": lambda: generate(tree, rng, pins={"n": "max"}), "command": command})
    detail = f"{taken['command']:.1f} s for all of `judge gen`, which also prints and validates it"
    yield Figure("generating a 200,000-node tree", taken["drawn"], "s", detail, most=1.5)
