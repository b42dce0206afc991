"""Random files from a problem's generators, the smallest first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from random import Random

from msgspec.structs import replace

from ojharness.errors import UsageError
from ojharness.search.candidate import ENDLESS, Candidate, InputSource, Observation, Origin, Outcome
from ojharness.search.corpus import Corpus
from ojharness.search.oracle_limits import fewer_cases
from ojharness.search.scheduler import Scheduler
from ojharness.search.tally import Budget
from ojharness.search.tuning import TUNING
from ojharness.session import Session
from ojharness.suites.inputs.generators import FULL_SCALE, GeneratorCall, Scale
from ojharness.suites.inputs.make_file import make_file


class Draws(InputSource):
    """Calls the generators in turn. It goes through the small sizes in order, and then picks at random."""

    def __init__(self, calls: Sequence[GeneratorCall], seed: int, share: float = 1.0) -> None:
        contract = calls[0].legality.contract
        self.share, self._calls, self._seed, self._rng = share, calls, seed, Random(seed)
        self._largest = contract.largest_size if contract else 0
        self._least_cases = max(contract.min_cases, 1) if contract else 1
        self._small_sizes = self._within_contract(TUNING.small_sizes)
        self._middle_sizes = self._within_contract(TUNING.middle_sizes)
        self._origins = [self._origin_of(call) for call in calls]
        self._indices = count()
        self._misses = Counter[tuple[int, Scale]]()  # In a row, for each generator and scale.
        self._costs: dict[tuple[int, Scale], float] = {}  # Of their recent files, beyond the usual.
        self._most_cases: dict[tuple[int, Scale] | None, int] = {}  # With None, for all that are ours.
        self._outcomes = [Counter[Outcome]() for _ in calls]

    def propose(self) -> Candidate:
        index = next(self._indices)
        turn, which = divmod(index, len(self._calls))
        call, origin = self._calls[which], self._origins[which]
        scale = self._scale(which, turn)
        limits = self._most_cases.get((which, scale)), self._most_cases.get(None) if call.is_blind else None
        most_cases = min(filter(None, limits), default=None)
        is_validated = turn < (TUNING.checked_files if call.program else 1)
        counts_situations = turn < 2 or turn % TUNING.situations_every == 0
        if is_validated or counts_situations:
            origin = replace(origin, validates_all=is_validated, counts_situations=counts_situations)
        make = partial(
            make_file,
            call=call,
            seed=call.seed_for(self._seed, index),
            index=index,
            scale=replace(scale, most_cases=most_cases) if most_cases else scale,
        )
        return Candidate(make, origin, tag=(which, scale))

    def observe(self, candidate: Candidate, seen: Observation) -> None:
        self._outcomes[candidate.tag[0]][seen.outcome] += 1
        extra, usual = max(seen.cost - TUNING.usual_cost, 0), self._costs.get(candidate.tag, 0)
        self._costs[candidate.tag] = (usual + extra) / 2
        has_spare_cases = seen.cases > candidate.origin.least_cases
        if has_spare_cases and seen.outcome in (Outcome.REFUSED, Outcome.BEYOND_ORACLE):
            # One illegal case spoils a file of any size. The oracle is slow only at some sizes.
            key = None if seen.outcome is Outcome.REFUSED else candidate.tag
            fewer = fewer_cases(seen.cases, self._least_cases)
            self._most_cases[key] = min(fewer, self._most_cases.get(key, fewer))
        elif seen.was_judged:
            del self._misses[candidate.tag]
        else:
            self._misses[candidate.tag] = min(self._misses[candidate.tag] + 1, TUNING.memory_files)

    def notes(self) -> list[str]:
        notes = []
        for call, outcomes in zip(self._calls, self._outcomes, strict=True):
            repeats, new = outcomes[Outcome.REPEAT], outcomes.total() - outcomes[Outcome.REPEAT]
            if call.is_blind or repeats < TUNING.many_repeats * new:
                continue
            if new == 1:
                how = ", which is its first argument" if call.program else ""
                notes.append(f"{call.name} made the same input every time: it seems to ignore its seed{how}")
            elif new and call.program:
                notes.append(
                    f"{call.name} repeats itself: {new:,} of its {outcomes.total():,} files differ; "
                    "it should take its seed from its first argument, and not from the clock"
                )
        return notes

    def _origin_of(self, call: GeneratorCall) -> Origin:
        least_cases = ENDLESS if call.finite or call.program else self._least_cases
        return Origin(
            call.title, call.legality, call.is_blind, is_listed=call.finite, least_cases=least_cases
        )

    def _within_contract(self, sizes: Sequence[int]) -> list[int | None]:
        """The sizes below the contract's largest, and None for that one if any reaches it."""
        below: list[int | None] = [size for size in sizes if size < self._largest]
        return below if len(below) == len(sizes) else [*below, None]

    def _scale(self, which: int, turn: int) -> Scale:
        """The scale of a generator's file. One that is costly or gives nothing new is seldom taken."""
        call = self._calls[which]
        if not call.sized:
            return FULL_SCALE
        scale = self._opening_scale(call, turn) or self._random_scale(call, turn)
        for _ in range(TUNING.most_attempts):
            if self._rng.random() * (1 + self._misses[which, scale] + self._costs.get((which, scale), 0)) < 1:
                break
            scale = self._random_scale(call, turn)
        return scale

    def _opening_scale(self, call: GeneratorCall, turn: int) -> Scale | None:
        """Each small size in order, with the magnitudes in rotation. The first files keep small values."""
        if call.is_function:
            return Scale(share=TUNING.function_sizes[turn]) if turn < len(TUNING.function_sizes) else None
        if (step := turn // TUNING.turns_per_size) >= len(self._small_sizes):
            return None
        return Scale(
            self._small_sizes[step], TUNING.magnitudes[min(turn // 2, turn % len(TUNING.magnitudes))]
        )

    def _random_scale(self, call: GeneratorCall, turn: int) -> Scale:
        """A scale by chance. The full range of values is three times as likely as any other."""
        rng = self._rng
        if call.is_function:
            return Scale(share=rng.choice((*TUNING.function_sizes, 1.0, 1.0)))
        is_larger = turn >= TUNING.small_draws_first and rng.random() < TUNING.middle_share
        sizes = self._middle_sizes if is_larger else self._small_sizes
        return Scale(rng.choice(sizes), rng.choice((*TUNING.magnitudes, None, None)))


def drawn_files(session: Session, draws: Draws, budget: Budget) -> Iterator[Observation]:
    """Different files, made and validated, with no program run. Those that went wrong have evidence."""
    scheduler = Scheduler(session.pool, [draws], Corpus())
    while report := scheduler.next_report(None, budget):
        yield report[1]
    if scheduler.tally.starvation:
        raise UsageError(scheduler.tally.starvation)
