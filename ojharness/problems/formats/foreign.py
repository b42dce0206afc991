"""Telling other judges' layouts from plain tests, as which they would lose their limits and checkers."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ojharness.base.blobs import start_of
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.encodings import to_unix
from ojharness.errors import UsageError
from ojharness.model import UnreadSetting
from ojharness.problems.formats.domjudge import INI

CMS_NAMES = ("task.yaml", "task.yaml.orig")
_CMS_KEYS = "time_limit|timeout|n_input|infile|memory_limit|memlimit|nome_breve|output_only|token_mode"
_HYDRO_KEYS = (
    "time|memory|subtasks|cases|checker|checker_type|interactor|filename|langs|(?:user|judge)_extra_files"
    r"|type(?=: *.?(?:default|interactive|submit_answer|objective|communication|remote_judge))"
    "|(?:time|memory)_limit_rate|multi_pass|redirect|validator|file(?=: *[a-z0-9]+ *$)"
)
_LUOGU_KEYS = r"timeLimit|memoryLimit|subtaskId|isPretest|[^\s:]{1,100}\.(?:in|out|ans)"
_SINOL_KEYS = "time_limits?|memory_limits?|sinol_task_id"
# Each file with its judge, and keys of which it must hold one: a name such as config.json proves nothing.
_SETTINGS_FILES = {
    "task.toml": ("task-maker", _CMS_KEYS),
    "init.yml": (
        "DMOJ",
        "test_cases|archive|checker|interactive|custom_judge|points|generator|signature_grader|time_limit",
    ),
    "config.yaml": ("Hydro", _HYDRO_KEYS),
    "config.yml": ("Luogu, Sinol or Hydro", f"{_LUOGU_KEYS}|{_SINOL_KEYS}|score|{_HYDRO_KEYS}"),
    "config.json": ("another judge", "time_?limit|test_?cases|subtasks|checker|spj"),
    **dict.fromkeys(("conf.json", "conf.yaml"), ("tuack", "time limit|memory limit")),
    "data.yml": ("SYZOJ", "subtasks|inputFile|specialJudge"),
    "info": ("QDUOJ", "test_cases|spj"),
    "info.toml": ("Library Checker", "timelimit"),
    "problem.cfg": ("ejudge", "time_limit|time_limit_millis|check_cmd|standard_checker"),
    "problem.conf": ("UOJ", "n_tests|time_limit|use_builtin_judger"),
    "problem.rbx.yml": ("rbx", "timeLimit"),
    "subtasks.json": ("TPS", "subtasks"),
}
# Those of them that we read, each with the module whose `load(folder, settings, languages)` does.
READERS = {
    "info.toml": "library_checker.reader",
    "init.yml": "dmoj.reader",
    "config.yaml": "hydro.reader",
    "config.yml": "luogu",
}
_SETTINGS_ENDINGS = (".yaml", ".yml", ".json", ".toml", ".conf", ".cfg", ".ini")
_KEYS_BY_FLAG = {
    "--time-limit": r"time[ _-]?limit(?:[ _-]?(?:ms|s|millis|sec|seconds))?|timeout_ms|limits",
    "--memory-limit": r"memory[ _-]?limit(?:[ _-]?[km]i?b)?",
    "--checker": r"checker|interactor|(?:output_)?validator_(?:flags|args)",
}
# Each file with its judge, and how it begins.
_LIMITS_FILES = {
    "settings.cfg": ("Themis", rb"x[\x01\x5e\x9c\xda]|(?s:.*)TimeLimit"),  # Compressed XML.
    "config.ini": ("Vijos", rb"\D{0,3}\d+\s+[^|\n]+\|[^|\n]+\|"),
}
_CHECKER = re.compile(
    r"(?i)(check(er)?|chk|spj|cor|interactor|grader|manager|output_validators?)(\.(?!in$|out$|ans$|txt$)\w+)?"
)
# Other tools' settings, in which a key such as `limits` or `checker` means something else.
_OF_TOOLS = re.compile(
    r"(?i)\..*|(pyproject|cargo|mypy|ruff)\.\w+|(setup|tox|pytest)\.(cfg|ini)|(package(-lock)?|[tj]sconfig)\.json"
    r"|(docker-)?compose\.ya?ml"
)
_NO_PROGRAM = (".in", ".out", ".ans", ".txt", ".md")
_READ = ("contract.yaml", "languages.yaml", INI)
_OUR_REPORT = rb'(?s)\{.*"format": ?1,.*"(?:isolation|problem)"'
_SNIFFED_BYTES = 1 << 16


def cms_settings(folder: Path) -> list[Path]:
    """The files that make it a CMS task. Early contests kept a task's file beside its folder."""
    names = _names_in(folder)
    paths = [folder / name for name in names if name.lower() in CMS_NAMES]
    if not paths and ("input" in names or "gen" in names):
        real = folder.resolve()
        beside = real.parent / f"{real.name}.yaml"
        return [beside] if _has_key(beside, "nome_breve|n_input|token_mode") else []
    has_programs = not {"gen", "sol", "check", "cor"}.isdisjoint(names)
    return [path for path in paths if has_programs or _has_key(path, _CMS_KEYS)]


def settings_that_we_read(folder: Path) -> Path | None:
    """The file that makes it the problem of a site whose format has a reader.

    Hydro's may be a problem.yaml, and its config.yaml may lie in testdata/.
    """
    paths = {name.lower(): folder / name for name in _names_in(folder)}
    if "problem.yaml" in paths and _is_of_hydro(paths["problem.yaml"], "testdata" in paths):
        return paths["problem.yaml"]
    own = [path for name, path in paths.items() if name in READERS]
    inner = [paths["testdata"] / name for name in _names_in(paths["testdata"])] if "testdata" in paths else []
    own += [
        path for path in inner if path.name.lower() in READERS and reader_of(path) == READERS["config.yaml"]
    ]
    return next((path for path in own if reader_of(path)), None)


def reader_of(settings: Path) -> str | None:
    """The module that reads a file of settings. Three judges call theirs config.yml."""
    name = settings.name.lower()
    if name == "problem.yaml":
        return READERS["config.yaml"]
    if name not in READERS or not foreign_settings([settings]):
        return None
    if name != "config.yml" or _has_key(settings, _LUOGU_KEYS):
        return READERS[name]
    is_of_hydro = _has_key(settings, _HYDRO_KEYS) and not _has_key(settings, _SINOL_KEYS)
    return READERS["config.yaml"] if is_of_hydro else None


def _is_of_hydro(spec: Path, has_testdata: bool) -> bool:
    """Whether a problem.yaml is that of Hydro's export, and neither ours nor Kattis's."""
    keys = set(re.findall(rb"""(?m)^["']?(\w+)["']? *:""", _start_of_text(spec)))
    is_marked = b"pid" in keys or (has_testdata and b"title" in keys)
    return is_marked and keys.isdisjoint((b"input", b"tests", b"testcases", b"problem_format_version"))


def foreign_settings(paths: Iterable[Path]) -> Path | None:
    """One of these that makes its folder another judge's problem."""
    known = (path for path in paths if path.name.lower() in _SETTINGS_FILES)
    return next((path for path in known if _has_key(path, _SETTINGS_FILES[path.name.lower()][1])), None)


def settings_for(tests: Path) -> Path | None:
    """Another judge's settings beside a folder that has the usual name of its tests."""
    if tests.name.lower() not in ("data", "testdata", "tests", "testcases", "test_cases"):
        return None
    return foreign_settings(tests.parent / name for name in _names_in(tests.parent))


def refuse_if_foreign(folder: Path) -> None:
    if path := foreign_settings(
        folder / name for name in _names_in(folder) if name.lower() in _SETTINGS_FILES
    ):
        if reader_of(path):
            judge = _SETTINGS_FILES[path.name.lower()][0]
            raise UsageError(f"{path}: this is a problem for {judge}; name its folder, {folder}")
        raise UsageError(
            f"{path}: this looks like a problem for "
            f"{_SETTINGS_FILES[path.name.lower()][0]}, a layout that we "
            "do not read; state its limits and checker in a spec whose `testcases` names the tests' folder"
        )


def unread_settings_in(folder: Path, diagnostics: Diagnostics) -> Iterator[UnreadSetting]:
    """The checkers and limits that lie among plain tests. What only looks like one gets a note."""
    yield from unread_checkers_in(folder, diagnostics)
    for path in (folder / name for name in _names_in(folder) if not _CHECKER.fullmatch(name)):
        name = path.name.lower()
        if name in _LIMITS_FILES and re.match(_LIMITS_FILES[name][1], start_of(path, _SNIFFED_BYTES)):
            cause = (
                f"{path} has {_LIMITS_FILES[name][0]}'s limits, which we do not read: state them in a spec"
            )
            yield UnreadSetting(cause, ("--time-limit",))
        elif name.endswith(_SETTINGS_ENDINGS) and path.name not in _READ and not _OF_TOOLS.fullmatch(name):
            if flags := tuple(flag for flag, keys in _KEYS_BY_FLAG.items() if _has_key(path, keys)):
                cause = f"{path} has settings, and a folder of tests has none: name a spec as the problem"
                yield UnreadSetting(cause, flags)
            elif _has_key(path, "test_?cases|subtasks"):
                from ojharness.problems.formats.accounting import report_ignored

                report_ignored(
                    diagnostics, path, "a folder of tests has no settings; name a spec as the problem instead"
                )


def unread_checkers_in(folder: Path, diagnostics: Diagnostics) -> Iterator[UnreadSetting]:
    """The programs that are named like a checker or an interactor, and read like one."""
    for path in (folder / name for name in _names_in(folder) if _CHECKER.fullmatch(name)):
        if _judges_outputs(path):
            flag = "--interactor" if path.name.lower().startswith("interactor") else "--checker"
            yield UnreadSetting(f"{path} looks like the judge of these tests: name it in a spec", (flag,))
        else:
            from ojharness.problems.formats.accounting import report_ignored

            report_ignored(
                diagnostics, path, "a folder of tests is judged by tokens; a spec can name a checker"
            )


def _judges_outputs(path: Path) -> bool:
    """Whether it is a checker or an interactor, and not a contestant's script that runs a solution."""
    if path.is_dir():
        has_program = any(not name.lower().endswith(_NO_PROGRAM) for name in _names_in(path))
        return has_program and path.name.lower() not in ("grader", "manager")
    text = start_of(path, _SNIFFED_BYTES)
    if text.startswith((b"\x7fELF", b"MZ")) or b"testlib" in text:
        return True
    runs_programs = re.search(rb"subprocess|system *\(|popen|\A#![^\n]*sh\b", text)
    body = re.sub(
        rb"\bmain *\([^()]*\) *(?:throws [\w, ]+)?\s*\{", b"", text
    )  # Any solution may declare arguments.
    return not runs_programs and bool(re.search(rb"argv|args *\[|(?m:^def check)", body))


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []  # Reading the tests will say so.


def _start_of_text(path: Path) -> bytes:
    try:
        return to_unix(start_of(path, _SNIFFED_BYTES))
    except (OSError, UsageError):
        return b""


def _has_key(path: Path, keys: str) -> bool:
    text = _start_of_text(path)
    as_key = rf"""(?im)(?:^[ \t-]*|[{{,]\s*)["']?(?:{keys})["']?(?:\s*[:=]| \w+$)"""
    return bool(re.search(as_key.encode(), text)) and not re.match(_OUR_REPORT, text)
