"""Keeping a counterexample in files."""

import re
from pathlib import Path

from ojharness.base.atomic_files import AtomicFiles
from ojharness.base.blobs import Blob
from ojharness.judging.evidence import Evidence
from ojharness.judging.legality import Legality
from ojharness.model import Problem, Verdict
from ojharness.problems.formats.native.plan import REGRESSIONS


def save_counterexample(
    problem: Problem, label: str, found: Evidence, *, is_guess: bool = False
) -> list[str]:
    """As a regression test if it can be one, and else in the current folder. A guess is never a test."""
    name = _name_for(label, found.input)
    has_answer = found.verdict != Verdict.JE and not found.unanswered
    is_test = (
        has_answer
        and not is_guess
        and Legality.of_any_group(problem).contracts_objection(found.input, strict=True) is None
    )
    folder = (
        Path(problem.tests_folder, REGRESSIONS)
        if is_test and problem.in_workspace and problem.tests_folder
        else Path()
    )
    for twin in sorted(folder.glob(f"*-{name[-8:]}.in")):
        name = twin.stem
    with AtomicFiles(folder) as atomic:
        atomic.add_test(name, found.input, found.answer if has_answer else None)
        atomic.commit()
    return sorted((str(folder / file) for file in atomic.digests), reverse=True)


def save_slowest(label: str, data: bytes) -> str:
    """In the current folder, with no answer."""
    with AtomicFiles(Path()) as atomic:
        atomic.add_test(name := _name_for(f"{label}-slowest", data), data, None)
        atomic.commit()
    return f"{name}.in"


def _name_for(label: str, data: bytes) -> str:
    return f"{re.sub(r'[^A-Za-z0-9_-]+', '_', label)[:60]}-{Blob.of(data).digest[:8]}"


def save_original(saved_input: str, data: bytes) -> str:
    """Beside a shrunk input, under a name that no folder of tests takes for a test."""
    path = Path(saved_input).with_suffix(".original")
    with AtomicFiles(path.parent) as atomic:
        atomic.add(path.name, data)
        atomic.commit()
    return str(path)
