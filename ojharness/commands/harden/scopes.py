"""Where new tests can go: in each subtask, or else in the suite as a whole."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Diagnostics
from ojharness.judging.legality import Legality
from ojharness.judging.scoring import walk
from ojharness.judging.testdata import is_sample, legal_tests
from ojharness.model import Group, Problem, Test, Verdict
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
    legality: Legality
    folder: str  # How the name of a new test begins.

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
        model = self.tests[-1] if self.group else like
        name = posixpath.join(self.folder, f"{HARDENED}{data.digest[:8]}")
        return replace(
            model, name=name, input=data, answer=answer, comparison=like.comparison, is_sample=False
        )


def scopes_of(problem: Problem, diagnostics: Diagnostics) -> list[Scope]:
    """In the order of the tests. Of groups that nothing tells apart, only the most general is among them."""
    by_name, alike = {test.name: test for test in problem.tests}, dict[Legality, list[Scope]]()
    for group in walk(problem.scoring) if problem.scoring else ():
        tests = tuple(by_name[one] for one in group.members if isinstance(one, str) and one in by_name)
        has_points = group.points or any(test.points != 0 for test in tests)
        if tests and group.counts and has_points and not all(map(is_sample, tests)):
            legality = Legality.of_tests(problem, tests)
            scope = Scope(group, tests, legality, posixpath.dirname(tests[-1].name))
            alike.setdefault(legality, []).append(scope)
    if not alike:
        return [_whole_suite(problem)]
    chosen = [_most_general(scopes) for scopes in alike.values()]
    if others := [one.name for scopes in alike.values() for one in scopes if one not in chosen]:
        diagnostics.note(
            f"no new test goes in {', '.join(others)}: nothing says what keeps "
            f"{'their' if others[1:] else 'its'} inputs apart from those of a larger group"
        )
    return sorted(chosen, key=lambda scope: problem.tests.index(scope.tests[0]))


def _whole_suite(problem: Problem) -> Scope:
    """A package's new test goes beside its last, whose flags it then gets."""
    tests = legal_tests(problem)
    if not problem.is_package:
        return Scope(None, tuple(tests), Legality.of_any_group(problem), REGRESSIONS)
    last = problem.tests[-1]
    alike = tuple(test for test in tests if test.validator_args == last.validator_args)
    folder = "secret" if is_sample(last) else posixpath.dirname(last.name)
    return Scope(None, alike, Legality.of_test(problem, last), folder)


def _most_general(scopes: Sequence[Scope]) -> Scope:
    """The last of those whose tests are about the largest. In any other, a new test may break a subtask."""
    sizes = [max(test.input.size for test in scope.tests) for scope in scopes]
    return [scope for scope, size in zip(scopes, sizes, strict=True) if 2 * size >= max(sizes)][-1]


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
    start = problem.tests.index(scope.tests[0])
    later = [test for test in problem.tests[start:] if test not in scope.tests]

    def grown(group: Group) -> Group:
        members = [grown(one) if isinstance(one, Group) else one for one in group.members]
        return replace(group, members=(*members, *(test.name for test in new if group.name == scope.name)))

    return replace(problem, tests=(*problem.tests[:start], *own, *later), scoring=grown(problem.scoring))
