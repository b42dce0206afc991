"""Whole files: the frame around the cases, and the order in which faults are reported."""

from bisect import bisect_right
from functools import lru_cache

from ojharness.contract.cursor import Cursor, line_and_column
from ojharness.contract.diagnosis import explain_difference, first_difference, refuse_encoding
from ojharness.contract.expressions import evaluator
from ojharness.contract.faults import Fault, InputError, quote, show
from ojharness.contract.read_case import Step, case_reader, read_words
from ojharness.contract.tokens import Depth, converter, stray_in
from ojharness.contract.tree import (
    Case,
    Check,
    Choices,
    Contract,
    Env,
    Field,
    Frame,
    Strings,
    descend,
    ends_line,
    first_part,
)
from ojharness.errors import UsageError
from ojharness.text import clip, count_of, printable, to_unix

_read_count = converter("the number of cases", Choices((0,)), Depth.SYNTAX)


def read(contract: Contract, data: bytes, *, strict: bool, check: Check | None = None) -> list[Case]:
    """The cases of a file. Faults are reported in this order: syntax, domains, rules, `check`."""
    if strict:
        refuse_encoding(data)
    else:
        data = to_unix(data)
    cursor, cases = _read_to(contract, data, Depth.RULES, strict)
    for index, case in enumerate(cases if check else ()):
        if check and (cause := check(case)) is not None:
            fault = Fault("check", printable(clip(str(cause), 300), keep=""), cursor.starts[index])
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
    return any(isinstance(node, Field) and ends_line(node) for node in descend(contract.body))


def read_framed(cursor: Cursor, frame: Frame, number: int, read_case: Step, env: Env) -> Case:
    """One case with its label and its blank line."""
    case: Case = {}
    cursor.starts.append(cursor.at)
    if frame.blank_line and frame.blank_before(number):
        cursor.blank_line()
    if frame.label:
        read_words(cursor, frame.label.of(number).encode().split())
        if frame.label.own_line:
            cursor.end_line()
    read_case(cursor, case, env)
    if frame.blank_line == "after":
        cursor.blank_line()
    return case


def refuse_leftover(cursor: Cursor) -> None:
    if cursor.at < len(cursor.tokens):
        token = cursor.tokens[cursor.at]
        raise Fault("syntax", f"text after the end: {quote(token)}{stray_in(token)}", cursor.at)


def _read_to(contract: Contract, data: bytes, depth: Depth, strict: bool) -> tuple[Cursor, list[Case]]:
    require_layout(contract)
    cursor = Cursor(data, reads_by_line(contract))
    try:
        cases = _FileReader(contract, cursor, depth).read()
    except Fault as fault:
        raise _first_error(contract, cursor, fault, depth, strict) from None
    if strict and (layout := cursor.clean()) != data:
        raise _layout_error(contract, cursor, layout, first_difference(data, layout))
    return cursor, cases


def _first_error(contract: Contract, cursor: Cursor, fault: Fault, depth: Depth, strict: bool) -> InputError:
    """The error to report. A fault of an earlier stage wins, even if it lies further on in the file."""
    if fault.stage == "rule" and depth == Depth.RULES:
        _read_to(contract, cursor.data, Depth.DOMAINS, strict)
    if strict:
        layout, reach = cursor.clean_so_far(), cursor.offset(_token_of(fault, cursor))
        if fault.stage == "domain":
            whole = Cursor(cursor.data, cursor.by_line)
            try:
                _FileReader(contract, whole, Depth.SYNTAX).read()
            except Fault:
                pass  # A count outside its domain explains this better than the confusion that follows it.
            else:
                layout, reach = whole.clean(), len(cursor.data) + 1
        at = first_difference(cursor.data, layout)
        if at < reach and layout != cursor.data and (at < len(layout) or reach > len(cursor.data)):
            return _layout_error(contract, cursor, layout, at)
    return _located(fault, cursor)


def _layout_error(contract: Contract, cursor: Cursor, layout: bytes, at: int) -> InputError:
    at, cause = explain_difference(cursor.data, layout, at)
    case = bisect_right(cursor.starts, len(cursor.data[: at + 1].split()) - 1)
    if contract.multi_case and case and cursor.data[at:].strip() and case < len(cursor.starts):
        cause = f"case {case}: {cause}"
    return InputError(*line_and_column(cursor.data, at), cause, "syntax")


def _token_of(fault: Fault, cursor: Cursor) -> int:
    return cursor.at if fault.token is None else fault.token


def _located(fault: Fault, cursor: Cursor) -> InputError:
    place = line_and_column(cursor.data, cursor.offset(_token_of(fault, cursor)))
    return InputError(*place, fault.message, fault.stage)


class _FileReader:
    def __init__(self, contract: Contract, cursor: Cursor, depth: Depth) -> None:
        self.contract = contract
        self.frame = contract.frame
        self.cursor = cursor
        self.checks_domains = depth >= Depth.DOMAINS
        self.read_case = case_reader(contract, depth)
        self.cases: list[Case] = []

    def read(self) -> list[Case]:
        if self.frame.kind == "counted":
            self.counted()
        elif self.frame.kind in ("closed", "eof"):
            self.until_the_end()
        else:
            self.next_case()
        refuse_leftover(self.cursor)
        if self.checks_domains:
            self.check_count(len(self.cases), self.cursor.at)
            self.check_totals()
        return self.cases

    def next_case(self) -> None:
        number = len(self.cases) + 1
        try:
            self.cases.append(read_framed(self.cursor, self.frame, number, self.read_case, {}))
            if self.cursor.at == self.cursor.starts[-1]:
                self.cursor.spend_empty_line()
        except Fault as fault:
            fault.case = number if self.contract.multi_case else None
            raise

    def counted(self) -> None:
        self.cursor.template.append(b"%s\n")
        count = _read_count(self.cursor, 0, {})
        self.cursor.at = 1
        if self.checks_domains or count < 0:
            self.check_count(count, 0)
        for _ in range(count):
            self.next_case()

    def until_the_end(self) -> None:
        cursor, closing = self.cursor, self.frame.closing.encode().split()
        tokens, width = cursor.tokens, len(closing)
        empty_cases = cursor.by_line and self.may_start_blank()
        while True:
            start = cursor.at
            if empty_cases and cursor.blank_ahead(self.frame.blank_before(len(self.cases) + 1)):
                self.next_case()
            elif start >= len(tokens) - width and tokens[start:] == closing:
                break
            elif start == len(tokens):
                raise Fault("syntax", f"the closing line {quote(self.frame.closing)} is missing", start)
            elif width and tokens[start : start + width] == closing:
                self.case_that_starts_like(closing)
            else:
                self.next_case()
                if width and tokens[start : start + width] == closing and not cursor.by_line:
                    self.refuse_closing_line(start, self.first_line_width())  # It was spelled like `00`.
                if cursor.at == start:
                    refuse_leftover(cursor)
        if closing:
            read_words(cursor, closing)
            cursor.end_line()

    def may_start_blank(self) -> bool:
        part = None if self.frame.label else first_part(self.contract.body)
        return isinstance(part, Field) and isinstance(part.domain, Strings) and part.domain.low.least <= 0

    def case_that_starts_like(self, closing: list[bytes]) -> None:
        """Tokens follow, so this is a case whose first line is longer or shorter, or else an early end."""
        cursor = self.cursor
        start, pieces = cursor.at, len(cursor.template)
        try:
            self.next_case()
            self.refuse_closing_line(start, self.first_line_width())
        except Fault:
            del cursor.template[pieces:]
            cursor.at = start + len(closing)
            token = cursor.tokens[cursor.at]
            cause = f"text after the end (the closing line): {quote(token)}{stray_in(token)}"
            raise Fault("syntax", cause, cursor.at) from None

    def first_line_width(self) -> int:
        """The number of tokens on the first line of the case just read."""
        slots, pieces = self.cursor.at - self.cursor.starts[-1], []
        for piece in reversed(self.cursor.template):
            if slots <= 0:
                break
            pieces.append(piece)
            slots -= piece.count(b"%")
        return b"".join(reversed(pieces)).split(b"\n", 1)[0].count(b"%")

    def refuse_closing_line(self, start: int, width: int) -> None:
        if width == len(self.frame.closing.split()):
            raise Fault("syntax", "a case cannot begin with the closing line", start)

    def check_count(self, count: int, token: int) -> None:
        least, most = self.frame.min_cases, self.frame.max_cases
        if most is None and count < least:
            raise Fault("domain", f"expected at least {count_of(least, 'case')}, found {count}", token)
        if most is not None and not least <= count <= most:
            token = self.cursor.starts[most] if len(self.cursor.starts) > most else token
            raise Fault("domain", f"the number of cases, {show(count)}, is not in {least}..{most}", token)

    def check_totals(self) -> None:
        for total in self.frame.totals:
            term, reached = evaluator(total.term), 0
            sums = [reached := reached + term(case) for case in self.cases]
            if reached > total.limit:
                index = next(index for index, value in enumerate(sums) if value > total.limit)
                cause = f"the total of {total.term.text} is {show(reached)}, more than {show(total.limit)}"
                fault = Fault("domain", cause, self.cursor.starts[index])
                fault.case = index + 1
                raise fault
