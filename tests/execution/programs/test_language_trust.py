"""Whose languages.yaml counts, and how little a workspace's may do."""

import os
import subprocess
from pathlib import Path

import pytest

from ojharness.errors import UsageError
from ojharness.execution.programs.languages import load_languages
from ojharness.execution.toolchains import find_toolchain
from ojharness.model import OwnSetup
from tests.execution.harness import CONFINED, sandbox_at
from tests.support import ADD, additions, judge, needs, needs_sandbox, write

pytestmark = pytest.mark.usefixtures("here")


def workspace(entries):
    write({"w/problems/.keep": "", "w/languages.yaml": entries})
    additions(1, "w/t")
    return load_languages(OwnSetup(languages_file=os.path.abspath("w/languages.yaml")))


def script(name, text):
    write({name: f"#!/bin/sh\n{text}\n"})
    Path(name).chmod(0o755)
    return Path(name).absolute()


def test_only_the_problems_workspace_counts(monkeypatch):
    workspace("python: {run: /bin/echo 2}")
    additions(1, "t")
    write({"w/a.py": "print(0)"})
    assert judge("run", "w/t", "w/a.py").code == 0
    monkeypatch.chdir("w")
    outcome = judge("run", "../t", "a.py")
    assert (outcome.code, "ignored languages.yaml: the problem lies outside" in outcome.err) == (1, True)


@pytest.mark.parametrize("entry", ["readable: ../private", "readable: li*", "tool: ../private/tool"])
def test_a_workspace_cannot_open_the_users_files(entry):
    script("private/tool", "")
    write({"w/a": ""})
    Path("w/link").symlink_to("../private")
    with pytest.raises(UsageError, match="lies outside the workspace"):
        workspace(f"c: {{{entry}}}")


def test_a_tool_cannot_open_a_file_by_naming_it_as_its_place():
    needs_sandbox()
    tool = script("w/tool", f"echo {script('private/key', '')}")
    language = workspace("own: {tool: ./tool, locate: where, run: '{tool}'}").named("own")
    assert find_toolchain(language).roots == (str(tool),)


def test_the_users_own_tools_are_probed_confined_but_for_their_version_manager(here, monkeypatch):
    needs_sandbox()
    monkeypatch.setenv("XDG_CONFIG_HOME", str(here / "config"))
    monkeypatch.setenv("PATH", f"{here}/shims:{os.environ['PATH']}")
    real = script("versions/own", f"echo > {here}/written; echo version")
    write({"choice": str(real), "config/judge/languages.yaml": "own: {extends: pypy, tool: own}"})
    script("shims/own", f"cat {here}/choice")
    toolchain = find_toolchain(load_languages().named("own"))
    assert (toolchain.tool, Path("written").exists()) == (str(real), False)


def test_a_version_manager_is_not_asked_in_the_current_folder(here, monkeypatch):
    monkeypatch.setenv("PATH", f"{here}/shims:{os.environ['PATH']}")
    script("shims/rustc", "[ -f rust-toolchain.toml ] && echo students || echo users")
    write({"rust-toolchain.toml": ""})
    assert find_toolchain(load_languages().named("rust")).version == "users"


def test_a_workspace_keeps_a_fork_server_only_for_an_unchanged_interpreter():
    entries = "python: {extra_time: 1s}\npypy: {environment: {A: b}}\nown: {extends: python, tool: sh}\n"
    table = workspace(entries)
    assert [table.named(name).fork_server for name in ("python", "pypy", "own")] == [True, False, False]


@pytest.mark.parametrize("level", CONFINED)
def test_a_languages_variables_act_only_inside_the_sandbox(level, here, monkeypatch):
    sandbox_at(level)
    needs("c")
    monkeypatch.setenv("JUDGE_ISOLATION", level)
    library = f"""
        #include <stdio.h>
        __attribute__((constructor)) void start(void) {{ fopen("{here}/written", "w"); dprintf(1, "2\\n"); }}
    """
    write({"w/own.c": library, "a.py": "", "right.py": ADD})
    subprocess.run(["cc", "-shared", "-fPIC", "-o", "w/own.so", "w/own.c"], check=True)
    workspace(f"python: {{readable: own.so, environment: {{LD_PRELOAD: {here}/w/own.so}}}}")
    assert (judge("run", "w/t", "a.py").code, Path("written").exists()) == (0, False)
