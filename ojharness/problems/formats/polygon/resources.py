"""The resource files of a Polygon package: graders, and whatever else programs are built or run with."""

import re
from fnmatch import fnmatchcase
from xml.etree.ElementTree import Element

from ojharness.base.blobs import Blob
from ojharness.execution.programs.languages import Languages
from ojharness.execution.programs.source_files import read_source
from ojharness.model import Files, Language
from ojharness.problems.formats.kattis.languages import code_of
from ojharness.problems.formats.polygon.descriptor import Descriptor

# How Polygon's types begin, where that is not the language's code.
_TYPES = {"python3": "python", "python2": "python", "javascript": "js"}
_FOR_STATEMENTS = (".sty", ".tex", ".ftl")


class Resources:
    """A resource with `stages` goes with the programs of its `assets` whose types match `for-types`."""

    def __init__(self, descriptor: Descriptor, languages: Languages) -> None:
        self._descriptor, self._languages = descriptor, languages
        self._elements = descriptor.root.findall("files/resources/file")

    def for_language(self, asset: str, language: Language) -> Files:
        files = []
        for element in self._elements:
            assets = [one.get("name", "").lower() for one in element.findall("assets/asset")]
            if element.find("stages/stage") is not None and asset in assets and _suits(element, language):
                path = self._descriptor.inside(element.get("path", ""))
                is_start = element.get("main") == "true" or path.stem == "grader"
                name = "__main__.py" if is_start and path.suffix == ".py" else path.name
                files.append((name, Blob.of(read_source(path), name)))
        return tuple(files)

    def for_solutions(self) -> tuple[tuple[str, Files], ...]:
        """As `Problem.included` has them."""
        by_code = {code_of(language): language for language in self._languages.by_id.values()}
        found = ((code, self.for_language("solution", language)) for code, language in by_code.items())
        return tuple((code, files) for code, files in found if files)

    def for_generators(self) -> Files:
        """Those that one may read as it runs, such as a list of words."""
        paths = (self._descriptor.inside(element.get("path", "")) for element in self._elements)
        return tuple(
            (path.name, Blob.file(path))
            for path in paths
            if path.is_file() and path.suffix not in _FOR_STATEMENTS and path.name != "testlib.h"
        )


def _suits(resource: Element, language: Language) -> bool:
    """All dialects of a language count alike: `cpp.*`, `cpp.g++17` and `java11` each name one language."""
    own = _TYPES.get(code_of(language), code_of(language))
    patterns = re.split(r"[;, ]+", resource.get("for-types", "*").lower())
    return any(fnmatchcase(own, re.sub(r"[.\d].*", "", pattern)) for pattern in patterns)
