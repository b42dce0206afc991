"""Memory over five-minute searches, and what they leave behind"""

import subprocess
import time
from collections.abc import Iterator

from benchmarks.tools import ADDERS, JUDGE, MB, ROOT, Figure, await_precompiled, family, judge, write_adders

SECONDS = 300


def figures() -> Iterator[Figure]:
    yield from _endure("Xiangqi", "uva1589", ROOT / "solutions/uva1589/accepted/attack_map.cpp")
    for language in ADDERS:
        first, second = write_adders(language)
        yield from _endure(f"A+B in {language}", "sum.yaml", first, "--against", second)


def _endure(what: str, *words: object) -> Iterator[Figure]:
    judge("stress", *words, "--files", 2)
    await_precompiled()
    command = [*JUDGE, "stress", *map(str, words), "--time", str(SECONDS)]
    samples, seen = [], set[tuple[int, str]]()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            processes = dict(family(process.pid))
            samples.append(sum(processes.values()))
            seen.update(processes)
            time.sleep(0.1)
    assert process.returncode == 0
    minute = len(samples) // 5
    first, last = max(samples[:minute]), max(samples[-minute:])
    detail = f"{last / MB:.0f} MB and {first / MB:.0f} MB"
    yield Figure(
        f"{what}, the peak of the last minute", last / first, "times that of the first", detail, most=1.05
    )
    left = sum(one in dict(family(one[0])) for one in seen)
    yield Figure(f"{what}, processes left", left, f"of {len(seen):,} seen", most=0)
