"""Finding the strongest isolation that works here, by really running a program under each."""

import os
import shutil
import sys
from collections.abc import Iterable
from contextvars import ContextVar

from msgspec.structs import replace

from ojharness.base.cache import cache_root, new_scratch, remove_tree, writing_to_cache
from ojharness.errors import JudgeFault, MachineFault, UsageError, did_you_mean
from ojharness.execution.isolation.jail import Jail, Level, Sandbox
from ojharness.execution.machine_trouble import trouble_in
from ojharness.execution.supervisors.protocol import Caps

LEVELS: tuple[Level, ...] = ("bubblewrap", "landlock", "none")
SETTING = "JUDGE_ISOLATION"

_CAPS = Caps(10, 20, 256 << 20, 4096, 1 << 20, 8 << 20)
_working: dict[tuple[Level, str | None], Sandbox] = {}

# The level that the command under way insists on. Left unset, things are confined.
COMMAND_LEVEL: ContextVar[Level | None] = ContextVar("level of isolation", default=None)


def requested_level(no_sandbox: bool) -> Level | None:
    """The level that the user insists on, if any."""
    wanted = "none" if no_sandbox else os.environ.get(SETTING, "")
    for level in LEVELS:
        if wanted == level:
            return level
    if wanted:
        raise UsageError(f"{SETTING}: unknown level '{wanted}'{did_you_mean(wanted, LEVELS)}")
    return None


def command_level() -> Level | None:
    """The requested level for what runs outside a job's runners: hooks, image converters and tool probes."""
    return COMMAND_LEVEL.get() or requested_level(no_sandbox=False)


def find_sandbox(level: Level | None = None, secrets: Iterable[str] = ()) -> Sandbox:
    """The requested level, or else the strongest confined one. `none` is never chosen unasked."""
    reasons = []
    for candidate in (level,) if level else LEVELS[:2]:
        found = probe(candidate)
        if isinstance(found, Sandbox):
            return replace(found, secrets=tuple(secrets))
        reasons.append(f"{candidate}: {found}")
    if trouble := trouble_in(reasons[-1]) or _forbids_programs():
        raise MachineFault(trouble)
    raise UsageError(
        f"programs cannot be confined on this machine ({'; '.join(reasons)}). "
        "If you trust them with your files, pass --no-sandbox to run them under limits alone"
    )


def probe(level: Level) -> Sandbox | str:
    """The level's sandbox, or why it does not work."""
    if level == "none":
        return Sandbox(level)
    if sys.platform != "linux":
        return "it needs Linux"
    key = level, shutil.which("bwrap")
    if key not in _working:
        from ojharness.execution.isolation.landlock import kernel_abi

        sandbox = Sandbox(level, kernel_abi())
        if level == "bubblewrap" and key[1] is None:
            return "it is not installed (the package is called bubblewrap)"
        if level == "landlock" and not sandbox.landlock_abi:
            return "it needs Linux 5.13 or later with Landlock switched on"
        if failure := _fails_to_confine(sandbox):
            return failure
        _working[key] = sandbox
    return _working[key]


def _forbids_programs() -> str:
    if os.statvfs(cache_root()).f_flag & getattr(os, "ST_NOEXEC", 0):
        return f"the cache folder {cache_root()} is on a disk mounted noexec; set XDG_CACHE_HOME to another"
    return ""


def _fails_to_confine(sandbox: Sandbox) -> str | None:
    """A program must manage to read its input, and fail to read a decoy."""
    outside = new_scratch()
    try:
        with writing_to_cache():
            (outside / "decoy").write_text("decoy")
        with Jail(sandbox) as jail:
            cat = os.path.realpath(os.path.dirname(shutil.which("cat") or "/bin/cat")) + "/cat"
            stats, output = jail.run([cat, "-", str(outside / "decoy")], _CAPS, b"input")
    except MachineFault:
        raise
    except JudgeFault as error:
        return str(error)
    finally:
        remove_tree(outside)
    if output.read() == b"input":
        return None
    return "it did not hide a decoy file" if output.size else f"a program ended with {stats.exit_code} in it"
