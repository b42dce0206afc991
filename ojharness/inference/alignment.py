"""Tying the names of a text to the values of a layout, by their order and by what the samples keep."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ojharness.inference.facts import Bound, Fact, Form, Rule, Total
from ojharness.inference.layout.shapes import Rest, Run
from ojharness.inference.reading import Reading, Variable
from ojharness.inference.samples import Samples
from ojharness.inference.terms import Name, Term, call, names_in, parts_of, substituted

_BEAM = 12
_COUNTERS = ("t", "T", "q", "Q", "tc")
_MOST_VARIABLES = _MOST_VALUES = 24

# What each piece of evidence adds to an alignment's score.
_TIED = 1.0
_KEPT, _BROKEN = 0.3, -2.5
_TYPED_LIMIT_BROKEN = -0.7  # Likelier a slip in the number than a name for another value.
_COUNTER_BY_OTHER_NAME = -1.2
_SAME_NAME = 1.2  # As inference would have called the value.
_INDEXED_SINGLE, _PLAIN_IN_LIST = -2.0, -0.7
_WORD_AS_NUMBER, _NUMBER_AS_WORD = -2.0, -0.5
_PASSED_OVER, _OUT_OF_ORDER = -0.15, -0.1


class Alignment(NamedTuple):
    """The mark for each name that has one."""

    score: float
    marks: dict[str, str]


def aligned(
    variables: Sequence[Variable],
    conditions: Sequence[Term],
    samples: Samples,
    usual_names: Mapping[str, str],
    *,
    is_ordered: bool,
) -> Alignment:
    """A beam search that gives the variables their marks one by one. `usual_names` are by mark."""
    beam = [Alignment(0.0, {})]
    marks = list(samples.positions)[:_MOST_VALUES]
    judge = _Judge(conditions, samples, _BROKEN if is_ordered else _TYPED_LIMIT_BROKEN)
    for variable in variables[:_MOST_VARIABLES]:
        longer = list(beam)
        for score, taken in beam:
            latest = max((samples.positions[mark].order for mark in taken.values()), default=-1)
            for mark in (
                marks[latest + 1 :] if is_ordered else [one for one in marks if one not in taken.values()]
            ):
                distance = samples.positions[mark].order - latest - 1
                gain = judge.gain(variable, mark, taken)
                if is_ordered:
                    gain += _PASSED_OVER * distance
                else:
                    gain += _OUT_OF_ORDER * (distance < 0) + _PASSED_OVER * abs(distance) / len(marks)
                    gain += _COUNTER_BY_OTHER_NAME * (
                        mark == samples.counter and variable.name not in _COUNTERS
                    )
                if usual_names.get(mark, "").lower() == variable.name.lower():
                    gain += _SAME_NAME / (4 if is_ordered else 1)
                longer.append(Alignment(score + gain, taken | {variable.name: mark}))
        beam = sorted(longer, key=lambda one: -one.score)[:_BEAM]
    return beam[0]


def tied_facts(reading: Reading, samples: Samples, usual_names: Mapping[str, str]) -> list[Fact]:
    """The facts of a reading in the marks of a layout, less those with a name that found no place."""
    names = [one.name for one in reading.variables]
    if len(names) == len(samples.positions):
        marks = dict(zip(names, samples.positions, strict=True))
    else:
        conditions = [_as_condition(fact) for fact in reading.facts if isinstance(fact, Bound | Rule)]
        marks = aligned(reading.variables, conditions, samples, usual_names, is_ordered=True).marks
    renamed: dict[Term, Term] = {Name(name): Name(mark) for name, mark in marks.items()}
    for name, mark in marks.items():
        position = samples.positions[mark]
        if position.holder:
            renamed[call("rows", Name(name))] = Name(position.holder.name)
        if not (isinstance(position.holder, Run) and position.holder.extent is Rest.VALUES):
            renamed[call("width", Name(name))] = call("len", Name(mark))
    tied = (_renamed(fact, marks, renamed) for fact in reading.facts)
    return [fact for fact in tied if fact]


def _as_condition(fact: Bound | Rule) -> Term:
    if isinstance(fact, Rule):
        return fact.condition
    return call("<=" if fact.side == "high" else ">=", fact.subject, fact.limit)


def _renamed(fact: Fact, marks: Mapping[str, str], renamed: Mapping[Term, Term]) -> Fact | None:
    if isinstance(fact, Form):
        return replace(fact, name=marks[fact.name]) if fact.name in marks else None
    fields = {Bound: ("subject", "limit"), Rule: ("condition",), Total: ("amount",)}[type(fact)]
    terms = {field: getattr(fact, field) for field in fields}
    if not all(name in marks for whole in terms.values() for name in names_in(whole)):
        return None
    return replace(fact, **{field: substituted(whole, renamed) for field, whole in terms.items()})


class _Judge:
    """Scores one name at one mark, and remembers what the samples said of each condition."""

    def __init__(self, conditions: Sequence[Term], samples: Samples, broken_limit: float) -> None:
        self._conditions, self._samples, self._broken_limit = conditions, samples, broken_limit
        self._verdicts: dict[Term, bool] = {}

    def gain(self, variable: Variable, mark: str, taken: Mapping[str, str]) -> float:
        gain, marks = _TIED, {**taken, variable.name: mark}
        is_listed = bool(self._samples.positions[mark].lists)
        is_number = self._samples.is_number(mark)
        if variable.is_listed and not is_listed and is_number:
            gain += _INDEXED_SINGLE
        elif variable.is_listed is False and is_listed:
            gain += _PLAIN_IN_LIST
        own = [one for one in self._conditions if variable.name in names_in(one)]
        is_word = any(call("len", Name(variable.name)) in parts_of(one) for one in own)
        if own and is_word == is_number:
            gain += _NUMBER_AS_WORD if is_word else _WORD_AS_NUMBER
        for condition in own:
            if marks.keys() >= set(names_in(condition)):
                marked = substituted(condition, {Name(name): Name(one) for name, one in marks.items()})
                if marked not in self._verdicts:
                    self._verdicts[marked] = self._samples.keep(marked)
                broken = _BROKEN if len(names_in(condition)) > 1 else self._broken_limit
                gain += _KEPT if self._verdicts[marked] else broken
        return gain
