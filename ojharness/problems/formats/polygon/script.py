"""What a standard Polygon package leaves to be built: its generated inputs, and all answers."""

import os
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError
from ojharness.execution.programs.sources import UnknownLanguage
from ojharness.model import Problem, Script, ScriptLine, Source, Verdict
from ojharness.problems.formats.polygon.descriptor import Descriptor
from ojharness.problems.formats.polygon.programs import PolygonPrograms
from ojharness.problems.formats.polygon.testset import ADVICE
from ojharness.problems.formats.scripts import first_that_runs, is_from_windows, words_of

_MAIN = "assets/solutions/solution[@tag='main']/source"


def read_script(
    descriptor: Descriptor,
    listed: Sequence[tuple[Blob, Element]],
    programs: PolygonPrograms,
    problem: Problem,
    diagnostics: Diagnostics,
) -> Script | None:
    """None for a package whose tests can be used as they are."""
    lines = _lines(descriptor, listed, programs)
    unanswered = [test for test in problem.tests if test.answer is None]
    solution = _solution(descriptor, problem, diagnostics) if unanswered else None
    if unanswered and solution is None and not problem.interactor:
        main = descriptor.root.find(_MAIN)
        cause = None if main is None else programs.skipped.get(main.get("path", ""))
        why = f" ({cause})" if cause else ""
        raise descriptor.error(
            f"test {unanswered[0].name} has no answer, and no right solution can give it{why}; {ADVICE}"
        )
    if not (lines or solution or any(is_from_windows(test.input) for test in problem.tests)):
        return None
    is_tidy = descriptor.root.find("properties/property[@name='tests-wellformed'][@value='true']") is not None
    resources = programs.resources.for_generators() if lines else ()
    return Script(lines, resources, solution, problem.io_files, problem.checkers, tidies=is_tidy)


def _lines(
    descriptor: Descriptor, listed: Sequence[tuple[Blob, Element]], programs: PolygonPrograms
) -> tuple[ScriptLine, ...]:
    """The tests of a generator that writes files each repeat its command, which is run once."""
    makes: dict[tuple[str, ...], list[tuple[str, str]]] = {}
    generators: dict[str, Source] = {}
    for number, (blob, element) in enumerate(listed, 1):
        if os.path.isfile(blob.path or ""):
            continue
        name, *args = words_of(element.get("cmd", ""))
        if name not in generators:
            try:
                generator = programs.generator(name)
            except UnknownLanguage as error:
                raise UsageError(f"{error}. It makes test {number}; or {ADVICE}") from None
            if generator is None:
                raise descriptor.error(
                    f"test {number} is made by '{name}', which is not among its executables"
                )
            generators[name] = generator
        makes.setdefault((name, *args), []).append((blob.name, element.get("from-file", "")))
    return tuple(ScriptLine(generators[words[0]], words[1:], tuple(made)) for words, made in makes.items())


def _solution(descriptor: Descriptor, problem: Problem, diagnostics: Diagnostics) -> Source | None:
    """The main one, or else another that must pass every test."""
    solution = first_that_runs(
        one.source
        for one in problem.solutions
        if all(expectation.permitted == (Verdict.AC,) for expectation in one.expectations)
    )
    main = descriptor.root.find(_MAIN)
    if solution and (main is None or str(descriptor.inside(main.get("path", ""))) != solution.path):
        diagnostics.note(f"{solution.path} gives the answers, since no main solution can run here")
    return solution
