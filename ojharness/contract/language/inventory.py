"""What a layout holds, at any depth."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from ojharness.contract.language.expressions import TAG, Expr
from ojharness.contract.language.rules.rule import Rule
from ojharness.contract.language.tree import Array, Conditional, Field, Item, Line, Part, Repeat, Tagged, Word


class Inventory:
    """The nodes of a layout by kind, each in reading order. It spares other tools a walk of their own."""

    def __init__(self, items: Iterable[Item]) -> None:
        self.lines: list[Line] = []
        self.fields: list[Field] = []
        self.lists: list[Array | Repeat] = []
        self.values: list[Field | Array] = []  # All that has a name and a domain.
        self.values_and_tags: list[Field | Array] = []
        self.branches: list[Expr] = []  # The conditions on which the layout depends.
        self.promises: list[Rule | Expr] = []  # Rules, and the conditions that must hold.
        self._take(items)

    def _take(self, nodes: Iterable[Item | Part]) -> None:
        for node in nodes:
            match node:
                case Word():
                    pass
                case Field():
                    self.fields.append(node)
                    self._take_value(node)
                case Array():
                    self.lists.append(node)
                    self.promises += node.rules
                    self._take_value(node)
                case Line():
                    self.lines.append(node)
                    self.promises += node.conditions
                    self._take(node.parts)
                case Tagged():
                    self.values_and_tags.append(Field(TAG, node.tags))
                    self._take(node.variants)
                case Conditional():
                    self.branches.append(node.condition)
                    self._take(node.body)
                case Repeat():
                    self.lists.append(node)
                    self.promises += [*node.rules, *node.conditions]
                    self._take(node.body)
                case _:
                    assert_never(node)

    def _take_value(self, node: Field | Array) -> None:
        self.values.append(node)
        self.values_and_tags.append(node)

    @property
    def has_pictures(self) -> bool:
        """Whether some line has a list in brackets or with commas."""
        rows = [node for node in self.lists if isinstance(node, Repeat)]
        return any(line.picture for line in self.lines) or any(node.picture for node in rows)

    @property
    def bounding_names(self) -> set[str]:
        """The names on which some domain depends."""
        return {name for node in self.values for bound in node.domain.bounds for name in bound.names}

    @property
    def largest_size(self) -> int:
        """A bound on the biggest count or length that can vary, or 0."""
        spans = [(node.extent.least, node.extent.most) for node in self.lists]
        spans += [(ends[0].least, ends[1].most) for node in self.values if (ends := node.domain.length)]
        return max([0, *(most for least, most in spans if least < most)])

    @property
    def steering_names(self) -> set[str]:
        """The names on which the layout depends."""
        counts = {name for node in self.lists for name in node.extent.names}
        return counts | {name for branch in self.branches for name in branch.names}

    @property
    def names_used(self) -> set[str]:
        """The names on which some extent, bound, rule or condition depends."""
        tests = [test for one in self.promises for test in (one.keys if isinstance(one, Rule) else [one])]
        return self.bounding_names | self.steering_names | {name for test in tests for name in test.names}


def scalars_of(node: Array | Repeat) -> Sequence[Field | Array]:
    """The nodes whose names stand for single values within one element of a list."""
    return [node] if isinstance(node, Array) else Inventory(node.body).fields


def first_part(items: tuple[Item, ...]) -> Part | None:
    """What every case or row begins with, unless that may be missing with nothing to show for it."""
    item = items[0]
    if isinstance(item, Line | Repeat) and (picture := item.picture):
        if picture.measures and items[1:]:
            return first_part(items[1:])
        if opening := picture.before or ("[" if picture.separators and not picture.is_bare else ""):
            return Word(opening)
    match item:
        case Line():
            part = item.parts[0] if item.parts else None
            return None if isinstance(part, Array) and part.extent.count and part.extent.least < 1 else part
        case Tagged():
            return Field(TAG, item.tags)
        case Repeat():
            return first_part(item.body) if item.extent.least > 0 or item.extent.closing else None
        case Conditional():
            return None
        case _:
            assert_never(item)
