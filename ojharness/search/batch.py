"""The job of a search: make some files of a round, and try the submission against the oracle on each."""

import time
from hashlib import blake2b

from ojharness.errors import JudgeFault
from ojharness.execution.streams import Output
from ojharness.generation.generators import GeneratedFile
from ojharness.judging.cases import cases_in, situations_in
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import Evidence
from ojharness.judging.legality import IllegalInput
from ojharness.judging.oracle import OracleOverwhelmed
from ojharness.model import Verdict
from ojharness.search.differential import DifferentialTest, ProgramPair
from ojharness.search.strategy import Observation, Outcome, Proposal, Round


def try_batch(
    context: WorkerContext, batch: Round, pair: ProgramPair | None, most_bytes: float, seconds: float
) -> list[Observation]:
    """An observation for each of the leading numbers: up to one that ends the batch, or for `seconds`."""
    deadline = time.monotonic() + seconds
    differential = DifferentialTest(context, pair) if pair else None
    observations = []
    for number in batch.numbers:
        observation = Observation(number, Outcome.SKIPPED)
        if proposal := batch.proposal(number):
            _try_file(context, differential, proposal, most_bytes, observation)
        observations.append(observation)
        if ends_batch(observation) or time.monotonic() > deadline:
            break
    return observations


def ends_batch(observation: Observation) -> bool:
    """Whether the files after it are likely not to be wanted."""
    return observation.evidence is not None or observation.outcome is Outcome.NO_MORE


def _try_file(
    context: WorkerContext,
    differential: DifferentialTest | None,
    proposal: Proposal,
    most_bytes: float,
    seen: Observation,
) -> None:
    data = b""
    try:
        if (file := proposal.make(differential.context if differential else context)) is None:
            seen.outcome = Outcome.NO_MORE
            return
        data = file.data
        seen.size, seen.digest = len(data), blake2b(data, digest_size=8).digest()
        if differential is None:
            seen.outcome, seen.data = Outcome.MADE, data
        elif len(data) <= most_bytes:
            _judge_file(differential, proposal, file, seen)
        if seen.evidence or proposal.validate_always or differential is None:
            proposal.legality.require(context, data, proposal.maker)
    except JudgeFault as fault:
        seen.outcome = Outcome.ILLEGAL if isinstance(fault, IllegalInput) else Outcome.FAULT
        seen.evidence = Evidence.of_fault(fault, data)


def _judge_file(
    differential: DifferentialTest, proposal: Proposal, file: GeneratedFile, seen: Observation
) -> None:
    problem, data = differential.context.problem, file.data
    must_count = not file.cases and problem.input is not None and problem.input.multi_case
    seen.cases = (len(cases_in(problem, data)) if must_count else file.cases) or 1
    try:
        hasty = file.cases > proposal.least_cases
        answer = differential.answer(data, hasty=hasty) if file.answer is None else Output(file.answer)
        attempt = differential.judge(data, answer)
    except JudgeFault as fault:
        seen.outcome = Outcome.TOO_MUCH_FOR_ORACLE if isinstance(fault, OracleOverwhelmed) else Outcome.FAULT
        seen.evidence = Evidence.of_fault(fault, data)
        return
    seen.cpu_s = attempt.stats.cpu_s
    if attempt.verdict != Verdict.AC:
        from ojharness.judging.describe_failure import describe_failure

        seen.outcome = Outcome.FAILED
        seen.evidence = describe_failure(differential.program, attempt, whole_input=True, drawn=False)
        return
    seen.outcome = Outcome.PASSED
    if proposal.count_situations and problem.rules:
        seen.situations = situations_in(problem, cases_in(problem, data))
