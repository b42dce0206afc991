"""The tests of a problem made ready to run: chosen, checked, in the clean layout, and with answers."""

import contextlib
import fnmatch
from collections.abc import Sequence

from msgspec.structs import replace

from ojharness.base.blobs import Blob, fingerprint
from ojharness.base.cache import cache_folder, write_atomically, writing_to_cache
from ojharness.base.text import count_of
from ojharness.base.units import show_bytes
from ojharness.errors import JudgeFault, UsageError, did_you_mean
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.judging.oracle import Oracle, OracleFailed
from ojharness.judging.problem_types import type_of
from ojharness.judging.testdata import input_of
from ojharness.model import Problem, Source, Test
from ojharness.session import Session
from ojharness.suites.run.submissions import reference_of

_LARGE = 32 * 1024  # Above this, reading an input costs more than looking it up in the cache.


def select_tests(problem: Problem, globs: Sequence[str]) -> list[Test]:
    """A glob matches a test's name, or a folder above it."""
    if problem.test_faults:
        raise UsageError(problem.test_faults[0])
    if not problem.tests:
        planned = any(entry.generator for entry in problem.plan)
        advice = "`judge build` makes them" if planned else "`judge stress` needs none"
        raise UsageError(f"{problem.id} has no tests; {advice}")
    chosen: set[str] = set()
    for glob in globs:
        patterns = glob, glob.rstrip("/") + "/*", glob.removesuffix(".in")
        names = {
            test.name
            for test in problem.tests
            if any(fnmatch.fnmatchcase(test.name, one) for one in patterns)
        }
        if not names:
            known = {test.name.rpartition("/")[0] or test.name: None for test in problem.tests}
            raise UsageError(f"no test of {problem.id} matches '{glob}'{did_you_mean(glob, known)}")
        chosen |= names
    return [test for test in problem.tests if not globs or test.name in chosen]


def prepare_tests(session: Session, tests: Sequence[Test], *, strict: bool = False) -> list[Test]:
    """With `strict`, advisory tests count like the others."""
    problem, ready = session.problem, []
    rules = fingerprint(problem.input, problem.check) if problem.input else ""
    limits = {test.name: test.limits for test in problem.tests}  # Flags may have changed them since.
    for index, test in enumerate(tests):
        session.report("reading tests", index, len(tests))
        test = replace(test, limits=limits.get(test.name)) if test.limits else test
        test = replace(test, input=_clean_input(problem, test, rules)) if problem.input else test
        ready.append(replace(test, advisory=False) if strict else test)
    if not type_of(problem).has_answers:
        return ready
    unanswered = [index for index, test in enumerate(ready) if test.answer is None]
    if unanswered and (reference := reference_of(problem)):
        answers = session.pool.map(answer_to, ((reference, ready[index]) for index in unanswered))
        for done, (index, answer) in enumerate(zip(unanswered, answers, strict=True)):
            session.report("answering", done, len(unanswered))
            ready[index] = replace(ready[index], answer=keep(answer, f"the answer to {ready[index].name}"))
        session.note(f"{reference.path} gave the answers for {count_of(len(unanswered), 'test')} without one")
    return ready


def has_no_verdict(problem: Problem, test: Test) -> bool:
    """Whether nothing can tell a right output from a wrong one."""
    return not type_of(problem).can_judge(test)


def account_for_missing_answers(session: Session, tests: Sequence[Test]) -> None:
    blind = [test for test in tests if has_no_verdict(session.problem, test)]
    if len(blind) == len(tests):
        raise UsageError(
            f"{blind[0].input.name}: no test has an answer, and there is no reference; "
            "`judge compare` shows where solutions disagree, and --interactor judges an interactive problem"
        )
    if blind:
        session.note(
            f"{count_of(len(blind), 'test')} without an answer, "
            f"such as {blind[0].name}, can fail only by a crash or a limit"
        )


def warn_of_large_answer(session: Session, test: Test) -> None:
    if test.answer and test.answer.size > (most := session.problem.limits.output_bytes):
        session.note(
            f"the answer to {test.name} is itself larger than the output limit of {show_bytes(most)}"
        )


def answer_to(context: WorkerContext, reference: Source, test: Test) -> bytes:
    try:
        return Oracle(context, reference).solve(test, input_of(context.problem, test)).read()
    except OracleFailed as failure:
        raise JudgeFault(f"on {test.name}, {failure}") from None


def keep(data: bytes, name: str) -> Blob:
    """In memory if it is small, and else in the cache."""
    blob = Blob.of(data, name)
    if len(data) <= _LARGE:
        return blob
    with writing_to_cache():
        write_atomically(path := cache_folder("blobs") / blob.digest, data)
    return Blob(name, str(path))


def _clean_input(problem: Problem, test: Test, rules: str) -> Blob:
    data = test.input.read()
    legality, vouched = Legality.of_test(problem, test).relaxed(test.advisory), None
    if len(data) > _LARGE:
        vouched = cache_folder("blobs") / f"legal-{fingerprint(rules, Blob.of(data), test.advisory)}"
        if vouched.exists():
            return test.input
    if legality.contracts_objection(data, strict=True) is None:
        if vouched:
            with contextlib.suppress(OSError):  # It only saves time.
                vouched.touch()
        return test.input
    if objection := legality.contracts_objection(data, strict=False):
        raise UsageError(objection.at(test.input.name))
    return keep(legality.tidy(data), test.input.name)
