"""From an edit to the counterexample on screen, against a compilation with a precompiled header"""

import itertools
import shutil
import signal
import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.tools import JUDGE, ROOT, Figure, await_precompiled, call

COMPILE = ["g++", "-O2", "-std=gnu++20", "-DONLINE_JUDGE", "-pthread", "-static"]
PROGRAMS = 12
_EDITS = itertools.count()


def figures() -> Iterator[Figure]:
    wrong = sorted(ROOT.glob("benchmarks/quality/problems/tuning/*/wrong/*.cpp"))
    usual = [path for path in wrong if path.read_text().startswith(("// logic", "// edge", "// overflow"))]
    searches = [
        (path, [path.parents[1] / "truth.yaml", "--against", next(path.parents[1].glob("right.*"))])
        for path in usual
        if not (path.parents[1] / "flags").exists()
    ]
    yield from figures_of(
        searches[:: max(len(searches) // PROGRAMS, 1)], begins_with="#include <bits/stdc++.h>\n"
    )


def figures_of(searches: Sequence[tuple[Path, Sequence[object]]], begins_with: str = "") -> Iterator[Figure]:
    """Each search is a wrong program, and PROBLEM with its flags."""
    Path("all.h").write_text("#include <bits/stdc++.h>\n")
    call(*COMPILE, "-x", "c++-header", "-c", "-o", "all.h.gch", "all.h")
    ratios: dict[str, list[float]] = {}
    for original, (problem, *flags) in searches:
        source = Path(shutil.copyfile(original, "edited.cpp"))
        source.write_bytes(begins_with.encode() + source.read_bytes())
        command = [*JUDGE, "stress", str(problem), str(source), *map(str, flags), "--seed", "1"]
        if "replay" not in call(*command, "--fresh"):
            continue
        await_precompiled()
        started = time.perf_counter()
        call(*COMPILE, "-include", "all.h", "-o", "edited", source)
        compiling_s = time.perf_counter() - started
        for what, seconds in _timings(source, command):
            ratios.setdefault(what, []).append(seconds / compiling_s)
        ratios.setdefault("the compilation", []).append(compiling_s)
    compilations = ratios.pop("the compilation")
    detail = f"{len(compilations)} programs, compiled in {statistics.median(compilations):.2f} s"
    for what, taken in ratios.items():
        most = 1.2 if what == "--watch" else 1.4
        yield Figure(f"{what}, median", statistics.median(taken), "times the compilation", detail, most=most)


def _timings(source: Path, command: list[str]) -> Iterator[tuple[str, float]]:
    for what, flags in (("a new command", []), ("the same with --fresh", ["--fresh"])):
        started = _edit(source)
        with _started(*command, *flags) as process:
            yield what, _read_up_to(process, "replay") - started
            process.communicate()
    with _started(*command, "--watch") as process:
        _read_up_to(process, "watching")
        started = _edit(source)
        yield "--watch", _read_up_to(process, "replay") - started
        _read_up_to(process, "watching")
        process.send_signal(signal.SIGINT)
        process.communicate()


def _edit(source: Path) -> float:
    with source.open("a") as file:
        print(f"\n// {next(_EDITS)} at {time.time()}", file=file)
    return time.perf_counter()


def _started(*command: str) -> "subprocess.Popen[str]":
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def _read_up_to(process: "subprocess.Popen[str]", word: str) -> float:
    assert process.stdout
    if not any(line.startswith(word) for line in process.stdout):
        raise RuntimeError(f"{process.args!r} ended before it printed {word}")
    return time.perf_counter()
