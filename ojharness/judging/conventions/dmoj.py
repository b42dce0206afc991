"""Reading DMOJ's checkers and interactors. An output that is accepted may have only a part of the points."""

import json
import re
from itertools import pairwise

from ojharness.base.text import clip
from ojharness.judging.conventions.reply import Reply
from ojharness.judging.rulings import Ruling
from ojharness.judging.scores import as_number

_ACCEPT, _REJECT, _PRESENTATION, _PARTIAL = 0, 1, 2, 7


def by_exit_code(reply: Reply) -> Ruling:
    """The type `default`."""
    reply.require_exit(_ACCEPT, _REJECT)
    return reply.all_or_nothing(reply.code == _ACCEPT, reply.printed or reply.stderr)


def by_points(reply: Reply) -> Ruling:
    """The type `testlib`, whose partial score is a line such as `points 5`."""
    if reply.code != _PARTIAL:
        return _by_testlib_code(reply)
    found = _line_of(reply, r"points ([0-9]{1,15})", "points 5")
    return reply.award(True, int(found[1]), reply.printed)


def by_fraction(reply: Reply) -> Ruling:
    """The type `coci`, whose partial score is a line such as `partial 1/2`."""
    if reply.code != _PARTIAL:
        return _by_testlib_code(reply)
    found = _line_of(reply, r"partial ([0-9]{1,30})/(?!0+$)([0-9]{1,30})", "partial 1/2")
    if (share := int(found[1]) / int(found[2])) > 1:
        raise reply.fault(f"gave more than all the points: {found[0]}")
    return reply.award(True, share * reply.worth, reply.printed)


def by_ratio(reply: Reply) -> Ruling:
    """The type `peg`: two lines in a row that are numbers give a share, whatever the exit code."""
    reply.require_exit(_ACCEPT, _REJECT)
    for earned, most in pairwise(map(as_number, reply.printed.split("\n"))):
        if earned and most and earned / most > 0:
            return reply.award(True, reply.worth * earned / most)
    return reply.all_or_nothing(reply.code == _ACCEPT)


def by_result_file(reply: Reply) -> Ruling:
    """What our driver for DMOJ's Python checkers and interactors writes down."""
    reply.require_exit(0)
    try:
        passed, points, message = json.loads(reply.file("result"))
        return reply.award(bool(passed), float(points), str(message))
    except (ValueError, TypeError):
        raise reply.fault("ended without a result") from None


def _by_testlib_code(reply: Reply) -> Ruling:
    reply.require_exit(_ACCEPT, _REJECT, _PRESENTATION)
    stock = "presentation error" if reply.code == _PRESENTATION else ""
    return reply.all_or_nothing(reply.code == _ACCEPT, reply.printed or reply.stderr or stock)


def _line_of(reply: Reply, pattern: str, example: str) -> re.Match[str]:
    if found := re.search(rf"(?m)^{pattern}$", reply.stderr):
        return found
    said = clip(reply.stderr.strip(), 200)
    raise reply.fault(f"exited with {_PARTIAL}, which needs a line such as `{example}`, and said '{said}'")
