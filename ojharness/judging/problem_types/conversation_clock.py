"""How long a conversation has taken, leaving out the judge's own work and all waiting for the machine."""

import os
import threading
import time

from ojharness.execution.isolation.jail import Jail
from ojharness.execution.processes import ThreadState, thread_state, threads_below

_RELAY_SHARE = 2
_LONGEST_GAP_S = 0.25  # A longer gap between looks means that we were held up ourselves.


class _Side:
    """The threads of one program, looked at again and again."""

    def __init__(self, jail: Jail) -> None:
        self._jail = jail
        self._threads: dict[int, ThreadState] = {}  # Those that have ended stay, with their last figures.
        self.is_awake = True

    def look(self) -> None:
        supervisor = self._jail.supervisor_pid
        threads = list(threads_below(supervisor)) if supervisor else []
        self._threads.update((thread.id, thread) for thread in threads)
        if threads:
            self.is_awake = any(thread.is_awake for thread in threads)
        elif self._jail.pid:  # It is being started or reaped, unless we cannot see it.
            outermost = supervisor or self._jail.pid
            self.is_awake = bool((state := thread_state(outermost, outermost)) and state.is_awake)

    @property
    def cpu_s(self) -> float:
        return sum(thread.cpu_s for thread in self._threads.values())

    @property
    def waited_s(self) -> float:
        return sum(thread.waited_s or 0.0 for thread in self._threads.values())


class ConversationClock:
    """Brought up to date by `look`, which tells computing, sleeping and waiting for a core apart."""

    def __init__(self, solution: Jail, interactor: Jail) -> None:
        self.solution, self.interactor = _Side(solution), _Side(interactor)
        self.elapsed_s = 0.0
        self.silence_s = 0.0  # Both asleep, since the last word.
        self.idle_s = 0.0  # The interactor asleep, likewise.
        self._looked_at = time.monotonic()
        self._relay: ThreadState | None = None  # Our own thread, at the last look.
        self._relay_cpu_s = self._routine_relay_s = self._other_waiting_s = 0.0
        self._has_moved = False
        self._thought_s = self._longest_thought_s = 0.0

    def note_progress(self) -> None:
        self._has_moved = True
        self.silence_s = self.idle_s = 0.0

    def look(self, *, interactor_is_behind: bool, solution_is_behind: bool) -> None:
        """A side is behind if more has been said to it than a pipe holds."""
        gap = min((now := time.monotonic()) - self._looked_at, _LONGEST_GAP_S)
        self._looked_at, self.elapsed_s, thought = now, self.elapsed_s + gap, -self.interactor.cpu_s
        self.solution.look()
        self.interactor.look()
        thought += self.interactor.cpu_s
        self._look_at_relay(gap, is_flood=interactor_is_behind or solution_is_behind)
        if self._has_moved or interactor_is_behind:
            self._thought_s = 0.0
        else:
            self._thought_s += thought
            self._longest_thought_s = max(self._longest_thought_s, self._thought_s)
        if not self._has_moved and not self.interactor.is_awake:
            self.idle_s += gap
            self.silence_s += 0.0 if self.solution.is_awake else gap
        self._has_moved = False

    @property
    def taken_s(self) -> float:
        """What the two have spent computing or asleep. An interactor gets one long think for free."""
        # In a flood the relay has far more to do than the solution, and that is the flood's own time.
        relayed = min(self._routine_relay_s, _RELAY_SHARE * self.solution.cpu_s)
        waited = self._other_waiting_s + self.solution.waited_s + self.interactor.waited_s
        computed = self.solution.cpu_s + self.interactor.cpu_s + self._relay_cpu_s
        return max(computed, self.elapsed_s - waited) - relayed - self._longest_thought_s

    def _look_at_relay(self, gap: float, *, is_flood: bool) -> None:
        relay = thread_state(os.getpid(), threading.get_native_id())
        if relay is None or relay.waited_s is None:  # Without the kernel's count, a look must stand for it.
            self._other_waiting_s += gap if self.solution.is_awake or self.interactor.is_awake else 0.0
            return
        before, self._relay = self._relay or relay, relay
        self._relay_cpu_s += relay.cpu_s - before.cpu_s
        self._routine_relay_s += 0.0 if is_flood else relay.cpu_s - before.cpu_s
        self._other_waiting_s += relay.waited_s - (before.waited_s or 0.0)
