"""The interface of a rule, and what a rule gets to see of its list."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from msgspec import Struct

from ojharness.contract.language.domains.drawer import ValueDrawer
from ojharness.contract.language.expressions import Env, Expr
from ojharness.contract.language.form import Declaration, Form
from ojharness.contract.language.parse_expression import NUMBERS, parse_expression
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.symbols import Kind, Scope, Symbol

Breach = tuple[int, str] | None  # The index of the culprit, or -1 for the whole list, and what is wrong.
Columns = dict[str, list[Any]]  # For each of some names, its value in every row.


class RuleSite(Struct, frozen=True):
    """A written rule at a list that it applies to."""

    text: str
    arguments: list[str]
    keys: list[str]  # The arguments, with the name of the list spread into the names of its row.
    row: Scope  # The names that every element has.
    scope: Scope  # Those, and the names that are read before the list.
    where: Declaration  # Its scope holds only the latter.

    def is_fixed_for_the_list(self, expression: Expr) -> bool:
        return not any(name in self.row or name.startswith("#") for name in expression.names)

    def expressions(self, keys: list[str], kinds: tuple[Kind, ...]) -> tuple[Expr, ...]:
        return tuple(parse_expression(key, self.where.node, self.scope, kinds) for key in keys)


class ListPlan(Struct, frozen=True):
    """What a rule needs to know of a list to build its values."""

    position: str  # The name of `index(list)`.
    rules: tuple[Rule, ...]
    drawers: dict[str, ValueDrawer]
    free: frozenset[str]  # The fields, strings aside, whose bounds are the same in every row.
    is_filtered: bool  # A row may be refused, so its values should not be fixed in advance.
    integers: frozenset[str]  # The fields that may take any integer of their range.
    conditions: tuple[Expr, ...]  # What each row must keep.

    def with_last_row(self, env: Env, count: int) -> Env:
        """A copy of `env` in which every field has its largest value, so that any bound can be computed."""
        env = env | {self.position: count}
        for name, drawer in self.drawers.items():
            try:
                env[name] = drawer.bounds(env)[1]
            except DeadEnd:
                env[name] = 0
        return env


class Rule(Form, frozen=True):
    """A promise about one list. It is stated on `keys`, which are evaluated for each element.

    The generator lets a rule `build` columns, say which rows it `admits`, and `arrange` them. It then checks
    the list, and draws again if the rule is broken. Without those three every list is still legal, but
    a rule that random lists seldom keep gets only trivial ones.
    """

    text: str
    keys: tuple[Expr, ...]

    # Declaring.

    KEYWORD: ClassVar[str] = ""
    PARAMETERS: ClassVar[tuple[str, ...]] = ()  # As the manual names them. With none, it takes any number.
    TAKES_ROWS: ClassVar[bool] = False  # Its first argument is the name of a list, never a field.
    COMPARES_LISTS: ClassVar[bool] = False  # A key may be a whole array.

    @classmethod
    def at(cls, site: RuleSite) -> Rule:
        kinds: tuple[Kind, ...] = (*NUMBERS, "word")
        if cls.COMPARES_LISTS and site.keys == list(site.row) and all(map(_is_flat, site.row.values())):
            kinds += ("list",)
        return cls(site.text, site.expressions(site.keys, kinds))

    @classmethod
    def implied_lengths(cls, arguments: list[str]) -> list[tuple[str, str]]:
        """What it demands of the length of a list that has no count, such as `(">=", "n-1")`."""
        return []

    @property
    def key_names(self) -> list[str]:
        """The name that each key is, or "" for a longer expression."""
        return [key.name or "" for key in self.keys]

    @property
    def sizes(self) -> tuple[str, ...]:
        """The names that count something for this rule, such as the nodes of a graph."""
        return ()

    # Checking.

    BLAMES_BY_PREFIX: ClassVar[bool] = False  # The element that it blames is at fault, whatever follows it.

    @property
    @abstractmethod
    def check(self) -> Callable[..., Breach]:
        """A function of the list's keys and the `check_arguments`. Exported validators get a copy of it."""

    @property
    def check_arguments(self) -> tuple[int | Expr, ...]:
        return ()

    # Drawing.

    BUILD_ORDER: ClassVar[int] = 2  # Of rules on the same field, the one with the lowest number builds it.

    def build(self, plan: ListPlan, draw: DrawState, env: Env, count: int) -> Columns:
        """Values of its keys that keep the rule, or nothing."""
        return {}

    def screens_rows(self, built: Columns) -> bool:
        """Whether, with these columns built, rows must be drawn one by one and put to `admits`."""
        return False

    def admits(self, key: tuple[Any, ...], earlier: set[tuple[Any, ...]]) -> bool:
        return True

    @property
    def defeats_building(self) -> bool:
        """Whether it may refuse a row whatever is built."""
        return False

    @property
    def interchangeable(self) -> list[str]:
        """Two fields that can trade values in any row without breaking the rule, or nothing."""
        return []

    def arrange(self, rows: list[Any], keys: Callable[[], list[Any]]) -> list[Any]:
        """The rows in an order that keeps the rule."""
        return rows

    # Shrinking.

    def mended(self, rows: list[Any], single: bool) -> list[Any]:
        """The rest of the list after a removal, made to keep the rule. With `single`, rows are values."""
        return rows

    def simpler(self, rows: list[Any]) -> Iterable[list[Any]]:
        """Lists of the same length to try instead, where the rule lets single values hardly move."""
        return ()


def _is_flat(symbol: Symbol) -> bool:
    return symbol.element is None or symbol.element.kind not in ("list", "record")
