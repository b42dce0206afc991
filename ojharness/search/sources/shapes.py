"""Files in shapes, up to the full size. They need no answer: a crash or a timeout shows by itself."""

from collections import deque
from functools import partial
from random import Random

from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.generate.shapes import mixing
from ojharness.contract.generate.shapes.recipe import Recipe
from ojharness.search.candidate import Candidate, InputSource, Observation, Origin, Outcome
from ojharness.search.corpus import Corpus, Shapes
from ojharness.search.matchup import Goal
from ojharness.search.tuning import TUNING
from ojharness.suites.inputs.generators import GeneratorCall
from ojharness.suites.inputs.shaped import ShapedFile, full_size_of


def shapes_at_each_size(
    call: GeneratorCall, corpus: Corpus, seed: int, goal: Goal, *, is_guess: bool = False
) -> list[InputSource]:
    """A source for each of a few sizes, and one for the full size. A pinned size leaves only that one."""
    contract = call.legality.contract
    assert contract
    full = full_size_of(contract)
    sizes = sorted({*TUNING.shape_sizes, full // TUNING.trial_divisor})
    sizes = [size for size in sizes if TUNING.shape_sizes[0] <= size <= min(full // 2, goal.most_bytes)]
    if not sizes_of(contract).names.isdisjoint(dict(call.args)):
        sizes = []
    source = partial(ShapedFiles, seeks_slowest=goal.is_slowest, is_guess=is_guess)
    return [source(call, size, corpus, seed) for size in (*sizes, None)]


class ShapedFiles(InputSource):
    """Shapes at one size: the classic worst cases, and then mixtures."""

    def __init__(
        self,
        call: GeneratorCall,
        size: int | None,
        corpus: Corpus,
        seed: int,
        *,
        seeks_slowest: bool,
        is_guess: bool = False,
    ) -> None:
        """A `size` of None is the full one. With `is_guess`, only the oracle shows that it is legal."""
        assert call.legality.contract
        self._call, self._contract, self._size, self._corpus = call, call.legality.contract, size, corpus
        self.share = TUNING.full_size_share if size is None else TUNING.shapes_share
        self.is_small = (size or self._contract.largest_size) <= TUNING.small_contract and not (
            size is None and self._contract.multi_case
        )
        self._rng, self._seeks_slowest = Random(f"{seed} {size}"), seeks_slowest
        self._origin = Origin(call.title, call.legality, needs_answer=is_guess and not seeks_slowest)
        # Sizes that are only guessed seldom all reach their bounds at once, as the sides of a grid would.
        most_values = max(TUNING.guessed_room * self._contract.largest_size, TUNING.least_guessed_room)
        self._room = most_values if is_guess else None
        self._classics = deque(mixing.classics(self._contract, against_hashes=seeks_slowest))
        self._to_halve: ShapedFile | None = None
        self._promoted: set[Shapes] = set()
        self._may_follow_up = False  # Follow-ups take every other turn at most.
        self._refusals = 0  # In a row.

    def propose(self) -> Candidate | None:
        if self._refusals >= TUNING.most_refusals:
            return None
        file = self._follow_up() if self._may_follow_up else None
        self._may_follow_up = file is None
        file = file or self._file(self._next_classic(), self._rng.getrandbits(31))
        return Candidate(file.make, self._origin, file)

    def observe(self, candidate: Candidate, seen: Observation) -> None:
        is_refused = seen.outcome is Outcome.REFUSED
        self._refusals = self._refusals + 1 if is_refused else 0
        if is_refused and self._size is None:
            self._to_halve = candidate.shaped

    def _follow_up(self) -> ShapedFile | None:
        """For the full size: a file that was slow at a smaller one, or half of one that was refused."""
        if self._size is not None:
            return None
        for run in self._corpus.slow_shapes(is_greedy=self._seeks_slowest):
            slow = run.candidate.shaped
            if slow and slow.recipe.size and slow.recipe.shapes not in self._promoted:
                self._promoted.add(slow.recipe.shapes)
                return self._file(slow.recipe.shapes, slow.seed)
        refused, self._to_halve = self._to_halve, None
        if refused is None:
            return None
        # A validator may bound a sum or a product that the contract does not know of.
        full = full_size_of(self._contract)
        half = (refused.recipe.size or full) // 2
        return (
            refused.at_size(half) if half > max(full // TUNING.trial_divisor, TUNING.shape_sizes[0]) else None
        )

    def _next_classic(self) -> Shapes:
        """One that was refused at every size so far is passed over. Mixtures follow the last."""
        while self._classics:
            shapes = self._classics.popleft()
            if shapes in self._corpus.legal_shapes or shapes not in self._corpus.refused_shapes:
                return shapes
        return self._mixture()

    def _mixture(self) -> Shapes:
        """A change of slow shapes, a change of legal ones after a refusal, or else new ones."""
        rng, corpus = self._rng, self._corpus
        slow = corpus.slow_shapes(is_greedy=self._seeks_slowest)[: TUNING.slowest_kept]
        parents = [run.candidate.shaped.recipe.shapes for run in slow if run.candidate.shaped]
        if not (parents and rng.getrandbits(1)):
            parents = list(corpus.legal_shapes) if self._refusals else []
        if parents:
            return mixing.changed(
                self._contract, rng.choice(parents), rng, against_hashes=self._seeks_slowest
            )
        return mixing.mixed(self._contract, rng, against_hashes=self._seeks_slowest)

    def _file(self, shapes: Shapes, seed: int) -> ShapedFile:
        room = self._size and self._size * min(self._size, TUNING.values_per_size)
        room = min(filter(None, (room, self._room)), default=None)
        return ShapedFile(self._call, Recipe(shapes, self._size, room), seed)
