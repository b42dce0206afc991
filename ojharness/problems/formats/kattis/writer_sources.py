"""A program as plain source files, which a package's judge builds by its own rules for the language."""

import re
from pathlib import Path

from ojharness.model import Source
from ojharness.problems.formats.kattis.writer_headers import self_contained
from ojharness.problems.formats.kattis.writer_target import PackageFiles

_ALLOWED_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)*", re.ASCII)

_JAVA_LAUNCHER = b"""\
public class Main {
    public static void main(String[] args) throws Throwable {
        %s.main(args);
    }
}
"""


class LeftOut(Exception):
    """Why a program has no place in a package."""


def packed(source: Source, base: str) -> tuple[str, PackageFiles]:
    """The path of the program, which is a file or a folder, and those of its files."""
    own = _own_files(source)
    # Kattis starts the class that is called Main, or that a lone file is named after.
    needs_main = source.language.family == "java" and (len(own) > 1 or source.entry != Path(base).name)
    if needs_main and source.entry.lower() != "main":
        own["Main.java"] = _JAVA_LAUNCHER % source.entry.replace("$", ".").encode()
    if len(own) == 1 and not needs_main:
        ((name, data),) = own.items()
        return base + Path(name).suffix, {base + Path(name).suffix: data}
    if odd := next((name for name in own if not _ALLOWED_NAME.fullmatch(name)), None):
        raise LeftOut(f"a package cannot hold a file called '{odd}'")
    return base, {f"{base}/{name}": data for name, data in own.items()}


def _own_files(source: Source) -> PackageFiles:
    """Kattis starts the file called `main`, and takes a Python file for Python 2 unless told."""
    files, language = {name: blob.read() for name, blob in source.files}, source.language
    if language.family == "java" or not source.units:
        return files
    if source.main.endswith(".mjs"):
        raise LeftOut("Kattis does not run JavaScript modules")
    if language.family == "c":
        files = self_contained(source)
    main = files.pop(source.main)
    if language.family == "python" and not re.match(rb"#![^\n]*python3", main):
        main = b"#!/usr/bin/env python3\n" + main
    ending = Path(source.main).suffix.replace(".cjs", ".js").replace(".pypy", ".py")
    name = Path(source.main).with_name(f"main{ending}").as_posix()
    if name in files and language.family == "c":  # There any name will do.
        name = source.main
    if name in files:
        raise LeftOut(f"Kattis would start {name}, which it only uses")
    return {name: main, **files}
