"""What BAPCtools asks for where outputs are only compared: a program that vouches for the answers."""

import hashlib

from ojharness.problems.formats.kattis.writer_target import PackageFiles

_PROGRAM = """\
#!/usr/bin/env python3
# Rejects an answer that is not the one exported for its input, as after a change of line ends.
# It knows nothing of a test that was added later, and accepts any answer to that.
import hashlib
import sys

KNOWN = {{
{known}
}}


def digest(data):
    return hashlib.sha256(data).hexdigest()[:16]


with open(sys.argv[1], "rb") as file:
    answers = KNOWN.get(digest(file.read()))
if answers and digest(sys.stdin.buffer.read()) not in answers:
    print("this is not the answer that was exported", file=sys.stderr)
    sys.exit(43)
sys.exit(42)
"""


class AnswerValidator:
    """Checksums, by those of the inputs. Equal inputs may have answers that differ within a tolerance."""

    def __init__(self) -> None:
        self._known: dict[str, set[str]] = {}

    def add(self, data: bytes, answer: bytes) -> None:
        given, expected = (hashlib.sha256(text).hexdigest()[:16] for text in (data, answer))
        self._known.setdefault(given, set()).add(expected)

    def files(self) -> PackageFiles:
        known = "\n".join(f"    {given!r}: {sorted(answers)!r}," for given, answers in self._known.items())
        return {"answer_validators/unchanged.py": _PROGRAM.format(known=known).encode()}
