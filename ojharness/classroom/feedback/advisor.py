"""From a judged program to its student's feedback."""

import os
from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from ojharness.base.blobs import fingerprint
from ojharness.classroom.fault_groups import manner_of_failing
from ojharness.classroom.feedback.disclosure import (
    Feedback,
    ShownFailure,
    compilers_words,
    group_scores,
    own_failure,
    own_hint,
    verdicts_of,
)
from ojharness.classroom.feedback.small_inputs import SmallInputs
from ojharness.classroom.marks import full_marks
from ojharness.errors import JudgeError, MachineFault
from ojharness.judging.evidence import Evidence
from ojharness.judging.testdata import blank_test, is_public
from ojharness.model import Problem, Source, Test, Verdict
from ojharness.results import SubmissionResult
from ojharness.session import Session
from ojharness.suites.run.failing_lines import with_failing_line
from ojharness.suites.run.jobs import judge_tests
from ojharness.suites.run.kept_results import KeptResults
from ojharness.suites.run.progress import SubmissionProgress

_NO_PROGRAMS_FAULT = (Verdict.AC, Verdict.JE)


def without_program(problem: Problem, message: str, score: float | None = 0.0) -> Feedback:
    title = problem.name or problem.id
    return Feedback(
        problem=problem.id, title=title, score=score, max_score=full_marks(problem), message=message
    )


class Advisor:
    """Gives feedback on the programs of one class. Any `right` ones give the answers to new inputs."""

    def __init__(
        self, session: Session, kept: KeptResults, right: Sequence[Source] = (), *, are_students: bool = False
    ) -> None:
        self._session, self._kept, self._right, self._are_students = session, kept, right, are_students
        self._search: SmallInputs | None = None
        self._can_search = True
        self._to_come: dict[object, list[Source]] = {}  # By their manner of failing.
        self._is_confined = session.isolation != "none"
        if not any(map(is_public, session.problem.tests)):
            session.note("no test's name begins with 'sample' or 'example', so all are hidden from students")
        if not self._is_confined:
            session.note(
                "unconfined programs can read the hidden tests and each other, "
                "so the feedback leaves out all that they print"
            )

    def expect(self, graded: Iterable[SubmissionProgress]) -> None:
        """The programs that it will be asked about, in order. Wrong answers can then share the cores."""
        for progress in graded:
            if {one.verdict for _, one in progress.counted()} <= {Verdict.AC, Verdict.WA}:
                self._to_come.setdefault(manner_of_failing(progress), []).append(progress.source)

    def feedback(
        self, progress: SubmissionProgress, result: SubmissionResult, score: float | None, name: str
    ) -> Feedback:
        """`name` is the program's path among the student's files."""
        problem = self._session.problem
        feedback = replace(
            without_program(problem, "", score),
            is_shared_out=problem.scoring is None,
            program=name,
            verdict=result.verdict,
            limits=(result.time_limit_s, result.memory_limit_bytes),
            has_lower_limits=any(test.limits for test in problem.tests),
            tests=verdicts_of(progress.tests, result),
            groups=group_scores(problem.scoring, result),
        )
        if (compiled := progress.compiled) and compiled.verdict == Verdict.CE:
            words = compilers_words(compiled.message, progress.source.language, confined=self._is_confined)
            return replace(
                feedback, compiler=words, hint=own_hint(compiled.hint) * (words == compiled.message)
            )
        failed = [index for index, one in progress.counted() if one.verdict not in _NO_PROGRAMS_FAULT]
        samples = [index for index in failed if is_public(progress.tests[index])]
        example, was_searched = None, False
        if samples and (found := self._on_sample(progress, samples[0])):
            example = ShownFailure(found.as_failure(), "sample")
        elif failed and result.verdict != Verdict.AC:
            example, was_searched = self._small_input(progress)
        if example:
            folder = progress.source.path.removesuffix(name) or os.curdir
            example = replace(
                example, failure=own_failure(example.failure, folder, confined=self._is_confined)
            )
        return replace(feedback, example=example, was_searched=was_searched)

    def _on_sample(self, progress: SubmissionProgress, index: int) -> Evidence | None:
        """Only a program's first failure has its evidence, and that may be on a hidden test."""
        sample = replace(progress.tests[index], advisory=False)

        def run_again() -> Evidence | None:
            found = progress.outcomes[index].evidence
            if found is None or found.truncated:
                found = self._session.pool.call(judge_tests, progress.source, [sample], (), True)[0].evidence
            if found is None or found.verdict == Verdict.JE:
                return None
            return self._located(progress, sample, replace(found, test=sample.name))

        return self._remembered(progress, sample, run_again)

    def _small_input(self, progress: SubmissionProgress) -> tuple[ShownFailure | None, bool]:
        """With whether one was sought. A search that fails costs the feedback its example, and no more."""
        manner = manner_of_failing(progress)
        classmates = [one for one in self._to_come.get(manner, ()) if one is not progress.source]
        self._to_come[manner] = classmates
        try:
            if not (search := self._opened_search(progress.source)):
                return None, False
            verdicts = {one.verdict for _, one in progress.counted()}
            if search.setup.lacks_oracle and verdicts <= {Verdict.AC, Verdict.WA}:
                return None, False

            def find() -> Evidence | None:
                found = search.find(progress.source, manner, classmates)
                return found and self._located(progress, blank_test(self._session.problem), found)

            found = self._remembered(progress, search.key, find)
        except MachineFault:
            raise
        except JudgeError as error:
            self._session.note(f"the feedback lacks small inputs, since {error}")
            return None, False
        search.remember(manner, found)
        if found is None:
            return None, True
        return ShownFailure(found.as_failure(), "search", search.is_guess, self._are_students), True

    def _opened_search(self, first: Source) -> SmallInputs | None:
        if self._can_search and self._search is None:
            self._can_search = False  # Until it has worked.
            self._search = SmallInputs(self._session, first, self._right)
        return self._search

    def _located(self, progress: SubmissionProgress, test: Test, found: Evidence) -> Evidence:
        if found.truncated or not self._is_confined:
            return found
        return with_failing_line(self._session, progress.source, test, found)

    def _remembered(
        self, progress: SubmissionProgress, what: object, work_out: Callable[[], Evidence | None]
    ) -> Evidence | None:
        key = fingerprint("feedback", progress.source, progress.compiled, what)
        if (known := self._kept.get(key, list[Evidence])) is None:
            known = list(filter(None, [work_out()]))
            self._kept.put([(key, known)])
        return next(iter(known), None)
