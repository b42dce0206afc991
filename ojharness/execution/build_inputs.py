"""The files outside a source that go into its build, such as headers and libraries.

They are known only after compiling. So the list from a source's last build is kept, and a build is stored
under the state of the files on that list.
"""

import glob
import os
import re
from collections.abc import Iterable, Iterator

from ojharness.base.blobs import fingerprint
from ojharness.base.cache import cache_folder, cache_root, write_atomically
from ojharness.execution.toolchains import Toolchain, is_gcc_or_clang, readable_paths
from ojharness.model import Language, Source

_TARGET = "@build-inputs"
_RULE = re.compile(rb"%s:((?:\\\n|[^\n])*)\n?" % _TARGET.encode())
# What no compiler's listing has: a header that is asked for and missing, and the inclusions of others.
_UNLISTED = rb"""(?:__has_include|include(?:_str|_bytes)?!|\.incbin)[\s(\\]*["<](/[^">\\\n\0]+)"""
_LOCAL_HEADERS = "/usr/local/include"  # A new file here comes before the system's of that name.
_SYSTEM = ("/", "/usr", "/usr/lib", "/usr/include", "/usr/share", "/usr/local", "/usr/local/lib", "/tmp")


def listing_flags(language: Language, toolchain: Toolchain) -> tuple[str, ...]:
    """Flags that make a C or C++ compiler print every header that it reads, among its messages."""
    lists_already = any(word.startswith("-M") for word in language.compile)
    return (
        ("-MD", "-MT", _TARGET, "-MF", "-")
        if is_gcc_or_clang(language, toolchain) and not lists_already
        else ()
    )


def split_listing(printed: bytes) -> tuple[bytes, list[str]]:
    """A compiler's messages, and the headers outside the source that it listed among them."""
    names = [name for rule in _RULE.findall(printed) for name in prerequisites(os.fsdecode(rule))]
    headers = [name for name in names if os.path.isabs(name) and name != os.devnull]
    return _RULE.sub(b"", printed), headers


def prerequisites(rule: str) -> list[str]:
    """After the colon of a make rule, where a space or # has a backslash before it and $ is doubled."""
    words = re.findall(r"(?:\\ |[^ \n])+", rule.replace("\\\n", " "))
    return [re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words]


def inputs_of(source: Source, headers: Iterable[str]) -> list[str]:
    """The headers, and all that the source or its language names. Folders count: new files change them."""
    found = set(headers)
    if found:
        found |= {*map(os.path.dirname, found), _LOCAL_HEADERS, *glob.glob(f"{_LOCAL_HEADERS}/*/")}
    found.update(os.fsdecode(path) for _, blob in source.files for path in re.findall(_UNLISTED, blob.read()))
    for named in _named_paths(source.language):
        found.add(named)
        found.update(_tree(named) if os.path.normpath(named) not in _SYSTEM else ())
    return sorted(found)


def last_inputs(source_key: str) -> list[str]:
    try:
        return os.fsdecode((cache_folder("build-inputs") / source_key).read_bytes()).split("\0")[:-1]
    except OSError:
        return []


def remember_inputs(source_key: str, inputs: list[str]) -> None:
    if inputs:
        write_atomically(cache_folder("build-inputs") / source_key, os.fsencode("\0".join([*inputs, ""])))


def build_key(source_key: str, inputs: list[str], started_ns: int | None = None) -> str:
    """A build that `started_ns` before an input last changed gets a key that nobody will ask for."""
    stamps = list(map(_stamp, inputs))
    is_unsure = started_ns and any(stamp and stamp[-1] > started_ns for stamp in stamps)
    return fingerprint(source_key, inputs, stamps, os.urandom(8) if is_unsure else None)


def _stamp(path: str) -> tuple[int, int, int] | None:
    try:
        info = os.stat(path)
    except OSError:
        return None
    # A copy may keep the modification time, but never the time of the last change.
    return info.st_ino, info.st_size, info.st_ctime_ns


def _named_paths(language: Language) -> Iterator[str]:
    yield from readable_paths(language)
    for word in (*language.compile, *language.run, *(value for _, value in language.environment)):
        for path in re.findall(r"(?:^-[A-Za-z]+|^@?|[=,:])(/[^:,\n]*)", word):
            if not path.startswith(("/dev/", "/proc/")):
                yield path.removesuffix("*")


def _tree(top: str) -> Iterator[str]:
    seen = {str(cache_root())}
    for parent, folders, names in os.walk(top, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = [name for name in folders if name not in (".git", "__pycache__")]
        yield from (os.path.join(parent, name) for name in (*folders, *names))
