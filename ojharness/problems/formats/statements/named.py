"""A statement that the user names: a file, a URL or standard input. It may be the whole problem."""

import os
import re
import sys
from pathlib import Path
from urllib.parse import unquote

from msgspec.structs import replace

from ojharness.base.blobs import Blob, PathName
from ojharness.base.diagnostics import Code, Diagnostics
from ojharness.errors import UsageError, describe_os_error
from ojharness.model import EVERY_SETTING, Problem, Prose, Test
from ojharness.problems.formats.statements.files import MAX_PAGE_BYTES, is_url
from ojharness.problems.formats.statements.prose import prose_of, read_prose


def read_named(given: PathName, diagnostics: Diagnostics) -> Prose:
    """Raises UsageError, with the cause, for what cannot be had or is no statement."""
    if is_url(given):
        from ojharness.problems.formats.statements.download import download

        address = re.sub(r"(?<=://)[^/?#]*@", "", os.fspath(given), count=1)  # No password is sent or shown.
        return read_prose(download(address), address, diagnostics)
    name = "standard input" if given == "-" else os.fspath(given)
    try:
        if given == "-":
            return read_prose(sys.stdin.buffer.read(MAX_PAGE_BYTES + 1), name, diagnostics)
        with open(given, "rb") as file:
            return read_prose(file.read(MAX_PAGE_BYTES + 1), name, diagnostics, Path(given).parent)
    except OSError as error:
        raise UsageError(f"{name}: cannot read it: {describe_os_error(error)}") from None


def load_statement(given: PathName) -> Problem:
    """The problem whose tests are a statement's samples."""
    diagnostics = Diagnostics()
    prose = read_named(given, diagnostics)
    id = _id_of(prose.name) if is_url(given) else Path(given).stem
    bare = Problem(id, prose.title or id, "folder", unstated=EVERY_SETTING)
    return with_prose(replace(bare, origin=prose.name if is_url(given) else ""), prose, diagnostics)


def with_own_samples(problem: Problem) -> Problem:
    """A folder without tests is the problem of the statement in it, if there is one."""
    diagnostics = Diagnostics()
    prose = prose_of(problem, diagnostics)
    if prose is None:
        faults = () if problem.input else tuple(diagnostics.messages()[-1:])
        return replace(problem, test_faults=faults).with_diagnostics(diagnostics)
    return with_prose(replace(problem, name=prose.title or problem.name), prose, diagnostics)


def with_prose(problem: Problem, prose: Prose, diagnostics: Diagnostics) -> Problem:
    """The samples become the tests of a problem that has none, unless it can make its own.

    `diagnostics` are those from reading the statement.
    """
    problem = replace(problem, prose=prose).with_diagnostics(diagnostics)
    if problem.tests or problem.test_faults or problem.is_package or problem.plan or problem.interactor:
        return problem
    if not prose.samples:
        left_out = diagnostics.messages(Code.SAMPLE_LEFT_OUT)
        cause = left_out[0] if left_out else f"no samples were found in {prose.name}"
        fault = f"{cause}; name a folder of tests, with --statement for this"
        return problem if problem.input else replace(problem, test_faults=(fault,))
    tests = []
    for number, halves in enumerate(prose.samples, 1):
        given, answer = (Blob.of(text.encode(), f"{prose.name} (sample {number})") for text in halves)
        tests.append(Test(f"sample-{number}", given, answer, is_sample=True))
    return replace(problem, tests=tuple(tests))


def _id_of(address: str) -> str:
    """The last steps of its path, as "1245-F" for /problem/1245/F."""
    words = re.findall(
        r"\w+", re.sub(r"\.\w+$|[?&](lang|locale)=\w+", "", unquote(address.partition("#")[0]))
    )
    return "-".join(words[-2:] if len(words[-1]) <= 2 else words[-1:])
