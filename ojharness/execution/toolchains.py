"""Finding a language's compiler or interpreter: the real program behind any shim, and its version."""

import functools
import glob
import os
import re
import subprocess
import sys
from pathlib import Path

import msgspec

from ojharness.base.blobs import fingerprint
from ojharness.base.cache import cached_entry
from ojharness.base.text import decode
from ojharness.errors import JudgeFault, MachineFault, UsageError
from ojharness.execution.isolation.view import is_within, make_view
from ojharness.execution.machine_trouble import trouble_in
from ojharness.execution.pythons import own_installation, without_hooks
from ojharness.execution.supervisors.protocol import MERGE_STDERR, Caps
from ojharness.model import MIB, Language, Python

_WRAPPERS = ("ccache", "sccache", "distcc")  # They need a home folder, which a jail does not have.
_PROBE_CAPS = Caps(30, 60, 4096 * MIB, MIB, 64 * MIB, 64 * MIB)


class MissingToolchain(UsageError):
    """A language's compiler or interpreter is not installed."""


class Toolchain(msgspec.Struct, frozen=True):
    """The compiler or interpreter of a language, as it is installed here."""

    tool: str
    version: str
    roots: tuple[str, ...]  # What a jail must show for it to work.
    stamp: str  # Changes when the program file does.
    runtime: str = ""  # The program that runs what the tool has compiled, where that is another.


def readable_paths(language: Language) -> list[str]:
    return [path for pattern in language.readable for path in glob.glob(os.path.expanduser(pattern))]


def find_toolchain(language: Language) -> Toolchain:
    if not language.tool:  # Its commands name their programs themselves.
        first = (language.compile or language.run)[0]
        language = msgspec.structs.replace(language, tool=("sh" if "{" in first else first,))
    for name in language.tool:
        if found := name if name == "{python}" else _on_path(name):
            is_python = name == "{python}"
            toolchain = _of_python(language.python) if is_python else _inspect(language, found, _stamp(found))
            toolchain = _with_runtime(language, toolchain) if language.runtime else toolchain
            extra = readable_paths(language)
            return msgspec.structs.replace(toolchain, roots=tuple(sorted({*toolchain.roots, *extra})))
    raise MissingToolchain(
        f"{language.name} needs {' or '.join(language.tool)}, which is not on PATH"
        + (f": install {language.install}" if language.install else "")
    )


def is_gcc_or_clang(language: Language, toolchain: Toolchain) -> bool:
    """Whether their flags may be added to its compile command."""
    is_driver = language.family == "c" and language.compile[:1] == ("{tool}",)
    return is_driver and bool(re.search(r"Free Software Foundation|clang version", toolchain.stamp))


def _with_runtime(language: Language, compiler: Toolchain) -> Toolchain:
    """The one beside the compiler, if there is one."""
    asked = ("-XshowSettings:properties", "-version") if language.runtime == "java" else ()
    beside = os.path.join(os.path.dirname(compiler.tool), language.runtime)
    runtime = find_toolchain(
        Language(
            language.id,
            language.name,
            run=(),
            tool=(beside if os.path.isfile(beside) else language.runtime,),
            install=language.install,
            locate=asked,
            version=asked[1:] or ("--version",),
            readable=language.readable,
            is_probed_confined=language.is_probed_confined,
        )
    )
    roots = (*compiler.roots, *runtime.roots)
    return Toolchain(compiler.tool, compiler.version, roots, compiler.stamp + runtime.stamp, runtime.tool)


def _of_python(named: Python | None) -> Toolchain:
    python = named or own_installation()
    folder = without_hooks(python)
    roots, stamp = [*roots_of(python.executable), str(folder)], python.version
    if named:  # Installing or removing a package changes its folder.
        roots += python.packages
        stamp += "".join(map(_stamp, filter(os.path.exists, python.packages)))
    version = f"{'PyPy' if python.is_pypy else 'Python'} {python.version.split()[0]}"
    return Toolchain(f"{folder}/bin/python3", version, tuple(roots), stamp)


def roots_of(program: str) -> tuple[str, ...]:
    """The installation that a program belongs to, but never a folder that holds the user's own files."""
    path = Path(program)
    home = os.path.realpath(os.path.expanduser("~"))
    root = str(path.parent.parent)
    is_installation = path.parent.name == "bin" and any(
        os.path.isdir(os.path.join(root, part)) for part in ("lib", "lib64", "pkg")
    )
    if not is_installation or root in ("/", "/usr", "/usr/local"):
        return (program,)
    if is_within(home, root) or root == os.path.join(home, ".local") or is_within(os.getcwd(), root):
        parts = (os.path.join(root, part) for part in ("bin", "lib", "lib64", "libexec", "include"))
        return tuple(filter(os.path.isdir, parts))
    return (root,)


def _on_path(name: str) -> str | None:
    name = os.path.expanduser(name)
    for path in [name] if os.sep in name else [os.path.join(folder, name) for folder in os.get_exec_path()]:
        usable = os.path.isfile(path) and os.access(path, os.X_OK)
        if usable and os.path.basename(os.path.realpath(path)) not in _WRAPPERS:
            return os.path.abspath(path)
    return None


def _stamp(path: str) -> str:
    info = os.stat(path)
    return f"{os.path.realpath(path)} {info.st_size} {info.st_mtime_ns}"


@functools.lru_cache(maxsize=32)
def _inspect(language: Language, found: str, stamp: str) -> Toolchain:
    if _is_shim(found):  # What it stands for can change while it stays the same, so ask every time.
        located = _locate(language, found)
        if located == found and not language.runtime:  # A script that starts a JVM takes seconds to ask.
            return _describe(language, found)
        found, stamp = located, _stamp(located)

    def fill(folder: Path) -> None:
        (folder / "toolchain").write_bytes(msgspec.json.encode(_describe(language, found)))

    key = fingerprint(
        found, stamp, language.version, language.is_probed_confined, Toolchain.__struct_fields__
    )
    return msgspec.json.decode(
        (cached_entry("toolchains", key, fill) / "toolchain").read_bytes(), type=Toolchain
    )


def _is_shim(path: str) -> bool:
    if _is_version_managers(path):
        return True
    with open(os.path.realpath(path), "rb") as program:
        return program.read(2) == b"#!" or (sys.platform == "darwin" and os.path.dirname(path) == "/usr/bin")


def _is_version_managers(path: str) -> bool:
    folder, managers = os.path.dirname(path), ("rustup", "mise", "volta-shim", "snap")
    is_manager = os.path.basename(os.path.realpath(path)) in managers
    return is_manager or "shims" in folder or os.path.exists(f"{folder}/rustup")


def _locate(language: Language, shim: str) -> str:
    """The tool is asked for its own path, or for the installation whose `bin` holds it."""
    if not language.locate:
        return shim
    # A version manager needs the user's home. It may have it, if they installed it and we chose the question.
    is_users = os.path.dirname(shim) in os.get_exec_path() and _is_version_managers(shim)
    is_confined = language.is_probed_confined and not (is_users and language.locates_as_built_in)
    answer = _ask(language, shim, language.locate, confined=is_confined)
    home = re.search(r"java\.home = (.*)", answer)
    place = home[1] if home else answer.strip().rpartition("\n")[2]
    for path in (place, os.path.join(place, "bin", os.path.basename(shim))):
        if (
            os.path.isabs(path)
            and os.path.isfile(path)
            and (not is_confined or _could_see(language, shim, path))
        ):
            return path
    return shim


def _shown_to(language: Language, tool: str) -> list[str]:
    return [tool, *roots_of(os.path.realpath(tool)), *readable_paths(language)]


def _could_see(language: Language, tool: str, path: str) -> bool:
    """Whether a confined tool had this path in sight. If not, naming it must not open it to programs."""
    folders = make_view(_shown_to(language, tool), (), (), ()).shared
    return any(is_within(os.path.realpath(path), os.path.realpath(folder)) for folder in folders)


def _describe(language: Language, found: str) -> Toolchain:
    real = os.path.realpath(found)
    # clang++ is a link to clang, and takes its language from the name it is called by.
    tool = found if "++" in os.path.basename(found) and "++" not in os.path.basename(real) else real
    is_confined, must_work = language.is_probed_confined, bool(language.install)
    version = _ask(language, tool, language.version, confined=is_confined, must_work=must_work).strip()
    roots = sorted({tool, *roots_of(real)})
    named = next((line for line in version.split("\n") if "warning" not in line.lower()), "")
    return Toolchain(tool, named.removeprefix("info: ")[:200], tuple(roots), _stamp(real) + version)


def _run_ours(language: Language, command: list[str]) -> tuple[bool, bytes]:
    """Not in the current folder, where a student's rust-toolchain.toml could name a program to run."""
    done = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd="/",
        timeout=_PROBE_CAPS.wall_s,
        check=False,
    )
    return done.returncode == 0, done.stdout


def _run_confined(language: Language, command: list[str]) -> tuple[bool, bytes]:
    from ojharness.execution.isolation.one_run import run_once

    environment = {name: value for name, value in language.environment if "{" not in value}
    environment.setdefault("PATH", f"{os.path.dirname(command[0])}:/usr/local/bin:/usr/bin:/bin")
    readable = _shown_to(language, command[0])
    stats, output = run_once(command, _PROBE_CAPS, b"", readable, environment, MERGE_STDERR)
    return stats.succeeded, output.read()


def _ask(
    language: Language, tool: str, arguments: tuple[str, ...], *, confined: bool, must_work: bool = True
) -> str:
    if confined:
        from ojharness.execution.isolation.levels import command_level  # Which imports this module.

        confined = command_level() != "none"
    try:
        succeeded, words = (_run_confined if confined else _run_ours)(language, [tool, *arguments])
        if succeeded or not must_work:
            return decode(words)
        cause = decode(words).strip()
    except subprocess.TimeoutExpired:
        raise MachineFault(
            f"{tool} did not tell its version within a minute; is the machine too busy?"
        ) from None
    except MachineFault:
        raise
    except (OSError, JudgeFault) as error:
        cause = str(error)
    if trouble := trouble_in(cause):
        raise MachineFault(f"{tool} cannot start: {trouble}")
    raise MissingToolchain(
        f"{language.name} needs {tool}, which does not work ({cause[:300]}): install {language.install}"
    )
