"""One random list. What a rule calls for is built, not waited for."""

import math
from collections.abc import Callable
from random import Random
from typing import Any

from ojharness.contract.codec.tokens import complaint_function
from ojharness.contract.expressions import evaluator
from ojharness.contract.generate.draw_values import DeadEnd, DrawPart, DrawState, ValueDrawer, between
from ojharness.contract.generate.graphs import random_graph
from ojharness.contract.rules import breach_function, element_name, keys_function
from ojharness.contract.tree import (
    GRAPH_RULES,
    Array,
    Case,
    Env,
    Field,
    Line,
    Repeat,
    Strings,
    bounds_of,
    descend,
    grid_row,
    is_uniform,
    names_used,
    position_name,
    rows_from,
    table_columns,
)

Columns = dict[str, list[Any]]

_ROW_TRIES = 40
_STUCK_ROW_TRIES = 8


class ListDrawer:
    """An array, or a list of rows."""

    def __init__(
        self, node: Array | Repeat, row: DrawPart, drawer: Callable[[Field | Array], ValueDrawer]
    ) -> None:
        self.node = node
        self.size = evaluator(node.count)
        self.single = element_name(node)
        self.breach = breach_function(node)
        self.row = row
        parts: list[Field | Array]
        if isinstance(node, Array):
            parts = [node]
            self.columns = [node.name] if is_uniform(node) else []
        else:
            parts = [part for part in descend(node.body) if isinstance(part, Field)]
            self.columns = [field.name for field in table_columns(node)]
        own = {position_name(node.name), *(part.name for part in parts)}
        self.drawers = {part.name: drawer(part) for part in parts}
        self.free = {  # The fields whose bounds are the same in every row.
            part.name
            for part in parts
            if not isinstance(part.domain, Strings)
            and not any(own.intersection(bound.names) for bound in bounds_of(part.domain))
        }
        self.width = max(len(parts), 1)
        cells = grid_row(node) if isinstance(node, Repeat) and not node.rules else None
        self.grid = (evaluator(cells.count), drawer(cells)) if cells else None
        self.graph = [rule for rule in node.rules if rule.kind in GRAPH_RULES]
        self.filters = [(r, keys_function(node, r)) for r in node.rules if r.kind in ("distinct", "each")]
        # Rows that depend on their positions cannot be moved, so they are in order only by chance.
        movable = isinstance(node, Array) or position_name(node.name) not in names_used(node.body)
        self.orders = [keys_function(node, rule) for rule in node.rules if rule.kind == "sorted" and movable]

    def draw(self, draw: DrawState, record: Case, env: Env) -> None:
        if (count := self.size(env)) < 0:
            raise DeadEnd(f"the count of {self.node.name} is negative")
        draw.spend(count * self.width)
        rows = self.rows(draw, env, count) if count else []
        for keys in self.orders:
            order = keys(rows, env)
            rows = [rows[index] for index in sorted(range(count), key=order.__getitem__)]
        if self.orders and isinstance(self.node, Array) and not self.columns:
            self.recheck(self.node, rows, env)
        if self.breach and (found := self.breach(rows, env)):
            raise DeadEnd(found[1].partition(":")[0].replace("is broken", "cannot be met"))
        record[self.node.name] = env[self.node.name] = rows

    def recheck(self, array: Array, values: list[Any], env: Env) -> None:
        """Sorting has moved the values, and their bounds depend on their positions."""
        complain = complaint_function(array.domain)
        for position, value in enumerate(values, 1):
            env[position_name(array.name)] = position
            if complain(value, env):
                raise DeadEnd(f"{array.name} cannot be sorted within its bounds")

    def rows(self, draw: DrawState, env: Env, count: int) -> list[Any]:
        if self.grid:
            if (width := self.grid[0](env)) < 0:
                raise DeadEnd(f"the rows of {self.node.name} have a negative length")
            draw.spend(count * max(width - 1, 0))
            cells = self.grid[1].many(draw, env, count * width) if width else []
            return [cells[row * width : (row + 1) * width] for row in range(count)]
        given = self.built_columns(draw, env, count) if self.node.rules else {}
        unmet = [
            (rule, keys)
            for rule, keys in self.filters
            if rule.kind == "each" or not all(key.name in given for key in rule.keys)
        ]
        if not self.columns or unmet:
            return self.row_by_row(draw, env, count, given, unmet)
        for name, column in given.items():
            drawer = self.drawers[name]
            samples = set(column) if drawer.options else (min(column), max(column))
            if not all(drawer.allows(value, env) for value in samples):
                return self.row_by_row(draw, env, count, given, unmet)
        columns = [given.get(name) or self.drawers[name].many(draw, env, count) for name in self.columns]
        return columns[0] if isinstance(self.node, Array) else rows_from(self.node, self.columns, columns)

    def built_columns(self, draw: DrawState, env: Env, count: int) -> Columns:
        given = self.edges(draw.rng, env, count) if self.graph else {}
        for rule in sorted(self.node.rules, key=lambda rule: (rule.kind != "permutation", len(rule.keys))):
            names = [key.name or "" for key in rule.keys]
            if any(name in given or name not in self.drawers for name in names):
                continue
            if rule.kind == "permutation":
                given[names[0]] = values = list(range(rule.base, rule.base + count))
                if (style := draw.rng.random()) < 0.85:
                    draw.rng.shuffle(values)
                elif style < 0.93:
                    values.reverse()
            elif rule.kind == "distinct" and self.free.issuperset(names) and not self.is_filtered():
                given |= self.distinct(draw, env, count, names)
        return given

    def is_filtered(self) -> bool:
        """Whether a row may be refused, so that its values must not be fixed in advance."""
        nodes = descend(self.node.body) if isinstance(self.node, Repeat) else ()
        return any(isinstance(node, Line) and node.conditions for node in nodes) or any(
            rule.kind == "each" or not all(key.name for key in rule.keys) for rule, _ in self.filters
        )

    def edges(self, rng: Random, env: Env, count: int) -> Columns:
        kinds, rule = {rule.kind for rule in self.graph}, self.graph[0]
        u, v = (key.name or "" for key in rule.keys)
        if counted := next((rule.nodes for rule in self.graph if rule.nodes), None):
            nodes = evaluator(counted)(env)
        else:  # The other end may depend on this one, as in `v: u+1..n`.
            env[position_name(self.node.name)] = count
            env.update(
                (name, drawer.bounds(env)[1]) for name, drawer in self.drawers.items() if name not in env
            )
            env[u] = rule.base
            nodes = max(self.drawers[u].bounds(env)[1], self.drawers[v].bounds(env)[1]) - rule.base + 1
        edges = random_graph(rng, nodes, count, connected=counted is not None, simple="simple" in kinds)
        return {u: [edge[0] + rule.base for edge in edges], v: [edge[1] + rule.base for edge in edges]}

    def distinct(self, draw: DrawState, env: Env, count: int, names: list[str]) -> Columns:
        """Different points of the product of the fields' ranges."""
        side = math.ceil(count ** (1 / len(names)))
        windows = [self.drawers[name].window(draw, env, side) for name in names]
        if math.prod(high - low + 1 for low, high in windows) < count:
            windows = [self.drawers[name].window(draw, env, count) for name in names]
        points = math.prod(high - low + 1 for low, high in windows)
        if points < count:
            raise DeadEnd(f"there are too few different values of {' and '.join(names)}")
        codes = _sample(draw.rng, points, count)
        columns = {}
        for name, (low, high) in zip(names, windows, strict=True):
            width = high - low + 1
            columns[name] = self.drawers[name].values([low + code % width for code in codes], draw, env)
            codes = [code // width for code in codes]
        return columns

    def row_by_row(
        self, draw: DrawState, env: Env, count: int, given: Columns, filters: list[Any]
    ) -> list[Any]:
        position, rows = position_name(self.node.name), []
        seen: list[set[Any]] = [set() for _ in filters]
        ends = [key.name or "" for key in self.graph[0].keys] if self.graph else []
        for index in range(count):
            for attempt in range(_ROW_TRIES):
                draw.spend(attempt > 0)
                env[position] = index + 1
                row = {name: column[index] for name, column in given.items()}
                if ends and attempt % 2:  # The edge may be legal the other way round.
                    row[ends[0]], row[ends[1]] = row[ends[1]], row[ends[0]]
                try:
                    self.row(draw, row, env)
                except DeadEnd:
                    if attempt >= _STUCK_ROW_TRIES:
                        raise
                    continue
                keys = [tuple(_hashable(evaluator(key)(env)) for key in rule.keys) for rule, _ in filters]
                if all(
                    key[0] if rule.kind == "each" else key not in taken
                    for key, (rule, _), taken in zip(keys, filters, seen, strict=True)
                ):
                    break
            else:
                raise DeadEnd(f"the rules of {self.node.name} cannot be met")
            for key, taken in zip(keys, seen, strict=True):
                taken.add(key)
            rows.append(row[self.single] if self.single else row)
        return rows


def _hashable(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _sample(rng: Random, points: int, count: int) -> list[int]:
    """Different numbers below `points`: often close together, and often with both ends among them."""
    if points <= 4 * count + 100:
        return rng.sample(range(points), count)
    style = rng.random()
    if style < 0.2:
        start = rng.choice((0, between(rng, 0, points - 2 * count), points - 2 * count))
        return [start + code for code in rng.sample(range(2 * count), count)]
    codes = dict.fromkeys((0, points - 1)[:count] if style < 0.4 else ())
    while len(codes) < count:
        codes[between(rng, 0, points - 1)] = None
    return rng.sample(list(codes), count)
