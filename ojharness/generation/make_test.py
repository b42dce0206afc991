"""A generated test: a validated input with the reference's answer. This runs in a worker."""

from ojharness.base.atomic_files import keep_input
from ojharness.base.blobs import Blob
from ojharness.errors import JudgeFault
from ojharness.generation.generators import GeneratorCall
from ojharness.generation.make_file import make_file
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import IllegalInput
from ojharness.judging.oracle import Oracle, OracleFailed
from ojharness.model import Source, Test

TestData = tuple[bytes, bytes | None]  # An input and its answer.


def numbered(index: int, total: int) -> str:
    return f"{index + 1:0{max(2, len(str(total)))}}"


def make_test(
    context: WorkerContext, call: GeneratorCall, seed: int, index: int, reference: Source | None
) -> TestData | None:
    """A validated input, with the reference's answer."""
    file = make_file(context, call, seed, index)
    if file is None:
        return None
    try:
        call.legality.require(context, file.data, call.title)
        if reference is None:
            return file.data, None
        return file.data, Oracle(context, reference).solve(
            Test(call.name, Blob.of(file.data)), file.data
        ).read()
    except (OracleFailed, IllegalInput) as fault:
        raise JudgeFault(f"{fault}; the input is kept in {keep_input(file.data)}") from None
