"""A chain of relations as single links, and a sequence with an ellipsis as its typical element."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from ojharness.inference.sources.statement.arithmetic import NotUnderstood
from ojharness.inference.sources.statement.formulas import (
    ELLIPSIS,
    Chain,
    base_of,
    is_constant,
    subscripts_of,
    variables_in,
)
from ojharness.inference.terms import Call, Name, Term, call, parts_of, shifted, substituted

_I = Name("i")


def collapsed(terms: Sequence[Term]) -> list[Term]:
    """Rewrite `a_1, a_2, ..., a_n` as `a_i`, and `a_1 + ... + a_n` as `sum(a_i)`."""
    if ELLIPSIS in terms:
        return list(dict.fromkeys(_typical(one) for one in terms if one != ELLIPSIS))
    return [_collapsed(one) for one in terms]


def _collapsed(whole: Term) -> Term:
    if not isinstance(whole, Call) or ELLIPSIS not in parts_of(whole) or whole.function in ("sub", "set"):
        return whole
    if whole.function == "+":
        while isinstance(whole, Call) and whole.function == "+":
            whole = whole.operands[0]
        return call("sum", _typical(whole))
    operands = collapsed(whole.operands)
    if whole.function == "tuple" and len(operands) == 1:
        return operands[0]
    return Call(whole.function, tuple(operands))


def _typical(element: Term) -> Term:
    variables = [one for one in variables_in(element) if subscripts_of(one)]
    return substituted(element, {one: call("sub", Name(base_of(one)), _I) for one in variables})


def links_of(chain: Chain, is_read: Callable[[Term], bool]) -> Iterator[Call]:
    """Split a chain such as `1 <= a, b <= n` into comparisons of two terms. Raises NotUnderstood.

    `is_read` says whether a name is one of the input's.
    """
    groups, relations = [collapsed(group) for group in chain.groups], list(chain.relations)
    if [] in groups:
        yield from _links_along_list(groups, relations, is_read)
        return
    # A name for a constant, as in `a < P = 101`, is passed over.
    for at in reversed(range(1, len(groups) - 1)):
        is_mere_name = all(isinstance(one, Name) and not is_read(one) for one in groups[at])
        if is_mere_name and "==" in relations[at - 1 : at + 1]:
            relations.pop(at if relations[at] == "==" else at - 1)
            groups.pop(at)
    for (lefts, rights), relation in zip(pairwise(groups), relations, strict=True):
        if relation == "==" and len(rights) > 1 and all(map(is_constant, rights)):
            relation, rights = "in", [Call("set", chain.groups[-1])]
        yield from (call(relation, left, right) for left in lefts for right in rights)


def _links_along_list(
    groups: list[list[Term]], relations: list[str], is_read: Callable[[Term], bool]
) -> Iterator[Call]:
    """The links of `1 <= a_1 < ... < a_n <= m`, or of `l_1 <= r_1 < l_2 <= ...`.

    The ellipsis is an empty group.
    """

    def is_element(group: list[Term]) -> bool:
        return not group or any(map(subscripts_of, variables_in(group[0])))

    places = [at for at, group in enumerate(groups) if is_element(group)]
    start, end = places[0], places[-1]
    elements = list(dict.fromkeys(_typical(group[0]) for group in groups[start : end + 1] if group))
    inner = relations[start:end]
    if not 0 < len(elements) <= min(len(inner), 2):
        raise NotUnderstood
    following = call("sub", Name(base_of(elements[0])), shifted(_I, 1))
    if len(elements) == 2:
        yield call(inner[0], *elements)
    yield call(inner[1 if len(elements) == 2 else -1], elements[-1], following)
    outer = [*groups[:start], elements, *groups[end + 1 :]]
    yield from links_of(Chain(tuple(map(tuple, outer)), (*relations[:start], *relations[end:])), is_read)
