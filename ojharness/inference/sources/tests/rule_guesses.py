"""The rules of a draft: those that the examples keep, where that is unlikely to be chance."""

import math
from collections.abc import Iterator, Sequence

from ojharness.inference.domains import Kind
from ojharness.inference.facts import Joined, Rule
from ojharness.inference.layout.formulas import LESS_ONE, Formula
from ojharness.inference.layout.shapes import ListShape, Rest, Run
from ojharness.inference.outline import Place
from ojharness.inference.sources.tests.guess import Guess, Limit, guessed_rule, uses_position
from ojharness.inference.sources.tests.marks import MOST_MARKS
from ojharness.inference.sources.tests.structure import Claim
from ojharness.inference.sources.tests.survey import Survey
from ojharness.inference.terms import Name, Term, Word, call, shifted, term

_ENOUGH_BITS = 3.0
_RAREST = 4  # A character that is always there so many times, or fewer, is a mark such as a start.


class RuleGuesses:
    """Some rules settle a domain too, so `values` is changed in place."""

    def __init__(
        self, survey: Survey, places: Sequence[Place], values: dict[str, Guess], explained: set[str]
    ) -> None:
        """It guesses nothing for the tables and words that a promise has `explained`."""
        self._survey, self._values = survey, values
        self._is_scarce = survey.is_scarce
        self.edges: dict[str, tuple[str, str]] = {}  # The ends, for each list that is a graph.
        self.permutations: set[str] = set()
        self.rules: list[Rule] = []
        for table in dict.fromkeys(place.table for place in places if place.table not in explained):
            self.rules += self._of_table([place for place in places if place.table == table])
        for place in places:
            if place.name in explained or place.table in explained:
                continue
            if self._is_integer(place.name):
                self.rules += map(guessed_rule, self._of_integers(place))
            elif place.name in values and values[place.name].kind is Kind.WORD:
                self.rules += self._of_marks(place)

    def _is_integer(self, name: str) -> bool:
        one = self._values.get(name)
        return one is not None and one.is_plain_integer

    def _is_value(self, name: str) -> bool:
        return name in self._values and not isinstance(self._values[name].spelling, Joined)

    def _of_table(self, places: list[Place]) -> Iterator[Rule]:
        table, holder = places[0].table, places[0].holder
        claims = {
            claim: bits
            for claim, bits in self._survey.structures[table].standing().items()
            if all(
                map(
                    self._is_value if claim.kind == "distinct" else self._is_integer,
                    claim.subjects[claim.kind in ("simple", "connected", "acyclic", "sum", "sum within") :],
                )
            )
        }
        graph = [*self._graph(holder, claims)] if isinstance(holder, ListShape) and holder.row else []
        yield from graph
        has_no_loops = any(rule.weaker for rule in graph)
        for claim, bits in claims.items():
            if claim.kind == "differ" and not (has_no_loops and claim.subjects == self.edges[table]):
                yield from self._differing(claim.subjects[0], claim.subjects[1], bits)
        if holder and holder.name == table and not (self._is_scarce and holder.extent is Rest.VALUES):
            strong = {claim for claim, bits in claims.items() if bits >= _ENOUGH_BITS}
            if table in self.edges and self._is_scarce:  # Whoever types a graph lists its edges in order.
                strong = {claim for claim in strong if set(claim.subjects).isdisjoint(self.edges[table])}
            yield from self._of_list(holder, [claim for claim in claims if claim in strong], bool(graph))

    def _graph(self, edges: ListShape, claims: dict[Claim, float]) -> Iterator[Rule]:
        assert edges.row
        ends = edges.row.head[:2]
        if len(ends) < 2 or not all(map(self._is_integer, ends)):
            return
        u, v = ends
        low = int(min(self._values[end].seen[0] for end in ends))
        spanned = [one.subjects[3] for one in claims if one.kind == "connected" and one.detail == min(low, 1)]
        bounding = [name for end in (v, u) for name in self._values[end].high.bounding_names]
        tops = [name for name in spanned + bounding if self._is_integer(name) and name not in ends]
        if not tops or low < 0 or not (spanned or all(self._values[end].high.formulas for end in ends)):
            return
        nodes, name = tops[0], edges.name
        is_tree = edges.extent == Formula(LESS_ONE, (nodes,))
        if spanned:
            self._span(ends, nodes, min(low, 1))
        elif self._is_scarce and not self._could_count_nodes(nodes, edges):
            return
        is_simple = Claim("simple", (name, u, v)) in claims
        if not (spanned or is_simple) and edges.extent == Formula.of(Name(nodes)):
            return
        self.edges[name] = (u, v)
        second, rows = self._values[v], Name(name)
        if is_simple and second.low.formulas == (Name(u),):
            second.low.formulas = (shifted(Name(u), 1),)
        if spanned and is_tree:
            yield guessed_rule(call("tree", rows, Name(nodes)), call("simple", rows))
            return
        if spanned:
            yield guessed_rule(call("connected", rows, Name(nodes)))
        is_ordered = second.low.using(u) or second.high.using(u)
        if claims.get(Claim("acyclic", (name, u, v)), 0) >= _ENOUGH_BITS and not is_ordered:
            yield guessed_rule(call("acyclic", rows))
        if is_simple:
            pair = Name(u), Name(v)
            yield guessed_rule(call("simple", rows), call("!=", *pair), call("distinct", *pair))

    def _could_count_nodes(self, name: str, edges: ListShape) -> bool:
        """As in `n m`, with the edges next: pairs that follow n values or a word are ranges in them."""
        order = [*self._values]
        counts = edges.extent.names if isinstance(edges.extent, Formula) else ()
        is_first = all(order.index(name) < order.index(count) for count in counts if count in order)
        return is_first and self._values[name].kind is not Kind.SIZE

    def _span(self, ends: Sequence[str], nodes: str, base: int) -> None:
        """The ends of a connected graph range over all its nodes, whichever the examples happen to show."""
        top = shifted(Name(nodes), base - 1)
        for end in ends:
            guess = self._values[end]
            guess.low = Limit(base, guess.low.using(ends[0]))
            guess.high.formulas, guess.high.caps = guess.high.using(ends[0]) or (top,), False
        count = self._values[nodes]
        count.kind = Kind.SIZE
        count.low.constant = max(count.low.constant or 0, min(2, count.seen[0]))

    def _differing(self, first: str, second: str, bits: float) -> Iterator[Rule]:
        one, other = self._values[first], self._values[second]
        if any(formula != Name(first) for formula in other.low.using(first) + other.high.using(first)):
            return
        are_indices = one.high.formulas and one.high.formulas == other.high.formulas
        are_indices = are_indices and Name(first) not in other.low.formulas
        if bits >= _ENOUGH_BITS or (are_indices and Kind.SIZE not in (one.kind, other.kind)):
            yield guessed_rule(call("!=", Name(first), Name(second)))

    def _of_list(self, holder: Run | ListShape, claims: list[Claim], is_simple: bool) -> Iterator[Rule]:
        distinct = [claim.subjects for claim in claims if claim.kind == "distinct"]
        for claim in claims:
            name = claim.subjects[0]
            if claim.kind == "permutation" and isinstance(holder.extent, Formula):
                self._number_positions(name, holder.extent.term, int(claim.detail))
                yield guessed_rule(call("permutation", Name(name)), call("distinct", Name(name)))
            elif claim.kind == "parents" and isinstance(holder.extent, Formula):
                yield from self._parents(name, holder.extent, int(claim.detail))
            elif claim.kind == "sorted" and self._values[name].seen[0] != self._values[name].seen[1]:
                yield guessed_rule(term(f"sorted({claim.detail}a)", a=Name(name)))
            elif claim.kind == "sum":
                total = Name(claim.subjects[1]) if claim.subjects[1:] else int(claim.detail)
                yield guessed_rule(term("sum(a) == total", a=Name(name), total=total))
            elif claim.kind == "sum within" and claim._replace(kind="sum") not in claims:
                if self._values[name].seen[1] <= 1:
                    continue
                yield guessed_rule(term("sum(a) <= total", a=Name(name), total=Name(claim.subjects[1])))
        for key in distinct:
            is_implied = any(set(other) < set(key) for other in distinct) or set(key) & self.permutations
            if not is_implied and not (is_simple and set(self.edges[holder.name]) <= set(key)):
                yield guessed_rule(call("distinct", *map(Name, key)))

    def _parents(self, name: str, count: Formula, root: int) -> Iterator[Rule]:
        guess = self._values[name]
        if count.template is LESS_ONE and not uses_position(*guess.high.formulas):
            guess.low, guess.high = Limit(root), Limit(guess.high.constant, (shifted(count.term, root),))
            yield guessed_rule(call("parents", Name(name)))

    def _number_positions(self, name: str, count: Term, base: int) -> None:
        guess = self._values[name]
        top = shifted(count, base - 1)
        guess.low = Limit(base)
        guess.high = Limit(top) if isinstance(top, int) else Limit(guess.high.constant, (top,))
        self.permutations.add(name)

    def _of_integers(self, place: Place) -> Iterator[Term]:
        name, column = place.name, self._survey.columns[place.name]
        values = {*map(int, column.distinct)}
        if len(values) < 2:
            return
        low, high = column.numbers
        if len(values) >= 4 and column.are_primes and high > 7:
            yield call("prime", Name(name))
        elif len(values) >= (3 if self._values[name].kind is Kind.SIZE else 6) + 2 * (
            not self._is_scarce
        ) and column.parities != {0, 1}:
            if math.gcd(*values) % 5:  # Round numbers are even by the way.
                yield term("x % 2 == parity", x=Name(name), parity=min(column.parities))
        elif (
            low < 0 < high
            and not column.has_zero
            and (column.tokens >= 3 * (high - low) or ({-1, 1} <= values and not self._is_scarce))
        ):
            yield call("!=", Name(name), 0)

    def _of_marks(self, place: Place) -> Iterator[Rule]:
        word, holder = self._values[place.name], place.holder
        is_grid = isinstance(holder, ListShape) and holder.name in self._survey.marks
        counted = holder.name if holder and is_grid else place.name
        marks, column = self._survey.marks[counted], self._survey.columns[place.name]
        if (is_grid and not word.is_exact) or not 1 < len(column.alphabet) <= MOST_MARKS or column.is_integer:
            return
        for mark, (least, most) in sorted(marks.counts.items()):
            count = call("count", Name(counted), Word(mark))
            names = sorted(filter(self._is_integer, marks.equal[mark]))
            is_repeated = marks.texts >= 3
            if mark == " " or not mark.isascii() or marks.longest < 4:
                continue
            if names and least < most:
                yield guessed_rule(call("==", count, Name(names[0])))
            elif least == most and ((is_repeated and most <= _RAREST) or (is_grid and most == 1)):
                yield guessed_rule(call("==", count, most), call(">=", count, 1))
            elif most == 1 and marks.texts >= 10 and (is_grid or len(column.alphabet) <= _RAREST):
                yield guessed_rule(call("<=", count, 1))
            elif least >= 1 and is_grid and (not self._is_scarce or mark.isupper()):
                yield guessed_rule(call(">=", count, 1))
