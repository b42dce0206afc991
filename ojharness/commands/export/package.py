"""All the files of a package, and notes on what it cannot hold."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.encodings import to_unix, with_last_line_ended
from ojharness.commands.export.answer_validator import AnswerValidator
from ojharness.commands.export.output_validator import OutputValidator
from ojharness.errors import UsageError
from ojharness.judging.testdata import answer_of, input_of, is_sample
from ojharness.model import Problem, Test
from ojharness.problems.formats.kattis.writer_graders import included_files
from ojharness.problems.formats.kattis.writer_layout import Folder, lay_out
from ojharness.problems.formats.kattis.writer_metadata import metadata
from ojharness.problems.formats.kattis.writer_statements import statement_files
from ojharness.problems.formats.kattis.writer_submissions import Submissions
from ojharness.problems.formats.kattis.writer_target import PackageFiles, Target, as_yaml, safe_name
from ojharness.problems.formats.kattis.writer_tests import (
    file_names,
    group_files,
    interaction_files,
    places_of,
)
from ojharness.problems.formats.kattis.writer_validators import InputValidators
from ojharness.problems.formats.statements.interactions import find_interactions
from ojharness.results import SubmissionResult
from ojharness.suites.run.submissions import own_solutions

RenderPage = Callable[[Sequence[Problem], Diagnostics], bytes]  # Statements as HTML.


class Package:
    """Making one refuses a problem that the format would judge differently, before anything is run."""

    def __init__(
        self, problem: Problem, tests: Sequence[Test], target: Target, render_page: RenderPage | None
    ) -> None:
        _require_expressible(problem, tests)
        self._problem, self._target, self._names = problem, target, file_names(tests)
        self._inputs = InputValidators(problem, tests)
        self._outputs = OutputValidator(problem, tests, target)
        self._samples = {test.name for test in tests if is_sample(test)}
        self._data = lay_out(problem, tests, self._samples, target, self._outputs.gives_scores)
        self._diagnostics = Diagnostics()
        self._files = (
            self._settings()
            | statement_files(problem, target.version, self._diagnostics)
            | self._interactions(tests)
            | included_files(problem, target, self._diagnostics)
            | self._inputs.files(target, self._diagnostics)
            | self._outputs.files(self._diagnostics)
            | self._outputs.sensitivities()
            | group_files(self._data, self._names, self._arguments, target)
        )
        self._files |= self._for_teams(render_page) if target.is_for_domjudge else {}
        self.submissions = Submissions(problem, self._data, target)

    def entries(
        self, tests: Sequence[Test], results: Mapping[str, SubmissionResult], diagnostics: Diagnostics
    ) -> Iterator[tuple[str, bytes]]:
        """One test at a time, so that a large suite need not fit in memory. `tests` are the prepared ones."""
        problem, places = self._problem, places_of(self._data, self._names)
        diagnostics.extend(self._diagnostics)
        diagnostics.note(*self._differences())
        yield from (self._files | self.submissions.files(results, diagnostics)).items()
        answers = AnswerValidator()
        for test in tests:
            data, answer = input_of(problem, test), answer_of(problem, test)
            text = with_last_line_ended(answer.read()) if answer else b""
            answers.add(data, text)
            for place in places[test.name]:
                yield from ((f"{place}.in", data), (f"{place}.ans", text))
        if not (self._target.is_legacy or self._outputs.is_custom):
            yield from answers.files().items()

    def _settings(self) -> PackageFiles:
        outputs, target = self._outputs, self._target
        settings = metadata(
            self._problem,
            target,
            self._diagnostics,
            is_custom=outputs.is_custom,
            gives_scores=outputs.gives_scores,
        )
        if not target.is_legacy:
            return {"problem.yaml": as_yaml(settings)}
        settings |= {"validator_flags": " ".join(outputs.default_flags)} if outputs.default_flags else {}
        return {
            "problem.yaml": as_yaml(settings),
            ".timelimit": f"{self._problem.limits.time_s:.12g}\n".encode(),
        }

    def _for_teams(self, render_page: RenderPage | None) -> PackageFiles:
        """The one statement that DOMjudge shows. It sets no LaTeX."""
        printed = [name for name in self._files if re.fullmatch(r"\w*statement/problem\.[\w-]+\.pdf", name)]
        if printed:
            return {"problem.pdf": self._files[printed[0]]}
        if render_page:
            return {"problem.html": render_page([self._problem], self._diagnostics)}
        self._diagnostics.note("DOMjudge shows no LaTeX: upload a PDF, or the page from `judge show --html`")
        return {}

    def _interactions(self, tests: Sequence[Test]) -> PackageFiles:
        problem, found = self._problem, find_interactions(self._problem)
        files: PackageFiles = {}
        for name, blob in found.items():
            base, text = self._names.get(name) or safe_name(name), with_last_line_ended(to_unix(blob.read()))
            if problem.interactor:
                files |= interaction_files(f"data/sample/{base}", text, self._target)
            else:  # Among the samples it would be an error.
                files[f"attachments/{base}.interaction"] = text
        if found and not problem.interactor:
            self._diagnostics.note(
                f"{problem.id} is not interactive, so its .interaction files are only attachments"
            )
        if problem.interactor and (
            bare := [one for one in tests if is_sample(one) and one.name not in found]
        ):
            self._diagnostics.note(
                f"{bare[0].name} has no .interaction file, so a judge shows the input of the interactor"
            )
        return files

    def _arguments(self, test: Test | None, folder: Folder) -> tuple[list[str], list[str]]:
        flags = [] if self._target.is_legacy else self._outputs.default_flags
        return self._inputs.arguments(test) if test else [], flags + self._outputs.arguments(test, folder)

    def _differences(self) -> Iterator[str]:
        """Where the package's judge will not do what we do."""
        problem, target = self._problem, self._target
        if any(folder.takes_partial for _, folder in self._data.walk()):
            yield "an output with a partial score is WA here and AC in a package; the score is the same"
        if allowed := {
            language.name: None
            for language in (one.source.language for one in problem.solutions)
            if language.allow(problem.limits).time_s > problem.limits.time_s
        }:
            yield f"a package has one time limit, with no allowance for {' or '.join(allowed)}"
        if problem.scoring and problem.scoring.decimals is not None:
            yield "a package's total is not rounded to `score_precision`"
        if problem.scoring and not target.is_legacy:
            yield "BAPCtools reads no scored problem, and DOMjudge reads scores only from a legacy package"
        if not (target.is_legacy or self._samples):
            yield "there is no sample, and `bt all` fails without one; name a test or a group `sample`"
        has_args = any(test.checker_args for test in problem.tests)
        if has_args and target.is_for_domjudge and not target.is_legacy:
            yield "DOMjudge gives a checker its arguments only in a legacy package"


def _require_expressible(problem: Problem, tests: Sequence[Test]) -> None:
    is_called = problem.function or any(one.source.call for one in own_solutions(problem, Diagnostics()))
    causes = {
        "calls its solutions as functions, which a Kattis package cannot ask for": bool(is_called),
        "reads or writes named files, which a Kattis package cannot ask for": any(problem.io_files),
        "runs a solution several times on a test, which an export cannot ask for": bool(
            problem.passes > 1 or problem.second_run
        ),
        "has tests with arguments, files or a comparison of their own, which an export cannot hold": any(
            test.args or test.files or test.comparison or test.checker for test in tests
        ),
        "has limits that differ by test or by language, and a Kattis package has one set": bool(
            problem.allowances or any(test.limits for test in tests)
        ),
        "has a checker or an interactor that speaks its own site's protocol, which an export cannot": any(
            helper.has_convention and helper.protocol != "cms" for helper in problem.helpers
        ),
        "compares outputs or keeps its tests in a way that an export cannot": bool(
            problem.comparison.mode in ("token-lines", "strict", "whole-lines")
            or any(test.is_binary for test in tests)
        ),
        "changes or screens submissions before compiling them, which a Kattis package cannot ask for": bool(
            problem.preamble or problem.banned_classes or (problem.languages and not problem.included)
        ),
        f"has no known points: {problem.bar_to_marks}": bool(problem.bar_to_marks),
    }
    for cause in (cause for cause, holds in causes.items() if holds):
        raise UsageError(f"{problem.id} {cause}")
