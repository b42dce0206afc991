"""A statement's layout, names and facts."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ojharness.inference.facts import Fact, Origin, Source
from ojharness.inference.samples import Samples
from ojharness.inference.sources.statement.aliases import without_aliases
from ojharness.inference.sources.statement.claims import Claim
from ojharness.inference.sources.statement.finishing import facts_of
from ojharness.inference.sources.statement.format_block import layouts_drawn
from ojharness.inference.sources.statement.hints import (
    hints_beside,
    hints_of_numbering,
    hints_of_story,
    may_give_hints,
)
from ojharness.inference.sources.statement.input_section import layout_described
from ojharness.inference.sources.statement.kinds import kinds_in
from ojharness.inference.sources.statement.mentions import says_cases
from ojharness.inference.sources.statement.names import Names
from ojharness.inference.sources.statement.phrases import cue
from ojharness.inference.sources.statement.sentences import Sentence, sentences_of
from ojharness.inference.sources.statement.sketch import Described
from ojharness.inference.sources.statement.understanding import meaning_of
from ojharness.inference.sources.statement.variables import Variables
from ojharness.inference.terms import Name, Term, term
from ojharness.model import Passage

_BINDING = ("input", "constraints")  # The parts whose sentences are constraints, and not mere hints.
_MOST_CHARACTERS = 20_000  # Of those parts, and again of the rest. Real statements have far fewer.
_ANNOUNCES_FORMAT = re.compile("following format|形式")
_BOUND = re.compile(r"[≤≦]|<=|\\leq?\b")


class TextFacts(NamedTuple):
    """What a text says of the values of a layout."""

    facts: list[Fact]
    unread: list[str]
    hints: set[Origin]  # The origins of facts that may be dropped in silence if the samples break them.


class Statement:
    """The sentences of a statement, or of typed constraints."""

    def __init__(self, passages: Sequence[Passage], source: Source = Source.STATEMENT) -> None:
        self._source = source
        passages = list(_sorted_out(passages))
        read = list(_within_limits(passages))
        binding = sum(one.part in _BINDING for one in passages)
        self._is_cut = sum(one.part in _BINDING for one in read) < binding
        self._blocks = [one.text for one in read if one.part == "input" and one.kind == "block"]
        self._sentences = sentences_of(
            [one for one in read if one.kind != "block" or one.part == "constraints"]
        )
        self._section = [one for one in self._sentences if one.part == "input"]
        self.says_cases = says_cases(self._section)

    def mentions(self, pattern: str) -> bool:
        return any(re.search(pattern, sentence.text) for sentence in self._sentences)

    def layouts(self, samples: Sequence[list[bytes]]) -> Iterator[Described]:
        """The layouts that it gives itself, the likeliest first. The samples may not fit them."""
        if self._blocks:
            yield from layouts_drawn(self._blocks, kinds_in(self._sentences, samples))
        if samples and (found := layout_described(self._sentences, samples)):
            yield found

    @cached_property
    def variables(self) -> Variables:
        block = sentences_of([Passage("input", text, "block") for text in self._blocks[:1]])
        return Variables(block, [one for one in self._sentences if one.part in _BINDING])

    def read(self, described: Described, samples: Samples) -> TextFacts:
        """Read every sentence, as facts about the slots of a layout."""
        names = Names(described.declared)
        drawn = Origin(self._source, "the input's format")
        hints = [Claim(term("len(s) == n", s=Name(slot), n=n), drawn, False) for slot, n in described.lengths]
        claims: list[Claim] = []
        unread = [f"all that follows the first {_MOST_CHARACTERS:,} characters"] if self._is_cut else []
        topic: list[Term] = []
        for sentence in map(_for_all_tests, without_aliases(self._sentences, names, samples)):
            origin = Origin(self._source, sentence.quote)
            hinted = list(hints_of_numbering(sentence, self._section, names, samples))
            is_binding = sentence.part in _BINDING or cue("guarantee_in_story").search(sentence.text)
            if is_binding or (sentence.part == "story" and may_give_hints(sentence)):
                conditions, suggested, is_whole, topic = meaning_of(sentence, names, samples, topic)
                hinted += suggested if is_binding else hints_of_story(conditions + suggested)
                claims += [Claim(one, origin, True) for one in conditions if is_binding]
                if is_binding and not is_whole:
                    unread.append(sentence.quote)
            hints += [Claim(one, origin, False) for one in hinted]
        facts, failed = facts_of(claims + hints_beside(claims, hints), samples)
        unread += [claim.origin.quote for claim in failed if claim.is_binding]
        return TextFacts(facts, unread, {one.origin for one in hints} - {one.origin for one in claims})


def _sorted_out(passages: Sequence[Passage]) -> Iterator[Passage]:
    """The passages that bear on the input, each in the part that it serves whatever its heading is."""
    has_headings = any(one.part in _BINDING for one in passages)
    for before, one in pairwise([Passage("story", ""), *passages]):
        part = "input" if one.part == "story" and not has_headings else one.part
        if one.kind == "block" and part in _BINDING:
            is_format = part == "input" or _ANNOUNCES_FORMAT.search(before.text)
            part = "input" if is_format and not _BOUND.search(one.text) else "constraints"
        if part in (*_BINDING, "story", "output") or (
            part == "notes" and cue("note_on_input").match(one.text)
        ):
            yield Passage(part, one.text, one.kind)


def _within_limits(passages: Sequence[Passage]) -> Iterator[Passage]:
    lengths = {True: 0, False: 0}  # Of the binding parts so far, and of the others.
    for one in passages:
        lengths[one.part in _BINDING] += len(one.text)
        if lengths[one.part in _BINDING] <= _MOST_CHARACTERS:
            yield one


def _for_all_tests(sentence: Sentence) -> Sentence:
    """Drop "for 100% of the data" from a sentence, and what holds only for a share of the tests."""
    if cue("partial_score").search(sentence.text):
        return sentence._replace(text="")
    opening, *rest = cue("share_of_tests").split(sentence.text)
    if not rest:
        return sentence
    shares = zip(rest[::2], rest[1::2], strict=True)
    kept = [text for share, text in shares if share is None or sentence.value_in(share) == 100]
    return sentence._replace(text=" ".join([opening, *kept]) if kept else "")
