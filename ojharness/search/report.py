"""The result of `stress` or `shrink`: the counterexample with its files, and how far the search went."""

from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ojharness.base.atomic_files import keep_input
from ojharness.base.text import clip, count_of
from ojharness.errors import MachineFault, UsageError
from ojharness.model import Source, Verdict
from ojharness.results import SHOWN_BYTES, SHOWN_LINES, StressResult
from ojharness.search.candidate import Outcome
from ojharness.search.counterexample import Counterexample, SearchState
from ojharness.search.jobs import RIGHT_SOLUTIONS
from ojharness.search.saving import save_counterexample, save_original
from ojharness.search.setup import SearchSetup
from ojharness.search.tally import Tally
from ojharness.search.tuning import TUNING
from ojharness.session import Session
from ojharness.suites.inputs.generators import WHAT_TO_SUPPLY


def result_of(
    setup: SearchSetup, submission: Source, state: SearchState, save: bool, otherwise: str, **figures: Any
) -> StressResult:
    """The record of a search, whose message is `otherwise` if it found nothing. This writes its files."""
    session, legality, best = setup.session, setup.legality, state.best
    session.diagnostics.extend(state.diagnostics)
    voucher = best.voucher(legality) if best else legality.voucher
    if best is None and not legality.can_vouch and state.generators:
        voucher = "generator"
    if best:
        is_cut = best.evidence.input != best.original
        if (
            is_cut
            and setup.inference
            and (rule := setup.inference.unenforced_rule_violated_by(best.evidence.input))
        ):
            session.note(f"the validator accepts this input, but every test keeps {rule}, and it does not")
        origin = best.test.name if best.test else None
        figures |= {
            "counterexample": (best.evidence if is_cut else replace(best.evidence, test=origin)).as_failure(),
            "minimal": best.is_minimal,
            "original_bytes": len(best.original),
            "origin": origin,
            "shape": shape_of_counterexample(setup, best) or None,
        }
    if best and best.evidence.verdict != Verdict.CE:
        figures |= _write_files(setup, submission, best, save)
    return StressResult(
        problem=setup.problem.id,
        isolation=session.isolation,
        submission=submission.path,
        message=best.evidence.message if best else otherwise,
        interrupted=state.was_interrupted,
        legality=voucher,
        unread=list(legality.unread),
        assumes=legality.assumptions if voucher == "statement" else [],
        notes=session.notes,
        **figures,
    )


def shape_of_counterexample(setup: SearchSetup, best: Counterexample) -> str:
    """Its sizes and shapes, where they explain it or it is too long to show."""
    found = best.evidence
    if not best.blames_submission or not (found.verdict == Verdict.TLE or _is_long(found.input)):
        return ""
    from ojharness.search.describe import shape_of

    return shape_of(setup.legality.contract, found.input, best.shaped)


def _write_files(setup: SearchSetup, submission: Source, best: Counterexample, save: bool) -> dict[str, Any]:
    """Save the counterexample on request, and keep in the cache what the report cannot show."""
    session, found, voucher = setup.session, best.evidence, best.voucher(setup.legality)
    saved, kept, original, write_errors = [], None, None, []
    keeps_original = setup.legality.is_guess and found.input != best.original and bool(best.original)
    try:
        if save:
            is_guess = voucher in ("guessed", "statement")
            saved = save_counterexample(setup.problem, Path(submission.path).stem, found, is_guess=is_guess)
            original = save_original(saved[0], best.original) if keeps_original else None
    except UsageError as error:
        write_errors.append(str(error))
    if found.unanswered and setup.oracle:
        session.note(f"this input has no answer, since {found.unanswered}")
    if not saved and (_is_long(found.input) or save or found.verdict == Verdict.JE):
        kept = in_cache(session, found.input)
    if keeps_original and not original:
        original = in_cache(session, best.original)
    return {"saved": saved, "kept": kept, "original": original, "write_errors": write_errors}


def _is_long(data: bytes) -> bool:
    return len(data) > SHOWN_BYTES or data.count(b"\n") > SHOWN_LINES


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


def notes_on(setup: SearchSetup, state: SearchState) -> list[str]:
    """What held the search for new inputs back."""
    if (scheduler := state.scheduler) is None:
        return []
    tally = scheduler.tally
    notes = scheduler.oracle_limits.notes(setup.oracle.path) if setup.oracle else []
    notes += [f"random draws were given up: {tally.starvation}"] if tally.starvation else []
    notes += [note for source in scheduler.sources for note in source.notes()]
    if setup.legality.validators and (reason := tally.reasons.get(RIGHT_SOLUTIONS)):
        notes.append(f"the right solutions fail or disagree on an input that the validator accepts: {reason}")
    if state.best:
        return notes
    if state.untried_tests and not state.was_interrupted:
        untried = count_of(state.untried_tests, "largest test")
        notes.append(f"there was no time for the {untried}; `judge run` runs them all")
    if tally.largest_refused_bytes > 2 * tally.largest_case_bytes > 0:
        notes.append(
            f"the check refused all larger draws: it let cases of about {tally.largest_case_bytes:,} bytes "
            f"pass, and up to {tally.largest_refused_bytes:,} were drawn; write a generator for large ones"
        )
    is_narrow = tally.misses[Outcome.REPEAT] > TUNING.checked_files * tally.files
    if is_narrow and setup.legality.is_inferred and tally.discarded.total() > tally.files > 0:
        notes.append(
            f"most new inputs were refused, which left {count_of(tally.files, 'different file')}, so "
            "this search shows little; `judge infer` prints the contract to correct"
        )
    return notes


def what_is_lacking(setup: SearchSetup, *, needs_answers: bool, lacks_inputs: bool) -> str:
    """What the user must supply before new inputs can be tried."""
    problem, lacks = setup.problem, []
    if setup.lacks_oracle and needs_answers:
        lacks.append(setup.why_no_answers)
    if lacks_inputs and (problem.is_package or problem.prose) and problem.test_faults:
        lacks.append(problem.test_faults[0])
    elif lacks_inputs:
        cause = setup.obstacle or "it has no test to learn them from"
        lacks.append(f"{problem.id} has no way to make inputs, since {cause}: {WHAT_TO_SUPPLY}")
    return "; and ".join(lacks)


def require_a_search(setup: SearchSetup, state: SearchState, *, needs_answers: bool = True) -> None:
    """Raise UsageError for a search that judged no new file. It must not pass for one that found nothing."""
    assert state.scheduler
    tally, replays = state.scheduler.tally, state.replays
    how = "does not crash or time out on" if replays.answered < replays.files else "passes"
    passed = f" (the submission {how} the {count_of(replays.files, 'stored test')} that it was run on)"
    passed = passed if replays.files else ""
    if not state.generators:
        lacks = what_is_lacking(setup, needs_answers=needs_answers, lacks_inputs=bool(setup.obstacle))
        raise UsageError(lacks + passed)
    if not tally.files and tally.starvation:
        raise UsageError(tally.starvation)
    if not tally.files and replays.answered and set(tally.misses) == {Outcome.REPEAT}:
        return  # Every input that could be made is a stored test.
    if not tally.files:
        raise UsageError(f"no new input was judged{passed}: {_why_nothing_was_judged(setup, state, tally)}")
    if needs_answers and not tally.answered:
        lacks = what_is_lacking(setup, needs_answers=True, lacks_inputs=False)
        raise UsageError(
            f"no crash or timeout showed in {count_of(tally.files, 'new file')} of up to "
            f"{tally.largest_bytes:,} bytes{passed}, but no output was checked: "
            + (lacks or "; ".join(notes_on(setup, state)))
        )


def _why_nothing_was_judged(setup: SearchSetup, state: SearchState, tally: Tally) -> str:
    if not tally.discarded:
        return "; ".join(notes_on(setup, state)) or "the time was up; allow more with --time"
    [(refuser, count)] = tally.discarded.most_common(1)
    reason = clip(tally.reasons.get(refuser, ""), 300)
    return f"{refuser} refused {count_of(count, 'input')}{reason and ': '}{reason}; name a generator program"
