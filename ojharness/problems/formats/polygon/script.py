"""What a standard Polygon package leaves to be built: its generated inputs, and all answers."""

import contextlib
import os
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError
from ojharness.execution.programs.sources import UnknownLanguage
from ojharness.model import Problem, Script, ScriptLine, Source, Test, Verdict
from ojharness.problems.formats.polygon.descriptor import Descriptor
from ojharness.problems.formats.polygon.programs import PolygonPrograms
from ojharness.problems.formats.polygon.testset import ADVICE
from ojharness.problems.formats.scripts import first_that_runs, is_from_windows, words_of

_MAIN = "assets/solutions/solution[@tag='main']/source"


def with_script(
    descriptor: Descriptor,
    listed: Sequence[tuple[Test, Element]],
    programs: PolygonPrograms,
    problem: Problem,
    diagnostics: Diagnostics,
) -> Problem:
    """The problem with the lines that made its tests, and a script unless those can be used as they are."""
    generated = [(test, element) for test, element in listed if element.get("cmd", "").strip()]
    stored = [pair for pair in generated if os.path.isfile(pair[0].input.path or "")]
    missing = [pair for pair in generated if not os.path.isfile(pair[0].input.path or "")]
    with contextlib.suppress(UsageError):  # No verdict needs the generator of a stored test.
        problem = replace(problem, script_lines=_lines(descriptor, stored, programs))
    lines = _lines(descriptor, missing, programs)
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
        return problem
    is_tidy = descriptor.root.find("properties/property[@name='tests-wellformed'][@value='true']") is not None
    script = Script(lines, solution, problem.io_files, problem.checkers, tidies=is_tidy)
    return replace(problem, script=script)


def _lines(
    descriptor: Descriptor, generated: Sequence[tuple[Test, Element]], programs: PolygonPrograms
) -> tuple[ScriptLine, ...]:
    """The tests of a generator that writes files each repeat its command, which is run once."""
    makes: dict[tuple[str, ...], list[tuple[str, str]]] = {}
    generators: dict[str, Source] = {}
    for test, element in generated:
        name, *args = words_of(element.get("cmd", ""))
        if name not in generators:
            number = test.name.lstrip("0")
            try:
                generator = programs.generator(name)
            except UnknownLanguage as error:
                raise UsageError(f"{error}. It makes test {number}; or {ADVICE}") from None
            if generator is None:
                raise descriptor.error(
                    f"test {number} is made by '{name}', which is not among its executables"
                )
            generators[name] = generator
        makes.setdefault((name, *args), []).append((test.name, element.get("from-file", "")))
    resources = programs.resources.for_generators() if makes else ()
    return tuple(
        ScriptLine(generators[words[0]], words[1:], tuple(made), resources=resources)
        for words, made in makes.items()
    )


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
