"""What domains, extents and rules have in common."""

from collections.abc import Callable
from typing import Any, ClassVar

from msgspec import Struct

from ojharness.base.yamlnodes import Node
from ojharness.contract.language.expressions import Expr
from ojharness.contract.language.faults import InputFault
from ojharness.contract.language.parse_expression import parse_expression, parse_range
from ojharness.contract.language.symbols import Kind, Scope

_MAX_PADDING = 64


class Form(Struct, frozen=True):
    """A piece of the contract language: a domain, an extent or a rule.

    A form holds all its own behaviour, so the reader, the writer, the generator and the shrinker need not
    know which forms exist. Its fields are plain data, because contracts are compared, pickled and printed
    into fingerprints. A method that returns a function is called once, and the function for each value.
    """

    # Functions that an exported validator needs a copy of. They may use `re` and `Decimal`, in Python 3.9.
    HELPERS: ClassVar[tuple[Callable[..., Any], ...]] = ()


class Declaration(Struct, frozen=True):
    """The place in a spec at which a form is written."""

    node: Node
    scope: Scope  # The names that are read before it.
    names: tuple[str, ...]  # All names of the spec, which serve to word an error.

    def expression(self, text: str) -> Expr:
        return parse_expression(text, self.node, self.scope, declared=self.names)

    def range(self, node: Node, kinds: tuple[Kind, ...] = ("integer",)) -> tuple[Expr, Expr]:
        return parse_range(node, self.scope, kinds, self.names)


def padding(missing: int) -> int:
    """How much the shrinker may add to a list or a string that an edit has left too short."""
    if missing > _MAX_PADDING:
        raise InputFault("domain", "the edit would make the case grow")
    return max(missing, 0)
