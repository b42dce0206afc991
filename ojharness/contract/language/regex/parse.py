"""A regular expression as a tree, by way of the parser that `re` itself uses."""

import math
import re
import warnings
from functools import lru_cache
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from ojharness.contract.language.regex.shapes import Letter, Shape, chain, either, loop

MAX_PATTERN = 500
MAX_WORD = 10**7

_MAX_CLASS = 4096
_VISIBLE = "".join(map(chr, range(33, 127)))  # What `.`, `\w` and `[^a]` choose from.
_CATEGORIES = {"DIGIT": r"\d", "NOT_DIGIT": r"\D", "WORD": r"\w", "NOT_WORD": r"\W", "NOT_SPACE": r"\S"}
_NO_SPACES = "a pattern is for one word, so it cannot hold a space"
_NO_FLAGS = "flags such as (?i) are not supported; write [a-zA-Z]"
# Escapes and classes are matched only to be passed over.
_BRACES = re.compile(r"\\N\{[^}]*\}|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|(\{[^{}\\\[]*\})")
_REPEAT = re.compile(r"\{([0-9]+|[0-9]*,[0-9]*)\}")
_UNSUPPORTED = {
    "AT": r"it must match in full, so leave out ^, $ and \b",
    "ASSERT": "looking ahead or behind is not supported",
    "ASSERT_NOT": "looking ahead or behind is not supported",
    "GROUPREF": "a reference to a group is not supported",
}


class BadPattern(Exception):
    """Why a regular expression cannot serve as a domain."""


@lru_cache(maxsize=64)
def shape_of(pattern: str) -> Shape:
    if len(pattern) > MAX_PATTERN:
        raise BadPattern(f"it is longer than the limit of {MAX_PATTERN} characters")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # Such as for [[:alpha:]], which Python reads in its own way.
            parsed = _parser.parse(pattern)
        if parsed.state.flags != re.UNICODE:
            raise BadPattern(_NO_FLAGS)
        _refuse_false_repeats(pattern)
        nodes = list(parsed)
        # These two anchors say nothing new, but are written from habit.
        start = nodes[:1] == [(_parser.AT, _parser.AT_BEGINNING)]
        stop = len(nodes) - (nodes[-1:] == [(_parser.AT, _parser.AT_END)])
        return _chain(nodes[start:stop])
    except (re.error, OverflowError, Warning) as error:
        raise BadPattern(str(error)) from None
    except RecursionError:
        raise BadPattern("it is nested too deeply") from None


def _refuse_false_repeats(pattern: str) -> None:
    """`re` takes `{n}` or `{1,1e5}` for plain characters, which is hardly ever meant."""
    for braces in filter(None, _BRACES.findall(pattern)):
        if not _REPEAT.fullmatch(braces):
            raise BadPattern(
                f"{braces} is not a repeat, which takes plain digits, as in {{1,100}}; "
                "bound a length by a name with a rule such as len(s) <= n, or write \\{ for a brace"
            )


def _chain(nodes: Any) -> Shape:
    return chain([_shape(str(kind), value) for kind, value in nodes])


def _shape(kind: str, value: Any) -> Shape:
    match kind:
        case "LITERAL":
            return _letter([(kind, value)])
        case "NOT_LITERAL":
            return _letter([("NEGATE", None), ("LITERAL", value)])
        case "ANY":
            return _letter([("NEGATE", None)])
        case "IN":
            return _letter([(str(member), detail) for member, detail in value])
        case "BRANCH":
            return either(list(map(_chain, value[1])))
        case "SUBPATTERN":
            _, flags_on, flags_off, body = value
            if flags_on or flags_off:
                raise BadPattern(_NO_FLAGS)
            return _chain(body)
        case "MAX_REPEAT" | "MIN_REPEAT":
            least, most, body = value
            shape = loop(_chain(body), least, math.inf if most == _parser.MAXREPEAT else most)
            if max(least, shape.shortest) > MAX_WORD or MAX_WORD < shape.longest < math.inf:
                raise BadPattern(f"its words are longer than the limit of {MAX_WORD:,} characters")
            return shape
    raise BadPattern(_UNSUPPORTED.get(kind, "only characters, classes, groups, | and repeats are supported"))


def _letter(members: list[tuple[str, Any]]) -> Letter:
    chars: set[str] = set()
    for kind, value in members:
        if kind == "CATEGORY":
            category = _CATEGORIES.get(str(value).removeprefix("CATEGORY_"))
            chars.update(re.findall(category, _VISIBLE) if category else " ")
        elif kind != "NEGATE":
            first, last = value if kind == "RANGE" else (value, value)
            if len(chars) + last - first >= _MAX_CLASS:
                raise BadPattern(f"a class has more characters than the limit of {_MAX_CLASS:,}")
            chars.update(map(chr, range(first, last + 1)))
    if members[0][0] == "NEGATE":
        chars = set(_VISIBLE) - chars
    text = "".join(sorted(chars))
    if " " in text:
        raise BadPattern(_NO_SPACES)
    if not text or not text.isprintable():
        raise BadPattern("only printable characters can be declared")
    return Letter(1, 1, text)
