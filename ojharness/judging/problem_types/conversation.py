"""A conversation between a solution and an interactor, relayed by the judge.

Relaying makes the verdict depend on what was said, and never on who exits first:

- The interactor rejects what it has read: WA, whatever the solution goes on to do.
- The solution fails, and the interactor, having read everything, waits for more: the solution's verdict.
- The solution closes its output and lives on: the interactor sees the end, and a later failure comes first.
- The interactor waits and the solution stays silent, or the solution spends too long in all: TLE.
- The interactor uses up its own time: JE, unless the solution has passed a limit too.
"""

import time

from msgspec.structs import replace

from ojharness.base.units import show_seconds
from ojharness.errors import JudgeFault, MachineFault
from ojharness.execution.one_core import on_one_core
from ojharness.execution.runner import Runner
from ojharness.execution.streams import Contents, Output
from ojharness.execution.supervisors.protocol import DIRECT_OUTPUT, RunStats, Stop
from ojharness.judging.context import WorkerContext
from ojharness.judging.helpers import invocation, understand
from ojharness.judging.problem_types.conversation_clock import ConversationClock
from ojharness.judging.problem_types.relay import Relay
from ojharness.judging.rulings import Ruling, rule_on_ending
from ojharness.model import Helper, Test, Verdict

_LOOK_S = 0.025
_SETTLE_S = 0.25  # An interactor asleep for this long, with nothing left to read, is waiting for input.
_NO_WALL_LIMIT_S = 1e6  # A supervisor takes waiting for the other side for sleep, so our clock rules.
_ENDED_EARLY = Ruling(Verdict.WA, "the program ended while the interactor was waiting for more")


class Conversation:
    """One solution and the interactor, side by side on one test."""

    def __init__(
        self,
        context: WorkerContext,
        interactor: Helper,
        solution: Runner,
        test: Test,
        *,
        hides_end: bool = False,
    ) -> None:
        """If it `hides_end`, an interactor that waits for more from a solution that has ended gives WA."""
        self._hides_end = hides_end
        self.failed_at_end = False  # Whether the interactor failed, and only after its input had ended.
        self.problem, self.helper, self.test = context.problem, interactor, test
        self.solution = solution
        self.interactor_runner = context.helper(self.helper.source, "interactor")
        self._clock = ConversationClock(solution.jail, self.interactor_runner.jail)
        self._longest_s = 2 * solution.caps.wall_s
        self._stats: RunStats | None = None  # The solution's, once it has ended.
        self._failure: Ruling | None = None
        self._judgement: Ruling | JudgeFault | None = None
        self._interactors_time_at_end = 0.0  # What it had used when the solution ended.
        self._was_cut_short = False  # Whether the interactor met the end of its input while the solution ran.

    def hold(self, data: bytes, answer: Output, feedback: Contents = ()) -> tuple[Ruling, RunStats]:
        solution, interactor = self.solution, self.interactor_runner
        args, files, caps = invocation(
            self.helper, "interactor", interactor, self.test, data, answer, Output(), feedback
        )
        self._relay = relay = Relay()
        try:
            interactor.prepare(files)
            solution.prepare(self.test.files)
            given = sum(file.size for _, file in self.test.files)
            own_caps = replace(solution.caps, disk_bytes=solution.caps.disk_bytes + given)
            with on_one_core([solution.jail, interactor.jail]):
                for runner, words, its_caps, heard, said in (
                    (interactor, args, caps, relay.queries, relay.replies),
                    (solution, self.test.args, own_caps, relay.replies, relay.queries),
                ):
                    command, its_caps = (*runner.command, *words), replace(its_caps, wall_s=_NO_WALL_LIMIT_S)
                    runner.jail.start(command, its_caps, heard.listener, said.speaker, DIRECT_OUTPUT)
                    said.hand_over()
                ruling = self._converse()
                solution.jail.cancel()
                return ruling, self._stats or solution.jail.finish()
        finally:
            solution.jail.abandon()
            interactor.jail.abandon()
            relay.close()

    def last_lines(self) -> list[str]:
        return self._relay.last_lines()

    def _converse(self) -> Ruling:
        solution, interactor = self.solution.jail, self.interactor_runner.jail
        next_look = time.monotonic() + _LOOK_S
        while True:
            running = [
                jail for jail, end in ((solution, self._stats), (interactor, self._judgement)) if not end
            ]
            moved, ready = self._relay.carry(next_look, [jail.fileno() for jail in running])
            if moved or ready:
                self._clock.note_progress()
            if interactor in running and interactor.fileno() in ready:
                self._interactor_ended()
            if solution in running and solution.fileno() in ready:
                self._solution_ended(Stop.CANCELLED)
            if time.monotonic() >= next_look:
                self._clock.look(self._relay, interactor_has_ended=self._judgement is not None)
                next_look = time.monotonic() + _LOOK_S
                self._enforce_time()
            self._pass_on_endings()
            if ruling := self._ruling():
                return ruling

    def _interactor_ended(self) -> None:
        runner = self.interactor_runner
        try:
            self._judgement = understand(
                self.problem, self.helper, "interactor", runner, runner.jail.finish(), self.test
            )
        except JudgeFault as fault:
            self._judgement, self.failed_at_end = fault, self._relay.queries.has_hung_up
        self._relay.queries.hang_up()

    def _solution_ended(self, reason: Stop) -> None:
        """`reason` is why we stopped it, if we did."""
        stats = self.solution.jail.finish()
        self._stats = stats = replace(stats, stop=reason) if stats.stop == Stop.CANCELLED else stats
        self._failure = rule_on_ending(stats, self.solution.limits, self.solution.build.source.language)
        self._interactors_time_at_end = self._clock.interactor.own_s
        self._relay.replies.hang_up()

    def _stop_solution(self, reason: Stop) -> None:
        self.solution.jail.cancel()
        self._solution_ended(reason)

    def _enforce_time(self) -> None:
        clock, interactor = self._clock, self.interactor_runner
        # Where it is unclear whether the interactor waits or sleeps, it gets all its time to speak.
        is_stuck = clock.standstill_s > max(interactor.limits.time_s, self.solution.caps.wall_s)
        if self._stats is None and (clock.silence_s > self.solution.caps.wall_s or is_stuck):
            self._stop_solution(Stop.WALL)
        elif self._stats is None and clock.solution.own_s > self._longest_s:
            self._stop_solution(Stop.ENDLESS)
        elif self._judgement is None and (excess := self._interactors_excess()):
            self._give_up_on_interactor(excess)
        elif clock.elapsed_s > self.solution.caps.patience_s + 2 * interactor.caps.wall_s:
            own_s = clock.solution.own_s + clock.interactor.own_s
            taken = f"{show_seconds(own_s)} of its own in {show_seconds(clock.elapsed_s)}"
            raise MachineFault(f"the machine is too busy: a conversation got {taken}")

    def _interactors_excess(self) -> str:
        """The limit of its own that the interactor has passed, if any."""
        used, runner = self._clock.interactor, self.interactor_runner
        if used.cpu_s > runner.limits.time_s:
            return f"used more than {show_seconds(runner.limits.time_s)} of CPU time"
        if used.own_s > runner.caps.wall_s or (self._stats and self._clock.idle_s > runner.caps.wall_s):
            return f"was computing, asleep or blocked for {show_seconds(runner.caps.wall_s)}"
        return ""

    def _give_up_on_interactor(self, excess: str) -> None:
        """That is JE, unless the solution has failed by itself or has buried it in output."""
        if self._stats is None:
            is_flood = self._relay.queries.said_bytes > self.solution.limits.output_bytes
            is_slow = self._clock.solution.cpu_s > self.solution.limits.time_s
            if is_slow or is_flood:
                self._stop_solution(Stop.CPU if is_slow else Stop.OUTPUT)
        if self._failure is None:
            raise JudgeFault(f"the interactor {self.helper.source.path} {excess}")
        self._judgement = self._failure

    def _pass_on_endings(self) -> None:
        """A side sees the end of its input once it has been given all that the other said."""
        queries, replies = self._relay.queries, self._relay.replies
        if (replies.speaker_has_closed or self._judgement) and replies.is_delivered():
            replies.hang_up()
        if queries.has_hung_up or self._failure or self._hides_end:
            return
        if self._stats and queries.is_delivered():
            queries.hang_up()
        elif queries.speaker_has_closed and self._clock.idle_s > _SETTLE_S and queries.is_consumed():
            # Only now is it sure that nothing which was said is rejected.
            self._was_cut_short = True
            queries.hang_up()

    def _ruling(self) -> Ruling | None:
        """None while it is still open."""
        judgement, failure = self._judgement, self._failure
        if self._was_cut_short and (failure or not self._stats):
            return failure
        if isinstance(judgement, JudgeFault):
            raise judgement
        if judgement and judgement.verdict != Verdict.AC and judgement.score is None:
            self._relay.hear_out(self._relay.replies)
            return judgement
        if judgement:
            return (failure or judgement) if self._stats else None
        waits_for_more = self._clock.idle_s > _SETTLE_S and self._relay.queries.is_consumed()
        if failure is None:
            return _ENDED_EARLY if self._hides_end and self._stats and waits_for_more else None
        is_late = self._clock.interactor.own_s - self._interactors_time_at_end > self._longest_s
        return failure if waits_for_more or is_late else None
