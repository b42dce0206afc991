"""Running `judge stress` for each program, way and seed, and saying how each search ended."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from functools import cache, partial
from pathlib import Path

from benchmarks.quality import records
from benchmarks.quality.judges import THIS_TREE, Judges, Reply
from benchmarks.quality.problem_set import BenchmarkError, Program
from benchmarks.quality.records import Outcome, Record, Result, Search, Settings
from benchmarks.quality.staging import Stage, stage

Plan = dict[Search, Program]

_EXCERPT_BYTES = 200
_PROGRESS_S = 10.0


def plan_searches(programs: Sequence[Program], ways: Iterable[str], seeds: int) -> Plan:
    """One seed after another, so that a run that is cut short has whole seeds."""
    return {
        Search(program.name, program.kind, way, seed, program.problem.digest): program
        for seed in range(1, seeds + 1)
        for way in ways
        for program in programs
    }


def measure(judges: Judges, tree: Path, settings: Settings, plan: Plan, file: Path | None) -> Result:
    """The planned searches' records. Those in the file are reused, and each new one is added to it."""
    whole = Result(str(tree), settings, _up_to_date(records.resume(file, settings), plan) if file else [])
    done = {record.search for record in whole.records}
    waiting = {search: program for search, program in plan.items() if search not in done}
    with tempfile.TemporaryDirectory(prefix="quality-", ignore_cleanup_errors=True) as scratch:
        problems = {program.problem for program in waiting.values()}
        stages = {problem: stage(problem, Path(scratch)) for problem in problems}
        jobs = [
            partial(_run, judges, tree, settings, search, program, stages[program.problem])
            for search, program in waiting.items()
        ]
        shown = time.monotonic()
        for count, record in enumerate(judges.each(jobs), 1):
            whole.records.append(record)
            if file:
                records.save(whole, file)
            if time.monotonic() - shown > _PROGRESS_S:
                print(f"{tree}: {count} of {len(jobs)} searches", file=sys.stderr, flush=True)
                shown = time.monotonic()
    return Result(str(tree), settings, [record for record in whole.records if record.search in plan])


def _up_to_date(saved: Sequence[Record], plan: Plan) -> list[Record]:
    """Leaves out the records of problems that have been edited since."""
    digests = {program.problem.name: program.problem.digest for program in plan.values()}
    kept = []
    for record in saved:
        problem = record.search.program.partition("/")[0]
        if problem not in digests or digests[problem] == record.search.problem_digest:
            kept.append(record)
    return kept


@cache
def _fresh_start(tree: Path) -> list[str]:
    """The flag that keeps a search from trying what another has found, for a checkout that would."""
    command = [sys.executable, str(tree / "judge.py"), "stress", "--help"]
    usage = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return ["--fresh"] if "--fresh" in usage else []


def _run(
    judges: Judges, tree: Path, settings: Settings, search: Search, program: Program, staged: Stage
) -> Record:
    words = ["stress", staged.ways[search.way], program.path, "--against", program.problem.right]
    budget = ["--seed", search.seed, "--files", settings.files, "--shrink-time", settings.shrink_s]
    started = time.monotonic()
    reply = judges.call(tree, staged.programs, *words, *budget, *_fresh_start(tree), *program.problem.flags)
    record = partial(Record, search, seconds=round(time.monotonic() - started, 3))
    result, found = reply.result, reply.result.get("counterexample")
    if failure := failure_of(reply):
        return record(failure, message=result.get("error") or result.get("message", ""))
    files = result["files"] + result["replayed"]
    if not found:
        return record(Outcome.NOTHING, files=files)
    data = Path(result["kept"]).read_bytes() if result["kept"] else found["input"].encode()
    objection = objection_to(judges, staged, data)
    return record(
        Outcome.LEGAL if objection is None else Outcome.ILLEGAL,
        files=files,
        size=len(data),
        verdict=found["verdict"],
        minimal=result["minimal"],
        excerpt=data[:_EXCERPT_BYTES].decode(errors="replace"),
        message=objection or "",
        assumes=tuple(result.get("assumes", ())),
    )


def failure_of(reply: Reply) -> Outcome | None:
    """How a search failed, or None if it says something about the program."""
    if reply.code is None:
        return Outcome.HUNG
    if reply.code == 2:
        return Outcome.REFUSED
    verdict = (reply.result.get("counterexample") or {}).get("verdict")
    if reply.code not in (0, 1) or "error" in reply.result or verdict in ("CE", "JE"):
        return Outcome.ERROR
    return None


def objection_to(judges: Judges, staged: Stage, data: bytes) -> str | None:
    """Why an input is illegal, or None. This checkout is asked, whichever one is measured."""
    with tempfile.NamedTemporaryFile(suffix=".in") as file:
        file.write(data)
        file.flush()
        reply = judges.call(THIS_TREE, staged.programs, "validate", staged.truth, file.name)
    if reply.code not in (0, 1) or "error" in reply.result:
        reason = reply.result.get("error", "it did not end")
        raise BenchmarkError(f"the truth.yaml of {staged.programs.parent.name} cannot be used: {reason}")
    finding = reply.result["files"][0]
    return None if finding["ok"] else str(finding["message"])
