"""Tests that name or link to the same files. Subtasks share tests so, and one run serves them all."""

import os
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import astuple, replace

from ojharness.base.blobs import Blob
from ojharness.model import Test
from ojharness.suites.run.jobs import TestOutcome

_NOTHING = Blob.of(b"")


class Twins:
    """Which tests of a suite are judged exactly alike."""

    def __init__(self, tests: Sequence[Test]) -> None:
        self._tests = tests
        self._families: dict[int, list[int]] = {}
        uses = Counter(test.input.path for test in tests)
        paths = {path for path, count in uses.items() if path and (count > 1 or os.path.islink(path))}
        shared = (test for test in tests if test.input.path in paths)
        by_likeness: dict[object, list[int]] = {_likeness(test): [] for test in shared}
        for index, test in enumerate(tests) if by_likeness else ():
            if test.input.path and (family := by_likeness.get(_likeness(test))) is not None:
                family.append(index)
                self._families[index] = family

    def first_of_each(self) -> list[Test]:
        """The tests in their order, less each that has an earlier twin."""
        return [
            test for index, test in enumerate(self._tests) if self._families.get(index, [index])[0] == index
        ]

    def sharing(self, index: int, outcome: TestOutcome) -> list[int]:
        """The other tests that have the same outcome. A checker's score depends on what a test is worth."""
        points = self._tests[index].points
        return [
            other
            for other in self._families.get(index, ())
            if other != index and (outcome.score is None or self._tests[other].points == points)
        ]


def _likeness(test: Test) -> object:
    files = [
        blob and (os.path.realpath(blob.path) if blob.path else blob) for blob in (test.input, test.answer)
    ]
    standing = {"name": "", "advisory": False, "is_sample": False, "subtask": "", "validator_args": ()}
    rest = replace(test, input=_NOTHING, answer=None, points=None, reject_points=0.0, **standing)
    return *files, *astuple(rest)
