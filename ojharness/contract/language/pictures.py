"""Lines with lists in brackets or with commas, such as `nums = [2,7], target = 9`.

Such a line is several plain items of a layout, one for each value and list. Only their `Picture`s say that
they share a line and how it is punctuated, so the tools that work on cases treat them as any others.
Exported validators carry a copy of `cut_line` and `join_line`, and have the pictures as plain tuples.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

PUNCTUATION = ',[]="'  # A value without quotes holds none of these.


class Picture(NamedTuple):
    """How one value or list is written on its line."""

    before: str = ""  # The fixed text in front of it.
    after: str | None = None  # The fixed text that ends the line. None if another item follows there.
    separators: tuple[str, ...] = ()  # One for a list, and a second for the rows of a list of lists.
    quoted: tuple[bool, ...] = (False,)  # Whether its values are in double quotes, or each field of a row.
    is_bare: bool = False  # Whether it is a list without brackets.
    measures: str = ""  # "length" or "width" for a count that is not written, but is that of the next list.


def cut_line(line: str, pictures: Sequence[tuple[Any, ...]]) -> list[Any]:
    """Cut a line into a word, a list of words or a list of those for each picture. Raises ValueError.

    Spaces beside punctuation do not matter. The width of a list without rows is None.
    """
    split = re.compile(r'"[^"]*"|[^\s,\[\]="]+|\S', re.ASCII).findall
    is_value = {False: re.compile(r'[^,\[\]="]+').fullmatch, True: re.compile(r'"[^\s"]+"').fullmatch}
    tokens = ["", *reversed(split(line))]  # The next one is last, and "" is the end of the line.

    def refusal(wanted: str) -> ValueError:
        found = repr(tokens[-1][:40]) if tokens[-1] else "the end of the line"
        return ValueError(f"expected {wanted}, found {found}")

    def skip(fixed: Sequence[str]) -> None:
        for token in fixed:
            if tokens[-1] != token:
                raise refusal(repr(token) if token else "the end of the line")
            tokens.pop()

    def word(is_quoted: bool) -> str:
        if not is_value[is_quoted](tokens[-1]):
            raise refusal("one word in double quotes" if is_quoted else "a value")
        return tokens.pop().strip('"')

    def elements(depth: int, quoted: Sequence[bool], is_bare: bool) -> list[Any]:
        found: list[Any] = []
        skip("" if is_bare else "[")
        while tokens[-1] != ("" if is_bare else "]"):
            if found and tokens[-1] != ",":
                raise refusal("','" if is_bare else "',' or ']'")
            skip("," if found else "")
            found.append(elements(1, quoted, False) if depth > 1 else word(quoted[len(found) % len(quoted)]))
        skip("" if is_bare else "]")
        return found

    values: list[Any] = []
    counts: list[str] = []
    for before, after, separators, quoted, is_bare, measures in pictures:
        if measures:
            counts.append(measures)
            continue
        skip(split(before))
        value = elements(len(separators), quoted, is_bare) if separators else word(quoted[0])
        sizes = {"length": str(len(value)), "width": str(len(value[0])) if value else None}
        values += [*(sizes[count] for count in counts), value]
        counts = []
        skip(split(after or ""))
    skip([""])
    return values


def join_line(values: Sequence[Any], pictures: Sequence[tuple[Any, ...]]) -> str:
    """The line that `cut_line` cuts into these values, with the spaces that the pictures have."""

    def text(value: Any, separators: Sequence[str], quoted: Sequence[bool]) -> str:
        if len(separators) > 1:
            value = [f"[{text(row, separators[1:], quoted)}]" for row in value]
        elif any(quoted):
            value = [f'"{word}"' if quoted[at % len(quoted)] else word for at, word in enumerate(value)]
        return separators[0].join(value)

    line = ""
    for at, (before, after, separators, quoted, is_bare, measures) in enumerate(pictures):
        if not measures:
            inner = text(values[at], separators, quoted) if separators else text([values[at]], [""], quoted)
            line += before + (f"[{inner}]" if separators and not is_bare else inner) + (after or "")
    return line


def declaration(picture: Picture, names: Sequence[str], count: str | None = None, rows: str = "") -> str:
    """Print one item of a line as a spec declares it.

    `names` are those of its values, and `count` is that of their array if they form one, or "" if it has
    none. `rows` is the heading of a list of lists, such as `edges[m]`.
    """
    if picture.measures:
        return ""
    words = [
        f'"{name}"' if is_quoted else name for name, is_quoted in zip(names, picture.quoted, strict=True)
    ]
    if count is not None:
        words = [f"{words[0]}[{count}]" if count else words[0], "..."]
    text = picture.separators[-1].join(words) if picture.separators else words[0]
    if picture.separators and not picture.is_bare:
        text = f"[{text}]"
    if rows:
        text = f"[{rows.removesuffix('[]')}:{text}{picture.separators[0]}...]"
    before, after = (
        re.sub(r"[^\s,=]+", r"'\g<0>'", fixed) for fixed in (picture.before, picture.after or "")
    )
    return before + text + after
