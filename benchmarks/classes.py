"""`grade` on a Canvas download, with every file that it can write, from empty caches"""

import csv
import os
import sys
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.grading import MODELS, SOLUTIONS
from benchmarks.tools import JUDGE, MB, Figure, await_precompiled, call, memory_samples, unpack_release

FEW, MANY = 40, 400


def figures() -> Iterator[Figure]:
    taken, peak = {}, {}
    for size in (FEW, MANY):
        taken[size], peak[size] = _grade(size, JUDGE, f"ours{size}")
    times = f"{taken[MANY]:.0f} s and {taken[FEW]:.1f} s"
    yield Figure(f"{MANY} students", taken[MANY] / taken[FEW], f"times as long as {FEW}", times, most=11)
    peaks = f"{peak[MANY] / MB:.0f} MB and {peak[FEW] / MB:.0f} MB"
    yield Figure("their peak memory", peak[MANY] / peak[FEW], f"times that of {FEW}", peaks, most=1.25)
    theirs, _ = _grade(MANY, [sys.executable, str(unpack_release() / "judge.py")], "theirs")
    times = f"{taken[MANY]:.0f} s and {theirs:.0f} s"
    yield Figure(
        f"{MANY} students", taken[MANY] / theirs, "times as long as in release 1.0.0", times, most=0.5
    )


def _grade(size: int, judge: list[str], name: str) -> tuple[float, int]:
    """The seconds, and the peak memory."""
    os.environ["XDG_CACHE_HOME"] = os.path.abspath(f"cache-{name}")
    call(*judge, "run", "uva1589", SOLUTIONS / "reference.py")  # Builds the supervisor.
    await_precompiled()
    _write_class(size)
    files = "--roster", "roster.csv", "--csv", "marks.csv", "--feedback", name, "--html", "class.html"
    started = time.perf_counter()
    peak = max(memory_samples("grade", "uva1589", "class.zip", *files, judge=judge))
    seconds = time.perf_counter() - started
    await_precompiled()
    with open("marks.csv", encoding="utf-8-sig") as marks:
        assert sum(row[-1] == "AC" for row in csv.reader(marks)) == size * 4 // 10
    pages = [page.read_text() for page in Path(name).iterdir()]
    assert sum("that it fails</h2>" in page or "fails the sample" in page for page in pages) == size * 6 // 10
    return seconds, peak


def _write_class(size: int) -> None:
    rows = ["Student,ID,Section"]
    with zipfile.ZipFile("class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for student in range(size):
            model, id = SOLUTIONS / MODELS[student % len(MODELS)], 1000 + student
            # No two sources are the same, so nothing is shared between them.
            text = f"{model.read_text()}{'#' if model.suffix == '.py' else '//'} {student}\n"
            archive.writestr(f"student{id}_{id}_{7000 + student}_main{model.suffix}", text)
            rows.append(f"Student {id},{id},A")
    Path("roster.csv").write_text("\n".join(rows) + "\n")
