"""The testlib and Kattis protocols: how checkers, validators and interactors are called and understood."""

import math
import re
from collections.abc import Sequence

from msgspec.structs import replace

from ojharness.base.text import clip, decode
from ojharness.errors import JudgeFault
from ojharness.execution.runner import Runner
from ojharness.execution.streams import Contents, Output
from ojharness.execution.supervisors.protocol import MERGE_STDERR, Caps, RunStats, Stop
from ojharness.hooks import Hook
from ojharness.judging.context import WorkerContext
from ojharness.judging.rulings import Ruling, describe_exit, rule_on_ending
from ojharness.model import Helper, Problem, Test, Verdict

KATTIS_ACCEPT, KATTIS_REJECT = 42, 43
_TESTLIB_REJECT = (1, 2, 4, 8)
_TESTLIB_POINTS = 7
_MESSAGE_BYTES = 2000


def invocation(
    helper: Helper, runner: Runner, test: Test, data: bytes, answer: Output, output: Output
) -> tuple[list[str], Contents, Caps]:
    """The arguments, files and caps for a checker or an interactor."""
    files: Contents = [("input", Output(data)), ("answer", answer)]
    if helper.protocol == "kattis":
        files, order = [*files, ("feedback/", Output())], ("input", "answer", "feedback/")
    else:
        files, order = [*files, ("output", output)], ("input", "output", "answer")
    caps = replace(runner.caps, disk_bytes=runner.caps.disk_bytes + len(data) + answer.size + output.size)
    return [*(f"{runner.jail.scratch}/{name}" for name in order), *test.checker_args], files, caps


def run_checker(
    context: WorkerContext,
    helper: Helper,
    test: Test,
    data: bytes,
    answer: Output,
    output: Output,
) -> Ruling:
    runner = context.helper(helper.source, "checker")
    args, files, caps = invocation(helper, runner, test, data, answer, output)
    stats, printed = runner.run(output if helper.protocol == "kattis" else b"", args, files, caps)
    return understand(context.problem, helper, "checker", runner, stats, test, printed.read(_MESSAGE_BYTES))


def understand(
    problem: Problem,
    helper: Helper,
    role: str,
    runner: Runner,
    stats: RunStats,
    test: Test,
    printed: bytes = b"",
) -> Ruling:
    """What a finished checker or interactor said. Raises JudgeFault if it failed to say anything."""
    words = _words(stats.stderr or printed)
    culprit = f"the {role} {helper.source.path}"
    _require_within_limits(runner, stats, culprit, words)
    code = stats.exit_code
    if helper.protocol == "kattis":
        if code not in (KATTIS_ACCEPT, KATTIS_REJECT):
            raise JudgeFault(_with(f"{culprit} ended with {describe_exit(code)}, not 42 or 43", words))
        return _kattis_ruling(problem, runner, test, code == KATTIS_ACCEPT, words, culprit)
    # _pc(n) exits with n, which may be any of the other codes, so the words come first.
    if partial := re.search(r"(?m)^partially correct \((\d+)\)", words):
        return _scored(problem, test, min(int(partial[1]), 100) / 100, "fraction", words, culprit)
    if code == _TESTLIB_POINTS and (points := re.search(r"(?m)^points (\S+)", words)):
        return _scored(problem, test, _number(points[1], culprit), problem.checker_scores, words, culprit)
    if code == 0:
        return Ruling(Verdict.AC)
    # An uncaught exception exits with 1 too, and is no judgement.
    crashed = re.search(
        rb'(?m)^Traceback \(most recent call last\)|^Exception in thread "|^Node\.js v', stats.stderr
    )
    if code in _TESTLIB_REJECT and not crashed:
        return Ruling(Verdict.WA, words or f"rejected by the {role}")
    raise JudgeFault(_with(f"{culprit} failed with {describe_exit(code)}", words))


def call_check_function(
    problem: Problem, hook: Hook, test: Test, data: bytes, answer: Output, output: Output
) -> Ruling:
    culprit = f"the checker {hook.module.path}:{hook.name}"
    said = hook.load()(decode(data), decode(output.read()), decode(answer.read()))
    if said is None or said is True:
        return Ruling(Verdict.AC)
    if said is False or isinstance(said, str):
        return Ruling(Verdict.WA, clip(said or "rejected by the checker", _MESSAGE_BYTES))
    if isinstance(said, int | float):
        return _scored(problem, test, _number(str(said), culprit), "fraction", "", culprit)
    raise JudgeFault(
        f"{culprit} returned {clip(repr(said), 60)}; it must return None, a reason or a fraction"
    )


def run_validator(context: WorkerContext, helper: Helper, args: Sequence[str], data: bytes) -> str | None:
    """Why the validator refuses an input, or None."""
    runner = context.helper(helper.source, "validator")
    stats, printed = runner.run(data, args, flags=MERGE_STDERR)
    words = _words(printed.read(_MESSAGE_BYTES, max(0, printed.size - _MESSAGE_BYTES)))
    culprit = f"the validator {helper.source.path}"
    _require_within_limits(runner, stats, culprit, words)
    if stats.exit_code == (KATTIS_ACCEPT if helper.protocol == "kattis" else 0):
        return None
    # A failed assertion is how many validators say no, so any other ending is a refusal.
    last_line = runner.build.in_users_words(words).rpartition("\n")[2]
    return f"{culprit} refuses it: {last_line or describe_exit(stats.exit_code)}"


def _require_within_limits(runner: Runner, stats: RunStats, culprit: str, words: str) -> None:
    ending = rule_on_ending(stats, runner.limits, runner.build.source.language)
    if ending and (ending.verdict != Verdict.RTE or stats.stop != Stop.EXITED):
        raise JudgeFault(_with(f"{culprit} {ending.message}", words))


def _kattis_ruling(
    problem: Problem, runner: Runner, test: Test, accepted: bool, words: str, culprit: str
) -> Ruling:
    def feedback(name: str) -> str | None:
        found = runner.left_behind(f"feedback/{name}.txt")
        return None if found is None else _words(found.read(_MESSAGE_BYTES))

    message = "\n".join(filter(None, map(feedback, ("judgemessage", "teammessage"))))
    if not accepted:
        return Ruling(Verdict.WA, message or words or "rejected by the checker")
    if problem.checker_scores == "ignored" or test.name.startswith("sample/"):
        return Ruling(Verdict.AC, message)
    points, multiplier = feedback("score"), feedback("score_multiplier")
    if points is not None and multiplier is not None:
        raise JudgeFault(f"{culprit} wrote both score.txt and score_multiplier.txt")
    given = points if multiplier is None else multiplier
    if given is None:
        return Ruling(Verdict.AC, message)
    unit = problem.checker_scores if multiplier is None else "fraction"
    return replace(
        _scored(problem, test, _number(given, culprit), unit, message, culprit),
        verdict=Verdict.AC,
        message=message,
    )


def _scored(problem: Problem, test: Test, value: float, unit: str, words: str, culprit: str) -> Ruling:
    """A partial score. The verdict is AC only for full marks, or where the problem sets no full marks."""
    if unit in ("fraction", "percent"):
        share = value / 100 if unit == "percent" else value
        if not 0 <= share <= 1:
            raise JudgeFault(
                f"{culprit} gave a score of {value:g}, which is not a {unit} of the test's points"
            )
        score, full = share * (1.0 if test.points is None else test.points), share == 1
    elif test.points is None or (unit == "unbounded" and not test.points):
        score, full = value, problem.scoring is not None and value > 0
    elif test.points == 0:  # A test that does not count, so its full marks are unknown.
        score, full = 0.0, value > 0
    elif unit == "points" and not 0 <= value <= test.points + 1e-9:
        raise JudgeFault(f"{culprit} gave {value:g} points on a test that is worth {test.points:g}")
    else:
        score, full = value, value >= test.points - 1e-9
    return Ruling(
        Verdict.AC if full else Verdict.WA, words or ("" if full else f"partial score {score:g}"), score
    )


def _number(text: str, culprit: str) -> float:
    try:
        if math.isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise JudgeFault(f"{culprit} gave a score that is not a number: '{clip(text, 40)}'")


def _words(data: bytes) -> str:
    return clip(decode(data).strip(), _MESSAGE_BYTES)


def _with(message: str, words: str) -> str:
    return f"{message}: {words}" if words else message
