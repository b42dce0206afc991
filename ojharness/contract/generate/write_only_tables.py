"""Long tables that are drawn only to be written. They stay in columns, which saves a dict for each row."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.packed.list_uses import ListUses
from ojharness.contract.language.tree import Contract

WRITE_ONLY: ContextVar[frozenset[str]] = ContextVar("write-only tables", default=frozenset())


@contextmanager
def drawing_only_to_write(contract: Contract) -> Iterator[None]:
    """Within it, generated cases are fit for `write` and for nothing else."""
    token = WRITE_ONLY.set(_lists_in_no_expression(contract))
    try:
        yield
    finally:
        WRITE_ONLY.reset(token)


@lru_cache(maxsize=64)
def _lists_in_no_expression(contract: Contract) -> frozenset[str]:
    uses = ListUses(contract)
    names = frozenset(node.name for node in Inventory(contract.body).lists)
    return names - uses.whole - uses.summarised - uses.measured
