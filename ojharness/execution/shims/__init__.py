"""Replacements for the functions of the C library that fail in a jail, and the programs that get them."""

import re
from pathlib import Path

from msgspec.structs import replace

from ojharness.execution.supervisors.install import own_c_program
from ojharness.execution.toolchains import MissingToolchain, Toolchain, is_gcc_or_clang
from ojharness.execution.variants import BuildVariant
from ojharness.model import Source

_HERE = Path(__file__).parent
_USES_TEMPORARY_FILES = re.compile(rb"\b(?:tmpfile|tmpfile64|tmpnam)\b")


def with_shims(source: Source, toolchain: Toolchain) -> tuple[Source, Toolchain]:
    """The source as it must be built and run in a jail, and its toolchain with the shim made readable."""
    language = source.language
    if language.runtime == "mono" or _measures_its_stack(toolchain):
        shim = own_c_program([_HERE / "stack_bounds.c"], [["-shared", "-fPIC"]])
        if shim is None and language.runtime == "mono":
            raise MissingToolchain(f"{language.name} needs a C compiler to run confined: install gcc")
        variant = BuildVariant(environment=(("LD_PRELOAD", str(shim)),))
    elif is_gcc_or_clang(language, toolchain) and _uses_temporary_files(source):
        shim = own_c_program([_HERE / "temporary_files.c"], [["-c", "-fPIC"]])
        variant = BuildVariant(added=("-Xlinker", str(shim)))
    else:
        return source, toolchain
    if shim is None:
        return source, toolchain
    return variant.of(source), replace(toolchain, roots=(*toolchain.roots, str(shim)))


def _measures_its_stack(toolchain: Toolchain) -> bool:
    """Whether it is CPython 3.14 or later, which limits recursion through C by the size of the stack."""
    version = re.match(r"Python (\d+)\.(\d+)", toolchain.version)
    return version is not None and (int(version[1]), int(version[2])) >= (3, 14)


def _uses_temporary_files(source: Source) -> bool:
    return any(_USES_TEMPORARY_FILES.search(file.read()) for _, file in source.files)
