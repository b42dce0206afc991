"""Copies of a problem for the judge to work on. Each way's PROBLEM lies apart from all it must not see."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from benchmarks.quality.problem_set import Problem

WAYS = ("samples", "statement", "contract")


@dataclass(frozen=True)
class Stage:
    programs: Path  # The current folder of every command, with the programs and whatever the flags name.
    ways: dict[str, Path]  # What PROBLEM is.

    @property
    def truth(self) -> Path:
        return self.ways["contract"]


def stage(problem: Problem, scratch: Path) -> Stage:
    home = scratch / problem.name
    secrets = shutil.ignore_patterns("statement.*", "truth.yaml", "samples", "witnesses", "*.in")
    shutil.copytree(problem.folder, home / "programs", ignore=secrets)
    samples = shutil.copytree(problem.folder / "samples", home / "bare" / "samples")
    (home / "prose").mkdir()
    statement = Path(shutil.copy(problem.folder / problem.statement, home / "prose"))
    spec = copy_contract(problem, home / "spec")
    shutil.copytree(problem.folder / "samples", spec.parent / "tests")
    return Stage(home / "programs", {"samples": samples, "statement": statement, "contract": spec})


def copy_contract(problem: Problem, folder: Path) -> Path:
    """Copies truth.yaml and the Python files that it may name. Returns the spec, whose tests go in tests/."""
    folder.mkdir(parents=True)
    for hook in problem.folder.glob("*.py"):
        if hook.stem not in ("right", "also_right"):
            shutil.copy(hook, folder)
    return Path(shutil.copyfile(problem.folder / "truth.yaml", folder / "truth.yaml"))
