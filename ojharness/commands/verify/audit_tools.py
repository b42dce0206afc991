"""`verify` on a problem's own code: is the build current, do generators repeat, is junk refused?"""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path
from random import Random

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import JudgeFault
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality, objection_to
from ojharness.judging.problem_types import type_of
from ojharness.judging.scoring import walk
from ojharness.judging.testdata import answer_of, input_of
from ojharness.model import Test, Verdict
from ojharness.problems.formats.native.plan import group_of
from ojharness.session import Session
from ojharness.suites.build.build_history import BuildHistory
from ojharness.suites.build.manifest import NAME, Manifest, read_manifest
from ojharness.suites.build.older_inputs import OlderInputs
from ojharness.suites.build.planned import make_inputs, named, orders_of
from ojharness.suites.inputs.generators import GeneratorCall, default_mix, group_generator
from ojharness.suites.inputs.make_file import make_file
from ojharness.suites.run.suite import has_no_verdict

_JUNK = {
    "an empty file": b"",
    "a line of words": b"this is not the answer\n",
    "random bytes": Random(0).randbytes(500),
}
_TESTS_TRIED = 3
_SEEDS = 4


def audit_build(session: Session, findings: Diagnostics) -> None:
    """The plan, the manifest and the files must all say the same."""
    problem = session.problem
    if problem.kind != "native":
        return
    folder = Path(problem.tests_folder or problem.folders[-1])
    manifest = read_manifest(folder)
    listed = manifest.files
    stale = [
        f"{folder / name} " + (f"differs from {NAME}" if os.path.isfile(folder / name) else "is missing")
        for name, digest in listed.items()
        if not os.path.isfile(folder / name) or Blob.file(folder / name).digest != digest
    ]
    planned = _planned_digests(session, manifest)
    stale += [
        f"{folder / name} "
        + ("is not what its generator makes now" if name in listed else f"is planned, but not in {NAME}")
        for name, digest in planned.items()
        if listed.get(name) != digest
    ]
    stale += [
        f"{folder / name} is no longer planned"
        for name in listed
        if name.endswith(".in") and name not in planned
    ]
    # A build cannot see everything that a function reads.
    advice = "run `judge build`" + (", with --fresh if that changes nothing" if problem.generators else "")
    findings.first_few("error", [f"{message}; {advice}" for message in stale])
    present = set(map(group_of, problem.tests))
    scored = {group.name: group for group in walk(problem.scoring)} if problem.scoring else {}
    for name in (entry.name for entry in problem.plan if not entry.generator and entry.name not in present):
        if name not in scored:
            findings.warning(f"the group {name} has no generator and no stored tests")
        elif not scored[name].needs:
            findings.error(f"the group {name} has points, but no generator, no stored tests and no `needs`")


def _planned_digests(session: Session, manifest: Manifest) -> dict[str, str]:
    """The digest that each planned input should have: as it is made today, or as an older judge listed it."""
    problem, orders = session.problem, orders_of(session.problem)
    with contextlib.closing(BuildHistory(problem, manifest.files, session.options, reuse=True)) as history:
        older = OlderInputs(problem, manifest, orders, history.plans_seen(manifest.files))
    digests: list[list[str]] = [[] for _ in orders]

    def make(wanted: list[int]) -> None:
        for at, data in make_inputs(session, [orders[at] for at in wanted], set()):
            digests[wanted[at]].append(Blob.of(data).digest)

    make([at for at, order in enumerate(orders) if not older.may_keep(order)])
    kept = older.kept(session, digests)
    make([at for at, order in enumerate(orders) if older.may_keep(order) and (at, 0) not in kept])
    for (at, index), file in kept.items():
        digests[at][index : index + 1] = [older.listed_digest(file)]
    if older.kept_groups:
        session.note(
            f"another version of the generator drew the inputs of {', '.join(older.kept_groups)}, so they "
            "were checked by their hashes; `judge build --fresh` draws them again"
        )
    return {f"{name}.in": digest for name, digest in named(orders, digests).items()}


def audit_generators(session: Session, findings: Diagnostics) -> None:
    problem = session.problem
    calls = [group_generator(problem, entry) for entry in problem.plan if entry.generator]
    if problem.generators and any(call.is_function for call in calls):
        calls += default_mix(problem)
    # One set of arguments stands for each generator; the contract's own is deterministic by construction.
    by_name = {call.name: call for call in reversed(calls) if call.program or call.is_function}
    for call in by_name.values():
        session.report("checking generators", detail=call.name)
        with findings.catching():
            seeds = [
                call.seed_for("audit", turn)
                for turn in range(_SEEDS if call.is_seeded and not call.finite else 1)
            ]
            *digests, again = session.pool.map(_digest_of, ((call, seed) for seed in [*seeds, seeds[0]]))
            if again != digests[0]:
                findings.error(
                    f"{call.title} is not deterministic: "
                    f"{'one seed' if call.is_seeded else 'the same arguments'} gave two different inputs"
                )
            elif len(digests) > len(set(digests)) == 1:
                findings.warning(
                    f"the generator {call.name} ignores its seed: {_SEEDS} seeds gave the same input"
                )


def audit_validators(session: Session, findings: Diagnostics) -> None:
    problem = session.problem
    if problem.validators:
        legality = Legality.of_tests(problem, problem.tests[:1])
        validators_alone = replace(legality, contract=None)
        for name, junk in _JUNK.items():
            if session.pool.call(objection_to, validators_alone, junk) is None:
                findings.warning(f"the validator accepts {name} as an input")


def audit_checker(session: Session, tests: Sequence[Test], findings: Diagnostics) -> None:
    judged = [test for test in tests if not has_no_verdict(session.problem, test)]
    chosen = judged[:: max(1, len(judged) // _TESTS_TRIED)][:_TESTS_TRIED]
    role = type_of(session.problem).judged_by
    for name, junk in _JUNK.items():
        with findings.catching():
            verdicts = list(session.pool.map(_judge_junk, ((test, name, junk) for test in chosen)))
            accepted = [
                test.name for test, verdict in zip(chosen, verdicts, strict=True) if verdict == Verdict.AC
            ]
            # Printing nothing is sometimes right.
            if accepted and (junk or len(accepted) == len(chosen)):
                findings.first_few(
                    "error" if junk else "warning",
                    [f"the {role} accepts {name} as the output for {accepted[0]}"],
                )


def _digest_of(context: WorkerContext, call: GeneratorCall, seed: int) -> str:
    file = make_file(context, call, seed, 0)
    return Blob.of(file.data if file else b"").digest


def _judge_junk(context: WorkerContext, test: Test, name: str, junk: bytes) -> Verdict:
    problem = context.problem
    data, answer = input_of(problem, test), answer_of(problem, test)
    try:
        return type_of(problem).rule_on_text(context, test, data, answer, junk).verdict
    except JudgeFault as fault:
        raise JudgeFault(f"given {name} as the output, {fault}") from None
