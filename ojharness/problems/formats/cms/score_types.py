"""CMS's score types: which tests make up each subtask, and how their outcomes become points."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.yamlnodes import Node
from ojharness.model import Aggregate, Group, Test
from ojharness.problems.formats.accounting import report_ignored
from ojharness.problems.formats.cms.gen_file import GenFile
from ojharness.problems.formats.cms.settings import Settings

_TYPES = ("Sum", "GroupMin", "GroupMul", "GroupThreshold")
_OF_TASK_MAKER = {"min": "GroupMin", "sum": "Sum"}


class Part(Struct, frozen=True):
    """A subtask, or all the tests of a task that has none."""

    name: str
    points: float
    tests: tuple[int, ...]
    threshold: float | None = None


class ScoreType(Struct, frozen=True):
    """Under Sum each test of a part is worth an equal share of its points."""

    name: str
    parts: tuple[Part, ...]


def codename(number: int) -> str:
    return f"{number:03}"


def is_stated(settings: Settings) -> bool:
    """CMS takes the score type from task.yaml only if all three keys are there."""
    return {"score_type", "score_type_parameters", "n_input"} <= settings.fields.keys()


def read_score_type(settings: Settings, gen_file: GenFile, count: int, diagnostics: Diagnostics) -> ScoreType:
    fields, everything = settings.fields, tuple(range(count))
    name = fields["score_type"].choice((*_TYPES, *_OF_TASK_MAKER)) if "score_type" in fields else ""
    is_task_makers = settings.is_original or name in _OF_TASK_MAKER
    name = _OF_TASK_MAKER.get(name, name)
    if is_stated(settings):
        parameters = fields["score_type_parameters"]
        if name == "Sum" and isinstance(parameters.value, str):
            return ScoreType(name, (Part("tests", parameters.number(0) * count, everything),))
        return ScoreType(name, _stated_parts(parameters, name, gen_file, count))
    parts = tuple(
        Part(_name_of(index, gen_file), subtask.points, tuple(gen_file.tests_of(subtask)))
        for index, subtask in enumerate(gen_file.subtasks)
    )
    implied = "GroupMin" if len(parts) > is_task_makers else "Sum"
    if is_task_makers and name in _OF_TASK_MAKER.values():
        implied = name
    if "score_type_parameters" in fields or name not in ("", implied):
        report_ignored(
            diagnostics,
            fields.get("score_type", fields.get("score_type_parameters", Node("", "", 0, 0))).where,
            f"CMS needs score_type, score_type_parameters and n_input together, and else scores by {implied}",
        )
    total = fields["total_value"].number(0) if "total_value" in fields else 100.0
    return ScoreType(implied, parts or (Part("tests", total, everything),))


def _name_of(index: int, gen_file: GenFile) -> str:
    """Counted from 0, as CMS does."""
    own = gen_file.subtasks[index].name if index < len(gen_file.subtasks) else ""
    return own or f"subtask {index}"


def _stated_parts(parameters: Node, score_type: str, gen_file: GenFile, count: int) -> tuple[Part, ...]:
    keys = ("max_score", "testcases", "threshold")[: 3 if score_type == "GroupThreshold" else 2]
    waiting, parts = sorted(range(count), key=codename), []
    names = {codename(number): number for number in waiting}
    are_counts = set()
    for index, item in enumerate(parameters.items()):
        given = item.fields() if isinstance(item.value, dict) else dict(zip(keys, item.items(), strict=False))
        if not given.keys() >= set(keys):
            raise item.error(f"a subtask of {score_type} is [{', '.join(keys)}]")
        chosen = given["testcases"]
        are_counts.add(_is_count(chosen))
        if len(are_counts) > 1:
            raise chosen.error(
                "CMS needs a count of tests for every subtask or for none; a count has no quotes"
            )
        if isinstance(chosen.value, list):
            tests = [names[one.choice(names)] for one in chosen.value]
        elif _is_count(chosen):
            size = chosen.integer()
            if size > len(waiting):
                raise chosen.error(f"the subtasks take more tests than the {count} that there are")
            tests, waiting = waiting[:size], waiting[size:]
        else:
            tests = _matching(chosen, names)
        threshold = given["threshold"].number() if "threshold" in keys else None
        name = (
            _name_of(index, gen_file)
            if len(gen_file.subtasks) == len(parameters.items())
            else f"subtask {index}"
        )
        parts.append(Part(name, given["max_score"].number(0), tuple(tests), threshold))
    return tuple(parts)


def _is_count(node: Node) -> bool:
    """Whether it is a plain number. One with quotes or a leading zero is a pattern for tests' names."""
    return not node.is_quoted and bool(re.fullmatch("0|[1-9][0-9]*", str(node.value)))


def _matching(pattern: Node, names: dict[str, int]) -> list[int]:
    try:
        tests = [number for name, number in names.items() if re.match(pattern.text(), name)]
    except (re.error, OverflowError, RecursionError) as error:
        raise pattern.error(f"not a regular expression: {error}") from None
    if not tests:
        raise pattern.error(f"it matches no test; they are called 000 to {codename(len(names) - 1)}")
    return tests


def scored(
    score_type: ScoreType, tests: Sequence[Test], has_checker: bool, precision: int | None
) -> tuple[list[Test], Group]:
    """The tests with their points, and the tree of groups.

    A test that two subtasks rate differently, by a share of their points or by a threshold, is run for each.
    """
    is_shared = (
        max(Counter(number for part in score_type.parts for number in part.tests).values(), default=0) > 1
    )
    aggregate = _aggregate(score_type.name, has_checker, is_shared)
    variants: dict[int, dict[object, Test]] = {number: {} for number in range(len(tests))}
    groups = []
    for index, part in enumerate(score_type.parts):
        points = {"sum": part.points / max(1, len(part.tests)), "min": part.points, "whole": part.points}
        worth = points.get(aggregate, 1.0)
        rating = worth if aggregate == "sum" else part.threshold
        for number in part.tests:
            name = tests[number].name + (f"-for-{index}" if variants[number] else "")
            rated = replace(tests[number], name=name, points=worth, threshold=part.threshold)
            variants[number].setdefault(rating, rated)
        members = tuple(variants[number][rating].name for number in part.tests)
        groups.append(Group(part.name, members, aggregate, round(part.points, 9)))
    rated_tests = [
        variant
        for number, test in enumerate(tests)
        for variant in variants[number].values() or [replace(test, points=0.0)]
    ]
    total = round(sum(one.points for one in score_type.parts), 9 if precision is None else precision)
    return rated_tests, Group("(total)", tuple(groups), points=total, decimals=precision)


def _aggregate(score_type: str, has_checker: bool, is_shared: bool) -> Aggregate:
    if score_type == "Sum":
        return "sum"
    if score_type == "GroupThreshold" or not has_checker:  # A test then earns all or nothing.
        return "whole"
    if score_type == "GroupMul":
        return "product"
    return "least_share" if is_shared else "min"
