"""The two jobs that workers do for a search: make some inputs, and try the submission on some."""

import time
from collections import deque
from collections.abc import Sequence
from itertools import islice

from ojharness.errors import JudgeFault, MachineFault
from ojharness.execution.streams import Output
from ojharness.judging.attempt import Attempt
from ojharness.judging.cases import count_cases, situations_in
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import KEPT_BYTES, Evidence
from ojharness.judging.legality import IllegalInput
from ojharness.judging.oracle import OracleFailed, OracleOverwhelmed
from ojharness.model import Verdict
from ojharness.search.candidate import VALIDATOR, Make, Observation, Origin, Outcome
from ojharness.search.cold_sample import cold_shares, is_sampled, needs_cold_run
from ojharness.search.differential import ENDINGS, DifferentialTest
from ojharness.search.matchup import Matchup
from ojharness.search.tuning import TUNING
from ojharness.suites.inputs.generators import DrawTooSlow, Refused, Starved
from ojharness.suites.inputs.measuring import is_worth_reading, spans_of_text

RIGHT_SOLUTIONS = "the right solutions"
CROSS_CHECKS = "the cross-checks"


def ends_batch(seen: Observation) -> bool:
    """Whether the candidates after this one may no longer be wanted, once the scheduler has seen it."""
    is_end = seen.outcome in (Outcome.NO_MORE, Outcome.STARVED)
    return is_end or seen.evidence is not None or seen.overwhelmed_oracle


def make_inputs(
    context: WorkerContext, makes: Sequence[Make], matchup: Matchup | None, seconds: float
) -> list[Observation]:
    """Make the leading inputs: up to one that ends the batch, or for `seconds`."""
    deadline, made = time.monotonic() + seconds, []
    context = context.warm() if matchup and matchup.trust.warm else context
    for make in makes:
        started, busy_s = time.monotonic(), time.process_time()
        made.append(seen := _made(context, make))
        seen.wall_s, seen.busy_s = time.monotonic() - started, time.process_time() - busy_s
        if matchup and seen.outcome is Outcome.PENDING and seen.data in matchup.goal.withheld:
            seen.outcome = Outcome.UNWANTED
        if ends_batch(seen) or time.monotonic() > deadline:
            break
    return made


def _made(context: WorkerContext, make: Make) -> Observation:
    try:
        file = make(context)
    except Refused as refusal:
        return Observation(Outcome.REFUSED, refuser=refusal.by, reason=refusal.reason)
    except (Starved, DrawTooSlow) as error:
        return Observation(Outcome.STARVED, reason=str(error))
    except JudgeFault as fault:
        return Observation(Outcome.FAULT, evidence=Evidence.of_fault(fault, b""))
    if file is None:
        return Observation(Outcome.NO_MORE)
    cases, contract = file.cases, context.problem.input
    if not cases and contract and contract.multi_case:
        cases = count_cases(contract, file.data)
    return Observation(
        data=file.data,
        cases=cases or 1,
        answer=file.answer,
        refusals=file.refusals,
        refused_bytes=file.refused_bytes,
        spans=file.spans,
        sequels=file.sequels,
        extra_runs=file.extra_runs,
    )


def try_inputs(
    context: WorkerContext,
    inputs: Sequence[tuple[int, Origin, Observation]],
    matchup: Matchup | None,
    seconds: float,
) -> list[Observation]:
    """Complete the leading observations, each given with its place in the search, and drop their data.

    Without a matchup, the inputs are only validated.
    """
    deadline, tried = time.monotonic() + seconds, []
    differential = DifferentialTest(context, matchup) if matchup else None
    shares = cold_shares(differential.program) if differential else None
    in_sample = [shares is not None and is_sampled(place, shares) for place, _, _ in inputs]
    plain = deque[Observation]()  # Those that a series of runs may settle.
    if differential and differential.runs_in_series:
        plain += (
            seen
            for (_, origin, seen), is_in in zip(inputs, in_sample, strict=True)
            if not is_in and _is_plain(origin, seen)
        )
    for (place, origin, seen), is_in_sample in zip(inputs, in_sample, strict=True):
        if differential and plain and plain[0] is seen:
            _pass_agreed(differential, plain)
        if seen.outcome is Outcome.PENDING:
            started = time.monotonic()
            _try_input(context, differential, origin, seen, is_in_sample)
            seen.wall_s += time.monotonic() - started
        if matchup and seen.spans is None and seen.was_judged:
            _measure(origin, matchup, seen, place)
        seen.data = b""  # The scheduler still has it.
        tried.append(seen)
        if ends_batch(seen) or time.monotonic() > deadline:
            break
    return tried


def _is_plain(origin: Origin, seen: Observation) -> bool:
    """Whether nothing is wanted of an input but that both programs agree on it."""
    needs_validators = origin.is_ours and origin.legality.validators and not seen.skips_validators
    is_special = origin.test or origin.validates_all or origin.counts_situations or seen.skips_oracle
    return (
        not (needs_validators or is_special) and seen.answer is None and len(seen.data) <= TUNING.large_bytes
    )


def _pass_agreed(differential: DifferentialTest, waiting: deque[Observation]) -> None:
    """Take at least one input off the queue, and pass those of them on which the programs agree."""
    started = time.monotonic()
    agreements = differential.agreements([seen.data for seen in islice(waiting, TUNING.series_files)])
    programs_s = sum(one.submissions_s + one.oracles_s for one in agreements if one)
    other_s = max(time.monotonic() - started - programs_s, 0) / max(len(agreements), 1)
    for agreed in agreements or [None]:
        seen = waiting.popleft()
        seen.wall_s += other_s
        if agreed:
            seen.outcome, seen.answer = Outcome.PASSED, agreed.output[:KEPT_BYTES]
            seen.cpu_s, both_s = agreed.submissions_s, agreed.submissions_s + agreed.oracles_s
            seen.wall_s, seen.busy_s = seen.wall_s + both_s, seen.busy_s + both_s


def _measure(origin: Origin, matchup: Matchup, seen: Observation, place: int) -> None:
    """Read an input whose maker had no cases in hand. A stored test knows nothing of an inferred contract."""
    contract = origin.legality.contract or matchup.trust.legality.contract
    if contract and is_worth_reading(seen.data, place, is_stored=origin.test is not None):
        seen.spans = spans_of_text(contract, seen.data)


def _try_input(
    context: WorkerContext,
    differential: DifferentialTest | None,
    origin: Origin,
    seen: Observation,
    is_in_sample: bool,
) -> None:
    legality = origin.legality
    try:
        if not seen.skips_validators:
            _ask_validators(context, origin, seen)
        try:
            if differential and differential.goal.only_answers:
                _answer(differential, origin, seen)
            elif differential:
                _judge(differential.on_test(origin.test, seen.data), origin, seen, is_in_sample)
            else:
                seen.outcome = Outcome.MADE
        finally:
            if seen.skips_validators and (seen.outcome is not Outcome.PASSED or seen.reason):
                _ask_validators(context, origin, seen)
        if seen.evidence or origin.validates_all or not differential:
            legality.require(context.warm() if origin.test else context, seen.data, origin.title)
    except Refused as refusal:
        seen.outcome, seen.refuser, seen.reason = Outcome.REFUSED, refusal.by, refusal.reason
    except JudgeFault as fault:
        seen.outcome = Outcome.ILLEGAL if isinstance(fault, IllegalInput) else Outcome.FAULT
        seen.evidence, seen.overwhelmed_oracle = Evidence.of_fault(fault, seen.data), False


def _ask_validators(context: WorkerContext, origin: Origin, seen: Observation) -> None:
    """Raise Refused for an input of ours that they refuse. Its runs then count for nothing."""
    if not (origin.is_ours and origin.legality.validators):
        return
    if objection := origin.legality.validators_objection(context.warm(), seen.data, hasty=True):
        seen.forget_run()
        raise Refused(VALIDATOR, objection.message)


def _answer(differential: DifferentialTest, origin: Origin, seen: Observation) -> None:
    """Have the oracle alone run. The answer is kept whole."""
    is_tiny = origin.is_guess and len(seen.data) < TUNING.quick_bytes
    try:
        answer = differential.answer(
            seen.data, hasty=origin.is_guess or differential.trust.is_brute, is_tiny=is_tiny
        )
    except JudgeFault as fault:
        _record_fault(differential, origin, seen, fault)
        return
    assert answer is not None
    seen.outcome, seen.answer = Outcome.PASSED, answer.read()
    seen.cpu_s = differential.oracle.latest_s if differential.oracle else 0.0
    seen.busy_s += seen.cpu_s


def _judge(differential: DifferentialTest, origin: Origin, seen: Observation, is_in_sample: bool) -> None:
    try:
        attempt = _attempt(differential, origin, seen)
    except JudgeFault as fault:
        if (ending := _despite_fault(differential, origin, seen, fault)) is None:
            return
        attempt = ending
    seen.cpu_s = attempt.stats.cpu_s
    seen.busy_s += seen.cpu_s + (differential.oracle.latest_s if differential.oracle else 0)
    seen.answer = None if attempt.answer is None else attempt.answer.read(KEPT_BYTES)
    if attempt.verdict == Verdict.AC and needs_cold_run(differential.program, attempt.stats, is_in_sample):
        differential = differential.cold()
        attempt = differential.judge(seen.data, attempt.answer)
    if attempt.verdict == Verdict.JE and origin.is_guess:
        raise Refused(RIGHT_SOLUTIONS, attempt.ruling.message)  # The checker doubts their answer.
    if attempt.verdict == Verdict.AC:
        seen.outcome = Outcome.PASSED
        if origin.counts_situations and differential.context.problem.rules:
            seen.situations = situations_in(differential.context.problem, seen.data)
    elif differential.goal.only_timeouts and attempt.verdict != Verdict.TLE:
        seen.outcome = Outcome.UNWANTED
    else:
        _record_failure(differential, origin, seen, attempt)


def _attempt(differential: DifferentialTest, origin: Origin, seen: Observation) -> Attempt:
    """Run both programs, in the order that costs least. Raises JudgeFault if the oracle had to answer."""
    data, is_brute = seen.data, differential.trust.is_brute
    is_tiny_guess = origin.is_guess and len(data) < TUNING.quick_bytes
    if seen.answer is not None:
        return differential.judge(data, Output(seen.answer))
    if origin.needs_answer and not differential.goal.is_slowest:
        has_spare_cases = is_brute and seen.cases > origin.least_cases
        hasty = is_tiny_guess or has_spare_cases or differential.trust.needs_oracle
        return differential.judge(data, differential.answer(data, hasty=hasty))
    if origin.is_guess and differential.trust.expects_quick_oracle:
        # The right solution is quick on a legal input, and spares a timeout on one that is not.
        answer = differential.answer(data, hasty=True, is_tiny=is_tiny_guess)
        return differential.judge(data, None if differential.goal.is_slowest else answer)
    attempt = differential.judge(data, None)
    if attempt.verdict != Verdict.AC or seen.skips_oracle or differential.goal.is_slowest:
        return attempt
    answer, excused = differential.answer_if_any(data, hasty=is_brute)
    if excused:
        seen.reason, seen.overwhelmed_oracle = excused.briefly, isinstance(excused, OracleOverwhelmed)
    return differential.with_answer(attempt, answer)


def _despite_fault(
    differential: DifferentialTest, origin: Origin, seen: Observation, fault: JudgeFault
) -> Attempt | None:
    """Where the judge's own side failed: the submission's crash or timeout, if that counts all the same.

    Otherwise the fault is recorded.
    """
    if isinstance(fault, OracleOverwhelmed) and differential.excuses(fault):
        attempt = differential.judge(seen.data, None)
        seen.cpu_s = attempt.stats.cpu_s
        if attempt.verdict in ENDINGS:
            return attempt
    _record_fault(differential, origin, seen, fault)
    return None


def _record_fault(
    differential: DifferentialTest, origin: Origin, seen: Observation, fault: JudgeFault
) -> None:
    """On an input whose legality is a guess, a fault of the judge's own side refuses the input."""
    is_too_much = isinstance(fault, OracleOverwhelmed)
    shows_limit = is_too_much and origin.needs_answer and not differential.goal.is_slowest
    if origin.is_guess and not (shows_limit or isinstance(fault, MachineFault)):
        raise Refused(RIGHT_SOLUTIONS if isinstance(fault, OracleFailed) else "the checker", str(fault))
    seen.outcome = Outcome.BEYOND_ORACLE if is_too_much else Outcome.FAULT
    seen.evidence, seen.overwhelmed_oracle = Evidence.of_fault(fault, seen.data), is_too_much


def _record_failure(
    differential: DifferentialTest, origin: Origin, seen: Observation, attempt: Attempt
) -> None:
    from ojharness.judging.describe_failure import describe_failure

    if doubt := differential.cross_check(seen.data, attempt.answer, attempt.verdict):
        seen.doubt = doubt
        raise Refused(CROSS_CHECKS, doubt.reason)
    # The time limit may be provisional, so a timeout is disputed once that is settled.
    is_disputable = not origin.test and attempt.verdict != Verdict.TLE
    if is_disputable and (dispute := differential.ask_witnesses(seen.data, attempt.answer, attempt.verdict)):
        raise Refused(RIGHT_SOLUTIONS, dispute)
    seen.outcome = Outcome.FAILED
    seen.evidence = describe_failure(differential.program, attempt, whole_input=True, drawn=False)
