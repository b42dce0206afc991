"""Whole files, and the order in which faults are reported."""

from functools import lru_cache

from ojharness.base.encodings import to_unix
from ojharness.base.text import clip, printable
from ojharness.contract.codec.diagnosis import explain_difference, first_difference, refuse_encoding
from ojharness.contract.codec.read_frame import FileReader
from ojharness.contract.codec.tokens import Depth
from ojharness.contract.cursor import Cursor, line_and_column
from ojharness.contract.faults import InputError, InputFault
from ojharness.contract.inventory import Inventory
from ojharness.contract.tree import Case, Check, Contract, ends_line
from ojharness.errors import UsageError


def read(contract: Contract, data: bytes, *, strict: bool, check: Check | None = None) -> list[Case]:
    """The cases of a file. Faults are reported in this order: syntax, domains, rules, `check`."""
    if strict:
        refuse_encoding(data)
    else:
        data = to_unix(data)
    cursor, cases = _read_to(contract, data, Depth.RULES, strict)
    if check is None:
        return cases
    for index, case in enumerate(cases):
        if (cause := check(case)) is not None:
            fault = InputFault("check", printable(clip(str(cause), 300), keep=""), cursor.starts[index])
            fault.case = index + 1 if contract.multi_case else None
            raise _located(fault, cursor)
    return cases


def clean(contract: Contract, data: bytes) -> bytes:
    """The file in the strict layout. Domains and rules are not checked."""
    return _read_to(contract, to_unix(data), Depth.SYNTAX, strict=False)[0].clean()


def require_layout(contract: Contract) -> None:
    if not contract.has_layout:
        raise UsageError("this needs the layout of the input: the spec has no `lines`")


@lru_cache(maxsize=64)
def reads_by_line(contract: Contract) -> bool:
    inventory = Inventory(contract.body)
    return any(map(ends_line, inventory.fields)) or any(node.extent.needs_lines for node in inventory.lists)


def _read_to(contract: Contract, data: bytes, depth: Depth, strict: bool) -> tuple[Cursor, list[Case]]:
    require_layout(contract)
    cursor = Cursor(data, reads_by_line(contract))
    try:
        cases = FileReader(contract, cursor, depth).read()
    except InputFault as fault:
        raise _first_error(contract, cursor, fault, depth, strict) from None
    if strict and (layout := cursor.clean()) != data:
        raise _layout_error(data, layout, first_difference(data, layout))
    return cursor, cases


def _first_error(
    contract: Contract, cursor: Cursor, fault: InputFault, depth: Depth, strict: bool
) -> InputError:
    """The error to report. A fault of an earlier stage wins, even if it lies further on in the file."""
    if fault.stage == "rule" and depth == Depth.RULES:
        _read_to(contract, cursor.data, Depth.DOMAINS, strict)
    if strict:
        layout, reach = cursor.clean_so_far(), cursor.offset(_token_of(fault, cursor))
        if fault.stage == "domain":
            whole = Cursor(cursor.data, cursor.by_line)
            try:
                FileReader(contract, whole, Depth.SYNTAX).read()
            except InputFault:
                pass  # A count outside its domain explains this better than the confusion that follows it.
            else:
                layout, reach = whole.clean(), len(cursor.data) + 1
        at = first_difference(cursor.data, layout)
        if at < reach and layout != cursor.data and (at < len(layout) or reach > len(cursor.data)):
            return _layout_error(cursor.data, layout, at)
    return _located(fault, cursor)


def _layout_error(data: bytes, layout: bytes, at: int) -> InputError:
    at, cause = explain_difference(data, layout, at)
    return InputError(*line_and_column(data, at), cause, "syntax")


def _token_of(fault: InputFault, cursor: Cursor) -> int:
    return cursor.at if fault.token is None else fault.token


def _located(fault: InputFault, cursor: Cursor) -> InputError:
    place = line_and_column(cursor.data, cursor.offset(_token_of(fault, cursor)))
    return InputError(*place, fault.message, fault.stage)
