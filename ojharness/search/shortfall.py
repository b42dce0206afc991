"""What held a search back, and the refusal of one that tried nothing."""

from ojharness.base.text import clip, count_of
from ojharness.errors import UsageError
from ojharness.search.candidate import Outcome
from ojharness.search.counterexample import SearchState
from ojharness.search.jobs import RIGHT_SOLUTIONS
from ojharness.search.setup import SearchSetup
from ojharness.search.tally import Tally
from ojharness.search.tuning import TUNING
from ojharness.suites.inputs.generators import WHAT_TO_SUPPLY


def notes_on(setup: SearchSetup, state: SearchState) -> list[str]:
    """What held the search for new inputs back."""
    if (scheduler := state.scheduler) is None:
        return []
    tally = scheduler.tally
    notes = scheduler.oracle_limits.notes(setup.oracle.path) if setup.oracle else []
    notes += [f"some random draws were given up: {tally.starvation}"] if tally.starvation else []
    notes += [note for source in scheduler.sources for note in source.notes()]
    if setup.legality.validators and (reason := tally.reasons.get(RIGHT_SOLUTIONS)):
        notes.append(f"the right solutions fail or disagree on an input that the validator accepts: {reason}")
    elif (interactor := setup.problem.interactor) and (reason := tally.reasons.get(RIGHT_SOLUTIONS)):
        refused = count_of(tally.discarded[RIGHT_SOLUTIONS], "input")
        notes.append(
            f"{refused} could not be judged, and counted as illegal: {_in_brief(reason)}; "
            f"if it failed on what the program said, make {interactor.source.path} exit with 1 there"
        )
    if state.best:
        return notes + note_on_free_choice(setup)
    if state.untried_tests and not state.was_interrupted:
        untried = count_of(state.untried_tests, "largest test")
        notes.append(f"there was no time for the {untried}; `judge run` runs them all")
    if state.was_cut or scheduler.was_cut:
        notes.append("the time was up during a run, which was stopped and counts for nothing")
    if tally.largest_refused_bytes > 2 * tally.largest_case_bytes > 0:
        notes.append(
            f"the check refused all larger draws: it let cases of about {tally.largest_case_bytes:,} bytes "
            f"pass, and up to {tally.largest_refused_bytes:,} were drawn; write a generator for large ones"
        )
    is_narrow = tally.misses.total() > TUNING.many_repeats * tally.files
    if is_narrow and setup.legality.is_inferred and tally.discarded.total() > tally.files > 0:
        notes.append(
            f"most new inputs were refused, which left {count_of(tally.files, 'different file')}, so "
            "this search shows little; `judge infer` prints the contract to correct"
        )
    return notes


def _in_brief(message: str) -> str:
    """Its first line and its last, where a stack trace names the cause."""
    first, *rest = message.splitlines()
    return clip(" … ".join([first, *rest[-1:]]), 300)


def note_on_free_choice(setup: SearchSetup) -> list[str]:
    """For the report of a counterexample, which need not be the only kind of fault."""
    return [unchecked_outputs(setup)] if setup.problem.free_choice else []


def unchecked_outputs(setup: SearchSetup) -> str:
    """For the refusal to call a search clean, where several answers are right."""
    if setup.lacks_oracle:
        return f"no output was checked: {setup.why_no_answers}"
    return f"outputs were not fully checked, only for whether an answer exists: {setup.why_no_answers}"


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
    has_choice = needs_answers and bool(setup.problem.free_choice)
    how = "does not crash or time out on" if has_choice or replays.answered < replays.files else "passes"
    passed = f" (the submission {how} the {count_of(replays.files, 'stored test')} that it was run on)"
    passed = passed if replays.files else ""
    if state.bar:
        raise UsageError(f"no new input was judged{passed}: {state.bar}")
    if not state.makes_inputs:
        lacks = what_is_lacking(setup, needs_answers=needs_answers, lacks_inputs=bool(setup.obstacle))
        raise UsageError(lacks + passed)
    if not tally.files and tally.starvation:
        raise UsageError(tally.starvation)
    was_held_back = tally.discarded or tally.misses[Outcome.BEYOND_ORACLE]
    has_only_repeats = tally.spent and replays.answered and tally.misses[Outcome.REPEAT] and not was_held_back
    is_exhausted = state.scheduler.all_inputs or has_only_repeats
    if has_choice and (tally.files or is_exhausted):
        raise UsageError(f"{_no_crash_in(tally)}{passed}, but {unchecked_outputs(setup)}")
    if not tally.files and is_exhausted:
        return  # Every input that could be made is a stored test.
    if not tally.files:
        raise UsageError(f"no new input was judged{passed}: {_why_nothing_was_judged(setup, state, tally)}")
    if needs_answers and not tally.answered:
        lacks = what_is_lacking(setup, needs_answers=True, lacks_inputs=False)
        raise UsageError(
            f"{_no_crash_in(tally)}{passed}, but no output was checked: "
            + (lacks or "; ".join(notes_on(setup, state)))
        )


def _no_crash_in(tally: Tally) -> str:
    files = count_of(tally.files, "new file")
    return f"no crash or timeout showed in {files} of up to {tally.largest_bytes:,} bytes"


def _why_nothing_was_judged(setup: SearchSetup, state: SearchState, tally: Tally) -> str:
    if not tally.discarded and tally.misses[Outcome.REFUSED]:
        return "no legal input could be made; name a generator program"
    if not tally.discarded:
        return "; ".join(notes_on(setup, state)) or "the time was up; allow more with --time"
    [(refuser, count)] = tally.discarded.most_common(1)
    reason = clip(tally.reasons.get(refuser, ""), 300)
    return f"{refuser} refused {count_of(count, 'input')}{reason and ': '}{reason}; name a generator program"
