"""Choosing a level, and refusing when there is none."""

import os
import shutil
import subprocess
import sys

import pytest

from ojharness.errors import UsageError
from ojharness.execution.isolation import levels
from ojharness.execution.isolation.levels import find_sandbox, probe, requested_level
from ojharness.execution.supervisors import install
from tests.execution.harness import ROOT, bare_python, output_of, sandbox_at

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")


@pytest.fixture(autouse=True)
def nothing_remembered(monkeypatch):
    monkeypatch.setattr(levels, "_working", {})
    monkeypatch.delenv("JUDGE_ISOLATION", raising=False)


@pytest.fixture
def fake_bubblewrap(tmp_path, monkeypatch):
    def install(script):
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bwrap").chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")

    return install


@pytest.fixture
def no_landlock(monkeypatch):
    monkeypatch.setattr("ojharness.execution.isolation.landlock.kernel_abi", lambda: 0)


def test_the_strongest_level_is_chosen():
    sandbox_at("bubblewrap")
    found = find_sandbox(secrets=["/a"])
    assert (found.level, found.secrets) == ("bubblewrap", ("/a",))


def test_a_bubblewrap_that_does_not_work_gives_way_to_landlock(fake_bubblewrap):
    sandbox_at("landlock")
    fake_bubblewrap("echo 'bwrap: No permissions to create new namespace' >&2; exit 1")
    assert "No permissions to create new namespace" in probe("bubblewrap")
    assert find_sandbox().level == "landlock"
    with pytest.raises(UsageError, match="No permissions"):
        find_sandbox("bubblewrap")


@on_linux
def test_a_bubblewrap_that_hides_nothing_is_found_out(fake_bubblewrap, no_landlock):
    fake_bubblewrap('while [ "$1" != --chdir ]; do shift; done; shift 2; exec "$@"')
    assert probe("bubblewrap") == "it did not hide a decoy file"


@on_linux
def test_with_no_level_the_judge_refuses_and_says_what_would_help(monkeypatch, no_landlock):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: None if name == "bwrap" else which(name))
    with pytest.raises(UsageError, match=r"bubblewrap: it is not installed.*Linux 5\.13.*--no-sandbox"):
        find_sandbox()
    assert find_sandbox("none").level == "none"


def test_other_systems_are_told_the_same(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(UsageError, match=r"it needs Linux.*--no-sandbox"):
        find_sandbox()


def test_the_setting_names_a_level_and_the_option_beats_it(monkeypatch):
    assert requested_level(False) is None
    monkeypatch.setenv("JUDGE_ISOLATION", "landlock")
    assert (requested_level(False), requested_level(True)) == ("landlock", "none")
    monkeypatch.setenv("JUDGE_ISOLATION", "landlok")
    with pytest.raises(UsageError, match="JUDGE_ISOLATION: unknown level 'landlok'; did you mean 'landlock'"):
        requested_level(False)


@pytest.mark.parametrize("compiler", [None, "exit 1"])
def test_without_a_working_c_compiler_the_python_supervisor_serves(compiler, tmp_path, monkeypatch):
    source = bare_python("print(input())")
    if compiler:
        (tmp_path / "cc").write_text(f"#!/bin/sh\n{compiler}\n")
        (tmp_path / "cc").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert install.native_supervisor() is None
    assert output_of(source, b"hello") == "hello\n"


def test_the_level_none_needs_nothing_that_only_linux_has():
    code = """
import os, sys
from tests.execution.harness import *
for name in ("memfd_create", "pidfd_open", "sched_getaffinity"):
    vars(os).pop(name, None)
import sysconfig; sysconfig.get_config_vars()
sys.platform = "freebsd14"
print(output_of(bare_python("print(input())"), b"hello", sandbox_at("none", "python")).strip())
print([name for name in sys.modules if "seccomp" in name or "landlock" in name])
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == "hello\n[]\n", done.stderr


def test_dev_stdin_opens_under_a_python_that_lacks_memfd_create(monkeypatch):
    monkeypatch.delattr("os.memfd_create", raising=False)
    assert output_of(bare_python("print(open('/dev/stdin').read())"), b"hello") == "hello\n"
