"""A problem's solutions, each in the folder whose demands it meets on the package's judge."""

import re
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Code, Diagnostics
from ojharness.errors import UsageError
from ojharness.model import MIB, Problem, Solution, Source, Verdict
from ojharness.problems.formats.kattis.languages import code_of
from ojharness.problems.formats.kattis.writer_graders import GRADER_LANGUAGES, with_macros
from ojharness.problems.formats.kattis.writer_layout import Folder, legacy_verdict
from ojharness.problems.formats.kattis.writer_sources import LeftOut, packed
from ojharness.problems.formats.kattis.writer_target import PackageFiles, Target, as_yaml, plain_number
from ojharness.problems.formats.solutions import AC, CRASHED, MLE, OLE, RTE, TLE, WA
from ojharness.results import SubmissionResult

RUNTIME_MIB = 256  # Kattis gives the JVM and PyPy no allowance, and neither starts in a few dozen MiB.

_PARTIAL = "partially_accepted"
_FOLDERS: dict[tuple[Verdict | None, ...], str] = {
    (WA,): "wrong_answer",
    (TLE,): "time_limit_exceeded",
    **dict.fromkeys([(RTE,), (MLE,), CRASHED], "run_time_error"),
}
_REQUIRED = {"wrong_answer": "WA", "time_limit_exceeded": "TLE", "run_time_error": "RTE"}
_ALL_VERDICTS = ("AC", "WA", "TLE", "RTE")


class Submissions:
    """Files the solutions of one problem, for one layout of its tests."""

    def __init__(self, problem: Problem, data: Folder, target: Target) -> None:
        self._problem, self._data, self._is_legacy = problem, data, target.is_legacy
        self._partly = {test.name for _, one in data.walk() if one.takes_partial for test in one.tests}

    def must_be_run(self, solution: Solution) -> bool:
        """Whether only its results tell its folder. On Kattis a solution that scores at all is accepted."""
        first = solution.expectations[0]
        if solution.is_meant_to_pass or (AC in first.required and WA not in first.required):
            return False
        if self._is_legacy:
            return self._problem.scoring is not None or first.required not in _FOLDERS
        return bool(self._partly) and AC not in first.required

    def files(self, results: Mapping[str, SubmissionResult], diagnostics: Diagnostics) -> PackageFiles:
        """`results` are by path, for those that must be run and could be."""
        files: PackageFiles = {}
        demands: dict[str, dict[str, object]] = {}
        taken: set[str] = set()
        for solution in self._problem.solutions:
            source = solution.source
            try:
                kind = self._kind(solution, results.get(source.path))
                stem = re.sub(r"[^A-Za-z0-9_]+", "_", Path(source.path).stem)
                while f"{kind}/{stem}".lower() in taken:
                    stem += "_"
                name, own = packed(self._as_submitted(source), f"{kind}/{stem}")
            except LeftOut as cause:
                diagnostics.note(f"left out {source.path}: {cause}", code=Code.PROGRAM_NOT_EXPORTED)
                continue
            taken.add(f"{kind}/{stem}".lower())
            files |= {f"submissions/{path}": data for path, data in own.items()}
            diagnostics.note(*self._losses(solution, kind))
            if not self._is_legacy:
                demands |= _demands(solution, kind, name, list(own))
        if not any(name.startswith("accepted/") for name in taken):
            causes = "".join(f"; {note}" for note in diagnostics.messages(Code.PROGRAM_NOT_EXPORTED))
            raise UsageError(
                f"{self._problem.id} has no right solution, and a Kattis package needs one{causes}"
            )
        return files | ({"submissions/submissions.yaml": as_yaml({**demands})} if demands else {})

    def _as_submitted(self, source: Source) -> Source:
        """Without the grader's files, and with the macros that its judge would have defined."""
        graders = {name: dict(files) for name, files in self._problem.included}
        if graders and code_of(source.language) not in graders.keys() & GRADER_LANGUAGES:
            raise LeftOut(f"the package has no grader in {source.language.name}")
        given = graders.get(code_of(source.language), {}).keys() - {source.main}
        files = tuple(file for file in source.files if file[0] not in given)
        if source.language.family == "c":
            files = tuple((name, Blob.of(with_macros(self._problem, blob.read()))) for name, blob in files)
        return replace(source, files=files)

    def _kind(self, solution: Solution, result: SubmissionResult | None) -> str:
        first = solution.expectations[0]
        if solution.is_meant_to_pass:
            return "accepted"
        if first.required == (MLE,) and self._problem.limits.memory_bytes < RUNTIME_MIB * MIB:
            raise LeftOut("the package has a higher memory limit")
        if self.must_be_run(solution):
            if result is None or result.verdict in (Verdict.CE, Verdict.JE):
                raise LeftOut(f"it gets {result.verdict}" if result else "it cannot be run here")
            if self._is_legacy:
                may_pass = AC in first.required and not first.partial
                return "accepted" if may_pass and result.verdict == AC else self._legacy_kind(result)
            failed = [one for one in result.tests if one.verdict != AC]
            if any(one.score and one.name in self._partly for one in failed):
                return _PARTIAL
        if first.partial:
            return _PARTIAL
        if first.required in _FOLDERS:
            return _FOLDERS[first.required]
        if self._is_legacy:
            raise LeftOut(f"Kattis has no folder for {first.label}")
        return "mixed" if AC in first.required else "rejected"

    def _legacy_kind(self, result: SubmissionResult) -> str:
        verdict = legacy_verdict(self._data, {test.name: test for test in result.tests})
        best = self._problem.scoring and self._problem.scoring.points
        if verdict == AC and (not best or (result.score or 0) >= best):
            raise LeftOut("it is not meant to pass, and Kattis would accept it in full")
        if verdict != AC and (verdict,) not in _FOLDERS:
            raise LeftOut(f"Kattis has no folder for {verdict}")
        return _PARTIAL if verdict == AC else _FOLDERS[verdict,]

    def _losses(self, solution: Solution, kind: str) -> list[str]:
        path, first, losses = solution.source.path, solution.expectations[0], []
        if kind == _PARTIAL and AC not in first.required:
            losses.append(f"{path} is filed under {_PARTIAL}, since Kattis accepts a solution that scores")
        if self._is_legacy and any(one.score and not one.tests for one in solution.expectations):
            losses.append(f"a legacy package cannot state the score that is expected of {path}")
        if any(one.tests for one in solution.expectations):
            losses.append(f"what is expected of {path} on single groups is not exported")
        if first.required == (TLE,) and solution.source.language.id == "python":
            losses.append(f"Kattis runs Python under PyPy, where {path} may no longer be too slow")
        return losses


def _demands(solution: Solution, kind: str, name: str, paths: list[str]) -> dict[str, dict[str, object]]:
    """The entries of submissions.yaml."""
    first = solution.expectations[0]
    own: dict[str, object] = {}
    if kind == "mixed":
        own["permitted"] = [word for word in _ALL_VERDICTS if word in _words(first.permitted)]
    if score := next((one.score for one in solution.expectations if one.score and not one.tests), None):
        own["score"] = plain_number(score[0]) if score[0] == score[1] else list(map(plain_number, score))
    if f"{name}/main.py" in paths:
        own["entrypoint"] = "main.py"
    # Our folders speak of the first failure alone, and the format's of every test.
    of_folder: dict[str, object] = {"permitted": list(_ALL_VERDICTS)}
    of_folder |= {"required": [_REQUIRED[kind]]} if kind in _REQUIRED else {}
    return ({kind: of_folder} if kind in (*_REQUIRED, _PARTIAL) else {}) | ({name: own} if own else {})


def _words(verdicts: tuple[Verdict, ...]) -> set[str]:
    return {"RTE" if verdict in (MLE, OLE) else str(verdict) for verdict in verdicts}
