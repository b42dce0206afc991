"""The tests that the CPH editor extension keeps for a source, in `.cph/NAME_HASH.prob` beside it."""

import hashlib
import os
import re
from pathlib import Path

from ojharness.base.blobs import Blob, start_of
from ojharness.base.boundary import require_inside
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.encodings import to_unix
from ojharness.errors import UsageError
from ojharness.model import MIB, Problem, Test, UnreadSetting
from ojharness.problems.formats.companion import MAX_TASK_BYTES, read_task

FOLDER, ENDING = ".cph", ".prob"

_NAME = re.compile(r"\.?(.+)_([0-9a-f]{32})\.prob")  # The source's name, and the hash of its whole path.


def saved_for(source: Path) -> Path | None:
    saved = [path for path in _files_in(source.parent / FOLDER) if source_name(path) == source.name]
    return _likeliest(saved, source) if saved else None


def saved_in(folder: Path, submission: Path | None) -> Path | None:
    """For a folder that has no other tests: the submission's own, or else the only ones."""
    home = folder if folder.resolve().name == FOLDER else folder / FOLDER
    saved = _files_in(home)
    if submission and (own := [path for path in saved if source_name(path) == submission.name]):
        return _likeliest(own, submission)
    names = sorted({source_name(path) for path in saved})
    if len(names) > 1:
        example = os.path.normpath(home / ".." / names[0])
        raise UsageError(
            f"{home} has tests for {len(names)} sources; name one as the problem, such as {example}"
        )
    return _likeliest(saved, home.parent / names[0]) if saved else None


def source_name(path: Path) -> str:
    return named[1] if (named := _NAME.fullmatch(path.name)) else path.stem


def load_cph(path: Path) -> Problem:
    if len(data := start_of(require_inside(path), MAX_TASK_BYTES + 1)) > MAX_TASK_BYTES:
        raise UsageError(f"{path}: larger than the limit of {MAX_TASK_BYTES // MIB} MiB")
    try:
        task, diagnostics = read_task(to_unix(data)), Diagnostics()
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    if task.interactive:
        raise UsageError(
            f"{path}: the problem is interactive, so it needs a spec that names an interactor, "
            "or a folder of hidden inputs with --interactor PROGRAM"
        )
    unread = []
    if task.custom_checker_path:
        cause = f"{path} names the checker {task.custom_checker_path}, which we do not run: name it in a spec"
        unread.append(UnreadSetting(cause, ("--checker",)))
    # The editor starts each test with empty boxes, so an empty answer is one that was never typed.
    tests = [
        Test(
            str(number),
            _blob(one.input, path, number),
            _blob(one.output, path, number) if one.output.strip() else None,
        )
        for number, one in enumerate(task.tests, 1)
        if one.input.strip() or one.output.strip()
    ]
    return Problem(
        Path(source_name(path)).stem,
        task.name,
        "folder",
        origin=task.url,
        limits=task.limits(diagnostics),
        unstated=("checker", "tolerance"),
        io_files=task.io_files(diagnostics),
        tests=tuple(tests),
        folders=(str(path.parent.resolve()),),
        diagnostics=tuple(diagnostics),
        unread_settings=tuple(unread),
    )


def _blob(text: str, path: Path, number: int) -> Blob:
    """What is typed into a box has no last line break."""
    data = to_unix(text.encode())
    return Blob.of(data if data.endswith(b"\n") else data + b"\n", f"{path} (test {number})")


def _likeliest(saved: list[Path], source: Path) -> Path:
    """In a folder that has been moved no hash fits, and the newest is taken."""
    digest = hashlib.md5(os.fsencode(os.path.abspath(source)), usedforsecurity=False).hexdigest()
    return max(saved, key=lambda path: (digest in path.name, path.stat().st_mtime))


def _files_in(folder: Path) -> list[Path]:
    return (
        sorted(path for path in folder.glob(f"*{ENDING}") if path.is_file()) if os.path.isdir(folder) else []
    )
