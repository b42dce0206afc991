"""A received problem as a folder. Only letters and digits of its name reach the path."""

import itertools
import os
import re
import unicodedata
from pathlib import Path

import yaml

from ojharness.base.atomic_files import AtomicFiles
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.encodings import to_unix, with_last_line_ended
from ojharness.base.text import printable
from ojharness.errors import UsageError, describe_os_error
from ojharness.model import MIB
from ojharness.problems.formats.companion import Task
from ojharness.problems.formats.load import problems_in_reach
from ojharness.results import Received

_NAME_CHARS = 50
# A folder of such a name would change what the one around it is.
_TELLING_NAMES = ("problems", "solutions", "testcases", "tests", "test", "data", "submissions")


def store(task: Task, home: Path, diagnostics: Diagnostics) -> Received:
    """In a new folder, unless one holds just this problem already."""
    files = _files_of(task, diagnostics)
    slug = "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", task.name).lower()))
    slug = slug[:_NAME_CHARS].rstrip("-") or "problem"
    ids = {id for id, folder in problems_in_reach().items() if folder.parent.resolve() != home.resolve()}
    for number in itertools.count(2 if slug in _TELLING_NAMES or slug in ids else 1):
        folder = home / (slug if number == 1 else f"{slug}-{number}")
        if (is_known := _holds(folder, files)) or _claim(folder):
            break
    if not is_known:
        with AtomicFiles(folder) as drafts:
            for name, data in files.items():
                drafts.add(name, data)
            drafts.commit()
    tests = 0 if task.interactive else len(task.tests)
    return Received(name=task.name, url=task.url, folder=str(folder), tests=tests, new=not is_known)


def _files_of(task: Task, diagnostics: Diagnostics) -> dict[str, bytes]:
    limits = task.limits(diagnostics)
    spec: dict[str, object] = {"name": printable(task.name, keep="")}
    if origin := ", ".join(filter(None, (task.group, task.url))):
        spec["source"] = printable(origin, keep="")
    spec["limits"] = {"time": f"{limits.time_s:g}s", "memory": f"{limits.memory_bytes // MIB}MiB"}
    spec["testcases"], names = "tests", ("tests/{}.in", "tests/{}.ans")
    if task.interactive:  # Its samples are two sides of a conversation. Judged as tests, they would mislead.
        spec["interactor"], names = (
            "interactor.py",
            ("conversations/{}-heard.txt", "conversations/{}-said.txt"),
        )
        diagnostics.note(
            f"{task.name} is interactive: write its interactor.py, and inputs for that under tests/"
        )
    elif any(named := task.io_files(diagnostics)):
        spec["files"] = {key: name for key, name in zip(("input", "output"), named, strict=True) if name}
    if not task.tests:
        diagnostics.note(f"{task.name} came without samples")
    files = {"problem.yaml": yaml.safe_dump(spec, sort_keys=False, allow_unicode=True, width=10_000).encode()}
    for number, sample in enumerate(task.tests, 1):
        for name, text in zip(names, (sample.input, sample.output), strict=True):
            # Pages set spaces that do not break, and a program would not take one for a space.
            data = to_unix(text.replace("\xa0", " ").encode())
            files[name.format(number)] = with_last_line_ended(data)
    return files


def _holds(folder: Path, files: dict[str, bytes]) -> bool:
    def has(name: str, data: bytes) -> bool:
        path = folder / name
        return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data

    try:
        return all(itertools.starmap(has, files.items()))
    except OSError:
        return False


def _claim(folder: Path) -> bool:
    try:
        os.mkdir(folder)
    except FileExistsError:
        return False
    except OSError as error:
        raise UsageError(f"{folder}: cannot write there: {describe_os_error(error)}") from None
    return True
