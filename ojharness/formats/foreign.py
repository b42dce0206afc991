"""Layouts that we do not read. Their tests look plain, but their limits and checkers would be lost."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from ojharness.base.encodings import to_unix
from ojharness.errors import UsageError
from ojharness.formats.domjudge import INI
from ojharness.formats.remarks import Remarks

_SETTINGS_FILES = {
    "task.yaml": "CMS or task-maker",
    "task.yaml.orig": "task-maker",
    "task.toml": "CMS or task-maker",
    "init.yml": "DMOJ",
    "config.yaml": "Hydro",
    "config.yml": "Luogu or Sinol",
    "config.ini": "Hydro",
    "config.json": "another judge",
    "conf.json": "tuack",
    "conf.yaml": "tuack",
    "data.yml": "SYZOJ",
    "info": "QDUOJ",
    "info.toml": "Library Checker",
    "problem": "Rime",
    "problem.cfg": "ejudge",
    "problem.conf": "UOJ",
    "problem.rbx.yml": "rbx",
    "subtasks.json": "TPS",
}
_SETTINGS_ENDINGS = (".yaml", ".yml", ".json", ".toml", ".conf", ".cfg", ".ini")
# A name such as config.json proves nothing, so the file must also speak of judging.
_JUDGING_KEY = (
    rb"""(?im)(?:^|[{,<\s"'])(?:(?:time|memory)[ _-]?(?:limit)?|(?:max|total)_score|test_?cases"""
    rb"""|subtasks|checker|interactor|spj|n_input|n_tests|infile|task_type|score_type)["']?(?:\s*[:=>]| \d)"""
)
_CHECKER = re.compile(
    r"(?i)(check(er)?|chk|spj|cor|interactor|grader|manager|output_validators?)(\.(?!in$|out$|ans$|txt$)\w+)?"
)
_READ = ("contract.yaml", "languages.yaml", INI)
_OUR_REPORT = rb'(?s)\{.*"format": ?1,.*"isolation"'
_SNIFFED_BYTES = 1 << 16


def foreign_settings(paths: Iterable[Path]) -> Path | None:
    """One of these that makes its folder another judge's problem."""
    return next(
        (path for path in paths if path.name.lower() in _SETTINGS_FILES and _is_about_judging(path)), None
    )


def refuse_if_foreign(folder: Path) -> None:
    if path := foreign_settings(
        folder / name for name in _names_in(folder) if name.lower() in _SETTINGS_FILES
    ):
        raise UsageError(
            f"{path}: this looks like a problem for {_SETTINGS_FILES[path.name.lower()]}, a layout that we "
            "do not read; state its limits and checker in a spec whose `testcases` names the tests' folder"
        )


def remark_on_plain_folder(folder: Path, remarks: Remarks) -> None:
    """Files that may be meant to change a verdict. Contestants keep such files too, so this is no refusal."""
    for name in _names_in(folder):
        if _CHECKER.fullmatch(name):
            remarks.ignore(folder / name, "a folder of tests is judged by tokens; a spec can name a checker")
        elif (
            name.lower().endswith(_SETTINGS_ENDINGS)
            and name not in _READ
            and _is_about_judging(folder / name)
        ):
            remarks.ignore(
                folder / name, "a folder of tests has no settings; name a spec as the problem instead"
            )


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []  # Reading the tests will say so.


def _is_about_judging(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with open(path, "rb") as file:
            text = to_unix(file.read(_SNIFFED_BYTES))
        return bool(re.search(_JUDGING_KEY, text)) and not re.match(_OUR_REPORT, text)
    except OSError:
        return False
