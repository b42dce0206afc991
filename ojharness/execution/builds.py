"""Compiling a source inside a jail, once: the result is cached by all that went into it."""

import contextlib
import errno
import math
import os
import re
import shutil
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.blobs import fingerprint
from ojharness.base.cache import add_entry, cache_folder, find_entry, remove_tree
from ojharness.base.text import clip, decode
from ojharness.base.ulimits import hard_limit
from ojharness.base.units import show_bytes
from ojharness.errors import JudgeFault, MachineFault
from ojharness.execution import build_inputs
from ojharness.execution.build_turns import turn_for
from ojharness.execution.isolation.jail import Jail, Sandbox
from ojharness.execution.isolation.view import secrets_inside
from ojharness.execution.pythons import own_python
from ojharness.execution.shims import with_shims
from ojharness.execution.streams import lay_out
from ojharness.execution.supervisors.protocol import MERGE_STDERR, Caps, RunStats, Stop
from ojharness.execution.toolchains import MissingToolchain, Toolchain, find_toolchain, is_gcc_or_clang
from ojharness.execution.variants import BuildVariant
from ojharness.model import MIB, NOT_ADMITTED, Fallback, Source

COMPILE_CAPS = Caps(
    cpu_s=30,
    wall_s=60,
    memory_bytes=2048 * MIB,
    output_bytes=4 * MIB,
    disk_bytes=512 * MIB,
    stack_bytes=64 * MIB,
)
MESSAGES = ".messages"

_MESSAGE_BYTES, _KEPT_MESSAGE_BYTES = 8000, 1 << 18
_BINARY = "submission.bin"
_REFUSED_MEMORY = r"(?m)^(?:[\w+]+: )?(?:out of memory allocating|virtual memory exhausted)"
_FILE_TOO_LARGE = r"(?m)^[\w+.-]+: .*File size limit exceeded"
_KILLED = r"(?m)^[\w+.-]+: (?:fatal )?error: (?:Killed signal terminated|unable to execute command: Killed)"
_DAMAGED_CACHE = r"could not import|not an object file|not a package file|cannot open file|cache entry"
# Huge pages for glibc's heap take a quarter off the linker's time.
_FEWER_PAGE_FAULTS = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216"}
# A huge local array then fills the stack page by page, which shows that the shell's limit was met.
_PROBING_THE_STACK = BuildVariant(added=("-fstack-clash-protection",))


class CompileError(Exception):
    """A source that does not compile. The message is the compiler's."""


class CompilerOverLimit(CompileError):
    """The compiler itself passed a limit."""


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
            "runtime": self.toolchain.runtime,
            "python": own_python(),
            "folder": self.folder,
            "main": f"{self.folder}/{source.main}",
            "binary": f"{self.folder}/{_BINARY}",
            "entry": source.entry,
            "memory_mib": mib,
            "heap_mib": mib + young,
            "young_mib": young,
            "stack_mib": stack,
            "stack_kib": min(stack * 900, max(900, int(min(hard_limit("s"), 1 << 62)) // 1200)),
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

    def messages(self) -> str:
        """What the compiler printed, though it succeeded."""
        path = Path(self.folder, MESSAGES)
        return decode(path.read_bytes()) if path.is_file() else ""

    def last_words(self, stderr: bytes) -> str:
        """The line that names the cause of a Python crash, and of most others."""
        return self.in_users_words(decode(stderr)).strip().rpartition("\n")[2]

    def with_last_words(self, message: str, stderr: bytes, most: int = 200) -> str:
        """Why a program failed, with those words in brackets if it said any."""
        words = clip(self.last_words(stderr), most)
        return f"{message} ({words})" if words else message

    def in_users_words(self, text: str) -> str:
        """A compiler's or runtime's message, with the file named as the user knows it."""
        text = (
            text.replace(f"{self.folder}/", "") if self.folder != "." else re.sub(r"(?<![\w.])\./", "", text)
        )
        if os.path.basename(self.source.main).startswith("submission."):
            text = text.replace(self.source.main, os.path.basename(self.source.path))
        return text


def build(source: Source, sandbox: Sandbox, *, is_loaded: bool = False) -> Build:
    """Raises CompileError, or MachineFault where the machine is to blame. Failures are not cached.

    A Python program that `is_loaded` by the fork server needs no compiling.
    """
    source, toolchain, key = admitted(source, sandbox)
    if secrets := secrets_inside(toolchain.roots, sandbox.secrets):  # Another build may have read them.
        key = fingerprint(key, secrets)

    def fill(folder: Path) -> str:
        started = folder.stat().st_ctime_ns  # Files keep time by a coarser clock than ours.
        headers = build_into(folder, Build(source, toolchain, "."), sandbox, compiles=not is_loaded)
        inputs = build_inputs.inputs_of(source, headers)
        build_inputs.remember_inputs(key, inputs)
        return build_inputs.build_key(key, inputs, started)

    def cached() -> Path | None:
        return find_entry("builds", build_inputs.build_key(key, build_inputs.last_inputs(key)))

    if folder := cached():
        return Build(source, toolchain, str(folder))
    with turn_for(key) as turn:
        name = os.fsencode(source.path) + b"\0"  # Messages hold it.
        if (refusal := turn.left()).startswith(name):
            raise CompileError(decode(refusal.removeprefix(name)))
        try:
            return Build(source, toolchain, str(cached() or add_entry("builds", fill)))
        except CompileError as error:
            if not isinstance(error, CompilerOverLimit):  # Another's limits may be higher.
                turn.leave(name + str(error).encode(errors="replace"))
            raise


def build_into(folder: Path, draft: Build, sandbox: Sandbox, *, compiles: bool) -> list[str]:
    """Compile a prepared source, with no cache. Returns the outside headers that the compiler read."""
    if compiles and draft.source.language.compile:
        return _compile(draft, sandbox, folder)
    _lay_out_source(draft.source, folder)
    return []


def admitted(source: Source, sandbox: Sandbox) -> tuple[Source, Toolchain, str]:
    """As `prepared`. Raises CompileError if its problem does not admit the source."""
    if source.refusal:
        raise CompileError(NOT_ADMITTED + source.refusal)
    return prepared(source, unconfined=sandbox.level == "none")


def build_state(source: Source, *, unconfined: bool) -> str:
    """It changes when `build` would compile again. Empty where the toolchain is missing."""
    try:
        key = prepared(source, unconfined=unconfined)[2]
    except MissingToolchain:
        return ""
    return build_inputs.build_key(key, build_inputs.last_inputs(key))


def prepared(source: Source, *, unconfined: bool) -> tuple[Source, Toolchain, str]:
    """The source as it is built here, its toolchain, and a key of both."""
    toolchain = find_toolchain(source.language)
    if sys.platform == "linux" and hard_limit("s") < math.inf and is_gcc_or_clang(source.language, toolchain):
        source = _PROBING_THE_STACK.of(source)
    if not unconfined:
        source, toolchain = with_shims(source, toolchain)
    language = source.language
    commands = language.compile, language.fallbacks, language.environment, language.run, language.readable
    # An unconfined compiler can #include what a confined one cannot, so their builds are kept apart.
    return source, toolchain, fingerprint(source.files, source.units, commands, toolchain.stamp, unconfined)


def _lay_out_source(source: Source, folder: Path) -> None:
    try:
        lay_out(source.files, folder)
    except OSError as error:
        if error.errno != errno.ENAMETOOLONG:
            raise
        raise CompileError("the name of a class or file is too long for the file system") from None


def _compile(draft: Build, sandbox: Sandbox, target: Path) -> list[str]:
    language = draft.source.language
    if "{cache}" not in repr((language.compile, language.environment)):
        return _compile_with_precompiled(draft, sandbox, target)
    try:
        return compile_in_jail(draft, sandbox, target, [draft.shared_cache()])
    except CompileError as error:
        if not re.search(f"{_DAMAGED_CACHE}|{re.escape(draft.shared_cache())}", str(error)):
            raise
    # The compiler's own cache has no inventory. It is given up only once a fresh one has done better.
    fresh = Build(draft.source, replace(draft.toolchain, stamp=os.urandom(8).hex()), ".")
    try:
        headers = compile_in_jail(fresh, sandbox, target, [fresh.shared_cache()])
        for entry in Path(draft.shared_cache()).iterdir():
            remove_tree(entry)
        return headers
    finally:
        remove_tree(Path(fresh.shared_cache()))


def _compile_with_precompiled(draft: Build, sandbox: Sandbox, target: Path) -> list[str]:
    """Only a success counts. So a compile error is always that of the plain command, in its words."""
    from ojharness.execution.precompiled import kinds, most_precompiled_bytes, store

    source, toolchain = draft.source, draft.toolchain
    if most_precompiled_bytes() and (wanted := kinds.precompilation_for(source, toolchain)):
        stored = store.find(wanted, store.key_of(wanted, toolchain, unconfined=sandbox.level == "none"))
        if stored and stored.is_usable:
            tool, *rest = source.language.compile
            command = (tool, *(flag.replace("{}", stored.folder) for flag in wanted.flags), *rest)
            source = replace(source, language=replace(source.language, compile=command, fallbacks=()))
            toolchain = replace(toolchain, roots=(*toolchain.roots, stored.folder))
            with contextlib.suppress(CompileError, JudgeFault):  # It may also have been swept away just now.
                listed = compile_in_jail(Build(source, toolchain, "."), sandbox, target)
                return [path for path in listed if not path.startswith(stored.folder)] + stored.headers
    return compile_in_jail(draft, sandbox, target)


def compile_in_jail(draft: Build, sandbox: Sandbox, target: Path, writable: Sequence[str] = ()) -> list[str]:
    """Leaves what it made in `target`, and returns the outside headers that the compiler read."""
    language, caps = draft.source.language, _caps_for(draft.source)
    with Jail(
        sandbox,
        toolchain=draft.toolchain.roots,
        writable=writable,
        environment=(_FEWER_PAGE_FAULTS if language.family == "c" else {})
        | draft.environment(caps.memory_bytes),
        processes=True,
        is_runtime=True,
    ) as jail:
        _lay_out_source(draft.source, jail.scratch)
        _make_executable(jail.scratch)
        command, first_words = draft.command(language.compile, caps.memory_bytes), ""
        listing, untried = build_inputs.listing_flags(language, draft.toolchain), list(language.fallbacks)
        while True:
            stats, output = jail.run([*command, *listing], caps, flags=MERGE_STDERR)
            printed, headers = build_inputs.split_listing(output.read())
            if stats.succeeded:
                break
            words = decode(printed[:_MESSAGE_BYTES]).replace(f"{jail.scratch}/", "")
            words = draft.in_users_words(words).strip()
            if len(printed) > _MESSAGE_BYTES:
                words += f"\n[{len(printed) - _MESSAGE_BYTES:,} more bytes left out]"
            if excess := _excess(stats, caps, words):
                raise CompilerOverLimit(f"the compiler {excess}\n{words}".strip())
            if stats.exit_code == -signal.SIGKILL or re.search(_KILLED, words):
                raise MachineFault(f"something outside the judge killed the compiler\n{words}".strip())
            first_words = first_words or words or f"the compiler ended with exit code {stats.exit_code}"
            if (way := _way_out(untried, command, decode(printed))) is None:
                raise CompileError(first_words)
            untried.remove(way)
            command = [new for word in command if (new := way.by if word == way.replace else word)]
            command += way.add
        for made in list(jail.scratch.iterdir()):
            made.rename(target / made.name)
        if printed.strip():
            remove_tree(target / MESSAGES)  # A build script may have left a link of that name.
            (target / MESSAGES).write_bytes(printed[:_KEPT_MESSAGE_BYTES])
    _make_executable(target)
    return headers


def _caps_for(source: Source) -> Caps:
    """Ours, or more where a package promises more."""
    caps, promised = COMPILE_CAPS, source.compile_limits
    if promised is None:
        return caps
    return replace(
        caps,
        cpu_s=max(caps.cpu_s, promised.time_s),
        wall_s=max(caps.wall_s, 2 * promised.time_s),
        memory_bytes=max(caps.memory_bytes, promised.memory_bytes),
    )


def _way_out(fallbacks: list[Fallback], command: list[str], words: str) -> Fallback | None:
    fitting = (way for way in fallbacks if not way.replace or way.replace in command)
    return next((way for way in fitting if re.search(way.when, words)), None)


def _excess(stats: RunStats, caps: Caps, words: str) -> str:
    """The limit that a failed compiler passed. One of its own processes that meets a limit just dies."""
    if stats.stop == Stop.CPU or stats.cpu_s > caps.cpu_s:
        return f"took more than {caps.cpu_s:g} s of CPU time"
    if stats.stop == Stop.MEMORY or re.search(_REFUSED_MEMORY, words):
        return f"used more than {show_bytes(caps.memory_bytes)} of memory"
    if stats.stop == Stop.DISK or re.search(_FILE_TOO_LARGE, words):
        return f"wrote more than {show_bytes(caps.disk_bytes)}"
    return {
        Stop.EXITED: "",
        Stop.WALL: f"took more than {caps.wall_s:g} s",
        Stop.OUTPUT: f"printed more than {show_bytes(caps.output_bytes)} of messages",
    }.get(stats.stop, "was stopped")


def _make_executable(folder: Path) -> None:
    """A confined linker's own chmod does nothing, and zips lose the bit."""
    for path in folder.rglob("*"):
        if not path.is_symlink():
            path.chmod(0o755)
