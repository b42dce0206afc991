"""From Hydro's config.yaml, and the problem.yaml of an export, to a `Problem`."""

import re
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.yamlnodes import Node
from ojharness.errors import UsageError
from ojharness.execution.programs.languages import Languages
from ojharness.execution.programs.sources import load_source
from ojharness.model import Helper, Problem, Solution
from ojharness.problems.formats.accounting import Fields, report_ignored, report_skipped, used_fields
from ojharness.problems.formats.hydro.programs import Programs, language_id
from ojharness.problems.formats.hydro.suite import read_subtasks
from ojharness.problems.formats.kattis.languages import code_of
from ojharness.problems.formats.named_files import read_settings, report_unnamed_files
from ojharness.problems.formats.native.reader import SPEC_NAMES, file_name_fault
from ojharness.problems.formats.package_paths import any_case, statement_at
from ojharness.problems.formats.solutions import ACCEPTED, entries_of
from ojharness.problems.formats.subtasks import with_subtasks

_USED = (
    *("type", "time", "memory", "filename", "file", "cases", "subtasks", "score", "multi_pass", "redirect"),
    *("checker_type", "checker", "interactor", "validator", "user_extra_files", "judge_extra_files"),
    *("langs", "time_limit_rate", "memory_limit_rate"),
)
# The first two are for the site's pages. The others serve types of problem that are refused.
_UNUSED = ("detail", "template", "key", "subType", "target", "answers", "outputs", "manager", "num_processes")
_ABOUT_UNUSED = ("owner", "tag", "nSubmit", "nAccept", "difficulty", "hidden", "content")
_REFUSED_TYPES = {
    "submit_answer": "a submit-answer problem",
    "objective": "a quiz",
    "communication": "a communication problem",
    "remote_judge": "a problem that another site judges",
}
_REFUSED_KEYS = {"multi_pass": "a multi-pass problem", "redirect": "a problem whose tests are another's"}
_CONFIGS = ("config.yaml", "config.yml", "config.ini")
_STATEMENTS = ("problem_en.md", "problem.md")


def load(folder: Path, settings: Path, languages: Languages) -> Problem:
    """`settings` is an export's problem.yaml, or a config.yaml in the folder or in its testdata/."""
    diagnostics, is_export = Diagnostics(), settings.name.lower() in SPEC_NAMES
    about = (
        used_fields(diagnostics, read_settings(settings), ("pid", "title"), _ABOUT_UNUSED)
        if is_export
        else {}
    )
    data = any_case(folder, "testdata") if is_export else settings.parent
    config = _read_config(data, diagnostics)
    programs = Programs(data, config, languages, diagnostics)
    named = [path.name for paths in programs.extra_files.values() for path in paths]
    solutions = _solutions(folder, data, languages, diagnostics)
    real = folder.resolve()
    pid = about["pid"].text() if "pid" in about else ""
    id = (
        pid
        if re.fullmatch(r"\w[\w-]{0,99}", pid)
        else (real.parent if real.name == "testdata" else real).name
    )
    problem = Problem(
        id,
        about["title"].text() if "title" in about else id,
        "hydro",
        statement=statement_at(_statement(folder), diagnostics),
        validators=(Helper(programs.program(config["validator"]), "testlib"),)
        if "validator" in config
        else (),
        reference=solutions[0].source if solutions else None,
        solutions=tuple(solutions),
        included=programs.included(),
        languages=_admitted(config.get("langs"), languages),
        allowances=_allowances(config, languages),
        folders=(str(real),),
    )
    problem = _with_judge(problem, config, programs, diagnostics)
    problem = with_subtasks(problem, read_subtasks(data, config, named, diagnostics))
    for place in dict.fromkeys((folder, data)):
        report_unnamed_files(place, problem, (settings.name, data.name, *_CONFIGS, *named), diagnostics)
    return problem.with_diagnostics(diagnostics)


def _read_config(data: Path, diagnostics: Diagnostics) -> Fields:
    """Empty if there is no file. Refuses what is neither a usual problem nor an interactive one."""
    if not data.is_dir():
        raise UsageError(f"{data.parent}: this problem for Hydro has no testdata/")
    paths = [any_case(data, name) for name in _CONFIGS]
    path = next((path for path in paths if path.exists()), None)
    if path == paths[-1]:
        raise UsageError(f"{path}: we do not read Vijos's settings; state them in a config.yaml")
    config = used_fields(diagnostics, read_settings(path) if path else None, _USED, _UNUSED)
    refused = [
        (config[key], kind)
        for key, kind in _REFUSED_KEYS.items()
        if key in config and config[key].value != "0"
    ]
    if (type := config.get("type")) and type.choice(
        ("default", "interactive", *_REFUSED_TYPES)
    ) in _REFUSED_TYPES:
        refused.append((type, _REFUSED_TYPES[type.text()]))
    for node, kind in refused:
        raise node.error(
            f"this is {kind}; of Hydro's we judge the types default and interactive, in one pass"
        )
    if "file" in config and "filename" not in config:
        config["filename"] = config["file"]
        diagnostics.warning(
            f"{config['file'].where}: `file` names the files, as in Hydro's manual, "
            "but a recent Hydro reads only `filename`"
        )
    if "score" in config:
        report_ignored(
            diagnostics, config["score"].where, "Hydro takes a `score` only in a subtask or a test"
        )
    return config


def _with_judge(problem: Problem, config: Fields, programs: Programs, diagnostics: Diagnostics) -> Problem:
    """The problem with its interactor, or else with its checker and its named files."""
    is_interactive = "type" in config and config["type"].text() == "interactive"
    for key in config.keys() & ({"checker", "filename"} if is_interactive else {"interactor"}):
        report_ignored(diagnostics, config[key].where, f"this type of problem has no `{key}`")
    if is_interactive:
        if "interactor" not in config:
            raise config["type"].error("an interactive problem needs an `interactor`")
        return replace(problem, interactor=Helper(programs.program(config["interactor"]), "hydro-testlib"))
    if node := config.get("filename"):
        if fault := file_name_fault(f"{node.text()}.out"):
            raise node.error(fault)
        problem = replace(problem, io_files=(f"{node.text()}.in", f"{node.text()}.out"))
    judge = programs.comparison_or_checker()
    return (
        replace(problem, checkers=(judge,))
        if isinstance(judge, Helper)
        else replace(problem, comparison=judge)
    )


def _admitted(langs: Node | None, languages: Languages) -> tuple[str, ...]:
    ids = [language_id(item.text()) for item in langs.items()] if langs else []
    return tuple(dict.fromkeys(code_of(languages.by_id[id]) if id in languages.by_id else id for id in ids))


def _allowances(config: Fields, languages: Languages) -> tuple[tuple[str, float, float], ...]:
    """Where the dialects of a language have different rates, it gets the highest."""

    def rate(key: str, id: str) -> float:
        pairs = config[key].pairs() if key in config else []
        rates = [(language_id(name.text()), value) for name, value in pairs]
        for _, value in rates:
            if value.number(0) > 100:
                raise value.error("a rate is a factor of at most 100")
        return max((value.number() or 1.0 for own, value in rates if own == id), default=1.0)

    found = []
    for language in languages.by_id.values():
        id = code_of(language) if language.family == "c" else language.id
        found.append((language.id, rate("time_limit_rate", id), rate("memory_limit_rate", id)))
    return tuple(one for one in found if one[1:] != (1, 1))


def _solutions(folder: Path, data: Path, languages: Languages, diagnostics: Diagnostics) -> list[Solution]:
    """Those in std/, which Hydro submits on import, and a std.* among the tests, which gave their answers."""
    among_tests = [path for path in entries_of(data) if path.stem == "std" and languages.of_file(path)]
    solutions = []
    for path in (*entries_of(folder / "std"), *among_tests):
        try:
            solutions.append(Solution(load_source(path, languages), (ACCEPTED,)))
        except UsageError as error:
            report_skipped(diagnostics, str(path), error)
    return solutions


def _statement(folder: Path) -> Path | None:
    paths = [*(folder / name for name in _STATEMENTS), *sorted(folder.glob("problem_*.md"))]
    return next((path for path in paths if path.is_file()), None)
