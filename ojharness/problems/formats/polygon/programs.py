"""The checker, interactor, validators, generators and solutions of a Polygon package."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PureWindowsPath
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError
from ojharness.execution.programs.languages import Languages
from ojharness.execution.programs.sources import UnknownLanguage, if_installed, load_source, with_included
from ojharness.model import Expectation, Fallback, Helper, Language, Solution, Source, Test
from ojharness.problems.formats.accounting import report_skipped
from ojharness.problems.formats.polygon.descriptor import Descriptor
from ojharness.problems.formats.polygon.resources import Resources
from ojharness.problems.formats.solutions import AC, ACCEPTED, ANY, FOLDERS, MLE, TLE

_TAGS = {
    "main": ACCEPTED,
    "accepted": ACCEPTED,
    "wrong-answer": FOLDERS["wrong_answer"],
    "presentation-error": FOLDERS["wrong_answer"],
    "time-limit-exceeded": Expectation((TLE,), (AC, TLE), "TLE"),
    "time-limit-exceeded-or-accepted": Expectation((AC, TLE), (AC, TLE), "AC or TLE"),
    "time-limit-exceeded-or-memory-limit-exceeded": Expectation((TLE, MLE), (AC, TLE, MLE), "TLE or MLE"),
    "memory-limit-exceeded": Expectation((MLE,), (AC, MLE), "MLE"),
    "rejected": FOLDERS["rejected"],
    "failed": Expectation(ANY[1:], ANY, "rejected"),
}
_PYTHON_2 = ("python.2", "python.pypy2")
# Polygon runs on Windows. glibc takes %I64d for an int, and so reads and prints wrong numbers in silence.
_WINDOWS_FORMAT = re.compile(rb"(%[-+#*.0-9]*)I64(?=[diouxX])")
_WINDOWS_TYPE = Fallback(r"error: .*__int64", add=("-D__int64=long long",))


class PolygonPrograms:
    """Loads each in the language and dialect that its `type` names."""

    def __init__(self, descriptor: Descriptor, languages: Languages, diagnostics: Diagnostics) -> None:
        self._descriptor, self._languages, self._diagnostics = descriptor, languages, diagnostics
        self.skipped: dict[str, str] = {}  # Why each solution was not loaded, by its path in the descriptor.
        self.resources = Resources(descriptor, languages)

    def helpers(self, role: str) -> tuple[Helper, ...]:
        sources = self._descriptor.root.findall(f"assets/{role}/source")
        return tuple(Helper(self._helper(element, role), "testlib") for element in sources)

    def generator(self, name: str) -> Source | None:
        """The one that a script's line begins with."""
        name = PureWindowsPath(name).name.lower().removesuffix(".exe")
        for element in self._descriptor.root.findall("files/executables/executable/source"):
            path = PureWindowsPath(element.get("path", "").lower())
            if name in (path.stem, path.name):
                return self._source(element)
        return None

    def validators(self) -> tuple[Helper, ...]:
        validators = []
        # Early packages have one validator, without the list around it.
        for query in ("assets/validators/validator/source", "assets/validator/source"):
            for element in self._descriptor.root.findall(query):
                try:
                    validators.append(Helper(if_installed(self._helper(element, "validator")), "testlib"))
                except UnknownLanguage as error:
                    self._diagnostics.warning(f"skipped the validator {error}")
        return tuple(validators)

    def solutions(self, testset: str, by_group: Mapping[str, Sequence[Test]]) -> list[Solution]:
        solutions, elements = [], self._descriptor.root.findall("assets/solutions/solution")
        for element in sorted(elements, key=lambda one: one.get("tag") != "main"):
            if (source := element.find("source")) is None:
                continue
            try:
                solutions.append(Solution(self._source(source), _expectations(element, testset, by_group)))
            except UsageError as error:
                path = source.get("path", "")
                self.skipped[path] = report_skipped(self._diagnostics, path, error)
        return solutions

    def _helper(self, element: Element, role: str) -> Source:
        source = self._source(element)
        files = self.resources.for_language(role, source.language)
        return with_included(source, files) if files else source

    def _source(self, element: Element) -> Source:
        path, kind = self._descriptor.inside(element.get("path", "")), element.get("type", "")
        if kind.startswith(_PYTHON_2) and "python2" not in self._languages.by_id:
            # Most of it would run under Python 3, but divide and draw random numbers otherwise.
            raise UnknownLanguage(
                f"{path}: Python 2 is not among our languages; a `python2` entry in languages.yaml adds it"
            )
        resources = self._descriptor.folder / "files"
        source = load_source(path, self._languages, self._language(kind), trusted=True, search=[resources])
        return _ported(source) if source.language.family == "c" else source

    def _language(self, kind: str) -> Language | None:
        """None where the file's ending tells enough."""
        if kind.startswith(_PYTHON_2):
            return self._languages.named("python2")
        if kind.startswith("python.pypy"):
            return self._languages.named("pypy")
        if not kind.startswith("cpp."):
            return None
        year = found[1] if (found := re.search(r"\+\+(\d\d)", kind)) else "98"
        language = self._languages.named("cpp23" if "20" < year < "98" else "cpp")
        if year in ("98", "11", "14"):  # Such code mostly compiles as it is, and may lean on later features.
            oldest = Fallback(r":\d+:\d+: error: ", add=(f"-std=gnu++{year}",))
            return replace(language, fallbacks=(*language.fallbacks, oldest))
        return language


def _ported(source: Source) -> Source:
    """C or C++ that means here what it does on Windows."""
    texts = {name: _WINDOWS_FORMAT.sub(rb"\1ll", blob.read()) for name, blob in source.files}
    files = tuple((name, Blob.of(texts[name], blob.name)) for name, blob in source.files)
    language = source.language
    if any(b"__int64" in text for name, text in texts.items() if not name.endswith("testlib.h")):
        language = replace(language, fallbacks=(_WINDOWS_TYPE, *language.fallbacks))
    return replace(source, files=files, language=language)


def takes_group(checker: Helper) -> bool:
    """Whether it knows --testset and --group. An older testlib, like most other checkers, fails on them."""
    texts = {name.rpartition("/")[2]: blob.read() for name, blob in checker.source.files}
    if "testlib.h" in texts:
        return b"checker.setGroup" in texts["testlib.h"]
    return any(b"--group" in text or b"--testset" in text for text in texts.values())


def _expectations(
    solution: Element, testset: str, by_group: Mapping[str, Sequence[Test]]
) -> tuple[Expectation, ...]:
    """An extra tag takes the place of the solution's own, for one testset or one group."""
    overall, of_groups = _tagged(solution), []
    for extra in solution.findall("extra-tags/extra-tag"):
        if extra.get("testset") == testset and extra.get("group") is None:
            overall = _tagged(extra)
        elif tests := by_group.get(extra.get("group") or "\0"):
            of_groups.append(replace(_tagged(extra), tests="|".join(re.escape(test.name) for test in tests)))
    # What a group is tagged with may also be the first failure of all.
    permitted = dict.fromkeys(verdict for one in (overall, *of_groups) for verdict in one.permitted)
    return replace(overall, permitted=tuple(permitted)), *of_groups


def _tagged(element: Element) -> Expectation:
    if (tag := element.get("tag", "")) not in _TAGS:
        raise UsageError(f"it is tagged '{tag}'")
    return _TAGS[tag]
