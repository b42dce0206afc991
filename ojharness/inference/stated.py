"""Inference from all that is written about an input, beside its examples.

A layout that the statement or a validator gives is taken if the examples fit it, and else one is inferred
from them. Each text's names are tied to that layout. Then the examples have a veto: a fact that one of them
breaks was misread.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, count
from typing import NamedTuple

from msgspec.structs import replace

from ojharness.base.encodings import to_unix
from ojharness.base.text import FLAT_EXPONENT
from ojharness.inference.alignment import tied_facts
from ojharness.inference.documents import Documents
from ojharness.inference.draft import Draft
from ojharness.inference.examples import Example
from ojharness.inference.facts import Fact, Origin, Rule, Source
from ojharness.inference.inference import Inferred, NoLayout, draft_for, infer_drafts
from ojharness.inference.layout.shapes import Layout, ListShape, lists_in
from ojharness.inference.layout.walk import Misfit
from ojharness.inference.outline import as_cases
from ojharness.inference.reading import Reading
from ojharness.inference.samples import Samples
from ojharness.inference.sources.statement.names import Declared
from ojharness.inference.sources.statement.reader import Statement, TextFacts
from ojharness.inference.sources.statement.sketch import Described
from ojharness.inference.sources.statement.typed import passages_typed
from ojharness.inference.spec_text import layout_text
from ojharness.inference.terms import Call, names_in
from ojharness.inference.veto import vetted

_MOST_SAMPLES, _SAMPLE_BYTES = 40, 50_000  # The examples that are read again and again.
_MOST_RIVALS = 4
_FLAT_POWER = re.compile(rf"≤ ?(?:[1-9][·⋅×])?(10)({FLAT_EXPONENT})\b")  # As a browser copies 10^5.
_RIVALS_HANDICAP = 1.2  # By so much a layout that the examples find less likely must suit the names better.
_FOR_EACH_VALUE = 0.4  # A layout with more values has room for more names, which proves little.
_MANY_EXAMPLES = 8  # What so many all keep is no accident.
# A guessed rule stays beside a statement that has one of these words for it.
_WORDS_FOR_RULES = {
    "tree": r"\btree|\barbre|树|木",
    "parents": r"\btree|\barbre|\bparent|树|木",
    "connected": r"\bconnected\b(?! by| with| to)|\breach|\bconnexe|连通|連結",
    "simple": r"\bgraph|\bedge|\broads?\b|图|グラフ",
    "acyclic": r"\bcycl|\bdag\b|环",
    "permutation": r"\bpermutation|排列|順列",
    "balanced": r"\b(?:regular|correct|balanced)\b|合法",
    "convex": r"\bconvex|凸",
    "count": r"\b(?:exactly|only) (?:one|once)|\bstart",
}
# These stay beside typed constraints, unless those give their values a ceiling that is a number.
_STRUCTURES = ("tree", "parents", "connected", "simple", "permutation")


class _Start(NamedTuple):
    """A draft from the examples alone, with a text's names for its values."""

    inferred: Inferred
    described: Described
    samples: Samples


class _Examples:
    """The examples, and the ways to a first draft from them."""

    def __init__(self, examples: Sequence[Example], budget: int, are_tests: bool) -> None:
        self._all, self._budget, self._are_tests = examples, budget, are_tests
        ordered = sorted(examples, key=lambda one: one.size)
        fitting = sum(total <= _SAMPLE_BYTES for total in accumulate(one.size for one in ordered))
        small = ordered[: min(max(fitting, 1), _MOST_SAMPLES)]
        self.lines = [one.lines() for one in small]
        required = [one for one in examples if one.is_required and one not in small]
        self.files = [(one.name, to_unix(one.blob.read())) for one in small + required]

    def start_from(self, described: Described) -> _Start | None:
        """Draft the layout that a text describes. None if the examples do not fit it."""
        has_cases = described.has_cases and as_cases(described.layout) is not None
        try:
            samples = Samples(described.layout, has_cases, self.lines)
        except Misfit:
            return None
        if samples.has_empty_value:
            return None
        inferred = self._drafted(described.layout, has_cases)
        return _Start(inferred, described, samples) if inferred else None

    def aligned_start(self, text: Statement | None, *, is_hasty: bool) -> _Start:
        """Infer layouts from the examples, and take the one that suits the text's names best."""
        if not self._all:
            raise NoLayout("there is no input to learn from, and the statement does not draw its format")
        inferred = infer_drafts(self._all, self._budget, self._are_tests, is_hasty=is_hasty)
        starts = []
        for rank, draft in enumerate(inferred.drafts[: _MOST_RIVALS if text else 1]):
            layout = draft.file_layout
            if text and text.says_cases and not draft.cases:
                framed = self._drafted(layout, has_cases=True)
                draft = framed.drafts[0] if framed else draft
            samples = Samples(layout, draft.cases is not None, self.lines)
            score = text.variables.align(samples, {})[0] if text else 0.0
            rivals = [one for one in inferred.drafts if one is not inferred.drafts[rank]]
            handicap = _RIVALS_HANDICAP if rank >= inferred.close else 0.0
            score -= handicap + _FOR_EACH_VALUE * len(samples.positions)
            starts.append((score, [draft, *rivals], layout, samples))
        _, drafts, layout, samples = max(starts, key=lambda one: one[0])
        declared = text.variables.align(samples, drafts[0].names)[1] if text else ()
        return _Start(inferred._replace(drafts=drafts), Described(layout, declared), samples)

    def _drafted(self, layout: Layout, has_cases: bool) -> Inferred | None:
        return draft_for(layout, self._all, has_cases, self._budget, self._are_tests)


def infer_with(documents: Documents, examples: Sequence[Example], budget: int, are_tests: bool) -> Inferred:
    """Infer a draft from the examples together with a statement, validators and typed constraints.

    Raises NoLayout.
    """
    given = _Examples(examples, budget, are_tests)
    statement = Statement(documents.statement.passages) if documents.statement else None
    typed = passages_typed(documents.constraints)
    constraints = Statement(typed, Source.CONSTRAINTS) if typed else None
    validators = _read_validators(documents)
    inferred, described, samples = _start(given, statement, constraints, validators)
    draft = _with_names(inferred.drafts[0], described.declared)
    texts = [statement.read(described, samples)] if statement else []
    notes = list(inferred.notes)
    if constraints:
        declared = described.declared
        if statement and not constraints.variables.are_among(declared):
            _, declared = constraints.variables.align(samples, draft.names)
        texts.append(constraints.read(Described(described.layout, declared), samples))
        if not statement:
            notes.append(f"--constraints was applied to an input of `{layout_text(draft)}`")
        if flat := _FLAT_POWER.search(documents.constraints):
            notes.append(
                f"--constraints has {flat[1]}{flat[2]}; if you meant a power, write {flat[1]}^{flat[2]}"
            )
    for reading in validators:
        facts = tied_facts(reading, samples, draft.names)
        texts.append(TextFacts(facts, [], {fact.origin for fact in facts}))
    facts = [fact for one in texts for fact in one.facts]
    if len(examples) < _MANY_EXAMPLES and facts:
        draft = draft.without(list(_chance_rules(draft, statement, facts)))
    draft, refused = vetted(draft, facts, samples, given.files)
    refused = {
        origin: cause for origin, cause in refused.items() if not any(origin in one.hints for one in texts)
    }
    unread = [*(quote for one in texts for quote in one.unread), *(origin.quote for origin in refused)]
    notes += _notes_on(refused)
    unnamed = sum(not one.letter for one in described.declared)
    if documents.statement and Source.STATEMENT not in draft.sources:
        notes.append(f"no rule of the input was understood in {documents.statement.name}")
    elif documents.statement and 2 * unnamed > len(samples.positions):
        notes.append(f"most values of `{layout_text(draft)}` have no name in {documents.statement.name}")
    is_stated = any(source.is_stated for source in draft.sources)
    drafts, close = ([draft], 1) if is_stated else (inferred.drafts, inferred.close)
    return Inferred(drafts, close, inferred.files, notes, list(dict.fromkeys(unread)))


def _read_validators(documents: Documents) -> list[Reading]:
    if not documents.validators:
        return []
    from ojharness.inference.sources.validator import read_validator

    return [reading for name, text in documents.validators if (reading := read_validator(name, text))]


def _start(
    given: _Examples, statement: Statement | None, constraints: Statement | None, validators: list[Reading]
) -> _Start:
    """Choose the layout: the statement's, or else a validator's, or else one inferred from the examples."""
    for described in statement.layouts(given.lines) if statement else ():
        if start := given.start_from(described):
            return start
    text = statement or constraints
    for reading in validators:
        declared = tuple(Declared(one.name, one.name) for one in reading.variables)
        for layout in reading.layouts:
            if start := given.start_from(Described(layout, declared, has_cases=bool(reading.case_counter))):
                names = declared
                if text:
                    _, names = text.variables.align(start.samples, {one.slot: one.letter for one in declared})
                return start._replace(described=Described(layout, names))
    return given.aligned_start(text, is_hasty=statement is not None)


def _with_names(draft: Draft, declared: Sequence[Declared]) -> Draft:
    """Give a draft the text's names. Any other value gets a name that cannot be mistaken for those."""
    names: dict[str, str] = {}
    for one in declared:
        if one.letter and one.letter.isascii():
            wanted = chain([one.title], (f"{one.title}_{number}" for number in count(2)))
            names[one.slot] = next(name for name in wanted if name not in names.values())
    rows = {node.name for node in lists_in(draft.layout) if isinstance(node, ListShape)}
    for slot, usual in draft.names.items():
        if slot not in names:
            taken = {name.lower() for name in names.values()}
            others = ("rows", "items") if slot in rows else "xyzwabcdefgh"
            wanted = chain([usual], others, (f"{usual}{number}" for number in count(2)))
            names[slot] = next(name for name in wanted if name not in taken)
    return replace(draft, names=names)


def _chance_rules(draft: Draft, statement: Statement | None, facts: list[Fact]) -> Iterator[Rule]:
    """The rules that a few samples keep, and of which the text gives no hint. Each could hide a fault."""
    stated = {_kind_of(fact) for fact in facts if isinstance(fact, Rule)} - {"count"}
    capped = set(_with_ceilings(facts))
    for rule in draft.guesses(Rule):
        kind = _kind_of(rule)
        if statement is None:
            is_hinted = kind in _STRUCTURES and capped.isdisjoint(names_in(rule.condition))
        else:
            is_hinted = kind in _WORDS_FOR_RULES and statement.mentions(_WORDS_FOR_RULES[kind])
        if kind in stated or not is_hinted:
            yield rule


def _with_ceilings(facts: list[Fact]) -> Iterator[str]:
    for fact in facts:
        match fact:
            case Rule(Call("<=" | "<", (value, int()))) if fact.origin.source is Source.CONSTRAINTS:
                yield from names_in(value)


def _kind_of(rule: Rule) -> str:
    match rule.condition:
        case Call(_, (Call("count"), _)):
            return "count"
        case Call(function):
            return function.partition("_")[0]
    return ""


def _notes_on(refused: dict[Origin, str]) -> Iterator[str]:
    for origin, cause in refused.items():
        if cause and origin.source is Source.CONSTRAINTS:
            yield f'--constraints "{origin.quote}" is left out, since {cause}'
        elif cause:
            yield f'a rule that was read from "{origin.quote}" is left out, since {cause}'
