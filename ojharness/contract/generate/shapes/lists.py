"""One list, in its shape."""

from collections.abc import Callable, Sequence
from typing import Any

from ojharness.contract.generate.draw_list import DrawPart, ListDrawer
from ojharness.contract.generate.pins import length_name
from ojharness.contract.generate.shapes.numbers import OF_A_RANGE, OF_A_ROUTE
from ojharness.contract.generate.shapes.rows import Row, RowShaper
from ojharness.contract.generate.shapes.shaping import Shaping
from ojharness.contract.generate.shapes.structures import Structures
from ojharness.contract.generate.shapes.subjects import ONLY, is_grid, pair_in
from ojharness.contract.generate.shapes.values import ValueShaper
from ojharness.contract.language.domains.drawer import Role
from ojharness.contract.language.expressions import TAG, Env, evaluator
from ojharness.contract.language.extents.open import OpenExtent
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.rules.each import Each
from ojharness.contract.language.rules.rule import Columns
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.tables import rows_from
from ojharness.contract.language.tree import Array, Case, Field, Line, Repeat, Tagged

MakeShaper = Callable[[Field | Array], ValueShaper]


class ListShaper(ListDrawer):
    """Draws a list in its shape, or as usual where the shape cannot keep the list's rules."""

    def __init__(
        self,
        node: Array | Repeat,
        row: DrawPart,
        length: Role,
        shaper: MakeShaper,
        shaping: Shaping,
        tags: Sequence[Any],
        constant: frozenset[str],
    ) -> None:
        """`tags` are the kinds of row that the pins allow."""
        super().__init__(node, row, lambda part: shaper(part).drawer, length, constant)
        self._shaping, self._shaper, self._tags = shaping, shaper, tags
        self._shape = shaping.shapes.get(node.name, "random")
        self._cell = (
            shaper(Inventory(node.body).values[0]) if isinstance(node, Repeat) and is_grid(node) else None
        )
        self._lines = {tag: (line, self._row_shaper(line)) for tag, line in self._plain_lines().items()}
        if not all(rows.is_possible for _, rows in self._lines.values()):
            self._lines = {}
        if isinstance(node.extent, OpenExtent) and not length.pin:
            self.length = self._length_function(node.extent)

    def draw(self, draw: DrawState, record: Case, env: Env) -> None:
        spent = draw.spent
        try:
            super().draw(draw, record, env)
        except DeadEnd:
            if self._shaping.is_suspended:
                raise
            draw.spent = spent
            with self._shaping.suspended():
                super().draw(draw, record, env)

    def rows(self, draw: DrawState, env: Env, count: int) -> list[Any]:
        if self._shaping.is_suspended:
            return super().rows(draw, env, count)
        if self._cell and not self.node.rules and (width := self._width(self._cell, env)) > 0:
            draw.spend(0 if self._cell.is_word else count * (width - 1))
            return self._cell.grid(draw, env, count, width)
        if None in self._lines:
            return self._rows_of(None, draw, env, range(1, count + 1))
        if self._lines:
            return self._queries(draw, env, count)
        self._shaping.lists.append((self.plan.position, count))
        try:
            built = self.built_columns(draw, env, count)
            return self.row_by_row(
                draw, env, count, built, [one for one in self.node.rules if one.screens_rows(built)]
            )
        finally:
            self._shaping.lists.pop()

    def _length_function(self, extent: OpenExtent) -> Callable[[DrawState, Env], int]:
        name = length_name(self.node.name)

        def length(draw: DrawState, env: Env) -> int:
            low, high = extent.shortest(env), extent.longest(env)
            high = max(low, min(extent.most if high is None else high, draw.size or extent.most))
            return self._shaping.steps(name, self._shaping.shapes[name], (low, high), extent.most, 1)[0]

        return length

    def _width(self, cell: ValueShaper, env: Env) -> int:
        return int(self.grid[0](env) if self.grid else evaluator(cell.domain.bounds[0])(env))

    def _plain_lines(self) -> dict[Any, Line]:
        """The line of each kind of row, by tag or under None. None if a row has a list or several lines."""
        node = self.node
        if isinstance(node, Array):
            tests = tuple(rule.keys[0] for rule in node.rules if isinstance(rule, Each))
            return {None: Line((Field(node.name, node.domain),), tests)}
        if len(node.body) > 1 or Inventory(node.body).lists:
            return {}
        if isinstance(first := node.body[0], Tagged):
            return {tag: first.variant(tag) for tag in self._tags}
        return {None: first} if isinstance(first, Line) and Inventory([first]).fields else {}

    def _row_shaper(self, line: Line) -> RowShaper:
        return RowShaper([*map(self._shaper, Inventory([line]).fields)], line.conditions, self.plan.position)

    def _rows_of(self, tag: Any, draw: DrawState, env: Env, positions: Sequence[int]) -> list[Any]:
        (line, rows), count = self._lines[tag], len(positions)
        reaches, pair = rows.reach(draw, env, positions[-1]), pair_in(line)
        ends = [field.name for field in pair or ()]
        shapes = {one.name: one.shape for one in rows.shapers}
        shapes.update(zip(ends, (OF_A_RANGE | OF_A_ROUTE).get(self._shape, ()), strict=False))
        structures = Structures(self.node, self.plan, self._shaping, draw, env, count)
        built = structures.graph(ends, reaches) if tag is None else {}
        steps = {
            one.name: one.steps(reaches[one.name], count, shapes[one.name])
            for one in rows.shapers
            if one.name not in built and not (one.name in rows.tied and shapes[one.name] == "random")
        }
        if tag is None:
            built |= structures.of_other_rules(rows.shapers, built, steps, reaches)

        def redraw(index: int) -> Row:
            return self._usual_row(line, rows.names, draw, env, index, built)

        columns = rows.columns(draw, env, positions, built, steps, redraw)
        if tag is not None:
            names = [TAG, *rows.names]
            return [dict(zip(names, row, strict=True)) for row in zip([tag] * count, *columns, strict=True)]
        return columns[0] if isinstance(self.node, Array) else rows_from(self.node, rows.names, columns)

    def _usual_row(
        self, line: Line, names: list[str], draw: DrawState, env: Env, index: int, built: Columns
    ) -> Row:
        screens = [rule for rule in self.node.rules if isinstance(rule, Each)]
        with self._shaping.suspended():
            for _ in range(20 * len(self._lines)):
                row = self.one_row(draw, env, index, built, [*screens], [set() for _ in screens])
                if self.node.single:
                    return (row,)
                if self._lines[row.get(TAG) if None not in self._lines else None][0] is line:
                    return tuple(row[name] for name in names)
        raise DeadEnd(f"the rules of {self.node.name} cannot be met")

    def _queries(self, draw: DrawState, env: Env, count: int) -> list[Any]:
        tags = self._tag_column(draw, count)
        rows: list[Any] = [None] * count
        for tag in self._lines:
            if positions := [position for position, other in enumerate(tags, 1) if other == tag]:
                for position, row in zip(positions, self._rows_of(tag, draw, env, positions), strict=True):
                    rows[position - 1] = row
        return rows

    def _tag_column(self, draw: DrawState, count: int) -> list[Any]:
        tags = [tag for tag in self._tags if self._shape == f"{ONLY}{tag}"] or list(self._tags)
        if self._shape == "alternating":
            pair = sorted(draw.rng.sample(tags, min(len(tags), 2)), key=tags.index)
            return (pair * count)[:count]
        if self._shape == "phases":
            return [tags[at * len(tags) // count] for at in range(count)]
        return draw.rng.choices(tags, k=count)
