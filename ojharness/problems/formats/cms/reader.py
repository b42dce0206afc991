"""Batch tasks for CMS. Where CMS's importer and task-maker differ, a task.yaml means what it does to CMS."""

from collections.abc import Sequence
from pathlib import Path

from ojharness.base.diagnostics import Diagnostics
from ojharness.execution.programs.languages import Languages
from ojharness.model import Comparison, Files, Group, Problem, Script, Source
from ojharness.problems.formats import foreign
from ojharness.problems.formats.accounting import report_unused
from ojharness.problems.formats.cms.gen_file import GenFile
from ojharness.problems.formats.cms.programs import MACROS, TaskPrograms
from ojharness.problems.formats.cms.score_types import ScoreType, codename, read_score_type, scored
from ojharness.problems.formats.cms.settings import Settings
from ojharness.problems.formats.cms.solutions import OFFICIAL, read_solutions, with_a_grader
from ojharness.problems.formats.cms.suite import SuiteReader
from ojharness.problems.formats.package_paths import any_case, distinct_files, statement_at
from ojharness.problems.formats.solutions import entries_of

_KINDS = {"manager": "a communication task", "controller": "an interactive task"}
_FOLDERS = ("input", "output", "gen", "sol", "check", "cor", "statement", "testo")


def load_cms(folder: Path, paths: Sequence[Path], languages: Languages) -> Problem:
    diagnostics, programs = Diagnostics(), TaskPrograms(folder, languages)
    gen_file = GenFile(folder)
    settings = Settings(paths, gen_file.path is not None, diagnostics)
    _require_batch(settings, programs)
    if gen_file.path is None and not any_case(folder, "input").is_dir():
        foreign.refuse_if_foreign(folder)
    suite = SuiteReader(settings, gen_file, programs, diagnostics)
    score_type, checkers = read_score_type(settings, gen_file, suite.count, diagnostics), programs.checkers()
    _check_score_type(score_type, settings, suite.count, bool(checkers), diagnostics)
    tests, scoring = scored(
        score_type, suite.tests(score_type.parts), bool(checkers), settings.score_precision()
    )
    subtasks = [group for group in scoring.members if isinstance(group, Group)]
    solutions, graders, io_files = (
        read_solutions(programs, subtasks, diagnostics),
        programs.graders(),
        settings.io_files(),
    )
    right = [one.source for one in solutions if one.is_meant_to_pass]
    unanswered = next((test for test in tests if test.answer is None), None)
    official = _official(right, settings) if unanswered else None
    if unanswered and official is None:
        raise settings.error(
            f"test {unanswered.name} needs an answer, and there is no sol/solution.* in a language of ours"
        )
    id = settings.text("name") or folder.resolve().name
    _account_for_files(folder, diagnostics)
    return Problem(
        id=id,
        name=settings.text("title") or id,
        kind="cms",
        author=settings.text("author"),
        statement=statement_at(_statement(folder, settings), diagnostics),
        limits=settings.limits(),
        validators=suite.validators(),
        comparison=Comparison("white-diff"),
        checkers=checkers,
        checker_scores="ignored" if score_type.name == "GroupThreshold" else "fraction",
        io_files=io_files,
        tests=tuple(tests),
        script=Script(tuple(suite.lines), official, io_files) if official or suite.has_copies else None,
        script_lines=suite.lines_of_stored_tests(),
        scoring=scoring,
        reference=official or next(iter(right), None),
        solutions=tuple(with_a_grader(solutions, dict(graders), diagnostics)),
        included=graders,
        submitted_as=_module_name(id, graders),
        macros=MACROS,
        languages=tuple(dict(graders)),
        folders=(str(folder.resolve()),),
        diagnostics=tuple(diagnostics),
    )


def _official(right: Sequence[Source], settings: Settings) -> Source | None:
    """The solution that gives the missing answers."""
    by_path = {Path(one.path): one for one in right if Path(one.path).stem.lower() in OFFICIAL}
    paths = distinct_files(by_path)
    if len(paths) > 1:
        names = ", ".join(f"sol/{path.name}" for path in paths)
        raise settings.error(f"more than one solution could give the answers: {names}; rename all but one")
    return by_path[paths[0]] if paths else None


def _require_batch(settings: Settings, programs: TaskPrograms) -> None:
    fields, kinds = settings.fields, []
    if "output_only" in fields and fields["output_only"].flag():
        kinds.append("an output-only task")
    if "output_only_testcases" in fields or "output_optional_testcases" in fields:
        kinds.append("a task with output-only tests")
    if (stated := settings.text("task_type")).lower() not in ("", "batch"):
        kinds.append(f"a task of the type {stated}")
    if programs.files_called("sol/manager"):
        kinds.append("a two-steps task, since it has sol/manager")
    for stem, kind in _KINDS.items():
        found = programs.files_called(f"check/{stem}", f"cor/{stem}")
        kinds += [f"{kind}, since it has {path.parent.name}/{path.name}" for path in found]
    if kinds:
        raise settings.error(f"this is {kinds[0]}; of CMS's kinds we judge only batch tasks")


def _check_score_type(
    score_type: ScoreType, settings: Settings, count: int, has_checker: bool, diagnostics: Diagnostics
) -> None:
    if score_type.name == "GroupThreshold" and not has_checker:
        raise settings.error("GroupThreshold needs a checker, and there is no check/checker")
    if unused := set(range(count)).difference(*(part.tests for part in score_type.parts)):
        diagnostics.note(f"test {codename(min(unused))} is in no subtask, so it earns no points")


def _module_name(id: str, graders: Sequence[tuple[str, Files]]) -> str:
    """CMS names a submission after its task. A grader that never says that name imports `solution`."""
    importing = [files[0][1].read() for code, files in graders if code in ("python3", "rust")]
    is_unnamed = any(id.encode() not in text and b"solution" in text for text in importing)
    return "solution" if is_unnamed or not id.isidentifier() else id


def _statement(folder: Path, settings: Settings) -> Path | None:
    paths = [
        path
        for place in ("statement", "testo")
        for path in sorted(any_case(folder, place).glob("[!.-]*"))
        if path.suffix.lower() in (".md", ".tex") and path.is_file()
    ]
    stems = ["statement", "testo", "english", "italian"]
    if settings.text("primary_language") == "it":
        stems.insert(2, "italian")
    known = [path for stem in stems for path in paths if path.stem.lower() == stem]
    return (known or paths)[0] if known or len(paths) == 1 else None


def _account_for_files(folder: Path, diagnostics: Diagnostics) -> None:
    for path in entries_of(folder):
        if path.name.lower() not in (*_FOLDERS, *foreign.CMS_NAMES, "contract.yaml"):
            report_unused(diagnostics, path.name + "/" * path.is_dir())
