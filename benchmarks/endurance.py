"""Memory over a five-minute search"""

from collections.abc import Iterator

from benchmarks.tools import MB, ROOT, Figure, memory_samples


def figures() -> Iterator[Figure]:
    submission = ROOT / "solutions/uva1589/accepted/attack_map.cpp"
    samples = list(memory_samples("stress", "uva1589", submission, "--time", 300))
    minute = len(samples) // 5
    first, last = max(samples[:minute]), max(samples[-minute:])
    yield Figure(
        "the peak of the last minute",
        last / first,
        "times that of the first",
        f"{last / MB:.0f} MB and {first / MB:.0f} MB",
        most=1.05,
    )
