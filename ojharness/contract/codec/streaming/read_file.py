"""One pass over a large file, which keeps none of its cases."""

from collections.abc import Callable

from ojharness.contract.codec.read_frame import FileReader
from ojharness.contract.codec.streaming.cursor import StreamingCursor
from ojharness.contract.codec.streaming.read_lists import streaming_readers
from ojharness.contract.codec.streaming.runs import run_of
from ojharness.contract.codec.tokens import Depth
from ojharness.contract.tree import Case, Contract

Visit = Callable[[Case, int, int], None]  # It gets a case, its number and its first token.


class StreamingReader(FileReader):
    """A reader for the faults and the layout of a file. Only to `visit` does it show cases, as plain data."""

    cursor: StreamingCursor

    def __init__(
        self, contract: Contract, cursor: StreamingCursor, depth: Depth, visit: Visit | None = None
    ) -> None:
        super().__init__(contract, cursor, depth)
        self.read_header, self.read_case = streaming_readers(contract, depth, plain=visit is not None)
        self.visit = visit
        frame = contract.frame
        is_bare = not (visit or frame.label or frame.blank_line or frame.totals)
        can_run = is_bare and contract.multi_case
        self.run = run_of(contract.own_lines, "", depth, lambda name: depth) if can_run else None
        self.retry = 0  # Up to this token, cases are read one by one.

    def keep(self, case: Case) -> None:
        if self.visit:
            self.visit(case, self.count, self.cursor.starts[-1])
        del self.cursor.starts[:-1]

    def between_cases(self) -> None:
        self.cursor.settle()

    def next_cases(self, most: int) -> None:
        cursor = self.cursor
        if self.run and cursor.at >= self.retry:
            room, limit = cursor.left_in_block(), self.frame.max_cases
            if self.frame.closing:
                most = self.cases_before_closing(self.run.width(self.header), room)
            if limit is not None and self.count <= limit:  # The first case too many is read alone.
                most = min(most, limit - self.count)
            self.retry = cursor.at + room
            if count := self.run.read(cursor, self.header, 1, most, room)[0]:
                self.count += count
                return
        self.next_case()

    def cases_before_closing(self, width: int | None, room: int) -> int:
        """How many cases of `width` tokens come before any that begins like the closing line."""
        if not width:
            return 0
        tokens, at, closing = self.cursor.tokens, self.cursor.at, self.frame.closing.encode().split()
        for index, token in enumerate(tokens[at : at + room : width]):
            if (
                token == closing[0]
                and tokens[(start := at + index * width) : start + len(closing)] == closing
            ):
                return index
        return room // width
