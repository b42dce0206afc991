"""Decides which programs a problem calls as functions, and which it runs."""

import os
from collections.abc import Sequence

from msgspec.structs import replace

from ojharness.base.diagnostics import Diagnostics
from ojharness.execution.programs.sources import without_files
from ojharness.model import Problem, Source

_CALLED_NOTE = "a lone `class Solution` is called: each test is its arguments and its result, as JSON"


def as_called(problem: Problem, source: Source, diagnostics: Diagnostics) -> Source:
    """The source behind a driver, if the problem names a function or the source is a lone class.

    Any other source stays as it is, and one that cannot be called is refused.
    """
    if source.call:
        return source
    if source.language.family != "python" or source.language.id == "python2":
        refusal = (
            f"its tests call the Python 3 function {problem.function}, and this is {source.language.name}"
        )
        return replace(source, refusal=refusal) if problem.function else source
    source = _without_own_solutions(problem, source)
    if not (problem.function or b"Solution" in dict(source.files)[source.main].read()):
        return source
    from ojharness.execution.programs.calls.wrapping import python_texts, with_driver

    texts = python_texts(source)
    function = problem.function or _method_of(problem, texts.pop(source.main), list(texts.values()))
    if function and not problem.function:
        diagnostics.note(_CALLED_NOTE)
    return with_driver(source, function) if function else source


def offers_function(problem: Problem, data: bytes) -> bool:
    """Whether a Python file holds what the problem would call. It is then a program, and no library."""
    if problem.function:
        from ojharness.execution.programs.calls.solution_class import defines

        return defines(data.decode(errors="replace"), problem.function)
    return b"Solution" in data and bool(_method_of(problem, data.decode(errors="replace")))


def _method_of(problem: Problem, text: str, other_files: Sequence[str] = ()) -> str:
    """What to call where the problem names nothing, if both the file and the tests ask for a call."""
    from ojharness.execution.programs.calls.solution_class import method_to_call

    if problem.bar_to_calls or not (method := method_to_call(text, other_files)):
        return ""
    from ojharness.judging.calls.arguments import hold_arguments

    suits_tests = hold_arguments(problem.tests) if problem.tests else problem.input is None
    return method if suits_tests else ""


def _without_own_solutions(problem: Problem, source: Source) -> Source:
    """A solution that is called reads no input, so it passes for a library. No program may import it."""
    if len(source.files) == 1 or source.works_among_its_files:
        return source
    own = {os.path.realpath(one.source.path) for one in problem.solutions}
    if os.path.realpath(source.path) in own:
        return source
    home = os.path.dirname(source.path)
    imported = [
        name
        for name, blob in source.files
        if name != source.main
        and os.path.realpath(os.path.join(home, blob.name)) in own
        and offers_function(problem, blob.read())
    ]
    return without_files(source, imported)
