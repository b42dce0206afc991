"""What a large input is like, for a report that cannot show it."""

from ojharness.contract import Contract, InputError, read
from ojharness.contract.analysis.portrait import shapes_in, sizes_in
from ojharness.contract.generate.shapes.recipe import pinned_shapes
from ojharness.contract.generate.shapes.subjects import subjects_of
from ojharness.suites.inputs.shaped import ShapedFile


def shape_of(contract: Contract | None, data: bytes, shaped: ShapedFile | None) -> str:
    """Its sizes and shapes as pins, such as `n=200000 edges.shape=star`, from its recipe or its data."""
    try:
        cases = read(contract, data, strict=False) if contract else []
    except InputError:
        return ""
    if not (contract and cases):
        return ""
    words = [f"{name}={size}" for name, size in sizes_in(contract, cases).items()]
    if shaped:
        shapes = dict(shaped.recipe.shapes) | pinned_shapes(contract, dict(shaped.call.args))
        told = {word.partition("=")[0] for word in words} - {"cases"}
        shapes = {name: shape for name, shape in shapes.items() if name not in told}
    else:
        known = {(one.name, shape) for one in subjects_of(contract) for shape in one.shapes}
        shapes = dict(pin for pin in shapes_in(contract, cases[0]) if pin in known)
    words += [f"{name}.shape={shape}" for name, shape in shapes.items()]
    return " ".join(words if shapes or not (shaped and contract.largest_size) else [*words, "shape=random"])
