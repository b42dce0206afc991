"""From the results of tests to the scores of groups."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from ojharness.model import Group, Test, Verdict
from ojharness.results import GroupScore, TestResult

_AGGREGATES: dict[str, Callable[[list[float]], float]] = {
    "sum": sum,
    "min": min,
    "max": max,
    "avg": lambda values: sum(values) / len(values),
}


def score_groups(root: Group, results: Mapping[str, TestResult]) -> list[GroupScore]:
    """Every group after its members, so the root comes last. A test that was not run scores nothing."""
    scores: dict[str, GroupScore] = {}

    def visit(group: Group) -> GroupScore:
        values: list[float] = []
        passes: list[bool] = []
        for member in group.members:
            if isinstance(member, Group):
                inner = visit(member)
                if not member.counts:
                    continue
                value, passed = inner.score, inner.passed
            else:
                result = results.get(member)
                value, passed = (
                    (result.score or 0.0, result.verdict == Verdict.AC) if result else (0.0, False)
                )
            values.append(value)
            passes.append(passed)
            if group.stop_on_reject and not passed:
                break
        passed = {"all": all(passes), "any": any(passes) or not passes, "always": True}[group.passes_if]
        if group.aggregate == "whole":
            score = (group.points or 0.0) if passed and (passes or group.needs) else 0.0
        elif values and (passed or not group.zero_on_reject):
            score = _AGGREGATES[group.aggregate](values)
        else:
            score = 0.0
        unmet = [name for name in group.needs if name in scores and not scores[name].passed]
        scores[group.name] = GroupScore(
            name=group.name,
            score=0.0 if unmet else round(float(score), 6),
            max_score=group.points,
            passed=passed and not unmet,
            message=f"needs {', '.join(unmet)}" if unmet else "",
        )
        return scores[group.name]

    visit(root)
    return list(scores.values())


def excess_in(scores: Sequence[GroupScore]) -> str:
    """The first score that is above its group's maximum, in words."""
    for group in scores:
        if group.max_score is not None and group.score > group.max_score + 1e-4:
            return f"the score of {group.name} is {group.score:g}, and its maximum is {group.max_score:g}"
    return ""


def blocks_of(root: Group | None, tests: Sequence[Test]) -> list[str | None]:
    """For each test, the block in which a rejection makes the later tests pointless, if there is one."""
    if root is None:
        return [""] * len(tests)
    blocks = {
        member: group.name
        for group in walk(root)
        for member in group.members
        if isinstance(member, str) and group.stop_on_reject
    }
    return [blocks.get(test.name) for test in tests]


def walk(group: Group) -> Iterator[Group]:
    yield group
    for member in group.members:
        if isinstance(member, Group):
            yield from walk(member)
