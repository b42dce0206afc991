"""A legacy Kattis package's own grader: a program that gives a group its verdict and score."""

from collections.abc import Mapping, Sequence
from functools import partial

from ojharness.base.text import clip, decode
from ojharness.errors import JudgeFault
from ojharness.judging.context import WorkerContext
from ojharness.judging.rulings import rule_on_ending
from ojharness.judging.scores import as_number
from ojharness.judging.scoring import Grade, Scoresheet, fill_scoresheet
from ojharness.model import Group, Verdict
from ojharness.results import TestResult

_CODES = [verdict for verdict in Verdict if verdict != Verdict.CE]


def score_with_graders(context: WorkerContext, root: Group, results: Mapping[str, TestResult]) -> Scoresheet:
    """A job, so that graders run wherever programs do."""
    return fill_scoresheet(root, results, partial(_ask, context))


def _ask(context: WorkerContext, group: Group, members: Sequence[Grade]) -> Grade:
    """Raises JudgeFault."""
    assert group.grader
    # Kattis has no MLE, so no grader expects one.
    lines = "".join(f"{Verdict.RTE if one == Verdict.MLE else one} {score!r}\n" for one, score in members)
    runner = context.cold().helper(group.grader, "grader")
    stats, output = runner.run(lines.encode(), group.grader_flags)
    culprit = f"on {group.name}, the grader {group.grader.path}"
    if ending := rule_on_ending(stats, runner.limits, group.grader.language):
        raise JudgeFault(runner.build.with_last_words(f"{culprit} failed: {ending.message}", stats.stderr))
    said = decode(output.read(4096))
    code, *rest = said.split() or [""]
    if code not in _CODES or len(rest) != 1 or (score := as_number(rest[0])) is None:
        shown = f"'{clip(' / '.join(said.strip().splitlines()), 60)}'" if code else "nothing"
        raise JudgeFault(f"{culprit} printed {shown}, and not one verdict with a score, such as 'AC 30'")
    if code == Verdict.JE:
        raise JudgeFault(f"{culprit} gave JE")
    return Grade(Verdict(code), score)
