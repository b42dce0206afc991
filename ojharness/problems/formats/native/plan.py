"""The `tests` block of a spec: which groups there are, how they are made, and what they are worth."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.yamlnodes import Node
from ojharness.errors import did_you_mean
from ojharness.model import Group, Helper, PlanEntry, Subtask, Test, ValidatorArgs
from ojharness.problems.formats.native.generate_list import SOURCE_KEYS, FindProgram, read_sources

GROUP_KEYS = (*SOURCE_KEYS, "generate", "values", "rules", "advisory", "points", "score", "needs")
SAMPLE, REGRESSIONS = "sample", "regressions"
HARDENED = "hardened-"  # How the file name of a test from `harden` begins.


class PlannedGroup(Struct, frozen=True):
    """One entry of a spec's `tests`: how to generate the group, what it demands, and how to score it."""

    entry: PlanEntry
    points: float | None
    aggregate: Literal["min", "sum"]
    needs: tuple[str, ...]
    sources: tuple[PlanEntry, ...] = ()
    subtask: Subtask | None = None


def read_plan(node: Node | None, contract: Node | None, find_program: FindProgram) -> list[PlannedGroup]:
    """`contract` is the spec's `input`, if that has a layout."""
    plan: list[PlannedGroup] = []
    for key, body in node.pairs() if node else ():
        name, fields = key.text(), body.fields(GROUP_KEYS)
        if not re.fullmatch(r"\w[\w.-]{0,99}", name):
            raise key.error("a group's name is its folder's: use letters, digits, '_', '-' and '.'")
        # As a mapping, `cases` is a constraint like the contract's own. As a number it is a generator's.
        limits = {"cases": fields.pop("cases")} if isinstance(fields.get("cases", key).value, dict) else {}
        limits |= {word: fields[word] for word in ("values", "rules") if word in fields}
        entry = PlanEntry(name, advisory="advisory" in fields and fields["advisory"].flag())
        sources = read_sources(entry, fields, find_program)
        if sources and name == REGRESSIONS:
            raise key.error(f"'{REGRESSIONS}' holds saved counterexamples, and cannot be generated")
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
        plan.append(
            PlannedGroup(
                entry,
                fields["points"].number(least=0) if "points" in fields else None,
                "sum" if summed else "min",
                tuple(need.text() for need in needs),
                tuple(sources),
                _subtask(key, limits, contract),
            )
        )
    return plan


def _subtask(group: Node, limits: dict[str, Node], contract: Node | None) -> Subtask | None:
    if not any(node.value for node in limits.values()):
        return None
    if contract is None:
        raise group.error(
            f"`{next(iter(limits))}` narrows the contract, and the spec has no `input` with `lines`"
        )
    from ojharness.contract.subtasks.narrow import constraints_of, narrow

    return Subtask(group.text(), narrow(contract, group, limits), constraints_of(limits))


def group_arguments(validators: Sequence[Helper], group: str) -> ValidatorArgs:
    """A spec's validator has a name only if it asks which group a test is in, as on Polygon."""
    return tuple((one.name, ("--group", group)) for one in validators if one.name)


def group_of(test: Test) -> str:
    return test.name.partition("/")[0] if "/" in test.name else ""


def arrange_tests(
    tests: list[Test], plan: list[PlannedGroup], validators: Sequence[Helper], partial_scores: bool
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
        if group.subtask or (name in planned and group_arguments(validators, name)):
            own = {
                "subtask": name if group.subtask else "",
                "validator_args": group_arguments(validators, name),
            }
            members = [replace(test, **own) for test in members]
        arranged += members
        if not members and group.points and group.needs and not group.sources:
            groups.append(Group(name, (), "whole", group.points, group.needs))  # A subtask made of others.
        elif not group.entry.advisory and (members or group.points):
            scored = Group(
                name, tuple(test.name for test in members), group.aggregate, group.points, group.needs
            )
            stops = group.aggregate == "min" and not partial_scores
            groups.append(replace(scored, stop_on_reject=stops, counts=group.points is not None))
    total = sum(group.points or 0.0 for group in plan)
    return arranged, Group("(total)", tuple(groups), points=total) if is_scored else None
