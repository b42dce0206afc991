"""Timing commands, and watching the memory of a judge."""

import compileall
import contextlib
import json
import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ojharness.base.cache import cache_folder
from ojharness.execution.builds import build
from ojharness.execution.isolation.levels import find_sandbox
from ojharness.execution.programs.languages import load_languages
from ojharness.execution.programs.sources import load_source

ROOT = Path(__file__).resolve().parents[1]
JUDGE = [sys.executable, str(ROOT / "judge.py")]
MB = 10**6
RELEASE = "e3f49d0"

ADD_CPP = '#include <cstdio>\nint main() { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\\n", a + b); }\n'
ADD_PYTHON = "print(sum(map(int, input().split())))\n"
ADD_JAVA = """public class Main { public static void main(String[] words) {
    java.util.Scanner in = new java.util.Scanner(System.in);
    System.out.println(in.nextLong() + in.nextLong());
} }
"""
ADD_JAVASCRIPT = """const [a, b] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);
console.log(a + b);
"""
ADDERS = {
    "C++": ("cpp", ADD_CPP),
    "Python": ("py", ADD_PYTHON),
    "Java": ("java", ADD_JAVA),
    "PyPy": ("pypy", ADD_PYTHON),
    "JavaScript": ("js", ADD_JAVASCRIPT),
}


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    unit: str
    detail: str = ""
    least: float = -math.inf
    most: float = math.inf

    @property
    def holds(self) -> bool:
        return self.least <= self.value <= self.most

    def __str__(self) -> str:
        bounds = [
            f"{word} {bound:g}"
            for word, bound in (("at least", self.least), ("at most", self.most))
            if math.isfinite(bound)
        ]
        target = f" (target: {' and '.join(bounds)})" if bounds else ""
        return (
            f"{'ok    ' if self.holds else 'MISSED'} {self.what}: "
            f"{self.value:.3g} {self.unit}{target}  {self.detail}"
        ).rstrip()


def call(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1) or "Traceback" in done.stderr:
        raise RuntimeError(f"{command} ended with {done.returncode}: {done.stderr}")
    return done.stdout


def judge(*words: object) -> Any:
    return json.loads(call(*JUDGE, *words, "--json"))


def race(rounds: int, runners: Mapping[str, Callable[[], object]]) -> dict[str, float]:
    """Median seconds. They take turns, so that load hits all alike, and a first round fills the caches."""
    times: dict[str, list[float]] = {name: [] for name in runners}
    for _ in range(1 + rounds):
        for name, run in runners.items():
            started = time.perf_counter()
            run()
            times[name].append(time.perf_counter() - started)
    return {name: statistics.median(taken[1:]) for name, taken in times.items()}


def additions(folder: str, count: int) -> None:
    Path(folder).mkdir()
    for number in range(count):
        Path(folder, f"{number}.in").write_text(f"{number} 1\n")
        Path(folder, f"{number}.out").write_text(f"{number + 1}\n")


def write_adders(language: str) -> tuple[str, str]:
    """Two programs for A+B, and sum.yaml."""
    extension, text = ADDERS[language]
    Path("sum.yaml").write_text("input: {lines: [a b], values: {a b: 0..1e9}}\n")
    Path(first := f"a.{extension}").write_text(text)
    Path(second := f"b.{extension}").write_text(text + "\n")
    return first, second


def await_precompiled() -> None:
    """Until nothing is being precompiled in the background, which would disturb a timing."""
    orders = cache_folder("precompile-orders")
    while any(orders.iterdir()):
        time.sleep(0.1)


def bare_command(source: str | Path) -> list[str]:
    """The very binary or interpreter that the judge runs, for baselines to run unconfined."""
    built = build(load_source(Path(source), load_languages()), find_sandbox())
    return built.command(built.source.language.run, 256 << 20)


def unpack_release() -> Path:
    """A checkout of release 1.0.0 in the current folder, with its byte code."""
    Path("release").mkdir()
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE])
    subprocess.run(["tar", "-x", "-C", "release"], input=archive, check=True)
    compileall.compile_dir("release/ojharness", quiet=1)
    return Path("release").resolve()


def family(pid: int) -> Iterator[tuple[tuple[int, str], int]]:
    """A process and all below it: each by its number and starting time, with its resident bytes."""
    with contextlib.suppress(OSError):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        yield (pid, fields[19]), int(fields[21]) * os.sysconf("SC_PAGESIZE")
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in listing.read_text().split():
                yield from family(int(child))


def memory_samples(*words: object, judge: Sequence[str] = JUDGE) -> Iterator[int]:
    """While the judge runs: the resident bytes of its own Python processes, workers included."""
    process = subprocess.Popen(
        [*judge, *map(str, words)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    children: list[str] = []
    while process.poll() is None:
        total, earlier = 0, children
        with contextlib.suppress(OSError, IndexError):
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            # Until it has called exec, a new child looks like a second judge.
            for pid in (process.pid, *(child for child in children if child in earlier)):
                if (
                    b"judge.py" in (line := Path(f"/proc/{pid}/cmdline").read_bytes())
                    or b"scheduling.worker" in line
                ):
                    total += int(Path(f"/proc/{pid}/status").read_text().split("VmRSS:")[1].split()[0]) * 1024
        yield total
        time.sleep(0.02)
    if process.returncode not in (0, 1):
        raise RuntimeError(f"judge {words} ended with {process.returncode}")
