"""Different files a second on problems like real ones, against release 1.0.0"""

import json
import statistics
import sys
import time
from collections.abc import Iterator

from benchmarks.tools import JUDGE, ROOT, Figure, await_precompiled, call, unpack_release

SECONDS = 5
LARGE_BYTES = 50_000  # A problem has large bounds if a search reaches so many.


def figures() -> Iterator[Figure]:
    release = unpack_release()
    ratios: dict[bool, list[float]] = {True: [], False: []}
    reached, overruns = [], []
    for right in sorted(ROOT.glob("benchmarks/quality/problems/tuning/*/right.cpp")):
        words = ["stress", right.with_name("truth.yaml"), right, "--against", right, "--seed", 1, "--json"]
        theirs, _ = _search([sys.executable, release / "judge.py", *words])
        ours, seconds = _search([*JUDGE, *words])
        if not ours["complete"]:
            ratios[theirs["largest_bytes"] > LARGE_BYTES].append(ours["distinct"] / theirs["distinct"])
        reached.append(ours["largest_bytes"] / theirs["largest_bytes"])
        overruns.append(seconds - SECONDS)
    for is_large, taken in ratios.items():
        what = f"{len(taken)} problems with {'large' if is_large else 'small'} bounds, median"
        yield Figure(what, statistics.median(taken), "times its files", least=5 if is_large else 2)
    yield Figure("the largest input, at the least", min(reached), "times its size", least=0.5)
    yield Figure("the command, at the most", max(overruns), "s beyond --time", most=2)


def _search(command: list[object]) -> tuple[dict[str, int], float]:
    call(*command, "--files", 2)
    await_precompiled()
    started = time.perf_counter()
    return json.loads(call(*command, "--time", SECONDS)), time.perf_counter() - started
