"""Helpers as folders with `build` and `run` scripts, the one form that every judge builds in the same way."""

import contextlib
import posixpath
import shlex

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.encodings import to_unix
from ojharness.errors import UsageError
from ojharness.model import PythonModule, Source
from ojharness.problems.formats.kattis.languages import code_of
from ojharness.problems.formats.kattis.writer_sources import LeftOut, packed
from ojharness.problems.formats.kattis.writer_target import PackageFiles, Target, safe_name

HERE = "{here}"  # In a command, the folder of the scripts.

_BINARY = ("{folder}/program",)
# Judges limit a script's address space to 2 GiB, and by default the JVM reserves more.
_JVM = ("-XX:+UseSerialGC", "-Xmx768m", "-XX:CompressedClassSpaceSize=64m", "-XX:ReservedCodeCacheSize=64m")
_JAVA = ("env", "MALLOC_ARENA_MAX=1", "java", *_JVM, "-Xss32m", "-cp")
# Each of a runtime's threads reserves as much as the stack limit, which judges set to the memory limit.
_WITH_SMALL_STACK = ("sh", "-c", 'ulimit -S -s 8192 2> /dev/null; exec "$@"', "sh")
# By Kattis's code: the tool that the format does not promise, how to build, and how to run.
_RECIPES: dict[str, tuple[str, str, tuple[str, ...]]] = {
    "python3": ("", "", ("python3", "-B", "{folder}/{main}")),
    "python2": ("Python 2", "", ("python2", "-B", "{folder}/{main}")),
    "c": ("", '"$(command -v gcc || echo cc)" {flags} -o program -x c {units} -lm', _BINARY),
    "cpp": ("", '"$(command -v g++ || echo c++)" {flags} -o program -x c++ {units}', _BINARY),
    "java": (
        "a JDK",
        f"MALLOC_ARENA_MAX=1 javac {' '.join(f'-J{flag}' for flag in _JVM)} -encoding UTF-8 -d . {{units}}",
        (*_JAVA, "{folder}", "{entry}"),
    ),
    "kotlin": ("Kotlin", "kotlinc -include-runtime -d p.jar {units}", (*_JAVA, "{folder}/p.jar", "{entry}")),
    "javascript": ("Node.js", "", (*_WITH_SMALL_STACK, "node", "{folder}/{main}")),
    "ruby": ("Ruby", "", (*_WITH_SMALL_STACK, "ruby", "{folder}/{main}")),
    "rust": ("rustc", "rustc --edition 2021 -O --crate-name program -o program {main}", _BINARY),
    "go": ("Go", 'GOCACHE="$PWD/.cache" GO111MODULE=off go build -o program {units}', _BINARY),
    "csharp": (
        "Mono",
        "mcs -optimize+ -r:System.Numerics -out:p.exe {units}",
        (*_WITH_SMALL_STACK, "mono", "{folder}/p.exe"),
    ),
    "haskell": ("GHC", "ghc -O2 -main-is {entry} -outputdir . -o program {main}", _BINARY),
    "script": ("", "chmod -R +x . && if [ -f build ]; then ./build; fi", ("{folder}/run",)),
}


class ScriptedFolder:
    """One or more programs. DOMjudge drops subfolders, so files lie flat and `build` puts them in place."""

    def __init__(self, diagnostics: Diagnostics) -> None:
        self.files: PackageFiles = {}
        self._build = ["#!/bin/sh", "set -e", 'cd "$(dirname "$0")"']
        self._diagnostics = diagnostics

    def add_program(self, role: str, source: Source) -> list[str]:
        """Returns the command that runs it."""
        language = source.language
        if code_of(language) not in _RECIPES:
            raise UsageError(
                f"{source.path}: a package cannot hold a {role} in this language: {language.name}"
            )
        tool, build, run = _RECIPES[code_of(language)]
        if tool:
            self._diagnostics.note(f"the judge needs {tool} to build and run {source.path}")
        self._place(role, {name: blob.read() for name, blob in source.files}, source.main)
        words = {"main": source.main, "entry": source.entry}
        quoted = {key: shlex.quote(word) for key, word in words.items()}
        tries = [build.format(flags=one, units=shlex.join(source.units), **quoted) for one in _flags(source)]
        if build:
            self._build.append(f"(cd {role}; {' || '.join(dict.fromkeys(tries))})")
        return [word.format(folder=f"{HERE}/{role}", **words) for word in run]

    def add_module(self, role: str, module: PythonModule) -> None:
        files = {f"{name}.py": to_unix(blob.read()) for name, blob in module.files}
        self._place(role, files, f"{module.name}.py")

    def finished(self, folder: str, run: str) -> PackageFiles:
        """`run` is the body of that script, in which `$here` is its folder."""
        scripts = {"build": "\n".join(self._build), "run": f'#!/bin/sh\nhere=$(dirname "$0")\n{run}'}
        files = self.files | {name: f"{text}\n".encode() for name, text in scripts.items()}
        return {f"{folder}/{name}": data for name, data in files.items()}

    def _place(self, role: str, files: PackageFiles, main: str) -> None:
        folders = sorted({posixpath.dirname(f"{role}/{name}") for name in files})
        self._build.append(f"mkdir -p {shlex.join(folders)}")
        for name, data in files.items():
            stem, ending = posixpath.splitext(name)
            stem = f"{role}-{'main' if name == main else safe_name(stem, 'file')}"
            ending = ending and f".{safe_name(ending, 'txt')}"
            while stem + ending in self.files:
                stem += "_"
            self.files[stem + ending] = data
            self._build.append(f"cp {stem}{ending} {shlex.quote(f'{role}/{name}')}")


def as_plain_source(folder: str, source: Source, target: Target) -> PackageFiles:
    """Nothing, unless it needs another toolchain and a legacy judge can build it with its own."""
    tool = _RECIPES.get(code_of(source.language), ("its own",))[0]
    if not (tool and target.is_legacy and source.units) or target.is_for_domjudge:
        return {}
    with contextlib.suppress(LeftOut):
        return packed(source, folder)[1]
    return {}


def in_shell(command: list[str]) -> str:
    """For a `run` script."""
    return " ".join(
        '"$here"' + shlex.quote(word.removeprefix(HERE)) if word.startswith(HERE) else shlex.quote(word)
        for word in command
    )


def _flags(source: Source) -> list[str]:
    """For a C or C++ compiler: those that we build it with, and then older standards."""
    words = source.language.compile
    offered = [*words, *(word for one in source.language.fallbacks for word in (one.by, *one.add))]
    kept = ["-O2", "-pthread", *(word for word in offered if word.startswith(("-D", "-U", "-fpermissive")))]
    kept += words[words.index("-idirafter") :][:2] if "-idirafter" in words else ()
    standards = dict.fromkeys(word for word in offered if word.startswith("-std="))
    return [shlex.join([*kept, standard]) for standard in standards] or [shlex.join(kept)]
