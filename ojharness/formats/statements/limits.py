"""Finds a statement's time limit, memory limit and file names, by their labels."""

import re

from ojharness.model import MIB

_TIME_LABEL = (
    r"(?:cpu |execution )?time ?limit|実行時間制限|時間制限|时间限制|時間限制|시간 제한"
    r"|ограничение по времени|limite de temps"
)
_MEMORY_LABEL = (
    r"memory ?limit|メモリ(?:使用量)?制限|(?:内存|空间)限制|記憶體限制|메모리 제한|ограничение по памяти"
    r"|limite de mémoire"
)
# The longer spellings come first.
_SECONDS = {r"ms|milli\w*|毫秒|ミリ秒|мс": 0.001, r"sec\w*|s|秒|초|сек\w*|с": 1.0}
_BYTES = {
    r"ki?b|kilobytes?|k|килобайт\w*|кб": 1024,
    r"mi?b|m(?:ega|ebi)bytes?|mo|m|мегабайт\w*|мб": MIB,
    r"gi?b|gigabytes?|g|гигабайт\w*|гб": 1024 * MIB,
}
_PLAUSIBLE_SECONDS, _PLAUSIBLE_BYTES = (0.05, 300), (MIB, 64 * 1024 * MIB)
_LONGEST_LINE = 90


def _limit(label: str, units: list[str]) -> re.Pattern[str]:
    """A label opens a line or has a colon, so that a story's "time limit of 5 seconds" is none."""
    label = rf"(?:{label})(?: per test| на тест)?"
    # Of "1 s ~ 3 s" the last counts. Of "2000/1000 MS (Java/Others)" too.
    lesser = r"(?:[\d.]+ ?[a-z]{0,2} ?[~/] ?)?"
    unit = "|".join(f"({spelling})" for spelling in units)
    return re.compile(
        rf"(?im)(?:^\W{{0,3}}{label}|{label} ?:)[\s$`]*{lesser}"
        rf"(\d{{1,9}}(?:[.,]\d{{1,3}})?)[\s$]*(?:{unit})(?![a-z])"
    )


_TIME, _MEMORY = _limit(_TIME_LABEL, [*_SECONDS]), _limit(_MEMORY_LABEL, [*_BYTES])
_FILE = r"(?im)^(?:{})(?: file)?:?\s*`?([\w-]{{1,40}}\.(?:txt|in|out))`?$"


def time_limit_in(text: str) -> float | None:
    return _amount(_TIME.search(text), [*_SECONDS.values()], *_PLAUSIBLE_SECONDS)


def memory_limit_in(text: str) -> int | None:
    amount = _amount(_MEMORY.search(text), [*_BYTES.values()], *_PLAUSIBLE_BYTES)
    return None if amount is None else int(amount)


def files_in(text: str) -> tuple[str, str]:
    """The files that stand for standard input and output, where a header names them."""
    reads, writes = (re.search(_FILE.format(label), text) for label in ("input|ввод", "output|вывод"))
    return reads[1] if reads else "", writes[1] if writes else ""


def is_about_limits(line: str) -> bool:
    """Whether a line says nothing but a limit, and so is no part of the statement's text."""
    if len(line) > _LONGEST_LINE or "\n" in line:
        return False
    rest = _TIME.sub("", _MEMORY.sub("", line))
    return rest != line and not re.search(r"[\d≤<=]", rest)


def _amount(match: re.Match[str] | None, factors: list[float], least: float, most: float) -> float | None:
    if match is None:
        return None
    number, *units = match.groups()
    factor = next(factor for factor, unit in zip(factors, units, strict=True) if unit)
    amount = float(re.sub(r",(?=\d{3})", "", number).replace(",", ".")) * factor
    return amount if least <= amount <= most else None
