"""Carrying bytes between two programs, with the end of what was said kept for the report."""

from __future__ import annotations

import array
import fcntl
import os
import select
import termios
import time
from collections import deque
from collections.abc import Collection

from ojharness.base.text import clip, decode
from ojharness.model import MIB

_KEPT_BYTES, _KEPT_LINES = 4096, 12
_SCRAP_BYTES = 4096

Transcript = deque[tuple[str, bytes]]


class Channel:
    """One direction: a pipe from the speaker, a buffer, and a pipe to the listener.

    We keep the listener's end open too, so that nobody gets SIGPIPE, and so that we see what is left unread.
    """

    def __init__(self, arrow: str, capacity: int, transcript: Transcript) -> None:
        self.arrow, self.capacity, self.transcript = arrow, capacity, transcript
        self.source, self.speaker = os.pipe()
        self.listener, self.target = os.pipe()
        os.set_blocking(self.target, False)
        self._open = {self.source, self.speaker, self.listener, self.target}
        self.backlog: deque[bytes] = deque()
        self._backlog_bytes = self.said_bytes = 0
        self.speaker_has_closed = self.has_hung_up = False

    def take(self) -> bool:
        """Read what the speaker has said. Returns whether all of it went straight on."""
        if not (data := os.read(self.source, 1 << 16)):
            self.speaker_has_closed = True
            return False
        self.said_bytes += len(data)
        self.transcript.append((self.arrow, data))
        if self.has_hung_up:
            return True
        try:
            sent = 0 if self.backlog else os.write(self.target, data)
        except BlockingIOError:
            sent = 0
        if sent == len(data):
            return True
        self._backlog_bytes += len(data) - sent
        is_scrap = self.backlog and len(self.backlog[-1]) < _SCRAP_BYTES  # Many small writes go on as one.
        self.backlog.append((self.backlog.pop() if is_scrap else b"") + data[sent:])
        return False

    def give(self) -> None:
        """Pass on some of the backlog, once the listener's pipe has room."""
        data = self.backlog.popleft()
        self._backlog_bytes -= (sent := os.write(self.target, data))
        if sent < len(data):
            self.backlog.appendleft(data[sent:])

    @property
    def wants_more(self) -> bool:
        return not self.speaker_has_closed and self._backlog_bytes < self.capacity

    def is_delivered(self) -> bool:
        return not self.backlog and not _unread(self.source)

    def is_consumed(self) -> bool:
        return self.is_delivered() and not _unread(self.listener)

    def hand_over(self) -> None:
        """The speaker has its end now. Ours would hide it when that one closes."""
        self._close(self.speaker)

    def hang_up(self) -> None:
        """The listener sees the end of its input. Whatever is said from now on is dropped."""
        self._close(self.target)
        self.has_hung_up = True
        self.backlog.clear()
        self._backlog_bytes = 0

    def close(self) -> None:
        for fd in list(self._open):
            self._close(fd)

    def _close(self, fd: int) -> None:
        if fd in self._open:
            self._open.remove(fd)
            os.close(fd)


class Relay:
    """Both directions of one conversation."""

    def __init__(self) -> None:
        self._transcript: Transcript = deque(maxlen=8 * _KEPT_LINES)
        self.queries = Channel(">", MIB, self._transcript)
        # Replies that the solution does not read pile up here, rather than block the interactor.
        self.replies = Channel("<", 32 * MIB, self._transcript)

    def carry(self, until: float, watched: Collection[int]) -> tuple[bool, set[int]]:
        """Until that time, or until something happens that is more than a message passed on.

        Returns whether anything moved, and those of `watched` that can be read.
        """
        poller, sources, targets = self._poller(watched)
        moved, is_routine, ready = False, True, set()
        # This loop runs twice for each round trip, so it does nothing else.
        while is_routine and (left := until - time.monotonic()) > 0:
            for fd, _ in poller.poll(left * 1000):
                if fd in sources:
                    moved = True
                    is_routine &= sources[fd].take()
                elif fd in targets:
                    moved, is_routine = True, False
                    targets[fd].give()
                else:
                    is_routine = False
                    ready.add(fd)
        return moved, ready

    def has_work(self) -> bool:
        """Whether bytes are on their way, so that a side which waits may be waiting for us."""
        return bool(self._poller(())[0].poll(0))

    def _poller(self, watched: Collection[int]) -> tuple[select.poll, dict[int, Channel], dict[int, Channel]]:
        """One that waits for `watched` and for the pipes, with the channels to read from and to write to."""
        channels = self.queries, self.replies
        sources = {channel.source: channel for channel in channels if channel.wants_more}
        targets = {channel.target: channel for channel in channels if channel.backlog}
        poller = select.poll()
        for fd in (*sources, *watched, *targets):
            poller.register(fd, select.POLLOUT if fd in targets else select.POLLIN)
        return poller, sources, targets

    def hear_out(self, channel: Channel) -> None:
        """For the transcript: the last words of a speaker that has ended."""
        if _unread(channel.source):
            channel.take()

    def last_lines(self) -> list[str]:
        """The end of the conversation: `>` from the solution, `<` to it."""
        turns: list[tuple[str, bytes]] = []
        for arrow, data in self._transcript:
            earlier = turns.pop()[1] if turns and turns[-1][0] == arrow else b""
            turns.append((arrow, earlier + data[-_KEPT_BYTES:]))
        lines = [(arrow, line) for arrow, data in turns for line in data.removesuffix(b"\n").split(b"\n")]
        return [f"{arrow} {clip(decode(line), 200)}" for arrow, line in lines[-_KEPT_LINES:]]

    def close(self) -> None:
        self.queries.close()
        self.replies.close()


def _unread(pipe: int) -> int:
    count = array.array("i", [0])
    fcntl.ioctl(pipe, termios.FIONREAD, count)
    return count[0]
