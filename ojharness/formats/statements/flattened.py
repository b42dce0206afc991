"""Restores the exponents and subscripts of copied text, in which 10^5 has become "105" and a_i "ai"."""

import re

from ojharness.formats.statements.pieces import Piece

_SHOWS_POWERS = re.compile(r"\d\}? ?(\^|\*\*) ?[-−{(]*\d|\b\de\d|\\le")
_SHOWS_SUBSCRIPTS = re.compile(r"\b[A-Za-z]_[{\w]|\b[A-Za-z]\[i\]")
_WHOLE = r"(?<![0-9A-Za-z])(?<!\d[.,])"
_END = r"(?![0-9A-Za-z]|[.,]\d{3}|\.\d| ?%)"
_POWER = re.compile(rf"{_WHOLE}10([3-9]|1[0-8]){_END}")
_POWER_AS_BOUND = re.compile(rf"((?:[≤≦⩽<⋅·×]|<=) ?)10(2|100|[125]0{{3,6}}){_END}")
_SMALL_POWER = re.compile(rf"{_WHOLE}10 ?[-−–] ?(1?\d){_END}")
_ABOUT_ERRORS = re.compile(r"(?i)error|precis|accura|toleran|differ|誤差|误差|精度|погрешн|erreur")

_NOT_IN_WORD = r"(?<![A-Za-z0-9_\\'’\xc0-\u024f])"
_WORD_END = r"(?![A-Za-z0-9_'’\xc0-\u024f])"
_RELATION = "[≤≦⩽<>≥≧=≠]"
_ELLIPSIS = r"(?:…|⋯|\.\.)"


def unflattened(pieces: list[Piece]) -> list[Piece]:
    """A text that has exponents or subscripts of its own has lost none."""
    text = "\n".join(piece.text for piece in pieces)
    has_powers = _SHOWS_POWERS.search(text)
    letters = "" if _SHOWS_SUBSCRIPTS.search(text) else _indexed_letters(text)
    mended = []
    for piece in pieces:
        text = piece.text
        if piece.kind != "heading":
            text = _with_subscripts(text, letters, is_block=piece.kind == "block") if letters else text
            text = text if has_powers else _with_powers(text)
        mended.append(piece._replace(text=text))
    return mended


def _with_powers(text: str) -> str:
    if _ABOUT_ERRORS.search(text):
        text = _SMALL_POWER.sub(r"10^{-\1}", text)
    return _POWER_AS_BOUND.sub(r"\g<1>10^{\2}", _POWER.sub(r"10^{\1}", text))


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
