"""Which of the files tried so far were slow enough to follow up."""

from bisect import insort
from random import Random
from statistics import median
from typing import Generic, TypeVar

T = TypeVar("T")

_KEPT = 200  # Of each size.
_STRIKING_S, _STRIKING_FACTOR = 0.025, 4
_NEAR_THE_LIMIT = 0.3
_PARENTS = 4


class SlowRecipes(Generic[T]):
    """Times count beyond the quickest run, which is the program's start-up.

    Noise must not steer a search that should repeat from its seed, so only a striking time counts,
    unless it `is_greedy`.
    """

    def __init__(self, time_limit_s: float, *, is_greedy: bool) -> None:
        self._limit_s, self._is_greedy = time_limit_s, is_greedy
        self._runs: dict[int, list[tuple[float, T]]] = {}  # By size, the slowest first.
        self._times: dict[int, list[float]] = {}
        self._taken: set[T] = set()
        self._start_up_s = time_limit_s

    def add(self, recipe: T, size: int, cpu_s: float) -> None:
        self._start_up_s = min(self._start_up_s, cpu_s)
        runs, times = self._runs.setdefault(size, []), self._times.setdefault(size, [])
        insort(runs, (cpu_s, recipe), key=lambda run: -run[0])
        times += [cpu_s] if len(times) < _KEPT else []
        del runs[_KEPT:]

    def take_promising(self, most: int, below: int) -> list[T]:
        """The slowest at a size `below` the full one. Each is given once."""
        runs = [run for size in self._runs if size < below for run in self._slow_runs(size)]
        ranked = [recipe for _, recipe in sorted(runs, key=lambda run: -run[0]) if recipe not in self._taken]
        self._taken.update(ranked[:most])
        return ranked[:most]

    def parent(self, size: int, rng: Random) -> T | None:
        """One of the slowest at this size or above."""
        runs = [run for other in self._runs if other >= size for run in self._slow_runs(other)[:_PARENTS]]
        return rng.choice(runs)[1] if runs else None

    def _slow_runs(self, size: int) -> list[tuple[float, T]]:
        usual = median(self._times[size]) - self._start_up_s
        striking = min(max(_STRIKING_FACTOR * usual, _STRIKING_S), _NEAR_THE_LIMIT * self._limit_s)
        return [run for run in self._runs[size] if self._is_greedy or run[0] - self._start_up_s > striking]
