"""What a student reads, in words that a page and an autograder share."""

from collections import Counter

from ojharness.base.text import count_of
from ojharness.base.units import show_bytes, show_seconds
from ojharness.classroom.feedback.disclosure import Feedback, ShownFailure
from ojharness.model import Verdict

NAMES = {
    Verdict.AC: "passed",
    Verdict.WA: "wrong answer",
    Verdict.TLE: "too slow",
    Verdict.MLE: "too much memory",
    Verdict.OLE: "too much output",
    Verdict.RTE: "crashed",
    Verdict.CE: "does not compile",
    Verdict.JE: "the judge failed",
    None: "not run",
}


def headline(feedback: Feedback) -> str:
    if feedback.verdict is None:
        return f"{feedback.message[:1].upper()}{feedback.message[1:]}."
    if feedback.score is None:
        return "The judge failed, which is not your fault. Ask your teacher to grade this again."
    if feedback.verdict == Verdict.CE:
        return f"{feedback.program} does not compile, so no test was run."
    counts = Counter(test.verdict for test in feedback.tests if test.counts)
    total = count_of(counts.total(), "test")
    if counts[Verdict.AC] == counts.total():
        return f"{feedback.program} passes {'all ' * (counts.total() > 1)}{total}."
    others = ", ".join(f"{NAMES[one]}: {count}" for one, count in counts.most_common() if one != Verdict.AC)
    return f"{feedback.program} passes {counts[Verdict.AC]} of {total} ({others})."


def limits(feedback: Feedback) -> str:
    if feedback.limits is None:
        return ""
    seconds, memory = feedback.limits
    most = f"{show_seconds(seconds)} of CPU time and {show_bytes(memory)} of memory"
    if feedback.has_lower_limits:
        return f"The limits differ by test. The highest are {most}."
    return f"On each test it may use {most}."


def title_of(example: ShownFailure) -> str:
    return (
        f"It fails the sample {example.failure.test}"
        if example.origin == "sample"
        else "A small input that it fails"
    )


def origin_of(example: ShownFailure) -> str:
    if example.origin == "sample":
        failure = example.failure
        return (
            f"This is case {failure.case} of its {failure.cases}."
            if (failure.cases or 0) > 1 and failure.case
            else ""
        )
    words = "The judge made this input. It is none of the hidden tests, which may show other faults too."
    words += " The expected output is what accepted programs print." * example.is_by_class
    return words + " Its form is learned from the tests, so check that the task allows it." * example.is_guess


def without_example(feedback: Feedback) -> str:
    failed = {test.verdict for test in feedback.tests if test.counts} - {Verdict.AC, Verdict.JE, None}
    if feedback.example or not failed:
        return ""
    words = "The tests that it fails are hidden"
    words += ", and the judge found no other small input that it fails." if feedback.was_searched else "."
    if failed <= {Verdict.TLE, Verdict.MLE}:
        return f"{words} Try it on the largest input that the task allows."
    return f"{words} Try the smallest and the largest inputs that the task allows."
