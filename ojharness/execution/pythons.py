"""The Python that runs submissions: our own, or one that the user names, with its packages."""

import functools
import os
import shutil
import site
import subprocess
import sys
import sysconfig
from pathlib import Path

import msgspec

from ojharness.base.blobs import fingerprint
from ojharness.base.cache import cached_entry
from ojharness.base.text import clip, decode
from ojharness.errors import UsageError, describe_os_error
from ojharness.model import Python

_OWN_PACKAGES_ONLY = "include-system-site-packages = false\n"
_ADVICE = "pass a Python 3 interpreter, or the folder of a virtual environment"
# It says of itself what `own_installation` says of ours. Python 2 fails on the first line that matters.
_SELF_PORTRAIT = """
import json, os, site, sys, sysconfig
name = sys.implementation.name
homes = site.getsitepackages() + [site.getusersitepackages()] * bool(site.ENABLE_USER_SITE)
print("\\n" + json.dumps({
    "executable": os.path.realpath(getattr(sys, "_base_executable", sys.executable)),
    "version": sys.version,
    "is_pypy": name == "pypy",
    "packages": [os.path.realpath(path) for path in sys.path if path in homes],
    "site": os.path.relpath(sysconfig.get_path("purelib", "posix_prefix", {"base": "/"}), "/"),
}))
"""


@functools.cache
def own_python() -> str:
    """The interpreter behind the judge's virtual environment, so that submissions see none of that."""
    return os.path.realpath(getattr(sys, "_base_executable", sys.executable))


@functools.cache
def own_installation() -> Python:
    packages = site.getsitepackages([sys.base_prefix, sys.base_exec_prefix])
    place = os.path.relpath(sysconfig.get_path("purelib", "venv", {"base": "/"}), "/")
    return Python(own_python(), sys.version, tuple(packages), place)


def find_python(given: str) -> Python:
    """`given` is an interpreter, a name on PATH, or the folder of an environment."""
    path = os.path.expanduser(given)
    inside = [os.path.join(path, "bin", name) for name in ("python", "python3", "pypy3")]
    found = next(filter(None, map(shutil.which, inside if os.path.isdir(path) else [path])), None)
    if found is None:
        if os.path.islink(inside[0]):
            raise UsageError(f"--python {given}: its interpreter is gone; make the environment again")
        cause = "it has no bin/python" if os.path.isdir(path) else "no such program or folder"
        raise UsageError(f"--python {given}: {cause}; {_ADVICE}")
    # -I would hide the packages of `pip install --user`. The current folder is taken off its path.
    command = [os.path.abspath(found), "-E", "-c", f"import sys; del sys.path[0]{_SELF_PORTRAIT}"]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=60, check=False)
        return msgspec.json.decode(done.stdout.strip().rpartition(b"\n")[2], type=Python)
    except msgspec.DecodeError:
        cause = clip(decode(done.stderr).strip().rpartition("\n")[2], 200) or "it does not answer like one"
    except subprocess.TimeoutExpired:
        cause = "it does not answer"
    except OSError as error:
        cause = describe_os_error(error)
    raise UsageError(f"--python {given}: not a working Python 3 ({cause}); {_ADVICE}")


def without_hooks(python: Python) -> Path:
    """An environment with that interpreter and its packages, but without their start-up hooks.

    Those `.pth` files can take several times as long as Python itself, and the submission would pay for it.
    """

    def fill(folder: Path) -> None:
        (folder / python.site).mkdir(parents=True)
        (folder / python.site / "installed.pth").write_bytes(os.fsencode("\n".join(python.packages)))
        (folder / "pyvenv.cfg").write_bytes(
            os.fsencode(f"home = {os.path.dirname(python.executable)}\n{_OWN_PACKAGES_ONLY}")
        )
        (folder / "bin").mkdir()
        (folder / "bin/python3").symlink_to(python.executable)

    return cached_entry("toolchains", fingerprint(python), fill)
