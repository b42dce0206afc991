"""Which files a confined program can see. Paths are the same inside a jail as outside."""

import os
from collections.abc import Iterable, Iterator, Sequence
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

    @property
    def paths(self) -> tuple[str, ...]:
        return *self.shared, *self.hidden, *self.own, *self.writable

    def folders_with_hidden_files(self) -> list[str]:
        return sorted({os.path.dirname(path) for path in self.hidden if not os.path.isdir(path)})


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def make_view(
    toolchain: Iterable[str], secrets: Iterable[str], own: Iterable[str], writable: Iterable[str]
) -> View:
    """The innermost toolchain folder or secret around a file decides. A path that is both is shown."""
    system, toolchain = [path for path in _SYSTEM if os.path.lexists(path)], sorted(toolchain)
    is_shown = dict.fromkeys(map(os.path.realpath, {*secrets, str(cache_root()), str(_PACKAGE)}), False)
    is_shown |= dict.fromkeys(map(os.path.realpath, (*system, *toolchain)), True)

    def is_in_shown_folder(path: str) -> bool:
        return next((is_shown[folder] for folder in folders_above(path) if folder in is_shown), False)

    hidden = [
        path
        for path in sorted(is_shown)
        if not is_shown[path] and is_in_shown_folder(path) and os.path.exists(path)
    ]
    shared = list(system)
    for path in toolchain:
        is_covered = any(is_within(path, root) for root in shared)
        if not is_covered or any(is_within(path, secret) for secret in hidden):
            shared.append(path)
    return View(tuple(shared), tuple(hidden), tuple(own), tuple(writable))


def folders_above(path: str) -> Iterator[str]:
    while path != (folder := os.path.dirname(path)):
        yield folder
        path = folder


def secrets_inside(toolchain: Sequence[str], secrets: Sequence[str]) -> list[str]:
    """Those that a program would see if it were not told to hide them. As a rule there are none."""
    given = set(map(os.path.realpath, secrets))
    return [path for path in make_view(toolchain, given, (), ()).hidden if path in given] if given else []


def bubblewrap_arguments(view: View, working_folder: str, other_masks: Sequence[str] = ()) -> list[str]:
    """`other_masks` are mounted already, and are made read-only with the view's own."""
    arguments = ["--unshare-all", "--as-pid-1", "--cap-drop", "ALL", "--hostname", "judge"]
    mounts = [(path, _showing(path)) for path in view.shared]
    # A folder may have thousands of hidden files, so it is masked whole, and the rest is shown again.
    hidden, screened = set(view.hidden), view.folders_with_hidden_files()
    for folder in screened:
        rest = [entry for entry in os.scandir(folder) if entry.path not in hidden]
        mounts += [(entry.path, _showing(entry.path, as_link=entry.is_symlink())) for entry in rest]
    masks = [path for path in view.hidden if os.path.dirname(path) not in screened] + screened
    mounts += [(path, ["--tmpfs", path]) for path in masks]
    for _, words in sorted(mounts, key=lambda mount: mount[0]):  # A folder comes before what is in it.
        arguments += words
    arguments += ["--proc", "/proc", "--dev", "/dev"]
    for path in view.own:
        arguments += ["--ro-bind", path, path]
    for path in view.writable:
        arguments += ["--bind", path, path]
    masks += [path for path in other_masks if path not in view.writable]
    for path in (*masks, "/proc", "/dev", "/"):
        arguments += ["--remount-ro", path]
    return [*arguments, "--chdir", working_folder]


def _showing(path: str, *, as_link: bool = False) -> list[str]:
    is_system_link = path in _SYSTEM and path.count("/") <= 2 and os.path.islink(path) and os.path.isdir(path)
    if as_link or is_system_link:
        return ["--symlink", os.readlink(path), path]
    return ["--ro-bind-try", path, path]
