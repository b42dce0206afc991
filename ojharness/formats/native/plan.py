"""The `tests` block of a spec: which groups there are, how they are made, and what they are worth."""

import re
from collections.abc import Callable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.yamlnodes import Node
from ojharness.errors import did_you_mean
from ojharness.model import CaseCount, Group, PlanEntry, Source, Test

GROUP_KEYS = ("generator", "files", "cases", "args", "advisory", "points", "score", "needs")
SAMPLE, REGRESSIONS = "sample", "regressions"
MAX_FILES = 10_000


class PlannedGroup(Struct, frozen=True):
    """One entry of a spec's `tests`: how to generate the group, and how to score it."""

    entry: PlanEntry
    points: float | None
    aggregate: Literal["min", "sum"]
    needs: tuple[str, ...]


def read_plan(node: Node | None, load_program: Callable[[Node], Source]) -> list[PlannedGroup]:
    plan: list[PlannedGroup] = []
    for key, body in node.pairs() if node else ():
        name, fields = key.text(), body.fields(GROUP_KEYS)
        if not re.fullmatch(r"\w[\w.-]{0,99}", name):
            raise key.error("a group's name is its folder's: use letters, digits, '_', '-' and '.'")
        generator = fields.get("generator")
        is_made = bool(generator or fields.keys() & {"files", "cases", "args"})
        if is_made and name == REGRESSIONS:
            raise key.error(f"'{REGRESSIONS}' holds saved counterexamples, and cannot be generated")
        entry = PlanEntry(
            name,
            generator=(generator.text() if generator else "default") if is_made else None,
            program=load_program(generator) if generator and re.search(r"[./]", generator.text()) else None,
            files=fields["files"].integer(1, MAX_FILES) if "files" in fields else None,
            cases=_cases(fields["cases"]) if "cases" in fields else None,
            args=tuple((arg, value.text()) for arg, value in fields["args"].fields().items())
            if "args" in fields
            else (),
            advisory="advisory" in fields and fields["advisory"].flag(),
        )
        if entry.advisory and "points" in fields:
            raise fields["points"].error("an advisory group cannot have points")
        earlier = [SAMPLE, *(group.entry.name for group in plan)]
        needs = fields["needs"].one_or_more() if "needs" in fields else []
        for need in needs:
            if need.text() not in earlier:
                raise need.error(
                    f"'{need.text()}' is not a group above this one{did_you_mean(need.text(), earlier)}"
                )
        summed = "score" in fields and fields["score"].choice(("min", "sum")) == "sum"
        points = fields["points"].number(least=0) if "points" in fields else None
        plan.append(
            PlannedGroup(entry, points, "sum" if summed else "min", tuple(need.text() for need in needs))
        )
    return plan


def _cases(node: Node) -> CaseCount:
    return "max" if node.value == "max" else node.integer(1)


def group_of(test: Test) -> str:
    return test.name.partition("/")[0] if "/" in test.name else ""


def arrange_tests(
    tests: list[Test], plan: list[PlannedGroup], partial_scores: bool
) -> tuple[list[Test], Group | None]:
    """Samples, the plan's groups, other folders and regressions, in that order; and the scoring tree."""
    planned = {group.entry.name: group for group in plan}
    by_group: dict[str, list[Test]] = {name: [] for name in (SAMPLE, *planned)}
    for test in sorted(tests, key=lambda test: group_of(test) == REGRESSIONS):
        by_group.setdefault(group_of(test), []).append(test)
    is_scored = any(group.points is not None for group in plan)
    arranged: list[Test] = []
    groups = []
    for name, members in by_group.items():
        group = planned.get(name) or PlannedGroup(PlanEntry(name), None, "min", ())
        worth = (group.points or 0.0) / (len(members) or 1 if group.aggregate == "sum" else 1)
        if is_scored or group.entry.advisory:
            members = [
                replace(test, advisory=group.entry.advisory, points=worth if is_scored else None)
                for test in members
            ]
        arranged += members
        if not members and group.points and group.needs and not group.entry.generator:
            groups.append(Group(name, (), "whole", group.points, group.needs))  # A subtask made of others.
        elif not group.entry.advisory and (members or group.points):
            scored = Group(
                name, tuple(test.name for test in members), group.aggregate, group.points, group.needs
            )
            stops = group.aggregate == "min" and not partial_scores
            groups.append(replace(scored, stop_on_reject=stops, counts=group.points is not None))
    total = sum(group.points or 0.0 for group in plan)
    return arranged, Group("(total)", tuple(groups), points=total) if is_scored else None
