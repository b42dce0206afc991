"""Files from the contract's own generator."""

from functools import partial
from random import Random
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ojharness.contract import Case, Check, InputError, write
from ojharness.contract.generate.generator import generate
from ojharness.contract.generate.pins import parse_pins
from ojharness.contract.generate.spans import spans_in, with_long_numbers_as_decimals
from ojharness.contract.language.inventory import Inventory
from ojharness.errors import UsageError
from ojharness.model import Hook, PythonModule
from ojharness.problems.hooks.modules import function_of
from ojharness.suites.inputs.generators import (
    GeneratedFile,
    GeneratorCall,
    Refused,
    Scale,
    Starved,
    typed_argument,
)

if TYPE_CHECKING:
    from ojharness.contract.generate.shapes.recipe import Recipe

_TRIES_ON_A_GUESS = 30


def contract_file(
    check_module: PythonModule | None, call: GeneratorCall, seed: int, scale: Scale, recipe: "Recipe | None"
) -> GeneratedFile:
    """Draws one file. With a module, whose check filters the draws, this runs in a host.

    With a `recipe` it is a search's own idea, so a failure is only a refusal.
    """
    hook = call.legality.check_hook
    check = function_of(Hook(check_module, hook.name)) if check_module and hook else None
    try:
        return _drawn(call, Random(seed), scale, recipe, check)
    except InputError as error:
        raise call.misfit(error) from None


def _drawn(
    call: GeneratorCall, rng: Random, scale: Scale, recipe: "Recipe | None", check: Check | None
) -> GeneratedFile:
    contract, pins, size = call.legality.contract, dict(call.args), scale.size
    assert contract
    if "size" in pins and all(node.name != "size" for node in Inventory(contract.body).values):
        wanted = typed_argument(pins.pop("size"))
        if not isinstance(wanted, int) or wanted < 0:
            raise UsageError(
                f"size must be a whole number, the most for any count or length, and is {wanted}"
            )
        size = min(wanted, size or wanted)
    count = call.cases or (max(contract.min_cases, 1) if scale.one_case else None)
    refusals = _Refusals()
    counted = check and partial(refusals.counting, check)
    is_shaped = require_pins(call)
    try:
        if recipe or is_shaped:
            from ojharness.contract.generate.shapes.generator import generate_shaped
            from ojharness.contract.generate.shapes.recipe import Recipe

            wish = replace(recipe or Recipe(), size=size)
            cases = generate_shaped(contract, rng, wish, cases=call.cases, pins=pins, check=counted)
        else:
            draw = partial(
                generate, contract, rng, size=size, magnitude=scale.magnitude, cases=count, pins=pins
            )
            cases = draw(tries=_TRIES_ON_A_GUESS) if call.legality.is_inferred else draw(check=counted)
    except UsageError as error:
        if call.legality.is_inferred:
            raise Refused("the inferred contract", str(error)) from None
        if recipe:
            raise Refused("the check" if refusals.count else "the contract", str(error)) from None
        raise Starved(str(error)) from None
    cases = cases[: scale.most_cases]
    size_refused = len(write(contract, refusals.first)) if refusals.first else 0
    data, spans = write(contract, cases), spans_in(contract, cases)
    if check:  # The file is then sent from a host.
        spans = with_long_numbers_as_decimals(spans)
    return GeneratedFile(data, len(cases), None, refusals.count, size_refused, spans)


def require_pins(call: GeneratorCall) -> bool:
    """A pin that is wrong is the user's to hear of. It says whether any pins a shape."""
    contract, pins = call.legality.contract, dict(call.args)
    assert contract
    if not pins:
        return False
    from ojharness.contract.generate.shapes.recipe import is_shape_pin, pinned_shapes

    names = {node.name for node in Inventory(contract.body).values}
    plain = [
        pin for pin in pins.items() if not is_shape_pin(contract, pin[0]) and pin[0] not in {"size"} - names
    ]
    parse_pins(contract, plain)
    return bool(pinned_shapes(contract, pins))


class _Refusals:
    """What a check turned down while one file was drawn. The first has the size that was asked for."""

    def __init__(self) -> None:
        self.count = 0
        self.first: list[Case] = []

    def counting(self, check: Check, case: Case) -> str | None:
        if (cause := check(case)) is not None:
            self.count += 1
            self.first = self.first or [case]
        return cause
