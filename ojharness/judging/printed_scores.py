"""Finding the score among the words of a scorer: a checker that prints a number and exits with 0."""

import re

_NUMBER = r"""
    (?P<number> [-+]? (?: \d{1,3}(?:,\d{3})+ (?:\.\d+)? | (?:\d+(?:\.\d+)?|\.\d+) (?:e[-+]?\d+)?
                        | nan | inf(?:inity)? ) )
"""
_LABELLED = rf"\b (?:score|points|cost) (?: [ ]*[=:][ ]* | [ ]is[ ] | [ ]+ ) {_NUMBER} (?![.,]?\w)"
_FLAGS = re.IGNORECASE | re.VERBOSE | re.ASCII
_OPENING = r"^ (?:ok[ ])? (?:final[ ]|total[ ])?"


def printed_score(words: str, *, is_expected: bool = False) -> str | None:
    """The number in the last line of the likeliest form, such as `Score = 5`, or a last line of `5`.

    `ok 5`, `points 5` and `cost 5` count only where a score `is_expected`, since they may echo an answer.
    A score after other words counts only if there is no second, which could be the jury's.
    """
    if not (lines := [line.strip() for line in words.strip().splitlines()]):
        return None
    forms = [
        (rf"{_OPENING} (?=score) {_LABELLED} $", lines),
        (rf"^ (?:ok[ ])? {_NUMBER} $" if is_expected else rf"^ {_NUMBER} $", lines[-1:]),
        (rf"{_OPENING} (?=score) {_LABELLED}", lines),
    ]
    if is_expected:
        forms.append((rf"{_OPENING} {_LABELLED}", lines))
    for form, candidates in forms:
        for line in reversed(candidates):
            if found := re.search(form, line, _FLAGS):
                return found["number"].replace(",", "")
    for form in (rf"(?=score) {_LABELLED}", *[_LABELLED] * is_expected):
        if numbers := {number.replace(",", "") for number in re.findall(form, words, _FLAGS)}:
            return numbers.pop() if len(numbers) == 1 else None
    return None
