"""Small changes to a Python program, each the kind of slip that a contestant makes."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

_COMPARISONS: dict[type, tuple[type, ...]] = {
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq, ast.GtE, ast.LtE),
    ast.NotEq: (ast.Eq, ast.Gt, ast.Lt),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
}
_OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add, ast.FloorDiv),
    ast.FloorDiv: (ast.Mult, ast.Mod),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.LShift: (ast.RShift,),
    ast.RShift: (ast.LShift,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.BitXor: (ast.BitOr,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
_DROPPABLE = (ast.Expr, ast.Assign, ast.AugAssign, ast.Continue, ast.Break, ast.Return, ast.Delete)

Change = tuple[ast.expr | ast.stmt, ast.AST]  # A node, and what replaces it.


def mutate(text: str) -> list[str]:
    """The text of each mutant. Only the changed expression is rewritten, so that its diff is one line."""
    tree, data = ast.parse(text), text.encode()
    starts = [0]
    for line in data.split(b"\n"):
        starts.append(starts[-1] + len(line) + 1)
    seen, mutants = {ast.dump(tree)}, []
    for old, new in sorted(_changes(tree), key=lambda change: (change[0].lineno, change[0].col_offset)):
        begin, end = (
            starts[old.lineno - 1] + old.col_offset,
            starts[(old.end_lineno or 0) - 1] + (old.end_col_offset or 0),
        )
        spelled = ast.unparse(new)
        texts = [(data[:begin] + form.encode() + data[end:]).decode() for form in (f"({spelled})", spelled)]
        wrapped, bare = map(_shape, texts)
        shape, mutant = (
            (bare, texts[1]) if isinstance(old, ast.stmt) or bare == wrapped else (wrapped, texts[0])
        )
        if shape and shape not in seen:
            seen.add(shape)
            mutants.append(mutant)
    return mutants


def _shape(text: str) -> str | None:
    try:
        return ast.dump(ast.parse(text))
    except SyntaxError:
        return None


def _changes(node: ast.AST) -> Iterator[Change]:
    if isinstance(node, ast.expr | ast.stmt):
        yield from ((node, new) for new in _replacements(node))
    for name, value in ast.iter_fields(node):
        is_guard = name == "test" and "__name__" in ast.dump(value)
        # Annotations do nothing, and positions inside an f-string are not to be trusted before Python 3.12.
        if is_guard or name in ("annotation", "returns") or isinstance(node, ast.JoinedStr):
            continue
        conditions = value if name == "ifs" else [value] if name == "test" else []
        for condition in conditions if not isinstance(node, ast.Assert) else ():
            yield from (
                (condition, ast.Constant(truth))
                for truth in ([False] if isinstance(node, ast.While) else [True, False])
            )
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield from _changes(child)


def _replacements(node: ast.expr | ast.stmt) -> Iterator[ast.AST]:
    if isinstance(node, ast.Compare):
        for index, operator in enumerate(node.ops):
            for other in _COMPARISONS[type(operator)]:
                yield _with(node, ops=[*node.ops[:index], other(), *node.ops[index + 1 :]])
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        yield from (_with(node, op=other()) for other in _OPERATORS.get(type(node.op), ()))
    if isinstance(node, ast.BoolOp):
        for index in range(len(node.values)):
            rest = node.values[:index] + node.values[index + 1 :]
            yield rest[0] if len(rest) == 1 else _with(node, values=rest)
    if isinstance(node, ast.UnaryOp):
        yield node.operand
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        values = [not node.value] if isinstance(node.value, bool) else [node.value + 1, node.value - 1]
        yield from map(ast.Constant, values)
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in _OPPOSITES:
        yield ast.Name(_OPPOSITES[node.id])
    if isinstance(node, ast.Continue | ast.Break):
        yield ast.Break() if isinstance(node, ast.Continue) else ast.Continue()
    if isinstance(node, _DROPPABLE) and not (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    ):
        yield ast.Pass()


def _with(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
