"""Root and other users are confined by different means, so a run as root repeats the guards as `nobody`."""

import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from ojharness.execution.pythons import own_python
from tests.execution.harness import CONFINED, ROOT, needs_proc

NOBODY = 65534
PACKAGES = "msgspec yaml platformdirs pyseccomp pytest _pytest py pluggy iniconfig packaging pygments"

pytestmark = [needs_proc, pytest.mark.skipif(os.geteuid() != 0, reason="the guards already ran unprivileged")]


def as_nobody(command, home):
    environment = {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": str(home), "TMPDIR": str(home)}
    options = {"user": NOBODY, "group": NOBODY, "extra_groups": [], "cwd": home, "env": environment}
    return subprocess.run(command, capture_output=True, text=True, **options)


def python_for_nobody(home):
    """Ours may be under root's home. Another of the same version can load the same packages."""
    for python in (own_python(), "/usr/bin/python{}.{}".format(*sys.version_info)):
        try:
            if as_nobody([python, "-c", "import ctypes"], home).returncode == 0:
                return python
        except OSError:
            continue
    pytest.skip("no Python of this version can be run by an unprivileged user")


@pytest.fixture
def home():
    """A private home with copies of the code, since the originals may be closed to other users."""
    with tempfile.TemporaryDirectory(prefix="nobody") as name:
        folder = Path(name)
        specs = filter(None, map(importlib.util.find_spec, PACKAGES.split()))
        paths = [
            Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
            for spec in specs
        ]
        for path in (*paths, ROOT / "ojharness"):
            (shutil.copytree if path.is_dir() else shutil.copy)(path, folder / path.name)
        shutil.copytree(ROOT / "tests/execution", folder / "tests/execution")
        try:
            for path in (folder, *folder.rglob("*")):
                os.chown(path, NOBODY, NOBODY)
        except OSError as error:
            pytest.skip(f"there is no second user to switch to: {error}")
        yield folder


@pytest.mark.parametrize("level", CONFINED)
def test_the_guards_hold_for_an_unprivileged_user(level, home):
    python = python_for_nobody(home)
    probe = f"from ojharness.execution.isolation.levels import probe; print(probe({level!r}))"
    found = as_nobody([python, "-c", probe], home)
    assert found.returncode == 0, found.stderr
    if not found.stdout.startswith("Sandbox("):
        pytest.skip(f"{level} does not work for an unprivileged user here: {found.stdout}")
    # The tests that belong to neither level run once.
    chosen = "landlock" if level == "landlock" else "not landlock"
    files = ["tests/execution/isolation/test_guards.py", "tests/execution/test_toolchains.py"]
    done = as_nobody([python, "-m", "pytest", "-q", "--import-mode=importlib", "-k", chosen, *files], home)
    assert done.returncode == 0, done.stdout + done.stderr
    assert " passed" in done.stdout
