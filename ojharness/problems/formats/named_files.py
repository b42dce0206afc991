"""The files and programs that a site's settings name. An error says where each is named."""

from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.boundary import package_file
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import clip
from ojharness.base.yamlnodes import Node, parse_yaml
from ojharness.errors import UsageError
from ojharness.execution.programs.families import is_unit
from ojharness.execution.programs.languages import Languages
from ojharness.execution.programs.sources import load_source
from ojharness.model import Problem, Source
from ojharness.problems.formats.accounting import report_unused
from ojharness.problems.formats.package_paths import path_inside
from ojharness.problems.formats.solutions import entries_of


def read_settings(path: Path) -> Node:
    return parse_yaml(package_file(path).read(), str(path))


def named_file(node: Node, *folders: Path) -> Path:
    """In the first of the folders that has it."""
    for folder in folders:
        try:
            if (path := path_inside(folder, node.text(), node.where)).is_file():
                return path
        except OSError:  # No file can have such a name.
            break
    raise node.error(f"there is no file called '{clip(node.text(), 80)}'")


def named_program(node: Node, folder: Path, languages: Languages, language_id: str = "") -> Source:
    """One of the problem's own. Without `language_id`, its ending tells."""
    path = named_file(node, folder)
    if language_id and language_id not in languages.by_id:
        raise node.error(f"{path.name} is in {language_id}, which is not among our languages")
    try:
        return load_source(path, languages, languages.by_id.get(language_id), trusted=True)
    except UsageError as error:
        raise node.error(str(error)) from None


def report_unnamed_files(
    folder: Path, problem: Problem, known: Collection[str], diagnostics: Diagnostics
) -> None:
    """Notes what lies in the folder, and is neither `known` nor a test, a program or the statement."""
    lines = problem.script.lines if problem.script else ()
    sources = [
        *(helper.source for helper in problem.helpers),
        *(solution.source for solution in problem.solutions),
        *(line.generator for line in lines),
    ]
    blobs = [
        problem.statement,
        *(blob for test in problem.tests for blob in (test.input, test.answer)),
        *(line.stdin for line in lines),
        *(blob for _, files in problem.included for _, blob in files),
        *(blob for source in sources for _, blob in source.files),
    ]
    names = [*(blob.name for blob in blobs if blob), *(source.path for source in sources)]
    used = {"contract.yaml", *known, *(part for name in names for part in name.split("/"))}
    for path in entries_of(folder):
        if path.name not in used:
            report_unused(diagnostics, path.name + "/" * path.is_dir())


def with_files(source: Source, paths: Sequence[Path], *, compiles: bool) -> Source:
    """The program with more files beside it. If it `compiles` them, those in its language are part of it."""
    new = {path.name: Blob.snapshot(path) for path in paths if path.name not in dict(source.files)}
    units = [name for name in new if compiles and is_unit(name, source.language)]
    return replace(source, files=(*source.files, *new.items()), units=(*source.units, *units))
