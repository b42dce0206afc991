"""Which right solution is mutated, and its mutants as programs."""

import difflib
import os

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.errors import UsageError
from ojharness.execution.builds import CompileError, build, prepared
from ojharness.execution.precompiled import most_precompiled_bytes, store
from ojharness.execution.precompiled.background import make
from ojharness.execution.precompiled.kinds import precompilation_for
from ojharness.judging.context import WorkerContext
from ojharness.model import Problem, Source
from ojharness.session import Session

MOST_COMPILED = 300

_FAMILIES = ("python", "c")


def subject_of(problem: Problem) -> Source:
    """The reference if it can be mutated. A package has none of its own choosing, and Python is quicker."""
    right = [one.source for one in problem.solutions if one.is_meant_to_pass]
    by_family = [source for family in _FAMILIES for source in right if source.language.family == family]
    if problem.kind != "kattis" and problem.reference in by_family:
        assert problem.reference
        return problem.reference
    if not by_family:
        raise UsageError(f"--mutants needs a right solution in Python, C or C++, and {problem.id} has none")
    return by_family[0]


def mutants_of(session: Session, subject: Source) -> list[Source]:
    if subject.language.family == "c":
        return _compiled_mutants(session, subject)
    from ojharness.commands.verify.python_mutation import mutate

    try:
        texts = mutate(_text_of(subject))
    except SyntaxError as error:
        raise UsageError(f"{subject.path}:{error.lineno}: {error.msg}") from None
    # Their syntax is known to be right, so the compile step has nothing to say.
    plain = replace(subject, language=replace(subject.language, compile=()))
    return [_with_text(plain, text) for text in texts]


def diff_of(subject: Source, mutant: Source) -> str:
    texts = (_text_of(source).splitlines() for source in (subject, mutant))
    return (
        "\n".join(difflib.unified_diff(next(texts), next(texts), subject.path, "mutant", n=1, lineterm=""))
        + "\n"
    )


def _compiled_mutants(session: Session, subject: Source) -> list[Source]:
    """Less those that do not compile, and those that compile to the same code as another."""
    from ojharness.commands.verify.c_mutation import mutate

    texts = mutate(_text_of(subject))
    if (count := len(texts)) > MOST_COMPILED:
        session.note(
            f"{subject.path} has {count:,} mutants; {MOST_COMPILED} were tried, spread evenly over it"
        )
        texts = [texts[at * count // MOST_COMPILED] for at in range(MOST_COMPILED)]
    session.report("compiling", detail=subject.path)
    seen = {None, session.pool.call(_precompile_headers, subject)}
    mutants = [_with_text(subject, text) for text in texts]
    kept = []
    for done, code in enumerate(session.pool.map(_code_of, ((mutant,) for mutant in mutants))):
        session.report("compiling mutants", done, len(mutants))
        kept += [] if code in seen else [mutants[done]]
        seen.add(code)
    return kept


def _precompile_headers(context: WorkerContext, source: Source) -> str | None:
    """Now, and not after the command as usual, since every mutant begins with the same ones."""
    unconfined = context.sandbox.level == "none"
    built, toolchain, _ = prepared(source, unconfined=unconfined)
    if most_precompiled_bytes() and (wanted := precompilation_for(built, toolchain)):
        key = store.key_of(wanted, toolchain, unconfined=unconfined)
        if not store.find(wanted, key):
            make(wanted, key, toolchain, context.sandbox)
    return _code_of(context, _with_text(source, _text_of(source)))


def _code_of(context: WorkerContext, source: Source) -> str | None:
    try:
        return Blob.file(*build(source, context.sandbox).expand(["{binary}"], 0)).digest
    except CompileError:
        return None


def _text_of(source: Source) -> str:
    return dict(source.files)[source.main].read().decode(errors="replace")


def _with_text(source: Source, text: str) -> Source:
    files = tuple(
        (name, Blob.of(text.encode(), name) if name == source.main else blob) for name, blob in source.files
    )
    return replace(source, path="mutant" + os.path.splitext(source.main)[1], files=files)
