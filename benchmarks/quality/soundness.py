"""`--check`: whether the problems are what they claim to be."""

import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.quality.judges import THIS_TREE, Judges
from benchmarks.quality.problem_set import ALSO_RIGHT, BenchmarkError, Problem, Program
from benchmarks.quality.searches import objection_to
from benchmarks.quality.staging import Stage, copy_contract, stage

_FAILURES = ("WA", "TLE", "MLE", "OLE", "RTE")
_WITNESS_S = 60


def faults_in(judges: Judges, programs: Sequence[Program]) -> Iterator[str]:
    by_problem: defaultdict[Problem, list[Program]] = defaultdict(list)
    for program in programs:
        by_problem[program.problem].append(program)
    for faults in judges.each(partial(_check, judges, *item) for item in by_problem.items()):
        yield from faults


def _check(judges: Judges, problem: Problem, programs: Sequence[Program]) -> list[str]:
    faults: list[str] = []
    with tempfile.TemporaryDirectory(prefix="quality-", ignore_cleanup_errors=True) as scratch:
        staged = stage(problem, Path(scratch))
        try:
            faults += _faults_on_samples(judges, problem, staged, programs)
            for number, program in enumerate(programs):
                faults += _faults_of_witness(judges, program, staged, programs, Path(scratch, f".{number}"))
        except BenchmarkError as error:
            faults.append(str(error))
    return [f"{problem.name}: {fault}" for fault in faults]


def _faults_on_samples(
    judges: Judges, problem: Problem, staged: Stage, programs: Sequence[Program]
) -> Iterator[str]:
    for sample in sorted(problem.folder.glob("samples/*.in")):
        if objection := objection_to(judges, staged, sample.read_bytes()):
            yield f"samples/{sample.name} is illegal: {objection}"
    paths = [problem.right, *(program.path for program in programs)]
    for path, verdict in _verdicts(judges, problem, staged, staged.truth, paths).items():
        if verdict != "AC":
            yield f"{path} gets {verdict} on the samples"


def _faults_of_witness(
    judges: Judges, program: Program, staged: Stage, programs: Sequence[Program], folder: Path
) -> Iterator[str]:
    """A witness is legal, breaks its program, and breaks no right one."""
    problem = program.problem
    if program.kind == ALSO_RIGHT or (witness := _witness(program)) is None:
        return
    if objection := objection_to(judges, staged, witness):
        yield f"the witness of {program.path} is illegal: {objection}"
        return
    spec = copy_contract(problem, folder)
    spec.write_text(f"{spec.read_text()}\nreference: {problem.right}\n")
    shutil.copy(problem.folder / problem.right, folder)
    (folder / "tests").mkdir()
    (folder / "tests" / "witness.in").write_bytes(witness)
    rights = [problem.right, *(one.path for one in programs if one.kind == ALSO_RIGHT)]
    for path, verdict in _verdicts(judges, problem, staged, spec, [program.path, *rights]).items():
        if verdict not in (_FAILURES if path == program.path else ("AC",)):
            yield f"{path} gets {verdict} on the witness of {program.path}"


def _witness(program: Program) -> bytes | None:
    source = program.problem.folder / program.path
    if source.with_suffix(".in").is_file():
        return source.with_suffix(".in").read_bytes()
    script = program.problem.folder / "witnesses" / f"{source.stem}.py"
    if not script.is_file():
        return None
    try:
        return subprocess.check_output([sys.executable, "-B", script], timeout=_WITNESS_S)
    except subprocess.SubprocessError as error:
        raise BenchmarkError(f"witnesses/{script.name} failed: {error}") from None


def _verdicts(
    judges: Judges, problem: Problem, staged: Stage, spec: Path, paths: Sequence[str]
) -> dict[str, str]:
    reply = judges.call(THIS_TREE, staged.programs, "run", spec, *paths, *problem.flags)
    if "submissions" not in reply.result:
        raise BenchmarkError(f"{', '.join(paths)} cannot be run: {reply.result['error']}")
    return {one["path"]: one["verdict"] for one in reply.result["submissions"]}
