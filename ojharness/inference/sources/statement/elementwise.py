"""What a relation between different elements of a list promises: `a_i != a_j` says that a is distinct."""

from collections.abc import Sequence

from ojharness.inference.layout.shapes import ListShape
from ojharness.inference.sources.statement.arithmetic import NotUnderstood
from ojharness.inference.sources.statement.formulas import base_of, is_constant, members_of, subscripts_of
from ojharness.inference.sources.statement.names import Element, is_index
from ojharness.inference.sources.statement.scope import Scope
from ojharness.inference.terms import Call, Name, Term, call, shifted


def distinct(scope: Scope, slots: Sequence[str]) -> Term:
    """The rule that no two rows agree in all these fields."""
    if len(set(map(scope.holder, slots))) != 1:
        raise NotUnderstood
    return Call("distinct", tuple(map(Name, slots)))


def differing_fields(scope: Scope, options: Sequence[Term]) -> list[str]:
    """The fields of `u_i != u_j or v_i != v_j`. For any other options, none."""
    pairs = [one.operands for one in options if isinstance(one, Call) and one.function == "!="]
    if len(pairs) == len(options) and all(_are_any_two(scope, *pair) for pair in pairs):
        return scope.slots([left for left, _ in pairs])
    return []


def promises_of(scope: Scope, sign: str, left: Term, right: Term) -> list[Term]:
    """The rules on whole lists that a relation comes to. Raises NotUnderstood.

    There are none if the relation is not between different elements.
    """
    lefts, rights = members_of(left), members_of(right)
    if sign == "!=" and len(lefts) == len(rights):
        if all(_are_any_two(scope, *pair) for pair in zip(lefts, rights, strict=True)):
            return [distinct(scope, scope.slots(lefts))]
        if len(lefts) == 2 and all(
            _are_any_two(scope, *pair) for pair in zip(lefts, rights[::-1], strict=True)
        ):
            return [call("simple", Name(scope.holder(scope.slots(lefts)[0]).name))]
    match scope.elements(left), scope.elements(right):
        case [Element(cell, (row, column))], [] if sign == "==" and row == column and is_index(row):
            return [call("diagonal", _grid(scope, cell.slot), right)] if is_constant(right) else []
        case [first], [second] if _are_different_elements(scope, first, second):
            return _between(scope, sign, first, second)
    return []


def _are_any_two(scope: Scope, left: Term, right: Term) -> bool:
    """Whether two terms stand for any two elements of one list, as `a_i` and `a_j` do."""
    first, second = subscripts_of(left), subscripts_of(right)
    if not (first and second) or first == second or first[:-1] != second[:-1]:
        return False
    are_free = all(isinstance(one, Name) and not scope.is_read(one) for one in (first[-1], second[-1]))
    slots = scope.slots([left, right])
    return are_free and len(slots) == 1 and bool(scope.samples.positions[slots[0]].lists)


def _are_different_elements(scope: Scope, first: Element, second: Element) -> bool:
    has_same_depth = bool(first.indices) and len(first.indices) == len(second.indices)
    is_alike = has_same_depth and first.indices != second.indices
    return is_alike and not (scope.cell(first) or scope.cell(second))


def _between(scope: Scope, sign: str, first: Element, second: Element) -> list[Term]:
    """The rules for a relation between two elements, as `a_i < a_{i+1}` is sorted and distinct."""
    left, right = first.declared.slot, second.declared.slot
    if left == right and sign == "==" and first.indices == second.indices[::-1]:
        return [call("symmetric", _grid(scope, left))]
    if left == right and sign == "!=" and first.indices[:-1] != second.indices[:-1]:
        return [call("all_distinct", Name(left))]
    index, other = first.indices[-1], second.indices[-1]
    are_any = isinstance(index, Name) and isinstance(other, Name)
    is_before = shifted(index, 1) == other or (are_any and base_of(index) < base_of(other))
    if not (are_any or is_before or shifted(other, 1) == index):
        raise NotUnderstood
    if sign == "!=" and left == right and not are_any:
        return [call("neighbours_differ", Name(left))]
    is_one_list = scope.holder(left) == scope.holder(right)
    if sign == "!=" and are_any and not is_one_list:
        earlier, later = sorted((left, right), key=lambda slot: scope.samples.positions[slot].order)
        return [call("not in", Name(later), Name(earlier))]
    if sign in ("<", "<=") and left == right:
        order = call("sorted", Name(left) if is_before else call("neg", Name(left)))
        return [order, call("distinct", Name(left))] if sign == "<" else [order]
    if sign in ("<", "<=") and is_one_list and is_before:
        return [call("ordered", Name(right), shifted(Name(left), 0 if sign == "<" else -1))]
    raise NotUnderstood


def _grid(scope: Scope, slot: str) -> Term:
    rows = [one for one in scope.samples.positions[slot].lists if isinstance(one, ListShape)]
    if not rows:
        raise NotUnderstood
    return Name(rows[-1].name)
