"""The characters and the choices that a sentence lists, as in "consists of lowercase letters and `?`"."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ojharness.inference.sources.statement.formulas import ELLIPSIS
from ojharness.inference.sources.statement.phrases import ALPHABETS, cue
from ojharness.inference.sources.statement.sentences import LITERAL, Sentence
from ojharness.inference.terms import Word


class Listed(NamedTuple):
    """What a sentence lists, and the text that is left without it."""

    options: tuple[str, ...]
    is_class: bool  # Whether words such as "lowercase letters" gave some of them.
    first: re.Match[str]
    rest: str


def listed_in(sentence: Sentence, text: str, *, has_digits: bool) -> Listed | None:
    """Find the characters or words that a piece of a sentence lists. None if there are none.

    `has_digits` says that a bare 0 or 1 here is a character.
    """
    options: list[str] = []
    matches: list[re.Match[str]] = []

    def take(members: Iterable[str], match: re.Match[str]) -> str:
        options.extend(members)
        matches.append(match)
        return " " * len(match[0])

    def spellings(written: str) -> list[str]:
        return [one.text if isinstance(one, Word) else str(one) for one in sentence.terms_in(written)]

    def take_range(match: re.Match[str]) -> str:
        first, *_, last = spellings(match[0])
        are_characters = re.search(LITERAL, match[0]) or (
            has_digits and re.search(r"digits? $", text[: match.start()])
        )
        are_single = len(first) == 1 and len(last) == 1
        if are_characters and are_single and (first + last).isalnum() and first < last:
            return take(_from_to(first, last), match)
        return match[0]

    def take_digits(match: re.Match[str]) -> str:
        listed = spellings(match[0])
        return take(listed, match) if has_digits and all(len(one) == 1 for one in listed) else match[0]

    def take_literals(match: re.Match[str]) -> str:
        chain = sentence.formulas[match[0]]
        if ELLIPSIS not in chain.terms:
            return take(spellings(match[0]), match)
        ends = [one.text for one in chain.terms if isinstance(one, Word) and len(one.text) == 1]
        return take(_from_to(ends[0], ends[-1]), match) if ends else match[0]

    text = cue("character_range").sub(take_range, text)
    text = re.sub(LITERAL, take_literals, cue("listed_digits").sub(take_digits, text))
    spelled, before_classes = set(options), len(matches)
    for alphabet, sayings in ALPHABETS.items():
        members = re.sub(r"(\w)-(\w)", lambda ends: _from_to(ends[1], ends[2]), alphabet)
        # As in "digits from 1 to 9", or "lowercase letters `a` and `b`".
        is_narrowed = len(spelled & set(members)) > 1
        for match in (match for saying in sayings for match in saying.matches(text)):
            text = text[: match.start()] + take("" if is_narrowed else members, match) + text[match.end() :]
    if not options:
        return None
    first, rest = min(matches, key=lambda match: match.start()), cue("any_letters").sub("", text)
    return Listed(tuple(dict.fromkeys(options)), len(matches) > before_classes, first, rest)


def _from_to(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))
