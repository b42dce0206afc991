"""Compiling: its limits, its messages and its cache."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from ojharness.execution import builds
from ojharness.execution.builds import CompileError, build
from ojharness.execution.programs.languages import load_languages
from ojharness.execution.programs.sources import load_source, source_from_text
from ojharness.model import MIB, Fallback, Language
from tests.execution.harness import ROOT, eventually, language, output_of, sandbox_at, source_of

# Its "compiler" runs the source as a shell script, and its program prints what that made.
SCRIPT = Language(
    "script",
    "Script",
    tool=("sh",),
    version=("-c", ":"),
    compile=("{tool}", "{main}"),
    run=("cat", "{folder}/made"),
)
BUILDER = """
import sys
from tests.execution.test_builds import *
from ojharness.execution import build_turns
build_turns._PATIENCE_S = 0.1
print(output_of(scripted(sys.argv[1]), sandbox=sandbox_at("none")), end="")
"""


def scripted(text, **changes):
    return source_from_text("build.sh", text, replace(SCRIPT, **changes))


def refusal(source):
    with pytest.raises(CompileError) as caught:
        build(source, sandbox_at())
    return str(caught.value)


def start_builder(text):
    return subprocess.Popen(
        [sys.executable, "-c", BUILDER, text], cwd=ROOT, stdout=subprocess.PIPE, text=True
    )


@pytest.mark.parametrize("name", load_languages().by_id)
def test_every_language_runs_its_echo_program(name):
    assert output_of(source_of(name, language(name).echo), "é 1\n".encode()) == "é 1\n"


@pytest.mark.parametrize(
    "name", ["python", "pypy", "c", "cpp", "java", "rust", "javascript", "go", "csharp", "haskell", "ruby"]
)
def test_a_compile_error_names_the_users_file_and_no_folder_of_ours(name, tmp_path):
    path = tmp_path / f"my answer{language(name).extensions[0]}"
    path.write_text("package main\n)(\n" if name == "go" else ")(\n")
    words = refusal(load_source(path, load_languages()))
    assert ("Main.java" if name == "java" else path.name) in words
    assert "scratch" not in words


@pytest.mark.parametrize(
    ("text", "caps", "words"),
    [
        ("while :; do :; done", {"cpu_s": 0.1}, "the compiler took more than 0.1 s of CPU time"),
        (
            "sh -c 'while :; do :; done'; exit 1",
            {"cpu_s": 0.5},
            "the compiler took more than 0.5 s of CPU time",
        ),
        ("sleep 60; true", {"wall_s": 0.1}, "the compiler took more than 0.1 s"),
        ("yes", {}, "the compiler printed more than 4 MiB of messages"),
        ("head -c 9000000 /dev/zero > made", {"disk_bytes": MIB}, "the compiler wrote more than 1 MiB"),
    ],
)
def test_compiling_has_limits_of_its_own(text, caps, words, monkeypatch):
    monkeypatch.setattr(builds, "COMPILE_CAPS", replace(builds.COMPILE_CAPS, **caps))
    message = refusal(scripted(text))
    assert message.splitlines()[0] == words
    assert len(message) < 9000


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux bounds the memory of a compiler's children")
def test_an_endless_include_meets_the_memory_limit(monkeypatch):
    monkeypatch.setattr(builds, "COMPILE_CAPS", replace(builds.COMPILE_CAPS, memory_bytes=128 * MIB))
    if "clang" in build(source_of("c", language("c").echo), sandbox_at()).toolchain.version:
        pytest.skip("clang does not read a device to its end")
    assert refusal(source_of("c", '#include "/dev/zero"\n')).startswith("the compiler used more than 128 MiB")


def test_compiler_messages_need_not_be_utf8(tmp_path):
    (tmp_path / "a.cpp").write_bytes(b"int main() { \xe9 map<int,int> }")
    words = refusal(load_source(tmp_path / "a.cpp", load_languages(), language("cpp")))
    assert "a.cpp:1" in words
    assert "map<int,int>" in words
    assert refusal(scripted(r"printf 'caf\351'; exit 1")) == "caf\\xe9"


def test_a_silent_failure_gives_its_exit_code():
    assert refusal(scripted("exit 3")) == "the compiler ended with exit code 3"


def test_a_fallback_swaps_a_flag_and_the_first_complaint_is_the_one_reported():
    recipe = {"compile": ("{tool}", "{main}", "-new"), "fallbacks": (Fallback("no -new", "-new", "-old"),)}
    assert output_of(scripted("echo no $1; [ $1 = -old ] && echo $1 > made", **recipe)) == "-old\n"
    assert refusal(scripted("echo no $1; exit 1", **recipe)) == "no -new"


def test_fallbacks_that_undo_each_other_come_to_an_end():
    swaps = Fallback("no", "-a", "-b"), Fallback("no", "-b", "-a")
    assert refusal(scripted("echo no; exit 1", compile=("{tool}", "{main}", "-a"), fallbacks=swaps)) == "no"


def test_the_cache_is_keyed_by_text_includes_and_flags_but_not_by_name(tmp_path):
    c = language("c")
    text = '#include <stdio.h>\n#include "k.h"\nint main(void) { printf("%d", K); }'

    def load(name, entry=c):
        (tmp_path / name).write_text(text)
        return load_source(tmp_path / name, load_languages(), entry)

    (tmp_path / "k.h").write_text("#ifndef K\n#define K 1\n#endif")
    assert output_of(load("a.c")) == "1"
    assert build(load("a.c"), sandbox_at()).folder == build(load("b.c"), sandbox_at()).folder
    assert output_of(load("a.c", replace(c, compile=(*c.compile, "-DK=2")))) == "2"
    (tmp_path / "k.h").write_text("#define K 3")
    assert output_of(load("a.c")) == "3"


@pytest.mark.parametrize("damage", ["short", "missing", "unfinished"])
def test_a_build_is_reused_unless_it_is_damaged(damage, tmp_path):
    source = scripted(f"od -N16 /dev/urandom > made # {tmp_path}")
    first = output_of(source)
    assert output_of(source) == first
    folder = Path(build(source, sandbox_at()).folder)
    if damage == "short":
        os.truncate(folder / "made", 3)
    else:
        (folder / ("made" if damage == "missing" else ".complete")).unlink()
    again = output_of(source)
    assert len(again) == len(first)
    assert again != first


def test_a_failure_is_not_cached(tmp_path):
    source, sandbox = scripted(f"cp {tmp_path}/ready made"), sandbox_at("none", "python")
    with pytest.raises(CompileError):
        build(source, sandbox)
    (tmp_path / "ready").write_text("now")
    assert output_of(source, sandbox=sandbox) == "now"


def test_two_judges_that_build_at_once_end_up_with_one_whole_build(tmp_path):
    # Neither compiler finishes until both are under way.
    text = f"echo $$ > made; : > {tmp_path}/$$; until [ $(ls {tmp_path} | wc -l) -ge 2 ]; do sleep 0.01; done"
    judges = [start_builder(f"{text}; echo whole >> made") for _ in range(2)]
    outputs = [judge.communicate(timeout=90)[0] for judge in judges]
    assert outputs[0] == outputs[1]
    assert outputs[0].endswith("\nwhole\n")


def test_the_build_of_a_killed_judge_is_never_used(tmp_path):
    mark = tmp_path / "begun"
    text = f"echo half > made; [ -e {mark} ] || {{ : > {mark}; sleep 60; }}; echo whole >> made"
    with start_builder(text) as judge:
        begun = eventually(mark.exists)
        judge.kill()
    assert begun
    assert output_of(scripted(text), sandbox=sandbox_at("none")) == "half\nwhole\n"
