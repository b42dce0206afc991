"""Probes with large witnesses, which find a validator's upper bounds where the examples are all smaller."""

from collections.abc import Collection
from contextlib import suppress
from itertools import islice
from random import Random

from ojharness.contract.generate.shapes.generator import generate_shaped
from ojharness.contract.generate.shapes.mixing import Shapes, classics
from ojharness.contract.generate.shapes.recipe import Recipe
from ojharness.contract.generate.shapes.subjects import Kind as SubjectKind
from ojharness.contract.generate.shapes.subjects import subjects_of
from ojharness.contract.io.writer import write
from ojharness.contract.language.tree import Case
from ojharness.errors import UsageError
from ojharness.inference.domains import Domain, Kind
from ojharness.inference.draft import Draft
from ojharness.inference.merge import merge
from ojharness.inference.sources.probes.prober import Accepts, Prober, with_constant
from ojharness.inference.spec_text import contract_of
from ojharness.inference.terms import Term

# One more than the largest that is taken for a bound. A validator that accepts it checks nothing.
_BEYOND = {Kind.SIZE: 10**6 + 1, Kind.LIST: 10**6 + 1, Kind.WORD: 10**7 + 1, Kind.INTEGER: 2**64 + 1}
_ROUND_SIZES = (2000, 5000, 10**4, 5 * 10**4, 10**5, 2 * 10**5, 10**6)
_MANY = 20_000  # From this size on, a witness is slow to make and to check.
_TRIAL_SIZE, _TRIAL_RECIPES = 30, 12  # For the small inputs that show which recipes are legal.
_OTHERS_TIMES = 4  # How much larger than the size in question the others get.


def with_true_ceilings(draft: Draft, hints: Collection[int], accepts: Accepts, seconds: float) -> Draft:
    """Raise each guessed ceiling. `hints` are likely bounds. When the time is up, the others stand."""
    climber = _Climber(draft, accepts, seconds)
    for first in sorted(merge(draft).ranges, key=lambda domain: domain.kind is not Kind.INTEGER):
        domain = climber.range_of(first.subject)
        high = domain.ends["high"]
        is_open = not high.is_stated and high.constant in high.bounds
        is_found = high.number in hints and high.number in domain.seen
        if domain.kind in _BEYOND and is_open and not is_found:
            climber.climb(domain, sorted(hint for hint in hints if high.number < hint < _BEYOND[domain.kind]))
    return climber.draft


class _Climber(Prober):
    """Raises ceilings step by step, for as long as the validator accepts a witness."""

    def __init__(self, draft: Draft, accepts: Accepts, seconds: float) -> None:
        super().__init__(draft, accepts, seconds)
        self._sizes = [domain.subject for domain in merge(draft).ranges if domain.kind is Kind.SIZE]
        self._recipes: list[Shapes] | None = None

    def climb(self, domain: Domain, hints: list[int]) -> None:
        """Raise one ceiling. It counts only once a higher one is refused: a validator may check nothing."""
        if domain.kind is Kind.INTEGER and not hints:
            return
        ways = [(others, shapes) for others in self._other_sizes(domain) for shapes in self._legal_recipes()]
        best = self.draft
        for step in _steps(domain, hints):
            for way in ways:
                if wider := self._witnessed(domain.subject, step, *way):
                    break
            else:
                if not self.is_out_of_time:
                    self.draft = best
                return
            best = wider
            if step > _MANY:  # What has served so far goes on alone, since each refusal now costs.
                ways = [way]

    def _other_sizes(self, domain: Domain) -> tuple[str, ...]:
        """The pins to try for the other sizes.

        They may have to grow with this one, as edges do with nodes, or be large from the start.
        """
        if domain.kind is Kind.INTEGER:
            return ("small",)
        return ("min", "max") if set(self._sizes) - {domain.subject} else ("min",)

    def _witnessed(self, subject: Term, ceiling: int, others: str, shapes: Shapes) -> Draft | None:
        """A wider draft, if the validator accepts an input in which the subject is `ceiling`. Else None."""
        if self.is_out_of_time:
            return None
        draft = roomy = with_constant(self.draft, subject, "high", ceiling)
        for size in self._sizes:
            if others == "min" and size != subject:
                roomy = with_constant(roomy, size, "high", 2 * ceiling)
        cases = self._accepted(roomy, shapes, others, subject, ceiling)
        if not cases:
            return None
        for size in self._sizes:
            draft = with_constant(draft, size, "high", cases[0].get(self.pin_for(size), 0))
        return draft

    def _legal_recipes(self) -> list[Shapes]:
        """Two recipes that keep whatever else the validator demands, as far as small inputs show."""
        if self._recipes is None:
            recipes = classics(contract_of(self.draft), against_hashes=False)[:_TRIAL_RECIPES]
            legal = (shapes for shapes in recipes if self._accepted(self.draft, shapes, "max"))
            self._recipes = list(islice(legal, 2))
        return self._recipes

    def _accepted(
        self, draft: Draft, shapes: Shapes, others: str, subject: Term | None = None, ceiling: int = 0
    ) -> list[Case]:
        """An input with the subject at its ceiling, if one can be made and the validator accepts it."""
        with suppress(UsageError):
            contract = contract_of(draft)
            sizes = {one.name: others for one in subjects_of(contract) if one.kind is SubjectKind.SIZE}
            recipe = Recipe(tuple((dict(shapes) | sizes).items()), max(_OTHERS_TIMES * ceiling, _TRIAL_SIZE))
            count, pins = max(contract.min_cases, 1), {}
            if self.counts_cases(subject):
                count = ceiling
            elif subject is not None:
                pins = {self.pin_for(subject): "max"}
            cases = generate_shaped(contract, Random(0), recipe, cases=count, pins=pins)
            if self.accepts(write(contract, cases)):
                return cases
        return []


def _steps(domain: Domain, hints: list[int]) -> list[int]:
    """The ceilings to try, in rising order.

    A bound is most often a hint, and then one more is refused. Otherwise it is a round number.
    """
    steps = [int(domain.ends["high"].number) + 1]
    for hint in hints:
        steps += [hint, hint + 1]
    if domain.kind is not Kind.INTEGER:
        steps += [size for size in _ROUND_SIZES if size > steps[-1]]
    return list(dict.fromkeys([*steps, _BEYOND[domain.kind]]))
