"""What has been worked out about a list, kept so that a rule on each of many rows reads the list only once.

Exported validators get a copy of `recall` and of the indexes.
"""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

from ojharness.contract.language.list_functions import TAG

Memory = dict[object, list[Any]]
Index = Callable[[Any], Callable[[Any], Any]]  # From a list, a function that answers at once for any value.

current_memory: ContextVar[Memory | None] = ContextVar("current_memory", default=None)


@contextlib.contextmanager
def remembering_lists() -> Iterator[None]:
    """A stretch in which no list is changed in place once an expression has seen it. Also a decorator."""
    token = current_memory.set({})
    try:
        yield
    finally:
        current_memory.reset(token)


def recall(
    memory: Memory,
    place: object,
    function: Callable[..., Any],
    index: Index | None,
    values: Any,
    *wanted: Any,
) -> Any:
    """`function(values, *wanted)`, for one `place` in a rule. A second question has the list indexed."""
    known = memory.get(place)
    if known is None or known[0] is not values or (index is None and known[1] != wanted):
        known = memory[place] = [values, wanted, function(values, *wanted), None]
    if index is None or known[1] == wanted:
        return known[2]
    if known[3] is None:
        known[3] = index(values)
    return known[3](*wanted)


def index_of_members(values: Any) -> Callable[[Any], bool]:
    """Each value is put in a tuple, which mixes its hash: a test's numbers may be chosen to collide."""
    members = set(zip(values))
    return lambda wanted: (wanted,) in members


def index_of_counts(values: Any) -> Callable[[Any], int]:
    counts = Counter((value[TAG] if isinstance(value, dict) else value,) for value in values)
    return lambda wanted: counts[(wanted,)]


def index_of_cells(rows: Any) -> Callable[[Any], int]:
    counts = Counter((value,) for row in rows for value in row)
    return lambda wanted: counts[(wanted,)]


# The operations that read a whole list, each with its index if it has one.
WHOLE_LIST_OPERATIONS: dict[str, Index | None] = {
    **dict.fromkeys(("sum", "largest", "smallest", "lengths", "column", "balanced", "among_pair_sums")),
    **dict.fromkeys(("gcd_of", "symmetric", "diagonal", "neighbours_differ")),
    "among": index_of_members,
    "count": index_of_counts,
    "count_cells": index_of_cells,
}
