"""Bounds on the length of a list that has no count.

They are needed to compile the list, before its rules can be, so they are read from the rules' syntax.
"""

import ast
from collections.abc import Iterable, Iterator

from ojharness.base.yamlnodes import Node
from ojharness.contract.bounds.arithmetic import Side
from ojharness.contract.language.expressions import Expr
from ojharness.contract.language.parse_expression import parse_expression
from ojharness.contract.language.symbols import Scope
from ojharness.errors import UsageError

_SIGNS = {ast.Eq: "==", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


def conjuncts(tree: ast.expr) -> Iterator[ast.expr]:
    """The parts of a condition that must all hold."""
    if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And):
        for value in tree.values:
            yield from conjuncts(value)
    else:
        yield tree


def length_comparisons(text: str, tree: ast.expr, name: str) -> Iterator[tuple[str, str]]:
    """Each `len(name) SIGN other` that must hold, as the sign and the text of the other side."""
    for part in conjuncts(tree):
        if not isinstance(part, ast.Compare):
            continue
        for left, op, right in zip([part.left, *part.comparators], part.ops, part.comparators, strict=False):
            if sign := _SIGNS.get(type(op)):
                mirrored = sign.translate(str.maketrans("<>", "><"))
                for length, relation, other in ((left, sign, right), (right, mirrored, left)):
                    if ast.unparse(length) == f"len({name})":
                        yield relation, ast.get_source_segment(text, other) or ""


def length_bounds(
    comparisons: Iterable[tuple[str, str]], node: Node, scope: Scope
) -> Iterator[tuple[Side, Expr]]:
    """The bounds that such comparisons give, where they use only names that are read before the list."""
    for sign, text in comparisons:
        try:
            bound = parse_expression(text + {"<": "-1", ">": "+1"}.get(sign, ""), node, scope)
        except UsageError:
            continue  # It uses a later name, or its fault is named where the rule attaches.
        if sign in ("==", ">", ">="):
            yield "low", bound
        if sign in ("==", "<", "<="):
            yield "high", bound
