"""A sentence while it is being read: the words that are left, and the conditions that were taken from it."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from ojharness.inference.samples import Samples
from ojharness.inference.sources.statement.arithmetic import NotUnderstood
from ojharness.inference.sources.statement.conditions import resolved
from ojharness.inference.sources.statement.names import Names
from ojharness.inference.sources.statement.phrases import Saying, cue
from ojharness.inference.sources.statement.scope import Scope
from ojharness.inference.sources.statement.sentences import LITERAL, Sentence
from ojharness.inference.sources.statement.subjects import Subjects
from ojharness.inference.terms import Term

# Gives None for a match that is not its phrase after all. It may also raise NotUnderstood.
PhraseReader = Callable[[re.Match[str]], Sequence[Term] | None]
# A phrase is harmless if it costs the search little to put it on the wrong values.
Kind = Literal["formula", "phrase", "harmless"]


class Taken(NamedTuple):
    """A condition that a part of the sentence gave."""

    condition: Term
    is_formula: bool
    is_safe: bool  # Whether it holds whatever the rest of the sentence means.


class Clause:
    """A sentence being read. Each part that is understood leaves `text`, and adds to `taken`."""

    def __init__(
        self, sentence: Sentence, text: str, names: Names, samples: Samples, topic: Sequence[Term]
    ) -> None:
        self.sentence, self.text, self.samples = sentence, " ".join(text.split()), samples
        self.is_constraint = sentence.part == "constraints"
        self.scope = Scope(names, samples, None if self.is_constraint else sentence.number)
        self.subjects = Subjects(sentence, self.scope, topic)
        self.taken: list[Taken] = []
        self.has_failed = False  # Whether something that is surely a constraint was not understood.

    def is_claimed(self, position: int) -> bool:
        """Whether what stands there is said to hold, and not merely described."""
        return self.is_constraint or bool(cue("guarantee").search(self.text, 0, position))

    def is_qualified(self, position: int) -> bool:
        """Whether the words before it may deny it, suppose it, or say it of only some values."""
        start = max(self.text.rfind(sign, 0, position) for sign in "(;") + 1
        return bool(cue("qualifier").search(self.text, start, position))

    def is_alternative(self, match: re.Match[str]) -> bool:
        """Whether "or" joins it to something else, so that it need not hold by itself."""
        if cue("denial").search(match[0]):
            return False  # "No loops or cycles" denies both.
        is_after_or = cue("or_before").search(self.text, 0, match.start())
        return bool(is_after_or or cue("or_after").match(self.text, match.end()))

    def read_each(self, sayings: Iterable[Saying], read: PhraseReader, *, kind: Kind = "phrase") -> None:
        """Take out each match that `read` understands, with any gloss in brackets after a phrase."""
        for saying in sayings:
            spans = [span for match in saying.matches(self.text) if (span := self._read(match, read, kind))]
            self.remove(spans)

    def _read(self, match: re.Match[str], read: PhraseReader, kind: Kind) -> tuple[int, int] | None:
        self.subjects.was_named = True
        try:
            conditions = read(match)
        except NotUnderstood:
            return None
        if conditions is None:
            return None
        if self.is_alternative(match):
            if not re.search(LITERAL, match[0]):  # Literals are the characters of an alphabet.
                self.has_failed = True
            return None
        is_safe = (self.subjects.was_named or kind == "harmless") and not self.is_qualified(match.start())
        self.taken += [Taken(one, kind == "formula", is_safe) for one in conditions]
        gloss = None if kind == "formula" else cue("gloss_in_brackets").match(self.text, match.end())
        return match.start("taken" if "taken" in match.groupdict() else 0), (gloss or match).end()

    def remove(self, spans: Sequence[tuple[int, int]]) -> None:
        """Take these spans out of the text."""
        text = self.text
        for start, end in spans:
            text = text[:start] + " " * (end - start) + text[end:]
        self.text = " ".join(text.split())

    def resolved(self, conditions: Iterable[Term]) -> list[Term]:
        """Restate conditions in the statement's names as conditions on slots."""
        return [one for condition in conditions for one in resolved(self.scope, condition)]
