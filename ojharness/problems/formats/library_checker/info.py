"""`info.toml`: a problem's limit, generators, solutions and parameters."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from ojharness.base.boundary import package_file
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.encodings import to_unix
from ojharness.base.text import clip, decode
from ojharness.base.units import MAX_SECONDS
from ojharness.base.yamlnodes import MAX_BYTES
from ojharness.errors import UsageError, nearest_spelling
from ojharness.problems.formats.accounting import report_ignored, report_unused

_MOST_TESTS = 1000  # Of one generator.


class Tests(Struct, frozen=True):
    """A generator with the number of its runs, or the name that so many stored inputs share."""

    name: str
    number: Annotated[int, Meta(ge=0, le=_MOST_TESTS)]


class StatedSolution(Struct, frozen=True):
    """A file in `sol/`, with the verdict that one test must give it and those that any may."""

    name: str
    expect: Literal["", "AC", "WA", "RE", "TLE"] = ""
    allow_wa: bool = False
    allow_re: bool = False
    allow_tle: bool = False
    wrong: bool = False
    function: bool = False  # Whether it is built with `grader/`.


class Info(Struct, frozen=True):
    """The keys that count."""

    timelimit: Annotated[float, Meta(gt=0, le=MAX_SECONDS)]
    tests: list[Tests]
    title: str = ""
    checker: str = "checker.cpp"
    verifier: str = "verifier.cpp"
    solutions: list[StatedSolution] = []
    params: dict[str, int | float | str] = {}


class InfoFile:
    """The file, which can tell where it names something."""

    def __init__(self, path: Path, diagnostics: Diagnostics) -> None:
        self.path, blob = path, package_file(path)
        if blob.size > MAX_BYTES:
            raise UsageError(f"{path}: the file is larger than the limit of {MAX_BYTES // 1024} KiB")
        self._text = decode(to_unix(blob.read()))
        try:
            keys = tomllib.loads(self._text)
            self.info = msgspec.convert(keys, Info)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise UsageError(f"{path}: not valid TOML: {error}") from None
        except msgspec.ValidationError as error:
            raise UsageError(f"{path}: {error}") from None
        if keys.pop("forum", None):
            report_unused(diagnostics, "forum")
        self._report_others([keys], Info, diagnostics)
        self._report_others(keys["tests"], Tests, diagnostics)
        self._report_others(keys.get("solutions", []), StatedSolution, diagnostics)

    def place_of(self, word: str) -> str:
        """The file, with the line on which a key or a whole string first stands."""
        for number, line in enumerate(self._text.split("\n"), 1):
            if f'"{word}"' in line or f"'{word}'" in line or line.partition("=")[0].strip() == word:
                return f"{self.path}:{number}"
        return str(self.path)

    def _report_others(
        self, tables: list[dict[str, Any]], kind: type[Struct], diagnostics: Diagnostics
    ) -> None:
        known = kind.__struct_fields__
        for key in dict.fromkeys(key for table in tables for key in table if key not in known):
            why = f"the key '{clip(key, 40)}' has no meaning here{nearest_spelling(key, known)}"
            report_ignored(diagnostics, self.place_of(key), why)
