"""What a phrase is about: the names beside it, or else the values that the text is describing."""

import re
from collections.abc import Sequence
from typing import Literal

from ojharness.inference.sources.statement.arithmetic import NotUnderstood
from ojharness.inference.sources.statement.chains import collapsed
from ojharness.inference.sources.statement.names import unnamed
from ojharness.inference.sources.statement.phrases import cue
from ojharness.inference.sources.statement.scope import Scope
from ojharness.inference.sources.statement.sentences import QUANTITY, Sentence
from ojharness.inference.terms import Term

# `several` is a list, or more than one single value.
Wanted = Literal["any", "word", "list", "several"]


class Subjects:
    """`was_named` says whether the latest subjects stood in the sentence itself."""

    def __init__(self, sentence: Sentence, scope: Scope, topic: Sequence[Term]) -> None:
        self._sentence, self._scope, self._names, self._samples = sentence, scope, scope.names, scope.samples
        self._topic = list(topic)
        self.latest: list[Term] = []
        self.used: set[str] = set()  # The formulas that have been subjects.
        self.was_named = True

    def of(
        self, text: str, phrase: re.Match[str], *, wants: Wanted = "any", options: Sequence[str] = ()
    ) -> list[Term]:
        """Raises NotUnderstood. `options` are the characters or words that the subject is said to have."""

        def suits(mark: str) -> bool:
            if wants == "word":
                return self._may_be_word(mark, options)
            return wants != "list" or bool(self._samples.positions[mark].lists)

        def are_enough(marks: list[str]) -> bool:
            is_lone = len(marks) == 1 and not self._samples.positions[marks[0]].lists
            return bool(marks) and not (wants == "several" and is_lone)

        is_of_a_noun = phrase[0].startswith(("no ", "each ", "every ")) and wants == "several"
        named = cue("subjects").findall(phrase[0]) if is_of_a_noun else self._groups_near(text, phrase)
        for written in named:
            terms = self._terms_in(written)
            terms = [one for one in terms if (marks := self._scope.marks([one])) and all(map(suits, marks))]
            if are_enough(self._scope.marks(terms)):
                self.used.update(written)
                self.latest, self.was_named = terms, True
                return terms
        self.was_named = False
        before = text[: phrase.end() + 20]
        is_foreign = cue("foreign").search(text, 0, phrase.start()) and not self._introduced_here()
        if is_foreign or not (options or cue("pointer").search(before)):
            raise NotUnderstood
        wants = "list" if is_of_a_noun else wants
        for marks in self._candidates(before, wants):
            marks = self._of_its_type([mark for mark in marks if suits(mark)], before, wants)
            if are_enough(marks):
                return [*map(unnamed, marks)]
        raise NotUnderstood

    def called(self, text: str, noun: re.Match[str]) -> list[Term]:
        """The names that a noun applies to, as in "a string s" or "s is a string"."""
        match = cue("names_after").match(text, noun.end()) or cue("names_that_are").search(
            text[: noun.start()]
        )
        return self._terms_in(match["x"]) if match and not cue("plural").match(text, match.end("x")) else []

    def unnamed_words(self) -> list[Term]:
        marks = list(self._samples.positions)
        return [
            *map(unnamed, self._of_its_type([one for one in marks if self._may_be_word(one, ())], "", "word"))
        ]

    def unnamed_numbers(self) -> list[Term]:
        """The one list of numbers, for "the sum of the prices"."""
        listed = [mark for mark, position in self._samples.positions.items() if position.lists]
        numbers = [mark for mark in listed if self._samples.is_number(mark)]
        return [*map(unnamed, numbers)] if len(numbers) == 1 else []

    def letter_of(self, mark: str) -> str:
        return next((one.letter for one in self._names.declared if one.mark == mark), "")

    def _terms_in(self, written: str) -> list[Term]:
        chains = [self._sentence.formulas[char] for char in written if char in self._sentence.formulas]
        return [one for chain in chains for one in collapsed(chain.terms)]

    def _groups_near(self, text: str, phrase: re.Match[str]) -> list[str]:
        """The names that an adjective stands before, and then those before the phrase, the nearest first."""
        groups = []
        following = cue("names_after").match(text, phrase.end())
        if (
            following
            and not re.match(r"(?:is|are|be)\b", phrase[0])
            and not cue("plural").match(text, following.end())
        ):
            groups.append(following["x"])
        if inside := cue("names_within").match(text, phrase.end()):
            groups.append(inside["x"])
        for match in reversed(list(cue("subjects").finditer(text, 0, phrase.start()))):
            between = text[match.end() : phrase.start()]
            is_aside = ")" in between.partition("(")[0]
            if not is_aside and not (cue("foreign").search(between) and "—" not in between):
                is_count = cue("plural").match(text, match.end()) or text[: match.start()].endswith("length ")
                groups.append(re.sub(f"{QUANTITY}$", "", match[0]) if is_count else match[0])
        return groups

    def _introduced_here(self) -> list[str]:
        return [one.mark for one in self._names.declared if one.sentence == self._sentence.number]

    def _candidates(self, text: str, wants: Wanted) -> list[list[str]]:
        """The marks that a sentence without names may be about, the likeliest first."""
        positions = self._samples.positions
        declared = [one for one in self._names.declared if one.mark != self._samples.counter]
        listed = [one.mark for one in declared if positions[one.mark].lists]
        if (
            wants == "any"
            and cue("every_value").search(text)
            and (self._sentence.part != "input" or "input" in text)
        ):
            return [[one.mark for one in declared]]
        if self._sentence.part != "input":
            if wants == "word":
                return [[one.mark for one in declared]]
            return [listed] if len({positions[mark].holder for mark in listed}) == 1 else []
        earlier = sorted(
            {one.sentence for one in declared if one.sentence <= self._sentence.number}, reverse=True
        )
        lines = [[one.mark for one in declared if one.sentence == number] for number in earlier]
        if wants == "several":
            lines = [[mark for mark in line if mark in listed] or line for line in lines]
        return [
            *lines[: bool(self._introduced_here())],
            self._scope.marks(self._topic),
            *lines[: None if wants == "word" else 2],
        ]

    def _of_its_type(self, marks: list[str], text: str, wants: Wanted) -> list[str]:
        numbers = [mark for mark in marks if self._samples.is_number(mark)]
        words = [mark for mark in marks if mark not in numbers]
        if wants == "word" and not words:  # Of numbers, only the longest can be strings of digits.
            lengths = {mark: max(map(len, self._samples.tokens(mark)), default=0) for mark in marks}
            return [mark for mark in marks if 2 * lengths[mark] > max(lengths.values()) + 1]
        if wants == "word" or cue("words").search(text):
            return words
        return numbers if cue("numbers").search(text) else marks

    def _may_be_word(self, mark: str, options: Sequence[str]) -> bool:
        if not self._samples.is_number(mark):
            return True
        characters = set(b"".join(self._samples.tokens(mark)).decode())
        return mark not in self._samples.sizes and characters <= set("".join(options) or "0123456789")
