"""Packages from Codeforces Polygon: standard ones, and full ones for Linux or Windows."""

import json
from pathlib import Path
from typing import Literal
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from ojharness.base.boundary import package_file
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.encodings import to_unix
from ojharness.base.units import MAX_BYTES, MAX_SECONDS
from ojharness.errors import UsageError
from ojharness.execution.programs.languages import OPTIONAL_LANGUAGES, Languages
from ojharness.model import Limits, Problem
from ojharness.problems.formats.accounting import report_ignored, report_unused
from ojharness.problems.formats.package_paths import statement_at
from ojharness.problems.formats.polygon.descriptor import Descriptor
from ojharness.problems.formats.polygon.programs import PolygonPrograms, takes_group
from ojharness.problems.formats.polygon.script import with_script
from ojharness.problems.formats.polygon.testset import TestsetReader

_PERCENT = "treat-points-from-checker-as-percent"
# For each element: the attributes and children that we use, and those that no verdict depends on.
_PARTS = {
    ".": (
        "short-name names statements judging files assets",
        "revision url tutorials properties stresses tags documents materials",
    ),
    "judging": (f"testset input-file output-file run-count {_PERCENT}", "cpu-name cpu-speed"),
    "judging/testset": (
        "name time-limit memory-limit test-count input-path-pattern answer-path-pattern tests groups",
        "output-path-pattern",
    ),
    "judging/testset/tests/test": ("sample group points method cmd from-file", "description"),
    "judging/testset/groups/group": ("name points points-policy dependencies", "feedback-policy"),
    "files": ("resources executables", "attachments"),
    "assets": ("checker interactor validators validator solutions", "programs"),
    "assets/checker": ("name type source", "binary copy testset"),
    "assets/interactor": ("source runs", "binary copy"),
    "assets/validators/validator": ("source", "binary copy testset"),
    "assets/solutions/solution": ("tag source extra-tags", "binary note"),
}


def load_polygon(path: Path, languages: Languages) -> Problem:
    descriptor, diagnostics = Descriptor(path), Diagnostics()
    root, folder = descriptor.root, path.parent
    judging, testset = _judging(descriptor, diagnostics)
    _account_for_parts(descriptor, diagnostics)
    programs = PolygonPrograms(descriptor, languages, diagnostics)
    interactors, checkers = programs.helpers("interactor"), programs.helpers("checker")
    if not checkers and root.find("assets/checker") is not None:
        raise descriptor.error("its checker has no source")
    reader = TestsetReader(descriptor, testset, tells_checker=any(map(takes_group, checkers)))
    solutions = programs.solutions(testset.get("name", ""), reader.by_group)
    right = [one.source for one in solutions if one.is_meant_to_pass]
    names = {name.get("language"): name.get("value", "") for name in root.findall("names/name")}
    statements = sorted(
        folder.glob("statements/*/problem.tex"), key=lambda path: path.parent.name != "english"
    )
    id = root.get("short-name") or folder.resolve().name
    reads, writes = (Path(judging.get(key, "")).name for key in ("input-file", "output-file"))
    problem = Problem(
        id=id,
        name=names.get("english") or next(iter(names.values()), id),
        kind="polygon",
        author=_author(statements[0]) if statements else "",
        statement=statement_at(next(iter(statements), None), diagnostics),
        limits=Limits(
            descriptor.limit(testset, "time-limit", 1000 * MAX_SECONDS) / 1000,
            int(descriptor.limit(testset, "memory-limit", MAX_BYTES)),
        ),
        validators=programs.validators(),
        checkers=checkers,
        interactor=interactors[0] if interactors else None,
        second_run=_second_run(descriptor, judging),
        checker_scores="percent" if judging.get(_PERCENT) == "true" else "unbounded",
        partial_may_pass=True,
        io_files=("" if reads == "stdin" else reads, "" if writes == "stdout" else writes),
        tests=tuple(reader.tests()),
        scoring=reader.scoring(),
        reference=min(right, key=lambda one: one.language.id in OPTIONAL_LANGUAGES, default=None),
        solutions=tuple(solutions),
        included=programs.resources.for_solutions(),
        submitted_as="solution",
        folders=(str(folder.resolve()),),
    )
    problem = with_script(descriptor, reader.listed, programs, problem, diagnostics)
    return replace(problem, diagnostics=tuple(diagnostics))


def _author(statement: Path) -> str:
    try:
        properties = json.loads(to_unix(package_file(statement.parent / "problem-properties.json").read()))
        return str(properties["authorName"] or "")
    except (UsageError, ValueError, LookupError, TypeError, RecursionError):
        return ""


def _second_run(descriptor: Descriptor, judging: Element) -> Literal["", "batch", "interactive"]:
    count = judging.get("run-count", "1")
    runs = [(run.text or "").strip() for run in descriptor.root.findall("assets/interactor/runs/run")] or [
        "1"
    ]
    if (count, runs) == ("1", ["1"]):
        return ""
    if count != "2" or runs not in (["1"], ["1", "2"]):
        raise descriptor.error(
            f"a run-count of {count} with an interactor in run {' and '.join(runs)} is not supported"
        )
    if any(descriptor.root.find(f"assets/{role}/source") is None for role in ("interactor", "checker")):
        raise descriptor.error("a problem that runs a solution twice needs an interactor and a checker")
    return "interactive" if "2" in runs else "batch"


def _judging(descriptor: Descriptor, diagnostics: Diagnostics) -> tuple[Element, Element]:
    """That element and the testset to use, unless the package needs what we lack."""
    root = descriptor.root
    judging, testsets = root.find("judging"), root.findall("judging/testset")
    if judging is None or not testsets:
        raise descriptor.error(
            "it has no testset, so it is not from Polygon, and we read no other problem.xml"
        )
    if root.find("assets/scorer") is not None:
        raise descriptor.error("problems with a scorer program are not supported")
    if (kind := (root.findall("assets/checker") or [root])[0].get("type", "testlib")) != "testlib":
        raise descriptor.error(f"checkers of the type '{kind}' are not supported")
    if len(root.findall("assets/solutions/solution[@tag='main']")) > 1:
        raise descriptor.error("it has more than one main solution")
    final = [one for one in testsets if one.get("name") == "tests"]
    final = final or [one for one in testsets if one.get("name") != "pretests"] or testsets
    if len(final) > 1:
        names = ", ".join(one.get("name", "") for one in final)
        raise descriptor.error(f"its tests are spread over the testsets {names}, and we judge only one")
    testset = final[0]
    for one in testsets:
        if one is not testset:
            diagnostics.warning(f"skipped the testset '{one.get('name')}'")
    return judging, testset


def _account_for_parts(descriptor: Descriptor, diagnostics: Diagnostics) -> None:
    for query, (used, unused) in _PARTS.items():
        for element in descriptor.root.findall(query):
            for name in (*element.attrib, *(child.tag for child in element)):
                if name in unused.split():
                    report_unused(diagnostics, f"{element.tag}/{name}")
                elif name not in used.split():
                    report_ignored(
                        diagnostics, descriptor.path, f"we do not know '{name}' in <{element.tag}>"
                    )
