"""Files in shapes, up to the full size. Most need no answer: a crash or a timeout shows by itself."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle
from random import Random
from typing import NamedTuple

from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.generate.shapes import mixing
from ojharness.contract.generate.shapes.recipe import Recipe
from ojharness.search.strategies.slow_recipes import SlowRecipes
from ojharness.search.strategy import Answering, Observation, Outcome, Proposal, Reaction, Round, Strategy
from ojharness.suites.inputs.generators import GeneratorCall
from ojharness.suites.inputs.shaped import ShapedFile

_SMALL, _MEDIUM = 24, 1000  # Sorting changes its method at 16, and a quadratic brute force can do 1,000.
_TRIAL_SHARE = 8  # Of the full size: a file then costs little, and quadratic time shows.
_VALUES_PER_SIZE = 30
_UNBOUNDED_CASES = 10_000
_FULL_FILES, _TRIAL_FILES, _SMALL_FILES = 4, 10, 20  # In a round of each.
_PATIENCE = 2  # So many times the oracle may give up at one size.
_MOST_REFUSALS = 80  # In a row. The problem then has promises that no shape keeps.
_RECENT, _REMEMBERED = 20, 60
_FULL = 1 << 62


class _Order(NamedTuple):
    """One file to try."""

    shapes: mixing.Shapes
    size: int
    seed: int


class Shapes(Strategy):
    """Each classic recipe is tried small, which shows whether it is legal, and then large.

    Mixtures follow. Only a run that is strikingly slow changes what comes next.
    """

    def __init__(self, call: GeneratorCall, seed: int, time_limit_s: float, *, seeks_slowest: bool) -> None:
        assert call.legality.contract
        self._call, self._contract, self._rng = call, call.legality.contract, Random(seed)
        self._hashes = seeks_slowest
        self._largest = max(self._contract.largest_size, self._contract.max_cases or _UNBOUNDED_CASES)
        sizes = sorted({_SMALL, _MEDIUM, self._largest // _TRIAL_SHARE})
        is_pinned = not sizes_of(self._contract).names.isdisjoint(dict(call.args))
        self._sizes = [size for size in sizes if _SMALL <= size <= self._largest // 2 and not is_pinned]
        self._slow = SlowRecipes[_Order](time_limit_s, is_greedy=seeks_slowest)
        self._legal: deque[mixing.Shapes] = deque()  # The classics that have yet to be tried at full size.
        self._accepted: deque[mixing.Shapes] = deque(maxlen=_REMEMBERED)
        self._refused_share = 0.0  # Of the recent files.
        self._halved: list[_Order] = []
        self._rounds, self._orders, self._start = self._plan(), list[_Order](), 0
        self._answered, self._given_up = Counter[int](), Counter[int]()
        self._excuses: dict[bool, str] = {}
        self._refusals = 0

    def propose(self) -> Round | None:
        if self._refusals >= _MOST_REFUSALS:
            return None
        self._start += len(self._orders)
        self._orders = next(filter(None, self._rounds))
        files = [(self._file(order), self._answering(order.size)) for order in self._orders]
        return Round(range(self._start, self._start + len(files)), partial(_proposal, files, self._start))

    def observe(self, observation: Observation) -> Reaction:
        order = self._orders[observation.number - self._start]
        is_refused = observation.outcome in (Outcome.DISCARDED, Outcome.SKIPPED)
        self._refused_share += (is_refused - self._refused_share) / _RECENT
        if is_refused:
            self._refusals += 1
            # A validator may bound a sum or a product that the contract does not know of.
            half = min(order.size, self._largest) // 2
            if self._sizes and half > 1.5 * self._sizes[-1]:
                self._halved.append(order._replace(size=half))
            return Reaction.GO_ON
        self._refusals = 0
        self._accepted.append(order.shapes)
        if not self._start and self._sizes:
            self._legal.append(order.shapes)
        self._answered[order.size] += observation.is_answered
        if observation.outcome is Outcome.PASSED:
            self._slow.add(order, order.size, observation.cpu_s)
            if observation.excuse:
                self._given_up[order.size] += 1
                self._excuses.setdefault(observation.excuse.is_overwhelmed, observation.excuse.note)
        return Reaction.REPORT if observation.evidence else Reaction.GO_ON

    def notes(self) -> list[str]:
        return list(self._excuses.values())

    def _plan(self) -> Iterator[list[_Order]]:
        classics = mixing.classics(self._contract, against_hashes=self._hashes)
        yield [self._order(shapes, self._sizes[0] if self._sizes else _FULL) for shapes in classics]
        untried = {size: deque(self._legal) for size in self._sizes[1:]}
        for lower in cycle(self._sizes[-2::-1] or self._sizes or [_FULL]):
            yield self._full_round()
            for size, files in ((max(self._sizes, default=_FULL), _TRIAL_FILES), (lower, _SMALL_FILES)):
                waiting = untried.get(size)
                yield [
                    self._order(waiting.popleft() if waiting else self._mixture(size), size)
                    for _ in range(files)
                ]

    def _full_round(self) -> list[_Order]:
        orders = [order._replace(size=_FULL) for order in self._slow.take_promising(_FULL_FILES // 2, _FULL)]
        orders += self._halved[-1:]
        del self._halved[-1:]
        for _ in range(_FULL_FILES - len(orders)):
            orders.append(self._order(self._legal.popleft() if self._legal else self._mixture(_FULL), _FULL))
        return orders

    def _mixture(self, size: int) -> mixing.Shapes:
        """The more is refused, the more are changes of what was accepted."""
        rng, slow = self._rng, self._slow.parent(size, self._rng)
        parent = slow.shapes if slow and rng.random() < 0.6 else None
        if parent is None and self._accepted and rng.random() < self._refused_share:
            parent = rng.choice(self._accepted)
        if parent is not None:
            return mixing.changed(self._contract, parent, rng, against_hashes=self._hashes)
        return mixing.mixed(self._contract, self._rng, against_hashes=self._hashes)

    def _order(self, shapes: mixing.Shapes, size: int) -> _Order:
        return _Order(shapes, size, self._rng.getrandbits(31))

    def _file(self, order: _Order) -> ShapedFile:
        size = None if order.size == _FULL else order.size
        room = None if size is None else size * max(_VALUES_PER_SIZE, min(size, 100))
        return ShapedFile(self._call, Recipe(order.shapes, size, room), order.seed)

    def _answering(self, size: int) -> Answering:
        is_hopeless = any(
            lower <= size and times >= _PATIENCE + self._answered[lower]
            for lower, times in self._given_up.items()
        )
        return Answering.NEVER if is_hopeless else Answering.IF_IT_CAN


def _proposal(files: Sequence[tuple[ShapedFile, Answering]], start: int, number: int) -> Proposal:
    file, answering = files[number - start]
    call = file.call
    return Proposal(file.make, call.title, call.legality, is_blind=True, answering=answering, shaped=file)
