"""What the readers of online judges' problems share: the names of tests, their points, and groups."""

import graphlib
import re
from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ojharness.errors import UsageError
from ojharness.model import Group, Problem, Test

_ENDING = re.compile(r"(?i)(\.in)?(\.txt)?$")
_BEST_SCORE: dict[str, Callable[[list[float]], float]] = {"min": min, "max": max, "sum": sum}


class ListedSubtask(Struct, frozen=True):
    """A group as a site's settings list it. Each of its tests has points and limits."""

    group: Group  # Without its members and its points, which follow from the tests.
    tests: Sequence[Test]
    where: str


def name_after(input_file: str) -> str:
    """The name of a test, from that of its input."""
    return _ENDING.sub("", input_file, count=1) or input_file


def shares_of(total: float, count: int) -> list[float]:
    """Equal whole numbers that add up to the total. The last ones take the remainder, a point each."""
    base, extra = divmod(total, count) if count else (0, 0)
    return [base + 1 if index >= count - extra else base for index in range(count)]


def with_subtasks(problem: Problem, subtasks: Sequence[ListedSubtask]) -> Problem:
    """The problem with their tests, limits and scoring. A test that is listed again gets another name."""
    tests: dict[str, Test] = {}
    groups = []
    for subtask in _needed_first(subtasks):
        if not subtask.tests:
            raise UsageError(f"{subtask.where}: {subtask.group.name} has no tests")
        members = []
        for test in subtask.tests:
            name = test.name if test.name not in tests else f"{test.name}#{len(tests) + 1}"
            tests[name] = replace(test, name=name)
            members.append(name)
        points = round(
            _BEST_SCORE[subtask.group.aggregate]([test.points or 0.0 for test in subtask.tests]), 9
        )
        groups.append(replace(subtask.group, members=tuple(members), points=points))
    total = round(sum(group.points or 0.0 for group in groups), 9)
    problem = replace(
        problem, tests=tuple(tests.values()), scoring=Group("(total)", tuple(groups), points=total)
    )
    return problem.with_test_limits([test.limits or problem.limits for test in problem.tests])


def _needed_first(subtasks: Sequence[ListedSubtask]) -> Sequence[ListedSubtask]:
    """In their own order, unless one needs a later one."""
    places = {subtask.group.name: place for place, subtask in enumerate(subtasks)}
    needs = {place: [places[name] for name in one.group.needs] for place, one in enumerate(subtasks)}
    if all(needed < place for place in needs for needed in needs[place]):
        return subtasks
    try:
        return [subtasks[place] for place in graphlib.TopologicalSorter(needs).static_order()]
    except graphlib.CycleError as error:
        first = subtasks[error.args[1][0]]
        raise UsageError(f"{first.where}: {first.group.name} depends on itself") from None
