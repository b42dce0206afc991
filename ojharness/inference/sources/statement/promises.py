"""Reading what a sentence promises of whole lists: distinct, sorted, a permutation, a tree and the like."""

import re
from functools import partial
from itertools import combinations
from typing import Any

from ojharness.inference.layout.formulas import Formula
from ojharness.inference.layout.shapes import ListShape, Run
from ojharness.inference.sources.statement.arithmetic import NotUnderstood
from ojharness.inference.sources.statement.clause import Clause, Kind
from ojharness.inference.sources.statement.elementwise import distinct
from ojharness.inference.sources.statement.formulas import members_of
from ojharness.inference.sources.statement.phrases import GRAPHS, PROMISES, cue
from ojharness.inference.terms import Call, Name, Term, Word, call, shifted, term

_COORDINATES = ("x", "y", "z")
_NOUN_REACH = 30  # Characters after a phrase, in which its noun may stand.


def read_structures(clause: Clause) -> None:
    """Take graphs and permutations out of a clause.

    These go first, since their phrases hold formulas and numbers that are no constraints.
    """
    for kind, sayings in GRAPHS.items():
        clause.read_each(sayings, partial(_graph, kind))
    clause.read_each(PROMISES["permutation"], partial(_permutation, clause))


def read_promises(clause: Clause) -> None:
    """Take out of a clause the other promises about lists, such as "sorted" and "distinct"."""
    readers = {
        "sorted": _sorted,
        "disjoint": _disjoint,
        "neighbours_differ": _neighbours_differ,
        "distinct": _distinct,
        "symmetric": _symmetric,
        "coprime": _coprime,
        "same_length": _same_length,
    }
    for name, read in readers.items():
        kind: Kind = "harmless" if name == "distinct" else "phrase"
        clause.read_each(PROMISES[name], partial(read, clause), kind=kind)


def _graph(kind: str, _: re.Match[str]) -> list[Term]:
    return [call("graph", Word(kind))]


def _listed_slots(clause: Clause, match: re.Match[str]) -> list[str]:
    return clause.scope.slots(clause.subjects.of(clause.text, match, wants="list"))


def _has_repeats(clause: Clause, slot: str) -> bool:
    return any(len(set(column)) < len(column) for column in clause.samples.columns(slot))


def _permutation(clause: Clause, match: re.Match[str]) -> list[Term]:
    conditions = []
    for slot in _listed_slots(clause, match):
        holder, values = clause.samples.positions[slot].holder, clause.samples.integers(slot)
        if (
            values is None
            or not (holder and isinstance(holder.extent, Formula))
            or _has_repeats(clause, slot)
        ):
            raise NotUnderstood
        first = 0 if 0 in values else 1
        parts: dict[str, Term] = {
            "x": Name(slot),
            "first": first,
            "last": shifted(holder.extent.term, first - 1),
        }
        conditions += [term(one, **parts) for one in ("first <= x", "x <= last", "permutation(x)")]
    if not all(map(clause.samples.satisfy, conditions)):
        raise NotUnderstood
    return conditions


def _sorted(clause: Clause, match: re.Match[str]) -> list[Term] | None:
    """Read an order. "Increasing" is strict where the samples allow it, which suits either meaning."""
    order = match.groupdict().get("order", "non decreasing")
    is_weak = order.startswith("non") or "不" in order
    is_falling = bool(re.search("de[cs]|降", order)) != is_weak
    conditions: list[Term] = []
    for slot in _listed_slots(clause, match):
        key: Any = float if clause.samples.is_number(slot) else None
        if all(sorted(one, key=key, reverse=is_falling) == one for one in clause.samples.columns(slot)):
            conditions.append(call("sorted", call("neg", Name(slot)) if is_falling else Name(slot)))
            if not is_weak and not _has_repeats(clause, slot):
                conditions.append(call("distinct", Name(slot)))
            if not clause.subjects.was_named:
                break
    return conditions or None


def _distinct(clause: Clause, match: re.Match[str]) -> list[Term]:
    """Read "distinct", which may be said of single values, of a list, of its rows or of a whole grid."""
    subjects = clause.subjects.of(clause.text, match, wants="several")
    slots = clause.scope.slots(subjects)
    holders = {clause.samples.positions[slot].holder for slot in slots}
    around = clause.text[: match.end() + _NOUN_REACH]
    if any(len(members_of(one)) > 1 for one in subjects):
        tuples = [one for one in subjects if len(members_of(one)) > 1]
        if holders == {None}:
            return clause.resolved(call("!=", *pair) for pair in combinations(tuples, 2))
        return [distinct(clause.scope, clause.scope.slots([one])) for one in tuples]
    is_counted = bool(re.search(r"\b(?:two|three|four) $", clause.text[: match.start()]))
    is_of_all = bool(re.search(r"\ball\b|pairwise|\bpairs\b", around) or cue("points").search(around))
    if (
        clause.subjects.was_named
        and len(subjects) > 1
        and len(holders) == 1
        and (is_counted or not is_of_all)
    ):
        return clause.resolved(call("!=", *pair) for pair in combinations(subjects, 2))
    if len(slots) > 1 and (holders == {None} or is_counted):
        pairs = combinations(slots if clause.subjects.was_named else slots[:2], 2)
        return [call("!=", Name(first), Name(second)) for first, second in pairs]
    if len(holders) > 1 or (len(slots) == 1 and _is_grid(clause, slots[0]) and "each" not in around):
        return [Call("all_distinct", tuple(map(Name, slots)))]
    if len(slots) == 1:
        return [distinct(clause.scope, slots)]
    if not clause.subjects.was_named:
        return [distinct(clause.scope, _fields_meant(clause, slots, around))]
    if cue("points").search(around) or cue("pairs").search(around) or cue("rows").search(around):
        return [distinct(clause.scope, slots)]
    return [distinct(clause.scope, [slot]) for slot in slots]


def _is_grid(clause: Clause, slot: str) -> bool:
    match clause.samples.positions[slot].lists:
        case (ListShape() as rows, Run()):
            return not clause.samples.fields(rows)
    return False


def _fields_meant(clause: Clause, slots: list[str], text: str) -> list[str]:
    """Which fields of a row must differ, where the statement says only that "all points are distinct"."""
    if cue("points").search(text):
        coordinates = [slot for slot in slots if clause.subjects.letter_of(slot).lower() in _COORDINATES]
        return coordinates or slots[:2]
    if cue("pairs").search(text):
        return slots[:2]
    if cue("rows").search(text):
        return slots
    apart = [slot for slot in slots if not _has_repeats(clause, slot)]
    if len(apart) == 1 or (apart and re.search(r"\bid|name", text)):
        return apart[:1]
    raise NotUnderstood


def _disjoint(clause: Clause, _: re.Match[str]) -> list[Term]:
    """Read "disjoint", of the one list that looks like intervals. They may touch only if a sample's do."""
    samples = clause.samples
    rows = {one.holder for one in samples.positions.values() if isinstance(one.holder, ListShape)}
    fields = [one for one in map(samples.fields, rows) if len(one) == 2]
    pairs = [
        (Name(low), Name(high)) for low, high in fields if samples.integers(low) and samples.integers(high)
    ]
    intervals = [pair for pair in pairs if samples.satisfy(call("<=", *pair))]
    if len(intervals) != 1:
        raise NotUnderstood
    low, high = intervals[0]
    columns = zip(samples.columns(low.name), samples.columns(high.name), strict=True)
    ends = [[*zip(lows, highs, strict=True)] for lows, highs in columns]
    touch = any(a is not b and a[1] == b[0] for table in ends for a in table for b in table)
    return [call("disjoint", low, shifted(high, -1) if touch else high)]


def _neighbours_differ(clause: Clause, match: re.Match[str]) -> list[Term]:
    is_of_numbers = cue("numbers").search(match[0])
    unnamed = clause.subjects.unnamed_numbers if is_of_numbers else clause.subjects.unnamed_words
    slots = clause.scope.slots(clause.sentence.terms_in(match[0]) or unnamed())
    if len(slots) != 1:
        raise NotUnderstood
    return [call("neighbours_differ", Name(slots[0]))]


def _symmetric(clause: Clause, _: re.Match[str]) -> list[Term]:
    rows = {one.lists[0] for one in clause.samples.positions.values() if one.lists}
    grids = [one for one in rows if isinstance(one, ListShape) and len(clause.samples.fields(one)) <= 1]
    if len(grids) != 1:
        raise NotUnderstood
    return [call("symmetric", Name(grids[0].name))]


def _coprime(clause: Clause, match: re.Match[str]) -> list[Term]:
    slots = clause.scope.slots(clause.subjects.of(clause.text, match))
    if len(slots) < 2:
        raise NotUnderstood
    return [term("gcd(a, b) == 1", a=Name(first), b=Name(second)) for first, second in combinations(slots, 2)]


def _same_length(clause: Clause, match: re.Match[str]) -> list[Term]:
    first, *others = clause.scope.slots(clause.subjects.of(clause.text, match, wants="word"))
    if not others:
        raise NotUnderstood
    return [term("len(a) == len(b)", a=Name(first), b=Name(other)) for other in others]
