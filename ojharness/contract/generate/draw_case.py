"""One random case, drawn in reading order."""

from functools import lru_cache

from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.expressions import evaluator
from ojharness.contract.generate.draw_list import ListDrawer
from ojharness.contract.generate.draw_values import DeadEnd, DrawPart, DrawState, ValueDrawer
from ojharness.contract.generate.pins import parse_pins
from ojharness.contract.tree import (
    TAG,
    Array,
    Case,
    Conditional,
    Contract,
    Env,
    Field,
    Item,
    Line,
    Repeat,
    Tagged,
    Word,
)

_LINE_TRIES = 20


@lru_cache(maxsize=64)
def case_drawer(contract: Contract, pins: tuple[tuple[str, str], ...]) -> DrawPart:
    return _DrawerBuilder(contract, pins).body(contract.body)


class _DrawerBuilder:
    def __init__(self, contract: Contract, pins: tuple[tuple[str, str], ...]) -> None:
        self.sizes = sizes_of(contract)
        self.pins = parse_pins(contract, pins)

    def drawer(self, node: Field | Array) -> ValueDrawer:
        return ValueDrawer(node.name, node.domain, self.sizes, self.pins.get(node.name))

    def body(self, items: tuple[Item, ...]) -> DrawPart:
        return _in_turn([self.item(item) for item in items])

    def item(self, item: Item) -> DrawPart:
        if isinstance(item, Conditional):
            holds, body = evaluator(item.condition), self.body(item.body)
            return lambda draw, record, env: body(draw, record, env) if holds(env) else None
        if isinstance(item, Tagged):
            return self.tagged(item)
        step: DrawPart
        if isinstance(item, Repeat):
            step = ListDrawer(item, self.body(item.body), self.drawer).draw
        else:
            step = _in_turn([self.part(part) for part in item.parts if not isinstance(part, Word)])
        return _until_true(step, item) if item.conditions else step

    def part(self, part: Field | Array) -> DrawPart:
        one = self.field(part)
        return ListDrawer(part, one, self.drawer).draw if isinstance(part, Array) else one

    def field(self, field: Field | Array) -> DrawPart:
        name, drawer = field.name, self.drawer(field)

        def draw_field(draw: DrawState, record: Case, env: Env) -> None:
            if name not in record:
                record[name] = drawer.one(draw, env)
            elif not drawer.allows(record[name], env):
                raise DeadEnd(f"a rule needs a value of {name} that its domain lacks")
            env[name] = record[name]

        return draw_field

    def tagged(self, tagged: Tagged) -> DrawPart:
        tags = self.drawer(Field(TAG, tagged.tags)).options
        variants = {tag: self.item(tagged.variant(tag)) for tag in tags}

        def draw_tagged(draw: DrawState, record: Case, env: Env) -> None:
            record[TAG] = draw.rng.choice(tags)
            variants[record[TAG]](draw, record, env)

        return draw_tagged


def _in_turn(steps: list[DrawPart]) -> DrawPart:
    def draw_all(draw: DrawState, record: Case, env: Env) -> None:
        for step in steps:
            step(draw, record, env)

    return steps[0] if len(steps) == 1 else draw_all


def _until_true(step: DrawPart, item: Line | Repeat) -> DrawPart:
    tests = [evaluator(condition) for condition in item.conditions]
    cause = f"{' and '.join(condition.text for condition in item.conditions)} does not hold"

    def draw_again(draw: DrawState, record: Case, env: Env) -> None:
        spent = draw.spent
        for _ in range(_LINE_TRIES):
            draw.spend(1)
            attempt = dict(record)
            step(draw, attempt, env)
            if all(holds(env) for holds in tests):
                record.update(attempt)
                return
            if draw.spent > spent + 1000:
                break
        raise DeadEnd(cause)

    return draw_again
