"""A plain folder of tests as a problem, and the settings near it that its defaults must not override."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.diagnostics import Diagnostics
from ojharness.model import EVERY_SETTING, Limits, Problem, Test, UnreadSetting
from ojharness.problems.formats import domjudge, foreign
from ojharness.problems.formats.folder import find_tests, themis_files


def load_plain(folder: Path) -> Problem:
    real, diagnostics = folder.resolve(), Diagnostics()
    ini = domjudge.read_ini(folder, diagnostics, has_checker=False)
    tests, faults = find_tests(folder, diagnostics)
    unread = tuple(_unread_settings(folder, tests, diagnostics))
    io_files, time_s = themis_files(tests), domjudge.time_limit(ini)
    is_stated = {"time": time_s, "files": any(io_files)}
    return Problem(
        real.name,
        real.name,
        "folder",
        limits=Limits(time_s or Limits().time_s),
        unstated=tuple(setting for setting in EVERY_SETTING if not is_stated.get(setting)),
        unread_settings=unread,
        io_files=io_files,
        io_files_are_optional=any(io_files),
        tests=tuple(tests),
        test_faults=tuple(faults),
        folders=(str(real),),
        diagnostics=tuple(diagnostics),
    )


def as_part_of(plain: Problem, folder: Path, home: Path, owner: Problem) -> Problem:
    """A plain folder inside another problem. If it has that one's tests, they need that one's settings."""
    has_checker = owner.checkers or owner.check_function or owner.interactor
    differences = {
        "--time-limit": owner.time_inference or owner.limits.time_s != plain.limits.time_s,
        "--memory-limit": owner.limits.memory_bytes != plain.limits.memory_bytes,
        "--checker": has_checker or any(owner.comparison_for(one) != plain.comparison for one in owner.tests),
    }
    flags = tuple(flag for flag, differs in differences.items() if differs)
    if not flags:
        return plain
    real = folder.resolve()
    if any(Path(test.input.path or "").resolve().is_relative_to(real) for test in owner.tests):
        cause = f"{folder} holds tests of {home}, which has its own settings: name that, with --test"
        return replace(plain, unread_settings=(*plain.unread_settings, UnreadSetting(cause, flags)))
    note = f"{folder} is judged as plain tests, without the limits and checker of {home}"
    return plain.with_notes(note)


def _unread_settings(
    folder: Path, tests: Sequence[Test], diagnostics: Diagnostics
) -> Iterator[UnreadSetting]:
    """Another judge may keep them in any folder on the way to a test, or beside the tests' folder."""
    places = {os.path.dirname(test.input.path or "") for test in tests}
    homes = {Path(os.path.relpath(place, folder)) for place in places}
    for home in sorted({Path()}.union(homes, *(inner.parents for inner in homes))):
        foreign.refuse_if_foreign(folder / home)
        yield from foreign.unread_settings_in(folder / home, diagnostics)
    if settings := foreign.settings_for(folder.resolve()):
        cause = f"{os.path.relpath(settings)} has the limits of these tests: state them in a spec"
        yield UnreadSetting(cause, ("--time-limit",))
