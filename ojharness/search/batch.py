"""The job of a search: make a run of files, and play the submission against the oracle on each."""

import time
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct, field

from ojharness.base.blobs import Blob
from ojharness.errors import JudgeFault
from ojharness.generation.generators import GeneratedFile
from ojharness.generation.make_file import make_file
from ojharness.judging.cases import cases_in, situations_in
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import IllegalInput
from ojharness.judging.oracle import OracleOverwhelmed
from ojharness.model import Verdict
from ojharness.results import Failure
from ojharness.search.differential import DifferentialTest, ProgramPair, judge_error
from ojharness.search.size_schedule import OracleLimit, SizeSchedule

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
    context: WorkerContext,
    pair: ProgramPair,
    schedule: SizeSchedule,
    indices: range,
    ceilings: Sequence[OracleLimit],
    most_bytes: float,
    seconds: float,
) -> Trial:
    """Stops at the first lead, or once `seconds` have passed. Files over `most_bytes` are passed over."""
    differential, trial = DifferentialTest(context, pair), Trial(indices.start, indices.start)
    deadline = time.monotonic() + seconds
    for index in indices:
        step, seed = schedule.step(index)
        call, trial.stop = schedule.calls[step.call], index + 1
        most_cases = min((ceiling.cases for ceiling in ceilings if ceiling.covers(step)), default=None)
        if most_cases == 0:
            continue
        file, illegal = None, False
        try:
            file = make_file(differential.context, call, seed, index, schedule.scale(step, most_cases))
            if file is None:
                trial.exhausted = True
                break
            turn = index // len(schedule.calls)
            if turn < FIRST_FILES:
                trial.digests.append((step.call, Blob.of(file.data).digest))
            # The rest are validated only if they fail, which is when it matters.
            sample = turn < 2 or turn % _SITUATIONS_EVERY == 0
            can_thin = file.cases > schedule.least_cases and not call.finite
            failure = (
                _play(differential, file, trial, sample, can_thin) if len(file.data) <= most_bytes else None
            )
            if failure or turn < (FIRST_FILES if call.program else 1):
                call.legality.require(context, file.data, call.title)
        except JudgeFault as fault:
            failure, trial.overwhelmed = judge_error(str(fault), file.data if file else b""), 0
            illegal = isinstance(fault, IllegalInput)
        if failure:
            trial.lead = Lead(index, file.data if file else b"", failure, illegal)
        if failure or time.monotonic() > deadline:
            break
    return trial


def _play(
    differential: DifferentialTest, file: GeneratedFile, trial: Trial, sample: bool, can_thin: bool
) -> Failure | None:
    problem = differential.context.problem
    cases = file.cases or len(
        cases_in(problem, file.data) if problem.input and problem.input.multi_case else ()
    )
    try:
        attempt = differential.judge(file.data, differential.answer(file.data, hasty=can_thin))
    except JudgeFault as fault:
        trial.overwhelmed = cases or 1 if isinstance(fault, OracleOverwhelmed) else 0
        return judge_error(str(fault), file.data)
    trial.files += 1
    trial.cases += cases or 1
    if attempt.verdict != Verdict.AC:
        from ojharness.judging.evidence import describe_failure

        return describe_failure(differential.program, attempt, whole_input=True, drawn=False)
    if sample and problem.rules:
        trial.situations.update(situations_in(problem, cases_in(problem, file.data)))
    return None
