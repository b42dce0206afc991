"""The sizes and the plainest shapes that a large input has, in the words of pins."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ojharness.contract.analysis.places import lists_in
from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.language.inventory import scalars_of
from ojharness.contract.language.rules.graphs import GraphRule
from ojharness.contract.language.tree import Array, Case, Contract, Repeat

_LONG = 20  # A shorter list or word is seen at a glance.


def sizes_in(contract: Contract, cases: Sequence[Case]) -> dict[str, int]:
    """The largest value of each size in any case, and the number of cases if there are several.

    A contract without sizes gives its single numbers, and the lengths of its long words and lists.
    """
    names, sizes = sizes_of(contract).names, Counter[str]()
    for case in cases:
        for name, value in case.items():
            if isinstance(value, int) and (name in names or not contract.largest_size):
                sizes[name] = max(sizes.get(name, value), value)
            elif isinstance(value, str | list) and len(value) > _LONG and not names:
                sizes[f"len({name})"] = max(sizes[f"len({name})"], len(value))
    if len(cases) > 1 and not contract.frame.counter:
        return {"cases": len(cases), **sizes}
    return dict(sizes)


def shapes_in(contract: Contract, case: Case) -> Iterator[tuple[str, str]]:
    """Each long word or list that has a plain shape, as its name and a shape such as `path`."""
    for name, value in case.items():
        if isinstance(value, str) and len(value) > _LONG and (shape := _of_values(value)):
            yield name, shape
    for node in lists_in(contract.body, case):
        if len(rows := case[node.name]) > _LONG:
            yield from _of_list(node, rows)


def _of_list(node: Array | Repeat, rows: list[Any]) -> Iterator[tuple[str, str]]:
    ends = next((rule.key_names for rule in node.rules if isinstance(rule, GraphRule)), [])
    if ends:
        degree = Counter(row[end] for row in rows for end in ends).most_common(1)[0][1]
        if degree <= 2:
            yield node.name, "path"
        elif degree == len(rows):
            yield node.name, "star"
    for name in dict.fromkeys(part.name for part in scalars_of(node) if part.name not in ends):
        column = rows if node.single else [row[name] for row in rows if name in row]
        if len(column) > _LONG and not isinstance(column[0], list) and (shape := _of_values(column)):
            yield name, shape


def _of_values(values: Sequence[Any]) -> str:
    """The name of the shape that these values have, or ""."""
    different, ordered = len(set(values)), sorted(values)
    if different > 1 and list(values) in (ordered, ordered[::-1]):
        return "increasing" if values[0] < values[-1] else "decreasing"
    if different == 1:
        return "equal"
    if different == 2 and not isinstance(values, str):
        return "two-values"
    return ""
