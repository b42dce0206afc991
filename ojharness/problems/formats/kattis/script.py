"""The programs that a `generators.yaml` names, as the script of its package."""

import contextlib
import os
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.yamlnodes import Node
from ojharness.errors import UsageError, did_you_mean
from ojharness.execution.programs.assemble import assemble
from ojharness.execution.programs.languages import Languages
from ojharness.execution.programs.sources import load_listed_files, load_package_program
from ojharness.model import Limits, Problem, Script, ScriptLine, Source
from ojharness.problems.formats.accounting import is_null
from ojharness.problems.formats.kattis.constants import Constants
from ojharness.problems.formats.kattis.generators_file import Rule
from ojharness.problems.formats.kattis.planned_tests import PlannedTests
from ojharness.problems.formats.package_paths import path_inside
from ojharness.problems.formats.scripts import first_that_runs
from ojharness.problems.formats.solutions import entries_of

_MOST_TRIES = 1000


class ScriptReader:
    """Loads each generator and solution once."""

    def __init__(
        self,
        planned: PlannedTests,
        limits: Limits,
        languages: Languages,
        constants: Constants,
        diagnostics: Diagnostics,
    ) -> None:
        self._planned, self._limits, self._languages = planned, limits, languages
        self._constants, self._diagnostics = constants, diagnostics
        self._package = planned.path.parent.parent
        self._generators: dict[str, Source] = {}
        self._solutions: dict[str, Source | None] = {}

    def add_to(self, problem: Problem, *, solves: bool) -> Problem:
        """`solves` says that an answer is what a solution prints."""
        tests = {test.name: test for test in problem.tests}
        rules = {name: rule for name, rule in self._planned.rules.items() if name in tests}
        if not self._planned.are_built:
            with contextlib.suppress(UsageError):  # No verdict needs the generator of a stored test.
                return replace(problem, script_lines=self._lines(rules))
            return problem
        advice = (
            f"; {newer} is newer than the tests in data/, which serve again once you touch them"
            if (newer := self._planned.newer)
            else ""
        )
        try:
            lines = self._lines(rules)
            solutions = tuple(
                (name, self._solution(rule.fields.get("solution"), problem))
                for name, rule in rules.items()
                if solves and tests[name].answer is None
            )
        except UsageError as error:
            return replace(problem, tests=(), test_faults=(f"{error}{advice}",))
        script = Script(lines, checkers=problem.checkers, own_solutions=solutions, advice=advice)
        return replace(problem, script=script)

    def _lines(self, rules: dict[str, Rule]) -> tuple[ScriptLine, ...]:
        lines = []
        for name, rule in rules.items():
            if command := rule.command(self._constants):
                node, retries = rule.fields["generate"], rule.fields.get("retries")
                line = ScriptLine(
                    self._generator(command.program, node),
                    command.args,
                    ((name, ""),),
                    f"{node.file}:{node.line}",
                    "bapctools",
                    only_answers=self._planned.has_input(rule),
                    seed=command.seed,
                    tries=retries.integer(1, _MOST_TRIES) if retries else 1,
                    limits=self._limits,
                )
                lines.append(line)
        return tuple(lines)

    def _generator(self, name: str, node: Node) -> Source:
        if name not in self._generators:
            source = self._constants.in_source(self._load_generator(name, node))
            is_python = source.language.family == "python"
            self._generators[name] = self._as_bapctools_runs(source) if is_python else source
        return self._generators[name]

    def _load_generator(self, name: str, node: Node) -> Source:
        listed, home = self._planned.plan.listed_generators, self._planned.path.parent
        if name in listed and (items := listed[name].one_or_more()):
            files = [self._existing(f"generators/{item.text()}", item) for item in items]
            return load_listed_files(home / name, files, self._languages)
        hint = did_you_mean(
            name, [*listed, *(path.name for path in entries_of(home) if path != self._planned.path)]
        )
        return self._program_at(self._existing(f"generators/{name}", node, hint), node)

    def _as_bapctools_runs(self, source: Source) -> Source:
        """Under its own name, in a folder named after it, and under PyPy. Each can change what it draws."""
        name = os.path.basename(source.path)
        main = source.main if source.works_among_its_files else name
        files = {
            f"{name}/{main if file == source.main else file}": blob.read() for file, blob in source.files
        }
        placed = assemble(source.path, source.language, files, f"{name}/{main}")
        if source.language.id != "python":
            return placed
        return first_that_runs([replace(placed, language=self._languages.named("pypy")), placed]) or placed

    def _solution(self, node: Node | None, problem: Problem) -> Source | None:
        if node and is_null(node):
            return None
        name = node.text() if node else ""
        if name not in self._solutions:
            self._solutions[name] = self._load_solution(node, problem)
        return self._solutions[name]

    def _load_solution(self, node: Node | None, problem: Problem) -> Source | None:
        """Another accepted submission stands in for one that cannot run here, or where none is named."""
        right = [
            *filter(None, [problem.reference]),
            *(one.source for one in problem.solutions if one.is_meant_to_pass),
        ]
        if node is None:
            return first_that_runs(right)
        path = self._existing(node.text().lstrip("/"), node)
        named = [one.source for one in problem.solutions if one.source.path == str(path)]
        if path.parent == self._package / "submissions" / "accepted" and (
            found := first_that_runs(named + right)
        ):
            if found not in named:
                self._diagnostics.note(f"{found.path} gives the answers, since {path} cannot run here")
            return found
        return named[0] if named else self._program_at(path, node)

    def _program_at(self, path: Path, node: Node) -> Source:
        try:
            return load_package_program(path, self._languages, trusted=True)
        except UsageError as error:
            raise node.error(str(error)) from None

    def _existing(self, name: str, node: Node, hint: str = "") -> Path:
        path = path_inside(self._package, name, node.where)
        if not path.exists():
            raise node.error(f"there is no {path}{hint}")
        return path
