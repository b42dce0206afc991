"""What the pattern of a word says: an alphabet and a length, a few choices, or a regular expression."""

import re
import warnings
from typing import NamedTuple

from ojharness.contract.language.regex.parse import MAX_PATTERN, BadPattern, shape_of
from ojharness.inference.facts import Choices, Letters, Pattern, Spelling
from ojharness.inference.sources.validator.script import UNKNOWN, Dialect
from ojharness.inference.terms import Call, Term, Word

_BLANK = "\0"  # It stands for a number that is not a constant, such as the n of `[01]{n}`.
_CLASS = r"\[\^?\]?(?:\\.|[^\]\\])*+\]|\\[^bBAZ0-9]|[^\\\[\](){}|*+?^$\0]"
_COUNT = r"[0-9]{1,9}|\0"
_REPEATED = re.compile(rf"({_CLASS})(?:([*+?])|\{{({_COUNT})(,({_COUNT})?)?\}})?", re.DOTALL)
_PLAIN = re.compile(r"(?:\\[^\w\s]|[^\\\[\](){}|*+?^$.\s\0])+")
_OPEN_ENDED = re.compile(r"\[\^|\\[WSD]|(?<!\\)\.(?![^\[]*\])")  # Each matches more than ASCII.
_ASCII = "".join(map(chr, range(32, 127)))
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "\n": "", "\\": "\\", '"': '"', "'": "'"}
_SHORTHANDS: dict[str, tuple[Term, Term]] = {"*": (0, UNKNOWN), "+": (1, UNKNOWN), "?": (0, 1)}


class WordForm(NamedTuple):
    """What is known of a word."""

    spelling: Spelling | None = None
    length: tuple[Term, Term] = (UNKNOWN, UNKNOWN)
    may_hold_space: bool = True
    may_hold_newline: bool = True


def unescaped(text: str) -> str:
    """The value of a string literal. An escape that is not known stays as it is."""

    def value(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 8)) if escape[1][0] in "01234567" else _ESCAPES.get(escape[1], escape[0])

    return re.sub(r"\\([0-7]{1,3}|.)", value, text, flags=re.DOTALL)


def is_one_character(regex: str) -> bool:
    return len(regex) <= MAX_PATTERN and bool(re.fullmatch(_CLASS, regex))


def word_form(pattern: Term, dialect: Dialect) -> WordForm:
    """Work out what a pattern says of a word. It is a `Word`, or the `text` of words and numbers."""
    parts = pattern.operands if isinstance(pattern, Call) and pattern.function == "text" else (pattern,)
    blanks: list[Term] = [part for part in parts if not isinstance(part, Word)]
    text = "".join(part.text if isinstance(part, Word) else _BLANK for part in parts)
    if not 0 < len(text) <= MAX_PATTERN or text.count(_BLANK) != len(blanks) or not text.isascii():
        return WordForm()
    if dialect in (Dialect.ALPHABET, Dialect.LITERAL) and blanks:
        return WordForm()
    if dialect is Dialect.ALPHABET:
        text = f"[{re.escape(text)}]*"
    elif dialect is Dialect.LITERAL:
        text = re.escape(text)
    elif dialect is Dialect.TESTLIB:
        text = _from_testlib(text)
    if not blanks and (options := _options(text)):
        return WordForm(Choices(options), may_hold_space=False, may_hold_newline=False)
    if (repeated := _REPEATED.fullmatch(text)) and _BLANK not in repeated[1]:
        return _repeated_class(repeated, blanks)
    if blanks or _OPEN_ENDED.search(text):
        return WordForm()
    try:
        shape_of(text)
    except BadPattern:
        return WordForm()
    return WordForm(Pattern(text), may_hold_space=False, may_hold_newline=False)


def _from_testlib(pattern: str) -> str:
    """Translate a testlib pattern. It drops plain spaces, and has no wildcards, anchors or classes."""

    def translate(piece: re.Match[str]) -> str:
        if piece[0] == " ":
            return ""
        return piece[0] if piece[0] == "[^" else re.escape(piece[0][-1])

    return re.sub(r"\\.|\[\^|[ .^$]", translate, pattern, flags=re.DOTALL)


def _options(regex: str) -> tuple[str, ...]:
    """The words of a pattern such as `YES|NO`."""
    inner = regex[1:-1] if regex.startswith("(") and regex.endswith(")") else regex
    options = re.split(r"(?<!\\)\|", inner)
    if not all(map(_PLAIN.fullmatch, options)):
        return ()
    return tuple(dict.fromkeys(re.sub(r"\\(.)", r"\1", option) for option in options))


def _repeated_class(repeated: re.Match[str], blanks: list[Term]) -> WordForm:
    """The form of a pattern that repeats one class of characters, such as `[a-z]{1,100}`."""
    characters, shorthand, least, comma, most = repeated.groups()
    try:
        with warnings.catch_warnings(action="error"):
            matches = re.compile(characters, re.DOTALL).fullmatch
    except (re.error, Warning):
        return WordForm()
    counts = [blanks.pop(0) if count == _BLANK else int(count) for count in (least, most) if count]
    length: tuple[Term, Term] = _SHORTHANDS.get(shorthand, (1, 1))
    if counts:
        length = counts[0], counts[-1] if most or not comma else UNKNOWN
    alphabet, has_space = "".join(filter(matches, _ASCII)), bool(matches(" "))
    is_closed = alphabet.strip() and not _OPEN_ENDED.search(characters) and not any(map(matches, "\t\r\n"))
    spelling = Letters.of(alphabet, is_text=has_space) if is_closed else None
    return WordForm(spelling, length, has_space, bool(matches("\n")))
