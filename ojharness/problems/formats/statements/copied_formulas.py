"""Undoes what a browser's Copy does to formulas that KaTeX or MathJax drew: broken lines and repeats.

KaTeX puts each subscript and exponent on a line of its own. MathJax ends a line after each formula. Both may
give a formula a second time, as MathML with a line for each symbol, or as TeX.
"""

import re
import unicodedata
from itertools import accumulate
from typing import NamedTuple

_BELOW = "\n\u200b\n"  # KaTeX ends whatever reaches below the line with a zero-width space.
_CELL = r"([^\n\u200b]{0,39}[^\s\u200b])"
_SUBSCRIPT = re.compile(rf"(?<=\S) \n{_CELL}{_BELOW} ?")
_TRIMMED_SUBSCRIPT = re.compile(rf"(?<=\w)\n{_CELL}{_BELOW} ?")  # An editor has cut the spaces off the lines.
_STACK = re.compile(rf"(?:(?<=\S)(?P<on_base> )| +|(?<=\n))\n?{_CELL}\n{_CELL}{_BELOW} ?")
_EXPONENT = re.compile(rf"(?<=\S) \n{_CELL}\n ")
_TRIMMED_EXPONENT = re.compile(r"(?m)([≤<×⋅−] ?(?:10|2)|[a-z] 10)\n(−?\d{1,3})\n ?")
_TRIMMED_BREAK = re.compile(r"(?:(?<= [a-z]{2})|(?<=[a-z]{3}))\n(?=[\w−|])")
_STRUCK_EQUALS = re.compile("( ?\n)?\ue020 ?\n?=")
_BEFORE_FORMULA = re.compile(r"(?<=[ (\[（、，])\n(?!\n)|(?<=[\u3040-\u9fff])\n(?=[A-Za-z0-9])")
_AFTER_FORMULA = re.compile(r"(?<=\S)\n(?= \S|[).,;:—](?:\s|$)|[).,]+ |\)|-?(?:th|st|nd)\b)")
_SYMBOL = re.compile(r"\S{1,12}|[\xa0\u2000-\u200a\u205f]+")
_MOST_SYMBOLS = 120

_START = re.compile(r"(?<![A-Za-z0-9\\])[^\s,.:;]")
_TEX_TOKEN = re.compile(r"(?P<spacing>\\[,;! ]|[ {}^_~])|\\(?P<command>[a-zA-Z]+)|\\?(?P<char>.)")
_STYLE = re.compile(r"math\w+|text\w*|left|right|[bB]igg?[lr]?|operatorname|[dt]?frac|limits|rm|bf|it|q?quad")
_ALIKE = str.maketrans("−∣∗′", "-|*'")
_LONGEST_FORMULA = 80


class Damage(NamedTuple):
    """What the copy of a page has done to its formulas."""

    has_mathml: bool
    breaks_before: bool
    breaks_after: bool


def damage_in(text: str) -> Damage:
    lines = text.split("\n")
    has_mathml = any(
        line in ("≤", "<") or (len(line) == 1 and unicodedata.name(line, "").startswith("MATHEMATICAL"))
        for line in lines
        if len(line) == 1
    ) and any(mathml_end(lines, at) for at in range(len(lines)))
    is_padded = ". \n" in text  # Then a space at the end of a line tells nothing.
    is_katex = _BELOW in text or bool(
        re.search(r"10 \n−?\d+\n |[a-z] \n[A-Za-z][ ,.]", text) and not is_padded
    )
    return Damage(has_mathml, has_mathml or is_katex, not is_katex and len(_AFTER_FORMULA.findall(text)) >= 3)


def with_whole_lines(text: str, damage: Damage) -> str:
    text = _STRUCK_EQUALS.sub("≠", text) + "\n"
    if damage.has_mathml:
        text = _without_mathml(text)
    if damage.breaks_before:
        text = _BEFORE_FORMULA.sub("", _with_scripts(text))
    return _AFTER_FORMULA.sub("", text) if damage.breaks_after else text


def _with_scripts(text: str) -> str:
    """The innermost come first, since only they are single lines."""
    is_trimmed = " \n" not in text
    if is_trimmed:
        text = _TRIMMED_BREAK.sub(" ", text)
    for _ in range(3):
        text = (_TRIMMED_SUBSCRIPT if is_trimmed else _SUBSCRIPT).sub(r"_{\1}", text)
        text = _TRIMMED_EXPONENT.sub(r"\1^{\2}", text) if is_trimmed else _EXPONENT.sub(r"^{\1}", text)
    return _STACK.sub(_unstacked, text)


def _unstacked(match: re.Match[str]) -> str:
    lower, upper = match[2], match[3]
    is_script = match["on_base"] and re.search(
        r"(?<![A-Za-z])[A-Za-z∑∏]$", match.string[: match.start()][-2:]
    )
    return f"_{{{lower}}}^{{{upper}}}" if is_script else rf" \frac{{{upper}}}{{{lower}}}"


def _without_mathml(text: str) -> str:
    lines, kept, at = text.split("\n"), [], 0
    while at < len(lines):
        end = mathml_end(lines, at)
        if end is None:
            kept.append(lines[at])
            at += 1
            continue
        left, at = len(_symbols("".join(lines[at:end]))), end
        while left > 0:
            kept.append(lines[at])
            left -= len(_symbols(lines[at]))
            at += 1
    return "\n".join(kept)


def mathml_end(lines: list[str], start: int) -> int | None:
    """Where the lines from `start` end, if they are one symbol each and what follows repeats them."""
    end = start
    while end < min(len(lines), start + _MOST_SYMBOLS) and _SYMBOL.fullmatch(lines[end]):
        end += 1
    if end == start:
        return None
    flat = [_symbols(line) for line in lines[start : end + 3 * (end - start) + 1]]
    text = "".join(flat)
    sizes = list(enumerate(accumulate(map(len, flat[: end - start])), start + 1))
    exact = [stop for stop, size in sizes if size and text[:size] == text[size : 2 * size]]
    # A fraction's halves come in the other order when it is drawn.
    mixed = (stop for stop, size in sizes if size and sorted(text[:size]) == sorted(text[size : 2 * size]))
    return exact[-1] if exact else next(mixed, None)


def _symbols(text: str) -> str:
    return re.sub(r"[\s\u200b\u2061-\u2064]", "", unicodedata.normalize("NFKC", text))


def without_repeats(lines: list[str]) -> list[str]:
    """Gives each formula once, if the text repeats its formulas: "nn", or "n≤105n \\le 10^5"."""
    repeats = [_repeats_in(line) for line in lines]
    formulas = {tex for found in repeats for _, _, tex in found}
    letters = [tex for tex in formulas if len(tex) == 1 and tex.isalpha()]
    if len(letters) < 3 and not any(re.search(r"\w ?([≤<≥]|\\le)", tex) for tex in formulas):
        return lines
    mended = []
    for line, found in zip(lines, repeats, strict=True):
        for start, end, tex in reversed(found):
            line = line[:start] + (f"${tex}$" if re.search(r"[\\^_]", tex) else tex) + line[end:]
        mended.append(line)
    return mended


def _repeats_in(line: str) -> list[tuple[int, int, str]]:
    """The start and end of each repeated formula, with its best spelling."""
    found: list[tuple[int, int, str]] = []
    for start in (match.start() for match in _START.finditer(line)):
        if found and start < found[-1][1]:
            continue
        word = line[start : start + _LONGEST_FORMULA].split(" ", 1)[0]
        is_thrice = len(word) >= 3 and word[0] * 3 == word[:3] and word[0].isalpha()
        for size in range(len(word) - 1, 0, -1):
            drawn, middle = word[:size], start + size
            if word[size].translate(_ALIKE) not in (drawn[0].translate(_ALIKE), "\\", "{"):
                continue
            if (tex_end := _end_of_tex(line, middle, drawn)) is None:
                continue
            tex = line[middle:tex_end]
            has_third = line.startswith(drawn, tex_end) and (tex != drawn or is_thrice or len(drawn) > 1)
            end = tex_end + size * has_third
            if _may_be_formula(drawn) and not re.match("[A-Za-z0-9]", line[end : end + 1]):
                found.append((start, end, tex))
                break
    return found


def _may_be_formula(drawn: str) -> bool:
    """Not "murmur", nor a run of dots."""
    is_word = drawn.isalpha() and (len(drawn) > 2 or not drawn.isascii())
    return not is_word and bool(re.search(r"[A-Za-z0-9…⋯⋮]", drawn))


def _end_of_tex(line: str, at: int, drawn: str) -> int | None:
    """Where the TeX that starts at `at` ends, if `drawn` is how it looks. A command may be any one symbol."""
    left, depth = drawn.translate(_ALIKE), 0
    while left or depth > 0:
        token = _TEX_TOKEN.match(line, at)
        if token is None:
            return None
        at, command = token.end(), token["command"]
        depth += (token[0] == "{") - (token[0] == "}")
        if token["spacing"] or (command and _STYLE.fullmatch(command)):
            continue
        spelling = command or token["char"].translate(_ALIKE)
        if left.startswith(spelling):
            left = left[len(spelling) :]
        elif command and left and not (left[0].isascii() and left[0].isalnum()):
            left = left[1:]
        else:
            return None
    return at
