"""What a testlib checker or interactor said: its exit code, and the last verdict among its words."""

import re
from typing import Literal, NamedTuple

_PARTIAL = r"partially correct \((?P<percent>\d{1,9})\)"
_OWN_PREFIX = {
    0: r"^ok\b",
    1: r"wrong answer ?",
    2: r"(?=wrong output format)",
    3: r"(?=FAIL\b)",
    7: r"\bpoints (?:points_info=(?P<info>\S*)|(?P<points>(?:[-+.\d]|nan|inf)\S*))",
    8: r"(?=unexpected eof)",
}
_REJECTING = (1, 2, 4, 8)
_TESTSYS_BASE = 50  # Added to the exit code of _pc(n) under -DTESTSYS.
# An uncaught exception exits with 1 too, and is no judgement.
_CRASH = r'(?m)^Traceback \(most recent call last\)|^Exception in thread "|^Node\.js v'


class CheckerVerdict(NamedTuple):
    """What a checker or interactor said. `value` is the percentage of `partial`, or the text of `points`."""

    kind: Literal["accepted", "rejected", "partial", "points", "failed"]
    message: str
    value: str = ""


def read_statement(code: int, words: str) -> CheckerVerdict:
    """Anything may precede the verdict, and its message may quote the output. So the code must agree."""
    lines = words.splitlines()
    # Debugging output may lack its last line break. But a message may also mention points.
    has_points_line = code == 7 and any(re.match(_OWN_PREFIX[7], line) for line in lines)
    for index in reversed(range(len(lines))):
        if (found := _verdict_in(lines[index], code)) and not (has_points_line and found.start()):
            fields = found.groupdict()
            start = found.end() if code == 1 and not fields.get("percent") else found.start()
            message = "\n".join([lines[index][start:], *lines[index + 1 :]]).strip()
            if fields.get("percent"):
                return CheckerVerdict("partial", message, fields["percent"])
            if code == 7:
                return CheckerVerdict("points", message, fields["points"] or fields["info"])
            return CheckerVerdict(_kind_of(code, words), message)
    if found := re.search(rf"(?ms)^{_PARTIAL}.*", words):  # Not from testlib itself, which exits with n.
        return CheckerVerdict("partial", found[0].strip(), found["percent"])
    return CheckerVerdict(_kind_of(code, words), words.strip())


def _verdict_in(line: str, code: int) -> re.Match[str] | None:
    """The first, since any later one is part of its message."""
    found = [
        match
        for match in re.finditer(_PARTIAL, line)
        if code in (int(match["percent"]) % 256, (int(match["percent"]) + _TESTSYS_BASE) % 256)
    ]
    if code in _OWN_PREFIX and (own := re.search(_OWN_PREFIX[code], line)):
        found.append(own)
    return min(found, key=lambda match: match.start(), default=None)


def _kind_of(code: int, words: str) -> Literal["accepted", "rejected", "failed"]:
    if code == 0:
        return "accepted"
    return "rejected" if code in _REJECTING and not has_crashed(words) else "failed"


def has_crashed(words: str) -> bool:
    """Whether a program's standard error shows an uncaught exception."""
    return bool(re.search(_CRASH, words))
