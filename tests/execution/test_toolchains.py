"""Finding compilers, also under a private home and behind shims, without exposing that home."""

import os
import shutil

import pytest
from msgspec.structs import replace

from ojharness.execution.builds import build
from ojharness.execution.programs.languages import load_languages
from ojharness.execution.programs.sources import source_from_text
from ojharness.execution.toolchains import MissingToolchain, find_toolchain, roots_of
from ojharness.model import Language
from tests.execution.harness import CONFINED, output_of, sandbox_at

SHELL = Language(
    "own",
    "Own",
    tool=("ownsh",),
    version=("-c", "echo 1"),
    locate=("--where",),
    compile=("{tool}", "-c", ". {root}/lib/library.sh && echo $WORD > made"),
    run=("{tool}", "{main}", "{root}", "{folder}"),
)


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def install_shell(root):
    for part in ("bin", "lib"):
        (root / part).mkdir(parents=True)
    shutil.copy("/bin/sh", root / "bin/ownsh")
    (root / "lib/library.sh").write_text("WORD=library\n")


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir(mode=0o700)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("PATH", f"{folder}/shims:{os.environ['PATH']}")
    return folder


@pytest.mark.parametrize("level", CONFINED)
@pytest.mark.parametrize(
    ("place", "private"), [(".manager/versions/1", "diary"), (".local", ".local/share/diary"), (".", "diary")]
)
def test_a_toolchain_in_a_private_home_works_and_the_home_stays_closed(level, place, private, home):
    install_shell(home / place)
    script(home / "shims/ownsh", f"echo {(home / place).resolve()}")
    script(home / private, "")
    text = 'read word < "$2/made"; . "$1/lib/library.sh"; echo $word $WORD\n'
    text += f"read x < {home / private} && echo leak; :"
    source = source_from_text("a.sh", text, SHELL)
    assert output_of(source, sandbox=sandbox_at(level)) == "library library\n"
    assert output_of(source, sandbox=sandbox_at("none")) == "library library\nleak\n"


def test_a_shim_that_changes_its_mind_gets_a_new_build(home):
    script(home / "shims/ownsh", f"cat {home}/choice")
    folders = []
    for version in ("1", "2"):
        install_shell(home / version)
        (home / "choice").write_text(str(home / version))
        # Each stands for a new judge, which has forgotten what the last one found.
        entry = replace(SHELL, name=version)
        assert find_toolchain(entry).tool == str(home / version / "bin/ownsh")
        folders.append(build(source_from_text("a.sh", "", entry), sandbox_at()).folder)
    assert folders[0] != folders[1]


def test_a_project_folder_with_bin_and_lib_is_not_shown_whole(tmp_path, monkeypatch):
    install_shell(tmp_path)
    assert roots_of(str(tmp_path / "bin/ownsh")) == (str(tmp_path),)
    monkeypatch.chdir(tmp_path)
    assert roots_of(str(tmp_path / "bin/ownsh")) == (str(tmp_path / "bin"), str(tmp_path / "lib"))


def test_a_compiler_cache_is_passed_over(home, monkeypatch):
    install_shell(home / "real")
    script(home / "ccache", "exit 1")
    (home / "shims").mkdir()
    (home / "shims/ownsh").symlink_to(home / "ccache")
    monkeypatch.setenv("PATH", f"{home}/shims:{home}/real/bin")
    assert find_toolchain(SHELL).tool == str(home / "real/bin/ownsh")


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("cpp", r"C\+\+ needs g\+\+ or clang\+\+, which is not on PATH: install g\+\+"),
        ("java", "default-jdk"),
        ("go", "golang-go"),
        ("pypy", "pypy3"),
        ("rust", "rustup"),
        ("javascript", "install Node.js"),
    ],
)
def test_a_missing_toolchain_names_what_to_install(name, advice, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MissingToolchain, match=advice):
        find_toolchain(load_languages().named(name))


def test_a_broken_toolchain_is_quoted(home):
    script(home / "shims/rustc", "echo 'no default toolchain is configured' >&2; exit 1")
    with pytest.raises(MissingToolchain, match=r"does not work \(no default toolchain is configured\)"):
        find_toolchain(load_languages().named("rust"))
