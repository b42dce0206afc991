"""Our stand-in for testlib.h, for the problems of sites that supply the real one themselves."""

import os
import posixpath
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.execution.programs.families import c_angle_includes, c_includes
from ojharness.execution.variants import BuildVariant
from ojharness.model import Helper, Problem, Source

_NAME = "testlib.h"
_OURS = Path(__file__).with_suffix(".h")


def with_testlib_stand_in(problem: Problem) -> Problem:
    """Gives it to each checker, interactor and validator that includes testlib.h and has none."""

    def served(helper: Helper) -> Helper:
        if not _needs_it(helper.source, problem.own_setup.libraries):
            return helper
        return replace(helper, source=_with_it(helper.source))

    return problem.with_each_helper(served)


def has_testlib_stand_in(source: Source) -> bool:
    return any(blob.name == _OURS.name for _, blob in source.files)


def _needs_it(source: Source, libraries: Sequence[str]) -> bool:
    if source.language.family != "c" or any(posixpath.basename(name) == _NAME for name, _ in source.files):
        return False
    if any(os.path.isfile(os.path.join(folder, _NAME)) for folder in libraries):
        return False
    texts = (blob.read().decode(errors="replace") for _, blob in source.files)
    return any(_NAME in (*c_includes(text), *c_angle_includes(text)) for text in texts)


def _with_it(source: Source) -> Source:
    """It lies in the folder that the compiler searches last, so a testlib.h of the system's still wins."""
    has_own_folder = "-idirafter" in source.language.compile  # An exported program keeps only one.
    folder = (posixpath.dirname(source.main) or ".") if has_own_folder else "stand-in"
    header = posixpath.normpath(f"{folder}/{_NAME}"), Blob.of(_OURS.read_bytes(), _OURS.name)
    return BuildVariant(added=("-idirafter", folder)).of(replace(source, files=(*source.files, header)))
