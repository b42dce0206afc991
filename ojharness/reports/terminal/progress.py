"""A live line on a terminal's standard error. A quick command never loads or draws it."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Self

from ojharness.base.text import printable

if TYPE_CHECKING:
    from ojharness.session import Progress

_DELAY_S = 0.25
_REFRESH_S = 0.1


class LiveProgress:
    """A progress line on standard error, drawn by a thread of its own."""

    def __init__(self) -> None:
        self._latest: Progress | None = None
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

    def _paint(self) -> None:
        if self._over.wait(_DELAY_S):
            return
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        console = Console(stderr=True)
        with Live(
            console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
        ) as live:
            while not self._over.is_set():
                if event := self._latest:
                    row = Table.grid(padding=(0, 1))
                    count = (
                        f"{event.done:,.0f}/{event.total:,.0f} " if event.total and event.total > 1 else ""
                    )
                    words = Text(
                        printable(count + event.detail, keep=""), "dim", no_wrap=True, overflow="ellipsis"
                    )
                    words.truncate(max(1, console.width - len(event.stage) - 14), overflow="ellipsis")
                    row.add_row(
                        Text(event.stage, "bold"), ProgressBar(event.total, event.done, width=12), words
                    )
                    live.update(row, refresh=True)
                self._over.wait(_REFRESH_S)
