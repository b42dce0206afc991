"""A conversation between a solution and an interactor, relayed by the judge.

Relaying makes the verdict depend on what was said and never on who exits first. Neither side can get SIGPIPE,
and each sees the end of its input only once the judge knows how the other ended:

- The interactor rejects what it has read: WA, whatever the solution goes on to do.
- The solution fails, and the interactor, having read everything, waits for more: the solution's verdict.
- Both fall silent while the interactor waits: TLE.
"""

import array
import contextlib
import fcntl
import os
import select
import termios
import time
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.text import clip, decode
from ojharness.execution.runner import Runner
from ojharness.execution.streams import Output
from ojharness.execution.supervisors.protocol import DIRECT_OUTPUT, RunStats, Stop
from ojharness.judging.context import WorkerContext
from ojharness.judging.helpers import invocation, understand
from ojharness.judging.rulings import Ruling, rule_on_ending
from ojharness.model import MIB, Helper, Test, Verdict

_TICK_S = 0.02
_SETTLE_S = 0.25  # An interactor asleep for this long, with nothing left to read, is waiting for input.
_KEPT_BYTES, _KEPT_LINES = 4096, 12


class _Channel:
    """One direction: a pipe from the speaker, a buffer, and a pipe to the listener. We hold all four ends."""

    def __init__(self, arrow: str, capacity: int, transcript: list[tuple[str, bytes]]) -> None:
        self.arrow, self.capacity, self.transcript = arrow, capacity, transcript
        self.source, self.speaker = os.pipe()
        self.listener, self.target = os.pipe()
        os.set_blocking(self.source, False)
        os.set_blocking(self.target, False)
        self.buffer = bytearray()
        self.total = 0
        self.is_open = True

    def pump(self) -> bool:
        """Pass on what can be passed now. Returns whether anything moved."""
        moved = False
        if len(self.buffer) < self.capacity:
            with contextlib.suppress(BlockingIOError):
                data = os.read(self.source, 1 << 16)
                self.total += len(data)
                self.transcript.append((self.arrow, data[-_KEPT_BYTES:]))
                del self.transcript[: -8 * _KEPT_LINES]
                if self.is_open:
                    self.buffer += data
                moved = True
        if self.buffer:
            with contextlib.suppress(BlockingIOError):
                del self.buffer[: os.write(self.target, self.buffer)]
                moved = True
        return moved

    def delivered(self) -> bool:
        return not self.buffer and not _unread(self.source)

    def consumed(self) -> bool:
        return self.delivered() and not _unread(self.listener)

    def hang_up(self) -> None:
        """The listener sees the end of its input. Whatever is said from now on is dropped."""
        if self.is_open:
            os.close(self.target)
            self.is_open = False
            self.buffer.clear()

    def close(self) -> None:
        self.hang_up()
        for fd in (self.source, self.speaker, self.listener):
            os.close(fd)


class Conversation:
    """One solution and the interactor, side by side on one test."""

    def __init__(self, context: WorkerContext, interactor: Helper, solution: Runner, test: Test) -> None:
        self.problem, self.helper, self.test = context.problem, interactor, test
        self.solution = solution
        self.interactor_runner = context.helper(self.helper.source, "interactor")
        self._transcript: list[tuple[str, bytes]] = []
        self._stats: RunStats | None = None
        self._stopped_for: Stop | None = None
        self._judgement: Ruling | None = None

    def hold(self, data: bytes, answer: Output) -> tuple[Ruling, RunStats]:
        solution, interactor = self.solution, self.interactor_runner
        # Waiting for replies is not the solution's time, so silence stands in for the usual wall-clock limit.
        longest = 10 * solution.caps.wall_s
        args, files, caps = invocation(self.helper, interactor, self.test, data, answer, Output())
        # Replies that the solution does not read pile up here, rather than block the interactor.
        queries, replies = _Channel(">", MIB, self._transcript), _Channel("<", 32 * MIB, self._transcript)
        try:
            interactor.prepare(files)
            solution.prepare(self.test.files)
            caps = replace(caps, wall_s=caps.wall_s + longest)
            interactor.jail.start(
                (*interactor.command, *args), caps, queries.listener, replies.speaker, DIRECT_OUTPUT
            )
            caps = replace(solution.caps, wall_s=longest)
            command = (*solution.command, *self.test.args)
            solution.jail.start(command, caps, replies.listener, queries.speaker, DIRECT_OUTPUT)
            ruling = self._relay(queries, replies)
            if self._stats is None:
                solution.jail.cancel()
            return ruling, self._stats or solution.jail.finish()
        finally:
            solution.jail.abandon()
            interactor.jail.abandon()
            queries.close()
            replies.close()

    def last_lines(self) -> list[str]:
        """The end of the conversation: `>` from the solution, `<` to it."""
        turns: list[tuple[str, bytes]] = []
        for arrow, data in self._transcript:
            turns.append((arrow, (turns.pop()[1] if turns and turns[-1][0] == arrow else b"") + data))
        lines = [(arrow, line) for arrow, data in turns for line in data.removesuffix(b"\n").split(b"\n")]
        return [f"{arrow} {clip(decode(line), 200)}" for arrow, line in lines[-_KEPT_LINES:]]

    def _relay(self, queries: _Channel, replies: _Channel) -> Ruling:
        failure: Ruling | None = None
        quiet_since = time.monotonic()
        while True:
            ready = self._wait(queries, replies)
            now = time.monotonic()
            if sum(
                channel.pump() for channel in (queries, replies) if channel.source in ready or channel.buffer
            ):
                quiet_since = now
            if self._stats is None and self.solution.jail.fileno() in ready:
                failure, quiet_since = self._solution_ended(queries.total), now
                replies.hang_up()
            if self._judgement is None and self.interactor_runner.jail.fileno() in ready:
                stats = self.interactor_runner.jail.finish()
                self._judgement = understand(
                    self.problem, self.helper, "interactor", self.interactor_runner, stats, self.test
                )
                queries.hang_up()
                quiet_since = now
            if self._judgement:
                if self._judgement.verdict != Verdict.AC and self._judgement.score is None:
                    replies.pump()
                    return self._judgement
                if self._stats:
                    return failure or self._judgement
                if replies.delivered():
                    replies.hang_up()
            elif self._stats and not failure and queries.delivered():
                queries.hang_up()
            if not ready and self._judgement is None and not _is_asleep(self.interactor_runner):
                quiet_since = now  # The interactor is thinking, on its own time.
            if self._stats is None:
                if queries.total > self.solution.limits.output_bytes:
                    self._stop_solution(Stop.OUTPUT)
                elif now - quiet_since > self.solution.caps.wall_s:
                    self._stop_solution(Stop.WALL)
            elif failure and now - quiet_since > _SETTLE_S and queries.consumed():
                return failure

    def _wait(self, *channels: _Channel) -> set[int]:
        poller = select.poll()
        for channel in channels:
            if len(channel.buffer) < channel.capacity:
                poller.register(channel.source, select.POLLIN)
            if channel.buffer:
                poller.register(channel.target, select.POLLOUT)
        for runner, outcome in ((self.solution, self._stats), (self.interactor_runner, self._judgement)):
            if outcome is None:
                poller.register(runner.jail.fileno(), select.POLLIN)
        return {fd for fd, _ in poller.poll(_TICK_S * 1000)}

    def _stop_solution(self, reason: Stop) -> None:
        if self._stopped_for is None:
            self._stopped_for = reason
            self.solution.jail.cancel()

    def _solution_ended(self, printed: int) -> Ruling | None:
        stats = self.solution.jail.finish()
        if printed > self.solution.limits.output_bytes:
            stats = replace(stats, stop=Stop.OUTPUT)
        elif stats.stop == Stop.CANCELLED and self._stopped_for:
            stats = replace(stats, stop=self._stopped_for)
        self._stats = stats
        return rule_on_ending(stats, self.solution.limits, self.solution.build.source.language)


def _unread(pipe: int) -> int:
    count = array.array("i", [0])
    fcntl.ioctl(pipe, termios.FIONREAD, count)
    return count[0]


def _is_asleep(runner: Runner) -> bool:
    """Whether nothing in the jail is running or waiting for a core. Without /proc we must assume so."""
    pending = [str(runner.jail.pid)]
    while pending:
        for task in _threads_of(pending.pop()):
            with contextlib.suppress(OSError):
                children = (task / "children").read_text().split()
                pending += children
                # A process with children is a supervisor or a wrapper, which wakes up on its own.
                if not children and (task / "stat").read_bytes().rpartition(b") ")[2][:1] != b"S":
                    return False
    return True


def _threads_of(pid: str) -> list[Path]:
    try:
        return list(Path("/proc", pid, "task").iterdir())
    except OSError:  # It has just ended.
        return []
