"""The tree of test groups under a legacy package's `data`, as `testdata.yaml` describes it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from msgspec.structs import replace

from ojharness.base.yamlnodes import Node
from ojharness.model import Group, Source, Test
from ojharness.problems.formats.accounting import report_ignored
from ojharness.problems.formats.kattis.arguments import words_of
from ojharness.problems.formats.kattis.test_files import TEST_KEYS, UNUSED_TEST_KEYS, Settings, TestReader

_KEYS = (
    *("on_reject", "grading", "grader_flags", "input_validator_flags", "output_validator_flags"),
    *("accept_score", "reject_score", "range"),
)
_SCORE_MODES = ("sum", "avg", "min", "max")
_VERDICT_MODES = ("worst_error", "no_errors", "first_error", "always_accept")
_GRADER_FLAGS = (*_SCORE_MODES, *_VERDICT_MODES, "ignore_sample", "accept_if_any_accepted")


class LegacyGroups:
    """A walk that collects `tests`, and returns their scoring tree."""

    def __init__(
        self,
        reader: TestReader,
        load_grader: Callable[[], Source | None],
        *,
        scored: bool,
        checker_scores: bool,
    ) -> None:
        self._reader, self._load_grader, self._scored = reader, load_grader, scored
        self.grader: Source | None = None  # Once a group has asked for it.
        self._score_file: Literal["optional", "forbidden"] = "optional" if checker_scores else "forbidden"
        self.tests: list[Test] = []

    def root(self) -> Group:
        return replace(self._group(self._reader.data, {}, advisory=False), name="(total)")

    def _group(self, folder: Path, inherited: Settings, advisory: bool) -> Group:
        reader, is_root = self._reader, folder == self._reader.data
        settings = inherited | self._own_settings(folder)
        grader = self._grader_for(settings.get("grading"))
        flags = [] if grader else self._default_graders_flags(settings)
        aggregate: Any = ["sum", *(flag for flag in flags if flag in _SCORE_MODES)][-1]
        verdict_mode = [flag for flag in flags if flag in _VERDICT_MODES][-1:]
        always = verdict_mode == ["always_accept"]
        lenient = always or "accept_if_any_accepted" in flags
        if lenient and not self._scored:
            raise settings["grader_flags"].error("these flags are supported only in scoring problems")
        members: list[Group | str] = []
        for member in [folder / "sample", folder / "secret"] if is_root else reader.members(folder):
            if isinstance(member, Path):
                ignored = is_root and member.name == "sample" and "ignore_sample" in flags
                inner = self._group(member, settings, advisory or ignored)
                members += [replace(inner, counts=not ignored)] if inner.members else []
            else:
                test = replace(reader.test(member, settings), advisory=advisory)
                self.tests.append(self._with_scores(test, settings) if self._scored else test)
                members.append(test.name)
        least, most = _range(settings.get("range"))
        stops = "on_reject" not in settings or settings["on_reject"].choice(("break", "continue")) == "break"
        return Group(
            reader.name_of(folder),
            tuple(members),
            aggregate,
            points=most,
            least=least,
            stop_on_reject=stops,
            passes_if="always" if always else "any" if lenient else "all",
            zero_on_reject=True,
            grader=grader,
            grader_flags=tuple(
                [word.text() for word in words_of(settings.get("grader_flags"))] if grader else verdict_mode
            ),
        )

    def _grader_for(self, grading: Node | None) -> Source | None:
        if grading is None or grading.choice(("default", "custom")) == "default":
            return None
        if not self._scored:
            raise grading.error("a custom grader needs `type: scoring` in problem.yaml")
        self.grader = self.grader or self._load_grader()
        if self.grader is None:
            raise grading.error("it asks for a custom grader, and the package has none in graders/")
        return self.grader

    def _own_settings(self, folder: Path) -> Settings:
        reader, newer = self._reader, folder / "test_group.yaml"
        if not reader.legacy:  # A draft of the new format that keeps the old group files.
            old = reader.settings(folder / "testdata.yaml", (*_KEYS, *TEST_KEYS, "scoring"), UNUSED_TEST_KEYS)
            if "scoring" in old:
                raise old["scoring"].error("this early draft's way of scoring is not supported")
            return old | reader.settings(newer, TEST_KEYS, UNUSED_TEST_KEYS)
        if reader.has_settings(newer):
            report_ignored(
                reader.diagnostics,
                newer,
                "a legacy package has testdata.yaml; is problem_format_version missing?",
            )
        return reader.settings(folder / "testdata.yaml", _KEYS)

    def _default_graders_flags(self, settings: Settings) -> list[str]:
        words = words_of(settings.get("grader_flags"))
        for word in words:
            if word.text() not in _GRADER_FLAGS:
                report_ignored(
                    self._reader.diagnostics, word.where, f"the default grader has no flag '{word.text()}'"
                )
        return [word.text() for word in words]

    def _with_scores(self, test: Test, settings: Settings) -> Test:
        return replace(
            test,
            points=settings["accept_score"].number() if "accept_score" in settings else 1.0,
            reject_points=settings["reject_score"].number() if "reject_score" in settings else 0.0,
            score_file=self._score_file,
        )


def _range(node: Node | None) -> tuple[float | None, float | None]:
    bounds = [None if "inf" in word.text().lower() else word.number() for word in words_of(node)]
    if node and len(bounds) != 2:
        raise node.error("a range is two numbers, such as 0 100")
    return (bounds[0], bounds[1]) if bounds else (None, None)
