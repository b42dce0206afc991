"""The quickest way down from a large file in a shape: make the same shape at other sizes."""

import time
from collections.abc import Callable

from msgspec.structs import replace

from ojharness.contract.generate.shapes.subjects import Kind, subjects_of
from ojharness.judging.context import WorkerContext
from ojharness.suites.inputs.shaped import ShapedFile

_SIZES = (2, 3, 5, 8, 12, 20, 40, 100, 300, 1000, 3000, 10_000, 30_000, 100_000)


def regrow(
    context: WorkerContext,
    shaped: ShapedFile,
    fails: Callable[[bytes], bool],
    deadline: float,
    *,
    exact: bool,
) -> tuple[ShapedFile, bytes] | None:
    """The first of a few sizes that fails. If it is to be `exact`, the size is then bisected."""
    contract = shaped.contract
    full = max(contract.largest_size, contract.max_cases or _SIZES[-1])
    top = min(shaped.recipe.size or full, full) if exact else full
    best, tried = None, set()

    def fails_at(size: int) -> bool:
        nonlocal best
        file = shaped.at_size(size)
        data = file.make_legal(context) if time.monotonic() < deadline else None
        if data is None or hash(data) in tried or not fails(data):
            tried.add(hash(data))
            return False
        best = file, data
        return True

    good, bad = 0, top
    for size in [*(size for size in _SIZES if size < top), *([] if exact else [top])]:
        if fails_at(size):
            bad = size
            break
        good = size
    while exact and bad - good > 1 and time.monotonic() < deadline:
        # A program that fails only at the very bound is the usual case, so that is asked first.
        middle = bad - 1 if bad == top else (good + bad) // 2
        good, bad = (good, middle) if fails_at(middle) else (middle, bad)
    return best


def plainest(
    context: WorkerContext, shaped: ShapedFile, fails: Callable[[bytes], bool], deadline: float
) -> tuple[ShapedFile, bytes] | None:
    """With the shapes that the failure can do without made random, so that those left are its cause."""
    sizing = {one.name for one in subjects_of(shaped.contract) if one.kind in (Kind.SIZE, Kind.CASES)}
    names = [name for name, _ in shaped.recipe.shapes if name not in sizing]
    best = None
    for dropped in [names, *([name] for name in names if names[1:])] if names else ():
        shapes = tuple(one for one in shaped.recipe.shapes if one[0] not in dropped)
        file = replace(shaped, recipe=replace(shaped.recipe, shapes=shapes))
        if (
            shapes != shaped.recipe.shapes
            and time.monotonic() < deadline
            and (data := file.make_legal(context))
            and fails(data)
        ):
            best, shaped = (file, data), file
    return best
