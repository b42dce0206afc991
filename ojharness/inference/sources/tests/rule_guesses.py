"""Guessed rules on graphs, on the order and repeats of a list, and on single values."""

import math
from collections.abc import Iterator, Sequence

from ojharness.inference.domains import Kind, is_integer
from ojharness.inference.facts import Joined, Rule
from ojharness.inference.layout.formulas import LESS_ONE, Formula
from ojharness.inference.layout.shapes import ListShape, Rest, Run
from ojharness.inference.outline import Place, places_in
from ojharness.inference.sources.tests.char_counts import MOST_COUNTED_CHARS
from ojharness.inference.sources.tests.evidence import Evidence
from ojharness.inference.sources.tests.guess import Guess, Limit, guessed_rule, uses_position
from ojharness.inference.sources.tests.invariants import (
    Acyclic,
    Connected,
    Differ,
    Distinct,
    Invariant,
    Parents,
    Permutation,
    Simple,
    Sorted,
    SumIs,
    SumWithin,
)
from ojharness.inference.sources.tests.survey import Survey
from ojharness.inference.terms import Name, Term, Word, call, shifted, term

_RAREST = 4  # A character that is always there so many times, or fewer, has a role, such as a start.
_WALL, _TERRAIN = "#", ".#"  # What grids are mostly made of.
_SHORTEST_TEXT = 4  # In shorter ones, any count of a character is chance.
_TEXTS_FOR_EXACTLY, _TEXTS_FOR_AT_MOST = 3, 10  # The texts that must agree on such a count.
# The different values that must share a parity. Sizes need fewer, and tests, which have many, need more.
_PARITY_OF_SIZES, _PARITY_OF_VALUES, _PARITY_MORE_IN_TESTS = 3, 6, 2
_PARITY_IN_SAMPLES = 10  # With fewer values in a few examples, a parity is only a habit.
_SURE = 24.0  # Bits that chance cannot explain,
_SURE_STRUCTURE = 5.0  # or fewer for a tree or a permutation, which nobody types by accident.
# The bits that a few examples must give for a rule, since those who type them like order and variety.
_SORTED_IN_SAMPLES, _FIELD_IN_SAMPLES, _WORDS_IN_SAMPLES = 8.0, 8.0, 9.0
_SUMS_IN_SAMPLES = 5  # Occasions, for a constant sum.
_FEWEST_PRIMES, _LARGEST_CHANCE_PRIME = 4, 7


class RuleGuesses:
    """Guesses `rules`. Some settle a domain too, so `values` is changed in place."""

    def __init__(
        self, survey: Survey, places: Sequence[Place], values: dict[str, Guess], explained: set[str]
    ) -> None:
        """`explained` are the tables and words that a promise covers, which need no other rule."""
        self._survey, self._values = survey, values
        self._is_scarce = survey.is_scarce
        self.edges: dict[str, tuple[str, str]] = {}  # The ends, for each list that is a graph.
        self.permutations: set[str] = set()
        self.rules: list[Rule] = []
        self.doubtful: list[Term] = []  # Conditions that so few examples may well keep by chance.
        self._standing: dict[Invariant, Evidence] = {}  # Of the table in hand.
        self._loopless: set[str] = set()  # Graphs whose rule says already that the ends of an edge differ.
        for table, holder in {place.table: place.holder for place in places}.items():
            if table not in explained:
                self.rules += self._of_table(table, holder)
        for place in places:
            if place.name in explained or place.table in explained:
                continue
            if self._is_integer(place.name):
                self.rules += self._of_integers(place)
            elif place.name in values and values[place.name].kind is Kind.WORD:
                self.rules += self._of_char_counts(place)

    def _is_integer(self, name: str) -> bool:
        one = self._values.get(name)
        return one is not None and one.is_plain_integer

    def _fits_the_values(self, invariant: Invariant) -> bool:
        """Whether the names of an invariant have been guessed to hold what it needs."""
        spellings = [self._values[name].spelling for name in invariant.columns if name in self._values]
        match invariant:
            case Distinct():
                return len(spellings) == len(invariant.columns) and not any(
                    isinstance(one, Joined) for one in spellings
                )
            case SumIs(total=other) | SumWithin(limit=other):
                return any(map(is_integer, spellings)) and (isinstance(other, int) or self._is_integer(other))
            case Connected(nodes=nodes) if not self._is_integer(nodes):
                return False
        return all(map(self._is_integer, invariant.columns))

    def _of_table(self, table: str, holder: Run | ListShape | None) -> Iterator[Rule]:
        standing = self._standing = self._survey.invariants.standing(table)
        invariants = [invariant for invariant in standing if self._fits_the_values(invariant)]
        strong = [invariant for invariant in invariants if self._is_strong(invariant, holder)]
        graph = [*self._graph(holder, invariants, strong)] if isinstance(holder, ListShape) else []
        yield from graph
        ends = self.edges.get(table, ())
        for invariant in invariants:
            if isinstance(invariant, Differ) and not (invariant.columns == ends and table in self._loopless):
                yield from self._differing(invariant, invariant in strong, holder is not None)
        if holder and holder.name == table and not (self._is_scarce and holder.extent is Rest.VALUES):
            if self._is_scarce:  # Whoever types a graph lists its edges in order.
                strong = [invariant for invariant in strong if set(invariant.columns).isdisjoint(ends)]
            for invariant in strong:
                yield from self._of_column(invariant, holder, strong)
            yield from self._distinct(strong, ends if graph else ())

    def _is_strong(self, invariant: Invariant, holder: Run | ListShape | None) -> bool:
        """Whether the evidence makes it more likely meant than not."""
        evidence = self._standing[invariant]
        if not self._is_scarce or not evidence.supports(invariant):
            return evidence.supports(invariant)
        is_field = isinstance(holder, ListShape) and len([*places_in(holder.body)]) > 1
        match invariant:
            case Sorted():
                return evidence.bits >= _SORTED_IN_SAMPLES
            case Permutation() | Distinct(columns=[_]) if is_field:
                return evidence.bits >= _FIELD_IN_SAMPLES
            case Distinct(columns=[name]) if not self._is_integer(name):
                return evidence.bits >= _WORDS_IN_SAMPLES and not self._values[name].is_exact
            case SumIs(total=int()):
                return evidence.occasions >= _SUMS_IN_SAMPLES
        return True

    def _is_sure(self, invariant: Invariant, bits: float = _SURE) -> bool:
        return self._standing[invariant].bits >= bits

    def _graph(
        self, edges: ListShape, invariants: list[Invariant], strong: list[Invariant]
    ) -> Iterator[Rule]:
        """Guess the rules of a list whose rows begin with two nodes, if they do."""
        ends = edges.row.head[:2] if edges.row else ()
        if len(ends) < 2 or not all(map(self._is_integer, ends)):
            return
        u, v = ends
        first, second = self._values[u], self._values[v]
        base = int(min(first.seen[0], second.seen[0], 1))
        spanned = [one.nodes for one in invariants if isinstance(one, Connected) and one.base == base]
        bounding = second.high.bounding_names + first.high.bounding_names
        tops = [name for name in spanned + bounding if self._is_integer(name) and name not in ends]
        if not tops or base < 0 or not (spanned or (first.high.formulas and second.high.formulas)):
            return
        nodes, rows, is_simple = tops[0], Name(edges.name), Simple(ends) in invariants
        if spanned:
            self._span(ends, nodes, base)
        elif (self._is_scarce and not self._could_count_nodes(nodes, edges)) or (
            not is_simple and edges.extent == Formula.of(Name(nodes))
        ):
            return
        self.edges[edges.name] = (u, v)
        if is_simple:
            self._loopless.add(edges.name)
            if second.low.formulas == (Name(u),):
                second.low.formulas = (shifted(Name(u), 1),)
        if spanned and edges.extent == Formula(LESS_ONE, (nodes,)):
            is_sure = self._is_sure(Connected(ends, nodes, base), _SURE_STRUCTURE)
            yield guessed_rule(call("tree", rows, Name(nodes)), call("simple", rows), is_sure=is_sure)
            return
        if spanned:
            is_sure = not self._is_scarce and self._is_sure(Connected(ends, nodes, base))
            yield guessed_rule(call("connected", rows, Name(nodes)), is_sure=is_sure)
        if Acyclic(ends) in strong and not (second.low.using(u) or second.high.using(u)):
            yield guessed_rule(call("acyclic", rows))
        if is_simple:
            pair = Name(u), Name(v)
            weaker = call("!=", *pair), call("distinct", *pair)
            is_sure = not self._is_scarce and self._is_sure(Simple(ends))
            yield guessed_rule(call("simple", rows), *weaker, is_sure=is_sure)

    def _could_count_nodes(self, name: str, edges: ListShape) -> bool:
        """Whether it stands as n does in `n m`. Pairs that follow n values or a word are ranges in them."""
        order = [*self._values]
        counts = edges.extent.names if isinstance(edges.extent, Formula) else ()
        is_first = all(order.index(name) < order.index(count) for count in counts if count in order)
        return is_first and self._values[name].kind is not Kind.SIZE

    def _span(self, ends: Sequence[str], nodes: str, base: int) -> None:
        """Let the ends of a connected graph range over all its nodes, whichever the examples show."""
        top = shifted(Name(nodes), base - 1)
        for end in ends:
            guess = self._values[end]
            guess.low = Limit(base, guess.low.using(ends[0]))
            guess.high.formulas, guess.high.caps = guess.high.using(ends[0]) or (top,), False
            guess.high.is_sure |= self._is_scarce and guess.high.formulas == (top,)
        count = self._values[nodes]
        count.kind = Kind.SIZE
        count.low.constant = max(count.low.constant or 0, min(2, count.seen[0]))

    def _differing(self, invariant: Differ, is_strong: bool, is_listed: bool) -> Iterator[Rule]:
        first, second = invariant.columns
        one, other = self._values[first], self._values[second]
        if any(formula != Name(first) for formula in other.low.using(first) + other.high.using(first)):
            return
        are_indices = one.high.formulas and one.high.formulas == other.high.formulas
        are_indices = are_indices and Name(first) not in other.low.formulas
        if is_strong or (are_indices and Kind.SIZE not in (one.kind, other.kind)):
            yield from self._rule_if(
                is_strong or is_listed, guessed_rule(call("!=", Name(first), Name(second)))
            )

    def _of_column(
        self, invariant: Invariant, holder: Run | ListShape, strong: list[Invariant]
    ) -> Iterator[Rule]:
        if len(invariant.columns) != 1:
            return
        [name] = invariant.columns
        count = holder.extent
        guess, values, seen = self._values[name], Name(name), self._survey.columns[name].numbers
        match invariant:
            case Permutation(base=base) if isinstance(count, Formula):
                is_sure = self._is_sure(invariant, _SURE_STRUCTURE)
                self._number_positions(name, count.term, base)
                guess.high.is_sure = is_sure and self._is_scarce
                yield guessed_rule(call("permutation", values), call("distinct", values), is_sure=is_sure)
            case Parents(root=root) if isinstance(count, Formula) and count.template is LESS_ONE:
                if not uses_position(*guess.high.formulas):
                    guess.low = Limit(root)
                    guess.high = Limit(guess.high.constant, (shifted(count.term, root),))
                    yield guessed_rule(call("parents", values))
            case Sorted(is_descending=is_descending) if seen[0] != seen[1]:
                rising = call("neg", values) if is_descending else values
                yield guessed_rule(call("sorted", rising), is_sure=self._is_sure(invariant))
            case SumIs(total=total):
                yield guessed_rule(
                    call("==", call("sum", values), Name(total) if isinstance(total, str) else total)
                )
            case SumWithin(limit=limit) if seen[1] > 1 and SumIs(invariant.columns, limit) not in strong:
                yield guessed_rule(call("<=", call("sum", values), Name(limit)))

    def _distinct(self, strong: list[Invariant], ends: Sequence[str]) -> Iterator[Rule]:
        """The keys that never repeat, less those that a shorter key, a permutation or a graph implies."""
        keys = [invariant.columns for invariant in strong if isinstance(invariant, Distinct)]
        for key in keys:
            is_implied = any(set(other) < set(key) for other in keys) or set(key) & self.permutations
            if not is_implied and not (ends and set(ends) <= set(key)):
                yield guessed_rule(call("distinct", *map(Name, key)), is_sure=self._is_sure(Distinct(key)))

    def _number_positions(self, name: str, count: Term, base: int) -> None:
        """Give a permutation the range of its own positions."""
        guess = self._values[name]
        top = shifted(count, base - 1)
        guess.low = Limit(base)
        guess.high = Limit(top) if isinstance(top, int) else Limit(guess.high.constant, (top,))
        self.permutations.add(name)

    def _of_integers(self, place: Place) -> Iterator[Rule]:
        """Guess that a name's values are prime, have one parity, or are never 0."""
        name, column = place.name, self._survey.columns[place.name]
        values = {*map(int, column.distinct)}
        if len(values) < 2:
            return
        low, high = column.numbers
        needed_for_parity = _PARITY_OF_SIZES if self._values[name].kind is Kind.SIZE else _PARITY_OF_VALUES
        if not self._is_scarce:
            needed_for_parity += _PARITY_MORE_IN_TESTS
        would_show_zero = column.tokens >= 3 * (high - low) or ({-1, 1} <= values and not self._is_scarce)
        if len(values) >= _FEWEST_PRIMES and column.are_primes and high > _LARGEST_CHANCE_PRIME:
            yield guessed_rule(call("prime", Name(name)))
        elif len(values) >= needed_for_parity and len(column.parities) == 1:
            if math.gcd(*values) % 5:  # Round numbers are even by the way.
                parity = term("x % 2 == parity", x=Name(name), parity=min(column.parities))
                yield from self._rule_if(len(values) >= _PARITY_IN_SAMPLES, guessed_rule(parity))
        elif low < 0 < high and not column.has_zero and would_show_zero:
            yield guessed_rule(call("!=", Name(name), 0))

    def _rule_if(self, is_likely: bool, rule: Rule) -> Iterator[Rule]:
        """Yield a rule if it is likely or the tests are many. Otherwise note it as doubtful."""
        if is_likely or not self._is_scarce:
            yield rule
        else:
            self.doubtful.append(rule.condition)

    def _of_char_counts(self, place: Place) -> Iterator[Rule]:
        """Guess how often a character occurs in a word or a grid."""
        word, holder = self._values[place.name], place.holder
        is_grid = isinstance(holder, ListShape) and holder.name in self._survey.char_counts
        counted = holder.name if holder and is_grid else place.name
        char_counts, column = self._survey.char_counts[counted], self._survey.columns[place.name]
        if (
            (is_grid and not word.is_exact)
            or not 1 < len(column.alphabet) <= MOST_COUNTED_CHARS
            or column.is_integer
        ):
            return
        for char, (least, most) in sorted(char_counts.counts.items()):
            count = call("count", Name(counted), Word(char))
            names = sorted(filter(self._is_integer, char_counts.equal[char]))
            is_repeated = char_counts.texts >= _TEXTS_FOR_EXACTLY
            if char == " " or not char.isascii() or char_counts.longest < _SHORTEST_TEXT:
                continue
            if names and least < most:
                yield from self._rule_if(is_repeated, guessed_rule(call("==", count, Name(names[0]))))
            elif least == most and ((is_repeated and most <= _RAREST) or (is_grid and most == 1)):
                exactly = guessed_rule(call("==", count, most), call(">=", count, 1))
                is_marker = most == 1 and (is_grid or not char.isalnum()) and char not in _TERRAIN
                yield from self._rule_if(is_marker, exactly)
            elif (
                most == 1
                and char_counts.texts >= _TEXTS_FOR_AT_MOST
                and (is_grid or len(column.alphabet) <= _RAREST)
            ):
                yield guessed_rule(call("<=", count, 1))
            elif least >= 1 and is_grid and (not self._is_scarce or char.isupper()):
                yield guessed_rule(call(">=", count, 1))
            elif least >= 1 and is_grid and char == _WALL:
                self.doubtful.append(call(">=", count, 1))
