"""The solutions in sol/, with what task-maker's `@check-` comments expect of them."""

import fnmatch
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import decode
from ojharness.errors import UsageError
from ojharness.execution.programs.source_files import read_source
from ojharness.model import Expectation, Group, Solution
from ojharness.problems.formats.accounting import report_ignored, report_skipped
from ojharness.problems.formats.cms.programs import TaskPrograms
from ojharness.problems.formats.kattis.languages import code_of
from ojharness.problems.formats.package_paths import any_case
from ojharness.problems.formats.solutions import (
    AC,
    ACCEPTED,
    ANY,
    CRASHED,
    MLE,
    REJECTED,
    TLE,
    WA,
    entries_of,
)

OFFICIAL = ("solution", "soluzione")

_ANYTHING = Expectation(ANY, ANY, "no CE")
_CHECKS = {
    "accepted": ACCEPTED,
    "partial-score": Expectation((WA,), (AC, WA), "partial", every_test=True),
    "wrong-answer": Expectation((WA,), ANY, "WA"),
    "time-limit-exceeded": Expectation((TLE,), ANY, "TLE"),
    "memory-limit-exceeded": Expectation((MLE,), ANY, "MLE"),
    "runtime-error": Expectation(CRASHED, ANY, "RTE"),
    "zero": Expectation(REJECTED, ANY, "rejected"),
}


def read_solutions(
    programs: TaskPrograms, subtasks: Sequence[Group], diagnostics: Diagnostics
) -> list[Solution]:
    """The official ones first. They must pass, and nothing is expected of another unless it says so."""
    solutions = []
    paths = entries_of(any_case(programs.folder, "sol"))
    for path in sorted(paths, key=lambda one: one.stem.lower() not in OFFICIAL):
        is_part = re.fullmatch(r"grader|stub|template.*", path.stem.lower()) or not path.suffix
        if not programs.is_program(path) or (is_part and not _is_official_script(path)):
            continue
        try:
            source = programs.load(path)
            expectations = _expectations(path, subtasks, diagnostics)
            solutions.append(Solution(source, expectations, is_untagged=expectations == (_ANYTHING,)))
        except UsageError as error:
            report_skipped(diagnostics, str(path), error)
    return solutions


def with_a_grader(
    solutions: Sequence[Solution], codes: Collection[str], diagnostics: Diagnostics
) -> list[Solution]:
    """Those that could be submitted to a task with graders in these languages."""
    lacking = [one for one in solutions if codes and code_of(one.source.language) not in codes]
    for one in lacking:
        diagnostics.warning(
            f"skipped {one.source.path}: the task has no grader for {one.source.language.name}"
        )
    return [one for one in solutions if one not in lacking]


def _is_official_script(path: Path) -> bool:
    return path.name.lower() in OFFICIAL and read_source(path).startswith(b"#!")


def _expectations(path: Path, subtasks: Sequence[Group], diagnostics: Diagnostics) -> tuple[Expectation, ...]:
    checks, passed = [], set()
    for kind, patterns in re.findall(r"@check-([\w-]+):(.*)", decode(read_source(path))):
        if kind not in _CHECKS:
            report_ignored(diagnostics, f"@check-{kind} in {path}", f"the checks are {', '.join(_CHECKS)}")
            continue
        for pattern in patterns.strip().removesuffix("*/").split():
            if not (named := [group for group in subtasks if fnmatch.fnmatchcase(group.name, pattern)]):
                report_ignored(diagnostics, f"@check-{kind} in {path}", f"no subtask is called {pattern}")
            checks += [_on(group, kind) for group in named if group.members]
            passed |= {group.name for group in named if kind == "accepted"}
    if path.stem.lower() in OFFICIAL or passed == {group.name for group in subtasks}:
        return ACCEPTED, *checks
    return replace(_ANYTHING, label="its checks") if checks else _ANYTHING, *checks


def _on(subtask: Group, kind: str) -> Expectation:
    check = replace(
        _CHECKS[kind], tests="|".join(re.escape(str(name)) for name in (subtask.name, *subtask.members))
    )
    check = replace(check, stated_as=f"@check-{kind}: {subtask.name}")
    # A partial score is WA too, so only the subtask's score tells the two apart.
    if subtask.points and subtask.aggregate != "sum":
        if kind == "partial-score":
            return replace(check, score=(1e-4, subtask.points))
        if kind in ("wrong-answer", "zero"):
            return replace(check, score=(0.0, 0.0))
    return check
