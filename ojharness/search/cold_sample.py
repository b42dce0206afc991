"""Which inputs of a search are run cold as well, so that a difference from warm runs cannot stay hidden."""

from msgspec import Struct

from ojharness.execution.launchers import warm_launcher
from ojharness.execution.launchers.launcher import ColdShares
from ojharness.execution.supervisors.protocol import RunStats
from ojharness.judging.judged_program import JudgedProgram

OPENING_FILES = 120

# The multiples of this spread evenly, also over every other file, every third, and so on.
_GOLDEN_RATIO = (5**0.5 - 1) / 2
# A fork does not pay for the interpreter's start, nor for the pages that it shares and never touches.
_NEAR_TIME_LIMIT, _NEAR_MEMORY_LIMIT = 0.8, 0.66


class ColdSample(Struct, frozen=True):
    """The sampled numbers of one round. They follow from places in the search, whichever worker has them."""

    offset: int  # Added to a number of the round, it gives the file's place in the search, from 1.
    opening_files: int  # So many files at the start of the search are sampled densely.

    def includes(self, number: int, shares: ColdShares) -> bool:
        place = number + self.offset
        share = shares.opening if place <= self.opening_files else shares.lasting
        return place * _GOLDEN_RATIO % 1 < share


def cold_shares(program: JudgedProgram) -> ColdShares:
    """Its checkers run cold with it, so the slowest of them all to start sets the lasting share."""
    sources = [program.source, *(checker.source for checker in program.problem.checkers)]
    shares = [warm_launcher(source.language).cold_shares(source) for source in sources]
    return ColdShares(min(one.lasting for one in shares), shares[0].opening)


def needs_cold_run(program: JudgedProgram, stats: RunStats, is_sampled: bool) -> bool:
    """For a run that has just passed: whether it was warm, and is sampled or came near to a limit."""
    limits = program.runner.limits
    return program.runner.last_run_was_warm and (
        is_sampled
        or stats.cpu_s > _NEAR_TIME_LIMIT * limits.time_s
        or stats.memory_bytes > _NEAR_MEMORY_LIMIT * limits.memory_bytes
    )
