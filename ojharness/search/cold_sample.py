"""Which inputs of a search are run cold as well, so that a difference from warm runs cannot stay hidden."""

from ojharness.execution.launchers import warm_launcher
from ojharness.execution.launchers.launcher import ColdShares
from ojharness.execution.supervisors.protocol import RunStats
from ojharness.judging.judged_program import JudgedProgram
from ojharness.search.tuning import TUNING

# The multiples of this spread evenly, also over every other file, every third, and so on.
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def is_sampled(place: int, shares: ColdShares) -> bool:
    """Whether the input at this place in a search, counted from 0, is in the sample."""
    share = shares.opening if place < TUNING.opening_files else shares.lasting
    return (place + 1) * _GOLDEN_RATIO % 1 < share


def cold_shares(program: JudgedProgram) -> ColdShares:
    """The shares for a program. Its checkers run cold with it, so the slowest to start counts."""
    sources = [program.source, *(checker.source for checker in program.problem.checkers)]
    shares = [warm_launcher(source.language).cold_shares(source) for source in sources]
    return ColdShares(min(one.lasting for one in shares), shares[0].opening)


def needs_cold_run(program: JudgedProgram, stats: RunStats, is_in_sample: bool) -> bool:
    """Whether a run that has just passed was warm, and is in the sample or came near to a limit."""
    limits = program.runner.limits
    return program.runner.last_run_was_warm and (
        is_in_sample
        or stats.cpu_s > TUNING.near_time_limit * limits.time_s
        or stats.memory_bytes > TUNING.near_memory_limit * limits.memory_bytes
    )
