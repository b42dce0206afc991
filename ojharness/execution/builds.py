"""Compiling a source inside a jail, once: the result is cached by text, flags and compiler."""

import errno
import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from ojharness.base.blobs import fingerprint
from ojharness.base.cache import cache_folder, cached_entry
from ojharness.base.text import decode
from ojharness.base.units import show_bytes
from ojharness.errors import JudgeFault
from ojharness.execution.isolation.jail import Jail, Sandbox
from ojharness.execution.streams import lay_out
from ojharness.execution.supervisors.protocol import MERGE_STDERR, Caps, RunStats, Stop
from ojharness.execution.toolchains import Toolchain, find_toolchain, own_python
from ojharness.model import MIB, Source

COMPILE_CAPS = Caps(
    cpu_s=30,
    wall_s=60,
    memory_bytes=2048 * MIB,
    output_bytes=4 * MIB,
    disk_bytes=512 * MIB,
    stack_bytes=64 * MIB,
)
_MESSAGE_BYTES = 8000
_BINARY = "submission.bin"
_REFUSED_MEMORY = r"(?m)^(?:[\w+]+: )?(?:out of memory allocating|virtual memory exhausted)"


class CompileError(Exception):
    """A source that does not compile. The message is the compiler's."""


class Build(Struct, frozen=True):
    """A source that is compiled and ready to run, in its folder of the cache."""

    source: Source
    toolchain: Toolchain
    folder: str

    def expand(self, words: Sequence[str], memory_bytes: int) -> list[str]:
        """A command of languages.yaml with its placeholders filled in."""
        source, mib = self.source, max(1, memory_bytes // MIB)
        young, stack = max(8, mib // 8), min(mib, 1024)
        values = {
            "tool": self.toolchain.tool,
            "bin": os.path.dirname(self.toolchain.tool),
            "root": os.path.dirname(os.path.dirname(self.toolchain.tool)),
            "python": own_python(),
            "folder": self.folder,
            "main": f"{self.folder}/{source.main}",
            "binary": f"{self.folder}/{_BINARY}",
            "entry": source.entry,
            "memory_mib": mib,
            "heap_mib": mib + young,
            "young_mib": young,
            "stack_mib": stack,
            "stack_kib": min(stack * 900, max(900, stack_ceiling() // 1200)),
        }

        def fill(match: re.Match[str]) -> str:
            return self.shared_cache() if match[1] == "cache" else str(values.get(match[1], match[0]))

        command = []
        for word in words:
            if word == "{sources}":
                command += [f"{self.folder}/{unit}" for unit in source.units]
            else:
                command.append(re.sub(r"\{([a-z_]+)\}", fill, word))
        return command

    def command(self, words: Sequence[str], memory_bytes: int) -> list[str]:
        program, *arguments = self.expand(words, memory_bytes)
        if os.sep not in program:
            program = os.path.realpath(shutil.which(program) or program)
        return [program, *arguments]

    def environment(self, memory_bytes: int) -> dict[str, str]:
        pairs = self.source.language.environment
        values = self.expand([value for _, value in pairs], memory_bytes)
        path = f"{os.path.dirname(self.toolchain.tool)}:/usr/local/bin:/usr/bin:/bin"
        return {"PATH": path, **{name: value for (name, _), value in zip(pairs, values, strict=True)}}

    def shared_cache(self) -> str:
        """Kept between compilations and closed to programs; Go would rebuild its library without it."""
        return str(cache_folder(f"compilers/{fingerprint(self.toolchain.stamp)}"))

    def last_words(self, stderr: bytes) -> str:
        """The line that names the cause of a Python crash, and of most others."""
        return self.in_users_words(decode(stderr)).strip().rpartition("\n")[2]

    def in_users_words(self, text: str) -> str:
        """A compiler's or runtime's message, with the file named as the user knows it."""
        text = (
            text.replace(f"{self.folder}/", "") if self.folder != "." else re.sub(r"(?<![\w.])\./", "", text)
        )
        if os.path.basename(self.source.main).startswith("submission."):
            text = text.replace(self.source.main, os.path.basename(self.source.path))
        return text


def stack_ceiling() -> int:
    """The hard stack limit that the judge was started under, which no child can raise."""
    import resource

    hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
    return 1 << 62 if hard == resource.RLIM_INFINITY else hard


def build(source: Source, sandbox: Sandbox) -> Build:
    """Raises CompileError. Failures are not cached, since a full disk or a busy machine can cause one."""
    language = source.language
    toolchain = find_toolchain(language)
    commands = language.compile, language.fallbacks, language.environment
    # An unconfined compiler can #include what a confined one cannot, so their builds are kept apart.
    key = fingerprint(source.files, source.units, commands, toolchain.stamp, sandbox.level == "none")

    def fill(folder: Path) -> None:
        if language.compile:
            _compile(Build(source, toolchain, "."), sandbox, folder)
        else:
            _lay_out_source(source, folder)

    return Build(source, toolchain, str(cached_entry("builds", key, fill)))


def _lay_out_source(source: Source, folder: Path) -> None:
    try:
        lay_out(source.files, folder)
    except OSError as error:
        if error.errno != errno.ENAMETOOLONG:
            raise JudgeFault(f"cannot write to the cache folder {folder}: {error.strerror}") from None
        raise CompileError("the name of a class or file is too long for the file system") from None


def _compile(draft: Build, sandbox: Sandbox, target: Path) -> None:
    language, memory = draft.source.language, COMPILE_CAPS.memory_bytes
    uses_cache = "{cache}" in repr((language.compile, language.environment))
    with Jail(
        sandbox,
        toolchain=draft.toolchain.roots,
        writable=[draft.shared_cache()] if uses_cache else [],
        environment=draft.environment(memory),
        processes=True,
    ) as jail:
        _lay_out_source(draft.source, jail.scratch)
        _make_executable(jail.scratch)
        command, first_words = draft.command(language.compile, memory), ""
        untried = list(language.fallbacks)
        while True:
            stats, output = jail.run(command, COMPILE_CAPS, flags=MERGE_STDERR)
            if stats.succeeded:
                break
            words = decode(output.read(_MESSAGE_BYTES)).replace(f"{jail.scratch}/", "")
            words = draft.in_users_words(words).strip()
            if output.size > _MESSAGE_BYTES:
                words += f"\n[{output.size - _MESSAGE_BYTES:,} more bytes left out]"
            if excess := _excess(stats, words):
                raise CompileError(f"the compiler {excess}\n{words}".strip())
            first_words = first_words or words or f"the compiler ended with exit code {stats.exit_code}"
            swaps = [way for way in untried if way.replace in command and re.search(way.when, words)]
            if not swaps:
                raise CompileError(first_words)
            untried.remove(swaps[0])
            command = [new for word in command if (new := swaps[0].by if word == swaps[0].replace else word)]
        for made in list(jail.scratch.iterdir()):
            made.rename(target / made.name)
    _make_executable(target)


def _excess(stats: RunStats, words: str) -> str:
    """The limit that a failed compiler passed. One of its own processes that meets a limit just dies."""
    caps, stop = COMPILE_CAPS, stats.stop
    if stop == Stop.CPU or stats.cpu_s > caps.cpu_s:
        return f"took more than {caps.cpu_s:g} s of CPU time"
    if stop == Stop.MEMORY or re.search(_REFUSED_MEMORY, words):
        return f"used more than {show_bytes(caps.memory_bytes)} of memory"
    return {
        Stop.EXITED: "",
        Stop.WALL: f"took more than {caps.wall_s:g} s",
        Stop.OUTPUT: f"printed more than {show_bytes(caps.output_bytes)} of messages",
        Stop.DISK: f"wrote more than {show_bytes(caps.disk_bytes)}",
    }.get(stop, "was stopped")


def _make_executable(folder: Path) -> None:
    """A confined linker's own chmod does nothing, and zips lose the bit."""
    for path in folder.rglob("*"):
        if not path.is_symlink():
            path.chmod(0o755)
