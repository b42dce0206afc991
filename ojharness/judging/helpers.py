"""The testlib and Kattis protocols: how checkers, validators and interactors are called and understood."""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from ojharness.base.text import clip, decode
from ojharness.errors import JudgeFault
from ojharness.execution.runner import Runner
from ojharness.execution.streams import Contents, Output
from ojharness.execution.supervisors.protocol import MERGE_STDERR, SWAP_STREAMS, Caps, RunStats, Stop
from ojharness.judging.attempt import NO_RUN
from ojharness.judging.context import WorkerContext
from ojharness.judging.printed_scores import printed_score
from ojharness.judging.rulings import (
    MESSAGE_BYTES,
    Ruling,
    describe_exit,
    last_words,
    require_within_limits,
    with_words,
)
from ojharness.judging.scores import as_number, has_full_marks, read_score, rule_on_score
from ojharness.judging.testlib import CheckerVerdict, read_statement
from ojharness.model import Files, Helper, Hook, Problem, Test, Verdict
from ojharness.problems.hooks import jobs
from ojharness.problems.hooks.process import run_hook

KATTIS_ACCEPT, KATTIS_REJECT = 42, 43
NEXT_PASS = "feedback/nextpass.in"
STUCK = "stuck validator"  # With its path, a key of a worker's memo.
_MARKED_EXCERPT = r"\n.*\n *\^~*$"  # Checktestdata prints one after the cause.
_TAKES_TWO_FILES = "takes no answer file"  # With a checker's path, a key of a worker's memo.
_MISCOUNTED_ARGUMENTS = r"(?i)\busage\b|values to unpack|unrecognized arguments|positional argument"
_HASTY_S, _HASTY_BYTES_PER_S = 1.5, 200_000
# One that has got stuck before is given up on a tiny input once it takes far longer than on any other.
_TINY_BYTES, _TINY_S, _TINY_FACTOR = 2000, 0.25, 10
_LAST_WORDS_BYTES = 1 << 16  # More than testlib's longest message, so that its verdict is among them.


def invocation(
    helper: Helper,
    role: str,
    runner: Runner,
    test: Test,
    data: bytes,
    answer: Output,
    output: Output,
    feedback: Contents = (),
) -> tuple[list[str], Contents, Caps]:
    """The arguments, files and caps for a checker or an interactor. `feedback` is from its earlier passes."""
    caps = replace(runner.caps, disk_bytes=runner.caps.disk_bytes + len(data) + answer.size + output.size)
    if helper.has_convention:
        from ojharness.judging.conventions.calling import Texts, arguments_and_files

        return *arguments_and_files(helper, role, test, Texts(Output(data), output, answer), NO_RUN), caps
    files: Contents = [("input", Output(data)), ("answer", answer)]
    extra = test.checker_args
    if helper.protocol == "kattis":
        files, order = [*files, ("feedback/", Output()), *feedback], ("input", "answer", "feedback/")
    else:
        files, order = [*files, ("output", output)], ("input", "output", "answer")
        extra = extra if role == "checker" else ()  # A testlib interactor would take them for file names.
    return [*(f"{runner.jail.scratch}/{name}" for name in order), *extra], files, caps


def run_checker(
    context: WorkerContext,
    helper: Helper,
    test: Test,
    data: bytes,
    answer: Output,
    output: Output,
    feedback: Contents = (),
) -> Ruling:
    runner, is_any = context.helper(helper.source, "checker"), context.problem.compares_scores

    def check(judged: Output, names_answer: bool = True) -> RunStats:
        args, files, caps = invocation(helper, "checker", runner, test, data, answer, judged, feedback)
        given = judged if helper.protocol == "kattis" else b""
        stats, stderr = runner.run(given, args if names_answer else args[:2], files, caps, SWAP_STREAMS)
        said, printed = stderr.read(None, max(0, stderr.size - _LAST_WORDS_BYTES)), stats.stderr
        if stats.exit_code == 0 and printed_score(decode(printed), is_expected=is_any):
            return replace(stats, stderr=said + b"\n" + printed)
        # Otherwise its standard output counts only if it has nothing else to say.
        return replace(stats, stderr=said or printed)

    def jurys_statement() -> CheckerVerdict:
        stats = check(answer)
        return read_statement(stats.exit_code, decode(stats.stderr))

    if helper.protocol == "testlib" and is_any:
        stats = _run_scorer(context, helper, test, lambda names_answer: check(output, names_answer))
    else:
        stats = check(output)
    return understand(context.problem, helper, "checker", runner, stats, test, jurys_statement)


def _run_scorer(
    context: WorkerContext, helper: Helper, test: Test, check: Callable[[bool], RunStats]
) -> RunStats:
    """Runs a checker with the name of the answer file, or without it if it takes only two arguments."""

    def miscounts(stats: RunStats) -> bool:
        return bool(re.search(_MISCOUNTED_ARGUMENTS, decode(stats.stderr)))

    def gives_a_score(stats: RunStats) -> bool:
        words = decode(stats.stderr)
        if stats.exit_code == 0:
            return printed_score(words, is_expected=True) is not None
        return read_statement(stats.exit_code, words).kind in ("points", "partial")

    if (_TAKES_TWO_FILES, helper.source.path) in context.memo and test.answer is None:
        return check(False)
    first = check(True)
    if gives_a_score(first) or first.stop != Stop.EXITED or not (test.answer is None or miscounts(first)):
        return first
    second = check(False)
    if gives_a_score(second) and miscounts(first):
        context.memo[_TAKES_TWO_FILES, helper.source.path] = True
    return second if gives_a_score(second) or (miscounts(first) and not miscounts(second)) else first


def understand(
    problem: Problem,
    helper: Helper,
    role: str,
    runner: Runner,
    stats: RunStats,
    test: Test,
    jurys_statement: Callable[[], CheckerVerdict] | None = None,
) -> Ruling:
    """What a finished checker or interactor said. Raises JudgeFault if it failed to say anything.

    `jurys_statement` gives what it says of the answer itself.
    """
    if helper.has_convention:
        from ojharness.judging.conventions.calling import read_reply
        from ojharness.judging.conventions.reply import Reply

        return read_reply(helper, Reply(problem, test, role, runner, stats))
    words, code = last_words(stats.stderr), stats.exit_code
    culprit = f"the {role} {helper.source.path}"
    require_within_limits(runner, stats, culprit)
    if helper.protocol == "kattis":
        if code not in (KATTIS_ACCEPT, KATTIS_REJECT):
            raise JudgeFault(with_words(f"{culprit} ended with {describe_exit(code)}, not 42 or 43", words))
        return _kattis_ruling(
            problem, runner, test, code == KATTIS_ACCEPT, words or f"rejected by the {role}", culprit
        )
    said = read_statement(code, decode(stats.stderr))
    message = clip(said.message, MESSAGE_BYTES)
    is_any = problem.compares_scores
    match said.kind:
        case "accepted":
            printed = printed_score(decode(stats.stderr), is_expected=is_any)
            if printed and is_any:
                return Ruling(Verdict.AC, words, read_score(printed, culprit))
            return Ruling(Verdict.AC, f"Score = {printed}" if printed else "")
        case "partial" if is_any:
            return Ruling(Verdict.AC, message, int(said.value) * (test.points or 100) / 100)
        case "points" if is_any:
            return Ruling(Verdict.AC, message, read_score(said.value, culprit))
        case "rejected":
            return Ruling(Verdict.WA, message or f"rejected by the {role}")
        case "partial":
            return rule_on_score(test, min(int(said.value), 100) / 100, "fraction", message, culprit)
        case "points":
            return _rule_on_points(problem, test, said._replace(message=message), jurys_statement, culprit)
        case "failed":
            raise JudgeFault(
                with_words(f"{culprit} failed with {describe_exit(code)}", runner.build.in_users_words(words))
            )


def _rule_on_points(
    problem: Problem,
    test: Test,
    said: CheckerVerdict,
    jurys_statement: Callable[[], CheckerVerdict] | None,
    culprit: str,
) -> Ruling:
    unit, is_number = problem.checker_scores, as_number(said.value) is not None
    # In a scored problem a new input has no points, and a search measures against the reference instead.
    is_new = problem.scoring is not None and test.points is None
    jury = None
    is_measured = is_number and (has_full_marks(test, unit) or is_new)
    if jurys_statement and not is_measured and (theirs := jurys_statement()).kind == "points":
        # quitpi's word means something only to a scorer, but the answer's own must be a good one.
        if not is_number and theirs.value == said.value:
            return Ruling(Verdict.AC, said.message)
        jury = as_number(theirs.value)
    return rule_on_score(test, read_score(said.value, culprit), unit, said.message, culprit, jury)


def call_check_function(
    problem: Problem, hook: Hook, test: Test, data: bytes, answer: Output, output: Output
) -> Ruling:
    culprit = f"the checker {hook.title}"
    texts = decode(data), decode(output.read()), decode(answer.read())
    seconds = problem.helper_limits.time_s
    said = run_hook(
        hook.module, culprit, jobs.ruling, hook.name, *texts, returns=bool | str | float, seconds=seconds
    )
    if said is True:
        return Ruling(Verdict.AC)
    if said is False or isinstance(said, str):
        return Ruling(Verdict.WA, clip(said or "rejected by the checker", MESSAGE_BYTES))
    if problem.compares_scores:
        return Ruling(Verdict.AC, score=read_score(str(said), culprit))
    return rule_on_score(test, read_score(str(said), culprit), "fraction", "", culprit)


def run_validator(
    context: WorkerContext,
    helper: Helper,
    args: Sequence[str],
    files: Files,
    data: bytes,
    hasty: bool = False,
) -> str | None:
    """Why the validator refuses an input, or None. If it is `hasty`, getting stuck counts as a refusal."""
    runner = context.helper(helper.source, "validator")
    times: dict[str, float] = context.memo.setdefault("times of validators", {})
    slowest_s = times.get(helper.source.path)
    start_s = _HASTY_S + helper.source.language.extra_time
    if (STUCK, helper.source.path) in context.memo and slowest_s is not None and len(data) < _TINY_BYTES:
        start_s = min(start_s, _TINY_S + _TINY_FACTOR * slowest_s + helper.source.language.extra_time)
    hasty_s = start_s + len(data) / _HASTY_BYTES_PER_S
    caps = replace(runner.caps, cpu_s=min(hasty_s, runner.caps.cpu_s)) if hasty else None
    stats, printed = runner.run(data, args, files, caps, MERGE_STDERR)
    if stats.stop == Stop.EXITED and len(data) < _TINY_BYTES:
        times[helper.source.path] = max(stats.cpu_s, slowest_s or 0)
    stats = replace(stats, stderr=printed.read(None, max(0, printed.size - MESSAGE_BYTES)))
    words = last_words(stats.stderr)
    culprit = f"the validator {helper.source.path}"
    if hasty and stats.stop != Stop.EXITED:
        context.memo[STUCK, helper.source.path] = True
        return f"{culprit} does not finish on it"
    require_within_limits(runner, stats, culprit)
    if stats.exit_code == (KATTIS_ACCEPT if helper.protocol == "kattis" else 0):
        return None
    # A failed assertion is how many validators say no, so any other ending is a refusal.
    last_line = runner.build.in_users_words(re.sub(_MARKED_EXCERPT, "", words)).rpartition("\n")[2]
    return f"{culprit} refuses it: {last_line or describe_exit(stats.exit_code)}"


def _kattis_ruling(
    problem: Problem, runner: Runner, test: Test, accepted: bool, otherwise: str, culprit: str
) -> Ruling:
    """`otherwise` is the reason for a rejection that left no message."""

    def feedback(name: str) -> str | None:
        found = runner.left_behind(f"feedback/{name}.txt")
        return None if found is None else decode(found.read(_LAST_WORDS_BYTES)).strip()

    whole = "\n".join(filter(None, map(feedback, ("judgemessage", "teammessage"))))
    message = clip(whole, MESSAGE_BYTES)
    message += "".join(
        f"\n{text}" for text in problem.awaited_messages if text in whole and text not in message
    )
    ruling = Ruling(Verdict.AC, message) if accepted else Ruling(Verdict.WA, message or otherwise)
    if runner.left_behind(NEXT_PASS):
        if problem.passes == 1:
            raise JudgeFault(f"{culprit} wrote nextpass.in, and the problem's type is not multi-pass")
        if not accepted:
            raise JudgeFault(f"{culprit} rejected an output, and still wrote nextpass.in")
        return ruling  # Only the last pass is scored.
    if problem.checker_scores == "ignored" or test.score_file == "ignored":
        return ruling
    points, multiplier = feedback("score"), feedback("score_multiplier")
    given, file = (points, "score.txt") if multiplier is None else (multiplier, "score_multiplier.txt")
    if not accepted:
        if given is not None and problem.strict_scores:
            raise JudgeFault(f"{culprit} rejected an output, and still wrote {file}")
        return ruling
    if points is not None and multiplier is not None:
        raise JudgeFault(f"{culprit} wrote both score.txt and score_multiplier.txt")
    if problem.compares_scores:
        worth = 1.0 if multiplier is None else test.points or 1.0
        return ruling if given is None else replace(ruling, score=read_score(given, culprit) * worth)
    if points is None and test.score_file == "required":
        raise JudgeFault(f"{culprit} wrote no score.txt, which a test without a maximum score needs")
    if given is None:
        return ruling
    if test.score_file == "forbidden":
        raise JudgeFault(f"{culprit} wrote {file}, and its package takes no score from it on this test")
    if (value := read_score(given, culprit)) < 0 and problem.strict_scores:
        raise JudgeFault(f"{culprit} gave a negative score, {value:g}")
    if problem.strict_scores and test.points == 0 and multiplier is None and value > 0:
        raise JudgeFault(f"{culprit} gave {value:g} points on a test that is worth 0")
    unit = problem.checker_scores if multiplier is None else "fraction"
    return replace(ruling, score=rule_on_score(test, value, unit, message, culprit).score)
