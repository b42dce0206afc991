"""What a statement allows in an output: a tolerance, any letter case, or a choice among answers."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from ojharness.model import Part, Prose, Tolerance
from ojharness.problems.formats.statements import output_phrases as phrases

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!i\.e\.)(?<!e\.g\.)\s+|(?<=。)|(?<=[^\x00-\x7f]\.)")
_MARKUP = re.compile(r"\\(?:text|math)\w*|\\[,;! ]|[${}`]")
_PERCENT = r" ?(?:\\?%|per ?cent)"
_NUMBER = re.compile(
    rf"(?<![0-9a-z.^-])(?P<whole>[1-9]\d?(?:\.\d+)?){_PERCENT}"
    r"|(?:(?:(?P<factor>\d(?:\.\d+)?) ?(?:\\times|\\cdot|[×·⋅*]) ?)?10 ?\^? ?\(? ?- ?(?P<power>\d{1,2})(?!\d)"
    r"|(?<![0-9a-z.])(?P<plain>\d(?:\.\d+)? ?e ?- ?\d{1,2}|0?\.0*[1-9]\d*))"
    rf"(?P<percent>{_PERCENT})?"
)
_LONGEST_SENTENCE = 1000  # Some phrases take more than linear time to look for.
_LARGEST_ERROR = 0.1
# Of the last decimal place. Answer and output may each be rounded, but must not differ by a whole place.
_MOST_HUNDREDTHS = 99
_DIGITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


class OutputRules(NamedTuple):
    """How a statement wants outputs judged."""

    tolerance: Tolerance | None = None
    ignores_case: bool = False
    free_choice: str = ""  # The sentence by which an output that differs from the answer may be right.
    is_interactive: bool = False


class _Bound(NamedTuple):
    """An error that a sentence allows, with the kinds that it names."""

    error: float
    is_absolute: bool
    is_relative: bool


def output_rules(prose: Prose) -> OutputRules:
    of_output = _sentences(prose, "output")
    elsewhere = _sentences(prose, "story", "notes", "constraints", "scoring")
    on_errors = _about_errors(prose, of_output, elsewhere)
    tolerance = _stated_error(on_errors) or _stated_digits(of_output)
    # An error may be allowed in words that give no number, as when the formula is a picture.
    unmeasured = [] if tolerance else [one for one in on_errors if one in of_output]
    choices = [one for one in unmeasured if _says(phrases.SURELY_AN_ERROR, one)]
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


def _about_errors(prose: Prose, of_output: list[str], elsewhere: list[str]) -> list[str]:
    """The sentences that allow the output an error."""
    answers = "".join(answer for _, answer in prose.samples)
    are_whole = bool(answers) and not re.search(r"\d\.\d", answers)
    candidates = of_output + [one for one in elsewhere if _says(phrases.ABOUT_THE_ANSWER, one)]
    return [one for one in candidates if _allows_error(one, are_whole=are_whole)]


def _allows_error(sentence: str, *, are_whole: bool) -> bool:
    """Where the samples' answers `are_whole` numbers or words, it takes plainer words to allow one."""
    if not _says(phrases.ERROR_ALLOWED, sentence) or _says(phrases.NOT_AN_ALLOWANCE, sentence):
        return False
    if not are_whole:
        return True
    if _says(phrases.COUNTS_BY_ERROR, sentence):
        return False
    return _says(phrases.ABOUT_JUDGING, sentence) or not _says(phrases.INSTRUCTS, sentence)


def _stated_error(sentences: list[str]) -> Tolerance | None:
    """The first bound of each kind. An error whose kind is never stated may be of either."""
    bounds = [bound for sentence in sentences for bound in _bounds_in(sentence)]
    if not bounds:
        return None
    if not (bounds[0].is_absolute or bounds[0].is_relative):
        return Tolerance(bounds[0].error, bounds[0].error)
    return Tolerance(
        next((bound.error for bound in bounds if bound.is_absolute), None),
        next((bound.error for bound in bounds if bound.is_relative), None),
    )


def _bounds_in(sentence: str) -> list[_Bound]:
    """One bound, or two where the sentence gives each kind of error a number of its own."""
    words = _plain(sentence)
    absolute, relative = (re.search("|".join(kind), words) for kind in (phrases.ABSOLUTE, phrases.RELATIVE))
    # An absolute error in percent belongs to an answer in percent.
    has_shares = bool(relative or not absolute)
    errors = {number: _value(number, has_shares=has_shares) for number in _NUMBER.finditer(words)}
    numbers = [number for number, error in errors.items() if 0 < error <= _LARGEST_ERROR]
    if not numbers:
        return []
    if absolute and relative and len(numbers) > 1:
        first, second = numbers[:2]
        is_between = any(first.end() <= kind.start() < second.start() for kind in (absolute, relative))
        if is_between or "respectively" in words:
            leads = absolute.start() < relative.start()
            return [_Bound(errors[first], leads, not leads), _Bound(errors[second], not leads, leads)]
    is_share = has_shares and bool(numbers[0]["percent"] or numbers[0]["whole"])
    return [_Bound(errors[numbers[0]], bool(absolute), bool(relative) or is_share)]


def _value(number: re.Match[str], *, has_shares: bool) -> float:
    """With `has_shares`, a percentage is a share of one."""
    digits = number["plain"] or number["whole"] or f"{number['factor'] or 1}e-{number['power']}"
    value = Decimal(digits.replace(" ", ""))
    return float(value / 100 if has_shares and (number["percent"] or number["whole"]) else value)


def _stated_digits(sentences: list[str]) -> Tolerance | None:
    for sentence in sentences:
        words = _plain(sentence)
        for count, word in enumerate(_DIGITS, 1):
            words = re.sub(rf"\b{word}\b", str(count), words)
        match = re.search("|".join(phrases.CORRECT_DIGITS), words)
        if match and (digits := int(match[match.lastindex or 0])) and not _says(phrases.ROUNDED, sentence):
            return Tolerance(absolute=float(f"{_MOST_HUNDREDTHS}e-{digits + 2}"))
    return None
