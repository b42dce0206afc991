"""Proof that values which were changed after they were drawn are still legal."""

from msgspec.structs import replace

from ojharness.contract.io.read_case import case_reader
from ojharness.contract.io.reader import reads_by_line
from ojharness.contract.io.tokens import Depth
from ojharness.contract.io.writer import case_writer
from ojharness.contract.language.cursor import Cursor
from ojharness.contract.language.expressions import Env
from ojharness.contract.language.faults import InputFault
from ojharness.contract.language.sampling.state import DeadEnd
from ojharness.contract.language.tree import Case, Contract, Frame, Item, Line, Repeat


def as_contract(items: tuple[Item, ...]) -> Contract:
    """A contract of just these items, less the last one's conditions, which its drawer tests itself."""
    *earlier, last = items
    assert isinstance(last, Line | Repeat)
    return Contract(Frame(), (*earlier, replace(last, conditions=())))


def read_back(alone: Contract, record: Case, env: Env) -> None:
    """Writes and reads the record, and raises DeadEnd if it is illegal. This also brings `env` up to date."""
    lines: list[str] = []
    try:
        case_writer(alone)(record, env, lines)
        cursor = Cursor("\n".join([*lines, ""]).encode(), reads_by_line(alone))
        case_reader(alone, Depth.RULES)(cursor, {}, env)
    except InputFault as fault:
        raise DeadEnd(fault.message) from None
