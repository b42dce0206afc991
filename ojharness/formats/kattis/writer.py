"""The files of a legacy Kattis package, apart from the tests' own content."""

import re
import uuid
from collections.abc import Collection, Sequence
from pathlib import Path

from ojharness.base.encodings import to_unix
from ojharness.base.text import decode
from ojharness.errors import UsageError
from ojharness.formats.kattis.latex import statement_in_latex
from ojharness.formats.kattis.writer_programs import (
    PackageFiles,
    full_marks,
    input_validators,
    output_validator,
    submissions,
)
from ojharness.model import MIB, Group, Problem, Test

_RUNTIME_MIB = 256  # Kattis gives the JVM and PyPy no allowance, and neither starts in a few dozen MiB.


def package_files(
    problem: Problem, tests: Sequence[Test], samples: Collection[str], notes: list[str]
) -> tuple[dict[str, list[str]], PackageFiles]:
    """Where each test goes, without its ending, and every other file."""
    import yaml

    if any(problem.io_files):
        raise UsageError(f"{problem.id} reads or writes named files, which a Kattis package cannot ask for")
    settings: dict[str, object] = {"name": problem.name or problem.id}
    settings |= {"source": problem.origin} if problem.origin else {}
    settings["uuid"] = str(uuid.uuid5(uuid.NAMESPACE_OID, f"{problem.id}\n{problem.name}\n{problem.origin}"))
    checker, flags = output_validator(problem)
    if checker:
        settings["validation"] = "custom interactive" if problem.interactor else "custom"
    elif flags:
        settings["validator_flags"] = " ".join(flags)
    memory = -(-problem.limits.memory_bytes // MIB)
    if memory < _RUNTIME_MIB:
        notes.append(
            f"raised the memory limit from {memory} to {_RUNTIME_MIB} MiB, which Java and PyPy need on Kattis"
        )
    settings["limits"] = {
        "memory": max(memory, _RUNTIME_MIB),
        "output": -(-problem.limits.output_bytes // MIB),
    }
    places, groups = _arrange(problem, tests, samples)
    if problem.scoring:
        settings["type"] = "scoring"
        notes.append("as is usual on Kattis, a failed sample does not change a verdict in a scored package")
        if checker:
            notes.append("a checker's partial scores are not exported: a test gets full marks or none")
    files = {
        "problem.yaml": yaml.safe_dump(settings, sort_keys=False, allow_unicode=True).encode(),
        ".timelimit": f"{problem.limits.time_s:g}\n".encode(),
        "problem_statement/problem.en.tex": _statement(problem, notes).encode(),
        **{f"{name}/testdata.yaml": yaml.safe_dump(values).encode() for name, values in groups.items()},
    }
    return places, files | input_validators(problem) | checker | submissions(problem, notes)


def _arrange(
    problem: Problem, tests: Sequence[Test], samples: Collection[str]
) -> tuple[dict[str, list[str]], dict[str, dict[str, object]]]:
    """Numbers keep the order, since packages are judged in the order of their names."""
    width = max(2, len(str(len(tests))))
    names = {test.name: f"{number:0{width}}-{_safe(test.name)}" for number, test in enumerate(tests, 1)}
    places = {name: [f"data/sample/{file}"] if name in samples else [] for name, file in names.items()}
    if problem.scoring is None:
        for name in [name for name in names if name not in samples] or names:
            places[name].append(f"data/secret/{names[name]}")
        return places, {"data": flags} if (flags := full_marks(problem, None)) else {}
    total = problem.scoring.points or 0
    settings: dict[str, dict[str, object]] = {
        "data": {
            "on_reject": "continue",
            "range": f"0 {total:g}",
            "grader_flags": "ignore_sample",
            **full_marks(problem, 0),
        },
        "data/sample": {"accept_score": 0, "range": "0 0", "grader_flags": "first_error"},
        "data/secret": {"grader_flags": "first_error accept_if_any_accepted"},
    }
    groups = {group.name: group for group in problem.scoring.members if isinstance(group, Group)}
    worth = {test.name: test.points or 0.0 for test in tests}
    for number, group in enumerate((group for group in groups.values() if group.points), 1):
        folder, own = (
            f"data/secret/{number:02}-{_safe(group.name)}",
            [str(member) for member in group.members],
        )
        summed = group.aggregate == "sum"
        if summed and (group.needs or len({worth[name] for name in own}) > 1):
            raise UsageError(
                f"the group {group.name} cannot be exported: a summed group needs equal tests and no `needs`"
            )
        settings[folder] = {
            "on_reject": "continue" if summed else "break",
            "accept_score": worth[own[0]] if own else group.points,
            "range": f"0 {group.points:g}",
            "grader_flags": "first_error sum accept_if_any_accepted" if summed else "first_error min",
            **full_marks(problem, worth[own[0]] if own else 0),
        }
        for name in own:
            places[name].append(f"{folder}/{names[name]}")
        # The format has no dependencies, so a group holds the tests of the groups that it needs.
        for name in _needed(group, groups):
            inner = f"{folder}/0-needs-{_safe(f'{worth[name]:g}')}"
            places[name].append(f"{inner}/{names[name]}")
            settings[inner] = {**settings[folder], **full_marks(problem, worth[name])}
    for name in [name for name in names if not places[name]]:
        places[name].append(f"data/secret/unscored/{names[name]}")
        settings["data/secret/unscored"] = {"accept_score": 0, "range": "0 0", "grader_flags": "first_error"}
    return places, settings


def _needed(group: Group, groups: dict[str, Group]) -> list[str]:
    needs = [groups[name] for name in group.needs if name in groups]
    return list(
        dict.fromkeys(name for need in needs for name in (*_needed(need, groups), *map(str, need.members)))
    )


def _safe(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]+", "-", name).strip("-")[:100] or "test"


def _statement(problem: Problem, notes: list[str]) -> str:
    is_markdown = problem.statement is not None and Path(problem.statement.name).suffix == ".md"
    if not is_markdown:
        notes.append("there is no Markdown statement, so the package's holds only the title")
    text = decode(to_unix(problem.statement.read())) if problem.statement and is_markdown else ""
    return statement_in_latex(problem.name or problem.id, text)
