"""Random files from a problem's generators."""

from collections.abc import Sequence
from functools import partial

from ojharness.base.text import count_of
from ojharness.errors import UsageError
from ojharness.search.strategies.oracle_limits import OracleLimit
from ojharness.search.strategies.size_schedule import SizeSchedule
from ojharness.search.strategy import (
    ENDLESS,
    Observation,
    Outcome,
    Proposal,
    Reaction,
    Round,
    Strategy,
    round_sizes,
)
from ojharness.suites.inputs.make_file import make_file

_FIRST_FILES = 8  # Of each generator: these are compared, to see that the seed matters.
_SITUATIONS_EVERY = 32  # Naming a case's situations costs more than judging it, so later files are sampled.
_LEAST_SHARE, _FEWER = 0.1, 8
_UNSIZED_TIMEOUTS = 3  # After so many, with most files unanswered, the brute force counts as broken.


class Draws(Strategy):
    """Follows a size schedule, and keeps below whatever proves too much for a brute force."""

    def __init__(
        self,
        schedule: SizeSchedule,
        *,
        brute_force: str = "",
        stride: int = 1,
        first_turn: int = 0,
        may_starve: bool = False,
    ) -> None:
        """`brute_force` is the path of an oracle that may be too slow. A `stride` hurries the schedule.

        Without the length of a `first_turn`, it leaves no turns to other strategies.
        If it `may_starve`, a contract that gives no legal case only ends it.
        """
        self._sizes = round_sizes(first=first_turn) if first_turn else None
        self._may_starve = may_starve
        self._made = self._discarded = 0
        self._most_cases: int | None = None  # Of a blind draw, once a validator has refused a fuller file.
        self._schedule, self._brute_force, self._stride = schedule, brute_force, stride
        self._start: int | None = 0  # Of the next round.
        self._limits: list[OracleLimit] = []
        self._first_digests: dict[int, list[bytes]] = {}  # By generator.
        self.unanswered = 0
        self.starvation = ""  # Why it ended early.

    def propose(self) -> Round | None:
        """A round goes on until there is a new limit to respect, or its turn is over."""
        start, self._start = self._start, None
        if start is None:
            return None
        if self._sizes:  # The more draws are refused, the shorter their turn.
            share = max(1 - self._discarded / (self._made + 1), _LEAST_SHARE)
            self._start = start + max(int(next(self._sizes) * share), 1)
        proposal = partial(_proposal, self._schedule, tuple(self._limits), self._stride, self._most_cases)
        return Round(range(start, self._start or ENDLESS), proposal)

    def observe(self, observation: Observation) -> Reaction:
        index = observation.number * self._stride
        if observation.digest and self._schedule.turn_of(index) < _FIRST_FILES:
            self._first_digests.setdefault(self._schedule.step(index).call, []).append(observation.digest)
        self._made += 1
        if observation.outcome is Outcome.STARVED:  # Each further try would take as long.
            if not self._may_starve:
                raise UsageError(observation.reason)
            self.starvation, self._start = observation.reason, None
            return Reaction.RETRY
        if observation.outcome is Outcome.DISCARDED:
            return self._learn_from_refusal(observation)
        if observation.outcome is Outcome.TOO_MUCH_FOR_ORACLE and self._brute_force:
            return self._learn_limit(observation, index)
        return (
            Reaction.REPORT if observation.evidence or observation.outcome is Outcome.MADE else Reaction.GO_ON
        )

    def notes(self) -> list[str]:
        slow = f"{self._brute_force} is too slow"
        tightest = {(one.call, bool(one.cases), one.size is None): one for one in self._limits}
        notes = list({f"{slow} {limit.in_words(self._schedule)}": None for limit in tightest.values()})
        if self.starvation:
            notes.append(f"random draws were given up: {self.starvation}")
        if self.unanswered:
            notes.append(f"{slow} for {count_of(self.unanswered, 'file')}, which went untried")
        for which, digests in self._first_digests.items():
            call = self._schedule.calls[which]
            repeats_itself = len(digests) >= _FIRST_FILES // 2 and len(set(digests)) == 1
            if repeats_itself and (call.program or call.is_function):
                how = ", which is its first argument" if call.program else ""
                notes.append(f"{call.name} made the same input every time: it seems to ignore its seed{how}")
        return notes

    def _learn_from_refusal(self, observation: Observation) -> Reaction:
        """One illegal case spoils a file, so files get fewer cases until they pass."""
        self._discarded += 1
        if observation.cases <= self._schedule.least_cases:
            return Reaction.GO_ON
        self._most_cases = max(observation.cases // _FEWER, self._schedule.least_cases)
        self._start = observation.number
        return Reaction.RETRY

    def _learn_limit(self, observation: Observation, index: int) -> Reaction:
        if limit := OracleLimit.above(self._schedule.step(index), observation.cases, self._schedule):
            self._limits.append(limit)
            self._start = observation.number
            return Reaction.RETRY
        self.unanswered += 1
        is_rare = self.unanswered < _UNSIZED_TIMEOUTS or 2 * self.unanswered < observation.number
        is_guess = observation.is_blind and self._schedule.calls[0].legality.is_inferred
        return Reaction.GO_ON if is_rare or is_guess else Reaction.REPORT


def _proposal(
    schedule: SizeSchedule, limits: Sequence[OracleLimit], stride: int, most_blind: int | None, number: int
) -> Proposal | None:
    index = number * stride
    step, turn = schedule.step(index), schedule.turn_of(index)
    most_cases = min((limit.cases for limit in limits if limit.covers(step)), default=None)
    if most_cases == 0:
        return None
    call = schedule.calls[step.call]
    if call.is_blind and most_blind:
        most_cases = min(most_cases or most_blind, most_blind)
    return Proposal(
        partial(
            make_file,
            call=call,
            seed=schedule.seed_of(index),
            index=index,
            scale=schedule.scale(step, most_cases),
        ),
        call.title,
        call.legality,
        validate_always=turn < (_FIRST_FILES if call.program else 1),
        count_situations=turn < 2 or turn % _SITUATIONS_EVERY == 0,
        least_cases=ENDLESS if call.finite else schedule.least_cases,
        is_blind=call.is_blind,
    )
