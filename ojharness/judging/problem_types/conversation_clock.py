"""The time of each side of a conversation: computing or asleep, but not waiting for the other or a core."""

import time

from ojharness.execution.isolation.jail import Jail
from ojharness.execution.processes import Activity, ThreadState, thread_state, threads_below
from ojharness.judging.problem_types.relay import Relay

_LONGEST_GAP_S = 0.25  # A longer gap between looks means that we were held up ourselves.


class _Side:
    """The threads of one program, looked at again and again."""

    def __init__(self, jail: Jail) -> None:
        self._jail = jail
        self._threads: dict[int, ThreadState] = {}  # Those that have ended stay, with their last figures.
        self.asleep_s = 0.0  # For a reason of its own.

    def look(self) -> Activity:
        supervisor = self._jail.supervisor_pid
        threads = list(threads_below(supervisor)) if supervisor else []
        self._threads.update((thread.id, thread) for thread in threads)
        if threads:
            return min(thread.activity for thread in threads)
        # It is being started or reaped, unless we cannot see it.
        outermost = supervisor or self._jail.pid
        state = thread_state(outermost, outermost) if outermost else None
        return Activity.AWAKE if state and state.activity is Activity.AWAKE else Activity.UNCLEAR

    @property
    def cpu_s(self) -> float:
        return sum(thread.cpu_s for thread in self._threads.values())

    @property
    def own_s(self) -> float:
        return self.cpu_s + self.asleep_s


class ConversationClock:
    """Brought up to date by `look`. Sleep is the solution's only where the interactor cannot be its cause."""

    def __init__(self, solution: Jail, interactor: Jail) -> None:
        self.solution, self.interactor = _Side(solution), _Side(interactor)
        self.elapsed_s = 0.0
        # These three start again at each word.
        self.silence_s = 0.0  # The solution's own sleep.
        self.idle_s = 0.0  # The interactor may be waiting for input.
        self.standstill_s = 0.0  # Neither is awake, and the interactor may be waiting for input.
        self._looked_at = time.monotonic()
        self._has_moved = False

    def note_progress(self) -> None:
        self._has_moved = True
        self.silence_s = self.idle_s = self.standstill_s = 0.0

    def look(self, relay: Relay, *, interactor_has_ended: bool) -> None:
        """Charges the time since the last look to whichever side holds the conversation up now."""
        gap = min((now := time.monotonic()) - self._looked_at, _LONGEST_GAP_S)
        self._looked_at, self.elapsed_s = now, self.elapsed_s + gap
        solution = self.solution.look()
        interactor = Activity.ON_PIPE if interactor_has_ended else self.interactor.look()
        quiet_s, self._has_moved = 0.0 if self._has_moved else gap, False
        if interactor is Activity.SLEEPING:
            self.interactor.asleep_s += gap
        if interactor in (Activity.AWAKE, Activity.SLEEPING):
            return
        self.idle_s += quiet_s
        if solution is Activity.AWAKE or relay.has_work():
            return
        self.standstill_s += quiet_s
        if interactor is Activity.ON_PIPE or solution is Activity.SLEEPING:
            # One that is blocked on a pipe waits for the interactor, and only a deadlock is its fault.
            self.solution.asleep_s += 0.0 if solution is Activity.ON_PIPE else gap
            self.silence_s += quiet_s
        else:
            self.interactor.asleep_s += gap
