"""Calls a checker or an interactor as DMOJ does, and writes its result for `judging/conventions/dmoj`."""

import json
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from . import comparisons, interaction, result
from .result import CheckerResult, Result

OWN_FILE = "own_module.py"
# The modules that a problem's code may import, with what each holds.
MODULES: dict[str, dict[str, Any]] = {
    "dmoj": {},
    "dmoj.result": {},
    "dmoj.error": {"InternalError": result.InternalError},
    "dmoj.utils": {},
    "dmoj.utils.unicode": {"utf8text": result.utf8text, "utf8bytes": result.utf8bytes},
    "dmoj.checkers": {},
    **{f"dmoj.checkers.{name}": {"check": check} for name, check in comparisons.BUILT_IN.items()},
    "dmoj.graders": {"InteractiveGrader": interaction.InteractiveGrader},
    "dmoj.graders.interactive": {
        name: getattr(interaction, name) for name in ("InteractiveGrader", "Interactor", "WrongAnswer")
    },
}
_LANGUAGES = {
    "python": "PY3",
    "python2": "PY2",
    "pypy": "PYPY3",
    "c": "C11",
    "cpp": "CPP20",
    "cpp98": "CPP03",
    "csharp": "MONOCS",
    "haskell": "HASK",
    "javascript": "V8JS",
}


class Case:
    """The test, as a checker or an interactor sees it. One that is not stored counts as the last."""

    def __init__(
        self, files: tuple[str, str], points: str, position: str, batch: str, is_binary: str
    ) -> None:
        self._input, self._answer = map(Path, files)
        self.points = int(points) if points.isdigit() else float(points)
        self.position, self.batch, self.has_binary_data = int(position), int(batch), is_binary == "1"

    def input_data(self) -> bytes:
        return self._input.read_bytes()

    def output_data(self) -> bytes:
        return self._answer.read_bytes()


def main(written: str) -> None:
    """`written` is JSON: the role, which may be a built-in checker's name, its arguments, and the problem."""
    settings = json.loads(written)
    data, output, answer, code, report, points, language, seconds, memory, verdict, *place = sys.argv[1:]
    case = Case((data, answer), points, *(place or "000"))
    if settings["role"] == "interactor":
        said = _converse(case)
    else:
        run = Result(verdict, float(seconds), int(memory) // 1024, Path(output).read_bytes())
        about = {
            "submission_source": Path(code).read_bytes(),
            "submission_language": _LANGUAGES.get(language, language.upper()),
            "problem_id": settings["problem_id"],
        }
        said = _check(settings["role"], case, run, settings["args"] | about)
    if not isinstance(said, CheckerResult):
        if said not in (True, False):
            raise TypeError(f"it returned {said!r:.60}, and neither a bool nor a CheckerResult")
        said = CheckerResult(bool(said), case.points if said else 0)
    message = "\n".join(filter(None, (said.feedback, said.extended_feedback)))
    Path(report).write_text(json.dumps([bool(said.passed), float(said.points), message[:4000]]))


def _check(role: str, case: Case, run: Result, arguments: dict[str, Any]) -> object:
    check = _own_module().check if role == "checker" else comparisons.BUILT_IN[role]
    if run.result_flag and role == "checker" and not getattr(check, "run_on_error", False):
        return False
    try:
        return check(
            run.proc_output,
            case.output_data(),
            judge_input=case.input_data(),
            point_value=case.points,
            case_position=case.position,
            batch=case.batch,
            binary_data=case.has_binary_data,
            execution_time=run.execution_time,
            case=case,
            result=run,
            **arguments,
        )
    except UnicodeDecodeError:
        return CheckerResult(False, 0, "the output is not UTF-8")


def _converse(case: Case) -> object:
    """What the grader prints must not reach the submission, so that goes to standard error."""
    with open(os.dup(1), "wb", buffering=0) as said:
        os.dup2(2, 1)
        try:
            return _own_module().Grader().interact(case, interaction.Interactor(sys.stdin.buffer, said))
        except (interaction.WrongAnswer, OSError) as error:
            return CheckerResult(False, 0, str(error))


def _own_module() -> Any:
    """The problem's module, loaded once all that it may import is in place."""
    for name, contents in MODULES.items():
        module = sys.modules.setdefault(name, ModuleType(name))
        vars(module).update(contents)
        if "." in name:
            parent, _, last = name.rpartition(".")
            setattr(sys.modules[parent], last, module)
    return __import__(OWN_FILE.removesuffix(".py"))
