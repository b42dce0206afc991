"""The record of `harden`."""

from collections.abc import Sequence

from msgspec.structs import replace

from ojharness.base.atomic_files import keep_input
from ojharness.base.text import decode
from ojharness.commands.harden.entrants import Entrant
from ojharness.commands.harden.hardener import Disputed, Hardener, Hardening
from ojharness.judging.cases import cases_in, describe_cases
from ojharness.model import Problem, Verdict
from ojharness.results import (
    GUESSES,
    SHOWN_BYTES,
    Dispute,
    HardenedProgram,
    NewTest,
    is_too_long_to_show,
    judge_errors,
)
from ojharness.suites.run.progress import headline

_DRAWN_BYTES = 4 * SHOWN_BYTES


def programs_of(entrants: Sequence[Entrant], hardener: Hardener) -> list[HardenedProgram]:
    return [_program(one, hardener) for one in entrants]


def _program(entrant: Entrant, hardener: Hardener) -> HardenedProgram:
    before, after = entrant.before, entrant.latest
    row = HardenedProgram(path=entrant.path, outcome="skipped", diff=entrant.diff, tried=entrant.tried)
    if entrant.diff and not entrant.solution:
        return replace(row, outcome="caught")
    if before is None or after is None:
        return replace(row, message=entrant.message or "the command was interrupted first")
    if errors := judge_errors(before):
        return replace(row, verdict=Verdict.JE, message=errors[0])
    row = replace(row, verdict=before.verdict, score=before.score)
    for index, new in enumerate(hardener.new):
        if evidence := new.kills.get(entrant):
            row = replace(row, outcome="broken", killed_by=index, message=headline(evidence.as_failure()))
            if after is before:  # It was interrupted.
                return replace(row, new_verdict=evidence.verdict)
            return replace(row, new_verdict=after.verdict, new_score=after.score)
    row = replace(row, new_verdict=after.verdict, new_score=after.score)
    if before.failure:
        test = f"{before.failure.test}: " if before.failure.test else ""
        return replace(row, outcome="caught", message=test + before.message)
    if any(entrant in one.programs for one in hardener.disputed):
        return replace(row, outcome="survived", message="it differs from the reference, which is suspect")
    return replace(row, outcome="survived", message="it gives the answers" * (entrant in hardener.oracles))


def test_of(problem: Problem, new: Hardening) -> NewTest:
    """An input that is not saved is kept in the cache, if it is long or its legality is a guess."""
    data, is_guess = new.test.input.read(), new.legality in GUESSES
    return NewTest(
        input=decode(data),
        answer=decode(new.test.answer.read()) if new.test.answer else None,
        kills=[entrant.path for entrant in new.kills],
        saved=new.saved,
        kept=keep_input(data) if not new.saved and (is_guess or is_too_long_to_show(data)) else None,
        group=new.scope.name,
        drawings=describe_cases(problem, "draw", cases_in(problem, data)) if len(data) < _DRAWN_BYTES else [],
        legality=new.legality,
        assumes=new.assumes,
        unread=new.unread,
    )


def dispute_of(disputed: Disputed) -> Dispute:
    data = disputed.evidence.input
    return Dispute(
        reference=disputed.reference,
        programs=[entrant.path for entrant in disputed.programs],
        counterexample=disputed.evidence.as_failure(),
        kept=keep_input(data) if is_too_long_to_show(data) else None,
    )
