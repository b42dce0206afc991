"""The samples that a statement's reader may see."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.encodings import to_unix
from ojharness.base.text import decode, natural_key
from ojharness.errors import JudgeFault
from ojharness.judging.cases import MAX_DRAWINGS, cases_in, describe_cases
from ojharness.judging.testdata import is_sample
from ojharness.model import Problem, Test
from ojharness.problems.formats.statements.files import is_within
from ojharness.problems.formats.statements.interactions import Turn, find_interactions, read_interaction
from ojharness.problems.formats.statements.tree import Document

_MOST_CHARACTERS = 16 << 10
_MOST_LINES = 200
_WIDEST_COLUMN = 42  # Characters in half a page.
_TALLEST_UNBROKEN = 40  # Lines. A sample that is taller may run on to the next page.


class ShownSample(NamedTuple):
    """An input with its output, or else the turns of each pass."""

    input: str = ""
    output: str | None = None
    passes: tuple[list[Turn], ...] = ()
    drawings: Sequence[str] = ()  # Of its cases, if the problem draws them.

    @property
    def is_wide(self) -> bool:
        return any(len(line) > _WIDEST_COLUMN for line in f"{self.input}\n{self.output}".split("\n"))

    @property
    def is_tall(self) -> bool:
        columns = [self.input.count("\n"), (self.output or "").count("\n")]
        turns = sum(turn.text.count("\n") + 1.3 for turns in self.passes for turn in turns)
        return (sum(columns) if self.is_wide else max(columns)) + turns > _TALLEST_UNBROKEN


def find_samples(problem: Problem, document: Document, diagnostics: Diagnostics) -> list[ShownSample]:
    """The input of an interactive problem is the interactor's secret, and is never among them."""
    interactions = find_interactions(problem)
    if len(document.examples) > len(interactions):
        return [
            ShownSample(
                _clipped(given, "an example", diagnostics), _clipped(answer, "an example", diagnostics)
            )
            for given, answer in document.examples
        ]
    tests = {test.name: test for test in problem.tests if is_sample(test)}
    names = sorted({*tests, *interactions}, key=natural_key) if interactions.keys() - tests else [*tests]
    samples = []
    for name in names:
        is_batch = not problem.interactor and problem.passes == 1
        if name in tests and (is_batch or name not in interactions):
            samples += _of_test(problem, tests[name], diagnostics)
        if name in interactions:
            samples += _conversation(interactions[name], diagnostics)
    if problem.interactor and tests and not samples:
        diagnostics.note("no sample is shown, since the inputs are the interactor's: add a .interaction file")
    listings = {node.text.strip() for node in document.body.walk() if node.kind == "listing"}
    return [one for one in samples if not {one.input.strip(), (one.output or "").strip()} <= listings - {""}]


def _conversation(blob: Blob, diagnostics: Diagnostics) -> list[ShownSample]:
    text = _read(blob, diagnostics)
    try:
        passes = read_interaction(text.removesuffix("…"))
    except ValueError as error:
        diagnostics.note(f"{Path(blob.name).name} is shown as it is written: {error}")
        return [ShownSample(text)]
    return [ShownSample(passes=tuple(passes))] if passes else []


def _of_test(problem: Problem, test: Test, diagnostics: Diagnostics) -> list[ShownSample]:
    given, answer = (
        _shown_instead(problem, test, ".in.statement"),
        _shown_instead(problem, test, ".ans.statement"),
    )
    if problem.interactor and not given:
        return []
    if not problem.interactor:
        answer = (
            answer
            or (_shown_instead(problem, test, ".out") if problem.kind == "kattis" else None)
            or test.answer
        )
    if answer is None:
        diagnostics.note(
            f"{test.name} has no answer to show" + "; `judge build` makes it" * bool(problem.reference)
        )
    text, output = _read(given or test.input, diagnostics), _read(answer, diagnostics) if answer else None
    return [ShownSample(text, output, drawings=_drawings(problem, text, diagnostics))]


def _drawings(problem: Problem, text: str, diagnostics: Diagnostics) -> list[str]:
    """Of the first few cases of the input as it is shown."""
    cases = cases_in(problem, f"{text}\n".encode(errors="replace")) if problem.rules else []
    try:
        return describe_cases(problem, "draw", cases[:MAX_DRAWINGS])
    except JudgeFault as fault:
        diagnostics.note(f"the samples are not drawn: {fault}")
        return []


def _shown_instead(problem: Problem, test: Test, ending: str) -> Blob | None:
    path = Path(test.input.path).with_suffix(ending) if test.input.path else None
    if problem.kind == "kattis":  # Its input may have been built.
        path = Path(problem.folders[0], "data", test.name + ending)
    return Blob.file(path) if path and path.is_file() and is_within(path, *problem.folders) else None


def _read(blob: Blob, diagnostics: Diagnostics) -> str:
    with blob.open() as stream:
        start = stream.read(8 * _MOST_CHARACTERS)  # Enough in any encoding.
    return _clipped(decode(to_unix(start)), Path(blob.name).name, diagnostics)


def _clipped(text: str, name: str, diagnostics: Diagnostics) -> str:
    text = text.removesuffix("\n")
    kept = "\n".join(text[:_MOST_CHARACTERS].split("\n")[:_MOST_LINES])
    if kept == text:
        return text
    diagnostics.note(
        f"{name} is cut short: a sample shows {_MOST_LINES} lines or {_MOST_CHARACTERS:,} characters"
    )
    return f"{kept}\n…"
