"""From the claims of all sentences to facts in the contract language."""

from collections.abc import Iterator, Sequence

from ojharness.inference.facts import Decimals, Fact, Form, Letters, Origin, Rule, Total
from ojharness.inference.layout.formulas import Formula
from ojharness.inference.layout.shapes import ListShape
from ojharness.inference.samples import Samples
from ojharness.inference.sources.statement.arithmetic import NotUnderstood
from ojharness.inference.sources.statement.claims import Claim
from ojharness.inference.sources.statement.graphs import graph_conditions
from ojharness.inference.sources.statement.spellings import form_listed, spelled, words_among
from ojharness.inference.terms import COMPARISONS, Call, Name, Term, Word, call, names_in, term

_MOST_PLACES = 18


def facts_of(claims: Sequence[Claim], samples: Samples) -> tuple[list[Fact], list[Claim]]:
    """The facts that the claims come to, and the claims that come to none."""
    claims = [claim._replace(condition=_as_choice(claim.condition)) for claim in claims]
    words = words_among(claims, samples)
    translator = _Translator(samples, words, [claim.condition for claim in claims])
    facts: list[Fact] = []
    failed: list[Claim] = []
    for claim in claims:
        try:
            facts += list(translator.facts(claim.condition, claim.origin))
        except NotUnderstood:
            failed.append(claim)
    for mark in samples.positions:
        about = [claim for claim in claims if mark in names_in(claim.condition)]
        listed = form_listed(mark, mark in words, about, samples)
        facts += listed or []
        failed += [claim for claim in about if listed is None and _is_a_list(claim.condition)]
        if not listed and mark in words and about and samples.is_number(mark):
            facts.append(Form(mark, Letters(""), about[0].origin))
    return facts, failed


def _is_a_list(condition: Term) -> bool:
    return isinstance(condition, Call) and condition.function in ("one_of", "letters")


def _as_choice(condition: Term) -> Term:
    """`x == 1 or x == 2` as `one_of(x, 1, 2)`."""
    if not (isinstance(condition, Call) and condition.function == "or"):
        return condition
    pairs = [one.operands for one in condition.operands if isinstance(one, Call) and one.function == "=="]
    subjects = {subject for subject, _ in pairs}
    if len(pairs) < len(condition.operands) or len(subjects) > 1 or any(names_in(one) for _, one in pairs):
        return condition
    match subjects.pop():
        case (Name() as value) | Call("letter", (value,)):
            return call("one_of", value, *(option for _, option in pairs))
    return condition


class _Translator:
    """Each method raises NotUnderstood for what the contract language cannot say."""

    def __init__(self, samples: Samples, words: set[str], conditions: list[Term]) -> None:
        self._samples, self._words, self._conditions = samples, words, conditions
        holders = {position.holder for position in samples.positions.values() if position.holder}
        self._lists_of_words = {one.name for one in holders if set(samples.fields(one)) <= words}

    def facts(self, condition: Term, origin: Origin) -> Iterator[Fact]:
        match condition:
            case Call("word" | "one_of" | "letters"):
                return
            case Call("places", (Name(mark), int(least), int(most))):
                if any(b"." in token for token in self._samples.tokens(mark)):
                    yield Form(mark, Decimals(min(least, _MOST_PLACES), min(most, _MOST_PLACES)), origin)
            case Call("<=" | "<" as sign, (Call("total" | "sum" as kind, (amount,)), int(limit))):
                yield self._limit_on_sum(kind, self._plain(amount), limit - (sign == "<"), origin)
            case _:
                yield from (Rule(one, origin) for one in self._rules(condition))

    def _rules(self, condition: Term) -> list[Term]:
        match condition:
            case Call("graph", (Word(kind),)):
                return graph_conditions(kind, self._samples, self._conditions)
            case Call("prefix", (word, Word(text))):
                return [call("==", call("cell", word, at), Word(char)) for at, char in enumerate(text, 1)]
            case Call("unpadded", (Name(mark),)) if mark in self._words:
                return [term('len(s) == 1 or s[1] != "0"', s=Name(mark))]
            case Call("unpadded"):
                return []  # A number has no leading zeros anyway.
            case Call("!=", (Call("char", (Name(mark), 1)), Word("0") | 0)) if mark not in self._words:
                return []
            case Call("diagonal", (grid, int(digit))) if self._is_text(grid):
                return [call("diagonal", grid, Word(str(digit)))]
            case Call("==", (Call("len" | "bars", (Name(mark),)), length)) if self._is_count(mark, length):
                return []
            case Call("==", (left, right)) if self._plain(left) == self._plain(right):
                return []
        return [self._plain(condition)]

    def _is_count(self, mark: str, length: Term) -> bool:
        """Whether the length is what counts the list of these values."""
        holder = self._samples.positions[mark].holder
        extent = holder.extent if holder and mark not in self._words else None
        return isinstance(extent, Formula) and extent.term == length

    def _limit_on_sum(self, kind: str, amount: Term, limit: int, origin: Origin) -> Fact:
        if any(self._samples.positions[mark].lists for mark in names_in(amount)):
            if isinstance(amount, Call) and amount.function != "len":
                raise NotUnderstood
            amount = call("sum", amount)
            if kind == "sum":
                return Rule(call("<=", amount, limit), origin)
        if self._samples.has_cases:
            return Total(amount, limit, origin)
        return Rule(call("<=", amount, limit), origin)

    def _plain(self, whole: Term) -> Term:
        match whole:
            case Call("bars", (Name(mark),)) if mark in self._words:
                return call("len", Name(mark))
            case Call("bars", (amount,)):
                return call("abs", self._plain(amount))
            case Call("char", (word, position)):
                return call("cell", word, self._plain(position))
            case Call("count", (Name(mark), wanted)):
                return self._count(mark, wanted)
            case Call("len", (Name(mark),)) if mark not in self._words:
                if not self._samples.positions[mark].lists:
                    raise NotUnderstood
            case Call("total" | "letter"):
                raise NotUnderstood
            case Call(sign, (left, right)) if sign in COMPARISONS:
                return call(sign, self._compared(left, right), self._compared(right, left))
            case Call("%", (Name(mark), modulus)) if mark in self._words:
                return call("%", call("len", Name(mark)), modulus)
            case Call(function, operands):
                return Call(function, tuple(map(self._plain, operands)))
        return whole

    def _compared(self, side: Term, other: Term) -> Term:
        """A word beside a number stands for its length, and a number beside a character for its digit."""
        match side:
            case Name(mark) if mark in self._words and not self._is_text(other):
                return call("len", side)
            case int() if isinstance(other, Call) and self._is_text(other):
                return Word(str(side))
            case Word(text) if text.isdecimal() and not self._is_text(other):
                return int(text)
        return self._plain(side)

    def _is_text(self, side: Term) -> bool:
        match side:
            case Name(mark):
                return mark in self._words or mark in self._lists_of_words
            case Call("char" | "cell", (whole, _)):
                return self._is_text(whole)
        return isinstance(side, Word)

    def _count(self, mark: str, wanted: Term) -> Term:
        """In a grid, the count is over all its rows."""
        holder = self._samples.positions[mark].holder
        is_grid = isinstance(holder, ListShape) and self._samples.fields(holder) == [mark]
        if mark in self._words:
            wanted = Word(spelled(wanted))
        elif isinstance(wanted, Word) and wanted.text.isdecimal():
            wanted = int(wanted.text)
        return call("count", Name(holder.name if holder and is_grid else mark), wanted)
