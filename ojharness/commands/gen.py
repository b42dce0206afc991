"""`gen`: one input, or a folder of inputs with their answers."""

from collections.abc import Mapping
from pathlib import Path

from ojharness.base.atomic_files import AtomicFiles
from ojharness.base.blobs import Blob, PathName
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import decode
from ojharness.errors import JudgeFault, UsageError
from ojharness.judging.cases import count_cases
from ojharness.judging.legality import Legality
from ojharness.judging.testdata import blank_test
from ojharness.model import CaseCount, Problem
from ojharness.options import Options, require_within, with_limits
from ojharness.problems.formats.native.generate_list import MAX_FILES
from ojharness.results import FilesWritten, Generated
from ojharness.session import Session
from ojharness.suites.build.make_test import make_test, numbered
from ojharness.suites.inputs.generators import (
    WHAT_TO_SUPPLY,
    GeneratorCall,
    find_generator,
    inferred_generator,
    needs_inference,
    new_seed,
)
from ojharness.suites.run.submissions import load_program, reference_of

_PARENTS, _LARGEST_PARENT = 20, 100_000


def generate(
    problem: Problem,
    generator: str | None,
    args: Mapping[str, object],
    options: Options,
    seed: int | None,
    cases: CaseCount | None,
    *,
    lossless: bool = False,
) -> Generated:
    """With `lossless`, bytes that are not UTF-8 become surrogates, which can be written out as they were."""
    require_within("--cases", None if cases == "max" else cases)
    given, seed = _given(problem, generator, args, cases), new_seed() if seed is None else seed
    runs_programs = bool(problem.validators or (given.program if given else problem.reference))
    draws = given is None or given.is_blind
    with Session(problem, options, units=1, generates=draws, runs_programs=runs_programs) as session:
        call, parents = (given, []) if given else _inferred(session, args, cases)
        pair = session.pool.call(make_test, call, call.seed_for(seed, 0), 0, None, parents)
    if pair is None:
        raise JudgeFault(f"the generator {call.name} made nothing")
    contract = call.legality.contract
    count = count_cases(contract, pair[0]) if contract and contract.multi_case else 1
    text = pair[0].decode(errors="surrogateescape") if lossless else decode(pair[0])
    return Generated(
        problem=problem.id,
        generator=call.name,
        seed=seed,
        input=text,
        cases=count,
        notes=[] if given else session.notes,
    )


def generate_files(
    problem: Problem,
    generator: str | None,
    args: Mapping[str, object],
    options: Options,
    *,
    folder: Path,
    files: int,
    seed: int | None,
    cases: CaseCount | None,
    against: PathName | None = None,
) -> FilesWritten:
    require_within("--files", files, MAX_FILES)
    require_within("--cases", None if cases == "max" else cases)
    given, seed = _given(problem, generator, args, cases), new_seed() if seed is None else seed
    reference = load_program(problem, against, None, Diagnostics()) if against else reference_of(problem)
    runs_programs = bool((given and given.program) or problem.validators or reference)
    with (
        Session(
            with_limits(problem, options), options, units=files, generates=True, runs_programs=runs_programs
        ) as session,
        AtomicFiles(folder) as atomic,
    ):
        call, parents = (given, []) if given else _inferred(session, args, cases)
        jobs = ((call, call.seed_for(seed, index), index, reference, parents) for index in range(files))
        inputs = set()
        for index, pair in enumerate(session.pool.map(make_test, jobs)):
            session.report("generating", index, files)
            if pair is None:
                session.note(f"{call.name} is finite, and ended after {index} files")
                break
            inputs.add(atomic.add_test(numbered(index, files), *pair))
        if files > 1 and len(inputs) == 1 and not call.finite:
            session.note(f"every seed gave the same input: does {call.name} ignore its seed?")
        if reference is None:
            session.note(
                "there is no reference, so there are no answers; --against names a program to make them"
            )
        for name in atomic.differing():
            raise UsageError(
                f"{folder / name} exists and differs; nothing was written. Remove it, or choose another --out"
            )
        written = atomic.commit()
        return FilesWritten(
            problem=problem.id,
            folder=str(folder),
            written=written,
            unchanged=len(atomic.digests) - len(written),
            isolation=session.isolation,
            seed=seed,
            notes=session.notes,
        )


def _given(
    problem: Problem, generator: str | None, args: Mapping[str, object], cases: CaseCount | None
) -> GeneratorCall | None:
    """None if a contract has to be inferred first."""
    if needs_inference(problem, generator):
        if problem.tests:
            return None
        if problem.prose and problem.test_faults:
            raise UsageError(problem.test_faults[0])
    return find_generator(problem, generator, args, cases)


def _inferred(
    session: Session, args: Mapping[str, object], cases: CaseCount | None
) -> tuple[GeneratorCall, list[Blob]]:
    """With the tests to make changed copies of, should no draw pass the validator."""
    from ojharness.suites.inputs.inference import Inference

    problem = session.problem
    inference, reference = Inference(session, Legality.of_any_group(problem)), reference_of(problem)
    legality = inference.conclude((reference, blank_test(problem)) if reference else None, args)
    if inference.obstacle:
        raise UsageError(
            f"{problem.id} has no way to make inputs, since {inference.obstacle}: {WHAT_TO_SUPPLY}"
        )
    vouched = {
        "validator": "its validator accepts the input",
        "statement": "the input keeps the stated constraints",
    }.get(legality.voucher, "that the input is legal is a guess")
    session.note(f"{problem.id} has no contract, so one was inferred; {vouched}")
    session.note(*(f"it is legal if {one}" for one in legality.assumptions))
    session.note(*(f"this constraint was not understood: {quote}" for quote in legality.unread))
    parents = [one.blob for one in inference.smallest(_PARENTS) if one.size <= _LARGEST_PARENT]
    return inferred_generator(legality, args, cases), [] if args or cases else parents
