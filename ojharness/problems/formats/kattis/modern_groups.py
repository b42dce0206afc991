"""The test groups of a 2025-09 package, as `test_group.yaml` describes them."""

import math
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from ojharness.errors import UsageError
from ojharness.model import Group, Test
from ojharness.problems.formats.accounting import report_ignored
from ojharness.problems.formats.kattis.test_files import TEST_KEYS, UNUSED_TEST_KEYS, Settings, TestReader

_FILE = "test_group.yaml"
_SCORING_KEYS = ("max_score", "score_aggregation", "require_pass")
_OLD_SPELLINGS = ("input_validator_flags", "output_validator_flags")


class ModernGroups:
    """A walk that collects `tests`, and returns their scoring tree."""

    def __init__(self, reader: TestReader, *, scored: bool) -> None:
        self._reader, self._scored = reader, scored
        self.tests: list[Test] = []

    def root(self) -> Group:
        data = self._reader.data
        shared = self._settings(data, {})  # Outside the format, but BAPCtools passes it down.
        samples = self._tests_under(data / "sample", self._settings(data / "sample", shared))
        self.tests += [
            replace(test, points=0.0 if self._scored else None, score_file="ignored") for test in samples
        ]
        sample = Group("sample", _names(samples), "whole", 0.0, stop_on_reject=True, counts=False)
        secret = self._group(data / "secret", shared, None)
        return Group("(total)", (sample, secret), points=secret.points)

    def _settings(self, folder: Path, inherited: Settings, own_keys: tuple[str, ...] = ()) -> Settings:
        if (
            self._reader.has_settings(older := folder / "testdata.yaml")
            and not older.with_suffix(".in").exists()
        ):
            report_ignored(self._reader.diagnostics, older, f"a 2025-09 package has {_FILE}")
        own = self._reader.settings(
            folder / _FILE, (*TEST_KEYS, *_OLD_SPELLINGS, *own_keys), UNUSED_TEST_KEYS
        )
        return {key: node for key, node in inherited.items() if key in TEST_KEYS} | own

    def _group(self, folder: Path, inherited: Settings, outer_mode: str | None) -> Group:
        """`secret` has no `outer_mode`."""
        settings = self._settings(folder, inherited, _SCORING_KEYS if self._scored else ())
        most, mode = (math.inf, "pass-fail") if outer_mode else (100.0, "sum")
        if bound := settings.get("max_score"):
            most = math.inf if bound.text() == "unbounded" else bound.number(least=0)
        if "score_aggregation" in settings:
            mode = settings["score_aggregation"].choice(("pass-fail", "sum", "min"))
        if self._scored and mode == "pass-fail" != outer_mode and most == math.inf:
            raise UsageError(f"{folder / _FILE}: a pass-fail group needs a max_score")
        members: tuple[Group | str, ...] = tuple(
            self._group(path, settings, mode) for path in self._subgroups(folder)
        )
        has_groups = bool(members)
        if not has_groups:
            tests = self._tests_under(folder, settings)
            self.tests += self._with_scores(tests, folder, most, mode) if self._scored else tests
            members = _names(tests)
        return Group(
            self._reader.name_of(folder),
            members,
            "whole" if mode == "pass-fail" else "sum" if mode == "sum" else "min",
            points=None if most == math.inf else most,
            needs=self._needs(folder, settings),
            stop_on_reject=mode != "sum" and not has_groups,  # A subgroup that fails may still score.
        )

    def _subgroups(self, folder: Path) -> list[Path]:
        """Without scores a group is no more than a folder with settings."""
        members = self._reader.members(folder) if self._scored else []
        groups = [
            path for path in members if isinstance(path, Path) and self._reader.has_settings(path / _FILE)
        ]
        if groups and len(groups) != len(members):
            raise UsageError(f"{folder}: it holds both test groups and tests that are in no group")
        return groups

    def _tests_under(self, folder: Path, settings: Settings) -> list[Test]:
        tests = []
        for member in self._reader.members(folder):
            if isinstance(member, Path):
                tests += self._tests_under(member, self._settings(member, settings))
            else:
                tests.append(self._reader.test(member, settings))
        return tests

    def _with_scores(self, tests: list[Test], folder: Path, most: float, mode: str) -> list[Test]:
        score_file: Literal["forbidden", "required", "optional"] = (
            "forbidden" if mode == "pass-fail" else "required" if most == math.inf else "optional"
        )
        if tests and score_file == "required" and not self._reader.checkers:
            raise UsageError(
                f"{folder}: without a max_score, its tests need an output validator that scores them"
            )
        worth = None if most == math.inf else most / (len(tests) or 1 if mode == "sum" else 1)
        return [replace(test, points=worth, score_file=score_file) for test in tests]

    def _needs(self, folder: Path, settings: Settings) -> tuple[str, ...]:
        needs = settings["require_pass"].one_or_more() if "require_pass" in settings else []
        for need in needs:
            if need.text() != "sample" and not self._reader.has_settings(
                self._reader.data / need.text() / _FILE
            ):
                raise need.error(f"there is no test group '{need.text()}'")
            if need.text() >= self._reader.name_of(folder):
                raise need.error(f"'{need.text()}' must come before the group that requires it")
        return tuple(need.text().rstrip("/") for need in needs)


def _names(tests: list[Test]) -> tuple[str, ...]:
    return tuple(test.name for test in tests)
