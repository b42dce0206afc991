"""A problem's scoring as a flat list of groups, which is all that a package can say."""

import math
from collections.abc import Sequence

from msgspec import Struct

from ojharness.errors import UsageError
from ojharness.model import Group, Problem, Test


class FlatGroup(Struct, frozen=True):
    """A group of tests. It has none if it is made of the groups that it needs."""

    name: str
    tests: tuple[Test, ...]
    points: float = 0.0
    aggregate: str = "whole"  # Or `min`, or `sum`.
    needs: tuple["FlatGroup", ...] = ()  # Directly or not; only those with tests.


def flat_groups(problem: Problem, root: Group, tests: Sequence[Test]) -> list[FlatGroup]:
    """Every test is in one at least. Refuses what a package would score differently."""
    if root.aggregate != "sum" or root.grader or problem.lower_is_better:
        raise UsageError(f"{problem.id} cannot be exported: its score is not the sum of its groups' scores")
    by_name = {test.name: test for test in tests}
    members = [member for member in root.members if isinstance(member, Group)]
    if loose := tuple(member for member in root.members if isinstance(member, str)):
        members.append(Group("tests", loose))
    groups: dict[str, FlatGroup] = {}
    for member in members:
        if member.grader or not all(isinstance(name, str) for name in member.members):
            raise _refusal(member, "it holds other groups, or has a grader")
        direct = [groups[name] for name in member.needs if name in groups]
        needed = {one.name for need in direct for one in (*need.needs, need) if one.tests}
        groups[member.name] = _flattened(
            member,
            tuple(by_name[str(name)] for name in member.members if name in by_name),
            tuple(group for name, group in groups.items() if name in needed),
        )
    grouped = {test.name for group in groups.values() for test in group.tests}
    others = tuple(test for test in tests if test.name not in grouped)
    return [*groups.values(), *([FlatGroup("unscored", others)] if others else [])]


def _flattened(group: Group, tests: tuple[Test, ...], needs: tuple[FlatGroup, ...]) -> FlatGroup:
    worths = [test.points or 0.0 for test in tests]
    if group.aggregate not in ("min", "least_share", "sum", "whole") or any(
        test.reject_points for test in tests
    ):
        raise _refusal(group, "its score is neither the least nor the sum of its tests' scores")
    if group.points and not tests and not (needs and group.aggregate == "whole"):
        raise _refusal(group, "it has points and no tests; `judge build` makes them")
    if group.aggregate == "min" and not all(math.isclose(worth, worths[0]) for worth in worths):
        raise _refusal(group, "it gets the least score of its tests, and they are worth different points")
    points = {"min": min(worths, default=0.0), "sum": sum(worths)}.get(group.aggregate, group.points)
    if not (points and group.counts):
        return FlatGroup(group.name, tests, needs=needs)
    return FlatGroup(
        group.name, tests, points, "min" if group.aggregate == "least_share" else group.aggregate, needs
    )


def _refusal(group: Group, cause: str) -> UsageError:
    return UsageError(f"the group '{group.name}' cannot be exported: {cause}")
