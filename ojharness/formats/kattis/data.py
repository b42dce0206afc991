"""The `data/` folder of a Kattis package: its tests, their settings, and the scoring tree."""

import math
import re
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.yamlnodes import Node, parse_yaml
from ojharness.errors import UsageError, did_you_mean
from ojharness.formats.solutions import entries_of
from ojharness.model import Comparison, Group, Test, Tolerance, ValidatorArgs
from ojharness.programs.source_files import visible_files

Settings = dict[str, Node]

_SWITCHES = ("case_sensitive", "space_change_sensitive")
_TOLERANCES = ("float_absolute_tolerance", "float_relative_tolerance", "float_tolerance")
_SCORE_MODES = ("sum", "avg", "min", "max")
_VERDICT_MODES = ("worst_error", "first_error", "always_accept")
_GRADER_FLAGS = (*_SCORE_MODES, *_VERDICT_MODES, "ignore_sample", "accept_if_any_accepted")
_INHERITED = ("args", "input_validator_args", "output_validator_args")
_MAX_DEPTH = 16


def substitute(data: bytes, constants: dict[str, str]) -> bytes:
    def value(match: re.Match[bytes]) -> bytes:
        return constants[name].encode() if (name := match[1].decode()) in constants else match[0]

    return re.sub(rb"\{\{([A-Za-z_][A-Za-z0-9_.]*)\}\}", value, data) if constants else data


def default_comparison(words: list[Node], *, last_wins: bool = True) -> Comparison:
    """The default output validator under these flags."""
    switches: set[str] = set()
    bounds: dict[str, float] = {}
    remaining = iter(words)
    for word in remaining:
        if word.text() in _SWITCHES:
            switches.add(word.text())
            continue
        if word.text() not in _TOLERANCES:
            hint = did_you_mean(word.text(), _SWITCHES + _TOLERANCES)
            raise word.error(f"the default output validator has no flag '{word.text()}'{hint}")
        if (value := next(remaining, None)) is None:
            raise word.error(f"{word.text()} needs a number after it")
        for kind in ("absolute", "relative"):
            if kind in word.text() or word.text() == "float_tolerance":
                if kind in bounds and not last_wins:
                    raise word.error(f"the {kind} tolerance is given twice")
                bounds[kind] = value.number(least=0)
    return Comparison(
        "spaces" if "space_change_sensitive" in switches else "tokens",
        ignore_case="case_sensitive" not in switches,
        tolerance=Tolerance(**bounds) if bounds else None,
    )


def words_of(node: Node | None) -> list[Node]:
    """Arguments, given as a list or as one string."""
    if node is None or isinstance(node.value, list):
        return node.items() if node else []
    return [replace(node, value=word) for word in node.text().split()]


class DataReader:
    """A walk over a package's `data` folder, which collects its tests and its scoring groups."""

    def __init__(
        self,
        data: Path,
        legacy: bool,
        scored: bool,
        custom_checker: bool,
        flags: Node | None,
        constants: dict[str, str],
    ) -> None:
        self.data, self.legacy, self.scored = data, legacy, scored
        self.custom_checker, self.flags, self.constants = custom_checker, flags, constants
        # Drafts of the new format keep the old group files.
        self.legacy_groups = legacy or any(data.glob("**/testdata.yaml"))
        self.tests: list[Test] = []
        self.notes: list[str] = []

    def read(self) -> Group | None:
        for path in entries_of(self.data):
            if path.is_dir() and path.name not in ("sample", "secret"):
                self.notes.append(f"skipped {path}: only sample and secret are judged")
        root = (
            self._legacy_group(self.data, {}, advisory=False) if self.legacy_groups else self._modern_root()
        )
        return root if self.scored else None

    def _settings(self, path: Path) -> Settings:
        if not path.is_file():
            return {}
        return parse_yaml(substitute(Blob.file(path).read(), self.constants), str(path)).fields()

    def _name(self, path: Path) -> str:
        return path.relative_to(self.data).as_posix()

    def _members(self, folder: Path) -> list[Path]:
        """Inputs and subfolders, in lexicographic order of their names."""
        if len(folder.parts) - len(self.data.parts) > _MAX_DEPTH:
            raise UsageError(
                f"{folder}: nested deeper than {_MAX_DEPTH} folders; is a link going round in a circle?"
            )
        entries = entries_of(folder)
        if folder == self.data:
            return [path for path in entries if path.name in ("sample", "secret")]
        for path in entries:
            if path.suffix == ".ans" and not path.with_suffix(".in").exists():
                raise UsageError(f"{path}: an answer without an input")
        members = [
            path for path in entries if path.suffix == ".in" or (path.is_dir() and path.suffix != ".files")
        ]
        return sorted(members, key=lambda path: path.name.removesuffix(".in"))

    def _add_test(self, path: Path, settings: Settings, **scoring: Any) -> str:
        answer, extra = path.with_suffix(".ans"), path.with_suffix(".files")
        if not answer.exists():
            raise UsageError(f"{path}: it has no answer file {answer.name}")
        if not self.legacy:
            settings = settings | self._settings(path.with_suffix(".yaml"))
        flags = words_of(self.flags) + words_of(
            settings.get("output_validator_args") or settings.get("output_validator_flags")
        )
        test = Test(
            self._name(path.with_suffix("")),
            Blob.file(path),
            Blob.file(answer),
            comparison=None if self.custom_checker else default_comparison(flags, last_wins=self.legacy),
            checker_args=tuple(word.text() for word in flags) if self.custom_checker else (),
            validator_args=_validator_args(
                settings.get("input_validator_args") or settings.get("input_validator_flags")
            ),
            args=tuple(word.text() for word in words_of(settings.get("args"))),
            files=tuple(
                (file.relative_to(extra).as_posix(), Blob.file(file)) for file in visible_files(extra)
            ),
        )
        self.tests.append(replace(test, **scoring))
        return test.name

    def _legacy_group(self, folder: Path, inherited: Settings, advisory: bool) -> Group:
        settings = inherited | self._settings(folder / "testdata.yaml")
        if (grading := settings.get("grading")) and grading.choice(("default", "custom")) == "custom":
            raise grading.error("custom graders are not supported")
        flags = [word.choice(_GRADER_FLAGS) for word in words_of(settings.get("grader_flags"))]
        aggregate: Any = ["sum", *(flag for flag in flags if flag in _SCORE_MODES)][-1]
        always = [flag for flag in flags if flag in _VERDICT_MODES][-1:] == ["always_accept"]
        lenient = always or "accept_if_any_accepted" in flags
        if lenient and not self.scored:
            raise settings["grader_flags"].error("these flags are supported only in scoring problems")
        scores = {
            "points": settings["accept_score"].number() if "accept_score" in settings else 1.0,
            "reject_points": settings["reject_score"].number() if "reject_score" in settings else 0.0,
        }
        members: list[Group | str] = []
        for path in self._members(folder):
            if path.is_dir():
                ignored = folder == self.data and path.name == "sample" and "ignore_sample" in flags
                members.append(
                    replace(self._legacy_group(path, settings, advisory or ignored), counts=not ignored)
                )
            else:
                members.append(
                    self._add_test(path, settings, advisory=advisory, **(scores if self.scored else {}))
                )
        members = [member for member in members if isinstance(member, str) or member.members]
        top = words_of(settings.get("range"))[1:]
        stops = "on_reject" not in settings or settings["on_reject"].choice(("break", "continue")) == "break"
        return Group(
            "(total)" if folder == self.data else self._name(folder),
            tuple(members),
            aggregate,
            points=top[0].number() if top and "inf" not in top[0].text().lower() else None,
            stop_on_reject=stops,
            passes_if="always" if always else "any" if lenient else "all",
            zero_on_reject=True,
        )

    def _modern_root(self) -> Group:
        sample = self._modern_group(self.data / "sample", {}, 0.0, "pass-fail")
        secret = self._modern_group(self.data / "secret", {}, 100.0, "sum")
        return Group("(total)", (replace(sample, counts=False), secret), points=secret.points)

    def _modern_group(self, folder: Path, inherited: Settings, most: float, mode: str) -> Group:
        settings = inherited | self._settings(folder / "test_group.yaml")
        if bound := settings.get("max_score"):
            most = math.inf if bound.text() == "unbounded" else bound.number(least=0)
        if "score_aggregation" in settings:
            mode = settings["score_aggregation"].choice(("pass-fail", "sum", "min"))
        members = self._members(folder)
        passed_down = {key: settings[key] for key in _INHERITED if key in settings}
        groups = [path for path in members if (path / "test_group.yaml").is_file()]
        if groups and groups != members:
            raise UsageError(f"{folder}: it holds both test groups and tests that are in no group")
        inner: list[Group | str] = [
            self._modern_group(path, passed_down, math.inf, "pass-fail") for path in groups
        ]
        inputs = [] if groups else self._inputs_under(folder)
        if self.scored and inputs and mode == "pass-fail" and most == math.inf:
            raise UsageError(f"{folder / 'test_group.yaml'}: a pass-fail group needs a max_score")
        worth = (
            None if most == math.inf or not self.scored else most / (len(inputs) or 1 if mode == "sum" else 1)
        )
        inner += [self._add_test(path, settings, points=worth) for path in inputs]
        needs = settings["require_pass"].one_or_more() if "require_pass" in settings else []
        for need in needs:
            if need.text() != "sample" and not (self.data / need.text()).is_dir():
                raise need.error(f"there is no test group '{need.text()}'")
        return Group(
            self._name(folder),
            tuple(inner),
            "sum" if mode == "sum" or (groups and mode == "pass-fail") else "min",
            points=None if most == math.inf else most,
            needs=tuple(need.text() for need in needs),
            stop_on_reject=mode != "sum" and not groups,  # A subgroup that fails may still score.
            zero_on_reject=mode == "pass-fail",
        )

    def _inputs_under(self, folder: Path) -> list[Path]:
        return [
            file
            for path in self._members(folder)
            for file in (self._inputs_under(path) if path.is_dir() else [path])
        ]


def _validator_args(node: Node | None) -> ValidatorArgs:
    by_name = node.fields() if node and isinstance(node.value, dict) else {"": node} if node else {}
    if by_name.keys() == {"name", "flags"}:
        by_name = {by_name["name"].text(): by_name["flags"]}
    return tuple((name, tuple(word.text() for word in words_of(args))) for name, args in by_name.items())
