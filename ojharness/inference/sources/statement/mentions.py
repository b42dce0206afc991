"""The lines and the values that an input section mentions, in its own order."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ojharness.inference.sources.statement.arithmetic import NotUnderstood, count_between
from ojharness.inference.sources.statement.formulas import ELLIPSIS, Chain, base_of, members_of, subscripts_of
from ojharness.inference.sources.statement.names import fixed_subscript, is_index
from ojharness.inference.sources.statement.phrases import cue
from ojharness.inference.sources.statement.sentences import RELATION, Sentence
from ojharness.inference.sources.statement.sketch import Value
from ojharness.inference.terms import Call, Name, Term, names_in

_MOST_PIECES = 24
_LONGEST_SPELLED_OUT = 8  # A list of a fixed length up to this may be named value by value.
_BOUNDS_NEXT = re.compile(rf" \( ({RELATION})")

_Key = tuple[str, str]  # A value's letter and subscript.


class Piece(NamedTuple):
    """What an input section says of one line, or of one run of like lines."""

    sentence: int
    rows: Term | None  # How many lines, if it says so.
    values: tuple[Value, ...]
    others: tuple[Value, ...]  # Names that it only mentions in passing.
    width: int  # How many values it says that a line has, or 0.
    indexed: frozenset[str]  # The letters that it writes with an index.
    has_text: bool  # Whether it speaks of spaces within a value.


def says_cases(section: Sequence[Sentence]) -> bool:
    """Whether an input section speaks of test cases."""
    return any(cue("cases").search(sentence.text) for sentence in section)


def pieces_of(section: Sequence[Sentence]) -> list[Piece]:
    """Cut an input section wherever it turns to a new line, and gather the values of each piece."""
    known: set[_Key] = set()
    collectors = [_Collector(sentence.number, None, known) for sentence in section[:1]]
    for sentence in section:
        start = 0
        for new_line in cue("new_line").finditer(sentence.text):
            latest, rows = collectors[-1], _rows_in(sentence, new_line)
            latest.read(sentence, sentence.text[start : new_line.start()])
            # As in "n lines follow. Each of the n lines ...", which is one run of lines.
            is_empty_run = latest.rows is not None and not latest.values
            if not (is_empty_run and (rows == latest.rows or new_line[0] == "a line")):
                collectors.append(_Collector(sentence.number, rows, known))
            start = new_line.end()
        collectors[-1].read(sentence, sentence.text[start:])
    return [collector.piece() for collector in collectors[:_MOST_PIECES]]


def _rows_in(sentence: Sentence, new_line: re.Match[str]) -> Term | None:
    if new_line["rows"]:
        rows = sentence.value_in(new_line["rows"])
        return None if rows == 1 else rows
    with suppress(NotUnderstood):
        match sentence.terms_in(new_line["numbered"] or ""):
            case [first, last] | [first, _, last]:
                return count_between(first, last)
    return None


def _is_bounded_next(sentence: Sentence, names: re.Match[str]) -> bool:
    """Whether a name's bounds follow it in brackets, as in "the parameter a (1 <= a <= 9)"."""
    bounds = _BOUNDS_NEXT.match(names.string, names.end())
    return bounds is not None and sentence.terms_in(names[0])[-1] in sentence.terms_in(bounds[1])


def _key(value: Value) -> _Key:
    return value.letter, value.subscript


class _Collector:
    """Gathers the values of one piece. `known` has the names of all pieces so far, and gains its own."""

    def __init__(self, sentence: int, rows: Term | None, known: set[_Key]) -> None:
        self.rows = rows
        self.values: list[Value] = []
        self._sentence, self._known = sentence, known
        self._others: dict[_Key, Value] = {}
        self._indexed: set[str] = set()
        self._subscripts: set[str] = set()
        self._width, self._has_text = 0, False
        self._awaited: int | None = None  # The place of a list or a word whose name may yet come.

    def piece(self) -> Piece:
        taken = set(map(_key, self.values))
        others = tuple(value for key, value in self._others.items() if key not in taken)
        values, indexed = tuple(self.values), frozenset(self._indexed)
        return Piece(self._sentence, self.rows, values, others, self._width, indexed, self._has_text)

    def read(self, sentence: Sentence, text: str) -> None:
        """Take in the values that a stretch of a sentence mentions."""
        if self._awaited is not None and self.values[self._awaited].size is None:
            self._awaited = None  # Only a list is named in a later sentence.
        self._has_text |= bool(cue("spaces_within").search(text))
        is_promise = bool(self.values and cue("guarantee").search(sentence.text))
        introduced = [range(*match.span("names")) for match in cue("introduces").finditer(text)]
        for match in cue("mention").finditer(text):
            if match["count"] and not is_promise:
                self._counted(sentence, match)
            elif match["word"] and not is_promise and sentence.number == self._sentence:
                self._await(Value(sentence=sentence.number))
            elif match["formula"] and not cue("before_a_length").search(text, 0, match.start()):
                chain = sentence.formulas[match[0]]
                is_introduced = any(match.start() in span for span in introduced)
                is_introduced |= not chain.relations and _is_bounded_next(sentence, match)
                self._formula(sentence, chain, is_introduced and not is_promise, is_promise)

    def _counted(self, sentence: Sentence, match: re.Match[str]) -> None:
        """Take in a phrase such as "two integers", "n integers" or "m characters"."""
        count = sentence.value_in(match["count"])
        if count is None or not all(map(self._may_count, names_in(count))):
            return
        if not match["characters"]:
            if isinstance(count, int) and count <= _LONGEST_SPELLED_OUT:
                self._width += count
            elif not any(value.size == count for value in self.values):
                self._await(Value(size=count, sentence=sentence.number))
        elif count != 1:
            word = Value(length=count, sentence=sentence.number)
            if self._awaited is not None and self.values[self._awaited] == Value(sentence=sentence.number):
                self.values[self._awaited] = word
            elif not self.values or self.values[-1].size is not None:
                self._await(word)

    def _may_count(self, name: str) -> bool:
        """Whether a name could be a count: one that is known, an index, or two letters that are a product."""
        is_known = any(letter.lower() == name.lower() for letter, _ in self._known)
        return is_known or len(name) == 2 or is_index(Name(name))

    def _await(self, value: Value) -> None:
        self._awaited = len(self.values)
        self.values.append(value)

    def _formula(self, sentence: Sentence, chain: Chain, is_introduced: bool, is_promise: bool) -> None:
        terms = [one for term in chain.terms for one in members_of(term)]
        if ELLIPSIS in terms:
            if not is_promise:
                self._sequence(sentence, [term for term in terms if subscripts_of(term)])
            return
        is_range = bool(chain.relations) and set(chain.relations) <= {"<", "<=", ">", ">=", "in"}
        for term in terms:
            variable = term.operands[0] if isinstance(term, Call) and term.function == "bars" else term
            letter = base_of(variable)
            if not letter or (is_index(variable) and not self._is_read(letter, chain, is_introduced)):
                continue
            if any(map(is_index, subscripts_of(variable))):
                self._indexed.add(letter)
                self._subscripts.update(name for one in subscripts_of(variable) for name in names_in(one))
            value = Value(letter, fixed_subscript(variable), sentence=sentence.number)
            # As in "an integer n (1 <= N <= 9)".
            is_slip = not is_introduced and (letter.swapcase(), value.subscript) in map(_key, self.values)
            if not is_slip and self._is_new(value, again=is_introduced and not chain.relations):
                is_expected = not is_promise and (is_range or self._width > len(self.values))
                if is_introduced or is_expected or self._awaited is not None:
                    self._add(value)
                else:
                    self._others.setdefault(_key(value), value)

    def _is_read(self, letter: str, chain: Chain, is_introduced: bool) -> bool:
        """Whether an i, j or k is a value of the input, and not an index as in "road number i"."""
        if chain.relations:
            return letter == "k" and letter not in self._subscripts
        return is_introduced and (letter == "k" or self._width > len(self.values))

    def _sequence(self, sentence: Sentence, elements: list[Term]) -> None:
        """Take in a list such as `a_1, a_2, ..., a_n`. It may spell out a name that has just been given."""
        if not elements or base_of(elements[0]) != base_of(elements[-1]):
            return
        first, last = subscripts_of(elements[0])[-1], subscripts_of(elements[-1])[-1]
        value = Value(base_of(elements[0]), sentence=sentence.number)
        if not self._is_new(value, again=self._awaited is not None or not self.values):
            given = next((one for one in self.values if _key(one) == _key(value)), None)
            if given is None or given.size is not None or given.length is not None:
                return
            self.values.remove(given)
            self._awaited = None
        if isinstance(first, int):
            with suppress(NotUnderstood):
                value = value._replace(size=count_between(first, last), first_index=first)
        self._add(value)

    def _is_new(self, value: Value, *, again: bool) -> bool:
        """Whether a value is yet to be added. `again` allows a name that an earlier piece has used."""
        subscripts = {one.subscript for one in self.values if one.letter == value.letter}
        if subscripts & {"", value.subscript} or (subscripts and not value.subscript):
            return False
        is_bare = not value.subscript and value.letter not in self._indexed
        is_known = _key(value) in self._known or (is_bare and value.letter in dict(self._known))
        return again or not is_known

    def _add(self, value: Value) -> None:
        self._known.add(_key(value))
        if self._awaited is not None:
            awaited = self.values[self._awaited]
            self.values[self._awaited] = awaited._replace(letter=value.letter, first_index=value.first_index)
            self._awaited = None
            return
        # A name that was first mentioned in passing keeps its place.
        passed = list(self._others)
        later = passed[passed.index(_key(value)) + 1 :] if _key(value) in passed else []
        place = next((at for at, one in enumerate(self.values) if _key(one) in later), len(self.values))
        self.values.insert(place, value)
