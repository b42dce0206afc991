"""A live line on a terminal's standard error. A quick command never loads or draws it."""

from __future__ import annotations

import os
import sys
import threading
from typing import TYPE_CHECKING, Self

from ojharness.base.text import count_of, decode, printable

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.live import Live

    from ojharness.options import Progress

_DELAY_S = 0.25
_REFRESH_S = 0.1
_MOST_LINES, _LINE_BYTES = 12, 400

# A fork in the middle of an import or a write would leave the child with a lock that nobody releases.
_DRAWING = threading.Lock()
os.register_at_fork(
    before=_DRAWING.acquire, after_in_parent=_DRAWING.release, after_in_child=_DRAWING.release
)


class LiveProgress:
    """A progress line on standard error, under the failing input if there is one. A thread draws it."""

    def __init__(self) -> None:
        self._latest: Progress | None = None
        self._live: Live | None = None  # While it is on the screen.
        self._over = threading.Event()
        self._painter = threading.Thread(target=self._paint, daemon=True)

    def __enter__(self) -> Self:
        self._painter.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self._painter.join()

    def __call__(self, event: Progress) -> None:
        self._latest = event

    def say(self, line: str) -> None:
        """Print a line that stays, above the progress."""
        with _DRAWING:
            if self._live:
                self._live.console.print(line, markup=False, highlight=False)
            else:
                print(line, file=sys.stderr)

    def _paint(self) -> None:
        if self._over.wait(_DELAY_S):
            return
        with _DRAWING:
            from rich.console import Console
            from rich.live import Live

            console = Console(stderr=True)
            live = self._live = Live(
                console=console,
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            live.start()
        try:
            while not self._over.is_set():
                if event := self._latest:
                    with _DRAWING:
                        live.update(_drawn(event, console.width, console.height), refresh=True)
                self._over.wait(_REFRESH_S)
        finally:
            self._live = None
            live.stop()


def _drawn(event: Progress, width: int, height: int) -> RenderableType:
    from rich.console import Group
    from rich.progress_bar import ProgressBar
    from rich.table import Table
    from rich.text import Text

    count = f"{event.done:,.0f}/{event.total:,.0f} " if event.total and event.total > 1 else ""
    words = Text(printable(count + event.detail, keep=""), "dim", no_wrap=True, overflow="ellipsis")
    words.truncate(max(1, width - len(event.stage) - 14), overflow="ellipsis")
    row = Table.grid(padding=(0, 1))
    row.add_row(Text(event.stage, "bold"), ProgressBar(event.total, event.done, width=12), words)
    shown = _input_lines(*event.failing, height) if event.failing else []
    return Group(*(Text(line, style, no_wrap=True, overflow="ellipsis") for line, style in shown), row)


def _input_lines(verdict: str, data: bytes, screen_lines: int) -> list[tuple[str, str]]:
    """Each with its style. What is taller than the screen could not be wiped again."""
    most = max(1, min(_MOST_LINES, screen_lines - 4))
    lines = data.removesuffix(b"\n").split(b"\n", most)
    shown = [(f"{verdict} on this input of {count_of(len(data), 'byte')}", "bold red")]
    shown += [("  " + printable(decode(line[:_LINE_BYTES]), keep=""), "") for line in lines[:most]]
    if lines[most:]:
        shown.append((f"  and {count_of(lines[most].count(10) + 1, 'more line')}", "dim"))
    return shown
