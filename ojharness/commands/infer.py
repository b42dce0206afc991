"""`infer`: a spec whose contract is inferred from a problem's stored inputs."""

import os
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import PathName
from ojharness.base.text import count_of, printable
from ojharness.errors import UsageError, describe_os_error
from ojharness.inference.draft import Draft
from ojharness.inference.facts import Source
from ojharness.inference.inference import THOROUGH
from ojharness.inference.spec_text import guessed_parts, spec_text
from ojharness.judging.legality import Legality
from ojharness.judging.testdata import blank_test
from ojharness.model import Problem
from ojharness.options import Options, with_limits
from ojharness.results import InferResult
from ojharness.session import Session
from ojharness.suites.inputs.inference import Inference
from ojharness.suites.run.submissions import reference_of

_PROBING_S = 20.0


def infer(problem: Problem, options: Options, out: PathName | None = None) -> InferResult:
    if out is not None and os.path.lexists(out):
        raise UsageError(f"{out} exists, and infer never overwrites a file; choose another --out")
    if problem.test_faults:
        raise UsageError(problem.test_faults[0])
    if not problem.tests:
        raise UsageError(f"{problem.id} has no tests to infer a contract from; one or two samples will do")
    problem = with_limits(replace(problem, input=None, check=None), options)
    reference = reference_of(problem)
    with Session(problem, options, units=1, runs_programs=bool(problem.validators or reference)) as session:
        inference = Inference(session, Legality.of_any_group(problem), budget=THOROUGH)
        legality = inference.conclude((reference, blank_test(problem)) if reference else None, {}, _PROBING_S)
    if inference.draft is None:
        raise UsageError(
            f"no contract could be inferred for {problem.id}: {inference.obstacle}; "
            "remove any file that is not an input, or write the contract's `lines` yourself"
        )
    spec = _heading(inference, inference.draft) + spec_text(inference.draft)
    if out is not None:
        _write_new(Path(out), spec)
    written = None if out is None else os.fspath(out)
    return InferResult(
        problem=problem.id,
        spec=spec,
        files=inference.files,
        written=written,
        unread=list(legality.unread),
        notes=session.notes,
    )


def _heading(inference: Inference, draft: Draft) -> str:
    """Comments that say what the spec was inferred from, and what is left for the user to add."""
    statement, legality = inference.documents.statement, inference.legality
    texts = {
        Source.STATEMENT: Path(statement.name).name if statement else "",
        Source.VALIDATOR: "the validator's source",
        Source.CONSTRAINTS: "--constraints",
    }
    used = [text for source, text in texts.items() if source in draft.sources]
    origin = " and ".join([*used, count_of(inference.files, "input")])
    checked = ", and tried against the validator" * bool(legality.validators)
    advice = " Check each guess against the statement." * any(guessed_parts(draft))
    lines = [f"Inferred from {origin}{checked}.{advice}", *(f"Unread: {quote}" for quote in legality.unread)]
    return "".join(f"# {printable(' '.join(line.split()))}\n" for line in lines)


def _write_new(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise UsageError(f"{path}: cannot write it: {describe_os_error(error)}") from None
