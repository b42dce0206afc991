"""From records to figures. Each is worked out for each seed alone; its noise is the spread between them."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from benchmarks.quality.records import Outcome, Record


@dataclass(frozen=True)
class Figure:
    name: str
    of_one_seed: Callable[[Sequence[Record]], float | None]  # None where there is nothing to measure.
    more_is_better: bool = False
    is_over_broken: bool = False  # Then it depends on which programs were broken.


@dataclass(frozen=True)
class Estimate:
    mean: float
    noise: float | None  # The standard deviation between seeds, if there are several.
    seeds: int


def estimate(figure: Figure, records: Sequence[Record]) -> Estimate | None:
    values = []
    for seed in sorted({record.search.seed for record in records}):
        value = figure.of_one_seed([record for record in records if record.search.seed == seed])
        if value is not None:
            values.append(value)
    if not values:
        return None
    noise = statistics.stdev(values) if len(values) > 1 else None
    return Estimate(statistics.fmean(values), noise, len(values))


def is_broken(record: Record) -> bool:
    return record.search.is_of_wrong_program and record.outcome == Outcome.LEGAL


def _percent_of_wrong(outcome: Outcome, records: Sequence[Record]) -> float | None:
    outcomes = [record.outcome for record in records if record.search.is_of_wrong_program]
    return 100 * outcomes.count(outcome) / len(outcomes) if outcomes else None


def _count(outcome: Outcome, records: Sequence[Record]) -> float:
    return sum(record.outcome == outcome for record in records)


def _accusations(outcomes: Sequence[Outcome], records: Sequence[Record]) -> float | None:
    of_right = [record for record in records if not record.search.is_of_wrong_program]
    return sum(record.outcome in outcomes for record in of_right) if of_right else None


def _unconditional(records: Sequence[Record]) -> float:
    return sum(record.outcome == Outcome.ILLEGAL and not record.assumes for record in records)


def _over_broken(name: str, field: str, average: Callable[[list[int]], float]) -> Figure:
    def of_one_seed(records: Sequence[Record]) -> float | None:
        # An empty input counts as one byte, since a geometric mean cannot take 0.
        values = [max(1, getattr(record, field)) for record in records if is_broken(record)]
        return average(values) if values else None

    return Figure(name, of_one_seed, is_over_broken=True)


BROKEN = Figure("broken legally, %", partial(_percent_of_wrong, Outcome.LEGAL), more_is_better=True)
FIGURES = (
    BROKEN,
    Figure("illegal, %", partial(_percent_of_wrong, Outcome.ILLEGAL)),
    Figure("false accusations", partial(_accusations, (Outcome.LEGAL, Outcome.ILLEGAL))),
    Figure("false accusations, legal input", partial(_accusations, (Outcome.LEGAL,))),
    Figure("illegal, with no assumption listed", _unconditional),
    Figure("searches refused", partial(_count, Outcome.REFUSED)),
    Figure("searches with an error", partial(_count, Outcome.ERROR)),
    Figure("searches that hung", partial(_count, Outcome.HUNG)),
    _over_broken("files to failure, median", "files", statistics.median),
    _over_broken("files to failure, geometric mean", "files", statistics.geometric_mean),
    _over_broken("shrunk bytes, median", "size", statistics.median),
    _over_broken("shrunk bytes, geometric mean", "size", statistics.geometric_mean),
)
