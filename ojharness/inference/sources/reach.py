"""How large a validator lets an input be, where the examples are all smaller."""

import re
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from random import Random

from msgspec.structs import replace

from ojharness.contract.codec.writer import write
from ojharness.contract.shapes.generator import generate_shaped
from ojharness.contract.shapes.mixing import Shapes, classics
from ojharness.contract.shapes.recipe import Recipe
from ojharness.contract.shapes.subjects import Kind as SubjectKind
from ojharness.contract.shapes.subjects import subjects_of
from ojharness.contract.tree import Case
from ojharness.errors import UsageError
from ojharness.inference.draft import Draft, Kind
from ojharness.inference.sources.probing import Accepts
from ojharness.inference.spec_text import contract_of, named

# One more than the largest that is taken for a bound. A validator that accepts it checks nothing.
_BEYOND = {Kind.SIZE: 10**6 + 1, Kind.LIST: 10**6 + 1, Kind.WORD: 10**7 + 1, Kind.INTEGER: 2**64 + 1}
_ROUND_SIZES = (2000, 5000, 10**4, 5 * 10**4, 10**5, 2 * 10**5, 10**6)
_NUMBER = re.compile(r"(?<![\w.])(\d[\d_']{0,30}(?:\.\d{1,9})?(?:[eE]\+?\d\d?)?)[uUlL]*(?![\w.])")
_POWER = re.compile(r"(?:(\d{1,3})\s*\*\s*)?\(?(?:(\d{1,2})\s*(?:\*\*|\^)|1[uUlL]*\s*<<)\s*(\d{1,2})\b")
_MANY = 20_000
_TRIAL_SIZE, _TRIAL_RECIPES = 30, 12
_OTHERS_TIMES = 4  # How much larger than the size in question the others get.


def numbers_in(source: str) -> set[int]:
    """Those that a program's text spells out, as in `200'000`, `2e5`, `2 * 10**5` or `1 << 18`."""
    plain = {int(Decimal(re.sub("[_']", "", text))) for text in _NUMBER.findall(source)}
    return plain | {
        int(times or 1) * int(base or 2) ** int(power) for times, base, power in _POWER.findall(source)
    }


def reached(draft: Draft, hints: Collection[int], accepts: Accepts, seconds: float) -> Draft:
    """`hints` are likely bounds. When the time is up, the remaining ceilings stand."""
    climber = _Climber(draft, accepts, time.monotonic() + seconds)
    for mark, values in sorted(draft.values.items(), key=lambda item: item[1].kind is not Kind.INTEGER):
        ceiling = int(climber.draft.values[mark].high.constant)
        is_open = values.high.caps or not values.high.formulas
        if values.kind in _BEYOND and is_open and not (ceiling in hints and ceiling in values.seen):
            likely = sorted(hint for hint in hints if ceiling < hint < _BEYOND[values.kind])
            climber.climb(mark, ceiling, likely)
    return climber.draft


def _raised(draft: Draft, ceilings: Iterable[tuple[str, int]]) -> Draft:
    values = dict(draft.values)
    for mark, ceiling in ceilings:
        old = values[mark]
        values[mark] = replace(old, high=replace(old.high, constant=max(old.high.constant, ceiling)))
    cases = draft.cases and replace(
        draft.cases,
        totals=tuple(
            (mark, max(limit, int(values[mark].high.constant))) for mark, limit in draft.cases.totals
        ),
    )
    return replace(draft, values=values, cases=cases)


class _Climber:
    """`draft` has the highest ceilings that the validator has agreed to so far."""

    def __init__(self, draft: Draft, accepts: Accepts, deadline: float) -> None:
        self.draft, self._accepts, self._deadline = draft, accepts, deadline
        self._sizes = [mark for mark, values in draft.values.items() if values.kind is Kind.SIZE]
        self._recipes: list[Shapes] | None = None

    def climb(self, mark: str, ceiling: int, likely: list[int]) -> None:
        """A higher ceiling counts only once a yet higher one is refused: a validator may check nothing."""
        kind, best = self.draft.values[mark].kind, self.draft
        ways = [(others, shapes) for others in self._beside(mark) for shapes in self._legal_recipes()]
        if not ways or (kind is Kind.INTEGER and not likely):
            return
        # A bound is most often a hint, and then one more is refused. Otherwise it is a round number.
        steps = [step for hint in [ceiling, *likely] for step in (hint, hint + 1)][1:]
        steps += [size for size in _ROUND_SIZES if size > steps[-1] and kind is not Kind.INTEGER]
        for step in dict.fromkeys([*steps, _BEYOND[kind]]):
            witnesses = ((way, self._witnessed(mark, step, *way)) for way in ways)
            way, wider = next((one for one in witnesses if one[1]), (None, None))
            if time.monotonic() > self._deadline and not wider:
                return
            if not (way and wider):
                self.draft = best
                return
            best = wider
            if step > _MANY:  # What has served so far goes on alone, since each refusal now costs.
                ways = [way]

    def _beside(self, mark: str) -> tuple[str, ...]:
        """Other sizes may have to grow with it, as edges do with nodes; or be large, as nodes for edges."""
        if self.draft.values[mark].kind is Kind.INTEGER:
            return ("small",)
        return ("min", "max") if set(self._sizes) - {mark} else ("min",)

    def _witnessed(self, mark: str, ceiling: int, others: str, shapes: Shapes) -> Draft | None:
        """The draft that holds an accepted input in which the name is so large."""
        draft = alone = _raised(self.draft, [(mark, ceiling)])
        if others == "min":
            draft = _raised(alone, [(other, 2 * ceiling) for other in self._sizes if other != mark])
        if time.monotonic() > self._deadline or not (
            cases := self._accepted(draft, shapes, others, mark, ceiling)
        ):
            return None
        return _raised(alone, ((one, cases[0].get(named(draft, one), 0)) for one in self._sizes))

    def _legal_recipes(self) -> list[Shapes]:
        """Two that keep whatever else the validator demands, as far as small inputs show."""
        if self._recipes is None:
            recipes = classics(contract_of(self.draft), against_hashes=False)[:_TRIAL_RECIPES]
            legal = (shapes for shapes in recipes if self._accepted(self.draft, shapes, "max", "", 0))
            self._recipes = list(islice(legal, 2))
        return self._recipes

    def _accepted(self, draft: Draft, shapes: Shapes, others: str, mark: str, ceiling: int) -> list[Case]:
        with suppress(UsageError):
            contract = contract_of(draft)
            sizes = {one.name: others for one in subjects_of(contract) if one.kind is SubjectKind.SIZE}
            recipe = Recipe(tuple((dict(shapes) | sizes).items()), max(_OTHERS_TIMES * ceiling, _TRIAL_SIZE))
            is_count = draft.cases is not None and mark == draft.cases.count
            pins = {named(draft, mark): "max"} if mark and not is_count else {}
            count = ceiling if is_count else max(contract.min_cases, 1)
            cases = generate_shaped(contract, Random(0), recipe, cases=count, pins=pins)
            if self._accepts(write(contract, cases)):
                return cases
        return []
