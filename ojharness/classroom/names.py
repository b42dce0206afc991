"""People's names, as two systems may spell them."""

import itertools
import re
import unicodedata

# Accents, and the vowel points of Hebrew and Arabic. The marks of other scripts are letters of the name.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u0655\u200c\u200d]")
_WITHOUT_STROKES = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_MOST_WORDS = 12


def as_typed(name: str) -> str:
    """A file's name, which an ASCII locale hands over as escaped bytes."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


def words_of(text: str) -> list[str]:
    """Without case or accents."""
    letters = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", as_typed(text).casefold()))
    kept = (char if unicodedata.category(char)[0] in "LNM" else " " for char in letters)
    return "".join(kept).translate(_WITHOUT_STROKES).split()


def name_key(name: str) -> str:
    return "".join(words_of(name))


def name_keys(name: str) -> list[str]:
    """Run together, as Canvas writes it, and starting from any word, so that either name may come first."""
    words = words_of(name)[:_MOST_WORDS]
    return ["".join(words[start:] + words[:start]) for start in range(len(words))]


def short_forms(name: str, fewest_words: int) -> set[str]:
    """Some of its words, run together in any order, as `doejane` is of Jane Marie Doe."""
    words = words_of(name)[:6]
    return {"".join(some) for size in range(fewest_words, 5) for some in itertools.permutations(words, size)}


def is_garbled_form(saved: str, name: str) -> bool:
    """Whether it is the name as a spreadsheet saves it, with `?` for each letter that its encoding lacks."""
    pairs = zip(saved, name, strict=False)
    return len(saved) == len(name) and all(a == b or (a == "?" and not b.isascii()) for a, b in pairs)


def letters_of(name: str) -> list[str]:
    """With their accents."""
    return sorted(filter(str.isalnum, unicodedata.normalize("NFC", as_typed(name)).casefold()))
