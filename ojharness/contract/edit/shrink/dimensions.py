"""The sizes of a case, and the ways to take positions out of one."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from ojharness.contract.analysis.places import lists_in, places
from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.edit.shrink.rebuild import Drop, rebuild, without
from ojharness.contract.edit.shrink.spanning import with_needed_edges_outside
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.expressions import evaluator, position_name
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.rules.graphs import Acyclic, Connected, GraphRule, Simple
from ojharness.contract.language.rules.parents import Parents
from ojharness.contract.language.rules.permutation import Permutation
from ojharness.contract.language.tree import Array, Case, Contract, Field, Item, Repeat

_LONGEST = 5_000_000  # A larger size counts nothing that a file could hold.


class Dimension(NamedTuple):
    """What positions can be taken out of: a size `holder[key]`, or a string or list of free length."""

    case: int
    holder: Any
    key: Any
    items: tuple[Item, ...]  # For a size, the layout of the record that holds it.
    length: int
    spare: int  # How many positions can go before the lower bound is met.
    nested: bool  # Whether it lies inside a list, and not in the case itself.


def dimensions_of(contract: Contract, cases: Sequence[Case]) -> Iterator[Dimension]:
    """Every dimension of the cases, in reading order."""
    sizes = sizes_of(contract).names
    for index, case in enumerate(cases):
        env = contract.header_of(case)
        for node, holder, key, items in places(contract.items_of(index), case, env, enter_tables=False):
            value = holder[key]
            if not isinstance(node, Field) and not node.extent.count:
                spare = len(value) - node.extent.nearest(0, env)
                yield Dimension(index, holder, key, (), len(value), spare, holder is not case)
            if isinstance(node, Repeat):
                continue
            length = node.domain.length
            if length and length[0] != length[1]:  # Words of free length.
                words = (
                    [(value, at) for at in range(len(value))] if isinstance(node, Array) else [(holder, key)]
                )
                least = max(length[0].least, 0)
                for owner, at in words:
                    letters = len(owner[at])
                    yield Dimension(index, owner, at, (), letters, letters - least, owner is not case)
            elif (
                node.name in sizes and key == node.name and isinstance(value, int) and 0 <= value <= _LONGEST
            ):
                least = max(evaluator(node.domain.bounds[0])(env), 0) if node.domain.bounds else 0
                yield Dimension(index, holder, key, items, value, value - least, holder is not case)


def contents(dimension: Dimension) -> list[Any] | None:
    """The lists that hold the dimension's positions, if nothing else depends on it."""
    holder, name = dimension.holder, dimension.key
    if isinstance(holder[name], str | list):
        return [holder[name]]
    lists = [node for node in lists_in(dimension.items, holder) if node.extent.name == name]
    inventory = Inventory(dimension.items)
    counts = {used for node in inventory.lists if node not in lists for used in node.extent.names}
    return None if name in counts | inventory.bounding_names else [holder[node.name] for node in lists]


def removals(
    contract: Contract, case: Case, dimension: Dimension, positions: Sequence[int]
) -> Iterator[Case]:
    """The case without these positions, in each way that might keep its meaning."""
    holder, key = dimension.holder, dimension.key
    if isinstance(whole := holder[key], str | list):
        holder[key] = without(whole, positions)
        smaller = rebuild(contract, case)
        holder[key] = whole
        if smaller is not None:
            yield smaller
        return
    for drop in _Removal(contract, dimension, positions).drops():
        if (smaller := rebuild(contract, case, drop)) is not None:
            yield smaller


class _Removal:
    """Positions to take out of one size, with the indices and the graph that refer to them."""

    def __init__(self, contract: Contract, dimension: Dimension, positions: Sequence[int]) -> None:
        self.holder, self.name, self.items = dimension.holder, dimension.key, dimension.items
        self.positions = positions
        self.smaller = self.holder | {self.name: dimension.length - len(positions)}
        self.lists = list(lists_in(self.items, self.holder))
        indexed = sizes_of(contract).indexed
        lows = {
            node.name: node.domain.low
            for node in Inventory(self.items).values
            if isinstance(node.domain, Integers) and self.name in indexed.get(node.name, ())
        }
        usual = min([1, *(low.least for low in lows.values())])
        # For each name that is an index into this size, the value that stands for the first position.
        self.bases = {name: usual if low.names else min(low.least, 1) for name, low in lows.items()}
        self.graph: tuple[Repeat, list[str]] | None = None  # Its edges, and the names of their ends.
        for node in self.lists:
            for rule in node.rules:
                ends, counted = rule.key_names, self.name in rule.sizes
                if isinstance(node, Repeat) and isinstance(rule, GraphRule) and (counted or ends[0] in lows):
                    self.graph = node, ends
                    self.bases |= dict.fromkeys(ends, rule.base)
                elif isinstance(rule, Permutation) and self.name in node.extent.names:
                    self.bases.pop(ends[0], None)  # It is ranked afresh instead.

    def drops(self) -> Iterator[Drop]:
        """Each way to remove the positions, those that keep most of the meaning first."""
        drop = partial(Drop, self.holder, name=self.name, positions=self.positions)
        for node in self.lists if len(self.positions) > 1 else ():
            ends = next((rule.key_names for rule in node.rules if isinstance(rule, Connected)), None)
            if not ends or node.extent.name != self.name:
                continue
            # The positions are edges of a graph that must stay connected.
            if rows := with_needed_edges_outside(self.holder[node.name], ends, self.positions):
                yield drop(self.smaller | {node.name: rows}, renumber={})
        if self.graph:  # The positions are nodes, and each is merged into a neighbour.
            for targets in self.merges(*self.graph):
                yield drop(self.contracted(*self.graph, targets), renumber=self.renumbering(targets))
        if self.bases:  # Whatever points at a removed position goes with it.
            pruned = self.pruned(self.items, self.smaller)
            if pruned != self.smaller:
                yield drop(pruned, renumber=self.renumbering({}))
        if self.graph:
            return
        if self.bases:
            yield drop(self.smaller, renumber=self.renumbering({}))
        yield drop(self.smaller, renumber={})
        # A list with a count such as n-1 may describe all positions but the first, as a tree's parents do.
        if any(self.name in node.extent.names and not node.extent.name for node in self.lists):
            yield drop(self.smaller, renumber=self.renumbering(self.parents()), from_end=True)

    def renumbering(self, targets: dict[int, int]) -> dict[str, Callable[[int], int]]:
        """For each name that is an index, a function from its old value to its new one.

        An index of a dropped position follows its target, or else moves to the next position.
        """

        dropped = list(self.positions)  # Bisection is several times faster on a list than on a range.

        def renumber(base: int, value: int) -> int:
            position = targets.get(value - base, value - base)
            return base + position - bisect_left(dropped, position)

        return {name: partial(renumber, base) for name, base in self.bases.items()}

    def parents(self) -> dict[int, int]:
        """In a tree given as each node's parent, the nearest ancestor that stays."""
        targets: dict[int, int] = {}
        for node in self.lists:
            inside = Inventory(self.items).names_used & {position_name(node.name)}
            is_tree = inside or any(isinstance(rule, Parents) for rule in node.rules)
            if is_tree and (name := node.single) in self.bases:
                values = self.holder[node.name]
                for position in self.positions:
                    if 0 < position <= len(values):
                        parent = values[position - 1] - self.bases[name]
                        targets[position] = targets.get(parent, parent)
        for _ in range(len(targets).bit_length()):  # A parent may come later than its child, and go too.
            targets = {position: targets.get(target, target) for position, target in targets.items()}
        return targets

    def merges(self, edges: Repeat, ends: list[str]) -> Iterator[dict[int, int]]:
        """Ways to merge the dropped nodes: each maps them to the nearest nodes that stay.

        A single node is merged into each of its neighbours in turn.
        """
        base, dropped = self.bases[ends[0]], self.positions
        neighbours: dict[int, list[int]] = {}
        for row in self.holder[edges.name]:
            u, v = row[ends[0]] - base, row[ends[1]] - base
            neighbours.setdefault(u, []).append(v)
            neighbours.setdefault(v, []).append(u)
        if len(dropped) == 1:
            yield from ({dropped[0]: other} for other in neighbours.get(dropped[0], [dropped[0]]))
            return
        targets: dict[int, int] = {}
        queue = deque(node for node in neighbours if node not in dropped)
        while queue:
            node = queue.popleft()
            for other in neighbours[node]:
                if other in dropped and other not in targets:
                    targets[other] = targets.get(node, node)
                    queue.append(other)
        yield targets

    def contracted(self, edges: Repeat, ends: list[str], targets: dict[int, int]) -> Case:
        """The record without the edges that merging turns into loops, or into repeats in a simple graph."""
        renumber = self.renumbering(targets)[ends[0]]
        simple = any(isinstance(rule, Simple) for rule in edges.rules)
        smaller = self.smaller
        if any(isinstance(rule, Acyclic) for rule in edges.rules):
            smaller = smaller | {edges.name: self.pointing_forward(self.holder[edges.name], ends, targets)}
        seen, keep = set(), []
        for row in self.holder[edges.name]:
            u, v = renumber(row[ends[0]]), renumber(row[ends[1]])
            pair = (u, v) if u < v else (v, u)
            is_new_loop = u == v and row[ends[0]] != row[ends[1]]
            keep.append(not is_new_loop and not (simple and pair in seen))
            seen.add(pair)
        return _filtered(smaller, self.lists, edges, keep)

    def pointing_forward(self, rows: list[Case], ends: list[str], targets: dict[int, int]) -> list[Case]:
        """Turn edges round to follow an order of the nodes that stay, since merging may close cycles."""
        u, v = ends
        base = self.bases[u]
        old = _topological_ranks([(row[u], row[v]) for row in rows])
        renumber, dropped = self.renumbering(targets)[u], set(self.positions)
        rank = {renumber(node): at for node, at in old.items() if node - base in dropped}
        rank |= {renumber(node): at for node, at in old.items() if node - base not in dropped}
        return [
            row | {u: row[v], v: row[u]}
            if rank.get(renumber(row[u]), 0) > rank.get(renumber(row[v]), 0)
            else row
            for row in rows
        ]

    def pruned(self, items: tuple[Item, ...], record: Case) -> Case:
        """The record without the elements that refer to a dropped position, where their count can follow."""
        lists = list(lists_in(items, record))
        for node in lists:
            single = node.single
            if isinstance(node, Repeat) and not single and Inventory(node.body).lists:
                record = record | {node.name: [self.pruned(node.body, row) for row in record[node.name]]}
            if not node.extent.count or (node.extent.name in record and node.extent.name != self.name):
                rows = [{single: row} for row in record[node.name]] if single else record[node.name]
                record = _filtered(record, lists, node, [not self.refers(row) for row in rows])
        return record

    def refers(self, row: Case) -> bool:
        """Whether a row holds an index of a dropped position."""
        return any(
            isinstance(value := row.get(name), int) and value - base in self.positions
            for name, base in self.bases.items()
        )


def _topological_ranks(edges: list[tuple[int, int]]) -> dict[int, int]:
    """Each node's place in a topological order. Empty if there is a cycle, as after a mutation."""
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for u, v in edges:
        sorter.add(v, u)
    try:
        return {node: rank for rank, node in enumerate(sorter.static_order())}
    except CycleError:
        return {}


def _filtered(record: Case, lists: list[Array | Repeat], node: Array | Repeat, keep: list[bool]) -> Case:
    """The record with fewer elements in one list, and in those that share its count."""
    record = dict(record)
    for other in lists:
        if other is node or (other.extent == node.extent and node.extent.name):
            record[other.name] = [row for row, kept in zip(record[other.name], keep, strict=False) if kept]
    if node.extent.name in record:
        record[node.extent.name] = sum(keep)
    return record
