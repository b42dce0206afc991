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
_NOUN_REACH = 20  # Characters after a phrase, in which its noun may stand.


class Subjects:
    """Finds the subjects of a sentence's phrases. `was_named` says whether it named the latest itself."""

    def __init__(self, sentence: Sentence, scope: Scope, topic: Sequence[Term]) -> None:
        self._sentence, self._scope, self._names, self._samples = sentence, scope, scope.names, scope.samples
        self._topic = list(topic)
        self.latest: list[Term] = []
        self.used: set[str] = set()  # The formulas that have been subjects.
        self.was_named = True

    def of(
        self, text: str, phrase: re.Match[str], *, wants: Wanted = "any", options: Sequence[str] = ()
    ) -> list[Term]:
        """The variables that a phrase is about. Raises NotUnderstood.

        `options` are the characters or words that the subject is said to have.
        """

        def suits(slot: str) -> bool:
            if wants == "word":
                return self._may_be_word(slot, options)
            return wants != "list" or bool(self._samples.positions[slot].lists)

        def are_enough(slots: list[str]) -> bool:
            is_lone = len(slots) == 1 and not self._samples.positions[slots[0]].lists
            return bool(slots) and not (wants == "several" and is_lone)

        is_of_a_noun = phrase[0].startswith(("no ", "each ", "every ")) and wants == "several"
        named = cue("subjects").findall(phrase[0]) if is_of_a_noun else self._groups_near(text, phrase)
        for written in named:
            terms = self._terms_in(written)
            terms = [one for one in terms if (slots := self._scope.slots([one])) and all(map(suits, slots))]
            if are_enough(self._scope.slots(terms)):
                self.used.update(written)
                self.latest, self.was_named = terms, True
                return terms
        self.was_named = False
        before = text[: phrase.end() + _NOUN_REACH]
        is_foreign = cue("foreign").search(text, 0, phrase.start()) and not self._introduced_here()
        if is_foreign or not (options or cue("pointer").search(before)):
            raise NotUnderstood
        wants = "list" if is_of_a_noun else wants
        for slots in self._candidates(before, wants):
            slots = self._of_its_type([slot for slot in slots if suits(slot)], before, wants)
            if are_enough(slots):
                return [*map(unnamed, slots)]
        raise NotUnderstood

    def called(self, text: str, noun: re.Match[str]) -> list[Term]:
        """The names that a noun applies to, as in "a string s" or "s is a string"."""
        match = cue("names_after").match(text, noun.end()) or cue("names_that_are").search(
            text[: noun.start()]
        )
        return self._terms_in(match["x"]) if match and not cue("plural").match(text, match.end("x")) else []

    def unnamed_words(self) -> list[Term]:
        """The values that could be words, for "the length of the string"."""
        slots = [one for one in self._samples.positions if self._may_be_word(one, ())]
        return [unnamed(slot) for slot in self._of_its_type(slots, "", "word")]

    def unnamed_numbers(self) -> list[Term]:
        """The one list of numbers, for "the sum of the prices"."""
        listed = [slot for slot, position in self._samples.positions.items() if position.lists]
        numbers = [slot for slot in listed if self._samples.is_number(slot)]
        return [*map(unnamed, numbers)] if len(numbers) == 1 else []

    def letter_of(self, slot: str) -> str:
        return next((one.letter for one in self._names.declared if one.slot == slot), "")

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
        return [one.slot for one in self._names.declared if one.sentence == self._sentence.number]

    def _candidates(self, text: str, wants: Wanted) -> list[list[str]]:
        """The slots that a sentence without names may be about, the likeliest first."""
        positions = self._samples.positions
        declared = [one for one in self._names.declared if one.slot != self._samples.counter]
        listed = [one.slot for one in declared if positions[one.slot].lists]
        if (
            wants == "any"
            and cue("every_value").search(text)
            and (self._sentence.part != "input" or "input" in text)
        ):
            return [[one.slot for one in declared]]
        if self._sentence.part != "input":
            if wants == "word":
                return [[one.slot for one in declared]]
            return [listed] if len({positions[slot].holder for slot in listed}) == 1 else []
        earlier = sorted(
            {one.sentence for one in declared if one.sentence <= self._sentence.number}, reverse=True
        )
        lines = [[one.slot for one in declared if one.sentence == number] for number in earlier]
        if wants == "several":
            lines = [[slot for slot in line if slot in listed] or line for line in lines]
        own = lines[:1] if self._introduced_here() else []
        recent = lines if wants == "word" else lines[:2]
        return [*own, self._scope.slots(self._topic), *recent]

    def _of_its_type(self, slots: list[str], text: str, wants: Wanted) -> list[str]:
        """Keep the slots of the type that the text speaks of: words, numbers, or either."""
        numbers = [slot for slot in slots if self._samples.is_number(slot)]
        words = [slot for slot in slots if slot not in numbers]
        if wants == "word" and not words:  # Of numbers, only the longest can be strings of digits.
            lengths = {slot: max(map(len, self._samples.tokens(slot)), default=0) for slot in slots}
            return [slot for slot in slots if 2 * lengths[slot] > max(lengths.values()) + 1]
        if wants == "word" or cue("words").search(text):
            return words
        return numbers if cue("numbers").search(text) else slots

    def _may_be_word(self, slot: str, options: Sequence[str]) -> bool:
        if not self._samples.is_number(slot):
            return True
        characters = set(b"".join(self._samples.tokens(slot)).decode())
        return slot not in self._samples.sizes and characters <= set("".join(options) or "0123456789")
