"""Restores the exponents and subscripts of copied text, in which 10^5 has become "105" and a_i "ai"."""

import re

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import FLAT_EXPONENT
from ojharness.problems.formats.statements.pieces import Piece

_SHOWS_POWERS = re.compile(r"\d\}? ?(\^|\*\*) ?[-−{(]*\d|\b\de\d|\\le")
_SHOWS_SUBSCRIPTS = re.compile(r"\b[A-Za-z]_[{\w]|\b[A-Za-z]\[i\]")
_WHOLE = r"(?<![0-9A-Za-z])(?<!\d[.,])"
_END = r"(?![0-9A-Za-z]|[.,]\d{3}|\.\d| ?%)"
_POWER = re.compile(rf"{_WHOLE}10(?:(?P<usual>{FLAT_EXPONENT})|2|100|[125]0{{3,6}}){_END}")
# A person who types a statement has none of these, and writes exponents out.
_OF_A_COPY = re.compile(r"[≤≦⩽≥≧⩾×⋅·−]")
_AFTER_BOUND = re.compile(r"(?:[≤≦⩽<⋅·×]|<=) ?$")
_AFTER_FACTOR = re.compile(r"(?<![\w.])\d(?:\.\d)? ?[×⋅·*x] ?$")
_OF_A_PRIME = re.compile(r" ?\+ ?[79](?!\d)")
_LOWER_BOUND = re.compile(
    r"(?<![\w.,−-])(\d{2,9})(?: ?(?:[≤≦⩽]|<=?) ?[^≤≦⩽<>;()]{1,20}(?:[≤≦⩽]|<=?)| and| to| ?\.\.) ?$"
)
_UPPER_BOUND = re.compile(r" ?(?:[≤≦⩽]|<=?) ?[^≤≦⩽<>;()]{1,20}(?:[≤≦⩽]|<=?) ?(\d{3,4})(?![\d,.]?\d| ?[×⋅·*])")
_CONTEXT = 40  # The characters before a number that bear on it.
_MOST_NOTED = 3
_SMALL_POWER = re.compile(rf"{_WHOLE}10 ?[-−–] ?(1?\d){_END}")
_ABOUT_ERRORS = re.compile(r"(?i)error|precis|accura|toleran|differ|誤差|误差|精度|погрешн|erreur")

_NOT_IN_WORD = r"(?<![A-Za-z0-9_\\'’\xc0-\u024f])"
_WORD_END = r"(?![A-Za-z0-9_'’\xc0-\u024f])"
_RELATION = "[≤≦⩽<>≥≧=≠]"
_ELLIPSIS = r"(?:…|⋯|\.\.)"


def unflattened(pieces: list[Piece], diagnostics: Diagnostics) -> list[Piece]:
    """A text that has exponents or subscripts of its own has lost none. Notes say how numbers were read."""
    text = "\n".join(piece.text for piece in pieces)
    has_powers = _SHOWS_POWERS.search(text)
    powers = _Powers(is_copy=bool(_OF_A_COPY.search(text)))
    letters = "" if _SHOWS_SUBSCRIPTS.search(text) else _indexed_letters(text)
    mended = []
    for piece in pieces:
        text = piece.text
        if piece.kind != "heading":
            text = _with_subscripts(text, letters, is_block=piece.kind == "block") if letters else text
            is_data = piece.kind == "block" and not re.search("[≤≦⩽<]", text)
            text = text if has_powers or is_data else powers.restore(text)
        mended.append(piece._replace(text=text))
    powers.report(diagnostics)
    return mended


class _Powers:
    """Restores the powers of ten in one text, and remembers its guesses."""

    def __init__(self, *, is_copy: bool) -> None:
        self._is_copy = is_copy
        self._restored: dict[str, str] = {}
        self._left: list[str] = []  # Bounds that may have been powers.

    def restore(self, text: str) -> str:
        if _ABOUT_ERRORS.search(text):
            text = _SMALL_POWER.sub(lambda number: self._power(number[0], f"-{number[1]}"), text)
        return _POWER.sub(self._read, text)

    def report(self, diagnostics: Diagnostics) -> None:
        if readings := [*self._restored.items()][:_MOST_NOTED]:
            listed = ", ".join(f"{flat} as 10^{power}" for flat, power in readings)
            diagnostics.note(f"its exponents seem lost, so {listed.replace(' as ', ' is read as ', 1)}")
        if self._left:
            diagnostics.note(
                f"{self._left[0]} is read as it stands; write 10^{self._left[0][2:]} if that is meant"
            )

    def _read(self, number: re.Match[str]) -> str:
        before = number.string[max(number.start() - _CONTEXT, 0) : number.start()]
        after = number.string[number.end() : number.end() + _CONTEXT]
        is_bound = bool(_AFTER_BOUND.search(before))
        if not (number["usual"] or is_bound):
            return number[0]
        is_plain = before.endswith(("<=", "<= ")) or _is_near_its_other_bound(int(number[0]), before, after)
        is_marked = _AFTER_FACTOR.search(before) or (number[0] == "109" and _OF_A_PRIME.match(after))
        if is_marked or (self._is_copy and not is_plain):
            return self._power(number[0], number[0][2:])
        if is_bound and number["usual"]:
            self._left.append(number[0])
        return number[0]

    def _power(self, flat: str, exponent: str) -> str:
        self._restored[flat] = exponent
        return f"10^{{{exponent}}}"


def _is_near_its_other_bound(number: int, before: str, after: str) -> bool:
    """As 108 is in "95 ≤ t ≤ 108", and 105 in "105 ≤ t ≤ 120". Both ends of "103 ≤ t ≤ 105" are powers."""
    if lower := _LOWER_BOUND.search(before):
        return not _POWER.fullmatch(lower[1]) and number / 2 < int(lower[1]) <= number
    upper = _UPPER_BOUND.match(after)
    return upper is not None and not _POWER.fullmatch(upper[1])


def _indexed_letters(text: str) -> str:
    """The letters that name lists. In French or Swedish, "si" and "vi" are words unless they are compared."""
    has_short_words = not re.search(r"\bthe\b|[\u3040-\u9fff]", text)
    indices = "1|11" if has_short_words else "i|j|ij|1|11"
    patterns = (
        rf"{_NOT_IN_WORD}([A-Za-z])(?:{indices}){_WORD_END}",
        rf"{_NOT_IN_WORD}([A-Za-z])[ij] ?(?:{_RELATION}|,[ij])",
        rf"{_RELATION} ?([A-Za-z])[ij]{_WORD_END}",
    )
    return "".join(sorted({letter for pattern in patterns for letter in re.findall(pattern, text)}))


def _with_subscripts(text: str, letters: str, *, is_block: bool) -> str:
    """A letter such as n is taken for an index only where "an" or "in" cannot be a word."""
    base, count = rf"{_NOT_IN_WORD}([{letters}])", r"2?[A-Za-z](?:[-−+]\d)?"
    if is_block:  # The cells of a grid's row stand side by side, as in "c1,1c1,2".
        return re.sub(rf"{base}(?![a-z]{{2}})([A-Za-z0-9]+(?:[-−+,][A-Za-z0-9]+)*)", _in_a_row, text)
    # Next to the same list's item, "ai+1" is the next item. Elsewhere it is a sum.
    text = re.sub(rf"{base}(i[-−+]1)(?= ?{_RELATION} ?\1i{_WORD_END})", _subscripted, text)
    text = re.sub(rf"{base}i( ?{_RELATION} ?)\1(i[-−+]1){_WORD_END}", r"\1_i\2\1_{\3}", text)
    text = re.sub(rf"{base}(i,j|ij|[i\d],\d|[ij]|\d{{1,2}}){_WORD_END}", _subscripted, text)
    for lead in (rf"{_ELLIPSIS} ?(?:[,+]|{_RELATION})? ?\|?", rf"{_RELATION} ?"):
        text = re.sub(rf"({lead}){base}({count}){_WORD_END}", _after_lead, text)
    return re.sub(rf"{base}([nmkNMK])(?= ?{_RELATION})", _subscripted, text)


def _subscripted(match: re.Match[str]) -> str:
    return _spelt(match[1], match[2])


def _in_a_row(match: re.Match[str]) -> str:
    letter, indices = match[1], match[2].split(match[1])
    return "".join(_spelt(letter, index) for index in indices) if all(indices) else match[0]


def _after_lead(match: re.Match[str]) -> str:
    return match[1] + _spelt(match[2], match[3])


def _spelt(letter: str, index: str) -> str:
    return f"{letter}_{index}" if len(index) == 1 else f"{letter}_{{{index}}}"
