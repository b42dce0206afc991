"""What can be precompiled for a source: its first headers, or the Java compiler's own classes."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from ojharness.execution.toolchains import Toolchain, is_gcc_or_clang
from ojharness.model import Source

_EVERYTHING = "bits/stdc++.h"
# A comment with a backslash may go on into the next line, so it ends the search.
_BLANK = rb"(?:\s|//[^\\\r\n]*+(?=[\r\n])|/\*[^\\]*?\*/)*+"
_INCLUDE = re.compile(
    _BLANK + rb'#[ \t]*include[ \t]*(?:<(\w[\w+/]*(?:\.h|\.hpp)?)>|"(bits/stdc\+\+\.h)")[ \t]*(?=[\r\n]|//)'
)
_QUICK_TO_READ = r"c(?!math|hrono|omplex)[a-z]+|\w+\.h"  # The headers of C.
_JAVA_SAMPLE = b"""
import java.io.*;
import java.util.*;
class Sample {
    static class Pair implements Comparable<Pair> { long x; public int compareTo(Pair o) { return 0; } }
    public static void main(String[] words) throws IOException {
        List<Pair> pairs = new ArrayList<>();
        try (Scanner in = new Scanner(System.in)) { for (int i : new int[in.nextInt()]) pairs.add(null); }
        pairs.sort((a, b) -> Long.compare(a.x, b.x));
        switch (words.length) { case 1: System.out.println("" + pairs.size() * 0.5); }
    }
}
"""


class Precompilation(NamedTuple):
    """How to make one precompiled file, and how a compiler is told to use it."""

    maker: Source  # Compiling it leaves the `product`.
    product: str
    flags: tuple[str, ...]  # For the start of a compile command, with {} for the folder of the product.
    is_common: bool  # Whether other programs are likely to want the same.


def precompilation_for(source: Source, toolchain: Toolchain) -> Precompilation | None:
    command = source.language.compile
    if source.language.tool == ("javac",) and command[:1] == ("{tool}",):
        return _class_archive(source)
    is_cpp = is_gcc_or_clang(source.language, toolchain) and "c++" in command and "{sources}" in command
    # Files of its own could stand in for the system's headers, and a second unit may begin otherwise.
    return _precompiled_headers(source) if is_cpp and len(source.files) == 1 else None


def leading_headers(text: bytes) -> list[str]:
    """Those that it includes before anything else, so that no macro or pragma of its own bears on them."""
    names: list[str] = []
    text, at = text.removeprefix(b"\xef\xbb\xbf"), 0
    while _EVERYTHING not in names and (found := _INCLUDE.match(text, at)):
        names.append((found[1] or found[2]).decode())
        at = found.end()
    return names


def _precompiled_headers(source: Source) -> Precompilation | None:
    names = leading_headers(source.files[0][1].read())
    if all(re.fullmatch(_QUICK_TO_READ, name) for name in names):
        return None
    # No file of ours goes into it, since clang would want that where it was.
    headers = (*(word for name in names for word in ("-include", name)), "-c", "/dev/null")
    swaps = {"c++": ("c++-header",), "{binary}": ("start.h.gch",), "{sources}": headers}
    # Warnings have no bearing on it, so a build that only asks for them shares the plain one's.
    words = (word for word in source.language.compile if not re.fullmatch(r"-W[\w=+-]+|-c", word))
    command = tuple(new for word in words for new in swaps.get(word, (word,)))
    # GCC reads this text instead if it finds the precompiled one unfit.
    files = {"start.h": "".join(f"#include <{name}>\n" for name in names).encode()}
    maker = Source.of("headers", replace(source.language, compile=command, fallbacks=()), files, ["start.h"])
    return Precompilation(maker, "start.h.gch", ("-include", "{}/start.h", "-pipe"), names == [_EVERYTHING])


def _class_archive(source: Source) -> Precompilation:
    tool, *rest = source.language.compile
    language = replace(source.language, compile=(tool, "-J-XX:ArchiveClassesAtExit=javac.jsa", *rest))
    maker = Source.of("classes", language, {"Sample.java": _JAVA_SAMPLE}, ["Sample.java"])
    return Precompilation(maker, "javac.jsa", ("-J-XX:SharedArchiveFile={}/javac.jsa",), True)
