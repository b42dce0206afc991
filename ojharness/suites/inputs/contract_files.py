"""Files from the contract's own generator."""

from functools import partial
from random import Random
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ojharness.contract import Case, Check, InputError, write
from ojharness.contract.generate.generator import generate
from ojharness.contract.generate.pins import CASES, declares, parse_pins
from ojharness.contract.generate.spans import spans_in, with_long_numbers_as_decimals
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
    if "size" in pins and not declares(contract, "size"):
        wanted = typed_argument(pins.pop("size"))
        if not isinstance(wanted, int) or wanted < 0:
            raise UsageError(
                f"size must be a whole number, the most for any count or length, and is {wanted}"
            )
        size = min(wanted, size or wanted)
    is_shaped = require_pins(call)
    wanted_cases, most_cases = call.cases, scale.most_cases
    if CASES in pins and (pinned := _pinned_count(call, rng, recipe, most_cases)):
        wanted_cases, most_cases = pinned, None
        del pins[CASES]
    count = wanted_cases or (max(contract.min_cases, 1) if scale.one_case else None)
    refusals = _Refusals()
    counted = check and partial(refusals.counting, check)
    try:
        if recipe or is_shaped:
            from ojharness.contract.generate.shapes.generator import generate_shaped
            from ojharness.contract.generate.shapes.recipe import Recipe

            wish = replace(recipe or Recipe(), size=size)
            cases = generate_shaped(contract, rng, wish, cases=wanted_cases, pins=pins, check=counted)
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
    cases = cases[:most_cases]
    size_refused = len(write(contract, refusals.first)) if refusals.first else 0
    data, spans = write(contract, cases), spans_in(contract, cases)
    if check:  # The file is then sent from a host.
        spans = with_long_numbers_as_decimals(spans)
    return GeneratedFile(data, len(cases), None, refusals.count, size_refused, spans)


def _pinned_count(call: GeneratorCall, rng: Random, recipe: "Recipe | None", most: int | None) -> int | None:
    """The number of cases under the pin `cases`. A search's wish for at `most` so many gives way to it."""
    from ojharness.contract.generate.case_counts import count_among, pinned_counts
    from ojharness.contract.generate.shapes.recipe import pinned_shapes

    contract, pins = call.legality.contract, dict(call.args)
    assert contract
    if (counts := pinned_counts(contract, pins)) is None:
        return None
    if call.cases and call.cases not in counts:
        raise UsageError(f"{CASES}={pins[CASES]} contradicts the {call.cases:,} cases that are asked for")
    shapes = dict(recipe.shapes if recipe else ()) | pinned_shapes(contract, pins)
    count = call.cases or count_among(counts, rng, shapes.get(CASES))
    return max(min(count, most or count), counts[0])


def require_pins(call: GeneratorCall) -> bool:
    """A pin that is wrong is the user's to hear of. It says whether any pins a shape."""
    contract, pins = call.legality.contract, dict(call.args)
    assert contract
    if not pins:
        return False
    from ojharness.contract.generate.case_counts import pinned_counts, value_pins
    from ojharness.contract.generate.shapes.recipe import pinned_shapes

    parse_pins(contract, value_pins(contract, pins).items())
    pinned_counts(contract, pins)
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
