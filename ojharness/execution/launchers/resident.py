"""Launchers that keep one process for many runs. The programs in residents/ are their insides."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import Blob, fingerprint
from ojharness.base.cache import cached_entry
from ojharness.execution.builds import Build, CompileError, build
from ojharness.execution.isolation.jail import Sandbox
from ojharness.execution.launchers.launcher import ColdShares, Launcher, Resident
from ojharness.execution.supervisors.install import Supervisor, exec_supervisor, own_c_program
from ojharness.model import Language, Source

_RESIDENTS = Path(__file__).parents[1] / "residents"
_WITHOUT_LIBC = ("-static-pie", "-fPIE", "-nostdlib", "-ffreestanding", "-fno-stack-protector")
# Each JVM picks an order for these collections as it starts.
_ORDERED_BY_JVM = re.compile(rb"\b(?:Set|Map)\W+(?:<.*>)?(?:of|copyOf)|toUnmodifiable")


class ResidentLauncher(Launcher):
    """It needs the C supervisor. That also starts, cold, each run that the resident does not take."""

    is_warm = True

    def supervisor(self, command: Sequence[str], sandbox: Sandbox) -> Supervisor:
        plain = exec_supervisor(sandbox.native_supervisor)
        if not plain.passes_cookie:
            return plain
        return replace(plain, command=(*plain.command, "resident"), keeps_residents=True)


class NativeLauncher(ResidentLauncher):
    """Puts the memory of a C, C++ or Rust program back after each run. Go's runtime needs threads."""

    def serves(self, language: Language) -> bool:
        is_plain = language.run == ("{binary}",) and not language.processes
        return language.family in ("c", "rust") and is_plain and os.uname().machine == "x86_64"

    def cold_shares(self, source: Source) -> ColdShares:
        return ColdShares(1 / 128)

    def resident(self, built: Build, command: Sequence[str], sandbox: Sandbox) -> Resident | None:
        loader = own_c_program([_RESIDENTS / "native.c"], [_WITHOUT_LIBC])
        return Resident((str(loader), *command), str(loader.parent)) if loader else None


class JavaLauncher(ResidentLauncher):
    """Gives each run a new class loader and new streams."""

    def serves(self, language: Language) -> bool:
        is_plain = language.run[-3:] == ("-cp", "{folder}", "{entry}") and not language.processes
        return language.family == "java" and is_plain

    def cold_shares(self, source: Source) -> ColdShares:
        """A JVM is slow to start, so the opening is dense only where JVMs are known to differ."""
        if any(_ORDERED_BY_JVM.search(file.read()) for _, file in source.files):
            return ColdShares(1 / 3000)
        return ColdShares(1 / 3000, opening=1 / 15)

    def resident(self, built: Build, command: Sequence[str], sandbox: Sandbox) -> Resident | None:
        files = {file.name: file.read_bytes() for file in sorted(_RESIDENTS.glob("*.java"))}
        try:
            folder = build(Source.of("resident", built.source.language, files, list(files)), sandbox).folder
        except CompileError:
            return None
        *java, _, program, entry = command
        # The optimising compiler would take more time than short runs give back. A small young generation
        # bounds the garbage that stays resident.
        start = (*java, "-XX:TieredStopAtLevel=1", "-Xmn16m", "-cp", folder, "ojharness.Resident")
        return Resident((*start, program, entry), folder, quick_s=0.4)  # A first run loads the library.


class NodeLauncher(ResidentLauncher):
    """Gives each run a new JavaScript context."""

    def serves(self, language: Language) -> bool:
        is_plain = language.run[-1] == "{main}" and not language.processes
        return language.family == "javascript" and "node" in language.tool and is_plain

    def cold_shares(self, source: Source) -> ColdShares:
        return ColdShares(1 / 1200)

    def resident(self, built: Build, command: Sequence[str], sandbox: Sandbox) -> Resident | None:
        *node, program = command
        if program.endswith(".mjs"):
            return None
        script = _RESIDENTS / "resident.cjs"

        def fill(folder: Path) -> None:
            shutil.copy(script, folder)

        folder = cached_entry("supervisors", fingerprint(Blob.file(script)), fill)
        return Resident((*node, str(folder / script.name), program), str(folder))
