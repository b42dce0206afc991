"""What a written condition says of the length of a list, before that list is compiled."""

import ast
from collections.abc import Iterator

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
