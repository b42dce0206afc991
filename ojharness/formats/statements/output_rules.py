"""What a statement allows in an output: a tolerance, any letter case, or a choice among answers."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ojharness.formats.statements import output_phrases as phrases
from ojharness.model import Part, Prose, Tolerance

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!i\.e\.)(?<!e\.g\.)\s+|(?<=。)|(?<=[^\x00-\x7f]\.)")
_MARKUP = re.compile(r"\\(?:text|math)\w*|\\[,;! ]|[${}`]")
_SMALL_NUMBER = re.compile(
    r"(?:(?P<factor>\d(?:\.\d+)?) ?(?:\\times|\\cdot|[×·⋅*]) ?)?10 ?\^? ?\(? ?- ?(?P<power>\d{1,2})(?!\d)"
    r"|(?<![0-9a-z.])(?P<plain>\d(?:\.\d+)? ?e ?- ?\d{1,2}|0?\.0*[1-9]\d*)"
)
_LONGEST_SENTENCE = 1000  # Some phrases take more than linear time to look for.
_LARGEST_ERROR = 0.1
_DIGITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


class OutputRules(NamedTuple):
    """How a statement wants outputs judged."""

    tolerance: Tolerance | None = None
    ignores_case: bool = False
    free_choice: str = ""  # The sentence by which an output that differs from the answer may be right.
    is_interactive: bool = False


def output_rules(prose: Prose) -> OutputRules:
    of_output = _sentences(prose, "output")
    elsewhere = _sentences(prose, "story", "notes", "constraints", "scoring")
    on_errors = [one for one in of_output + elsewhere if _says(phrases.ERROR_ALLOWED, one)]
    tolerance = _stated_error(on_errors, of_output) or _stated_digits(of_output)
    # An error may be allowed in words that give no number, as when the formula is a picture.
    choices = [] if tolerance else [one for one in of_output if _says(phrases.SURELY_AN_ERROR, one)]
    choices += [one for one in of_output if _offers_choice(one, phrases.ANY_ANSWER + phrases.ANY_IN_OUTPUT)]
    choices += [one for one in elsewhere if _offers_choice(one, phrases.ANY_ANSWER)]
    whole = " ".join(of_output)
    if _says(phrases.LIST_OF_MOVES, whole) and not _says(phrases.SINGLED_OUT, " ".join([whole, *elsewhere])):
        choices.append(whole)
    if tolerance is None:
        choices += [one for one in of_output + elsewhere if _offers_choice(one, phrases.ANOTHER_ANSWER)]
    has_protocol = any(passage.part == "interaction" for passage in prose.passages)
    return OutputRules(
        tolerance,
        any(_says(phrases.ANY_CASE + phrases.ANY_CASE_IN_OUTPUT, one) for one in of_output)
        or any(_says(phrases.ANY_CASE, one) for one in elsewhere),
        choices[0] if choices else "",
        has_protocol
        or any(_says(phrases.INTERACTIVE, one) for one in _sentences(prose, "input") + of_output + elsewhere),
    )


def allows_any_answer(text: str) -> bool:
    """For a statement's source, whose parts are not known."""
    return any(_offers_choice(one, phrases.ANY_ANSWER) for one in _SENTENCE_END.split(" ".join(text.split())))


def _sentences(prose: Prose, *parts: Part) -> list[str]:
    texts = (one.text for one in prose.passages if one.part in parts and one.kind != "block")
    return [sentence for text in texts for sentence in _SENTENCE_END.split(text) if sentence]


@lru_cache(maxsize=512)
def _plain(sentence: str) -> str:
    return re.sub("[−–]", "-", _MARKUP.sub("", sentence[:_LONGEST_SENTENCE])).lower()


def _says(wordings: Iterable[str], sentence: str) -> bool:
    return re.search("|".join(wordings), _plain(sentence)) is not None


def _offers_choice(sentence: str, wordings: Iterable[str]) -> bool:
    return _says(wordings, sentence) and not _says(phrases.NO_CHOICE, sentence)


def _stated_error(sentences: list[str], of_output: list[str]) -> Tolerance | None:
    """An error whose kind is not stated may be of either."""
    for sentence in sentences:
        words = _plain(sentence)
        if sentence not in of_output and not _says(phrases.ABOUT_THE_ANSWER, sentence):
            continue
        if errors := [
            error for error in map(_value, _SMALL_NUMBER.finditer(words)) if 0 < error <= _LARGEST_ERROR
        ]:
            is_absolute, is_relative = _says(phrases.ABSOLUTE, sentence), _says(phrases.RELATIVE, sentence)
            return Tolerance(
                errors[0] if is_absolute or not is_relative else None,
                errors[0] if is_relative or not is_absolute else None,
            )
    return None


def _value(number: re.Match[str]) -> float:
    return float((number["plain"] or f"{number['factor'] or 1}e-{number['power']}").replace(" ", ""))


def _stated_digits(sentences: list[str]) -> Tolerance | None:
    for sentence in sentences:
        words = _plain(sentence)
        for count, word in enumerate(_DIGITS, 1):
            words = re.sub(rf"\b{word}\b", str(count), words)
        match = re.search("|".join(phrases.CORRECT_DIGITS), words)
        if match and (digits := int(match[match.lastindex or 0])) and not _says(phrases.ROUNDED, sentence):
            return Tolerance(absolute=float(f"1e-{digits}"))
    return None
