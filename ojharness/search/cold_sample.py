"""Which inputs of a search are run cold as well, so that a difference from warm runs cannot stay hidden."""

from msgspec import Struct

from ojharness.execution.launchers import warm_launcher
from ojharness.execution.supervisors.protocol import RunStats
from ojharness.judging.judged_program import JudgedProgram

OPENING_FILES = 120

# The opening has 20 cold runs, which miss a difference on 3 inputs in 10 once in 1,000 searches.
_OPENING_SHARE = 1 / 6
# The multiples of this spread evenly, also over every other file, every third, and so on.
_GOLDEN_RATIO = (5**0.5 - 1) / 2
# A fork does not pay for the interpreter's start, nor for the pages that it shares and never touches.
_NEAR_TIME_LIMIT, _NEAR_MEMORY_LIMIT = 0.8, 0.66


class ColdSample(Struct, frozen=True):
    """The sampled numbers of one round. They follow from places in the search, whichever worker has them."""

    offset: int  # Added to a number of the round, it gives the file's place in the search, from 1.
    opening_files: int  # So many files at the start of the search are sampled densely.

    def includes(self, number: int, lasting_share: float) -> bool:
        place = number + self.offset
        share = _OPENING_SHARE if place <= self.opening_files else lasting_share
        return place * _GOLDEN_RATIO % 1 < share


def lasting_share(program: JudgedProgram) -> float:
    """The share of cold runs that a long search of this program can afford. Its checkers run cold with it."""
    sources = [program.source, *(checker.source for checker in program.problem.checkers)]
    return min(warm_launcher(source.language).cold_share for source in sources)


def needs_cold_run(program: JudgedProgram, stats: RunStats, is_sampled: bool) -> bool:
    """For a run that has just passed: whether it was warm, and is sampled or came near to a limit."""
    limits = program.runner.limits
    return program.runner.last_run_was_warm and (
        is_sampled
        or stats.cpu_s > _NEAR_TIME_LIMIT * limits.time_s
        or stats.memory_bytes > _NEAR_MEMORY_LIMIT * limits.memory_bytes
    )
