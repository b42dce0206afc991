"""Putting a supervisor where a jail can start it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from ojharness.base.blobs import Blob, fingerprint
from ojharness.base.cache import cached_entry
from ojharness.errors import JudgeFault
from ojharness.execution.machine_trouble import C_COMPILERS
from ojharness.execution.pythons import own_python
from ojharness.execution.toolchains import roots_of

_HERE = Path(__file__).parent
_IN_C = [_HERE / name for name in ("supervisor.c", "resident.h", "refusals.h")]


class Supervisor(Struct, frozen=True):
    """How to start the process that serves a jail's requests, and what that process must be able to read."""

    command: tuple[str, ...]
    folder: str
    toolchain: tuple[str, ...] = ()
    passes_cookie: bool = False  # Whether it can live under the filter against new processes; see seccomp.py.
    keeps_residents: bool = False
    forks: bool = False  # Whether each run is a fork of itself, and so warm.


def exec_supervisor(prefer_native: bool) -> Supervisor:
    """One that starts each command as a new program: in C where that compiles, and else in Python."""
    if prefer_native and (binary := native_supervisor()):
        return Supervisor((str(binary),), str(binary.parent), passes_cookie=True)
    folder = python_scripts()
    return Supervisor(
        (own_python(), "-IS", str(folder / "supervisor.pyc")), str(folder), roots_of(own_python())
    )


def python_scripts() -> Path:
    """The folder of the Python supervisor and the fork server: a copy, since programs cannot see ours."""
    scripts = [_HERE / "supervisor.py", _HERE / "forkserver.py"]

    def fill(folder: Path) -> None:
        import py_compile

        for script in scripts:
            py_compile.compile(str(shutil.copy(script, folder)), doraise=True)
        py_compile.compile(str(scripts[0]), str(folder / "supervisor.pyc"), doraise=True)

    return cached_entry("supervisors", fingerprint(sys.version, *map(Blob.file, scripts)), fill)


def native_supervisor() -> Path | None:
    """The C supervisor; None without Linux or a working compiler."""
    return own_c_program(_IN_C, [["-static"], []])


def fork_loop() -> Path | None:
    """The C supervisor as a library for the fork server; None as above."""
    return own_c_program([_HERE / "fork_loop.c", *_IN_C], [["-shared", "-fPIC", "-Wl,-z,now"]])


def own_c_program(files: Sequence[Path], flags: Sequence[Sequence[str]]) -> Path | None:
    """The first of the files, compiled on first use with the first of the `flags` that work."""
    compiler = next(filter(None, map(shutil.which, C_COMPILERS)), None)
    if sys.platform != "linux" or compiler is None:
        return None
    name = files[0].stem

    def fill(folder: Path) -> None:
        for chosen in flags:
            command = [compiler, "-O2", "-s", *chosen, "-o", str(folder / name), str(files[0])]
            if subprocess.run(command, capture_output=True, check=False).returncode == 0:
                return
        raise JudgeFault(f"{files[0].name} does not compile")

    key = fingerprint(*map(Blob.file, files), flags, os.uname().machine)
    try:
        return cached_entry("supervisors", key, fill) / name
    except (JudgeFault, OSError):
        return None
