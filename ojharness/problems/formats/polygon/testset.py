"""The tests of a Polygon testset, and their scoring."""

from xml.etree.ElementTree import Element

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.errors import UsageError
from ojharness.model import Group, Test
from ojharness.problems.formats.polygon.descriptor import Descriptor

ADVICE = "download the full Linux package from Polygon"


class TestsetReader:
    """`by_group` holds the tests under their groups' names, and `listed` each test with its element."""

    def __init__(self, descriptor: Descriptor, testset: Element, *, tells_checker: bool) -> None:
        self._descriptor, self._testset = descriptor, testset
        self._declared = {element.get("name", ""): element for element in testset.findall("groups/group")}
        listed = testset.findall("tests/test")
        self.is_scored = any(element.get("points") for element in (*listed, *self._declared.values()))
        self.by_group: dict[str, list[Test]] = {}
        self.listed: list[tuple[Test, Element]] = []
        for number in range(1, int(descriptor.number(testset, "test-count", str(len(listed)))) + 1):
            element = listed[number - 1] if number <= len(listed) else Element("test")
            test = self._test(element, number)
            self.listed.append((test, element))
            test = replace(test, checker_args=test.validator_args[0][1]) if tells_checker else test
            self.by_group.setdefault(element.get("group", ""), []).append(test)
        self._groups: dict[str, Group] = {}
        for name in (*self.by_group, *self._declared) if self.is_scored else ():
            self._add_group(name, ())

    def tests(self) -> list[Test]:
        tests = [test for members in self.by_group.values() for test in members]
        return sorted(tests, key=lambda test: (len(test.name), test.name))

    def scoring(self) -> Group | None:
        total = sum(group.points or 0 for group in self._groups.values())
        return (
            Group("(total)", tuple(self._groups.values()), points=total or None) if self.is_scored else None
        )

    def _test(self, element: Element, number: int) -> Test:
        descriptor, testset = self._descriptor, self._testset
        data, answer = (
            descriptor.numbered(testset, f"{kind}-path-pattern", number) for kind in ("input", "answer")
        )
        is_stored = data.is_file()
        if not (is_stored or element.get("cmd", "").strip()):
            raise UsageError(f"{data}: this test is missing, and no generator makes it; {ADVICE}")
        group = element.get("group", "")
        args = ("--testset", testset.get("name", "tests"), *(("--group", group) if group else ()))
        # A pattern such as tests/%02d/input numbers the folder.
        is_named = "%" in (testset.findtext("input-path-pattern") or "").rpartition("/")[2]
        return Test(
            data.name if is_named else f"{number:02}",
            Blob.file(data),
            # A generator need not make here what it made on Polygon, so a stored answer may not fit.
            Blob.file(answer) if is_stored and answer.is_file() else None,
            validator_args=(("", args),),
            points=descriptor.number(element, "points", "0") if self.is_scored else None,
            is_sample=element.get("sample") == "true",
        )

    def _add_group(self, name: str, path: tuple[str, ...]) -> None:
        """After the groups that it depends on."""
        if name in path:
            raise self._descriptor.error(f"the group '{name}' depends on itself")
        element, tests = self._declared.get(name, Element("group")), self.by_group.get(name, [])
        needs = [one.get("group", "") for one in element.findall("dependencies/dependency")]
        if name in self._groups or not (tests or needs):
            return
        for need in needs:
            self._add_group(need, (*path, name))
        points = sum(test.points or 0.0 for test in tests)
        if whole := element.get("points-policy") == "complete-group":
            # Each test stands for the whole group, which gets the least of them.
            points = self._descriptor.number(element, "points", "0") or points
            tests[:] = [replace(test, points=points) for test in tests]
        self._groups[name] = Group(
            f"group {name}" if name else "tests",
            tuple(test.name for test in tests),
            "whole" if not tests else "min" if whole else "sum",
            points,
            tuple(f"group {need}" for need in needs),
        )
