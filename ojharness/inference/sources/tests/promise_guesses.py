"""The rules for promises whose evidence is more than chance would give."""

from collections.abc import Iterator, Sequence

from ojharness.inference.domains import Kind
from ojharness.inference.facts import Rule, length_of
from ojharness.inference.layout.formulas import Formula
from ojharness.inference.layout.shapes import ListShape, Run, TaggedShape
from ojharness.inference.outline import Place
from ojharness.inference.rounding import round_up
from ojharness.inference.sources.tests.guess import Guess, guessed_rule, uses_position
from ojharness.inference.sources.tests.promises import Evidence
from ojharness.inference.sources.tests.structure import Claim
from ojharness.inference.sources.tests.survey import Survey
from ojharness.inference.terms import Name, Term, Word, call, names_in, term

# The bits and the occasions that each kind of claim needs. Many more pairs of names are tried than words.
_NEEDED = {"balanced": (5, 1), "convex": (6, 1), "computed": (11, 1), "end": (10, 4), "corner": (8, 3)}
_NEEDED_BESIDE = (10, 3)
_BITS_FOR_BOTH_CORNERS = 10
_BESIDE = {
    "sum": "sum(a) == k",
    "lengths": "sum(len(a)) == k",
    "max": "max(a) == k",
    "min": "min(a) == k",
    "in": "k in a",
    "pair": "k in pair_sums(a)",
}


class PromiseGuesses:
    """Bounds that would keep a promise from being built are taken out of `values`, in place."""

    def __init__(self, survey: Survey, places: Sequence[Place], values: dict[str, Guess], cases: str) -> None:
        """`cases` names the list that is the cases of a file, if there is one."""
        self._survey, self._values, self._cases = survey, values, cases
        self._known = {place.name for place in places} & values.keys()
        self.explained: set[str] = set()  # Tables and words that need no other rule.
        self.rules: list[Rule] = []
        for table, holder in {place.table: place.holder for place in places}.items():
            if not (isinstance(holder, ListShape) and isinstance(holder.body[0], TaggedShape)):
                self.rules += self._of_table(table, holder, [one for one in places if one.table == table])
        for place in places:
            self.rules += map(guessed_rule, self._word_total(place))

    def _are_integers(self, names: Sequence[str]) -> bool:
        found = [self._values[name] for name in names if name in self._known]
        return len(found) == len(names) and all(one.is_plain_integer for one in found)

    def _is_word(self, name: str) -> bool:
        return name in self._known and self._values[name].kind is Kind.WORD

    def _of_table(self, table: str, holder: Run | ListShape | None, places: list[Place]) -> Iterator[Rule]:
        standing = self._survey.promises.standing(table)
        claims = [claim for claim, evidence in standing.items() if _is_enough(claim, evidence)]
        for claim in claims:
            if claim.kind == "balanced" and self._is_word(name := claim.subjects[0]):
                self.explained.add(name)
                yield guessed_rule(call("balanced", Name(name)))
            elif claim.kind == "computed" and self._are_integers(claim.subjects):
                self._untie(claim.subjects)
                result, *operands = map(Name, claim.subjects)
                yield guessed_rule(call("==", result, call(str(claim.detail), *operands)))
        if not holder:
            return
        yield from self._polygon(table, claims)
        yield from self._computed_from_list(claims)
        yield from self._ends(holder, claims)
        yield from self._of_grid(holder, places[0].name)

    def _of_grid(self, holder: Run | ListShape, name: str) -> Iterator[Rule]:
        promises = self._survey.promises
        grid = holder if isinstance(holder, ListShape) else promises.grid_of(holder.name)
        if isinstance(holder, Run) and self._are_integers([name]) and isinstance(holder.extent, Formula):
            width = holder.extent.term
        elif grid is holder and self._is_word(name) and (length := self._values[name]).is_exact:
            width = length.high.formulas[0] if length.high.formulas else length.seen[1]
        else:
            return
        if grid and grid.name != self._cases and not uses_position(width):
            yield from _corners(grid, width, promises.standing(grid.name))

    def _polygon(self, table: str, claims: list[Claim]) -> Iterator[Rule]:
        for claim in claims:
            if claim.kind == "convex" and self._are_integers(claim.subjects):
                self.explained.add(table)
                self._untie(claim.subjects, from_all=True)
                yield guessed_rule(
                    call(("convex", "convex_ccw", "convex_cw")[int(claim.detail)], Name(table))
                )

    def _computed_from_list(self, claims: list[Claim]) -> Iterator[Rule]:
        for claim in claims:
            if claim.kind not in _BESIDE or not self._are_integers(claim.subjects[1:]):
                continue
            name, other = claim.subjects
            if claim.kind != "sum" and claim.kind != "lengths" and self._values[other].kind is Kind.SIZE:
                continue  # A permutation, or any list of indices, holds its n.
            if claim.kind == "in" and {claim._replace(kind="max"), claim._replace(kind="min")} & {*claims}:
                continue
            if claim.kind == "pair" and claim._replace(kind="in") in claims:
                continue  # The list holds 0.
            if self._is_word(name) if claim.kind == "lengths" else self._are_integers([name]):
                yield guessed_rule(term(_BESIDE[claim.kind], a=Name(name), k=Name(other)))

    def _ends(self, holder: Run | ListShape, claims: list[Claim]) -> Iterator[Rule]:
        for claim in claims:
            if claim.kind == "end" and self._are_integers(claim.subjects[:1]):
                name, end = claim.subjects
                if not uses_position(*self._values[name].high.formulas):
                    yield guessed_rule(
                        term("a[i] == k", a=Name(name), i=_position(holder, end), k=int(claim.detail))
                    )

    def _word_total(self, place: Place) -> Iterator[Term]:
        """Many words and long words never come together, and the totals stop at a round number."""
        survey, totals = self._survey, self._survey.promises.word_totals[place.name]
        if not survey.shows_bounds or survey.is_partial or not place.holder or not self._is_word(place.name):
            return
        word = self._values[place.name]
        if place.table != place.holder.name or word.is_exact or len(totals) < 2 or totals[1] < 50:
            return
        limit, room = int(round_up(totals[1])), survey.rows[place.table][1] * word.seen[1]
        if room >= 20 * limit or (room >= 3 * limit and totals[0] >= 0.98 * limit):
            yield term("sum(len(s)) <= limit", s=Name(place.name), limit=limit)

    def _untie(self, names: Sequence[str], from_all: bool = False) -> None:
        """Take out the bounds that they give each other."""
        for name in names:
            for end in (self._values[name].low, self._values[name].high):
                end.formulas = tuple(
                    one for one in end.formulas if not from_all and set(names).isdisjoint(names_in(one))
                )


def _is_enough(claim: Claim, evidence: Evidence) -> bool:
    bits, occasions = _NEEDED.get(claim.kind, _NEEDED_BESIDE)
    return evidence.bits >= bits and evidence.occasions >= occasions


def _position(holder: Run | ListShape, end: str) -> Term:
    if end == "0":
        return 1
    return holder.extent.term if isinstance(holder.extent, Formula) else length_of(holder.name)


def _corners(grid: ListShape, width: Term, standing: dict[Claim, Evidence]) -> Iterator[Rule]:
    """A start and a goal in opposite corners speak for each other."""
    corners = {claim: evidence for claim, evidence in standing.items() if claim.kind == "corner"}
    for claim, evidence in corners.items():
        row, column = claim.subjects
        pair = [
            one
            for other, one in corners.items()
            if (other.subjects[0] == other.subjects[1]) == (row == column)
        ]
        is_paired = len(pair) == 2 and sum(one.bits for one in pair) >= _BITS_FOR_BOTH_CORNERS
        if _is_enough(claim, evidence) or (is_paired and evidence.occasions >= _NEEDED["corner"][1]):
            cell = term("g[i][j]", g=Name(grid.name), i=_position(grid, row), j=1 if column == "0" else width)
            value = Word(claim.detail) if isinstance(claim.detail, str) else claim.detail
            yield guessed_rule(call("==", cell, value))
