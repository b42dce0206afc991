"""The checker, interactor, validators and solutions of a Polygon package."""

import re
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from ojharness.errors import UsageError
from ojharness.formats.polygon.descriptor import Descriptor
from ojharness.formats.remarks import Remarks
from ojharness.formats.solutions import AC, ACCEPTED, ANY, FOLDERS, MLE, TLE
from ojharness.model import Expectation, Fallback, Helper, Language, Solution, Source, Test
from ojharness.programs.languages import Languages
from ojharness.programs.sources import UnknownLanguage, if_installed, load_source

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


class ProgramReader:
    """Loads each in the language and dialect that its `type` names."""

    def __init__(self, descriptor: Descriptor, languages: Languages, remarks: Remarks) -> None:
        self._descriptor, self._languages, self._remarks = descriptor, languages, remarks

    def helpers(self, query: str) -> tuple[Helper, ...]:
        return tuple(
            Helper(self._source(element), "testlib") for element in self._descriptor.root.findall(query)
        )

    def validators(self) -> tuple[Helper, ...]:
        validators = []
        # Early packages have one validator, without the list around it.
        for query in ("assets/validators/validator/source", "assets/validator/source"):
            for element in self._descriptor.root.findall(query):
                try:
                    validators.append(Helper(if_installed(self._source(element)), "testlib"))
                except UnknownLanguage as error:
                    self._remarks.notes.append(f"skipped the validator {error}")
        return tuple(validators)

    def solutions(self, testset: str, by_group: Mapping[str, Sequence[Test]]) -> list[Solution]:
        solutions, elements = [], self._descriptor.root.findall("assets/solutions/solution")
        for element in sorted(elements, key=lambda one: one.get("tag") != "main"):
            if (source := element.find("source")) is None:
                continue
            try:
                solutions.append(Solution(self._source(source), _expectations(element, testset, by_group)))
            except UsageError as error:
                self._remarks.skip(source.get("path", ""), error)
        return solutions

    def _source(self, element: Element) -> Source:
        path, kind = self._descriptor.inside(element.get("path", "")), element.get("type", "")
        if kind.startswith(("python.2", "python.pypy2")):
            raise UnknownLanguage(f"{path}: Python 2 is not among our languages")
        resources = self._descriptor.folder / "files"
        return load_source(path, self._languages, self._language(kind), trusted=True, search=[resources])

    def _language(self, kind: str) -> Language | None:
        """None where the file's ending tells enough."""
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
