"""Where new tests can go: in each subtask, or else in the suite as a whole."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.text import natural_key
from ojharness.judging.legality import Legality
from ojharness.judging.scoring import walk
from ojharness.judging.testdata import is_sample, legal_tests
from ojharness.model import Group, Problem, Test, Verdict
from ojharness.problems.formats.kattis.names import GROUP_FILES
from ojharness.problems.formats.native.plan import HARDENED, REGRESSIONS
from ojharness.results import SubmissionResult
from ojharness.suites.inputs.generators import (
    DEFAULT,
    GeneratorCall,
    default_mix,
    generator_functions,
    group_generator,
    needs_inference,
)


class Scope(Struct, frozen=True):
    """Some tests that a program must all pass to gain something, and what a further one must keep."""

    group: Group | None  # None where the problem has no points.
    tests: tuple[Test, ...]
    model: Test  # The one whose flags a new test gets.
    legality: Legality
    folder: str  # How the name of a new test begins.
    takes_tests: bool = True  # If not, a new one could break a promise that nothing states.
    obstacle: str = ""  # Why a new one cannot be saved there.

    @property
    def examples(self) -> tuple[Test, ...]:
        """The tests that a new one must be like. The model comes last."""
        calls = {call.flags for call in self.legality.groups}
        alike = [test for test in self.tests if test.validator_args in calls or not self.legality.validators]
        return (*(test for test in alike if test != self.model), self.model)

    @property
    def name(self) -> str:
        return self.group.name if self.group else ""

    def accepts(self, result: SubmissionResult) -> bool:
        if self.group is None:
            return result.verdict == Verdict.AC
        failed = {test.name for test in result.tests if test.verdict != Verdict.AC}
        is_passed = any(score.name == self.name and score.passed for score in result.scores)
        return is_passed and failed.isdisjoint(self.group.members) and bool(result.tests)

    def generators(self, problem: Problem) -> list[GeneratorCall]:
        """None, if the contract must be inferred. A group's own generators keep its constraints."""
        if self.legality == Legality.of_any_group(problem):
            return [] if needs_inference(problem, None) else default_mix(problem)
        calls = [
            group_generator(problem, one) for one in problem.plan if one.generator and one.name == self.name
        ]
        own = [call for call in calls if call.is_seeded and not (call.is_blind or call.finite)]
        has_default = problem.input and DEFAULT not in generator_functions(problem)
        return [*own, GeneratorCall(DEFAULT, self.legality, sized=True)] if has_default else own

    def new_test(self, like: Test, data: Blob, answer: Blob | None) -> Test:
        """`like` says how its outputs are compared."""
        model = self.model if self.group else like
        name = posixpath.join(self.folder, f"{HARDENED}{data.digest[:8]}")
        return replace(
            model, name=name, input=data, answer=answer, comparison=like.comparison, is_sample=False
        )


def scopes_of(problem: Problem) -> list[Scope]:
    """In the order of the tests."""
    by_name, scopes = {test.name: test for test in problem.tests}, []
    for group in walk(problem.scoring) if problem.scoring else ():
        tests = tuple(by_name[one] for one in group.members if isinstance(one, str) and one in by_name)
        has_points = group.points or any(test.points != 0 for test in tests)
        if tests and group.counts and has_points and not all(map(is_sample, tests)):
            scopes.append(_beside_last(problem, group, tests))
    if scopes:
        return [replace(scope, takes_tests=_is_defined(scope, scopes)) for scope in scopes]
    tests = tuple(legal_tests(problem)) or problem.tests
    if problem.is_package:
        return [_beside_last(problem, None, tests)]
    return [Scope(None, tests, tests[-1], Legality.of_any_group(problem), REGRESSIONS)]


def _beside_last(problem: Problem, group: Group | None, tests: tuple[Test, ...]) -> Scope:
    """A new test goes in the folder of the last, and gets the flags of that folder."""
    folder, data = posixpath.dirname(tests[-1].name), Path(problem.folders[0], "data")
    model, obstacle = tests[-1], ""
    if problem.kind == "kattis":
        plain = [test for test in tests if not (data / f"{test.name}.yaml").exists()]
        beside = [test for test in plain if posixpath.dirname(test.name) == folder]
        model = beside[-1] if beside else model
        has_flags = any((data / top / name).exists() for top in ("sample", "secret") for name in GROUP_FILES)
        if not beside or (is_sample(model) and has_flags):
            obstacle = "no stored test shows which flags a new one would get"
        folder = "secret" if is_sample(model) else folder
    return Scope(group, tests, model, Legality.of_test(problem, model), folder, obstacle=obstacle)


def _is_defined(scope: Scope, scopes: Sequence[Scope]) -> bool:
    """Whether all that its legality allows can be taken to belong in it.

    Where groups have the same constraints, or one has none, that holds only for the last of the largest.
    """
    is_narrowed = scope.legality.subtask or any(call.flags for call in scope.legality.groups)
    at, size = scopes.index(scope), _largest(scope)
    earlier = [one for one in scopes[:at] if one.legality == scope.legality]
    later = [one for one in scopes[at + 1 :] if one.legality == scope.legality or not is_narrowed]
    return all(_largest(one) <= 2 * size for one in earlier) and all(
        2 * _largest(one) < size for one in later
    )


def _largest(scope: Scope) -> int:
    return max(test.input.size for test in scope.tests)


def place_on_disk(problem: Problem, test: Test) -> Any:
    """A key that sorts the tests of one folder as they will be read."""
    return test.name if problem.kind == "kattis" else natural_key(test.name)


def adds_points(problem: Problem, scope: Scope) -> bool:
    """Whether each test of its group has points of its own, so that a further one would raise the total."""
    shares_points = problem.kind == "native" or problem.strict_scores
    return bool(scope.group and scope.group.aggregate == "sum" and not shares_points)


def with_tests(problem: Problem, scope: Scope, new: Sequence[Test]) -> Problem:
    """The problem as it will be once the new tests are saved."""
    if scope.group is None or problem.scoring is None:
        return replace(problem, tests=(*problem.tests, *new))
    own = [
        *scope.tests,
        *(replace(test, points=0.0) if adds_points(problem, scope) else test for test in new),
    ]
    if scope.group.aggregate == "sum" and scope.group.points and not adds_points(problem, scope):
        own = [replace(test, points=scope.group.points / len(own)) for test in own]
    if problem.kind in ("native", "kattis"):
        own.sort(key=lambda test: place_on_disk(problem, test))
    start = problem.tests.index(scope.tests[0])
    later = [test for test in problem.tests[start:] if test not in scope.tests]

    def grown(group: Group) -> Group:
        members = [grown(one) if isinstance(one, Group) else one for one in group.members]
        return replace(group, members=(*members, *(test.name for test in new if group.name == scope.name)))

    return replace(problem, tests=(*problem.tests[:start], *own, *later), scoring=grown(problem.scoring))
