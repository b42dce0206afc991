"""Listening until an interrupt, or until one contest has come in."""

import os
import threading
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import count_of
from ojharness.commands.listen.folders import store
from ojharness.commands.listen.server import LOOPBACK, CompanionServer
from ojharness.errors import UsageError, describe_os_error
from ojharness.problems.formats.companion import Task, TaskBatch
from ojharness.results import Listened, Received

_REST_OF_CONTEST_S = 30.0  # The extension has read every page before it sends the first.
_POLL_S = 0.1


class _Inbox:
    """What has come in. Each request has a thread, and they take turns here."""

    def __init__(self, home: Path, tell: Callable[[str], None]) -> None:
        self._home, self._tell = home, tell
        self.turn = threading.Lock()
        self.problems: list[Received] = []
        self.notes: list[str] = []
        self._batches: Counter[TaskBatch] = Counter()
        self._latest = 0.0

    def take(self, task: Task) -> None:
        with self.turn:
            diagnostics = Diagnostics()
            self.problems.append(kept := store(task, self._home, diagnostics))
            self._batches[task.batch] += 1
            self._latest = time.monotonic()
            place = f" ({self._batches[task.batch]} of {task.batch.size})" * (task.batch.size > 1)
            state = count_of(kept.tests, "test") if kept.new else "there already"
            self._tell(f"{kept.folder}: {kept.name}, {state}{place}")
            if len(self.problems) == 1:
                self._tell(
                    "so that `judge stress` keeps to a problem's constraints, save its page in its folder, "
                    f"as {Path(kept.folder, 'statement.html')}, or pass --statement"
                )
            for note in diagnostics.messages():
                self._tell(f"note: {note}")
                self.notes.append(note)

    def is_complete(self) -> bool:
        with self.turn:
            if any(count >= batch.size for batch, count in self._batches.items()):
                return True
            if is_late := bool(self._batches) and time.monotonic() - self._latest > _REST_OF_CONTEST_S:
                self.notes.append("the rest of the contest did not arrive")
                self._tell(f"note: {self.notes[-1]}")
            return is_late


def listen(home: Path, port: int, *, once: bool, tell: Callable[[str], None]) -> Listened:
    inbox, interrupted = _Inbox(home, tell), False
    with CompanionServer(port, inbox.take, lambda why: tell(f"refused a request: {why}")) as server:
        _make(home)
        server.timeout, port = _POLL_S, server.server_address[1]
        try:
            tell(
                f"listening on {LOOPBACK}:{port}; click Competitive Companion's green plus, or Ctrl-C to end"
            )
            while not (once and inbox.is_complete()):
                server.handle_request()
            time.sleep(_POLL_S)  # For the last answer to go out.
        except KeyboardInterrupt:
            interrupted = True
    inbox.turn.acquire()  # A folder that is being written gets finished, and no other begun.
    return Listened(problems=inbox.problems, port=port, interrupted=interrupted, notes=inbox.notes)


def _make(home: Path) -> None:
    try:
        home.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"--out {home}: cannot make that folder: {describe_os_error(error)}") from None
    if not os.access(home, os.W_OK | os.X_OK):
        raise UsageError(f"--out {home}: cannot write there")
