"""A generated test: a validated input with the reference's answer. This runs in a worker."""

from ojharness.base.atomic_files import keep_evidence
from ojharness.base.blobs import Blob
from ojharness.errors import JudgeFault
from ojharness.generation.generators import Recipe
from ojharness.generation.make_file import IllegalInput, make_file, require_legal
from ojharness.judging.context import Bench
from ojharness.judging.oracle import Oracle, OracleFailed
from ojharness.model import Source, Test

Pair = tuple[bytes, bytes | None]  # An input and its answer.


def numbered(index: int, total: int) -> str:
    return f"{index + 1:0{max(2, len(str(total)))}}"


def make_test(bench: Bench, recipe: Recipe, seed: int, index: int, reference: Source | None) -> Pair | None:
    """A validated input, with the reference's answer."""
    made = make_file(bench, recipe, seed, index)
    if made is None:
        return None
    try:
        require_legal(bench, recipe, made.data)
        if reference is None:
            return made.data, None
        return made.data, Oracle(bench, reference).solve(
            Test(recipe.name, Blob.of(made.data)), made.data
        ).read()
    except (OracleFailed, IllegalInput) as fault:
        raise JudgeFault(f"{fault}; the input is kept in {keep_evidence(made.data)}") from None
