"""What a search has learned about the files that its brute force cannot answer."""

from msgspec import Struct

from ojharness.search.strategies.size_schedule import MAGNITUDES, SHARES, SIZES, SizeSchedule, SizeStep

_TINY = 4  # Up to this size's index, a slow brute force is slow in the values and not in their number.


class OracleLimit(Struct, frozen=True):
    """What a brute force is too slow for: one generator's files from this size, or this magnitude, up."""

    call: int
    size: int | None = None
    magnitude: int | None = None
    cases: int = 0  # How many such a file may still hold.

    @classmethod
    def above(cls, step: SizeStep, cases: int, schedule: SizeSchedule) -> "OracleLimit | None":
        """For a file of so many cases that took too long. None if there is nothing smaller to try."""
        call, least = schedule.calls[step.call], schedule.least_cases
        if call.program or call.finite:
            return None
        # Fewer cases come first: that loses no kind of case. Two are enough for a state leak.
        fewer = max(least, cases // 30, min(2, cases - 1)) if cases > least else 0
        if step.size <= _TINY and not call.is_function and (step.magnitude or fewer):
            return cls(step.call, magnitude=step.magnitude, cases=fewer)
        return cls(step.call, size=step.size, cases=fewer) if step.size or fewer else None

    def covers(self, step: SizeStep) -> bool:
        if step.call != self.call:
            return False
        return step.size >= self.size if self.size is not None else step.magnitude >= (self.magnitude or 0)

    def in_words(self, schedule: SizeSchedule) -> str:
        call = schedule.calls[self.call]
        if self.cases:
            return "on some full files, so those got fewer cases"
        if self.size is None:
            return (
                f"on large values, so the search kept them within {MAGNITUDES[(self.magnitude or 1) - 1]:,}"
            )
        if call.is_function:
            return f"for {call.name} with size={SHARES[self.size]:g}, so the search stayed below that"
        at = "the full size" if self.size >= schedule.full_size else f"size {SIZES[self.size]:,}"
        return f"at {at}, so the search stayed at or below size {SIZES[self.size - 1]:,}"
