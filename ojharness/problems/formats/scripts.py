"""What the formats share that leave tests to be made by a script."""

import shlex
from collections.abc import Iterable

from ojharness.base.blobs import Blob
from ojharness.base.encodings import wide_encoding
from ojharness.execution.toolchains import MissingToolchain, find_toolchain
from ojharness.model import Source

_SNIFFED_BYTES = 4096


def words_of(line: str) -> list[str]:
    """Quotes group words, if they pair up. No shell sees them, and a backslash is no escape."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        return list(lexer)
    except ValueError:
        return line.split()


def first_that_runs(sources: Iterable[Source]) -> Source | None:
    """The first whose language is installed, or else the first of all, which will say what to install."""
    first = None
    for source in sources:
        try:
            find_toolchain(source.language)
        except MissingToolchain:
            first = first or source
        else:
            return source
    return first


def is_from_windows(blob: Blob) -> bool:
    """Whether its start, or its end, shows a way of saving text that a validator would refuse."""
    with blob.open() as stream:
        start = stream.read(_SNIFFED_BYTES)
        stream.seek(max(0, stream.seek(0, 2) - 2))
        return (
            b"\r" in start + stream.read() or start.startswith(b"\xef\xbb\xbf") or bool(wide_encoding(start))
        )
