"""Words and figures that every format shows alike."""

import os
import re
import shlex
from collections.abc import Callable, Sequence

from ojharness.base.text import clip, count_of, printable
from ojharness.base.units import show_bytes, show_seconds
from ojharness.model import Verdict
from ojharness.results import (
    Diff,
    FaultGroup,
    GradeResult,
    Lead,
    NewTest,
    RunResult,
    Slowest,
    StressResult,
    StudentResult,
    SubmissionResult,
    Timing,
    judge_errors,
)

Styles = Callable[[str], list[tuple[int, int, str]]]  # From a problem's drawing to spans with rich styles.

LETTERS = {verdict: "." if verdict == Verdict.AC else verdict[0] for verdict in Verdict}
_POWERS = {0: "constant", 1: "linear", 2: "quadratic", 3: "cubic"}
_UNUSUAL_SPACES = re.compile(r"^ +| +$| {2,}")  # One between two words is just a space.
_TIMES_SHOWN = 5
_RANGES_SHOWN = 16
_PLAIN_DIGITS, _EXACT_DIGITS = 6, 10
_LARGE_SCORE = 1e5  # From here on, six digits would hide a difference.
_GUESS = "a guess, from the known inputs: check it against the statement"


def conditions(result: RunResult | GradeResult) -> str:
    limits = f"{show_seconds(result.time_limit_s)}, {show_bytes(result.memory_limit_bytes)}"
    return f"{limits}, {judged_by(result.checker)}, isolation: {result.isolation}"


def judged_by(name: str) -> str:
    """A result's `checker` field, which for an interactive problem names the interactor."""
    return name.replace(" ", ": ", 1) if name.startswith("interactor ") else f"checker: {name}"


def short_names(paths: Sequence[str], *, keeps_folders: bool = False) -> dict[str, str]:
    """The file names alone if they differ, and else the paths less the folders that all share."""
    names = [os.path.basename(path.rstrip("/")) for path in paths]
    if keeps_folders or len(set(names)) < len(names):
        shared = os.path.commonpath(paths) if len(set(map(os.path.isabs, paths))) == 1 else ""
        names = [path.removeprefix(shared + "/") if shared else path for path in paths]
    return {path: printable(name, keep="") for path, name in zip(paths, names, strict=True)}


def score_of(score: float | None, most: float | None) -> str:
    if score is None:
        return ""
    shown = f"{score:.15g}" if abs(score) >= _LARGE_SCORE else f"{score:g}"
    return shown if most is None else f"{shown}/{score_of(most, None)}"


def passed(submission: SubmissionResult) -> int:
    return sum(test.verdict == Verdict.AC for test in submission.tests)


def first_line(text: str) -> str:
    """Of a compiler's words, the first error."""
    lines = text.splitlines() or [""]
    return next((line for line in lines if "error" in line.lower()), lines[0]).strip()


def outcome_of(student: StudentResult) -> str:
    """For the teacher: the first failure, or why there is no program or no mark."""
    if (submission := student.submission) is None:
        if student.score is None:
            return f"no mark: {student.message}"
        return f"{student.status}: {student.message}"
    if errors := judge_errors(submission):
        return f"no mark, since the judge failed: {clip(first_line(errors[0]), 200)}"
    test = submission.failure and submission.failure.test
    return (f"{test}: " if test else "") + clip(first_line(submission.message), 200)


def against_fastest(timing: Timing, fastest: Timing) -> str:
    if timing is fastest:
        return "fastest"
    return (
        f"{timing.ratio:.{1 if timing.ratio >= 2 else 2}f} times"
        if timing.clearly_slower
        else "no clear difference"
    )


def visible(line: str | None) -> str:
    """A line of a diff, with its line break, its control characters and any unusual spaces showing."""
    if line is None:
        return ""
    shown = printable(line.removesuffix("\n"), keep="")
    return _UNUSUAL_SPACES.sub(lambda spaces: "·" * len(spaces[0]), shown) + "↵" * line.endswith("\n")


def left_out(diff: Diff) -> str:
    counts = {
        "expected": diff.expected_lines - sum(row.expected is not None for row in diff.rows),
        "got": diff.got_lines - sum(row.got is not None for row in diff.rows),
    }
    if not any(counts.values()):
        return ""
    return (
        f"not shown: {count_of(counts['expected'], 'line')} of the answer and {counts['got']:,} of the output"
    )


def effort(result: StressResult) -> str:
    rate = f" ({result.cases / result.seconds:,.0f} cases/s)" if result.seconds else ""
    new = f"{count_of(result.cases, 'case')} in {count_of(result.files, 'file')}"
    new += f", in {show_seconds(result.seconds)}{rate}"
    stored = count_of(result.replayed, "stored test")
    if result.earlier:
        return "the counterexample of an earlier search; --fresh leaves it out"
    return f"{stored}, and {new}" if result.replayed and result.files else stored if result.replayed else new


def extent(result: StressResult) -> str:
    ran, checked = result.largest_bytes, result.largest_answered_bytes
    answered = (
        "" if checked == ran else f", with answers up to {checked:,}" if checked else ", no output checked"
    )
    return f"{count_of(result.distinct, 'different file')}; inputs of up to {ran:,} bytes{answered}"


def refusals(result: StressResult) -> str:
    return ", ".join(f"{count:,} by {refuser}" for refuser, count in result.discarded_by.items())


def ranges(result: StressResult) -> list[str]:
    """Those that were searched, each as `n 1..200000`. Of very many, the first."""
    shown = [f"{name} {_short_range(text)}" for name, text in result.searched.items()]
    rest = len(shown) - _RANGES_SHOWN
    return [*shown[:_RANGES_SHOWN], f"and {rest} more"] if rest > 1 else shown


def _short_range(text: str) -> str:
    low, _, high = text.partition("..")
    return _short_number(low) if low == high else f"{_short_number(low)}..{_short_number(high)}"


def _short_number(text: str) -> str:
    """A long round number as `2e9`. A long one that is not round is cut toward zero, as `~9.9e17`."""
    sign, digits = "-" * text.startswith("-"), text.lstrip("-")
    if not digits.isdigit() or len(digits) <= _PLAIN_DIGITS:
        return text
    if len(digits.rstrip("0")) == 1:
        return f"{sign}{digits[0]}e{len(digits) - 1}"
    return text if len(digits) <= _EXACT_DIGITS else f"~{sign}{digits[0]}.{digits[1]}e{len(digits) - 1}"


def guesses(result: StressResult) -> str:
    """Which of the ranges nobody stated."""
    if not result.widen:
        return ""
    *others, last = result.widen.guessed
    names = f"ranges of {', '.join(others)} and {last}" if others else f"range of {last}"
    return f"the {names}; `judge infer` shows every guess"


def ways_to_widen(result: StressResult) -> list[tuple[str, str]]:
    """Each as its purpose, and the words to add to the command."""
    if not (widen := result.widen):
        return []
    ways = {
        "for larger sizes add": widen.sizes,
        "for larger values add": widen.values,
        "for more cases add": widen.cases,
        "or state the bounds": ["--constraints", widen.constraints] if widen.constraints else [],
        "give the statement": [] if widen.constraints else ["--statement", "FILE"],
    }
    return [(purpose, shlex.join(words)) for purpose, words in ways.items() if words]


def for_a_shell(description: str) -> str:
    """The description of an input, with those of its pins quoted that a shell would misread."""
    return " ".join(shlex.quote(word) if "=" in word else word for word in description.split(" "))


def condition(assumes: Sequence[str]) -> str:
    """What follows the verdict in the headline of a counterexample that may not be legal."""
    return f"(conditional on {count_of(len(assumes), 'assumption')})" if assumes else ""


def lead(one: Lead) -> list[str]:
    """A failure that is probably not legal, and then a line for each thing that it would need."""
    where = f"`{' / '.join(one.input.splitlines())}`" if one.input else one.file or "a long input"
    return [f"{one.verdict} on {where}", *(f"legal only if {words}" for words in one.assumes)]


def legality(result: StressResult) -> str:
    """Who vouches for the counterexample, or for the inputs that were tried."""
    found = result.counterexample
    if found and found.verdict in (Verdict.CE, Verdict.JE):
        return ""
    if found and found.test:
        return f"it is the stored test {found.test}"
    otherwise = "otherwise " if result.assumes else ""
    if result.legality == "guessed" and found and result.origin and not result.assumes:
        return "it assumes nothing beyond the stored tests, whose form is a guess"
    if result.legality == "guessed" and found:
        return f"{otherwise}a guess, from the form of the known inputs"
    if result.legality == "guessed":
        return "" if result.widen else "a guess, from the known inputs: `judge infer` shows what was assumed"
    if result.legality == "statement":
        but = ["but for those unread"] if result.unread else []
        return ", ".join([f"{otherwise}by the stated constraints", *but])
    return {
        "contract": "by the contract",
        "validator": "by the validator",
        "generator": "as the generator made it",
    }[result.legality]


def unread(result: StressResult) -> list[str]:
    """The constraints that the user must check. A stored test needs no checking."""
    found = result.counterexample
    return [] if found and (found.test or found.verdict in (Verdict.CE, Verdict.JE)) else result.unread


def doubts(group: FaultGroup | NewTest) -> list[str]:
    """Why the input of a group or a new test may not be legal, apart from what it assumes."""
    is_guess = group.legality == "guessed" and not group.assumes
    guess = [f"That this input is legal is {_GUESS}."] if is_guess else []
    return guess + [f"Check this constraint, which was not understood: {quote}" for quote in group.unread]


def shrinkage(result: StressResult) -> str:
    found = result.counterexample
    if found is None or found.verdict in (Verdict.CE, Verdict.JE):
        return ""
    size = len(found.input.encode(errors="replace"))
    sizes = (
        f"from {result.original_bytes:,} to {size:,} bytes"
        if size < result.original_bytes
        else f"{size:,} bytes"
    )
    sizes += f", cut from the test {result.origin}" if result.origin and not found.test else ""
    return sizes + ("; nothing more can be removed" if result.minimal else "; a smaller input may fail too")


def slowest_time(slowest: Slowest, result: StressResult) -> str:
    is_stopped = result.counterexample and result.counterexample.verdict == Verdict.TLE
    return f"{'over ' if is_stopped else ''}{show_seconds(slowest.cpu_s)} on {len(slowest.input):,} bytes"


def growth(slowest: Slowest, result: StressResult) -> str:
    if slowest.exponent is None and (widen := result.widen) and (pins := widen.sizes or widen.values):
        names = [pin.partition("=")[0] for pin in pins]
        tops = [f"{name} stayed at most {result.searched[name].partition('..')[2]}" for name in names]
        return f"unknown, since {' and '.join(tops)}: pass {shlex.join(pins)}"
    if slowest.exponent is None:
        return "unknown: " + (
            "the times are too short to tell" if slowest.times else "no smaller input like it could be made"
        )
    first, *others = slowest.grows_with.split(", ")
    power = f"as {first}^{slowest.exponent:.1f}" + (
        f", with {' and '.join(others)} in step" if others else ""
    )
    kind = (
        _POWERS.get(round(slowest.exponent))
        if abs(slowest.exponent - round(slowest.exponent)) <= 0.3
        else None
    )
    return (
        f"{power}: about {kind}"
        if kind
        else f"{power}: perhaps exponential"
        if slowest.exponent > 6
        else power
    )


def times(slowest: Slowest) -> list[tuple[str, str]]:
    """The last few, each as a pin and a time."""
    name = slowest.grows_with.partition(", ")[0]
    return [
        (shlex.quote(f"{name}={one.size}"), show_seconds(one.cpu_s)) for one in slowest.times[-_TIMES_SHOWN:]
    ]


def has_stderr(result: RunResult) -> bool:
    return any(test.stderr for submission in result.submissions for test in submission.tests)
