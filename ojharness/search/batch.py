"""The job of a search: make some files of a round, and try the submission against the oracle on each."""

import re
import time
from hashlib import blake2b

from ojharness.base.blobs import fingerprint
from ojharness.errors import JudgeFault, MachineFault
from ojharness.execution.streams import Output
from ojharness.judging.attempt import Attempt
from ojharness.judging.cases import count_cases, situations_in
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import Evidence
from ojharness.judging.legality import IllegalInput
from ojharness.judging.oracle import OracleFailed, OracleOverwhelmed
from ojharness.model import Verdict
from ojharness.search.cold_sample import ColdSample, cold_shares, needs_cold_run
from ojharness.search.differential import ENDINGS, DifferentialTest, ProgramPair
from ojharness.search.strategy import Answering, Excuse, Observation, Outcome, Proposal, Round
from ojharness.search.tally import SLOWEST_KEPT
from ojharness.suites.inputs.generators import GeneratedFile, Refused, Starved

_KEPT_BYTES = 600  # Of a file that a strategy wants to see.
_TINY_BYTES, _MOST_REMEMBERED = 200, 4000
_SLOWEST = "slowest times"  # A key of a worker's memo.
_QUICK_BYTES = 10_000  # On a smaller input, a right solution that takes long is stuck.


def try_batch(
    context: WorkerContext,
    batch: Round,
    pair: ProgramPair | None,
    most_bytes: float,
    seconds: float,
    sample: ColdSample | None = None,
) -> list[Observation]:
    """An observation for each of the leading numbers: up to one that ends the batch, or for `seconds`."""
    deadline = time.monotonic() + seconds
    differential = DifferentialTest(context, pair) if pair else None
    shares = cold_shares(differential.program) if differential else None
    observations = []
    known = context.memo.setdefault(("repeats", pair and fingerprint(pair.submission, pair.oracle)), {})
    for number in batch.numbers:
        observation = Observation(number, Outcome.SKIPPED)
        if proposal := batch.proposal(number):
            observation.is_sampled = bool(sample and shares and sample.includes(number, shares))
            _try_file(context, differential, proposal, most_bytes, observation, known)
            _remember(proposal, observation, known)
        observations.append(observation)
        if ends_batch(observation) or time.monotonic() > deadline:
            break
    return observations


def ends_batch(observation: Observation) -> bool:
    """Whether the files after it are likely not to be wanted."""
    return observation.evidence is not None or observation.outcome in (Outcome.NO_MORE, Outcome.STARVED)


def _remember(proposal: Proposal, seen: Observation, known: dict[bytes, Observation]) -> None:
    """Small changes of small inputs often give the same file again, and it need not be run again."""
    is_settled = seen.outcome in (Outcome.PASSED, Outcome.DISCARDED) and seen.digest and not seen.evidence
    if proposal.keeps_data and is_settled and seen.size <= _TINY_BYTES:
        known[seen.digest] = known.pop(seen.digest, seen)  # Those met last come last.
        if len(known) > _MOST_REMEMBERED:
            del known[next(iter(known))]


def _try_file(
    context: WorkerContext,
    differential: DifferentialTest | None,
    proposal: Proposal,
    most_bytes: float,
    seen: Observation,
    known: dict[bytes, Observation],
) -> None:
    data, legality, seen.is_blind = b"", proposal.legality, proposal.is_blind
    try:
        if (file := proposal.make(differential.context if differential else context)) is None:
            seen.outcome = Outcome.NO_MORE
            return
        data, seen.cases = file.data, file.cases
        seen.size, seen.digest = len(data), blake2b(data, digest_size=8).digest()
        seen.refusals, seen.refused_bytes = file.refusals, file.refused_bytes
        if len(data) > most_bytes or (proposal.shuns and proposal.shuns(data)):
            return
        if differential and data in differential.withheld:
            return
        if proposal.keeps_data and not seen.is_sampled and (earlier := known.get(seen.digest)):
            seen.outcome, seen.is_answered = earlier.outcome, earlier.is_answered
            seen.refuser, seen.reason = earlier.refuser, earlier.reason
            seen.data, seen.kind_of_answer = earlier.data, earlier.kind_of_answer
            return
        if proposal.is_blind and (
            objection := legality.validators_objection(context.warm(), data, hasty=True)
        ):
            raise Refused("the validator", objection.message)
        if differential is None:
            seen.outcome, seen.data = Outcome.MADE, data
        else:
            _judge_file(differential.like(proposal.test, data), proposal, file, seen)
        if seen.evidence or proposal.validate_always or differential is None:
            legality.require(context.warm() if proposal.test else context, data, proposal.maker)
    except Refused as refusal:
        seen.outcome = Outcome.DISCARDED if refusal.by else Outcome.SKIPPED
        seen.refuser, seen.reason = refusal.by, refusal.reason
    except Starved as error:
        seen.outcome, seen.reason = Outcome.STARVED, str(error)
    except JudgeFault as fault:
        seen.outcome = Outcome.ILLEGAL if isinstance(fault, IllegalInput) else Outcome.FAULT
        seen.evidence = Evidence.of_fault(fault, data)


def _judge_file(
    differential: DifferentialTest, proposal: Proposal, file: GeneratedFile, seen: Observation
) -> None:
    problem, data = differential.context.problem, file.data
    must_count = not (file.cases or proposal.test) and problem.input and problem.input.multi_case
    seen.cases = (count_cases(problem.input, data) if must_count and problem.input else file.cases) or 1
    if (attempt := _attempt(differential, proposal, file, seen)) is None:
        return
    seen.cpu_s, seen.is_answered, seen.has_run = attempt.stats.cpu_s, attempt.answer is not None, True
    if attempt.verdict == Verdict.AC and needs_cold_run(differential.program, attempt.stats, seen.is_sampled):
        differential = differential.cold()
        attempt = differential.judge(data, attempt.answer)
    if attempt.verdict == Verdict.JE and proposal.is_blind and proposal.legality.is_inferred:
        raise Refused("the right solutions", attempt.ruling.message)  # The checker doubts their answer.
    if attempt.verdict != Verdict.AC:
        from ojharness.judging.describe_failure import describe_failure

        if differential.only_timeouts and attempt.verdict != Verdict.TLE:
            return
        # The time limit may be provisional, so a timeout is disputed once that is settled.
        is_disputable = not proposal.test and attempt.verdict != Verdict.TLE
        if is_disputable and (dispute := differential.dispute(data, attempt.answer, attempt.verdict)):
            raise Refused("the right solutions", dispute)
        seen.outcome, seen.test, seen.shaped = Outcome.FAILED, proposal.test, proposal.shaped
        seen.evidence = describe_failure(differential.program, attempt, whole_input=True, drawn=False)
        return
    seen.outcome = Outcome.PASSED
    if proposal.keeps_data and len(data) <= _KEPT_BYTES:
        seen.data, seen.kind_of_answer = data, _kind_of(attempt.answer or Output())
    if differential.is_only_timed and _is_among_slowest(differential.context, seen.cpu_s):
        seen.data, seen.test, seen.shaped = data, proposal.test, proposal.shaped
    if proposal.count_situations and problem.rules:
        seen.situations = situations_in(problem, data)


def _is_among_slowest(context: WorkerContext, cpu_s: float) -> bool:
    """Of the files that this worker has tried. Only those are worth sending back."""
    context.memo[_SLOWEST] = times = sorted([*context.memo.get(_SLOWEST, ()), cpu_s])[-SLOWEST_KEPT:]
    return cpu_s >= times[0]


def _attempt(
    differential: DifferentialTest, proposal: Proposal, file: GeneratedFile, seen: Observation
) -> Attempt | None:
    """None if the judge's own side failed. On an input that we only guessed, that refuses the input."""
    is_guess = proposal.is_blind and proposal.legality.is_inferred
    answering = Answering.NEVER if differential.is_only_timed else proposal.answering
    try:
        if answering is not Answering.ALWAYS and is_guess and not differential.is_brute:
            # The right solution is quick on a legal input, and spares a timeout on one that is not.
            answer = differential.answer(file.data, hasty=True, is_tiny=len(file.data) < _QUICK_BYTES)
            return differential.judge(file.data, None if answering is Answering.NEVER else answer)
        if answering is not Answering.ALWAYS:
            return _submission_first(differential, file.data, answering, seen)
        hasty = file.cases > proposal.least_cases and differential.is_brute
        hasty |= is_guess and len(file.data) < _QUICK_BYTES
        answer = differential.answer(file.data, hasty=hasty) if file.answer is None else Output(file.answer)
        return differential.judge(file.data, answer)
    except JudgeFault as fault:
        is_overwhelmed = isinstance(fault, OracleOverwhelmed)
        if isinstance(fault, OracleOverwhelmed) and differential.excuses(fault):
            seen.has_run = True
            if (attempt := differential.judge(file.data, None)).verdict in ENDINGS:
                return attempt
        is_refusal = is_guess and not (is_overwhelmed and answering is Answering.ALWAYS)
        if is_refusal and not isinstance(fault, MachineFault):
            by = "the right solutions" if isinstance(fault, OracleFailed) else "the checker"
            raise Refused(by, str(fault)) from None
        seen.outcome = Outcome.TOO_MUCH_FOR_ORACLE if is_overwhelmed else Outcome.FAULT
        seen.evidence = Evidence.of_fault(fault, file.data)
        return None


def _submission_first(
    differential: DifferentialTest, data: bytes, answering: Answering, seen: Observation
) -> Attempt:
    attempt = differential.judge(data, None)
    if attempt.verdict != Verdict.AC or answering is Answering.NEVER:
        return attempt
    answer, fault = differential.answer_if_any(data, hasty=differential.is_brute)
    if fault:
        note = f"some outputs went unchecked, the first for an input of {len(data):,} bytes: {fault.briefly}"
        seen.excuse = Excuse(isinstance(fault, OracleOverwhelmed), note)
    return differential.with_answer(attempt, answer)


def _kind_of(answer: Output) -> bytes:
    """Its words, and how long its numbers are. 0, 1 and -1 are kinds of their own."""
    words = answer.read(40).split()[:2]
    return b" ".join(
        re.sub(rb"[0-9]{2,}|[2-9]", lambda number: b"#" * len(number[0]), word)[:12] for word in words
    )
