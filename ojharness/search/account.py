"""How far a search went, and what held it back."""

from typing import Any

from ojharness.base.text import clip, count_of
from ojharness.search.grounds import Grounds
from ojharness.search.stages import Stages

_FEW_DISTINCT = 10  # A generator with fewer than one different file in so many repeats itself.
_ENOUGH_FILES = 30


def figures_of(stages: Stages) -> dict[str, Any]:
    tally, replays = stages.tally, stages.replaying.tally
    return {
        "files": tally.files,
        "cases": tally.cases,
        "seconds": round(tally.seconds, 3),
        "replayed": replays.files,
        "discarded": tally.discarded.total(),
        "discarded_by": dict(tally.discarded.most_common()),
        "distinct": len(tally.digests),
        "largest_bytes": max(tally.largest_bytes, replays.largest_bytes),
        "largest_answered_bytes": max(tally.largest_answered_bytes, replays.largest_answered_bytes),
    }


def notes_on(stages: Stages, grounds: Grounds, *, found: bool) -> list[str]:
    tally = stages.tally
    notes = [note for one in (stages.replay, stages.draws, stages.shapes) if one for note in one.notes()]
    if grounds.legality.validators and (reason := tally.reasons.get("the right solutions")):
        notes.append(f"the right solutions fail or disagree on an input that the validator accepts: {reason}")
    if found:
        return notes
    if untried := len(stages.replay.tests) - stages.replaying.tally.proposed:
        notes.append(
            f"there was no time for the {count_of(untried, 'largest test')}; `judge run` runs them all"
        )
    if tally.largest_refused_bytes > 2 * tally.largest_case_bytes > 0:
        notes.append(
            f"the check refused all larger draws: it let cases of about {tally.largest_case_bytes:,} bytes "
            f"pass, and up to {tally.largest_refused_bytes:,} were drawn; write a generator for large ones"
        )
    calls = stages.schedule.calls if stages.schedule else ()
    repeats = tally.files >= _ENOUGH_FILES and len(tally.digests) < tally.files / _FEW_DISTINCT
    if repeats and len(tally.digests) > 1 and all(call.program for call in calls):
        notes.append(
            f"{calls[0].name} repeats itself: {len(tally.digests):,} of its {tally.files:,} files differ; "
            "it should take its seed from its first argument, and not from the clock"
        )
    elif repeats and grounds.legality.is_inferred and tally.discarded.total() > tally.files:
        notes.append(
            f"most new inputs were refused, which left {count_of(len(tally.digests), 'different file')}, so "
            "this search shows little; `judge infer` prints the contract to correct"
        )
    return notes


def why_nothing_was_judged(stages: Stages) -> str:
    tally = stages.tally
    if tally.discarded:
        [(refuser, count)] = tally.discarded.most_common(1)
        reason = clip(tally.reasons.get(refuser, ""), 300)
        return (
            f"{refuser} refused {count_of(count, 'input')}{reason and ': '}{reason}; name a generator program"
        )
    return (
        "; ".join(stages.draws.notes() if stages.draws else ()) or "the time was up; allow more with --time"
    )
