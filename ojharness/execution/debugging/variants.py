"""The debug builds of a source, and the build that asks the compiler for its doubts."""

import math
import re
import sys
from enum import Enum
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.ulimits import describe_limit, hard_limit
from ojharness.execution.supervisors.install import own_c_program
from ojharness.execution.toolchains import find_toolchain, is_gcc_or_clang
from ojharness.execution.variants import BuildVariant
from ojharness.model import Fallback, Source

# -g1 has the lines. A fixed address needs no map of the process, and suits old sanitizers on new kernels.
_TRACED = ("-g1", "-gdwarf-4", "-fno-pie", "-no-pie", "-fstack-clash-protection")
_WRAPS = "-Wl,--wrap=main,--wrap=exit,--wrap=qsort"
_SANITIZERS = (
    "-fsanitize=address,undefined,float-cast-overflow",
    # Contest code breaks these rules all the time, and to no effect.
    "-fno-sanitize=alignment,nonnull-attribute,vla-bound,vptr,object-size",
)
_POISON = "-ftrivial-auto-var-init=pattern"
_RUST = ("opt-level=1", "debuginfo=1", "strip=none", "overflow-checks=on", "panic=abort")
_NO_SANITIZER = (
    r"cannot (?:find|open) \S*(?:asan|ubsan)|libclang_rt\.|(?:unrecognized|unsupported)[^\n]*-fsanitize"
)
# Only those that seldom cry wolf at contest code. A compiler that lacks one says so, and goes on.
_DOUBTS = """
    return-type uninitialized sequence-point format parentheses array-bounds shift-count-overflow div-by-zero
    unused-value empty-body misleading-indentation sizeof-pointer-memaccess sizeof-array-argument
    tautological-compare int-in-bool-context type-limits init-self no-unused-result
"""
_GCC_DOUBTS = (
    "maybe-uninitialized memset-elt-size memset-transposed-args bool-compare duplicated-cond logical-op"
)


class Checks(Enum):
    """How much a debug build looks for."""

    THOROUGH = "thorough"  # The library's debug mode, in which a binary search takes linear time.
    QUICK = "quick"  # The library checks only bounds.
    BARE = "bare"  # The library checks nothing.
    SIGNALS = "signals"  # No sanitizer, for a machine that cannot run one.


def has_debug_build(source: Source) -> bool:
    language = source.language
    if sys.platform != "linux" or language.run != ("{binary}",) or language.compile[:1] != ("{tool}",):
        return False
    return language.family == "rust" or is_gcc_or_clang(language, find_toolchain(language))


def debug_build_of(source: Source, checks: Checks) -> Source | None:
    """None if the tracer cannot be compiled here."""
    if (tracer := own_c_program([Path(__file__).with_name("tracer.c")], [["-c", "-fPIC"]])) is None:
        return None
    optimising = tuple(word for word in source.language.compile if re.fullmatch(r"-O\w*|-s", word))
    if source.language.family == "rust":
        settings = (*_RUST, "relocation-model=static", f"link-arg={tracer}", f"link-arg={_WRAPS}")
        added = tuple(f"-C{setting}" for setting in settings)
    else:
        library = {Checks.THOROUGH: "-D_GLIBCXX_DEBUG", Checks.BARE: "-U_GLIBCXX_ASSERTIONS"}.get(
            checks, "-D_GLIBCXX_ASSERTIONS"
        )
        # A global must hide a function from the libraries, as in the static build, or with sanitizers.
        sanitizers = ("-rdynamic",) if checks is Checks.SIGNALS else _SANITIZERS
        added = ("-O0", *_TRACED, _POISON, library, *sanitizers, _WRAPS, "-Xlinker", str(tracer))
    source = BuildVariant(added, dropped=("-static", *optimising)).of(source)
    language = replace(
        source.language,
        readable=(*source.language.readable, str(tracer)),
        fallbacks=(Fallback("trivial-auto-var-init", _POISON), *source.language.fallbacks),
        out_of_memory="",
    )
    return replace(source, language=language)


def warning_build_of(source: Source) -> Source:
    """It is optimised like the plain one, since only then does a compiler follow values through the code."""
    is_clang = "clang" in find_toolchain(source.language).stamp
    names = _DOUBTS.split() + ([] if is_clang else _GCC_DOUBTS.split())
    added = (*(f"-W{name}" for name in names), *["-c"] * (len(source.units) == 1))
    return BuildVariant(added, dropped=("-w",)).of(source)


def sanitizer_obstacle() -> str:
    """The sanitizers reserve terabytes of address space."""
    limited = next((flag for flag in "vd" if hard_limit(flag) < math.inf), None)
    return f"the sanitizers cannot start, since {describe_limit(limited)}" if limited else ""


def missing_sanitizer(source: Source, compilers_words: str) -> str:
    """What to install, if that is why a debug build failed."""
    if not re.search(_NO_SANITIZER, compilers_words):
        return ""
    is_clang = "clang" in find_toolchain(source.language).stamp
    package = (
        "libclang-rt-dev, and Fedora compiler-rt"
        if is_clang
        else "libasan8 and libubsan1, and Fedora libasan and libubsan"
    )
    return f"the compiler lacks its sanitizer libraries: install them (Debian and Ubuntu call them {package})"
