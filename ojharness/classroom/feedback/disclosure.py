"""All that a student may see. A page is made from these records alone, so it can show nothing else."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ojharness.judging.testdata import is_public
from ojharness.model import NOT_ADMITTED, Group, Language, Test, Verdict
from ojharness.results import Failure, GroupScore, Location, SubmissionResult

# Their compilers read no file that a source names.
_SELF_CONTAINED = ("python", "javascript", "ruby", "java", "kotlin", "csharp")
_FOR_THE_TEACHER = re.compile(r"(?<![\w-])--[a-z]|the sandbox hides")
_UNCONFINED = "What the {} printed is not shown, since it ran without a sandbox."


class TestVerdict(Struct, frozen=True):
    """A time, a message or an exit code could each be made to spell out a hidden input."""

    name: str
    verdict: Verdict | None  # None if it was not run.
    is_hidden: bool
    counts: bool


class ShownFailure(Struct, frozen=True):
    """An input on which the program fails, and that is no hidden test."""

    failure: Failure
    origin: Literal["sample", "search"]
    is_guess: bool = False  # Whether nothing vouches that it is legal.
    is_by_class: bool = False  # Whether accepted programs gave its answer.


class Feedback(Struct, frozen=True, kw_only=True):
    """What one student is told."""

    problem: str
    title: str
    student: str = ""
    late: bool = False
    score: float | None
    max_score: float | None
    is_shared_out: bool = False  # Whether each test has an equal share of the score.
    message: str = ""  # Why nothing was judged.
    notes: Sequence[str] = ()
    program: str = ""
    verdict: Verdict | None = None
    compiler: str = ""
    hint: str = ""  # On the compiler's words.
    limits: tuple[float, int] | None = None  # Seconds and bytes.
    has_lower_limits: bool = False  # Whether some tests allow less than those.
    tests: Sequence[TestVerdict] = ()
    groups: Sequence[GroupScore] = ()
    example: ShownFailure | None = None
    was_searched: bool = False


def verdicts_of(tests: Sequence[Test], result: SubmissionResult) -> list[TestVerdict]:
    verdicts = {one.name: one.verdict for one in (*result.tests, *result.advisories)}
    return [
        TestVerdict(one.name, verdicts.get(one.name), not is_public(one), not one.advisory) for one in tests
    ]


def group_scores(root: Group | None, result: SubmissionResult) -> list[GroupScore]:
    """Those that count, less the whole, and less the decimals, which a program may have a say in."""
    scores = {group.name: replace(group, score=round(group.score, 2)) for group in result.scores}
    if root is None or not scores:
        return []

    def within(group: Group, lost: str) -> Iterator[GroupScore]:
        inner = [one for one in group.members if isinstance(one, Group) and one.counts and one.name in scores]
        failed = next((one.name for one in inner if not scores[one.name].passed), None)
        if failed and group.zero_on_reject and not scores[group.name].passed:
            lost = lost or f"no points count, since {failed} fails"
        for member in inner:
            yield from within(member, lost)
            own = scores[member.name]
            # A package's samples inherit the range of the whole.
            is_bounded = member.name != "sample" or own.max_score != root.points
            own = own if is_bounded else replace(own, max_score=None)
            yield replace(own, score=0.0, message=lost) if lost and own.score else own

    return list(within(root, ""))


def compilers_words(message: str, language: Language, *, confined: bool) -> str:
    """An unconfined compiler can be made to quote any file."""
    is_safe = confined or language.family in _SELF_CONTAINED or message.startswith(NOT_ADMITTED)
    return message if is_safe else _UNCONFINED.format("compiler")


def own_hint(hint: str) -> str:
    """Up to where it speaks of the judge's flags, or of the teacher's machine."""
    clauses = re.split(r"(?=[;:] )", hint)
    kept = next((at for at, clause in enumerate(clauses) if _FOR_THE_TEACHER.search(clause)), len(clauses))
    return "".join(clauses[:kept])


def own_failure(failure: Failure, folder: str, *, confined: bool) -> Failure:
    """A failure on a sample or on an input of our own, with paths from the student's `folder`.

    An unconfined program can read the hidden tests whatever its input is, so nothing of its own is kept.
    """
    if not confined:
        return Failure(
            verdict=failure.verdict,
            test=failure.test,
            input=failure.input,
            expected=failure.expected,
            truncated=failure.truncated,
            drawings=failure.drawings,
            explanation=failure.explanation,
            diagnosis=_UNCONFINED.format("program"),
        )

    def own(location: Location) -> Location:
        return replace(location, path=os.path.relpath(location.path, folder or "."))

    return replace(
        failure,
        hint=own_hint(failure.hint),
        location=failure.location and own(failure.location),
        warnings=list(map(own, failure.warnings)),
    )
