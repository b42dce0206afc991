"""One pass over a large file, which keeps none of its cases."""

from collections.abc import Callable

from ojharness.contract.codec.read_frame import FileReader
from ojharness.contract.codec.streaming.cursor import StreamingCursor
from ojharness.contract.codec.streaming.read_lists import streaming_readers
from ojharness.contract.codec.streaming.runs import run_of
from ojharness.contract.codec.tokens import Depth
from ojharness.contract.tree import Case, Contract, Framing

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
        can_run = is_bare and frame.kind in (Framing.COUNTED, Framing.EOF)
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
            if limit is not None and self.count <= limit:  # The first case too many is read alone.
                most = min(most, limit - self.count)
            if count := self.run.read(cursor, self.header, 1, most, room)[0]:
                self.count += count
                return
            self.retry = cursor.at + room
        self.next_case()
