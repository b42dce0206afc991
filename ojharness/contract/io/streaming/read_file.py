"""One pass over a large file, which keeps none of its cases."""

from collections.abc import Callable

from ojharness.contract.io.read_frame import FileReader
from ojharness.contract.io.streaming.cursor import StreamingCursor
from ojharness.contract.io.streaming.ragged_runs import RaggedRun
from ojharness.contract.io.streaming.read_lists import streaming_readers
from ojharness.contract.io.streaming.runs import Run, run_of
from ojharness.contract.io.tokens import Depth
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.packed.column_expressions import column_evaluator
from ojharness.contract.language.tree import Case, Contract, Tagged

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
        self.run = None if visit else _run_of_cases(contract, depth)
        own = {node.name for node in Inventory(contract.own_lines).values}
        self.terms = [column_evaluator(running.total.term, own) for running in self.totals]
        self.retry = 0  # Up to this token, cases are read one by one.

    def keep(self, case: Case) -> None:
        if self.visit:
            self.visit(case, self.count, self.cursor.starts[-1])
        del self.cursor.starts[:-1]

    def between_cases(self) -> None:
        self.cursor.settle()

    def next_cases(self, most: int) -> None:
        if not (self.run and self.cursor.at >= self.retry and self.read_run(self.run, most)):
            self.next_case()

    def read_run(self, run: Run, most: int) -> bool:
        """Read up to `most` cases at once. Returns whether it read any.

        A case that a fault may have to point at is left to be read alone.
        """
        cursor, limit = self.cursor, self.frame.max_cases
        start, room = cursor.at, cursor.left_in_block()
        self.retry = start + room
        if self.frame.closing and (width := run.width(self.header)):
            most = self.cases_before_closing(width, room)
        if limit is not None and self.count <= limit:
            most = min(most, limit - self.count)
        count, columns = run.read(cursor, self.header, 1, most, room)
        if not count:
            return False
        shares = [(term(columns, count, self.header) if term else None) or [] for term in self.terms]
        if not all(
            terms and total.has_room_for(terms) for total, terms in zip(self.totals, shares, strict=True)
        ):
            cursor.at = start
            cursor.template.pop()
            return False
        for total, terms in zip(self.totals, shares, strict=True):
            total.reached += sum(terms)
        self.count += count
        return True

    def cases_before_closing(self, width: int, room: int) -> int:
        """How many cases of `width` tokens come before any that begins like the closing line."""
        tokens, at, closing = self.cursor.tokens, self.cursor.at, self.frame.closing.encode().split()
        for index, token in enumerate(tokens[at : at + room : width]):
            if token == closing[0]:
                start = at + index * width
                if tokens[start : start + len(closing)] == closing:
                    return index
        return room // width


def _run_of_cases(contract: Contract, depth: Depth) -> Run | None:
    frame, lines = contract.frame, contract.own_lines
    if frame.label or frame.blank_line or not contract.multi_case:
        return None
    if frame.closing and isinstance(lines[0], Tagged):
        return None
    layout = lines, "", depth, lambda name: depth
    return run_of(*layout) or RaggedRun.of(*layout, frame.closing)
