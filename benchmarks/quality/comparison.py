"""Two results side by side: each figure's difference, and whether it is beyond the noise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.quality.figures import Estimate, Figure, estimate, is_broken
from benchmarks.quality.problem_set import BenchmarkError
from benchmarks.quality.records import Record, Result

Pair = tuple[Record, Record]  # One search, before and after.

STANDARD_ERRORS = 3  # The usual 2 would often be passed by chance, with few seeds and thirty figures.
WORSE, BETTER, WITHIN_NOISE, NOISE_UNKNOWN = "WORSE", "better", "within noise", "noise unknown"


@dataclass(frozen=True)
class Difference:
    figure: Figure
    before: Estimate
    after: Estimate

    @property
    def change(self) -> float:
        return self.after.mean - self.before.mean

    @property
    def verdict(self) -> str:
        if self.before.noise is None or self.after.noise is None:
            return NOISE_UNKNOWN
        variance = self.before.noise**2 / self.before.seeds + self.after.noise**2 / self.after.seeds
        is_equal = math.isclose(self.before.mean, self.after.mean)
        if is_equal or abs(self.change) <= STANDARD_ERRORS * math.sqrt(variance):
            return WITHIN_NOISE
        return BETTER if (self.change > 0) == self.figure.more_is_better else WORSE


def require_same_budget(before: Result, files: int) -> None:
    if before.settings.files != files:
        raise BenchmarkError(f"searches of {before.settings.files} and of {files} files cannot be compared")


def pair_up(before: Result, after: Result) -> list[Pair]:
    """The searches that both results have."""
    require_same_budget(before, after.settings.files)
    earlier = {record.search: record for record in before.records}
    pairs = [(earlier[record.search], record) for record in after.records if record.search in earlier]
    if not pairs:
        raise BenchmarkError("the two results have no search in common")
    return pairs


def difference(figure: Figure, pairs: Sequence[Pair]) -> Difference | None:
    """Files and sizes count where both sides broke the program, or finding a hard fault would look bad."""
    if figure.is_over_broken:
        pairs = [(old, new) for old, new in pairs if is_broken(old) and is_broken(new)]
    before = estimate(figure, [old for old, _ in pairs])
    after = estimate(figure, [new for _, new in pairs])
    return Difference(figure, before, after) if before and after else None
