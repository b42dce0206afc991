"""A folder with an `info.toml`. Its tests are always built, and `hash.json` says what they should be."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from ojharness.base.blobs import Blob
from ojharness.base.boundary import package_file, reading_also
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.encodings import to_unix
from ojharness.errors import UsageError
from ojharness.execution.programs.languages import Languages
from ojharness.model import (
    MIB,
    SEED,
    Expectation,
    Helper,
    Limits,
    Problem,
    Script,
    ScriptLine,
    Solution,
    Test,
)
from ojharness.problems.formats.accounting import report_ignored, report_skipped, report_unused
from ojharness.problems.formats.library_checker.info import Info, InfoFile, StatedSolution
from ojharness.problems.formats.library_checker.programs import PARAMS, Programs, common_folder
from ojharness.problems.formats.package_paths import statement_at
from ojharness.problems.formats.solutions import AC, ACCEPTED, CRASHED, FOLDERS, TLE, WA, entries_of

_CORRECT = "correct.cpp"
_MEMORY_BYTES, _OUTPUT_BYTES = 1024 * MIB, 256 * MIB
_VERDICTS = {"AC": (AC,), "WA": (WA,), "TLE": (TLE,), "RE": CRASHED}
_WRITTEN_BY_ITS_TOOL = ("in", "out", PARAMS)


def load(folder: Path, settings: Path, languages: Languages) -> Problem:
    diagnostics, common = Diagnostics(), common_folder(folder)
    file = InfoFile(settings, diagnostics)
    info, programs = file.info, Programs(file, common, languages)
    with reading_also(common or folder):
        tests, lines = _tests(file, programs)
        checkers = (Helper(programs.load("", info.checker), "testlib"),)
        verifier = Helper(programs.load("", info.verifier), "testlib")
        correct = programs.load("sol", _CORRECT)
        solutions = _solutions(info, programs, diagnostics)
    _account_for_files(folder, info, diagnostics)
    digests = _digests(folder / "hash.json", tests, diagnostics)
    return Problem(
        id=folder.resolve().name,
        name=info.title or folder.resolve().name,
        kind="library-checker",
        statement=statement_at(folder / "task.md", diagnostics),
        limits=Limits(info.timelimit, _MEMORY_BYTES, _OUTPUT_BYTES, counts_sleep=True),
        validators=(verifier,),
        checkers=checkers,
        tests=tuple(tests),
        script=Script(tuple(lines), correct, checkers=checkers, digests=digests),
        reference=correct,
        solutions=(Solution(correct, (ACCEPTED,)), *solutions),
        folders=(str(folder.resolve()),),
        diagnostics=tuple(diagnostics),
    )


def _tests(file: InfoFile, programs: Programs) -> tuple[list[Test], list[ScriptLine]]:
    """A generator's argument is the number of its test."""
    tests: dict[str, Test] = {}
    lines = []
    for entry in file.info.tests:
        is_stored, where = entry.name.endswith(".in"), file.place_of(entry.name)
        generator = None if is_stored else programs.load("gen", entry.name)
        for number in range(entry.number):
            if (name := f"{Path(entry.name).stem}_{number:02}") in tests:
                raise UsageError(f"{where}: a second test would be called {name}")
            if generator:
                lines.append(ScriptLine(generator, (SEED,), ((name, ""),), where, seed=number))
                data = Blob.file(file.path.parent / "in" / f"{name}.in")
            else:
                data = package_file(
                    programs.path_of("gen", str(Path(entry.name).with_name(f"{name}.in")), entry.name)
                )
            tests[name] = Test(name, data)
    return list(tests.values()), lines


def _solutions(info: Info, programs: Programs, diagnostics: Diagnostics) -> list[Solution]:
    solutions = []
    for stated in (one for one in info.solutions if one.name != _CORRECT):
        try:
            source = programs.load("sol", stated.name, with_grader=stated.function)
        except UsageError as error:
            report_skipped(diagnostics, stated.name, error)
        else:
            solutions.append(Solution(source, (_expectation(stated),)))
    return solutions


def _expectation(stated: StatedSolution) -> Expectation:
    if stated.wrong and not stated.expect:
        return FOLDERS["rejected"]
    allowed = {"AC": True, "WA": stated.allow_wa, "TLE": stated.allow_tle, "RE": stated.allow_re}
    names = [name for name, is_allowed in allowed.items() if is_allowed or name == stated.expect]
    permitted = tuple(verdict for name in names for verdict in _VERDICTS[name])
    label = (stated.expect or " or ".join(names)).replace("RE", "RTE")
    return Expectation(_VERDICTS.get(stated.expect, permitted), permitted, label, every_test=True)


def _digests(path: Path, tests: Sequence[Test], diagnostics: Diagnostics) -> tuple[tuple[str, str, str], ...]:
    if not path.is_file():
        return ()
    try:
        hashes = msgspec.json.decode(to_unix(package_file(path).read()), type=dict[str, str])
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        report_ignored(diagnostics, path, str(error))
        return ()
    names = dict.fromkeys([*(test.name for test in tests), *(name.rpartition(".")[0] for name in hashes)])
    return tuple((name, hashes.get(f"{name}.in", ""), hashes.get(f"{name}.out", "")) for name in names)


def _account_for_files(folder: Path, info: Info, diagnostics: Diagnostics) -> None:
    """Other files and folders may be the programs' own headers."""
    solutions = {_CORRECT, *(one.name for one in info.solutions)}
    for path in entries_of(folder / "sol"):
        if path.suffix in (".cpp", ".py") and path.name not in solutions:
            report_ignored(diagnostics, path, "info.toml does not list it among the solutions")
    listed = {one.name for one in info.tests}
    listed |= {f"{Path(one.name).stem}_{number:02}.in" for one in info.tests for number in range(one.number)}
    for path in entries_of(folder / "gen"):
        if path.suffix in (".cpp", ".in") and path.name not in listed:
            report_ignored(diagnostics, path, "info.toml does not list it among the tests")
    for path in entries_of(folder):
        if path.name in _WRITTEN_BY_ITS_TOOL:
            report_unused(diagnostics, path.name + "/" * path.is_dir())
