"""The values that a validator reads and what it demands of them, gathered into a Reading."""

from __future__ import annotations

import keyword
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain, count

from ojharness.base.text import clip
from ojharness.contract.language.parse_expression import FUNCTIONS
from ojharness.inference.facts import Bound, Fact, Form, Origin, Rule, Side, Source, Spelling, Total
from ojharness.inference.layout.shapes import Layout
from ojharness.inference.reading import Reading, Variable
from ojharness.inference.sources.validator.script import Unreadable
from ojharness.inference.terms import Call, Name, Term, call, parts_of, shifted

_MOST_VALUES, _LONGEST_QUOTE = 200, 200
_TITLE = re.compile(r"~?([A-Za-z][A-Za-z0-9_]{0,30}?)(?:_[ijk]+|_)?(?![A-Za-z0-9_])")
_RESERVED = {*keyword.kwlist, *FUNCTIONS, "type", "until"}
_COUNTS_CASES = re.compile(
    r"t+|tc|(?:n|num)?_?(?:tests?|(?:test_?)?cases?)_?(?:count|cnt|num)?", re.IGNORECASE
)
_UNSTATABLE = {"unknown", "before", "previous", "rem", "text", "sized"}


@dataclass(eq=False)
class LoopList:
    """A loop of the validator, as the list that it reads."""

    name: str
    count: Term | None  # None if it runs to the end of the file.
    outer: LoopList | None
    is_of_cases: bool
    changed: Counter[str]  # The variables that its body sets.
    values: list[str] = field(default_factory=list)  # Those read in it, at any depth.
    is_array: bool = False

    @property
    def position(self) -> Term:
        return call("index", Name(self.name))


def is_statable(term: Term) -> bool:
    """Whether all its parts are known, and have a meaning in a contract."""
    return not any(isinstance(part, Call) and part.function in _UNSTATABLE for part in parts_of(term))


class Findings:
    """The values, lists and facts that a walk has found so far.

    Terms here may use `index(list)`, and `total(amount, list)` for a sum over the rows of a list.
    """

    def __init__(self) -> None:
        self.holders: dict[str, LoopList | None] = {}  # For each value, in reading order, its innermost list.
        self._lists: dict[str, LoopList] = {}
        self._facts: list[Fact] = []

    def new_value(self, title: str, holder: LoopList | None) -> str:
        """Register a value, and return its name: the validator's own if that is fit for a contract."""
        if len(self.holders) >= _MOST_VALUES:
            raise Unreadable
        match = _TITLE.match(title)
        stem = match[1] if match else ""
        numbered = (f"{stem or 'v'}{number}" for number in count(2 if stem else 1))
        name = self._first_free(chain([stem] if stem else [], numbered))
        self.holders[name] = holder
        while holder:
            holder.values.append(name)
            holder = holder.outer
        return name

    def new_list(
        self, length: Term | None, outer: LoopList | None, is_of_cases: bool, changed: Counter[str]
    ) -> LoopList:
        name = self._first_free(f"rows{number}" for number in count(len(self._lists) + 1))
        self._lists[name] = LoopList(name, length, outer, is_of_cases, changed)
        return self._lists[name]

    def _first_free(self, names: Iterator[str]) -> str:
        return next(
            one for one in names if not (one in self.holders or one in self._lists or one in _RESERVED)
        )

    def add_form(self, name: str, spelling: Spelling, quote: str) -> None:
        self._facts.append(Form(name, spelling, _origin(quote)))

    def add_bound(self, subject: Term, side: Side, limit: Term, quote: str) -> None:
        if is_statable(limit):
            self._facts.append(Bound(subject, side, limit, _origin(quote)))

    def add_rule(self, condition: Term, quote: str) -> None:
        if is_statable(condition):
            self._facts.append(Rule(condition, _origin(quote)))

    def reading(self, layout: Layout | None) -> Reading:
        """Finish the findings as a Reading. Facts that it cannot express are dropped."""
        cases = self._cases()
        facts = [fact for found in self._facts if (fact := self._finished(found, cases))]
        return Reading(
            tuple(Variable(name, holder not in (None, cases)) for name, holder in self.holders.items()),
            tuple(dict.fromkeys(facts)),
            layouts=(layout,) if layout else (),
            case_counter=next(iter(self.holders)) if cases else "",
        )

    def _cases(self) -> LoopList | None:
        """The list that is the cases of a file: all but the first value, which counts it and nothing else."""
        counter, *others = [*self.holders] or [""]
        rows = next((one for one in self._lists.values() if one.values == others and not one.outer), None)
        if not others or not rows or rows.count != Name(counter) or rows.is_array:
            return None
        terms = [one.count for one in self._lists.values() if one.values and one is not rows and one.count]
        terms += [fact.limit for fact in self._facts if isinstance(fact, Bound)]
        terms += [fact.condition for fact in self._facts if isinstance(fact, Rule)]
        parts = {part for term in terms for part in parts_of(term)}
        own = {Name(name) for name in others if self.holders[name] is rows}
        ties_cases = any(
            isinstance(part, Call) and part.function in ("distinct", "sorted") and own & {*parts_of(part)}
            for part in parts
        )
        if ties_cases or Name(counter) in parts or rows.position in parts:
            return None
        return rows if rows.is_of_cases or _COUNTS_CASES.fullmatch(counter) else None

    def _finished(self, fact: Fact, cases: LoopList | None) -> Fact | None:
        """Restate a fact in the terms of a Reading. None if it cannot be put in those."""
        match fact:
            case Bound(subject, side, limit, origin) if (end := self._stated(limit, cases)) is not None:
                if isinstance(subject, Call) and self._is_in_array(subject.operands[0]):
                    subject = call("width", *subject.operands)
                return Bound(subject, side, end, origin)
            case Rule(Call("<" | "<=" as sign, (Call("total", (amount, Name(name))), limit)), origin) if (
                cases and name == cases.name
            ):
                share = self._stated(amount, cases)
                most = self._stated(shifted(limit, -1 if sign == "<" else 0), cases)
                return Total(share, most, origin) if share is not None and isinstance(most, int) else None
            case Rule(condition, origin) if (stated := self._stated(condition, cases)) is not None:
                return Rule(stated, origin)
        return fact if isinstance(fact, Form) else None

    def _stated(self, term: Term, cases: LoopList | None) -> Term | None:
        match term:
            case Decimal() if term == int(term):
                return int(term)
            case Call("index", (Name(name),)):
                rows = self._as_rows(self._lists[name])
                return call("index", rows) if rows else None
            case Call("total", (amount, Name(name))):
                return self._as_sum(amount, self._lists[name]) if self._lists[name] is not cases else None
            case Call("len", (word,)) if self._is_in_array(word):
                return None  # In a rule it would be the length of the array.
            case Call(function, operands):
                stated = [one for part in operands if (one := self._stated(part, cases)) is not None]
                return call(function, *stated) if len(stated) == len(operands) else None
        return term

    def _as_rows(self, rows: LoopList) -> Term | None:
        own = next((name for name in rows.values if self.holders[name] is rows), None)
        return call("rows", Name(own)) if own else None

    def _as_sum(self, amount: Term, rows: LoopList) -> Term | None:
        match amount:
            case 1:
                whole = self._as_rows(rows)
                return call("len", whole) if whole else None
            case Name(name) | Call("len", (Name(name),)) if self.holders[name] is rows:
                return call("sum", amount)
        return None

    def _is_in_array(self, value: Term) -> bool:
        holder = self.holders.get(value.name) if isinstance(value, Name) else None
        return bool(holder and holder.is_array)


def _origin(quote: str) -> Origin:
    return Origin(Source.VALIDATOR, clip(quote, _LONGEST_QUOTE))
