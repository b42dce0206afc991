"""The folders under `data`: which tests lie where, and how each folder is scored."""

import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ojharness.errors import UsageError
from ojharness.model import Problem, Test, Verdict
from ojharness.problems.formats.kattis.writer_scoring import FlatGroup, flat_groups
from ojharness.problems.formats.kattis.writer_target import Target, plain_number, safe_name
from ojharness.results import TestResult

_ALL, _ANY = "first_error min", "first_error accept_if_any_accepted"  # Flags of the legacy grader.


class Folder(Struct, frozen=True):
    """It holds tests or folders. DOMjudge would not score tests that lie beside folders."""

    name: str
    tests: tuple[Test, ...] = ()
    folders: tuple["Folder", ...] = ()
    scoring: dict[str, object] = {}  # The keys of its group file that concern scores.
    takes_partial: bool = False  # Whether a test passes with a part of its points.

    def walk(self, above: str = "") -> Iterator[tuple[str, "Folder"]]:
        """Itself and all below it, each with its path."""
        yield above + self.name, self
        for folder in self.folders:
            yield from folder.walk(f"{above}{self.name}/")


def setting_of(test: Test) -> object:
    """All that a test tells its validators, which a legacy package can say only of a whole folder."""
    return test.subtask, test.validator_args, test.checker_args, test.points, test.threshold


def lay_out(
    problem: Problem, tests: Sequence[Test], samples: Collection[str], target: Target, has_partial: bool
) -> Folder:
    """The folder `data`. With `has_partial`, a checker may give a test a part of its points."""
    shown = tuple(test for test in tests if test.name in samples)
    # A sample is a secret test too where only that gives it its own arguments.
    once = samples if len(set(map(setting_of, shown))) == 1 or not target.is_legacy else ()
    if problem.scoring is None:
        hidden = tuple(test for test in tests if test.name not in once) or shown
        top = [Folder("sample", shown), _split("secret", _runs(hidden))]
        return Folder("data", folders=tuple(folder for folder in top if folder.tests or folder.folders))
    groups = flat_groups(problem, problem.scoring, tests)
    if not any(group.points for group in groups):
        raise UsageError(f"{problem.id} cannot be exported: it is scored, and no group has points")
    if target.is_legacy:
        return _legacy_data(groups, shown, once, has_partial)
    secret = _ModernSecret(groups, shown, has_partial).folder()
    return Folder("data", folders=(*([Folder("sample", shown)] if shown else []), secret))


def _runs(tests: Sequence[Test]) -> list[Folder]:
    """A folder for each stretch of tests that have the same setting."""
    runs = [tuple(run) for _, run in itertools.groupby(tests, setting_of)]
    return [Folder(run[0].subtask or run[0].name.rpartition("/")[0] or "tests", run) for run in runs]


def _split(name: str, parts: Sequence[Folder], scoring: dict[str, object] | None = None) -> Folder:
    """A folder of these parts, or in place of the only one."""
    if len(parts) == 1:
        return replace(parts[0], name=name)
    return Folder(name, folders=_numbered(parts), scoring=scoring or {})


def _numbered(folders: Sequence[Folder]) -> tuple[Folder, ...]:
    """Packages are judged in the order of their names."""
    width = max(2, len(str(len(folders))))
    return tuple(
        replace(folder, name=f"{number:0{width}}-{safe_name(folder.name, 'group')}")
        for number, folder in enumerate(folders, 1)
    )


def _legacy_keys(points: float, flags: str) -> dict[str, object]:
    return {
        "on_reject": "break" if flags.endswith("min") else "continue",
        "accept_score": plain_number(points),
        "range": f"0 {plain_number(points)}",
        "grader_flags": flags,
    }


def _legacy_data(
    groups: Sequence[FlatGroup], shown: tuple[Test, ...], once: Collection[str], has_partial: bool
) -> Folder:
    folders = []
    for group in groups:
        if group.points:
            folders.append(_legacy_group(group, has_partial))
        elif hidden := [test for test in group.tests if test.name not in once]:
            folders.append(_legacy_all(group.name, _runs(hidden), 0))
    total = sum(plain_number(group.points) for group in groups)
    # Unlike ignore_sample, this leaves the samples their part in the verdict wherever there is one.
    sample = Folder("sample", shown, scoring=_legacy_keys(0, "always_accept sum"))
    secret = Folder("secret", folders=_numbered(folders), scoring=_legacy_keys(total, f"{_ANY} sum"))
    return Folder(
        "data", folders=(*([sample] if shown else []), secret), scoring=_legacy_keys(total, "first_error sum")
    )


def _legacy_group(group: FlatGroup, has_partial: bool) -> Folder:
    """The format has no dependencies, so a group starts with copies of the tests that it needs."""
    # DOMjudge scores a folder as a whole, and overlooks a test that fails beside one with a checker's score.
    divide = _singly if has_partial else _runs
    parts = [_legacy_all(f"needs-{need.name}", divide(need.tests), group.points) for need in group.needs]
    if group.aggregate == "sum":
        # A mean is exact where shares such as 100/6 would add up to more than the range.
        is_even = len({test.points for test in group.tests}) == 1
        worths = [group.points if is_even else test.points or 0.0 for test in group.tests]
        each = [
            _legacy_all(part.name, [part], worth, has_partial)
            for part, worth in zip(_singly(group.tests), worths, strict=True)
        ]
        parts.append(_split("own", each, _legacy_keys(group.points, f"{_ANY} {'avg' if is_even else 'sum'}")))
    elif group.tests:
        takes_partial = has_partial and group.aggregate == "min"
        parts.append(_legacy_all("own", divide(group.tests), group.points, takes_partial))
    return _split(group.name, parts, _legacy_keys(group.points, _ALL))


def _legacy_all(name: str, parts: Sequence[Folder], points: float, takes_partial: bool = False) -> Folder:
    """Folders whose tests must all pass."""
    keys, takes_partial = _legacy_keys(points, _ALL), takes_partial and points > 0
    return _split(name, [replace(part, scoring=keys, takes_partial=takes_partial) for part in parts], keys)


def _singly(tests: Sequence[Test]) -> list[Folder]:
    return [Folder(test.name, (test,)) for test in tests]


def legacy_verdict(folder: Folder, results: Mapping[str, TestResult]) -> Verdict | None:
    """What Kattis makes of these results of ours. None stands for a test that we did not need to run."""
    verdicts = [legacy_verdict(inner, results) for inner in folder.folders]
    for result in (results.get(test.name) for test in folder.tests):
        verdict = result.verdict if result else None
        verdicts.append(Verdict.AC if result and result.score and folder.takes_partial else verdict)
    flags = str(folder.scoring.get("grader_flags"))
    if "always_accept" in flags or (_ANY in flags and Verdict.AC in verdicts):
        return Verdict.AC
    return next((verdict for verdict in verdicts if verdict != Verdict.AC), Verdict.AC)


class _ModernSecret:
    """The groups of a 2025-09 package, where only one that passes or fails as a whole can be required."""

    def __init__(self, groups: Sequence[FlatGroup], shown: tuple[Test, ...], has_partial: bool) -> None:
        self._groups, self._shown, self._has_partial = groups, shown, has_partial

    def folder(self) -> Folder:
        needed = {need.name for group in self._groups if group.points for need in group.needs}
        folders: list[Folder] = []
        owners: list[FlatGroup] = []
        gates: dict[str, int] = {}  # For a needed group, the folder that passes when it does.
        for group in self._groups:
            parts = self._parts(group)
            if group.name in needed and group.tests != self._shown:
                whole = [one for one in parts if one.scoring["score_aggregation"] == "pass-fail"]
                if [one.tests for one in whole] != [group.tests] or len(parts) > 1:
                    parts.append(_modern(f"{group.name}-in-full", group.tests, 0, "pass-fail"))
                gates[group.name] = len(folders) + len(parts) - 1
            folders += parts
            owners += [group] * len(parts)
        numbered = _numbered(folders)
        paths = {name: f"secret/{numbered[index].name}" for name, index in gates.items()}
        for folder, group in zip(numbered, owners, strict=True):
            if group.needs and folder.scoring["max_score"]:
                folder.scoring["require_pass"] = [paths.get(need.name, "sample") for need in group.needs]
        total = round(sum(group.points for group in self._groups))
        return Folder("secret", folders=numbered, scoring={"max_score": total, "score_aggregation": "sum"})

    def _parts(self, group: FlatGroup) -> list[Folder]:
        if not group.points:
            shown = {test.name for test in self._shown}
            is_shown = all(test.name in shown for test in group.tests)
            return [] if is_shown else [_modern(group.name, group.tests, 0, "pass-fail")]
        if group.aggregate != "sum":
            tests = group.tests or tuple({t.name: t for need in group.needs for t in need.tests}.values())
            is_partial = self._has_partial and group.aggregate == "min"
            return [
                _modern(group.name, tests, group.points, "min" if is_partial else "pass-fail", is_partial)
            ]
        # All the tests of a summed group are worth the same there.
        by_worth: dict[float, list[Test]] = {}
        for test in group.tests:
            by_worth.setdefault(test.points or 0.0, []).append(test)
        return [
            _modern(group.name, tuple(tests), worth * len(tests), "sum", self._has_partial and worth > 0)
            for worth, tests in by_worth.items()
        ]


def _modern(
    name: str, tests: tuple[Test, ...], points: float, aggregation: str, takes_partial: bool = False
) -> Folder:
    if not isinstance(most := plain_number(points), int):
        raise UsageError(
            f"the group '{name}' would be worth {most:g} points, and the 2025-09 format has only whole "
            "points; export it as legacy"
        )
    scoring = {"max_score": most, "score_aggregation": aggregation}
    return Folder(name, tests, scoring=scoring, takes_partial=takes_partial)
