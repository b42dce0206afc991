"""What a large input is like, for a report that cannot show it."""

from ojharness.contract import Contract, InputError, read
from ojharness.contract.analysis.portrait import shapes_in, sizes_in
from ojharness.contract.generate.pins import CASES, count_name
from ojharness.contract.generate.shapes.recipe import is_shape_pin, pinned_shapes
from ojharness.contract.generate.shapes.subjects import Kind, subjects_of
from ojharness.contract.generate.spans import spans_in
from ojharness.suites.inputs.shaped import ShapedFile


def shape_of(contract: Contract | None, data: bytes, shaped: ShapedFile | None) -> str:
    """Its sizes and shapes as pins, such as `n=200000 edges.shape=star`, from its recipe or its data.

    A size that differs from case to case is a range, since the largest in every case may break a total.
    """
    try:
        cases = read(contract, data, strict=False) if contract else []
    except InputError:
        return ""
    if not (contract and cases):
        return ""
    spans, subjects = spans_in(contract, cases), subjects_of(contract)
    names = [count_name(contract) if len(cases) > 1 else None, *sizes_in(contract, cases)]
    sizes = {name: spans[name] for name in names if name in spans}
    words = [f"{name}={low}" + (f"..{high}" if low < high else "") for name, (low, high) in sizes.items()]
    if shaped:
        shapes = dict(shaped.recipe.shapes) | pinned_shapes(contract, dict(shaped.call.args))
        told = {name for name, (low, high) in sizes.items() if low == high} - {CASES}
        shapes = {name: shape for name, shape in shapes.items() if name not in told}
    else:
        known = {(one.name, shape) for one in subjects for shape in one.shapes}
        shapes = dict(pin for pin in shapes_in(contract, cases[0]) if pin in known)
    words += [f"{name}.shape={shape}" for name, shape in shapes.items()]
    takes_random = is_shape_pin(contract, "shape") and any(
        "random" in one.shapes for one in subjects if one.kind is not Kind.SIZE
    )
    if shaped and not shapes and contract.largest_size and takes_random:
        words.append("shape=random")
    return " ".join(words)
