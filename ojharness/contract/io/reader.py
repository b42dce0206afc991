"""Whole files, and the order in which faults are reported."""

from functools import lru_cache, partial

from ojharness.base.encodings import to_unix
from ojharness.base.text import clip, printable
from ojharness.contract.io.diagnosis import explain_difference, first_difference, refuse_encoding
from ojharness.contract.io.read_frame import FileReader
from ojharness.contract.io.tokens import Depth
from ojharness.contract.language.cursor import Cursor, Layout, line_and_column
from ojharness.contract.language.faults import InputError, InputFault
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.tree import Case, Check, Contract, ends_line
from ojharness.errors import UsageError

LARGE_BYTES = 1 << 20  # From here on, a file whose values are not asked for is read a block at a time.
_LONGEST_CAUSE = 300  # Characters of what a problem's `check` returns.


def read(contract: Contract, data: bytes, *, strict: bool, check: Check | None = None) -> list[Case]:
    """Read the cases of a file. Raises InputError, for faults in this order: syntax, domains, rules, `check`.

    With `strict`, the whitespace and the spelling of numbers must be exactly those that `write` gives.
    """
    cursor = Cursor(_decoded(data, strict), reads_by_line(contract))
    cases = _read_to_end(FileReader(contract, cursor, Depth.RULES), strict).cases
    if check:
        for index, case in enumerate(cases):
            _run_check(check, contract, cursor, case, index + 1, cursor.starts[index])
    return cases


def require_legal(contract: Contract, data: bytes, *, strict: bool, check: Check | None = None) -> int:
    """Check a file as `read` does, in little memory beyond its own. Returns the number of cases."""
    if not _is_streamed(contract, data):
        return len(read(contract, data, strict=strict, check=check))
    data = _decoded(data, strict)
    count = _read_to_end(_scanner(contract, data, Depth.RULES, _needed_layout(strict)), strict).count
    if check:
        from ojharness.contract.io.streaming.cursor import StreamingCursor
        from ojharness.contract.io.streaming.read_file import StreamingReader

        cursor = StreamingCursor(data, reads_by_line(contract), Layout.NONE)
        StreamingReader(contract, cursor, Depth.DOMAINS, partial(_run_check, check, contract, cursor)).read()
    return count


def clean(contract: Contract, data: bytes) -> bytes:
    """Rewrite a file in the strict layout. Domains and rules are not checked."""
    return _read_to_end(_scanner(contract, to_unix(data), Depth.SYNTAX, Layout.WHOLE), False).cursor.clean()


def require_layout(contract: Contract) -> None:
    if not contract.has_layout:
        raise UsageError("this needs the layout of the input: the spec has no `lines`")


@lru_cache(maxsize=64)
def reads_by_line(contract: Contract) -> bool:
    """Whether line breaks decide how the tokens are read, as with a value that takes a whole line."""
    inventory = Inventory(contract.body)
    if inventory.has_pictures:
        return True
    return any(map(ends_line, inventory.fields)) or any(node.extent.needs_lines for node in inventory.lists)


def _is_streamed(contract: Contract, data: bytes) -> bool:
    """Whether to read a block at a time. A list with commas is cut as a whole, so its file never is."""
    return len(data) >= LARGE_BYTES and not Inventory(contract.body).has_pictures


def _decoded(data: bytes, strict: bool) -> bytes:
    if strict:
        refuse_encoding(data)
    return data if strict else to_unix(data)


def _needed_layout(strict: bool) -> Layout:
    return Layout.TO_FIRST_DIFFERENCE if strict else Layout.NONE


def _scanner(contract: Contract, data: bytes, depth: Depth, layout: Layout) -> FileReader:
    """A reader that need not keep the cases."""
    if not _is_streamed(contract, data):
        return FileReader(contract, Cursor(data, reads_by_line(contract)), depth)
    from ojharness.contract.io.streaming.cursor import StreamingCursor
    from ojharness.contract.io.streaming.read_file import StreamingReader

    return StreamingReader(contract, StreamingCursor(data, reads_by_line(contract), layout), depth)


def _read_to_end(reader: FileReader, strict: bool) -> FileReader:
    """Run a reader over its whole file, and raise the error that is to be reported, if any."""
    require_layout(reader.contract)
    cursor = reader.cursor
    try:
        reader.read()
    except InputFault as fault:
        fault.__traceback__ = None  # It holds the values, while the file may be read again.
        raise _first_error(reader.contract, cursor, fault, reader.depth, strict) from None
    if strict:
        layout = cursor.clean()
        if layout != cursor.data:
            raise _layout_error(cursor.data, layout, first_difference(cursor.data, layout))
    return reader


def _run_check(check: Check, contract: Contract, cursor: Cursor, case: Case, number: int, start: int) -> None:
    if (cause := check(case)) is not None:
        fault = InputFault("check", printable(clip(str(cause), _LONGEST_CAUSE), keep=""), start)
        fault.case = number if contract.multi_case else None
        raise _located(fault, cursor)


def _first_error(
    contract: Contract, cursor: Cursor, fault: InputFault, depth: Depth, strict: bool
) -> InputError:
    """The error to report. A fault of an earlier stage wins, even if it lies further on in the file."""
    if fault.stage == "rule" and depth == Depth.RULES:
        _read_to_end(_scanner(contract, cursor.data, Depth.DOMAINS, _needed_layout(strict)), strict)
    if strict:
        # A difference from the clean layout is the error if it lies before the offset `reach`.
        layout, reach = None, cursor.offset(_token_of(fault, cursor))
        if fault.stage == "domain":
            whole = _scanner(contract, cursor.data, Depth.SYNTAX, Layout.TO_FIRST_DIFFERENCE)
            try:
                whole.read()
            except InputFault:
                pass  # A count outside its domain explains this better than the confusion that follows it.
            else:
                layout, reach = whole.cursor.clean(), len(cursor.data) + 1
        layout = cursor.clean_so_far() if layout is None else layout
        at = first_difference(cursor.data, layout)
        is_whole = reach > len(cursor.data)  # The end of a partial layout is no difference.
        if at < reach and layout != cursor.data and (at < len(layout) or is_whole):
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
