"""The counterexamples that earlier searches found for a problem. They are kept in the cache."""

import contextlib

from msgspec import Struct

from ojharness.base.blobs import fingerprint
from ojharness.base.store import Store
from ojharness.model import Problem, Source
from ojharness.search.counterexample import Counterexample
from ojharness.search.right_solutions import texts_of
from ojharness.search.tuning import TUNING

_KEY = "counterexamples"


class Earlier(Struct, frozen=True):
    """An input that has broken some program."""

    data: bytes
    program: str  # A fingerprint of that program's text.
    generated: bytes | None = None  # What the user's generator made, if `data` was shrunk from that.


class History:
    """Those of one problem and one choice of inputs, the oldest first."""

    def __init__(self, problem: Problem, choice: object, *, is_ignored: bool = False) -> None:
        """`choice` stands for the user's generators and pins. One that `is_ignored` is only added to."""
        self._scope = fingerprint("history", problem.id, problem.folders, choice)
        with contextlib.closing(Store(self._scope)) as store:
            self._entries = store.get(_KEY, list[Earlier]) or []
        self._known = [] if is_ignored else self._entries

    @property
    def last(self) -> bytes | None:
        return self._known[-1].data if self._known else None

    def to_try(self, submission: Source, *, repeats: bool) -> tuple[list[Earlier], list[Earlier]]:
        """Those to try before a search and those to try after it, each with the latest first.

        A search that `repeats` by its seed begins with just what the first search of this very text had.
        """
        programs = [one.program for one in self._known]
        text = _text_of(submission)
        cut = programs.index(text) if repeats and text in programs else len(programs)
        return self._known[:cut][::-1], self._known[cut:][::-1]

    def add(self, submission: Source, found: Counterexample) -> None:
        """Of long inputs only the latest is kept, since each takes long to try."""
        data, generated = found.evidence.input, found.original if found.is_generated else None
        new = Earlier(data, _text_of(submission), generated)
        if _size_of(new) > TUNING.largest_earlier or self._entries[-1:] == [new]:
            return
        kept = [one for one in self._entries if _size_of(one) <= TUNING.large_bytes]
        self._entries = [*kept, new][-TUNING.earlier_kept :]
        with contextlib.closing(Store(self._scope)) as store:
            store.put([(_KEY, self._entries)])


def _text_of(program: Source) -> str:
    return fingerprint(texts_of(program))


def _size_of(one: Earlier) -> int:
    return len(one.data) + len(one.generated or b"")
