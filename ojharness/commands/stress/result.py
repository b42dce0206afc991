"""The result of `stress` or `shrink`: the counterexample with its files, and the figures of its search."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ojharness.base.atomic_files import keep_input
from ojharness.base.text import decode
from ojharness.commands.stress.searched import ranges_of
from ojharness.errors import MachineFault, UsageError
from ojharness.model import Source, Verdict
from ojharness.results import GUESSES, READABLE_BYTES, Failure, Lead, StressResult, is_too_long_to_show
from ojharness.search.counterexample import Counterexample, SearchState
from ojharness.search.setup import SearchSetup
from ojharness.search.tally import Tally
from ojharness.session import Session
from ojharness.suites.build.saving import save_counterexample, save_original
from ojharness.suites.run.failing_lines import may_show_line, with_failing_line


def result_of(
    setup: SearchSetup,
    submission: Source,
    state: SearchState,
    save: bool,
    otherwise: str,
    given: bytes = b"",
    **figures: Any,
) -> StressResult:
    """The record of a search, whose message is `otherwise` if it found nothing. This writes its files.

    `given` is an input that was judged outside the search, as the file of `shrink` is.
    """
    session, legality, best = setup.session, setup.legality, state.best
    session.diagnostics.extend(state.diagnostics)
    voucher = best.voucher(legality) if best else legality.voucher
    if best is None and not legality.can_vouch and state.makes_inputs:
        voucher = "generator"
    if best:
        is_cut = best.evidence.input != best.original
        if (
            is_cut
            and setup.inference
            and (rule := setup.inference.unenforced_rule_violated_by(best.evidence.input))
        ):
            session.note(f"the validator accepts this input, but every test keeps {rule}, and it does not")
        figures |= {
            "counterexample": _failure_of(best),
            "earlier": best.is_earlier,
            "minimal": best.is_minimal,
            "original_bytes": len(best.original),
            "origin": best.test.name if best.test else None,
            "shape": shape_of_counterexample(setup, best) or None,
        }
    if best and best.evidence.verdict != Verdict.CE:
        figures |= _write_files(setup, submission, best, save)
    assumes = _assumptions(setup, best) if best and voucher in GUESSES else []
    return StressResult(
        problem=setup.problem.id,
        isolation=session.isolation,
        submission=submission.path,
        message=best.evidence.message if best else otherwise,
        interrupted=state.was_interrupted,
        legality=voucher,
        unread=list(legality.unread),
        assumes=assumes,
        leads=[] if best else _leads(session, state),
        layout=_layout(setup) if voucher == "guessed" and (assumes or not best) else "",
        **ranges_of(setup, state, given),
        notes=session.notes,
        **figures,
    )


def with_line(
    result: StressResult,
    setup: SearchSetup,
    submission: Source,
    state: SearchState,
    meanwhile: Callable[[StressResult], None] | None,
) -> StressResult:
    """Add the failing line, if further builds may show one. `meanwhile` first gets the result without it."""
    best, session = state.best, setup.session
    if best is None or state.was_interrupted or not may_show_line(submission, best.evidence):
        return result
    if meanwhile:
        meanwhile(result)
    with state.outlasting_interrupt(setup, submission):
        test = setup.matchup(submission, stored=best.stored).programs.test
        best = replace(best, evidence=with_failing_line(session, submission, test, best.evidence))
    return replace(
        result, counterexample=_failure_of(best), interrupted=state.was_interrupted, notes=session.notes
    )


def _failure_of(best: Counterexample) -> Failure:
    if best.evidence.input != best.original:
        return best.evidence.as_failure()
    return replace(best.evidence, test=best.test.name if best.test else None).as_failure()


def _assumptions(setup: SearchSetup, best: Counterexample) -> list[str]:
    """What must be so for it to be legal. An input that was given to us, and not changed, assumes nothing."""
    is_as_given = not best.is_ours and best.evidence.input == best.original
    if is_as_given or not best.blames_submission:
        return []
    return setup.assumptions_of(best.evidence.input, is_new=best.test is None)


def _leads(session: Session, state: SearchState) -> list[Lead]:
    """The failures that were set aside, for a far-fetched assumption or for a sign of not being legal."""
    doubted = state.scheduler.tally.doubted.values() if state.scheduler else ()
    failures = [*state.leads, *((one.verdict, data, [one.assumption]) for one, data in doubted)]
    leads = []
    for verdict, data, assumes in failures:
        if len(data) <= READABLE_BYTES:
            leads.append(Lead(verdict=verdict, input=decode(data), assumes=assumes))
        else:
            leads.append(Lead(verdict=verdict, input="", file=in_cache(session, data), assumes=assumes))
    return leads


def _layout(setup: SearchSetup) -> str:
    if not (setup.inference and (draft := setup.inference.draft)):
        return ""
    from ojharness.inference.spec_text import layout_text

    return ("cases of " if draft.cases else "") + layout_text(draft)


def shape_of_counterexample(setup: SearchSetup, best: Counterexample) -> str:
    """Its sizes and shapes, where they explain it or it is too long to show."""
    found = best.evidence
    if not best.blames_submission or not (found.verdict == Verdict.TLE or is_too_long_to_show(found.input)):
        return ""
    from ojharness.commands.stress.describe import shape_of

    return shape_of(setup.contract_for(found.input), found.input, best.shaped)


def _write_files(setup: SearchSetup, submission: Source, best: Counterexample, save: bool) -> dict[str, Any]:
    """Save the counterexample on request, and keep in the cache what the report cannot show."""
    session, found, voucher = setup.session, best.evidence, best.voucher(setup.legality)
    saved, kept, original, write_errors = [], None, None, []
    keeps_original = setup.legality.is_guess and found.input != best.original and bool(best.original)
    try:
        if save:
            is_guess = voucher in GUESSES
            saved = save_counterexample(setup.problem, Path(submission.path).stem, found, is_guess=is_guess)
            original = save_original(saved[0], best.original) if keeps_original else None
    except UsageError as error:
        write_errors.append(str(error))
    if found.unanswered and setup.oracle:
        session.note(f"this input has no answer, since {found.unanswered}")
    if not saved and (is_too_long_to_show(found.input) or save or found.verdict == Verdict.JE):
        kept = in_cache(session, found.input)
    if keeps_original and not original:
        original = in_cache(session, best.original)
    return {"saved": saved, "kept": kept, "original": original, "write_errors": write_errors}


def in_cache(session: Session, data: bytes) -> str | None:
    """The path of a file in the cache that holds `data`, or None with a note."""
    try:
        return keep_input(data)
    except MachineFault as fault:
        session.note(f"the input is not kept in a file: {fault}")
        return None


def figures_of(tally: Tally, replays: Tally) -> dict[str, Any]:
    return {
        "files": tally.files,
        "cases": tally.cases,
        "seconds": round(tally.seconds, 3),
        "replayed": replays.files,
        "discarded": tally.discarded.total(),
        "discarded_by": dict(tally.discarded.most_common()),
        "distinct": tally.files,
        "largest_bytes": max(tally.largest_bytes, replays.largest_bytes),
        "largest_answered_bytes": max(tally.largest_answered_bytes, replays.largest_answered_bytes),
    }
