"""`gen`: one input, or a folder of inputs with their answers."""

import os
from collections.abc import Mapping
from pathlib import Path

from ojharness.blobs import Blob
from ojharness.checking.bench import Bench
from ojharness.checking.cases import cases_in
from ojharness.checking.oracle import Oracle, OracleFailed
from ojharness.errors import JudgeFault, UsageError
from ojharness.formats.plan import MAX_FILES
from ojharness.model import Problem, Source, Test
from ojharness.results import FilesWritten, Generated
from ojharness.text import decode
from ojharness.workflows.entrants import PathName, load_program, reference_of
from ojharness.workflows.making import IllegalInput, make_file, require_legal
from ojharness.workflows.recipes import Recipe, find_recipe
from ojharness.workflows.session import Options, Session, require_within, with_limits
from ojharness.workflows.staging import Staging, keep_evidence

Pair = tuple[bytes, bytes | None]  # An input and its answer.


def new_seed() -> int:
    return int.from_bytes(os.urandom(4)) % 1_000_000


def generate(
    problem: Problem,
    generator: str | None,
    args: Mapping[str, object],
    options: Options,
    seed: int | None,
    cases: int | None,
) -> Generated:
    require_within("--cases", cases)
    recipe, seed = find_recipe(problem, generator, args, cases), new_seed() if seed is None else seed
    runs_programs = bool(recipe.program or problem.validators)
    with Session(problem, options, units=1, generates=True, runs_programs=runs_programs) as session:
        pair = session.pool.call(make_test, recipe, recipe.seed_for(seed, 0), 0, None)
    if pair is None:
        raise JudgeFault(f"the generator {recipe.name} made nothing")
    count = len(cases_in(problem, pair[0])) if problem.input and problem.input.multi_case else 1
    return Generated(problem=problem.id, generator=recipe.name, seed=seed, input=decode(pair[0]), cases=count)


def generate_files(
    problem: Problem,
    generator: str | None,
    args: Mapping[str, object],
    options: Options,
    *,
    folder: Path,
    files: int,
    seed: int | None,
    cases: int | None,
    against: PathName | None = None,
) -> FilesWritten:
    require_within("--files", files, MAX_FILES)
    require_within("--cases", cases)
    recipe, seed = find_recipe(problem, generator, args, cases), new_seed() if seed is None else seed
    reference = load_program(problem, against, None, []) if against else reference_of(problem)
    runs_programs = bool(recipe.program or problem.validators or reference)
    with (
        Session(
            with_limits(problem, options), options, units=files, generates=True, runs_programs=runs_programs
        ) as session,
        Staging(folder) as staging,
    ):
        jobs = ((recipe, recipe.seed_for(seed, index), index, reference) for index in range(files))
        inputs = set()
        for index, pair in enumerate(session.pool.map(make_test, jobs)):
            session.report("generating", index, files)
            if pair is None:
                session.note(f"{recipe.name} is finite, and ended after {index} files")
                break
            inputs.add(staging.add_test(numbered(index, files), *pair))
        if files > 1 and len(inputs) == 1 and not recipe.finite:
            session.note(f"every seed gave the same input: does {recipe.name} ignore its seed?")
        if reference is None:
            session.note(
                "there is no reference, so there are no answers; --against names a program to make them"
            )
        for name in staging.differing():
            raise UsageError(
                f"{folder / name} exists and differs; nothing was written. Remove it, or choose another --out"
            )
        written = staging.commit()
        return FilesWritten(
            problem=problem.id,
            folder=str(folder),
            written=written,
            unchanged=len(staging.digests) - len(written),
            isolation=session.isolation,
            seed=seed,
            notes=session.notes,
        )


def numbered(index: int, total: int) -> str:
    return f"{index + 1:0{max(2, len(str(total)))}}"


def make_test(bench: Bench, recipe: Recipe, seed: int, index: int, reference: Source | None) -> Pair | None:
    """A validated input, with the reference's answer."""
    made = make_file(bench, recipe, seed, index)
    if made is None:
        return None
    try:
        require_legal(bench, recipe, made.data)
        if reference is None:
            return made.data, None
        return made.data, Oracle(bench, reference).solve(
            Test(recipe.name, Blob.of(made.data)), made.data
        ).read()
    except (OracleFailed, IllegalInput) as fault:
        raise JudgeFault(f"{fault}; the input is kept in {keep_evidence(made.data)}") from None
