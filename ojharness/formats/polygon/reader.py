"""Full Linux packages from Codeforces Polygon."""

import re
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.errors import UsageError
from ojharness.formats.solutions import AC, ACCEPTED, ANY, FOLDERS, MLE, TLE
from ojharness.model import Expectation, Group, Helper, Limits, Problem, Solution, Source, Test
from ojharness.programs.languages import Languages
from ojharness.programs.sources import UnknownLanguage, load_source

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


def load_polygon(folder: Path, languages: Languages) -> Problem:
    return _PackageReader(folder, languages).problem()


class _PackageReader:
    """A package's problem.xml, and the files that it names."""

    def __init__(self, folder: Path, languages: Languages) -> None:
        self.folder, self.languages = folder, languages
        self.spec = folder / "problem.xml"
        self.notes: list[str] = []
        try:
            self.root = ElementTree.fromstring(Blob.file(self.spec).read())
        except ElementTree.ParseError as error:
            cause = str(error).partition(":")[0]
            raise UsageError(
                f"{self.spec}:{error.position[0]}:{error.position[1] + 1}: not valid XML: {cause}"
            ) from None

    def problem(self) -> Problem:
        root = self.root
        judging, testsets = root.find("judging"), root.findall("judging/testset")
        if judging is None or not testsets:
            raise UsageError(f"{self.spec}: it has no testset")
        if judging.get("run-count", "1") != "1":
            raise UsageError(f"{self.spec}: problems that run a solution twice are not supported")
        testset = next((one for one in testsets if one.get("name") == "tests"), testsets[0])
        self.notes += [f"skipped the testset '{one.get('name')}'" for one in testsets if one is not testset]
        interactor = self.helpers("assets/interactor/source")
        tests, scoring = self.tests(testset, needs_answers=not interactor)
        validators: tuple[Helper, ...] = ()
        try:
            validators = self.helpers("assets/validators/validator/source")
        except UnknownLanguage as error:
            self.notes.append(f"skipped the validator {error}")
        solutions = self.solutions()
        names = {name.get("language"): name.get("value", "") for name in root.findall("names/name")}
        statements = sorted(
            self.folder.glob("statements/*/problem.tex"), key=lambda path: path.parent.name != "english"
        )
        id = root.get("short-name") or self.folder.resolve().name
        reads, writes = (Path(judging.get(key, "")).name for key in ("input-file", "output-file"))
        return Problem(
            id=id,
            name=names.get("english") or next(iter(names.values()), id),
            kind="polygon",
            statement=Blob.file(statements[0]) if statements else None,
            limits=Limits(
                self.number(testset, "time-limit") / 1000, int(self.number(testset, "memory-limit"))
            ),
            validators=validators,
            checkers=self.helpers("assets/checker/source"),
            interactor=interactor[0] if interactor else None,
            checker_scores="unbounded",
            io_files=("" if reads == "stdin" else reads, "" if writes == "stdout" else writes),
            tests=tuple(tests),
            scoring=scoring,
            reference=next((one.source for one in solutions if one.expectations == (ACCEPTED,)), None),
            solutions=tuple(solutions),
            folders=(str(self.folder.resolve()),),
            notes=tuple(self.notes),
        )

    def number(self, element: Element, name: str, default: str | None = None) -> float:
        text = (element.findtext(name) or element.get(name) or default or "").strip()
        if not re.fullmatch(r"[0-9]{1,13}(\.[0-9]+)?", text):
            raise UsageError(f"{self.spec}: {name} of <{element.tag}> must be a number, and is '{text[:40]}'")
        return float(text)

    def inside(self, name: str) -> Path:
        path = self.folder / name
        if not path.resolve().is_relative_to(self.folder.resolve()):
            raise UsageError(f"{self.spec}: the path {name} leads outside the package")
        return path

    def source(self, element: Element, trusted: bool) -> Source:
        path, kind = self.inside(element.get("path", "")), element.get("type", "")
        if kind in ("python.2", "python.pypy2"):
            raise UnknownLanguage(f"{path}: Python 2 is not among our languages")
        language = self.languages.named("pypy") if kind.startswith("python.pypy") else None
        return load_source(path, self.languages, language, trusted=trusted, search=[self.folder / "files"])

    def helpers(self, query: str) -> tuple[Helper, ...]:
        return tuple(
            Helper(self.source(element, trusted=True), "testlib") for element in self.root.findall(query)
        )

    def solutions(self) -> list[Solution]:
        if self.root.find("files/resources/file/stages") is not None:
            raise UsageError(f"{self.spec}: problems with grader files are not supported")
        solutions = []
        for element in sorted(
            self.root.findall("assets/solutions/solution"), key=lambda one: one.get("tag") != "main"
        ):
            tag, source = element.get("tag", ""), element.find("source")
            if source is None:
                continue
            try:
                if tag not in _TAGS:
                    raise UsageError(f"{source.get('path')}: it is tagged '{tag}'")
                solutions.append(Solution(self.source(source, trusted=False), (_TAGS[tag],)))
            except UsageError as error:
                self.notes.append(f"skipped {error}")
        return solutions

    def numbered(self, testset: Element, pattern: str, number: int) -> Path:
        template = (testset.findtext(pattern) or "").strip()
        if not re.fullmatch(r"[^%]*%0?[0-9]?d[^%]*", template):
            raise UsageError(f"{self.spec}: {pattern} must hold one number, as in tests/%02d")
        return self.inside(template % number)

    def tests(self, testset: Element, needs_answers: bool) -> tuple[list[Test], Group | None]:
        listed = testset.findall("tests/test")
        is_scored = any(element.get("points") for element in (*listed, *testset.findall("groups/group")))
        by_group: dict[str, list[Test]] = {}
        for number in range(1, int(self.number(testset, "test-count", str(len(listed)))) + 1):
            element = listed[number - 1] if number <= len(listed) else Element("test")
            data, answer = (
                self.numbered(testset, f"{kind}-path-pattern", number) for kind in ("input", "answer")
            )
            for path in (data, answer) if needs_answers else (data,):
                if not path.is_file():
                    raise UsageError(
                        f"{path}: this test is missing; download the full Linux package from Polygon"
                    )
            group = element.get("group", "")
            args = ("--testset", testset.get("name", "tests"), *(("--group", group) if group else ()))
            test = Test(
                data.name,
                Blob.file(data),
                Blob.file(answer) if answer.is_file() else None,
                validator_args=(("", args),),
                points=self.number(element, "points", "0") if is_scored else None,
                is_sample=element.get("sample") == "true",
            )
            by_group.setdefault(group, []).append(test)
        scoring = self.scoring(testset, by_group) if is_scored else None
        tests = [test for members in by_group.values() for test in members]
        return sorted(tests, key=lambda test: (len(test.name), test.name)), scoring

    def scoring(self, testset: Element, by_group: dict[str, list[Test]]) -> Group:
        declared = {element.get("name", ""): element for element in testset.findall("groups/group")}
        groups: dict[str, Group] = {}

        def add(name: str, path: tuple[str, ...]) -> None:
            if name in path:
                raise UsageError(f"{self.spec}: the group '{name}' depends on itself")
            element, tests = declared.get(name, Element("group")), by_group[name]
            needs = [one.get("group", "") for one in element.findall("dependencies/dependency")]
            for need in needs:
                if need in by_group and need not in groups:
                    add(need, (*path, name))
            whole = element.get("points-policy") == "complete-group"
            points = sum(test.points or 0.0 for test in tests)
            if whole:  # Each test stands for the whole group, which gets the least of them.
                points = self.number(element, "points", "0") or points
                tests[:] = [replace(test, points=points) for test in tests]
            members = tuple(test.name for test in tests)
            labels = tuple(f"group {need}" for need in needs)
            groups[name] = Group(
                f"group {name}" if name else "tests", members, "min" if whole else "sum", points, labels
            )

        for name in by_group:
            if name not in groups:
                add(name, ())
        return Group(
            "(total)",
            tuple(groups.values()),
            points=sum(group.points or 0 for group in groups.values()) or None,
        )
