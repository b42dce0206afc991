"""Tying the names of a text to the values of a layout, by their order and by what the samples keep."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ojharness.inference.facts import Bound, Fact, Form, Rule, Total
from ojharness.inference.layout.shapes import Rest, Run
from ojharness.inference.reading import Reading, Variable
from ojharness.inference.samples import Samples
from ojharness.inference.terms import Name, Term, call, names_in, parts_of, substituted

_BEAM = 12  # The partial alignments that are kept after each variable.
_COUNTERS = ("t", "T", "q", "Q", "tc")  # What texts call the number of cases.
_MOST_VARIABLES = _MOST_VALUES = 24

# What each piece of evidence adds to an alignment's score.
_TIED = 1.0
_KEPT, _BROKEN = 0.3, -2.5
_TYPED_LIMIT_BROKEN = -0.7  # Likelier a slip in the number than a name for another value.
_COUNTER_BY_OTHER_NAME = -1.2
_SAME_NAME = 1.2  # As inference would have called the value.
_SAME_NAME_IN_ORDER = 0.3  # The same, where the text gives the order, which says more.
_INDEXED_SINGLE, _PLAIN_IN_LIST = -2.0, -0.7
_WORD_AS_NUMBER, _NUMBER_AS_WORD = -2.0, -0.5
_PASSED_OVER, _OUT_OF_ORDER = -0.15, -0.1


class Alignment(NamedTuple):
    """The slot of each name that has one, and a score for how well they fit."""

    score: float
    slots: dict[str, str]


def aligned(
    variables: Sequence[Variable],
    conditions: Sequence[Term],
    samples: Samples,
    usual_names: Mapping[str, str],
    *,
    is_ordered: bool,
) -> Alignment:
    """Tie each variable to a slot, by a beam search that takes the variables one by one.

    `usual_names` has the name that inference would give each slot. With `is_ordered`, the variables are known
    to be in the order of the input.
    """
    beam = [Alignment(0.0, {})]
    slots = list(samples.positions)[:_MOST_VALUES]
    scorer = _Scorer(conditions, samples, _BROKEN if is_ordered else _TYPED_LIMIT_BROKEN)
    for variable in variables[:_MOST_VARIABLES]:
        longer = list(beam)
        for score, taken in beam:
            latest = max((samples.positions[slot].order for slot in taken.values()), default=-1)
            free = slots[latest + 1 :] if is_ordered else [one for one in slots if one not in taken.values()]
            for slot in free:
                distance = samples.positions[slot].order - latest - 1
                gain = scorer.gain(variable, slot, taken)
                if is_ordered:
                    gain += _PASSED_OVER * distance
                else:
                    for_order = _OUT_OF_ORDER if distance < 0 else 0.0
                    gain += for_order + _PASSED_OVER * abs(distance) / len(slots)
                    if slot == samples.counter and variable.name not in _COUNTERS:
                        gain += _COUNTER_BY_OTHER_NAME
                if usual_names.get(slot, "").lower() == variable.name.lower():
                    gain += _SAME_NAME_IN_ORDER if is_ordered else _SAME_NAME
                longer.append(Alignment(score + gain, taken | {variable.name: slot}))
        beam = sorted(longer, key=lambda one: -one.score)[:_BEAM]
    return beam[0]


def tied_facts(reading: Reading, samples: Samples, usual_names: Mapping[str, str]) -> list[Fact]:
    """Restate a validator's facts about the slots of a layout. Those with an untied name are dropped."""
    names = [one.name for one in reading.variables]
    if len(names) == len(samples.positions):
        slots = dict(zip(names, samples.positions, strict=True))
    else:
        conditions = [_as_condition(fact) for fact in reading.facts if isinstance(fact, Bound | Rule)]
        slots = aligned(reading.variables, conditions, samples, usual_names, is_ordered=True).slots
    renamed: dict[Term, Term] = {Name(name): Name(slot) for name, slot in slots.items()}
    for name, slot in slots.items():
        position = samples.positions[slot]
        if position.holder:
            renamed[call("rows", Name(name))] = Name(position.holder.name)
        if not (isinstance(position.holder, Run) and position.holder.extent is Rest.VALUES):
            renamed[call("width", Name(name))] = call("len", Name(slot))
    tied = (_renamed(fact, slots, renamed) for fact in reading.facts)
    return [fact for fact in tied if fact]


def _as_condition(fact: Bound | Rule) -> Term:
    if isinstance(fact, Rule):
        return fact.condition
    return call("<=" if fact.side == "high" else ">=", fact.subject, fact.limit)


def _renamed(fact: Fact, slots: Mapping[str, str], renamed: Mapping[Term, Term]) -> Fact | None:
    if isinstance(fact, Form):
        return replace(fact, name=slots[fact.name]) if fact.name in slots else None
    fields = {Bound: ("subject", "limit"), Rule: ("condition",), Total: ("amount",)}[type(fact)]
    terms = {field: getattr(fact, field) for field in fields}
    if not all(name in slots for whole in terms.values() for name in names_in(whole)):
        return None
    return replace(fact, **{field: substituted(whole, renamed) for field, whole in terms.items()})


class _Scorer:
    """Scores one name at one slot, and remembers what the samples said of each condition."""

    def __init__(self, conditions: Sequence[Term], samples: Samples, broken_limit: float) -> None:
        self._conditions, self._samples, self._broken_limit = conditions, samples, broken_limit
        self._verdicts: dict[Term, bool] = {}

    def gain(self, variable: Variable, slot: str, taken: Mapping[str, str]) -> float:
        """What tying this variable to this slot adds to the score, given the ties in `taken`."""
        gain, slots = _TIED, {**taken, variable.name: slot}
        is_listed = bool(self._samples.positions[slot].lists)
        is_number = self._samples.is_number(slot)
        if variable.is_listed and not is_listed and is_number:
            gain += _INDEXED_SINGLE
        elif variable.is_listed is False and is_listed:
            gain += _PLAIN_IN_LIST
        own = [one for one in self._conditions if variable.name in names_in(one)]
        is_word = any(call("len", Name(variable.name)) in parts_of(one) for one in own)
        if own and is_word == is_number:
            gain += _NUMBER_AS_WORD if is_word else _WORD_AS_NUMBER
        for condition in own:
            if slots.keys() >= set(names_in(condition)):
                restated = substituted(condition, {Name(name): Name(one) for name, one in slots.items()})
                if restated not in self._verdicts:
                    self._verdicts[restated] = self._samples.satisfy(restated)
                broken = _BROKEN if len(names_in(condition)) > 1 else self._broken_limit
                gain += _KEPT if self._verdicts[restated] else broken
        return gain
