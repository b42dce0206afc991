"""Guessed rules that random values seldom keep: brackets, polygons, fixed cells and computed values."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ojharness.inference.domains import Kind
from ojharness.inference.facts import Rule, length_of
from ojharness.inference.layout.formulas import Formula
from ojharness.inference.layout.shapes import LineShape, ListShape, Run, TaggedShape, lists_in
from ojharness.inference.outline import Place, places_in
from ojharness.inference.rounding import round_up
from ojharness.inference.sources.tests.evidence import Evidence
from ojharness.inference.sources.tests.guess import Guess, guessed_rule, uses_position
from ojharness.inference.sources.tests.invariants import (
    Balanced,
    Computed,
    Convex,
    CornerIs,
    EndIs,
    Invariant,
    Link,
    Linked,
)
from ojharness.inference.sources.tests.survey import Survey
from ojharness.inference.terms import Name, Term, Word, call, names_in, term

_BITS_FOR_BOTH_CORNERS = 10
_LEAST_WORD_TOTAL = 50  # Characters. A smaller total length is no sign of a limit.
# A total length is a limit if the bounds allow far more; or some more, and two lists nearly meet it.
_FAR_MORE, _SOME_MORE, _NEARLY = 20, 3, 0.98
_POLYGONS = {0: "convex", 1: "convex_ccw", -1: "convex_cw"}
_LINKS: dict[Link, str] = {
    "sum": "sum(a) == k",
    "lengths": "sum(len(a)) == k",
    "max": "max(a) == k",
    "min": "min(a) == k",
    "member": "k in a",
    "pair sum": "k in pair_sums(a)",
}
# The largest or least value is a member, and a member is a sum of two where the list holds 0.
_EXPLAINED_BY: dict[Link, tuple[Link, ...]] = {"member": ("max", "min"), "pair sum": ("member",)}


class PromiseGuesses:
    """Guesses `rules`, and takes out of `values` the bounds that would keep one from being built."""

    def __init__(self, survey: Survey, places: Sequence[Place], values: dict[str, Guess], cases: str) -> None:
        """`cases` names the list that is the cases of a file, if there is one."""
        self._survey, self._values, self._cases = survey, values, cases
        self._known = {place.name for place in places} & values.keys()
        self.explained: set[str] = set()  # Tables and words that need no other rule.
        self.rules: list[Rule] = []
        for table, holder in {place.table: place.holder for place in places}.items():
            if not (isinstance(holder, ListShape) and isinstance(holder.body[0], TaggedShape)):
                self.rules += map(guessed_rule, self._of_table(table, holder))
        for place in places:
            self.rules += map(guessed_rule, self._word_total(place))

    def _are_integers(self, names: Sequence[str]) -> bool:
        return all(name in self._known and self._values[name].is_plain_integer for name in names)

    def _is_word(self, name: str) -> bool:
        return name in self._known and self._values[name].kind is Kind.WORD

    def _of_table(self, table: str, holder: Run | ListShape | None) -> Iterator[Term]:
        standing = self._survey.invariants.standing(table)
        strong = [invariant for invariant, evidence in standing.items() if evidence.supports(invariant)]
        for invariant in strong:
            names, are_integers = [*map(Name, invariant.columns)], self._are_integers(invariant.columns)
            match invariant:
                case Balanced(columns=[word]) if self._is_word(word):
                    self.explained.add(word)
                    yield call("balanced", *names)
                case Computed(sign=sign) if are_integers:
                    self._untie(invariant.columns)
                    yield call("==", names[0], call(sign, *names[1:]))
                case Convex(direction=direction) if holder and are_integers:
                    self.explained.add(table)
                    self._untie(invariant.columns, from_all=True)
                    yield call(_POLYGONS[direction], Name(table))
        if holder:
            yield from self._links(strong)
            yield from self._ends(holder, strong)
            yield from self._of_grid(holder)

    def _links(self, strong: list[Invariant]) -> Iterator[Term]:
        for invariant in strong:
            if not isinstance(invariant, Linked) or not self._are_integers([invariant.single]):
                continue
            if invariant.link not in ("sum", "lengths") and self._values[invariant.single].kind is Kind.SIZE:
                continue  # A permutation, or any list of indices, holds its n.
            if any(replace(invariant, link=link) in strong for link in _EXPLAINED_BY.get(invariant.link, ())):
                continue
            [name] = invariant.columns
            has_right_type = (
                self._is_word(name) if invariant.link == "lengths" else self._are_integers([name])
            )
            if has_right_type:
                yield term(_LINKS[invariant.link], a=Name(name), k=Name(invariant.single))

    def _ends(self, holder: Run | ListShape, strong: list[Invariant]) -> Iterator[Term]:
        for invariant in strong:
            if isinstance(invariant, EndIs) and self._are_integers(invariant.columns):
                [name] = invariant.columns
                if not uses_position(*self._values[name].high.formulas):
                    yield term(
                        "a[i] == k", a=Name(name), i=_position(holder, invariant.position), k=invariant.value
                    )

    def _of_grid(self, holder: Run | ListShape) -> Iterator[Term]:
        """The fixed corners of a list of words, or of the list whose rows are this array."""
        width: Term
        if isinstance(holder, Run):
            lists = [one for one in lists_in(self._survey.layout) if isinstance(one, ListShape)]
            grid = next((one for one in lists if one.row == LineShape((), holder)), None)
            if not (grid and self._are_integers([holder.name]) and isinstance(holder.extent, Formula)):
                return
            width = holder.extent.term
        else:
            grid, word = holder, next(places_in(holder.body)).name
            if not (self._is_word(word) and self._values[word].is_exact):
                return
            length = self._values[word]
            width = length.high.formulas[0] if length.high.formulas else length.seen[1]
        if grid.name != self._cases and not uses_position(width):
            for corner in _fixed_corners(self._survey.invariants.standing(grid.name)):
                value = Word(chr(corner.value)) if corner.columns else corner.value
                row, column = _position(grid, corner.row), width if corner.column else 1
                yield term("g[i][j] == k", g=Name(grid.name), i=row, j=column, k=value)

    def _word_total(self, place: Place) -> Iterator[Term]:
        """Bound the words' total length, if many and long ones never meet and it stops at a round number."""
        survey, totals = self._survey, self._survey.word_totals[place.name]
        if not survey.shows_bounds or survey.is_partial or not place.holder or not self._is_word(place.name):
            return
        word = self._values[place.name]
        if place.table != place.holder.name or word.is_exact or len(totals) < 2:
            return
        second_largest, largest = totals
        if largest < _LEAST_WORD_TOTAL:
            return
        _, most_rows = survey.rows[place.table]
        limit, room = int(round_up(largest)), most_rows * word.seen[1]
        if room >= _FAR_MORE * limit or (room >= _SOME_MORE * limit and second_largest >= _NEARLY * limit):
            yield term("sum(len(s)) <= limit", s=Name(place.name), limit=limit)

    def _untie(self, names: Sequence[str], from_all: bool = False) -> None:
        """Take out the bounds that these values give each other, or with `from_all` all their formulas."""
        for name in names:
            for end in (self._values[name].low, self._values[name].high):
                end.formulas = tuple(
                    one for one in end.formulas if not from_all and set(names).isdisjoint(names_in(one))
                )


def _position(holder: Run | ListShape, end: int) -> Term:
    """The first position of a list for 0, and its last for -1."""
    if end == 0:
        return 1
    return holder.extent.term if isinstance(holder.extent, Formula) else length_of(holder.name)


def _fixed_corners(standing: dict[Invariant, Evidence]) -> Iterator[CornerIs]:
    """The corners with enough evidence. A start and a goal in opposite corners support each other."""
    corners = [invariant for invariant in standing if isinstance(invariant, CornerIs)]
    for corner in corners:
        evidence = standing[corner]
        opposite = [standing[one] for one in corners if one.row != corner.row and one.column != corner.column]
        is_paired = any(evidence.bits + other.bits >= _BITS_FOR_BOTH_CORNERS for other in opposite)
        if evidence.supports(corner) or (is_paired and evidence.occasions >= corner.OCCASIONS):
            yield corner
