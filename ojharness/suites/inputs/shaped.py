"""A file in a shape, which can be made again at another size."""

from msgspec import Struct
from msgspec.structs import replace

from ojharness.contract import Contract
from ojharness.contract.generate.shapes.recipe import Recipe
from ojharness.judging.context import WorkerContext
from ojharness.suites.inputs.generators import GeneratedFile, GeneratorCall, Refused, Scale
from ojharness.suites.inputs.make_file import draw_file

UNBOUNDED_CASES = 10_000  # What stands for the most cases in a file, where a contract does not say.


def full_size_of(contract: Contract) -> int:
    """The size from which a recipe is held back only by the contract."""
    return max(contract.largest_size, contract.max_cases or UNBOUNDED_CASES)


class ShapedFile(Struct, frozen=True):
    """All that decides one file of the contract's generator, in a shape."""

    call: GeneratorCall
    recipe: Recipe
    seed: int

    @property
    def contract(self) -> Contract:
        assert self.call.legality.contract
        return self.call.legality.contract

    def at_size(self, size: int | None) -> "ShapedFile":
        return replace(self, recipe=replace(self.recipe, size=size, room=None))

    def make(self, context: WorkerContext) -> GeneratedFile:
        """It keeps the contract and its check. Raises Refused."""
        return draw_file(context, self.call, self.seed, Scale(self.recipe.size), self.recipe)

    def make_legal(self, context: WorkerContext) -> bytes | None:
        """None if it cannot be made, or if a validator refuses it."""
        try:
            data = self.make(context).data
        except Refused:
            return None
        return None if self.call.legality.validators_objection(context.warm(), data, hasty=True) else data
