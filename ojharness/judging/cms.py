"""How CMS rules on an output: by its white-diff, or by a checker that prints an outcome."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from ojharness.base.text import clip, decode
from ojharness.errors import JudgeFault
from ojharness.execution.streams import Output
from ojharness.judging.comparison import Mismatch, compare
from ojharness.judging.context import WorkerContext
from ojharness.judging.rulings import Ruling, rule_on_ending
from ojharness.judging.scores import read_score, rule_on_score
from ojharness.model import Comparison, Helper, Test, Verdict

_BLANKS = bytes.maketrans(b"\t\v\f\r", b"    ")
_STOCK_MESSAGES = {
    "translate:success": "",
    "translate:partial": "the output is partially correct",
    "translate:wrong": "the output is not correct",
}
_MESSAGE_BYTES = 2000
_ROUNDING = 1e-9


def run_cms_checker(
    context: WorkerContext, helper: Helper, test: Test, data: bytes, answer: Output, output: Output
) -> Ruling:
    runner, culprit = context.helper(helper.source, "checker"), f"the checker {helper.source.path}"
    files = [("input.txt", Output(data)), ("correct_output.txt", answer), ("user_output.txt", output)]
    stats, printed = runner.run(b"", [name for name, _ in files], files)
    if ending := rule_on_ending(stats, runner.limits, helper.source.language):
        words = clip(runner.build.last_words(stats.stderr), _MESSAGE_BYTES)
        raise JudgeFault(f"{culprit} failed: {ending.message}" + (f" ({words})" if words else ""))
    if not (said := decode(printed.read(_MESSAGE_BYTES)).partition("\n")[0].strip()):
        raise JudgeFault(f"{culprit} printed no score, which a checker beside a task.yaml must do")
    outcome = read_score(said, culprit)
    first, *others = [line.strip() for line in decode(stats.stderr).split("\n")]
    for_admins = [line.partition(":")[2].strip() for line in others if line.startswith("ADMIN_MESSAGE:")]
    message = clip("\n".join(filter(None, [_STOCK_MESSAGES.get(first, first), *for_admins])), _MESSAGE_BYTES)
    if context.problem.compares_scores:
        ruling = _rule_on_cost(outcome, None, message)
        return replace(ruling, score=outcome) if ruling.verdict == Verdict.AC else ruling
    if context.problem.checker_scores == "ignored":
        return _rule_on_cost(outcome, test.threshold, message)
    share = 1.0 if abs(outcome - 1) < _ROUNDING else outcome
    return rule_on_score(
        test, share, "fraction", message or ("" if share else "rejected by the checker"), culprit
    )


def _rule_on_cost(cost: float, threshold: float | None, message: str) -> Ruling:
    """Under GroupThreshold, where 0 stands for failure. An input that is no test has no threshold."""
    if cost <= 0:
        return Ruling(Verdict.WA, message or "rejected by the checker")
    if threshold is not None and cost > threshold:
        return Ruling(Verdict.WA, f"the checker's outcome is {cost:g}, over the threshold of {threshold:g}")
    return Ruling(Verdict.AC, message)


def white_diff(comparison: Comparison, answer: Output, output: Output) -> Mismatch | None:
    """Each line must have the same tokens. Only blank lines at the end do not count."""
    ours, theirs = Output.collect(_single_spaced(answer)), Output.collect(_single_spaced(output))
    if (found := compare(replace(comparison, mode="lines"), ours, theirs)) is None:
        return None
    if wrong_token := compare(replace(comparison, mode="tokens"), answer, output):
        return wrong_token
    line = ours.read(found.answer_at).count(b"\n")
    starts = (side.size - len(side.read().split(b"\n", line)[-1]) for side in (answer, output))
    return Mismatch(next(starts), next(starts), f"the tokens are right, but not their lines: {found.message}")


def _single_spaced(side: Output) -> Iterator[bytes]:
    """With no space at the start of a line, and none after another."""
    last = b"\n"
    for chunk in side.chunks():
        text = re.sub(rb"  +", b" ", last + chunk.translate(_BLANKS)).replace(b"\n ", b"\n")
        yield text[1:]
        last = text[-1:]
