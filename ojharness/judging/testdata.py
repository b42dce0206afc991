"""Stored inputs and answers, however they were saved, as programs and checkers should see them."""

import codecs
import os
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ojharness.base.blobs import CHUNK, Blob
from ojharness.base.encodings import to_unix, wide_encoding, with_last_line_ended, without_end_mark
from ojharness.execution.streams import Output
from ojharness.model import Problem, Test

_NO_SAMPLE = re.compile(r"(?i:hidden|secret|private)|^[Ss]ample[dr](?![a-z])")


def input_of(problem: Problem, test: Test) -> bytes:
    if test.is_binary:
        return test.input.read()
    data = to_unix(test.input.read())
    if problem.kind == "dmoj":  # To it, every carriage return ends a line.
        data = data.replace(b"\r", b"\n")
    return with_last_line_ended(data) if problem.kind in ("native", "folder", "dmoj") else data


def answer_of(problem: Problem, test: Test) -> Output | None:
    if test.answer is None:
        return None
    if test.is_binary or problem.comparison_for(test).mode == "spaces":  # Every byte counts.
        return Output.collect(test.answer.chunks())
    if problem.kind == "dmoj":  # It treats both files alike.
        return Output(input_of(problem, replace(test, input=test.answer)))
    with test.answer.open() as stream:
        start = stream.read(CHUNK // 4)
    if len(start) < CHUNK // 4:
        return Output(to_unix(start))
    if wide_encoding(start) or (b"\r" in start and b"\n" not in start):
        return Output(to_unix(test.answer.read()))
    return Output.collect(_unix_chunks(test.answer))


def _unix_chunks(blob: Blob) -> Iterator[bytes]:
    held = b""  # The end of what was read, whose meaning depends on what follows.
    for index, chunk in enumerate(blob.chunks()):
        text = held + (chunk if index else chunk.removeprefix(codecs.BOM_UTF8))
        cut = max(len(text.rstrip(b"\r\n\x1a")), len(text) - CHUNK)
        cut -= text[cut - 1 : cut] == b"\r"
        held = text[cut:]
        yield text[:cut].replace(b"\r\n", b"\n")
    yield without_end_mark(held.replace(b"\r\n", b"\n"))


def is_sample(test: Test) -> bool:
    """Whether a statement and an exported package show it. `sampled` and `sample_hidden` are no samples."""
    is_named_so = test.name.lower().startswith(("sample", "example"))
    return test.is_sample or (is_named_so and not _NO_SAMPLE.search(test.name))


def is_public(test: Test) -> bool:
    """Whether a student's feedback may show it. Its name must leave no doubt, as `sampleset` would."""
    is_named_so = re.match(r"(?i)(?:sample|example)s?(?![a-z])", test.name)
    return test.is_sample or bool(is_named_so and is_sample(test))


def stored_as(problem: Problem, blobs: Sequence[Blob]) -> Iterator[list[Test]]:
    """For each file, the tests whose input is that very file. Links may give one file to several."""
    by_name: dict[str, list[Test]] = {}
    for test in problem.tests:
        by_name.setdefault(os.path.basename(test.input.path or ""), []).append(test)
    for blob in blobs:
        path = os.path.abspath(blob.name)
        alike = by_name.get(os.path.basename(path), [])
        yield [test for test in alike if test.input.path == path] or [
            test for test in alike if os.path.realpath(test.input.path or "") == os.path.realpath(path)
        ]


def legal_tests(problem: Problem) -> list[Test]:
    """A spec's advisory test may break a promise. A package's is a sample that earns no points."""
    return [test for test in problem.tests if not test.advisory or problem.kind == "kattis"]


def blank_test(problem: Problem, like: Test | None = None) -> Test:
    """A test for a new input, which is judged `like` a stored one, or else like the last.

    A package may set its checker's flags by group, and the last group is the likeliest to be general.
    It has no points: what a new input is worth is unknown, so a score is measured against the reference's.
    It has the problem's limits, since nothing says which test's it would share.
    """
    model = like or (problem.tests[-1] if problem.tests else Test("", Blob.of(b"")))
    return replace(
        model, name="search", input=Blob.of(b""), answer=None, advisory=False, points=None, limits=None
    )
