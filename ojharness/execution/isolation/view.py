"""Which files a confined program can see. Paths are the same inside a jail as outside."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from ojharness.base.cache import cache_root

DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
_SYSTEM = (
    *("/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec", "/usr/include"),
    *("/usr/share", "/usr/local/bin", "/usr/local/lib", "/usr/local/include", "/nix/store"),
    *("/bin", "/sbin", "/lib", "/lib32", "/lib64"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime", "/sys/devices/system/cpu"),
)
_PACKAGE = Path(__file__).resolve().parents[2]


class View(Struct, frozen=True):
    """The paths that a confined program can see."""

    shared: tuple[str, ...]  # The system and the toolchain: read-only, less what is hidden.
    hidden: tuple[str, ...]
    own: tuple[str, ...]  # The program's files: read-only, even inside a hidden folder.
    writable: tuple[str, ...]


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def make_view(
    toolchain: Iterable[str], secrets: Iterable[str], own: Iterable[str], writable: Iterable[str]
) -> View:
    shared = [path for path in _SYSTEM if os.path.lexists(path)]
    for path in sorted(toolchain):
        if not any(is_within(path, root) for root in shared):
            shared.append(path)
    roots = [os.path.realpath(root) for root in shared]
    # Only secrets inside a shared folder need hiding. A toolchain inside a secret's folder stays visible.
    candidates = sorted(map(os.path.realpath, {*secrets, str(cache_root()), str(_PACKAGE)}))
    hidden: list[str] = []
    for secret in candidates:
        exposed = any(is_within(secret, root) for root in roots) and secret not in roots
        if exposed and os.path.exists(secret) and not any(is_within(secret, outer) for outer in hidden):
            hidden.append(secret)
    return View(tuple(shared), tuple(hidden), tuple(own), tuple(writable))


def secrets_inside(toolchain: Sequence[str], secrets: Sequence[str]) -> list[str]:
    """Those that a program would see if it were not told to hide them. As a rule there are none."""
    given = set(map(os.path.realpath, secrets))
    return [path for path in make_view(toolchain, given, (), ()).hidden if path in given] if given else []


def bubblewrap_arguments(view: View, working_folder: str) -> list[str]:
    arguments = ["--unshare-all", "--as-pid-1", "--cap-drop", "ALL", "--hostname", "judge"]
    for path in view.shared:
        if os.path.islink(path) and path.count("/") <= 2 and os.path.isdir(path) and path in _SYSTEM:
            arguments += ["--symlink", os.readlink(path), path]
        else:
            arguments += ["--ro-bind-try", path, path]
    masks = [path for path in view.hidden if os.path.isdir(path)]
    for path in view.hidden:
        arguments += ["--tmpfs", path] if path in masks else ["--ro-bind", "/dev/null", path]
    arguments += ["--proc", "/proc", "--dev", "/dev"]
    for path in view.own:
        arguments += ["--ro-bind", path, path]
    for path in view.writable:
        arguments += ["--bind", path, path]
    for path in (*masks, "/proc", "/dev", "/"):
        arguments += ["--remount-ro", path]
    return [*arguments, "--chdir", working_folder]
