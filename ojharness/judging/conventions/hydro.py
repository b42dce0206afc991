"""Reading the checkers of Hydro's `checker_type`s. Only full marks are AC, and points are rounded down."""

import math
import re

from ojharness.base.text import clip
from ojharness.judging.conventions.reply import Reply
from ojharness.judging.rulings import Ruling
from ojharness.judging.scores import as_number, read_score

_REJECTIONS = ("wrong answer", "wrong output format", "unexpected eof")
_SHARE = re.compile(r"partially correct \((?P<partial>[^)]*)\)|points (?P<points>\S*)")
_OVERRIDE = re.compile(r"\s*(status|score)\(([0-9]{1,9})\)")
_ACCEPTED_STATUS = 1
_KATTIS_ACCEPT, _KATTIS_REJECT = 42, 43


def by_exit_code(reply: Reply) -> Ruling:
    """HUSTOJ's and QDUOJ's: 0 accepts."""
    reply.require_exit()
    return reply.all_or_nothing(reply.code == 0, reply.printed)


def by_score_file(reply: Reply) -> Ruling:
    """Lemon's, which writes the points and a message into two files."""
    reply.require_exit(0)
    points = math.floor(read_score(reply.file("score") or "0", reply.culprit))
    return reply.award(points == reply.worth, points, reply.file("message"))


def by_percentage(reply: Reply) -> Ruling:
    """SYZOJ's, which prints a number from 0 to 100."""
    reply.require_exit(0)
    percent = read_score(reply.printed.strip() or "0", reply.culprit)
    return reply.award(percent == 100, math.floor(percent * reply.worth / 100), reply.stderr)


def by_kattis_codes(reply: Reply) -> Ruling:
    """An accepted output has full marks. Only a rejected one has those of score.txt."""
    reply.require_exit(_KATTIS_ACCEPT, _KATTIS_REJECT)
    message = reply.file("feedback_dir/teammessage.txt") or reply.file("feedback_dir/judgemessage.txt")
    if reply.code == _KATTIS_ACCEPT:
        return reply.all_or_nothing(True, message)
    return reply.award(False, as_number(reply.file("feedback_dir/score.txt")) or 0, message)


def by_testlib_words(reply: Reply) -> Ruling:
    """Only the start of standard error counts, and never the exit code. A number over 1 is a percentage."""
    reply.require_exit()
    words, is_accepted, points = reply.stderr, False, 0.0
    if re.match(r"ok\b", words):
        is_accepted, points, message = True, reply.worth, words
    elif words.startswith(_REJECTIONS):
        message = words.removeprefix("wrong answer")
    elif found := _SHARE.match(words):
        share = read_score(found["partial"] or found["points"] or "0", reply.culprit)
        share = share / 100 if share > 1 else share
        is_accepted, points = share == 1 and bool(found["points"]), math.floor(reply.worth * share)
        message = words[found.end() :] if found["partial"] else words
    else:
        said = f"'{clip(words.strip(), 200)}'" if words.strip() else "nothing"
        raise reply.fault(f"said {said}, and Hydro looks for a verdict such as `ok` or `wrong answer` first")
    for name, value in _overrides(message):
        if name == "score":
            points = value
        else:
            is_accepted = value == _ACCEPTED_STATUS
    is_plain = is_accepted and points == reply.worth
    return reply.award(is_accepted, points, "" if is_plain else message)


def _overrides(message: str) -> list[tuple[str, int]]:
    """The `score(N)` and `status(N)` that open a line of the message. Only the first such line counts."""
    for line in message.split("\n"):
        found, at = [], 0
        while match := _OVERRIDE.match(line, at):
            found.append((match[1], int(match[2])))
            at = match.end()
        if found:
            return found
    return []
