"""`verify` on a problem's own code: is the build current, do generators repeat, is junk refused?"""

import contextlib
import os
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Diagnostics
from ojharness.commands.verify.audit_checker import JUNK
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality, objection_to
from ojharness.judging.scoring import walk
from ojharness.problems.formats.native.plan import group_of
from ojharness.session import Session
from ojharness.suites.build.build_history import BuildHistory
from ojharness.suites.build.manifest import NAME, Manifest, read_manifest
from ojharness.suites.build.older_inputs import OlderInputs
from ojharness.suites.build.planned import make_inputs, named, orders_of
from ojharness.suites.inputs.generators import GeneratorCall, default_mix, group_generator
from ojharness.suites.inputs.make_file import make_file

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


def audit_junk_inputs(session: Session, findings: Diagnostics) -> None:
    problem = session.problem
    validators_alone = replace(Legality.of_tests(problem, problem.tests[:1]), contract=None)
    for name, junk in JUNK.items():
        if session.pool.call(objection_to, validators_alone, junk) is None:
            findings.warning(f"the validator accepts {name} as an input")


def _digest_of(context: WorkerContext, call: GeneratorCall, seed: int) -> str:
    file = make_file(context, call, seed, 0)
    return Blob.of(file.data if file else b"").digest
