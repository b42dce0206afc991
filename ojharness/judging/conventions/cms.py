"""Reading a CMS checker, which prints an outcome."""

from msgspec.structs import replace

from ojharness.base.text import clip
from ojharness.judging.conventions.reply import Reply
from ojharness.judging.rulings import MESSAGE_BYTES, Ruling
from ojharness.judging.scores import ROUNDING, read_score, rule_on_score
from ojharness.model import Verdict

_STOCK_MESSAGES = {
    "translate:success": "",
    "translate:partial": "the output is partially correct",
    "translate:wrong": "the output is not correct",
}


def by_outcome(reply: Reply) -> Ruling:
    """The first line of standard output is a share of the test's points, or a cost."""
    reply.require_exit(0)
    if not (said := reply.printed.partition("\n")[0].strip()):
        raise reply.fault("printed no score, which a checker beside a task.yaml must do")
    outcome = read_score(said, reply.culprit)
    first, *others = [line.strip() for line in reply.stderr.split("\n")]
    for_admins = [line.partition(":")[2].strip() for line in others if line.startswith("ADMIN_MESSAGE:")]
    message = clip("\n".join(filter(None, [_STOCK_MESSAGES.get(first, first), *for_admins])), MESSAGE_BYTES)
    if reply.problem.compares_scores:
        ruling = _rule_on_cost(outcome, None, message)
        return replace(ruling, score=outcome) if ruling.verdict == Verdict.AC else ruling
    if reply.problem.checker_scores == "ignored":
        return _rule_on_cost(outcome, reply.test.threshold, message)
    share = 1.0 if abs(outcome - 1) < ROUNDING else outcome
    message = message or ("" if share else "rejected by the checker")
    return rule_on_score(reply.test, share, "fraction", message, reply.culprit)


def _rule_on_cost(cost: float, threshold: float | None, message: str) -> Ruling:
    """Under GroupThreshold, where 0 stands for failure. An input that is no test has no threshold."""
    if cost <= 0:
        return Ruling(Verdict.WA, message or "rejected by the checker")
    if threshold is not None and cost > threshold:
        return Ruling(Verdict.WA, f"the checker's outcome is {cost:g}, over the threshold of {threshold:g}")
    return Ruling(Verdict.AC, message)
