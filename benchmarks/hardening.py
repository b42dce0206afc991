"""Hardening a suite against 40 programs, against a stress command for each"""

import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from benchmarks.tools import ROOT, Figure, await_precompiled, judge
from ojharness.suites.mutants.python_mutation import mutate

PROGRAMS = 40
PROBLEMS = ("uva1589", "poj1970")


def figures() -> Iterator[Figure]:
    for part in ("problems", "solutions"):
        shutil.copytree(ROOT / part, part)
    for problem in PROBLEMS:
        shutil.copytree(ROOT / "testcases" / problem / "sample", f"testcases/{problem}/sample")
    bundled = {problem: _passing(problem, _wrong_solutions(problem)) for problem in PROBLEMS}
    yield _figure("the bundled wrong solutions that pass their sample", bundled)
    yield _figure("wrong mutants of Xiangqi that pass its sample", {"uva1589": _wrong_mutants("uva1589")})


def _wrong_solutions(problem: str) -> list[str]:
    return [str(path) for path in sorted(Path("solutions", problem).glob("*/*.*")) if _is_wrong(path)]


def _is_wrong(path: Path) -> bool:
    return path.parent.name not in ("accepted", "__pycache__")


def _passing(problem: object, programs: Sequence[str]) -> list[str]:
    return [one["path"] for one in judge("run", problem, *programs)["submissions"] if one["verdict"] == "AC"]


def _wrong_mutants(problem: str) -> list[str]:
    """The first that pass the sample, and that the whole suite shows to be wrong."""
    Path("wrong_answer").mkdir()
    paths = []
    for number, text in enumerate(mutate(Path("solutions", problem, "reference.py").read_text())):
        paths.append(f"wrong_answer/{number}.py")
        Path(paths[-1]).write_text(text)
    accepted = _passing(problem, paths)
    right = _passing(ROOT / "problems" / problem, accepted)
    return [path for path in accepted if path not in right][:PROGRAMS]


def _figure(what: str, programs: Mapping[str, Sequence[str]]) -> Figure:
    """Both have their compilations behind them, and neither may use what an earlier search has found."""
    await_precompiled()
    started = time.perf_counter()
    found = {
        path
        for problem, paths in programs.items()
        for path in paths
        if judge("stress", problem, path, "--seed", 1, "--fresh")["counterexample"]
    }
    stress_s = time.perf_counter() - started
    await_precompiled()
    started = time.perf_counter()
    results = [
        judge("harden", problem, *paths, "--seed", 1, "--fresh") for problem, paths in programs.items()
    ]
    harden_s = time.perf_counter() - started
    broken = {one["path"] for result in results for one in result["programs"] if one["outcome"] == "broken"}
    count, tests = sum(map(len, programs.values())), sum(len(result["tests"]) for result in results)
    if not broken >= found:
        raise RuntimeError(f"harden misses {sorted(found - broken)}")
    detail = (
        f"{count} programs; harden breaks {len(broken)} with {tests} tests in {harden_s:.1f} s, "
        f"stress {len(found)} in {stress_s:.1f} s"
    )
    return Figure(what, harden_s / stress_s, "of the time", detail, most=1 / 3)
