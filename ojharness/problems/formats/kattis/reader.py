"""Kattis/ICPC problem packages: legacy, 2025-09, and the drafts between them."""

import re
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import decode
from ojharness.base.yamlnodes import Node
from ojharness.errors import UsageError
from ojharness.execution.programs.languages import OPTIONAL_LANGUAGES, Languages
from ojharness.model import Comparison, Problem, Solution, Source, Test
from ojharness.problems.formats import domjudge
from ojharness.problems.formats.accounting import report_ignored, report_unused, used_fields
from ojharness.problems.formats.kattis.arguments import words_of
from ojharness.problems.formats.kattis.constants import Constants
from ojharness.problems.formats.kattis.credits import author_in, license_in
from ojharness.problems.formats.kattis.generators_file import NOT_JUDGED
from ojharness.problems.formats.kattis.languages import plain_code
from ojharness.problems.formats.kattis.legacy_groups import LegacyGroups
from ojharness.problems.formats.kattis.limits import generator_limits, read_limits
from ojharness.problems.formats.kattis.modern_groups import ModernGroups
from ojharness.problems.formats.kattis.names import GROUP_FILES, ValidNames
from ojharness.problems.formats.kattis.planned_tests import PlannedTests
from ojharness.problems.formats.kattis.programs import KattisPrograms
from ojharness.problems.formats.kattis.script import ScriptReader
from ojharness.problems.formats.kattis.submissions import load_submissions
from ojharness.problems.formats.kattis.test_files import TestReader
from ojharness.problems.formats.native.reader import read_spec
from ojharness.problems.formats.package_paths import statement_at
from ojharness.problems.formats.solutions import entries_of

_VERSIONS = ("legacy", "legacy-icpc", "draft", "2023-07-draft", "2023-07", "2025-09", "2025-09-draft")
_TYPES = ("pass-fail", "scoring", "interactive", "multi-pass", "submit-answer")
_KEYS = (
    *("problem_format_version", "type", "name", "source", "limits", "validation", "validator_flags"),
    *("grading", "scoring", "languages", "allow_file_writing", "constants", "author", "credits", "license"),
    "ans_is_output",
)
_UNUSED_KEYS = ("uuid", "version", "source_url", "rights_owner", "embargo_until", "keywords")
_FOLDERS = (
    *("statement", "problem_statement", "data", "include", "submissions", "graders"),
    *("input_validators", "input_format_validators", "output_validator", "output_validators"),
)
_FILES = ("problem.yaml", "contract.yaml", domjudge.INI)
_UNUSED_FOLDERS = (
    *("attachments", "solution", "generators", "answer_validators"),
    *("input_visualizer", "output_visualizer"),
)
_DATA_ENTRIES = ("sample", "secret", *GROUP_FILES, *NOT_JUDGED)
_QUICKEST_FIRST = ("cpp", "c", "python", "rust", "go")


def load_kattis(folder: Path, spec: Path | None, languages: Languages) -> Problem:
    diagnostics = Diagnostics()
    fields = used_fields(diagnostics, read_spec(spec) if spec else None, _KEYS, _UNUSED_KEYS)
    version = (
        fields["problem_format_version"].choice(_VERSIONS) if "problem_format_version" in fields else "legacy"
    )
    legacy, types = version.startswith("legacy"), _types(fields)
    scored, interactive, multi_pass = (kind in types for kind in ("scoring", "interactive", "multi-pass"))
    is_led = interactive or multi_pass  # By the output validator, which then needs no answers.
    _account_for_entries(folder, diagnostics)
    constants = Constants(fields.get("constants"))
    names = ValidNames(folder, diagnostics, is_enforced=spec is not None)
    programs = KattisPrograms(folder, languages, constants, names, diagnostics)
    wants_checker = is_led or "custom" in types
    checkers, validators = (
        programs.output_validators(legacy=legacy, custom=wants_checker),
        programs.input_validators(),
    )
    if wants_checker and not checkers:
        raise UsageError(f"{spec}: it asks for a custom output validator, and the package has none")
    if is_led and len(checkers) > 1:
        kind = "an interactive" if interactive else "a multi-pass"
        raise UsageError(f"{folder}: {kind} problem must have exactly one output validator")
    ini = domjudge.read_ini(folder, diagnostics, has_checker=bool(checkers))
    flags = fields.get("validator_flags") or ini.get("special_compare_args")
    planned = PlannedTests(folder, constants, diagnostics, needs_answers=not is_led)
    reader = TestReader(
        folder / "data",
        legacy,
        not is_led,
        validators,
        checkers,
        flags,
        constants,
        planned,
        names,
        diagnostics,
    )
    has_old_groups = legacy or _keeps_old_group_files(reader.data, planned, version)
    groups = (
        LegacyGroups(reader, programs.grader, scored=scored, checker_scores="score" in types or not legacy)
        if has_old_groups
        else ModernGroups(reader, scored=scored)
    )
    root = groups.root()
    if entries_of(folder / "graders") and not (isinstance(groups, LegacyGroups) and groups.grader):
        report_unused(diagnostics, "graders/")
    missing = planned.fault or _missing_secret_tests(folder, groups.tests, planned, names)
    solutions = load_submissions(
        folder / "submissions", languages, names, diagnostics, groups.tests, legacy=legacy
    )
    if not planned.path.is_file():  # BAPCtools leaves submissions as they are written.
        solutions = [replace(one, source=constants.in_source(one.source)) for one in solutions]
    statement, id = statement_at(_statement(folder), diagnostics), folder.resolve().name
    allows_writing = "allow_file_writing" in fields and fields["allow_file_writing"].flag()
    codes = [plain_code(word.text()) for word in words_of(fields.get("languages"))]
    problem = Problem(
        id=id,
        name=_in_english(fields.get("name") or ini.get("name")) or _title(statement) or id,
        kind="kattis",
        origin=_in_english(fields.get("source")),
        author=author_in(fields, diagnostics),
        license=license_in(fields, diagnostics),
        statement=statement and constants.in_statement(statement),
        validators=validators,
        comparison=Comparison(ignore_case=True),
        checkers=() if interactive else checkers,
        interactor=checkers[0] if interactive else None,
        checker_scores=("unbounded" if has_old_groups else "points")
        if scored or "score" in types
        else "ignored",
        awaited_messages=tuple(
            sorted({one.message for each in solutions for one in each.expectations} - {""})
        ),
        strict_scores=not has_old_groups,
        lower_is_better=_is_lower_better(fields, diagnostics),
        forbids_writing=not (legacy or allows_writing),
        tests=tuple(groups.tests),
        test_faults=(missing,) if missing else (),
        scoring=root if scored else None,
        reference=pick_reference(solutions),
        solutions=tuple(solutions),
        included=programs.included(),
        languages=() if "all" in codes else tuple(codes),
        prefers_pypy=True,
        folders=(str(folder.resolve()),),
        **read_limits(
            fields.get("limits"), domjudge.time_limit(ini), diagnostics, legacy=legacy, multi_pass=multi_pass
        ),
    )
    solves = not is_led and ("ans_is_output" not in fields or fields["ans_is_output"].flag())
    script = ScriptReader(planned, generator_limits(fields.get("limits")), languages, constants, diagnostics)
    return replace(script.add_to(problem, solves=solves), diagnostics=tuple(diagnostics))


def pick_reference(solutions: list[Solution]) -> Source | None:
    """An accepted solution, in the language likeliest to be quick and installed."""
    accepted = [one.source for one in solutions if one.is_meant_to_pass]
    ranks = {name: rank for rank, name in enumerate(_QUICKEST_FIRST)}
    ranks |= dict.fromkeys(OPTIONAL_LANGUAGES, len(_QUICKEST_FIRST) + 1)
    return min(accepted, key=lambda source: ranks.get(source.language.id, len(_QUICKEST_FIRST)), default=None)


def _missing_secret_tests(folder: Path, tests: list[Test], planned: PlannedTests, names: ValidNames) -> str:
    """Why the samples are only a part of the tests, if the package has no others and shows signs of some."""
    if any(test.name.startswith("secret/") for test in tests):
        return ""
    data = folder / "data"
    signs = [path for path in sorted(names.left_out) if path.is_relative_to(data / "secret")]
    signs += [path for path in entries_of(data) if path.name not in _DATA_ENTRIES]
    signs += [] if planned.path.is_file() else entries_of(folder / "generators")
    if not signs:
        return ""
    return f"{data / 'secret'} has no tests, and we can neither use nor make those of {signs[0]}"


def _types(fields: dict[str, Node]) -> set[str]:
    words = [word for node in words_of(fields.get("type")) for word in words_of(node)]
    if (validation := fields.get("validation")) and isinstance(validation.value, dict):  # In early drafts.
        words += [replace(key, value="custom") for key, _ in validation.pairs()[:1]]
        words += [key for key, value in validation.pairs() if value.flag()]
    else:
        words += [word for node in words_of(validation) for word in words_of(node)]
    for word in words:
        if word.choice((*_TYPES, "default", "custom", "score")) == "submit-answer":
            raise word.error(f"{word.text()} problems are not supported")
    return {word.text() for word in words}


def _keeps_old_group_files(data: Path, planned: PlannedTests, version: str) -> bool:
    """As drafts of the new format do. In the final version one may just be left over."""

    def has(name: str) -> bool:
        paths = [*data.glob(name), *data.glob(f"sample/**/{name}"), *data.glob(f"secret/**/{name}")]
        is_planned = any(name in files for files in planned.plan.groups.values())
        return is_planned or any(not path.with_suffix(".in").exists() for path in paths)

    return has("testdata.yaml") and not (version == "2025-09" and has("test_group.yaml"))


def _account_for_entries(folder: Path, diagnostics: Diagnostics) -> None:
    if entries_of(folder / "static_validator"):
        raise UsageError(f"{folder / 'static_validator'}: static validation is not supported")
    for path in entries_of(folder):
        if path.name in _FOLDERS or path.name.lower() in _FILES or (path / "generators.yaml").is_file():
            continue
        is_unknown = path.is_dir() and path.name not in _UNUSED_FOLDERS
        if is_unknown and (meant := next((name for name in _FOLDERS if _is_like(path.name, name)), None)):
            report_ignored(diagnostics, path, f"the format has no such folder; did you mean '{meant}'?")
        else:
            report_unused(diagnostics, path.name + "/" * path.is_dir())
    for path in entries_of(folder / "data"):
        if path.name in NOT_JUDGED:
            report_unused(diagnostics, f"data/{path.name}/")
        elif path.name not in _DATA_ENTRIES:
            diagnostics.warning(f"skipped {path}: only sample and secret are judged")


def _is_like(name: str, proper: str) -> bool:
    return name.lower().replace("-", "_").rstrip("s") == proper.rstrip("s")


def _is_lower_better(fields: dict[str, Node], diagnostics: Diagnostics) -> bool:
    grading = used_fields(
        diagnostics, fields.get("grading") or fields.get("scoring"), ["objective"], ["show_test_data_groups"]
    )
    if is_lower_better := "objective" in grading and grading["objective"].choice(("min", "max")) == "min":
        diagnostics.note("lower scores are better in this problem")
    return is_lower_better


def _statement(folder: Path) -> Path | None:
    found = [
        path
        for name in ("statement", "problem_statement")
        for path in sorted((folder / name).glob("problem*"))
        if path.suffix in (".md", ".tex")
    ]
    english = [path for path in found if path.stem in ("problem", "problem.en")]
    return (english or found)[0] if found else None


def _title(statement: Blob | None) -> str:
    text = decode(statement.read()) if statement else ""
    title = re.search(r"(?m)^%%\s*plainproblemname:(.*)", text) or re.search(
        r"\\problemname\{([^}]*)\}", text
    )
    return title[1].strip() if title else ""


def _in_english(node: Node | None) -> str:
    """A name, which may be given for each language, or a source, which may be a list of records."""
    if node is None or isinstance(node.value, str):
        return node.text() if node else ""
    if isinstance(node.value, list):
        return ", ".join(map(_in_english, node.items()))
    fields = node.fields()
    return _in_english(fields.get("en") or fields.get("name") or next(iter(fields.values()), None))
