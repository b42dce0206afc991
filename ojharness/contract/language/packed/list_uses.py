"""What a contract's expressions ask of its lists, which decides how much of each must be kept."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from ojharness.contract.language.expressions import Expr, Term
from ojharness.contract.language.tree import Array, Contract

_SUMMARIES = ("sum", "count", "count_cells", "largest", "smallest", "gcd_of")


class ListUses:
    """The names whose length is taken, those whose elements are summed or counted, and all others in use."""

    def __init__(self, contract: Contract) -> None:
        self.measured: set[str] = set()
        self.summarised: set[str] = set()
        self.whole: set[str] = set()
        for expr, element in _expressions((contract.body, contract.frame)):
            self._take(expr.term, element)

    def _take(self, term: Term, element: str) -> None:
        kind, *operands = term
        if kind == "name" and operands[0] != element:
            self.whole.add(operands[0])
        if kind in ("name", "const"):
            return
        if kind in ("len", *_SUMMARIES) and operands[0][0] == "name":
            (self.measured if kind == "len" else self.summarised).add(operands.pop(0)[1])
        for operand in operands:
            self._take(operand, element)


def _expressions(node: Any, element: str = "") -> Iterator[tuple[Expr, str]]:
    """All of them, in whatever form. In the rules of an array, its name stands for one `element`."""
    if isinstance(node, Expr):
        yield node, element
    elif isinstance(node, Array) and node.rules:
        yield from _expressions(node.rules, node.name)
        yield from _expressions(replace(node, rules=()))
    elif isinstance(node, Struct | tuple | frozenset):
        for child in astuple(node) if isinstance(node, Struct) else node:
            yield from _expressions(child, element)
