"""One random list. What a rule calls for is built, not waited for."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from ojharness.contract.generate.crowded_columns import CrowdedColumns
from ojharness.contract.generate.fitted_columns import ColumnFitter
from ojharness.contract.generate.write_only_tables import WRITE_ONLY
from ojharness.contract.io.writer import row_writer
from ojharness.contract.language.domains.drawer import Role, ValueDrawer
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.expressions import Env, evaluator, position_name
from ojharness.contract.language.inventory import Inventory, scalars_of
from ojharness.contract.language.rule_checks import LONG_LIST, breach_function, keys_function
from ojharness.contract.language.rules.rule import Columns, ListPlan, Rule
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.tables import RowsInColumns, grid_of, is_uniform, rows_from, table_columns
from ojharness.contract.language.tree import Array, Case, Field, Repeat

# It draws a piece of layout into a record. A value that is already in the record stays, if it is legal.
DrawPart = Callable[[DrawState, Case, Env], None]

_ROW_TRIES = 40
_STUCK_ROW_TRIES = 8


class ListDrawer:
    """A source of random arrays, or of random lists of rows."""

    def __init__(
        self,
        node: Array | Repeat,
        row: DrawPart,
        drawer: Callable[[Field | Array], ValueDrawer],
        length: Role,
        constant: frozenset[str],
    ) -> None:
        """`row` draws one element. The `constant` names have one value in all rows."""
        self.node = node
        self.row = row
        self.length = node.extent.length_drawer(length)
        self.first_line = _first_line_function(node) if node.extent.may_be_mistaken else None
        self.breach = breach_function(node)
        inside = Inventory(node.body if isinstance(node, Repeat) else ())
        self.plan = _plan(node, inside, drawer)
        self.width = max(len(scalars_of(node)), 1)
        if isinstance(node, Array):
            self.columns = [node.name] if is_uniform(node) else []
        else:
            self.columns = [field.name for field in table_columns(node)]
        grid = grid_of(node) if isinstance(node, Repeat) and not node.rules else None
        self.grid = (evaluator(grid.width), drawer(grid.row)) if grid else None
        self.builders = sorted(node.rules, key=lambda rule: (rule.BUILD_ORDER, len(rule.keys)))
        self.ends = next(filter(None, (rule.interchangeable for rule in node.rules)), None)
        # Rows that depend on their positions cannot be moved, so they are in order only by chance.
        movable = self.plan.position not in inside.names_used
        self.arrangers = [(rule, keys_function(node, rule)) for rule in node.rules if movable]
        self.constant = [name for name in self.plan.drawers if name in constant and name in self.plan.free]
        self.crowded = CrowdedColumns.of(node, self.plan)
        self.fitter = ColumnFitter(node, self.plan)
        # Sentinels are replaced in place, and a subclass may do the like.
        self.may_keep_columns = type(self) is ListDrawer and not node.single and not self.first_line

    def draw(self, draw: DrawState, record: Case, env: Env) -> None:
        if (count := self.length(draw, env)) < 0:
            raise DeadEnd(f"the count of {self.node.name} is negative")
        draw.spend(count * self.width)
        rows = drawn = self.rows(draw, env, count) if count else []
        if self.first_line:
            self.replace_sentinels(rows, self.first_line, draw, env)
        for rule, keys in self.arrangers:
            rows = rule.arrange(rows, partial(keys, rows, env))
        if rows is not drawn and isinstance(self.node, Array) and not self.columns:
            self.recheck(self.node, rows, env)
        if self.breach and (found := self.breach(rows, env)):
            raise DeadEnd(found[1].partition(":")[0].replace("is broken", "cannot be met"))
        record[self.node.name] = env[self.node.name] = rows

    def replace_sentinels(
        self, rows: list[Any], first_line: Callable[[Any, Env], str], draw: DrawState, env: Env
    ) -> None:
        """Draw again the elements that would end the list early. The others keep the style of the list."""
        node, is_closing = self.node, self.node.extent.is_closing
        screens = [rule for rule in node.rules if rule.screens_rows({})]
        seen = [
            {key if len(rule.keys) > 1 else (key,) for key in keys_function(node, rule)(rows, env)}
            for rule in screens
        ]
        for index, row in enumerate(rows):
            env[self.plan.position] = index + 1
            if not is_closing(first_line(row, env)):
                continue
            for _ in range(_ROW_TRIES):
                row = self.one_row(draw, env, index, {}, screens, seen)
                if not is_closing(first_line(row, env)):
                    rows[index] = row
                    break
            else:
                raise DeadEnd(f"an element of {node.name} equals its closing {node.extent.closing}")

    def recheck(self, array: Array, values: list[Any], env: Env) -> None:
        """Check the bounds of values that have moved, where those depend on their positions."""
        complain = array.domain.complaint_function()
        for position, value in enumerate(values, 1):
            env[self.plan.position] = position
            if complain(value, env):
                raise DeadEnd(f"{array.name} cannot be sorted within its bounds")

    def rows(self, draw: DrawState, env: Env, count: int) -> list[Any]:
        if self.grid:
            if (width := self.grid[0](env)) < 0:
                raise DeadEnd(f"the rows of {self.node.name} have a negative length")
            draw.spend(count * max(width - 1, 0))
            cells = self.grid[1].many(draw, env, count * width) if width else []
            return [cells[row * width : (row + 1) * width] for row in range(count)]
        drawers, built = self.plan.drawers, self.built_columns(draw, env, count)
        screens = [rule for rule in self.node.rules if rule.screens_rows(built)]
        if not self.columns and built and not screens and self.fitter.settles_rows(built):
            assert isinstance(self.node, Repeat)
            settled = [built.get(name) or drawer.many(draw, env, count) for name, drawer in drawers.items()]
            return rows_from(self.node, list(drawers), settled)
        if not self.columns or screens:
            return self.row_by_row(draw, env, count, built, screens)
        columns = [built.get(name) or drawers[name].many(draw, env, count) for name in self.columns]
        if self.may_keep_columns and count >= LONG_LIST and self.node.name in WRITE_ONLY.get():
            return cast(list[Any], RowsInColumns(dict(zip(self.columns, columns, strict=True))))
        return columns[0] if isinstance(self.node, Array) else rows_from(self.node, self.columns, columns)

    def built_columns(self, draw: DrawState, env: Env, count: int) -> Columns:
        """The columns that the list's rules construct. The others are left to be drawn."""
        built: Columns = {}
        for name in self.constant:
            built[name] = [self.plan.drawers[name].one(draw, env)] * count
        if self.crowded and not built:
            built = self.crowded.build(draw, env, count)
        for rule in self.builders:
            if all(name in self.plan.drawers and name not in built for name in rule.key_names):
                built |= rule.build(self.plan, draw, env, count)
        return self.fitter.fitted(built, draw, env, count) if built else built

    def row_by_row(
        self, draw: DrawState, env: Env, count: int, built: Columns, screens: list[Rule]
    ) -> list[Any]:
        seen: list[set[Any]] = [set() for _ in screens]
        return [self.one_row(draw, env, index, built, screens, seen) for index in range(count)]

    def one_row(
        self, draw: DrawState, env: Env, index: int, built: Columns, screens: list[Rule], seen: list[set[Any]]
    ) -> Any:
        """A row that the screens admit. Its keys are added to those `seen`."""
        single, ends = self.node.single, self.ends
        for attempt in range(_ROW_TRIES):
            draw.spend(1 if attempt else 0)
            env[self.plan.position] = index + 1
            row = {name: column[index] for name, column in built.items()}
            if ends and attempt % 2:  # An edge may be legal the other way round.
                row[ends[0]], row[ends[1]] = row[ends[1]], row[ends[0]]
            try:
                self.row(draw, row, env)
            except DeadEnd:
                if attempt >= _STUCK_ROW_TRIES:
                    raise
                continue
            keys = [tuple(_hashable(evaluator(key)(env)) for key in rule.keys) for rule in screens]
            if all(rule.admits(key, taken) for rule, key, taken in zip(screens, keys, seen, strict=True)):
                for key, taken in zip(keys, seen, strict=True):
                    taken.add(key)
                return row[single] if single else row
        raise DeadEnd(f"the rules of {self.node.name} cannot be met")


def _first_line_function(node: Array | Repeat) -> Callable[[Any, Env], str]:
    """A function from an element to the text by which a reader tells it from the end of the list."""
    if isinstance(node, Array):
        return lambda value, env: node.domain.spell(value, node.name)
    write_row, single = row_writer(node), node.single

    def first_line(row: Any, env: Env) -> str:
        lines: list[str] = []
        write_row({single: row} if single else row, env, lines)
        return lines[0].partition("\n")[0]

    return first_line


def _plan(
    node: Array | Repeat, inside: Inventory, drawer: Callable[[Field | Array], ValueDrawer]
) -> ListPlan:
    parts, position = scalars_of(node), position_name(node.name)
    own = {position, *(part.name for part in parts)}
    free = frozenset(
        part.name
        for part in parts
        if not part.domain.length and all(own.isdisjoint(bound.names) for bound in part.domain.bounds)
    )
    filtered = any(line.conditions for line in inside.lines) or any(r.defeats_building for r in node.rules)
    drawers = {part.name: drawer(part) for part in parts}
    ranges = [part.name for part in parts if isinstance(part.domain, Integers)]
    integers = frozenset(name for name in ranges if not drawers[name].is_sparse)
    conditions = tuple(condition for line in inside.lines for condition in line.conditions)
    return ListPlan(position, node.rules, drawers, free, filtered, integers, conditions)


def _hashable(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value
