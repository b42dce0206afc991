"""The example submissions of a package, with what their folders, tags and submissions.yaml demand."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.yamlnodes import Node
from ojharness.errors import UsageError
from ojharness.execution.programs.languages import Languages
from ojharness.execution.programs.sources import load_package_program
from ojharness.model import Expectation, Solution, Source, Test, Verdict
from ojharness.problems.formats.accounting import report_ignored, report_skipped, report_unused
from ojharness.problems.formats.kattis.expected_results import tagged_expectation
from ojharness.problems.formats.kattis.languages import plain_code
from ojharness.problems.formats.kattis.names import ValidNames
from ojharness.problems.formats.native.reader import read_spec
from ojharness.problems.formats.solutions import AC, ANY, CRASHED, FOLDERS, TLE, WA

Rules = dict[str, dict[str, Node]]  # By glob.

_MODERN_FOLDERS = FOLDERS | {
    "time_limit_exceeded": Expectation((TLE,), (AC, TLE), "TLE"),
    "run_time_error": Expectation(CRASHED, (AC, *CRASHED), "RTE"),
}
_BEFORE_TAGS = ("accepted", "wrong_answer", "time_limit_exceeded", "run_time_error")  # As in BAPCtools.
_DEMANDS = ("permitted", "required", "score", "message", "use_for_time_limit")
_ABOUT = ("language", "entrypoint")
_UNUSED = ("authors", "model_solution")
_VERDICTS = {"AC": (AC,), "WA": (WA,), "TLE": (TLE,), "RTE": CRASHED}
_OPEN = Expectation(ANY, ANY, "any")


def load_submissions(
    folder: Path,
    languages: Languages,
    names: ValidNames,
    diagnostics: Diagnostics,
    tests: Sequence[Test],
    *,
    legacy: bool,
) -> list[Solution]:
    config = folder / "submissions.yaml"
    rules = (
        {glob: body.fields() for glob, body in read_spec(config).fields().items()} if config.is_file() else {}
    )
    for key, node in (pair for fields in rules.values() for pair in fields.items()):
        if key in _UNUSED:
            report_unused(diagnostics, key)
        elif key not in (*_DEMANDS, *_ABOUT) and not any(
            re.fullmatch(_pattern(key), test.name) for test in tests
        ):
            report_ignored(diagnostics, node.where, f"'{key}' is no key, and matches no test")
    order = list(FOLDERS) if legacy else []
    solutions: list[Solution] = []
    unmatched = dict(rules)
    for inner in sorted(names.entries_of(folder), key=lambda path: [*order, path.name].index(path.name)):
        if not inner.is_dir() and inner != config:
            report_ignored(diagnostics, inner, "a submission belongs in the folder of its verdict")
        for path in names.entries_of(inner):
            name = path.relative_to(folder).as_posix()
            matching = {glob: fields for glob, fields in rules.items() if re.fullmatch(_pattern(glob), name)}
            unmatched = {glob: fields for glob, fields in unmatched.items() if glob not in matching}
            if source := _load(path, languages, names, matching, diagnostics):
                solutions += filter(None, [_solution(source, inner.name, matching, legacy, diagnostics)])
    for glob in unmatched:
        report_ignored(diagnostics, f"'{glob}' in {config}", "it matches no submission")
    return solutions


def _load(
    path: Path, languages: Languages, names: ValidNames, matching: Rules, diagnostics: Diagnostics
) -> Source | None:
    about = {
        key: value.text() for fields in matching.values() for key, value in fields.items() if key in _ABOUT
    }
    try:
        language = languages.named(plain_code(about["language"])) if "language" in about else None
        return load_package_program(
            path, languages, language, entry=about.get("entrypoint", ""), admits=names.admits
        )
    except UsageError as error:
        report_skipped(diagnostics, str(path), error)
        return None


def _solution(
    source: Source, kind: str, matching: Rules, legacy: bool, diagnostics: Diagnostics
) -> Solution | None:
    default, tagged = (
        (FOLDERS if legacy else _MODERN_FOLDERS).get(kind),
        tagged_expectation(source, diagnostics),
    )
    if default and tagged and kind in _BEFORE_TAGS:
        if set(tagged.required) != set(default.required):
            diagnostics.note(f"ignored @EXPECTED_RESULTS@ in {source.path}: its folder decides")
        tagged = None
    if not (default or tagged or matching):
        diagnostics.warning(
            f"skipped {source.path}: neither its folder nor submissions.yaml says what it must do"
        )
        return None
    # The folder's own name overrides its defaults; every other glob adds demands.
    demands = [(matching.get(kind, {}), default or _OPEN)]
    for glob, fields in matching.items():
        demands += [(fields, _OPEN)] if glob != kind and fields.keys() & _DEMANDS else []
        demands += [
            (body.fields(_DEMANDS), replace(_OPEN, tests=_pattern(tests)))
            for tests, body in fields.items()
            if tests not in (*_DEMANDS, *_ABOUT, *_UNUSED) and isinstance(body.value, dict)
        ]
    expectations = [replace(_expectation(*demand), every_test=not legacy) for demand in demands]
    timed = (
        _timed_tests([fields for fields, _ in demands], expectations)
        if kind == "accepted" or not legacy
        else []
    )
    # The first gives the label, so it should be one that says something about all tests.
    expectations = sorted(
        filter(None, [tagged, *expectations]), key=lambda one: bool(one.tests) or one.label == "any"
    )
    return Solution(source, tuple(expectations), bool(timed), "" if "" in timed else "|".join(timed))


def _timed_tests(demands: list[dict[str, Node]], expectations: list[Expectation]) -> list[str]:
    """The patterns of the tests on which a submission may not be too slow, and has not opted out."""
    timed = []
    for fields, expectation in zip(demands, expectations, strict=True):
        opts_out = _time_limit_use(fields) == "no"
        if opts_out and not expectation.tests and not fields.keys() & {"permitted", "required"}:
            return []  # With no demand beside it, that can only be meant for the whole submission.
        if TLE not in expectation.permitted and not opts_out:
            timed.append(expectation.tests)
    return timed


def _time_limit_use(fields: dict[str, Node]) -> str:
    node = fields.get("use_for_time_limit")
    if node is None or node.text() in ("lower", "upper"):
        return node.text() if node else "yes"
    return "yes" if node.flag() else "no"


def _pattern(glob: str) -> str:
    """A glob matches a path or any folder above it."""
    pieces, depth = [], 0
    has_braces = glob.count("{") == glob.count("}") and not re.match(r"[^{]*\}", glob)
    for char in glob.rstrip("/"):
        if has_braces and (char == "{" or (depth and char in "}, ")):
            depth += {"{": 1, "}": -1}.get(char, 0)
            pieces.append({"{": "(?:", "}": ")", ",": "|", " ": ""}[char])
        else:
            pieces.append("[^/]*" if char == "*" else re.escape(char))
    return "(?:" + "".join(pieces) + ")" * depth + ")(?:/.*)?"


def _expectation(fields: dict[str, Node], base: Expectation) -> Expectation:
    def verdicts(node: Node) -> tuple[Verdict, ...]:
        return tuple(verdict for item in node.one_or_more() for verdict in _VERDICTS[item.choice(_VERDICTS)])

    def label(node: Node) -> str:
        return " or ".join(item.text() for item in node.one_or_more())

    if "permitted" in fields:
        base = replace(base, permitted=verdicts(fields["permitted"]))
        if base.required in (ANY, (AC,)):  # `accepted` requires nothing of its own: it only permits.
            base = replace(base, required=base.permitted, label=label(fields["permitted"]))
    if "required" in fields:
        base = replace(base, required=verdicts(fields["required"]), label=label(fields["required"]))
    if (use := _time_limit_use(fields)) == "lower":
        base = replace(base, permitted=tuple(verdict for verdict in base.permitted if verdict != TLE))
    elif use == "upper":
        base = replace(base, required=(TLE,), label="TLE")
    if bounds := [item.number() for item in fields["score"].one_or_more()] if "score" in fields else []:
        base = replace(base, score=(bounds[0], bounds[-1]))
    return replace(base, message=fields["message"].text()) if "message" in fields else base
