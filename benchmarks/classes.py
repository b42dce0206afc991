"""`grade` on a Canvas download, with every file that it can write, from empty caches"""

import csv
import os
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.grading import MODELS, SOLUTIONS
from benchmarks.tools import MB, Figure, await_precompiled, judge, memory_samples

FEW, MANY = 40, 400


def figures() -> Iterator[Figure]:
    taken, peak = {}, {}
    for size in (FEW, MANY):
        os.environ["XDG_CACHE_HOME"] = os.path.abspath(f"cache{size}")
        judge("run", "uva1589", SOLUTIONS / "reference.py")  # Builds the supervisor.
        await_precompiled()
        _write_class(size)
        files = (
            "--roster",
            "roster.csv",
            "--csv",
            "marks.csv",
            "--feedback",
            f"pages{size}",
            "--html",
            "class.html",
        )
        started = time.perf_counter()
        peak[size] = max(memory_samples("grade", "uva1589", "class.zip", *files))
        taken[size] = time.perf_counter() - started
        with open("marks.csv", encoding="utf-8-sig") as marks:
            assert sum(row[-1] == "AC" for row in csv.reader(marks)) == size * 4 // 10
        pages = [page.read_text() for page in Path(f"pages{size}").iterdir()]
        assert (
            sum("that it fails</h2>" in page or "fails the sample" in page for page in pages)
            == size * 6 // 10
        )
    times = f"{taken[MANY]:.0f} s and {taken[FEW]:.1f} s"
    yield Figure(f"{MANY} students", taken[MANY] / taken[FEW], f"times as long as {FEW}", times, most=11)
    peaks = f"{peak[MANY] / MB:.0f} MB and {peak[FEW] / MB:.0f} MB"
    yield Figure("their peak memory", peak[MANY] / peak[FEW], f"times that of {FEW}", peaks, most=1.25)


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
