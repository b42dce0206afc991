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
    for slot in samples.positions:
        about = [claim for claim in claims if slot in names_in(claim.condition)]
        listed = form_listed(slot, slot in words, about, samples)
        if listed is None:
            failed += [claim for claim in about if _is_a_list(claim.condition)]
        else:
            facts += listed
        if not listed and slot in words and about and samples.is_number(slot):
            facts.append(Form(slot, Letters(""), about[0].origin))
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
    """Turns the notation of claims into the contract language, or raises NotUnderstood."""

    def __init__(self, samples: Samples, words: set[str], conditions: list[Term]) -> None:
        self._samples, self._words, self._conditions = samples, words, conditions
        holders = {position.holder for position in samples.positions.values() if position.holder}
        self._lists_of_words = {one.name for one in holders if set(samples.fields(one)) <= words}

    def facts(self, condition: Term, origin: Origin) -> Iterator[Fact]:
        match condition:
            case Call("word" | "one_of" | "letters"):
                return
            case Call("places", (Name(slot), int(least), int(most))):
                if any(b"." in token for token in self._samples.tokens(slot)):
                    yield Form(slot, Decimals(min(least, _MOST_PLACES), min(most, _MOST_PLACES)), origin)
            case Call("<=" | "<" as sign, (Call("total" | "sum" as kind, (amount,)), int(limit))):
                most = limit - 1 if sign == "<" else limit
                yield self._limit_on_sum(kind, self._plain(amount), most, origin)
            case _:
                yield from (Rule(one, origin) for one in self._rules(condition))

    def _rules(self, condition: Term) -> list[Term]:
        match condition:
            case Call("graph", (Word(kind),)):
                return graph_conditions(kind, self._samples, self._conditions)
            case Call("prefix", (word, Word(text))):
                return [call("==", call("cell", word, at), Word(char)) for at, char in enumerate(text, 1)]
            case Call("unpadded", (Name(slot),)) if slot in self._words:
                return [term('len(s) == 1 or s[1] != "0"', s=Name(slot))]
            case Call("unpadded"):
                return []  # A number has no leading zeros anyway.
            case Call("!=", (Call("char", (Name(slot), 1)), Word("0") | 0)) if slot not in self._words:
                return []
            case Call("diagonal", (grid, int(digit))) if self._is_text(grid):
                return [call("diagonal", grid, Word(str(digit)))]
            case Call("==", (Call("len" | "bars", (Name(slot),)), length)) if self._is_count(slot, length):
                return []
            case Call("==", (left, right)) if self._plain(left) == self._plain(right):
                return []
        return [self._plain(condition)]

    def _is_count(self, slot: str, length: Term) -> bool:
        """Whether the length is what counts the list of these values."""
        holder = self._samples.positions[slot].holder
        extent = holder.extent if holder and slot not in self._words else None
        return isinstance(extent, Formula) and extent.term == length

    def _limit_on_sum(self, kind: str, amount: Term, limit: int, origin: Origin) -> Fact:
        if any(self._samples.positions[slot].lists for slot in names_in(amount)):
            if isinstance(amount, Call) and amount.function != "len":
                raise NotUnderstood
            amount = call("sum", amount)
            if kind == "sum":
                return Rule(call("<=", amount, limit), origin)
        if self._samples.has_cases:
            return Total(amount, limit, origin)
        return Rule(call("<=", amount, limit), origin)

    def _plain(self, whole: Term) -> Term:
        """Translate one term, now that it is known which values are words."""
        match whole:
            case Call("bars", (Name(slot),)) if slot in self._words:
                return call("len", Name(slot))
            case Call("bars", (amount,)):
                return call("abs", self._plain(amount))
            case Call("char", (word, position)):
                return call("cell", word, self._plain(position))
            case Call("count", (Name(slot), wanted)):
                return self._count(slot, wanted)
            case Call("len", (Name(slot),)) if slot not in self._words:
                if not self._samples.positions[slot].lists:
                    raise NotUnderstood
            case Call("total" | "letter"):
                raise NotUnderstood
            case Call(sign, (left, right)) if sign in COMPARISONS:
                return call(sign, self._compared(left, right), self._compared(right, left))
            case Call("%", (Name(slot), modulus)) if slot in self._words:
                return call("%", call("len", Name(slot)), modulus)
            case Call(function, operands):
                return Call(function, tuple(map(self._plain, operands)))
        return whole

    def _compared(self, side: Term, other: Term) -> Term:
        """Translate one side of a comparison to suit the other.

        A word beside a number stands for its length, and a number beside a character for its digit.
        """
        match side:
            case Name(slot) if slot in self._words and not self._is_text(other):
                return call("len", side)
            case int() if isinstance(other, Call) and self._is_text(other):
                return Word(str(side))
            case Word(text) if text.isdecimal() and not self._is_text(other):
                return int(text)
        return self._plain(side)

    def _is_text(self, side: Term) -> bool:
        match side:
            case Name(slot):
                return slot in self._words or slot in self._lists_of_words
            case Call("char" | "cell", (whole, _)):
                return self._is_text(whole)
        return isinstance(side, Word)

    def _count(self, slot: str, wanted: Term) -> Term:
        """The term that counts a value in a list or word. In a grid, the count is over all its rows."""
        holder = self._samples.positions[slot].holder
        is_grid = isinstance(holder, ListShape) and self._samples.fields(holder) == [slot]
        if slot in self._words:
            wanted = Word(spelled(wanted))
        elif isinstance(wanted, Word) and wanted.text.isdecimal():
            wanted = int(wanted.text)
        return call("count", Name(holder.name if holder and is_grid else slot), wanted)
