"""From DMOJ's init.yml to a `Problem`."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Code, Diagnostics
from ojharness.base.encodings import to_unix
from ojharness.base.units import show_bytes, show_seconds
from ojharness.base.yamlnodes import Node
from ojharness.execution.programs.languages import Languages
from ojharness.model import Comparison, Limits, Problem, Script, UnreadSetting
from ojharness.problems.formats.accounting import Fields, report_ignored, report_unused
from ojharness.problems.formats.dmoj import patterns
from ojharness.problems.formats.dmoj.checkers import Checkers, bridged_interactor, python_interactor
from ojharness.problems.formats.dmoj.programs import Home
from ojharness.problems.formats.dmoj.settings import TEST_KEYS, UNUSED_TEST_KEYS, fields_of
from ojharness.problems.formats.dmoj.suite import Suite
from ojharness.problems.formats.named_files import read_settings, report_unnamed_files
from ojharness.problems.formats.native.reader import file_name_fault
from ojharness.problems.formats.subtasks import with_subtasks

_JUDGES = ("custom_judge", "signature_grader", "interactive")  # DMOJ takes the first that there is.
_LIMIT_FLAGS = {"time_limit": "--time-limit", "memory_limit": "--memory-limit"}
_OF_FORKS = {"output_only": "an output-only problem", "communication": "a communication problem"}
_KEYS = (
    *("archive", "test_cases", "pretest_test_cases", "unbuffered", "hints", "file_io"),
    *(*_JUDGES, *_LIMIT_FLAGS, *_OF_FORKS, *TEST_KEYS, *patterns.KEYS),
)
_STREAMS = ("/dev/stdin", "/dev/stdout")


def load(folder: Path, settings: Path, languages: Languages) -> Problem:
    diagnostics, root, real = Diagnostics(), read_settings(settings), folder.resolve()
    top = fields_of(root, _KEYS, (*UNUSED_TEST_KEYS, "meta"), diagnostics)
    for key in (key for key in _OF_FORKS if key in top and top[key].value not in ("false", "False")):
        raise top[key].error(f"this is {_OF_FORKS[key]}, which we do not judge")
    home = Home(folder, top.get("archive"), languages, diagnostics)
    problem = _with_judge(Problem(real.name, real.name, "dmoj", folders=(str(real),)), top, home)
    checkers = Checkers(home)
    suite = Suite(
        home, {key: top[key] for key in top if key != "checker" or not problem.interactor}, checkers
    )
    suite.add(top["pretest_test_cases"].items() if "pretest_test_cases" in top else [], are_pretests=True)
    suite.add(_cases(top, root, home))
    problem = with_subtasks(problem, suite.subtasks())
    helpers = () if problem.interactor else checkers.helpers()
    if not any(helper.protocol == "dmoj-python" for helper in (*helpers, problem.interactor) if helper):
        problem = replace(problem, tests=tuple(replace(test, checker_args=()) for test in problem.tests))
    if len(helpers) < 2:
        problem = replace(problem, tests=tuple(replace(test, checker="") for test in problem.tests))
    _note_limits(settings, diagnostics)
    problem = replace(
        _with_files(problem, top, suite.symlinks),
        comparison=Comparison("token-lines"),
        checkers=helpers,
        script=Script(tuple(suite.lines)) if suite.lines else None,
        banned_classes=_banned_classes(top, diagnostics),
        unstated=("time", "memory"),
        unread_settings=tuple(
            UnreadSetting(f"{top[key].where}: DMOJ does not read {key} here; remove it", (flag,))
            for key, flag in _LIMIT_FLAGS.items()
            if key in top
        ),
    )
    report_unnamed_files(folder, problem, (settings.name, *home.named), diagnostics)
    return problem.with_diagnostics(diagnostics)


def _cases(top: Fields, root: Node, home: Home) -> list[Node]:
    """The items of `test_cases`, or those that its patterns find."""
    node = top.get("test_cases")
    if node and isinstance(node.value, list):
        if not node.value:
            raise node.error("there are no tests")
        return node.value
    if "archive" not in top:
        raise (node or root).error("without an `archive`, `test_cases` must list the tests")
    fields = fields_of(node, patterns.KEYS, (), home.diagnostics, top) if node else {}
    for key in (key for key in patterns.KEYS if key in top and not node):
        report_ignored(home.diagnostics, top[key].where, f"DMOJ reads `{key}` only under `test_cases`")
    return patterns.matched_cases(home.archived_names(), fields, node or top["archive"], home.diagnostics)


def _with_judge(problem: Problem, top: Fields, home: Home) -> Problem:
    """The problem with its interactor or its signature grader, if it has one."""
    stated = [key for key in _JUDGES if key in top]
    if not stated:
        return problem
    key, is_signature = stated[0], stated[0] == "signature_grader"
    for other in (*stated[1:], *(["checker"] if "checker" in top and not is_signature else [])):
        report_ignored(home.diagnostics, top[other].where, f"beside `{key}`, DMOJ uses no `{other}`")
    if is_signature:
        return _with_signature_grader(problem, top[key], home)
    interactor = (python_interactor if key == "custom_judge" else bridged_interactor)(home, top[key])
    return replace(
        problem, interactor=interactor, is_unbuffered="unbuffered" in top and top["unbuffered"].flag()
    )


def _with_signature_grader(problem: Problem, node: Node, home: Home) -> Problem:
    """Its entry is compiled in the submission's language. That gets the header, and loses its main."""
    fields = fields_of(node, ("entry", "header", "allow_main"), (), home.diagnostics)
    if not fields.keys() >= {"entry", "header"}:
        raise node.error("a signature_grader needs an `entry` and a `header`")
    name = fields["header"].text()
    if fault := file_name_fault(name):
        raise fields["header"].error(fault)
    entry, header = (to_unix(home.data(fields[key]).read()) for key in ("entry", "header"))
    included = []
    for code in ("c", "cpp"):
        files = {f"judge_entry.{code}": entry, name: header}
        included.append((code, tuple((file, Blob.of(text, file)) for file, text in files.items())))
    keeps_main = "allow_main" in fields and fields["allow_main"].flag()
    return replace(
        problem,
        included=tuple(included),
        languages=("c", "cpp"),
        submitted_as="submission",
        preamble=f'#include "{name}"\n' + ("" if keeps_main else "#define main main_of_the_submission\n"),
        macros=("-DSIGNATURE_GRADER",),
    )


def _with_files(problem: Problem, top: Fields, symlinks: Sequence[Node | None]) -> Problem:
    """Links to the standard streams are files that a program may use. VNOJ's `file_io` are those it must."""
    names: dict[str, Node] = {}
    if node := next(filter(None, symlinks), None):
        if any((one and one.plain()) != node.plain() for one in symlinks):
            raise node.error("`symlinks` work only if they are the same for every test")
        for link, target in node.pairs():
            if target.text() not in _STREAMS or target.text() in names:
                raise target.error(f"of `symlinks`, only one each to {' and '.join(_STREAMS)} works")
            names[target.text()] = link
    if required := top.get("file_io"):
        given = required.fields(("input", "output"))
        names = {
            stream: given[key]
            for stream, key in zip(_STREAMS, ("input", "output"), strict=True)
            if key in given
        }
    for link in names.values():
        if fault := file_name_fault(link.text()):
            raise link.error(fault)
    reads, writes = (names[stream].text() if stream in names else "" for stream in _STREAMS)
    return replace(problem, io_files=(reads, writes), io_files_are_optional=bool(names and not required))


def _note_limits(settings: Path, diagnostics: Diagnostics) -> None:
    limits = f"{show_seconds(Limits().time_s)} and {show_bytes(Limits().memory_bytes)}"
    diagnostics.note(
        f"DMOJ keeps the limits on its site, and not in {settings.name}: they are {limits} here, "
        "unless --time-limit, --memory-limit or --statement gives others",
        code=Code.NO_LIMITS,
    )


def _banned_classes(top: Fields, diagnostics: Diagnostics) -> tuple[str, ...]:
    """What the `hints` forbid in Java. The others allow what we allow anyway."""
    hints = [hint.text() for hint in top["hints"].one_or_more()] if "hints" in top else []
    for hint in (hint for hint in hints if hint != "nobigmath"):
        report_unused(diagnostics, f"the hint {hint}")
    return ("BigInteger", "BigDecimal") if "nobigmath" in hints else ()
