"""The reader of the frame around the cases: header, count or closing line, labels, blank lines, totals."""

from itertools import accumulate
from typing import assert_never

from ojharness.base.text import count_of
from ojharness.contract.io.read_case import ReadPart, case_reader, header_reader, read_words
from ojharness.contract.io.tokens import Depth, converter
from ojharness.contract.language.cursor import Cursor
from ojharness.contract.language.domains.choices import Choices
from ojharness.contract.language.expressions import Env, evaluator
from ojharness.contract.language.faults import InputFault, quote, show, stray_in
from ojharness.contract.language.inventory import first_part
from ojharness.contract.language.list_memory import remembering_lists
from ojharness.contract.language.tree import Case, Contract, Frame, Framing, Total, may_be_blank

_read_count = converter("the number of cases", Choices((0,)), Depth.SYNTAX)


def read_framed(cursor: Cursor, frame: Frame, number: int, read_case: ReadPart, env: Env) -> Case:
    """Read one case, with its label and its blank line."""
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
    """Raise if any token is still unread."""
    if cursor.at < len(cursor.tokens):
        token = cursor.tokens[cursor.at]
        raise InputFault("syntax", f"text after the end: {quote(token)}{stray_in(token)}", cursor.at)


class FileReader:
    """One pass over a file, which collects its cases."""

    def __init__(self, contract: Contract, cursor: Cursor, depth: Depth) -> None:
        self.contract = contract
        self.frame = contract.frame
        self.cursor = cursor
        self.depth = depth
        self.checks_domains = depth >= Depth.DOMAINS
        self.read_case = case_reader(contract, depth)
        self.read_header = header_reader(contract, depth)
        self.header: Case = {}
        self.cases: list[Case] = []
        self.count = 0
        self.first_too_many: int | None = None  # The token at which that case starts.
        self.totals = [_RunningTotal(total) for total in self.frame.totals if self.checks_domains]

    @remembering_lists()
    def read(self) -> list[Case]:
        self.read_header(self.cursor, self.header, {})
        match self.frame.kind:
            case Framing.COUNTED:
                self.counted()
            case Framing.CLOSED | Framing.EOF:
                self.until_the_end()
            case Framing.SINGLE | Framing.ANSWERS:
                self.next_case()
            case unknown:
                assert_never(unknown)
        refuse_leftover(self.cursor)
        if self.checks_domains:
            self.check_count(self.count, self.cursor.at - len(self.frame.closing.split()))
        for total in self.totals:
            total.check()
        return self.cases

    def next_case(self) -> None:
        number = self.count + 1
        try:
            case = read_framed(self.cursor, self.frame, number, self.read_case, self.header.copy())
            start = self.cursor.starts[-1]
            if self.cursor.at == start:
                self.cursor.spend_empty_line()
        except InputFault as fault:
            fault.case = number if self.contract.multi_case else None
            raise
        if self.count == self.frame.max_cases:
            self.first_too_many = start
        self.count = number
        if self.header:
            case = self.header | case
        for total in self.totals:
            total.add(case, number, start)
        self.keep(case)

    def keep(self, case: Case) -> None:
        self.cases.append(case)

    def between_cases(self) -> None:
        """Called before each case, so that a subclass can let go of all that has been read."""

    def next_cases(self, most: int) -> None:
        """Read one case, or up to `most` if a subclass can read them at once."""
        self.next_case()

    def counted(self) -> None:
        """Read the number of cases, and then so many."""
        at = self.cursor.at
        if self.frame.counter:
            count = self.header[self.frame.counter.name]
        else:
            self.cursor.template.append(b"%s\n")
            count = _read_count(self.cursor, at, {})
            self.cursor.at += 1
        if self.checks_domains or count < 0:
            self.check_count(count, at)
        while self.count < count:
            self.between_cases()
            self.next_cases(count - self.count)

    def until_the_end(self) -> None:
        """Read cases up to the closing line, or to the end of the file if there is none."""
        cursor, closing = self.cursor, self.frame.closing.encode().split()
        tokens, width = cursor.tokens, len(closing)
        empty_cases = cursor.by_line and self.may_start_blank()
        start, starts_like_closing = cursor.at, False

        def may_be_closing() -> bool:
            """Whether the tokens at `start` may be looked at again, so that a stream must keep them."""
            return (
                starts_like_closing or cursor.at < start + width or tokens[start : start + width] == closing
            )

        if closing:
            cursor.looking_back.append(may_be_closing)
        while True:
            self.between_cases()
            start, starts_like_closing = cursor.at, False
            if empty_cases and cursor.blank_ahead(self.frame.blank_before(self.count + 1)):
                self.next_case()
            elif start >= len(tokens) - width and tokens[start:] == closing:
                break
            elif start == len(tokens):
                raise InputFault("syntax", f"the closing line {quote(self.frame.closing)} is missing", start)
            elif width and tokens[start : start + width] == closing:
                starts_like_closing = True
                self.case_that_starts_like(closing)
            else:
                self.next_cases(len(tokens))
                if width and tokens[start : start + width] == closing:
                    self.refuse_closing_line(start, self.first_line_width())  # It was spelled like `00`.
                if cursor.at == start:
                    refuse_leftover(cursor)
        if closing:
            read_words(cursor, closing)
            cursor.end_line()

    def may_start_blank(self) -> bool:
        part = None if self.frame.label else first_part(self.contract.own_lines)
        return may_be_blank(part)

    def case_that_starts_like(self, closing: list[bytes]) -> None:
        """Read a case whose first tokens are those of the closing line, with more after them.

        It is a case if its first line is longer or shorter than the closing line. Otherwise the file ends too
        early.
        """
        cursor = self.cursor
        start, pieces = cursor.at, len(cursor.template)
        try:
            self.next_case()
            self.refuse_closing_line(start, self.first_line_width())
        except InputFault:
            del cursor.template[pieces:]
            cursor.at = start + len(closing)
            token = cursor.tokens[cursor.at]
            cause = f"text after the end (the closing line): {quote(token)}{stray_in(token)}"
            raise InputFault("syntax", cause, cursor.at) from None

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
            raise InputFault("syntax", "a case cannot begin with the closing line", start)

    def check_count(self, count: int, token: int) -> None:
        least, most = self.frame.min_cases, self.frame.max_cases
        if most is None and count < least:
            raise InputFault("domain", f"expected at least {count_of(least, 'case')}, found {count}", token)
        if most is not None and not least <= count <= most:
            token = token if self.first_too_many is None else self.first_too_many
            raise InputFault(
                "domain", f"the number of cases, {show(count)}, is not in {least}..{most}", token
            )


class _RunningTotal:
    """The sum so far for one of a file's totals. Its fault is raised last, since any other comes first."""

    def __init__(self, total: Total) -> None:
        self.total = total
        self.term = evaluator(total.term)
        self.reached = 0
        self.first_excess: tuple[int, int] | None = None  # The number of that case, and its first token.
        self.failure: InputFault | None = None

    def add(self, case: Case, number: int, start: int) -> None:
        try:
            self.reached += self.term(case)
        except InputFault as fault:
            self.failure = self.failure or fault
        if self.reached > self.total.limit and not self.first_excess:
            self.first_excess = number, start

    def has_room_for(self, terms: list[int]) -> bool:
        """Whether none of these cases would be the first to pass the limit."""
        return bool(self.first_excess) or self.reached + max(accumulate(terms)) <= self.total.limit

    def check(self) -> None:
        if self.failure:
            raise self.failure
        text, limit = self.total.term.text, self.total.limit
        if self.first_excess and self.reached > limit:
            fault = InputFault(
                "domain", f"the total of {text} is {show(self.reached)}, more than {show(limit)}"
            )
            fault.case, fault.token = self.first_excess
            raise fault
