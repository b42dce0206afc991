"""From the results of tests to the scores of groups."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ojharness.errors import JudgeFault
from ojharness.model import Group, Test, Verdict
from ojharness.results import GroupScore, TestResult

_AGGREGATES: dict[str, Callable[[list[float]], float]] = {
    "sum": sum,
    "min": min,
    "max": max,
    "avg": lambda values: sum(values) / len(values),
    "least_share": min,
    "product": math.prod,
}
_OF_SHARES = ("least_share", "product")
_WORST_FIRST = (Verdict.JE, Verdict.RTE, Verdict.MLE, Verdict.TLE, Verdict.OLE, Verdict.WA)


class Grade(NamedTuple):
    """What a test or a group hands to the group above it."""

    verdict: Verdict
    score: float


class Scoresheet(NamedTuple):
    """One submission's scores."""

    groups: list[GroupScore]  # Every group after its members, so the root comes last.
    verdict: Verdict  # The root's.
    fault: str = ""  # Why a grader gave no result.


AskGrader = Callable[[Group, Sequence[Grade]], Grade]

_NOT_RUN = Grade(Verdict.WA, 0.0)


def score_groups(root: Group, results: Mapping[str, TestResult]) -> list[GroupScore]:
    return fill_scoresheet(root, results).groups


def fill_scoresheet(
    root: Group, results: Mapping[str, TestResult], ask: AskGrader | None = None
) -> Scoresheet:
    """A test that was not run scores nothing. Without `ask`, neither does a group that has a grader."""
    scores: dict[str, GroupScore] = {}
    faults: list[str] = []

    def members_of(group: Group) -> Iterator[Grade]:
        for place, member in enumerate(group.members, 1):
            if isinstance(member, Group):
                grade = visit(member)
                if not member.counts:
                    continue
                # A grader is told a rejected group's own score, as in problemtools.
                grade = grade if group.grader else Grade(grade.verdict, scores[member.name].score)
            else:
                result = results.get(member)
                grade = Grade(result.verdict, float(result.score or 0)) if result else _NOT_RUN
            yield grade
            if group.stop_on_reject and grade.verdict != Verdict.AC:
                if group.skipped_score_zero and place < len(group.members):
                    yield Grade(grade.verdict, 0.0)
                break

    def by_grader(group: Group, members: list[Grade]) -> Grade:
        if any(member.verdict == Verdict.JE for member in members):
            return Grade(Verdict.JE, 0.0)
        try:
            return ask(group, members) if ask and members else _NOT_RUN
        except JudgeFault as fault:
            faults.append(str(fault))
            return Grade(Verdict.JE, 0.0)

    def visit(group: Group) -> Grade:
        grade = (by_grader if group.grader else _by_rule)(group, list(members_of(group)))
        if unmet := [name for name in group.needs if name in scores and not scores[name].passed]:
            grade = _NOT_RUN
        passed = grade.verdict == Verdict.AC
        decimals = 6 if group.decimals is None else group.decimals
        scores[group.name] = GroupScore(
            name=group.name,
            score=round(grade.score, decimals) if passed or not group.zero_on_reject else 0.0,
            max_score=group.points,
            passed=passed,
            message=f"needs {', '.join(unmet)}" if unmet else "",
        )
        return grade

    verdict = visit(root).verdict
    return Scoresheet(list(scores.values()), verdict, faults[0] if faults else "")


def _by_rule(group: Group, members: list[Grade]) -> Grade:
    failures = [member.verdict for member in members if member.verdict != Verdict.AC]
    passed = (
        not failures or {"all": False, "any": len(failures) < len(members), "always": True}[group.passes_if]
    )
    if group.aggregate == "whole":
        score = (group.points or 0.0) if passed and (members or group.needs) else 0.0
    else:
        score = _AGGREGATES[group.aggregate]([member.score for member in members]) if members else 0.0
        score *= (group.points or 0.0) if group.aggregate in _OF_SHARES else 1.0
    if passed:
        return Grade(Verdict.AC, float(score))
    is_first_error = "first_error" in group.grader_flags
    return Grade(failures[0] if is_first_error else min(failures, key=_WORST_FIRST.index), float(score))


def has_grader(root: Group | None) -> bool:
    return root is not None and any(group.grader for group in walk(root))


def excess_in(scores: Sequence[GroupScore]) -> str:
    """The first score that is above its group's maximum, in words."""
    for group in scores:
        if group.max_score is not None and group.score > group.max_score + 1e-4:
            return f"the score of {group.name} is {group.score:g}, and its maximum is {group.max_score:g}"
    return ""


def doubt_about_needs(root: Group, results: Mapping[str, TestResult]) -> str:
    """Why the score is unknown, if it depends on whether a test with partial points counts as passed."""
    partial = {
        name: replace(one, verdict=Verdict.AC)
        for name, one in results.items()
        if one.verdict == Verdict.WA and one.score
    }
    if not partial:
        return ""
    strict, lenient = score_groups(root, results), score_groups(root, {**results, **partial})
    for low, high in zip(strict, lenient, strict=True):
        if low.score != high.score:
            return (
                f"the score is {strict[-1].score:g} or {lenient[-1].score:g}: {low.name} {low.message}, "
                "and the package does not say whether partial points count as passing there"
            )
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
