"""A generated test: a validated input with the reference's answer. This runs in a worker."""

import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from random import Random

from ojharness.base.atomic_files import keep_input
from ojharness.base.blobs import Blob
from ojharness.errors import JudgeFault, UsageError
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import IllegalInput
from ojharness.judging.oracle import Oracle, OracleFailed
from ojharness.model import Source, Test
from ojharness.suites.inputs.generators import FULL_SCALE, GeneratorCall, Refused, Scale
from ojharness.suites.inputs.make_file import make_file

TestData = tuple[bytes, bytes | None]  # An input and its answer.

_DRAWS, _MOST_ATTEMPTS = 60, 300
_FIRST_SIZE = 20_000


def numbered(index: int, total: int) -> str:
    return f"{index + 1:0{max(2, len(str(total)))}}"


def make_test(
    context: WorkerContext,
    call: GeneratorCall,
    seed: int,
    index: int,
    reference: Source | None,
    parents: Sequence[Blob] = (),
) -> TestData | None:
    """A validated input, with the reference's answer.

    A blind draw that is refused gives way to another, ever smaller, and at last to changed `parents`.
    """
    rng, deadline = Random(seed), time.monotonic() + context.problem.helper_limits.time_s
    attempt = 0
    while True:
        try:
            if attempt < _DRAWS or not parents:
                scale = Scale(max(_FIRST_SIZE >> attempt // 2, rng.randint(2, 10)), one_case=attempt > 10)
                with _drawing(call):
                    file = make_file(
                        context, call, seed + attempt, index, scale if attempt > 1 else FULL_SCALE
                    )
            else:
                from ojharness.suites.inputs.variation import Way, vary

                file = vary(context, call.legality, Way.EDITED, rng.choice(parents), seed + attempt)
            return _answered(context, call, file.data, reference) if file else None
        except Refused as refusal:
            if attempt >= _MOST_ATTEMPTS or time.monotonic() > deadline:
                cause = refusal.reason or "no input could be made"
                raise UsageError(f"gave up after {attempt + 1} draws: {cause}; write a generator") from None
        attempt += 1


def _drawing(call: GeneratorCall) -> AbstractContextManager[None]:
    if not call.is_blind or call.legality.check_hook or not call.legality.contract:
        return nullcontext()
    from ojharness.contract.generate.write_only_tables import drawing_only_to_write

    return drawing_only_to_write(call.legality.contract)


def _answered(context: WorkerContext, call: GeneratorCall, data: bytes, reference: Source | None) -> TestData:
    legality = call.legality
    if call.is_blind and (objection := legality.validators_objection(context, data, hasty=True)):
        raise Refused("the validator", objection.message)
    try:
        legality.relaxed(call.is_blind).require(context, data, call.title)
        if reference is None:
            return data, None
        return data, Oracle(context, reference).solve(Test(call.name, Blob.of(data)), data).read()
    except (OracleFailed, IllegalInput) as fault:
        if legality.is_inferred and not legality.validators:
            raise Refused("the right solutions", str(fault)) from None
        raise JudgeFault(f"{fault}; the input is kept in {keep_input(data)}") from None
