"""Test data for Luogu, whose config.yml gives single tests their limits, points and subtasks."""

import math
import os
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Code, Diagnostics
from ojharness.base.text import decode
from ojharness.base.units import MAX_BYTES, MAX_SECONDS
from ojharness.errors import UsageError
from ojharness.execution.programs.families import without_comments
from ojharness.execution.programs.languages import Languages
from ojharness.execution.programs.source_files import read_source
from ojharness.execution.programs.sources import load_source
from ojharness.model import Aggregate, Comparison, Group, Helper, Limits, Problem, Test
from ojharness.problems.formats import foreign
from ojharness.problems.formats.accounting import Fields, used_fields
from ojharness.problems.formats.folder import find_tests
from ojharness.problems.formats.named_files import read_settings, report_unnamed_files
from ojharness.problems.formats.package_paths import any_case
from ojharness.problems.formats.subtasks import ListedSubtask, shares_of, with_subtasks

_KEYS = ("timeLimit", "memoryLimit", "score", "subtaskId")
_DEFAULT_MS, _DEFAULT_KIB = 1000, 128 * 1024
_TOTAL = 100
_MOST_OPEN_SUBTASKS = 14  # Each doubles the ways to score them.
_CHECKER, _LIBRARY = "checker.cpp", "interactive_lib.cpp"


def load(folder: Path, settings: Path, languages: Languages) -> Problem:
    diagnostics, real = Diagnostics(), folder.resolve()
    found, faults = find_tests(folder, diagnostics)
    problem = Problem(real.name, real.name, "luogu", comparison=Comparison("lines"), folders=(str(real),))
    problem = _with_programs(problem, folder, languages, diagnostics)
    faults += [f"{test.input.name}: an input without an answer" for test in found if test.answer is None]
    entries = _entries(folder, settings, found, diagnostics)
    if faults or not found:
        raise UsageError(faults[0] if faults else f"{folder}: it has no tests, such as 1.in and 1.out")
    if not all({"timeLimit", "memoryLimit"} <= fields.keys() for fields in entries):
        diagnostics.note(
            f"where {settings.name} states no limit, the site's is unknown: "
            f"it is {_DEFAULT_MS // 1000} s and {_DEFAULT_KIB // 1024} MiB here, unless flags are given",
            code=Code.NO_LIMITS,
        )
    subtasks: dict[int, list[Test]] = {}
    for test, fields, points in zip(found, entries, _points(entries), strict=True):
        id = fields["subtaskId"].integer() if "subtaskId" in fields else 0
        subtasks.setdefault(id, []).append(replace(test, points=points, limits=_limits(fields)))
    report_unnamed_files(folder, replace(problem, tests=tuple(found)), (settings.name, _LIBRARY), diagnostics)
    return _scored(problem.with_diagnostics(diagnostics), dict(sorted(subtasks.items())), settings)


def _entries(folder: Path, settings: Path, tests: Sequence[Test], diagnostics: Diagnostics) -> list[Fields]:
    """Each test's keys. They stand under the name of its input, or of its answer."""
    places = {
        os.path.relpath(blob.path, folder).lower(): place
        for place, test in enumerate(tests)
        for blob in (test.input, test.answer)
        if blob and blob.path
    }
    entries: list[Fields] = [{} for _ in tests]
    for key, value in read_settings(settings).pairs():
        if (place := places.get(key.text().lower())) is None:
            raise key.error(f"no test has a file called '{key.text()}'")
        for name, node in used_fields(diagnostics, value, _KEYS, ["isPretest"]).items():
            if entries[place].setdefault(name, node).value != node.value:
                raise node.error(f"this test has another {name} under the name of its other file")
    return entries


def _limits(fields: Fields) -> Limits:
    time, memory = fields.get("timeLimit"), fields.get("memoryLimit")
    milliseconds = time.integer(1, int(MAX_SECONDS) * 1000) if time else _DEFAULT_MS
    return Limits(
        milliseconds / 1000, 1024 * (memory.integer(1, MAX_BYTES // 1024) if memory else _DEFAULT_KIB)
    )


def _points(entries: Sequence[Fields]) -> Sequence[float | None]:
    """None where only the site knows. Tests that have neither scores nor subtasks share the total."""
    if not any(fields.keys() & {"score", "subtaskId"} for fields in entries):
        return shares_of(float(_TOTAL), len(entries))
    return [fields["score"].number(0) if "score" in fields else None for fields in entries]


def _scored(problem: Problem, subtasks: dict[int, list[Test]], settings: Path) -> Problem:
    """Without points if the file leaves them open."""
    tests = [test for members in subtasks.values() for test in members]
    unscored = next((test for test in tests if test.points is None), None)
    if unscored or (rules := _rules(list(subtasks.values()))) is None:
        cause = (
            f"{settings} gives the test {unscored.name} no score"
            if unscored
            else f"{settings} cannot say how its subtasks are scored, and no single way gives {_TOTAL} points"
        )
        problem = replace(
            problem, tests=tuple(replace(test, points=None) for test in tests), bar_to_marks=cause
        )
        problem = problem.with_test_limits([test.limits or problem.limits for test in tests])
        return problem.with_notes(f"there are verdicts but no points: {cause}")
    listed = [
        ListedSubtask(Group(f"subtask {id}", (), rule), members, str(settings))
        for (id, members), rule in zip(subtasks.items(), rules, strict=True)
    ]
    if bundled := [one.group.name for one in listed if one.group.aggregate == "min"]:
        problem = problem.with_notes(
            f"the lowest score of its tests is taken for {', '.join(bundled)}: "
            f"{settings.name} cannot say so, but only then is the total {_TOTAL}"
        )
    return with_subtasks(problem, listed)


def _rules(subtasks: Sequence[Sequence[Test]]) -> Sequence[Aggregate] | None:
    """How each subtask is scored, which is set on the site: the one way that gives the usual total.

    A subtask may take the least of its tests' scores only if those are equal. A lone subtask adds them up,
    unless the least is the total.
    """
    options: list[dict[Aggregate, float]] = []
    for tests in subtasks:
        points = [test.points or 0.0 for test in tests]
        options.append({"sum": sum(points)})
        if len(set(points)) == 1 and sum(points) != points[0]:
            options[-1]["min"] = points[0]
    ways: Iterable[Sequence[Aggregate]] = product(*options)
    if sum(len(one) > 1 for one in options) > _MOST_OPEN_SUBTASKS:  # Then all are taken to be scored alike.
        ways = [[list(one)[choice] for one in options] for choice in (0, -1)]
    fitting = [
        way
        for way in ways
        if math.isclose(sum(one[rule] for one, rule in zip(options, way, strict=True)), _TOTAL)
    ]
    if len(fitting) == 1:
        return fitting[0]
    return ["sum"] * len(options) if len(options) == 1 or all(len(tests) == 1 for tests in subtasks) else None


def _with_programs(problem: Problem, folder: Path, languages: Languages, diagnostics: Diagnostics) -> Problem:
    """The library makes it interactive: it is compiled with a submission, and the checker may converse."""
    checker, library = any_case(folder, _CHECKER), any_case(folder, _LIBRARY)
    if library.is_file() and without_comments(decode(text := read_source(library))).strip():
        included = (("cpp", ((_LIBRARY, Blob.of(text, _LIBRARY)),)),)
        problem = replace(problem, included=included, languages=("cpp",), submitted_as="submission")
    if not checker.is_file():
        return replace(problem, unread_settings=tuple(foreign.unread_checkers_in(folder, diagnostics)))
    helper = Helper(load_source(checker, languages, trusted=True), "testlib")
    problem = replace(problem, checker_scores="fraction")
    if library.is_file() and b"registerInteraction" in read_source(checker):
        return replace(problem, interactor=helper)
    return replace(problem, checkers=(helper,))
