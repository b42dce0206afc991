"""Making a program's standard output unbuffered, so that it can converse without flushing."""

from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.execution.variants import BuildVariant
from ojharness.model import Source

_C_UNIT = b"""\
#include <stdio.h>
__attribute__((constructor)) static void unbuffer(void) { setvbuf(stdout, NULL, _IONBF, 0); }
"""


def unbuffered(source: Source) -> Source:
    """For Python, C and C++. A program in another language is left as it is."""
    if source.language.family == "python":
        return BuildVariant(environment=(("PYTHONUNBUFFERED", "1"),)).of(source)
    if source.language.family == "c":
        return with_unit(source, "judge_unbuffered", _C_UNIT)
    return source


def with_unit(source: Source, stem: str, text: bytes) -> Source:
    """The program with one more file to compile, in its own language."""
    name = stem + Path(source.main).suffix
    return replace(source, files=(*source.files, (name, Blob.of(text, name))), units=(*source.units, name))
