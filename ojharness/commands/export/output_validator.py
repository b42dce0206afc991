"""How a package rules on outputs: by the default validator's flags, or by the problem's own programs."""

import inspect
import json
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from ojharness.base.diagnostics import Diagnostics
from ojharness.commands.export import adapter
from ojharness.commands.export.partial_scores import may_score_partly
from ojharness.judging import testlib
from ojharness.model import Helper, Problem, Test
from ojharness.problems.formats.kattis.writer_layout import Folder
from ojharness.problems.formats.kattis.writer_programs import HERE, ScriptedFolder, as_plain_source, in_shell
from ojharness.problems.formats.kattis.writer_target import PackageFiles, Target, as_yaml

_BEYOND_FLAGS = ("lines", "white-diff")  # Comparisons that the default validator does not have.


class OutputValidator:
    """The format has one program for all of it, so `adapter` stands in front of ours."""

    def __init__(self, problem: Problem, tests: Sequence[Test], target: Target) -> None:
        self._problem, self._target = problem, target
        self._helpers = [*filter(None, [problem.interactor]), *problem.checkers]
        self._may_score = may_score_partly(problem)
        self.gives_scores = self._may_score and problem.scoring is not None
        # DOMjudge does not read the flags of a 2025-09 package.
        loses_flags = target.is_for_domjudge and not target.is_legacy and bool(self._comparison_flags())
        self.is_custom = bool(
            self._helpers or problem.check_function or problem.comparison.mode in _BEYOND_FLAGS or loses_flags
        )
        self._stands_alone = (
            [helper.protocol for helper in self._helpers] == ["kattis"]
            and not (problem.check_function or self._may_score)
            and not self._helpers[0].source.works_among_its_files
            and not any(test.checker_args for test in tests)
        )

    @property
    def default_flags(self) -> list[str]:
        """For the default validator, on all tests."""
        return [] if self.is_custom else self._comparison_flags()

    def arguments(self, test: Test | None, folder: Folder) -> list[str]:
        """For the adapter. Without a test, only those that the folder itself calls for."""
        if not self.is_custom or self._stands_alone:
            return []
        words = [f"worth={test.points!r}"] if test and test.points and self._may_score else []
        words += [f"threshold={test.threshold!r}"] if test and test.threshold is not None else []
        words += ["partial"] * folder.takes_partial
        if self.gives_scores and self._target.is_legacy:
            words.append(f"score={folder.scoring['accept_score']}")
        return words + [f"arg={quote(word, safe='')}" for word in (test.checker_args if test else ())]

    def files(self, diagnostics: Diagnostics) -> PackageFiles:
        if not self.is_custom:
            return {}
        problem, folder = self._problem, ScriptedFolder(diagnostics)
        place = "output_validators/checker" if self._target.is_legacy else "output_validator"
        if self._stands_alone:
            source = self._helpers[0].source
            if plain := as_plain_source(place, source, self._target):
                return plain
            command = folder.add_program("validator", source)
            return folder.finished(place, f'exec {in_shell(command)} "$@"')
        settings: dict[str, Any] = {"unit": problem.checker_scores, "checkers": self._checkers(folder)}
        if problem.interactor:
            settings["interactor"] = _added(folder, "interactor", problem.interactor)
        program = inspect.getsource(adapter).replace(testlib.__name__, "testlib_statements")
        folder.files |= {
            "adapter.py": program.encode(),
            "adapter.json": f"{json.dumps(settings, indent=2)}\n".encode(),
            "testlib_statements.py": _for_old_pythons(inspect.getsource(testlib)).encode(),
        }
        return folder.finished(place, 'exec python3 -B "$here/adapter.py" "$@"')

    def sensitivities(self) -> PackageFiles:
        """Unless it is told otherwise, BAPCtools demands that a checker overlook case and spacing."""
        if self._target.is_legacy or not self.is_custom or self._problem.interactor:
            return {}
        comparison, is_opaque = self._problem.comparison, bool(self._helpers or self._problem.check_function)
        flags = ["case_sensitive"] * (is_opaque or not comparison.ignore_case)
        flags += ["space_change_sensitive"] * (is_opaque or comparison.mode != "tokens")
        return {"data/valid_output/test_group.yaml": as_yaml({"output_validator_args": flags})}

    def _checkers(self, folder: ScriptedFolder) -> list[dict[str, Any]]:
        problem, comparison = self._problem, self._problem.comparison
        if hook := problem.check_function:
            folder.add_module("checker", hook.module)
            return [{"protocol": "function", "module": hook.module.name, "function": hook.name}]
        if self._helpers:
            return [
                _added(folder, f"checker{number or ''}", helper)
                for number, helper in enumerate(problem.checkers)
            ]
        rules: dict[str, Any] = {"protocol": "comparison", "mode": comparison.mode}
        rules["ignore_case"] = comparison.ignore_case
        if tolerance := comparison.tolerance:
            rules |= {"absolute": tolerance.absolute or 0.0, "relative": tolerance.relative or 0.0}
        return [rules]

    def _comparison_flags(self) -> list[str]:
        comparison = self._problem.comparison
        flags = [] if comparison.ignore_case else ["case_sensitive"]
        flags += ["space_change_sensitive"] if comparison.mode in ("exact", "spaces") else []
        for kind in ("absolute", "relative"):
            if (bound := getattr(comparison.tolerance, kind, None)) is not None:
                flags += [f"float_{kind}_tolerance", repr(bound)]
        return flags


def _added(folder: ScriptedFolder, role: str, helper: Helper) -> dict[str, Any]:
    entry = {"protocol": helper.protocol, "command": folder.add_program(role, helper.source)}
    return entry | ({"folder": f"{HERE}/{role}"} if helper.source.works_among_its_files else {})


def _for_old_pythons(source: str) -> str:
    return source.replace("\nimport re\n", "\nfrom __future__ import annotations\n\nimport re\n", 1)
