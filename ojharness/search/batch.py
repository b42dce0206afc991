"""The job of a search: make a run of files, and play the submission against the oracle on each."""

import time
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct, field

from ojharness.base.blobs import Blob
from ojharness.errors import JudgeFault
from ojharness.generation.make_file import IllegalInput, Made, make_file, require_legal
from ojharness.judging.cases import cases_in, situations_in
from ojharness.judging.context import Bench
from ojharness.judging.oracle import OracleOverwhelmed
from ojharness.model import Verdict
from ojharness.results import Failure
from ojharness.search.differential import Duel, Pairing, judges_fault
from ojharness.search.size_schedule import Ceiling, Schedule

FIRST_FILES = 8  # Of each recipe: these are validated, and compared to see that the seed matters.
_SITUATIONS_EVERY = 32  # Naming a case's situations costs more than judging it, so later files are sampled.


class Lead(Struct, frozen=True):
    """A file on which the submission, or the judge's own side, failed."""

    index: int
    data: bytes
    failure: Failure
    illegal: bool = False


class Trial(Struct):
    start: int
    stop: int  # The first file that it did not deal with.
    files: int = 0
    cases: int = 0
    situations: Counter[str] = field(default_factory=Counter)
    digests: list[tuple[int, str]] = field(default_factory=list)  # By recipe.
    lead: Lead | None = None
    overwhelmed: int = 0  # The lead's cases, if all that failed is that they were too much for the oracle.
    exhausted: bool = False


def try_files(
    bench: Bench,
    pairing: Pairing,
    schedule: Schedule,
    indices: range,
    ceilings: Sequence[Ceiling],
    most_bytes: float,
    seconds: float,
) -> Trial:
    """Stops at the first lead, or once `seconds` have passed. Files over `most_bytes` are passed over."""
    duel, trial = Duel(bench, pairing), Trial(indices.start, indices.start)
    deadline = time.monotonic() + seconds
    for index in indices:
        rung, seed = schedule.rung(index)
        recipe, trial.stop = schedule.recipes[rung.recipe], index + 1
        most_cases = min((ceiling.cases for ceiling in ceilings if ceiling.covers(rung)), default=None)
        if most_cases == 0:
            continue
        made, illegal = None, False
        try:
            made = make_file(bench, recipe, seed, index, schedule.scale(rung, most_cases), warm=pairing.warm)
            if made is None:
                trial.exhausted = True
                break
            turn = index // len(schedule.recipes)
            if turn < FIRST_FILES:
                trial.digests.append((rung.recipe, Blob.of(made.data).digest))
            # The rest are validated only if they fail, which is when it matters.
            sample = turn < 2 or turn % _SITUATIONS_EVERY == 0
            can_thin = len(made.cases) > schedule.least_cases and not recipe.finite
            failure = _play(duel, made, trial, sample, can_thin) if len(made.data) <= most_bytes else None
            if failure or turn < (FIRST_FILES if recipe.program else 1):
                require_legal(bench, recipe, made.data)
        except JudgeFault as fault:
            failure, trial.overwhelmed = judges_fault(str(fault), made.data if made else b""), 0
            illegal = isinstance(fault, IllegalInput)
        if failure:
            trial.lead = Lead(index, made.data if made else b"", failure, illegal)
        if failure or time.monotonic() > deadline:
            break
    return trial


def _play(duel: Duel, made: Made, trial: Trial, sample: bool, can_thin: bool) -> Failure | None:
    problem = duel.bench.problem
    cases = made.cases or (cases_in(problem, made.data) if problem.input and problem.input.multi_case else ())
    try:
        attempt = duel.judge(made.data, duel.answer(made.data, hasty=can_thin))
    except JudgeFault as fault:
        trial.overwhelmed = len(cases) or 1 if isinstance(fault, OracleOverwhelmed) else 0
        return judges_fault(str(fault), made.data)
    trial.files += 1
    trial.cases += len(cases) or 1
    if attempt.verdict != Verdict.AC:
        from ojharness.judging.evidence import describe_failure

        return describe_failure(duel.referee, attempt, whole_input=True, drawn=False)
    if sample and problem.rules:
        trial.situations.update(situations_in(problem, cases_in(problem, made.data)))
    return None
