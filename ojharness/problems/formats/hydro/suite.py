"""Hydro's subtasks and tests, with the points and limits that each gets."""

import math
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.boundary import package_file
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import clip
from ojharness.base.units import MAX_BYTES, MAX_SECONDS
from ojharness.base.yamlnodes import Node
from ojharness.errors import UsageError
from ojharness.model import MIB, Aggregate, Group, Limits, Test
from ojharness.problems.formats.accounting import Fields, report_ignored, used_fields
from ojharness.problems.formats.hydro.found_tests import find_tests
from ojharness.problems.formats.named_files import named_file
from ojharness.problems.formats.subtasks import ListedSubtask, name_after, shares_of

DEFAULT_LIMITS = Limits(1.0, 256 * MIB)

_TOTAL = 100
_NO_FILE = "/dev/null"
_TYPES: dict[str, Aggregate] = {"min": "min", "max": "max", "sum": "sum"}
_SUBTASK_KEYS = ("id", "type", "score", "time", "memory", "if", "cases")
_CASE_KEYS = ("id", "input", "output", "score", "time", "memory")
_QUANTITY = re.compile(r"([0-9]{1,15}(?:\.[0-9]*)?) ?([a-z]*)")
_MILLISECONDS = {"": 1, "s": 1000, "m": 1, "ms": 1, "u": 0.001, "us": 0.001}
_MEBIBYTES = {"": 1, "k": 1 / 1024, "m": 1, "g": 1024}


class _Subtask(Struct):
    """A subtask's keys, and those of each of its tests."""

    where: str
    fields: Fields
    cases: list[Fields]
    type: Aggregate = "min"
    id: int | None = None


def read_subtasks(
    folder: Path, config: Fields, named: Collection[str], diagnostics: Diagnostics
) -> list[ListedSubtask]:
    """`named` are the files that other keys name, which are no tests."""
    subtasks = _listed(config, diagnostics)
    if not any(subtask.cases for subtask in subtasks):
        subtasks = _found(folder, subtasks, named, diagnostics)
    if not subtasks:
        raise UsageError(f"{folder}: config.yaml lists no tests, and none is named like a1.in and a1.out")
    if all(subtask.id is not None for subtask in subtasks):
        subtasks.sort(key=lambda subtask: subtask.id or 0)
    names = _names(subtasks)
    limits, result = limits_in(config, DEFAULT_LIMITS), []
    for name, subtask, score in zip(
        names.values(), subtasks, _scores([one.fields for one in subtasks], _TOTAL), strict=True
    ):
        tests = _tests(folder, subtask, score, limits_in(subtask.fields, limits))
        needs = _needs(subtask, subtasks, names, diagnostics)
        result.append(ListedSubtask(Group(name, (), subtask.type, needs=needs), tests, subtask.where))
    return _with_unjudged_set_aside(result, diagnostics)


def limits_in(fields: Fields, inherited: Limits) -> Limits:
    """A bare number is in milliseconds, or in MiB. Zero stands for none."""
    time_s, memory = inherited.time_s, inherited.memory_bytes
    if node := fields.get("time"):
        number, unit = _quantity(node, "a time such as 1s or 500ms")
        # Hydro takes only a whole number for milliseconds.
        factor = 1000 if not unit and node.is_quoted and number % 1 else _MILLISECONDS.get(unit)
        if factor is None or not (number == 0 or 1 <= number * factor <= MAX_SECONDS * 1000):
            raise node.error(f"'{node.text()}' is not a time from 1ms to an hour, such as 1s or 500ms")
        if not unit and 0 < number * factor < 20:
            raise node.error(
                f"a bare {node.text()} means milliseconds to Hydro: write {number:g}s or {number:g}ms"
            )
        time_s = math.floor(number * factor) / 1000 or time_s
    if node := fields.get("memory"):
        number, unit = _quantity(node, "a size such as 256m")
        factor = _MEBIBYTES.get(unit.removesuffix("b").removesuffix("i") or unit)
        if factor is None or number * factor * MIB > MAX_BYTES:
            raise node.error(f"'{node.text()}' is not a size up to 1024g, such as 256m")
        memory = math.ceil(number * factor) * MIB or memory
    return Limits(time_s, memory)


def _quantity(node: Node, wanted: str) -> tuple[float, str]:
    if not (match := _QUANTITY.fullmatch(node.text().lower())):
        raise node.error(f"'{clip(node.text(), 40)}' is not {wanted}")
    return float(match[1]), match[2]


def _listed(config: Fields, diagnostics: Diagnostics) -> list[_Subtask]:
    def cases_in(fields: Fields) -> list[Fields]:
        cases = []
        for item in fields["cases"].items() if "cases" in fields else ():
            cases.append(used_fields(diagnostics, item, _CASE_KEYS))
            if not cases[-1].keys() & {"input", "output"}:
                raise item.error("a test needs an `input`")
        if all("id" in case for case in cases):
            cases.sort(key=lambda case: case["id"].integer())
        return cases

    if cases := cases_in(config):
        if "subtasks" in config:
            report_ignored(diagnostics, config["subtasks"].where, "beside `cases`, Hydro reads no `subtasks`")
        return [_Subtask(config["cases"].where, {}, cases, "sum")]
    subtasks = []
    for item in config["subtasks"].items() if "subtasks" in config else ():
        fields = used_fields(diagnostics, item, _SUBTASK_KEYS)
        type = _TYPES[fields["type"].choice(_TYPES)] if "type" in fields else "min"
        id = fields["id"].integer() if "id" in fields else None
        subtasks.append(_Subtask(item.where, fields, cases_in(fields), type, id))
    return subtasks


def _found(
    folder: Path, declared: Sequence[_Subtask], named: Collection[str], diagnostics: Diagnostics
) -> list[_Subtask]:
    """A subtask that is declared without tests gets those whose names have its id."""
    by_id = {subtask.id: subtask for subtask in declared if subtask.id}
    for subtask in (one for one in declared if not one.id):
        report_ignored(diagnostics, subtask.where, "a subtask without `cases` needs an `id` above 0")
    for test in find_tests(folder, named, diagnostics):
        id = 1 if test.subtask is None else test.subtask
        new = _Subtask(str(folder), {}, [], "sum" if test.subtask is None else "min", id)
        files = {"input": test.input, "output": test.answer}
        case = {key: Node(name, str(folder / name), 1, 1) for key, name in files.items()}
        by_id.setdefault(id, new).cases.append(case)
    return list(by_id.values())


def _names(subtasks: Sequence[_Subtask]) -> dict[int, str]:
    """By id. One that has none is counted from 1."""
    names = {}
    for place, subtask in enumerate(subtasks, 1):
        id = place if subtask.id is None else subtask.id
        if id in names:
            raise UsageError(f"{subtask.where}: two subtasks have the id {id}")
        names[id] = f"subtask {id}"
    return names


def _scores(parts: Sequence[Fields], total: float) -> list[float]:
    """Those without a score, or with 0, share what the others leave of the total."""
    stated = [fields["score"].number(0) if "score" in fields else 0.0 for fields in parts]
    shares = iter(shares_of(max(total - sum(stated), 0), stated.count(0)))
    return [score or next(shares) for score in stated]


def _tests(folder: Path, subtask: _Subtask, score: float, limits: Limits) -> list[Test]:
    if subtask.type == "sum":
        points = _scores(subtask.cases, score)
    else:
        points = [_scores([case], score)[0] for case in subtask.cases]
        points = [min(one, score) for one in points] if subtask.type == "min" else points
    tests: list[Test] = []
    for case, worth in zip(subtask.cases, points, strict=True):
        data, answer = (_test_file(folder, case.get(key)) for key in ("input", "output"))
        name = name_after(Path(data.name).name) or Path(answer.name).stem or str(len(tests) + 1)
        tests.append(Test(name, data, answer, points=float(worth), limits=limits_in(case, limits)))
    return tests


def _test_file(folder: Path, node: Node | None) -> Blob:
    """Hydro keeps all files side by side, so `input/1.in` may be `1.in`."""
    if node is None or node.text() == _NO_FILE:
        return Blob.of(b"")
    first, _, rest = node.text().partition("/")
    is_flat = first not in ("", "..") and rest and "/" not in rest and (folder / rest).is_file()
    return package_file(named_file(replace(node, value=rest) if is_flat else node, folder))


def _needs(
    subtask: _Subtask, subtasks: Sequence[_Subtask], names: dict[int, str], diagnostics: Diagnostics
) -> tuple[str, ...]:
    def ids_in(one: _Subtask) -> list[int]:
        return [item.integer() for item in one.fields["if"].items()] if "if" in one.fields else []

    if not (ids := ids_in(subtask)):
        return ()
    where = subtask.fields["if"].where
    if all(one.id is None for one in subtasks) and any(0 in ids_in(one) for one in subtasks):
        ids = [id + 1 for id in ids]
        diagnostics.warning(
            f"{where}: `if` counts the subtasks from 0, as in Hydro's manual, "
            "but a recent Hydro counts from 1; give each subtask an `id`"
        )
    by_id = dict(zip(names, subtasks, strict=True))
    for id in (id for id in ids if id in names and by_id[id].type == "max" and by_id[id].cases[1:]):
        raise subtask.fields["if"].error(
            f"whether subtask {id}, of the type max, passes depends on which of its tests Hydro gets to run"
        )
    for id in (id for id in ids if id not in names):
        report_ignored(diagnostics, where, f"there is no subtask {id} to depend on")
    return tuple(names[id] for id in ids if id in names)


def _with_unjudged_set_aside(subtasks: list[ListedSubtask], diagnostics: Diagnostics) -> list[ListedSubtask]:
    """Hydro runs no test of a `min` or `max` subtask that is worth nothing. Here those tests only advise."""
    unjudged = {
        one.group.name
        for one in subtasks
        if one.group.aggregate != "sum" and not any(test.points for test in one.tests)
    }
    result = []
    for one in subtasks:
        needs = tuple(name for name in one.group.needs if name not in unjudged)
        one = replace(one, group=replace(one.group, needs=needs))
        if one.group.name in unjudged:
            diagnostics.note(f"{one.group.name} is worth nothing, so Hydro skips it; its tests are advisory")
            tests = [replace(test, advisory=True) for test in one.tests]
            one = replace(one, group=replace(one.group, counts=False), tests=tests)
        result.append(one)
    return result
