"""The programs that a user names, made ready for one problem."""

import os
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import Blob, PathName
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import decode
from ojharness.base.units import show_bytes
from ojharness.errors import UsageError
from ojharness.execution.programs.collector import Collector
from ojharness.execution.programs.families import without_comments
from ojharness.execution.programs.languages import in_setup, load_languages
from ojharness.execution.programs.sources import UnknownLanguage, in_dialect, load_source, with_included
from ojharness.execution.programs.unbuffered import unbuffered, with_unit
from ojharness.execution.toolchains import MissingToolchain, find_toolchain
from ojharness.execution.variants import BuildVariant
from ojharness.model import Files, Language, Problem, Solution, Source
from ojharness.problems.formats.kattis.languages import code_of
from ojharness.problems.formats.solutions import ACCEPTED, expectation_for
from ojharness.suites.run.calling import as_called, offers_function

_PYPY_NOTE = "Python runs under PyPy, as on Kattis; --lang python chooses CPython"


def collect(
    problem: Problem,
    paths: Sequence[PathName],
    lang: str | None,
    diagnostics: Diagnostics,
    unopened: dict[str, str] | None = None,
) -> list[Solution]:
    """Files, and the sources in folders and zips, each with the verdict that its folder expects.

    `unopened` gets each zip in those that was skipped, with the reason.
    """
    if not paths:
        raise UsageError("name at least one submission")
    languages = load_languages(problem.own_setup)
    language = languages.named(lang) if lang else None
    collector = Collector(languages, language, partial(offers_function, problem))
    collector.add(paths)
    diagnostics.extend(collector.diagnostics)
    if unopened is not None:
        unopened |= collector.unopened
    own = {
        os.path.abspath(one.source.path): one.expectations for one in problem.solutions if not one.is_untagged
    }
    named = {os.fspath(path) for path in paths}
    sources = []
    for source in collector.sources:
        # A file that was met in a folder may be a part of a solution that is a folder.
        folders = () if source.path in named else map(str, Path(source.path).parents)
        chosen = language if source.language == language else None
        sources.append(_own_solution_at(problem, [source.path, *folders], chosen) or source)
    return [
        Solution(
            submitted(problem, source, diagnostics, keep_language=bool(lang)),
            own.get(os.path.abspath(source.path)) or (expectation_for(source.path),),
        )
        for source in {source.path: source for source in sources}.values()
    ]


def load_program(problem: Problem, path: PathName, lang: str | None, diagnostics: Diagnostics) -> Source:
    """One solution: a file, or a folder that is one program."""
    languages = load_languages(problem.own_setup)
    language = languages.named(lang) if lang else None
    try:
        source = _own_solution_at(problem, [os.fspath(path)], language) or load_source(
            Path(path), languages, language, is_alone=True
        )
    except UnknownLanguage as error:
        raise UsageError(f"{error}; name one with --lang, or add it to languages.yaml") from None
    return adapt(problem, replace(source, path=os.fspath(path)), diagnostics, keep_language=bool(lang))


def own_solutions(problem: Problem, diagnostics: Diagnostics, lang: str | None = None) -> list[Solution]:
    """The problem's own solutions. As in a folder, `lang` applies to those that it fits."""
    language = load_languages(problem.own_setup).named(lang) if lang else None
    solutions = []
    for one in problem.solutions:
        chosen = language and in_dialect(one.source, language)
        source = submitted(problem, chosen or one.source, diagnostics, keep_language=bool(chosen))
        solutions.append(replace(one, source=source))
    return solutions


def reference_of(problem: Problem) -> Source | None:
    return problem.reference and adapt(problem, problem.reference, Diagnostics())


def must_pass(solutions: Sequence[Solution]) -> list[Solution]:
    return [replace(one, expectations=(ACCEPTED,)) for one in solutions]


def adapt(
    problem: Problem, source: Source, diagnostics: Diagnostics, *, keep_language: bool = False
) -> Source:
    """The source as the problem's own judge would take it."""
    diagnostics.note(*source.notes)
    if problem.own_setup.libraries and not source.language.include:
        diagnostics.note(f"--include has no effect on {source.language.name}")
    source = _without_tests(problem, source)
    own_id = source.language.id
    is_chosen = keep_language or source.language.python
    if problem.prefers_pypy and source.language.id == "python" and not is_chosen:
        pypy = load_languages(replace(problem.own_setup, python=None)).named("pypy")
        try:
            find_toolchain(pypy)
            source, note = replace(source, language=pypy), _PYPY_NOTE
        except MissingToolchain:
            note = "Kattis runs Python under PyPy, which is not installed; CPython may be too slow"
        diagnostics.note(note)
    included = dict(problem.included)
    if files := included.get(code_of(source.language)) or included.get(own_id) or included.get("default"):
        source = _with_included(problem, source, files)
        source = _behind_preamble(problem.preamble, source, files) if problem.preamble else source
    if source.language.family == "c":
        source = BuildVariant(added=problem.macros).of(source)
    if problem.is_unbuffered:
        source = unbuffered(source)
    if problem.is_package:
        source = replace(source, language=_with_allowance(problem, source.language))
    return replace(as_called(problem, source, diagnostics), compile_limits=problem.compile_limits)


def _with_allowance(problem: Problem, language: Language) -> Language:
    """A package's judge gives every language the same time, unless the package says otherwise."""
    factors = {id: (time, memory) for id, time, memory in problem.allowances}
    time, memory = factors.get(language.id, (1.0, 1.0))
    return replace(language, time_factor=time, extra_time=0.0, memory_factor=language.memory_factor * memory)


def _behind_preamble(preamble: str, joined: Source, included: Files) -> Source:
    """Compiles each unit of the submission through a file that includes it, which keeps its line numbers."""
    own = [unit for unit in joined.units if unit not in dict(included)]
    source = replace(joined, units=tuple(unit for unit in joined.units if unit not in own))
    for number, unit in enumerate(own):
        source = with_unit(source, f"judge_preamble_{number}", f'{preamble}#include "{unit}"\n'.encode())
    return source


def _with_included(problem: Problem, source: Source, files: Files) -> Source:
    """A judge with graders takes one file, which they know by one name, whatever the user calls it."""
    if not problem.submitted_as or source.language.family == "java":
        return with_included(source, files)
    if source.language.family == "c":  # Beside task.h, a task.cpp is another solution, and not its code.
        others = () if source.works_among_its_files else source.units[1:]
        own = tuple(file for file in source.files if file[0] not in others)
        return with_included(replace(source, files=own), files)
    name = problem.submitted_as + Path(source.main).suffix
    joined = with_included(replace(source, path=name), files)
    # A failing line is shown under its blob's name.
    as_named = {name: Blob.of(dict(source.files)[source.main].read(), Path(source.path).name)}
    blobs = tuple((inner, as_named.get(inner, blob)) for inner, blob in joined.files)
    return replace(joined, path=source.path, files=joined.files if source.works_among_its_files else blobs)


def submitted(
    problem: Problem, source: Source, diagnostics: Diagnostics, *, keep_language: bool = False
) -> Source:
    """As `adapt`, for a program that is up for a verdict, and so must be one that the package admits."""
    size, refusal = sum(blob.size for _, blob in source.files), ""
    if problem.languages and code_of(source.language) not in problem.languages:
        refusal = (
            f"{source.language.name} is not among its languages, which are {', '.join(problem.languages)}"
        )
    elif problem.code_bytes and size > problem.code_bytes:
        refusal = f"{size:,} bytes of code are over its limit of {show_bytes(problem.code_bytes)}"
    elif banned := _banned_class_in(source, problem.banned_classes):
        refusal = f"it uses {banned}, which is banned"
    adapted = adapt(problem, source, diagnostics, keep_language=keep_language)
    return replace(adapted, refusal=refusal or adapted.refusal)


def _banned_class_in(source: Source, names: Sequence[str]) -> str:
    """One that its code names. An import alone is no use of it."""
    if not names or source.language.family != "java":
        return ""
    code = without_comments("\n".join(decode(blob.read()) for _, blob in source.files))
    words = set(re.findall(r"\w+", re.sub(r"\bimport [\w.]+;", "", code)))
    return next((name for name in names if name in words), "")


def _without_tests(problem: Problem, source: Source) -> Source:
    """A header needs no extension, and neither does a test's answer. A program must not include one."""
    home = os.path.dirname(source.path)
    bare = {
        name: os.path.realpath(os.path.join(home, blob.name))
        for name, blob in source.files
        if name != source.main and not Path(name).suffix and not source.works_among_its_files
    }
    if not bare:
        return source
    blobs = (blob for test in problem.tests for blob in (test.input, test.answer) if blob and blob.path)
    secret = {os.path.realpath(blob.path or "") for blob in blobs}
    return replace(source, files=tuple(file for file in source.files if bare.get(file[0]) not in secret))


def _own_solution_at(problem: Problem, paths: Sequence[str], language: Language | None) -> Source | None:
    """The problem's own solution at one of the paths, with its entry point and constants."""
    own = {os.path.abspath(one.source.path): one.source for one in problem.solutions}
    for path in paths:
        known = own.get(os.path.abspath(path))
        if known and (problem.is_package or known.works_among_its_files):
            source = replace(known, path=path)
            if language:
                return in_dialect(source, language)
            return in_setup(source, problem.own_setup) if problem.is_package else source
    return None
