"""Finds a statement's time limit, memory limit and file names, by their labels."""

import re
from itertools import pairwise
from typing import NamedTuple

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import clip
from ojharness.model import MIB

_LONGEST_LINE = 90
_NUMBER = r"\d{1,9}(?:[.,]\d{1,3})?"
_C = r"(?<![a-z])c(?: ?/ ?c)?\+\+"
_LANGUAGE = re.compile(rf"(?i){_C}|\b(java|python|pypy|other languages)|其[他它]语言")
_CELL_BORDER = re.compile(r" ; |\t+| *\| *")
_TABLE_RULE = re.compile(r"[-+|:=\s]*")
_FILE = r"(?im)^(?:{})(?: file)?:?\s*`?([\w-]{{1,40}}\.(?:txt|in|out))`?$"


class _Kind(NamedTuple):
    """How statements word one kind of limit."""

    name: str
    label: str
    units: dict[str, float]  # The longer spellings come first.
    least: float
    most: float

    def labelled(self) -> str:
        """A label opens a line or has a colon, so that a story's "time limit of 5 seconds" is none."""
        label = rf"(?:{self.label})(?: per test(?: case)?| на тест)?"
        return rf"(?im)(?:^\W{{0,3}}{label}(?: ?:)?|{label} ?:)[\s$`*]*"

    def amount(self) -> str:
        """The groups are the number, and one for each unit."""
        units = "|".join(f"({spelling})" for spelling in self.units)
        return rf"({_NUMBER})[\s$]*(?:{units})(?![a-z])"

    def stated(self) -> str:
        """Of "1 s ~ 3 s" the last counts, and of "2000/1000 MS (Java/Others)". Of languages, C++."""
        lesser = r"[\d.]+ ?[a-z]{0,2} ?[~/] ?"
        for_c = rf"[^\n]{{0,40}}?{_C}(?:[/,、] ?[a-z]+)* ?[-:]? ?"
        return rf"{self.labelled()}(?:{lesser}|{for_c})??{self.amount()}"


_TIME = _Kind(
    "time",
    r"(?:cpu |execution )?time ?limit|実行時間制限|時間制限|时间限制|時間限制|시간 제한"
    r"|ограничение по времени|limite de temps",
    {r"ms|milli\w*|毫秒|ミリ秒|мс": 0.001, r"sec\w*|s|秒|초|сек\w*|с": 1.0},
    0.05,
    300,
)
_MEMORY = _Kind(
    "memory",
    r"memory ?limit|メモリ(?:使用量)?制限|(?:内存|空间)限制|記憶體限制|메모리 제한|ограничение по памяти"
    r"|limite de mémoire",
    {
        r"ki?b|kilobytes?|k|килобайт\w*|кб": 1024,
        r"mi?b|m(?:ega|ebi)bytes?|mo|m|мегабайт\w*|мб": MIB,
        r"gi?b|gigabytes?|g|гигабайт\w*|гб": 1024 * MIB,
    },
    MIB,
    64 * 1024 * MIB,
)
_NEXT_LIMIT = re.compile(rf"(?i)\n|{_TIME.label}|{_MEMORY.label}")
_LABEL_CELL = re.compile(rf"(?i)\W*({_TIME.label}|{_MEMORY.label})(?: per test)? ?(?:[(\[](\w+)[)\]])?\W*")


def limits_in(text: str, diagnostics: Diagnostics) -> tuple[float | None, int | None]:
    """The seconds and the bytes. A note tells of a limit that is not understood, or is given by language."""
    text = "\n".join([*_from_tables(text), text])
    seconds, size = _limit(_TIME, text, diagnostics), _limit(_MEMORY, text, diagnostics)
    return seconds, None if size is None else int(size)


def files_in(text: str) -> tuple[str, str]:
    """The files that stand for standard input and output, where a header names them."""
    reads, writes = (re.search(_FILE.format(label), text) for label in ("input|ввод", "output|вывод"))
    return reads[1] if reads else "", writes[1] if writes else ""


def is_about_limits(line: str) -> bool:
    """Whether a line says nothing but a limit, and so is no part of the statement's text."""
    if len(line) > _LONGEST_LINE or "\n" in line:
        return False
    rest = re.sub(_TIME.stated(), "", re.sub(_MEMORY.stated(), "", line))
    return rest != line and not re.search(r"[\d≤<=]", rest)


def _from_tables(text: str) -> list[str]:
    """A line for each label in a table, with the value that is beside it or under it."""
    lines = (line.strip(" |") for line in text.split("\n") if not _TABLE_RULE.fullmatch(line))
    rows = [_CELL_BORDER.split(line) for line in lines]
    found = []
    for row, below in pairwise([*rows, []]):
        for at, cell in enumerate(row if len(row) > 1 else ()):
            values = [one for one in row[at + 1 : at + 2] + below[at : at + 1] if re.search(r"\d", one)]
            if values and (label := _LABEL_CELL.fullmatch(cell)):
                found.append(f"{label[1]}: {values[0]} {label[2] or ''}")
    return found


def _limit(kind: _Kind, text: str, diagnostics: Diagnostics) -> float | None:
    stated = re.search(kind.stated(), text)
    amount = _amount(stated, kind) if stated else None
    advice = f"pass --{kind.name}-limit"
    if stated and amount:
        line = stated[0] + _NEXT_LIMIT.split(text[stated.end() :], maxsplit=1)[0]
        if _LANGUAGE.search(line) and len(re.findall(f"(?i){kind.amount()}", line)) > 1:
            diagnostics.note(f'"{_quoted(line)}" depends on the language; for another than C++, {advice}')
    elif unread := re.search(rf"{kind.labelled()}(?!of\b)[^\n\d]{{0,24}}\d.*", text):
        diagnostics.note(f'"{_quoted(unread[0])}" was not understood; {advice}')
    return amount


def _quoted(line: str) -> str:
    return clip(" ".join(line.split()), _LONGEST_LINE)


def _amount(match: re.Match[str], kind: _Kind) -> float | None:
    number, *units = match.groups()
    factor = next(factor for factor, unit in zip(kind.units.values(), units, strict=True) if unit)
    amount = float(re.sub(r",(?=\d{3})", "", number).replace(",", ".")) * factor
    return amount if kind.least <= amount <= kind.most else None
