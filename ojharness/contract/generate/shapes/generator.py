"""Legal files in a shape, for any contract."""

from collections.abc import Mapping
from random import Random

from msgspec.structs import replace

from ojharness.contract.generate.draw_file import MAX_VALUES, FileDrawer, Policy
from ojharness.contract.generate.generator import require_room_for
from ojharness.contract.generate.shapes.budget import fitting_size
from ojharness.contract.generate.shapes.builder import ShapeBuilder
from ojharness.contract.generate.shapes.graphs import ORDERED_TREES, without_labelling
from ojharness.contract.generate.shapes.recipe import Recipe, is_shape_pin, pinned_shapes
from ojharness.contract.generate.shapes.shaping import CASE_POSITION, Shaping
from ojharness.contract.generate.shapes.subjects import CASES, graph_rule
from ojharness.contract.io.reader import require_layout
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.list_memory import remembering_lists
from ojharness.contract.language.tree import Case, Check, Contract
from ojharness.errors import UsageError

_TINY = 2  # The sizes of a tiny case.
_MOST_CASES, _UNBOUNDED_CASES = 200_000, 10_000
_DIFFERENT_CASES = 20_000  # Further ones repeat these.
_ROOM_OF_MANY_CASES = 2_000_000
_TRIES, _TRIES_AT_ONE_SIZE = 40, 4


@remembering_lists()
def generate_shaped(
    contract: Contract,
    rng: Random,
    recipe: Recipe,
    *,
    cases: int | None = None,
    pins: Mapping[str, str],
    check: Check | None = None,
) -> list[Case]:
    """The cases of one file. Shapes among the `pins` overrule the recipe's. Raises UsageError."""
    require_layout(contract)
    if cases is not None:
        require_room_for(contract, cases)
    plain = {name: text for name, text in pins.items() if not is_shape_pin(contract, name)}
    pinned = pinned_shapes(contract, pins)
    shapes = _sizes_for(contract, pinned, plain) | dict(recipe.shapes) | pinned
    shaping = Shaping(contract, replace(recipe, shapes=tuple(shapes.items())), rng)
    builder = ShapeBuilder(contract, tuple(plain.items()), shaping)
    drawers = builder.build()

    style = shaping.shapes.get(CASES, "one")
    count = cases or _case_count(contract, shaping, style)
    counter = contract.frame.counter
    room = min(recipe.room or MAX_VALUES, MAX_VALUES if count == 1 else _ROOM_OF_MANY_CASES)
    size = _TINY if style == "many" else recipe.size
    size = fitting_size(drawers.contract, builder, size, 1 if style == "large-first" else count, room)
    count_is_pinned = cases is None and counter is not None and counter.name in plain
    needed = count if cases or not counter else max(contract.min_cases, 1)
    file = FileDrawer(drawers, rng, Policy(size, None, check, needed, count_is_pinned, stops_at_limits=True))
    # Each further try has smaller sizes, unless they are pinned.
    tries = _TRIES_AT_ONE_SIZE if builder.sizes.names & plain.keys() else _TRIES
    while len(file.cases) < count:
        shaping.case, shaping.lists = len(file.cases), [(CASE_POSITION, count)]
        if len(file.cases) >= _DIFFERENT_CASES and not contract.frame.totals:
            file.cases += file.cases[: count - len(file.cases)]
        elif cause := file.add_case(count - len(file.cases), tries):
            if len(file.cases) >= file.needed and not cases and style != "one" and len(file.cases) > 1:
                break
            asked = " ".join(filter(None, [str(recipe), *map("=".join, pins.items())]))
            raise UsageError(f"cannot generate a legal case with {asked}: {cause}")
        count = file.needed if count_is_pinned else min(count, file.most or count)
        if style == "large-first":
            file.cap_later_cases(_TINY)
    return file.finished()


def _case_count(contract: Contract, shaping: Shaping, style: str) -> int:
    least, recipe = max(contract.min_cases, 1), shaping.recipe
    if style in ("one", "large-first"):
        return max(least, min(1 if style == "one" else 2, contract.max_cases or 2))
    bounds = [total.limit // total.term.least for total in contract.frame.totals if total.term.least > 0]
    most = min(contract.max_cases or _UNBOUNDED_CASES, _MOST_CASES, *bounds)
    most = round(most * recipe.share) if CASES in recipe.scaled else most
    return max(least, min(most, recipe.size or most, (recipe.room or MAX_VALUES) // 4))


def _sizes_for(contract: Contract, pinned: Mapping[str, str], plain: Mapping[str, str]) -> dict[str, str]:
    """A pinned path has no more edges than it needs, and a dense graph no more nodes."""
    sizes: dict[str, str] = {}
    for node in Inventory(contract.body).lists:
        if (rule := graph_rule(node)) and (shape := without_labelling(pinned.get(node.name, ""))):
            if shape == "dense" and node.extent.name and node.extent.name not in plain:
                values = {value.name: value for value in Inventory(contract.body).values}
                bounding = [name for end in rule.key_names for name in values[end].domain.bounds[1].names]
                sizes |= dict.fromkeys(set(bounding) - set(rule.key_names), "root")
                sizes[node.extent.name] = "complete"
            elif shape in ORDERED_TREES and shape not in ("random", "thin") and node.extent.name:
                sizes[node.extent.name] = "sparse"
    return sizes
