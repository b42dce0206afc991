"""Gradescope's results.json. All of it is visible to the student, so it holds only their feedback."""

import json
from collections.abc import Iterator
from typing import Any

from ojharness.base.text import clip, printable
from ojharness.classroom.feedback.disclosure import Feedback, ShownFailure, TestVerdict
from ojharness.model import Verdict
from ojharness.reports import feedback_wording as words
from ojharness.reports.wording import score_of

_SHOWN_CHARS = 4000


def render_gradescope(feedback: Feedback) -> bytes:
    """Where the judge failed, the score is 0 with a message: Gradescope refuses a file without one."""
    counted = sum(test.counts for test in feedback.tests)
    share = (feedback.max_score or 0) / counted if feedback.is_shared_out and counted else None
    document = {
        "score": round(feedback.score or 0.0, 2),
        "output": printable("\n\n".join(filter(None, _paragraphs(feedback))), keep="\n\t"),
        **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
        "visibility": "visible",
        "stdout_visibility": "hidden",  # The judge's own report shows hidden tests.
        "tests": [*_groups(feedback), *(_test(test, share) for test in feedback.tests)],
    }
    return json.dumps(document, indent=1).encode() + b"\n"


def _paragraphs(feedback: Feedback) -> Iterator[str]:
    score = "" if feedback.score is None else f"Score: {score_of(feedback.score, feedback.max_score)}. "
    yield score + words.headline(feedback)
    yield from (f"Note: {note}" for note in feedback.notes)
    yield feedback.compiler
    yield feedback.hint and f"Hint: {feedback.hint}"
    yield from _example(feedback.example) if feedback.example else [words.without_example(feedback)]


def _example(example: ShownFailure) -> Iterator[str]:
    failure = example.failure
    yield f"{words.title_of(example)}: {words.NAMES[failure.verdict]}. {words.origin_of(example)}".rstrip()
    yield failure.message
    yield from failure.drawings
    blocks = {"Input": failure.input, "Expected output": failure.expected, "Your output": failure.got}
    blocks |= {"The end of the conversation (> from you, < to you)": "\n".join(failure.conversation)}
    for title, text in (blocks | {"Standard error": failure.stderr}).items():
        yield text and f"{title}:\n{clip(text.rstrip(), _SHOWN_CHARS)}"
    for place in filter(None, (failure.location, *failure.warnings)):
        yield f"{place.path}:{place.line}: {place.message}\n    {place.code}"
    yield failure.explanation and f"Why: {failure.explanation}"
    yield failure.diagnosis
    yield failure.hint and f"Hint: {failure.hint}"


def _groups(feedback: Feedback) -> Iterator[dict[str, Any]]:
    """Only the innermost, since the others hold their points again."""
    names = [group.name for group in feedback.groups]
    for group in feedback.groups:
        if not any(name.startswith(f"{group.name}/") for name in names) and (group.max_score or group.score):
            most = {} if group.max_score is None else {"max_score": group.max_score}
            yield _entry(group.name, group.passed, group.message) | {"score": group.score} | most


def _test(test: TestVerdict, share: float | None) -> dict[str, Any]:
    passed = test.verdict == Verdict.AC
    output = f"{test.verdict}: {words.NAMES[test.verdict]}" if test.verdict else words.NAMES[None]
    entry = _entry(test.name, passed, output + " (it does not count)" * (not test.counts))
    if share is None or not test.counts:
        return entry
    return entry | {"score": round(share * passed, 6), "max_score": round(share, 6)}


def _entry(name: str, passed: bool, output: str) -> dict[str, Any]:
    status = "passed" if passed else "failed"
    return {"name": printable(name, ""), "status": status, "output": output, "visibility": "visible"}
