"""Which right solution is mutated, its mutants as programs, and those of them that the tests accept."""

import difflib
import os
from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import JudgeFault, UsageError
from ojharness.execution.builds import CompileError, build, prepared
from ojharness.execution.precompiled import most_precompiled_bytes, store
from ojharness.execution.precompiled.background import make
from ojharness.execution.precompiled.kinds import precompilation_for
from ojharness.judging.context import WorkerContext
from ojharness.judging.judged_program import JudgedProgram
from ojharness.judging.testdata import answer_of, input_of
from ojharness.model import Problem, Source, Test, Verdict
from ojharness.session import Session
from ojharness.suites.run.submissions import adapt

MOST_COMPILED = 300

_FAMILIES = ("python", "c")


class Mutation(Struct, frozen=True):
    """A right solution and its mutants."""

    subject: Source
    mutants: list[Source]
    accepted: list[Source]  # Those that pass every test.

    def diff_of(self, mutant: Source) -> str:
        before, after = (_text_of(source).splitlines() for source in (self.subject, mutant))
        return (
            "\n".join(difflib.unified_diff(before, after, self.subject.path, "mutant", n=1, lineterm=""))
            + "\n"
        )


def mutate_reference(session: Session, tests: Sequence[Test]) -> Mutation | None:
    """Make the mutants, and run them on the tests. None if the right solution itself fails those."""
    subject = adapt(session.problem, _subject_of(session.problem), Diagnostics(), keep_language=True)
    # An advisory test rejects nobody. Most mutants fail a small one, and soon.
    binding = sorted((test for test in tests if not test.advisory), key=lambda test: test.input.size)
    if not session.pool.call(_passes, subject, binding):
        return None
    mutants, accepted = _mutants_of(session, subject), []
    for index, passes in enumerate(session.pool.map(_passes, ((mutant, binding) for mutant in mutants))):
        session.report("running mutants", index, len(mutants))
        accepted += [mutants[index]] if passes else []
    return Mutation(subject, mutants, accepted)


def _passes(context: WorkerContext, source: Source, tests: Sequence[Test]) -> bool:
    problem = context.problem
    for limits, alike in groupby(tests, lambda test: test.limits):
        program = JudgedProgram(context.warm().under_limits(limits), source)
        for test in alike:
            ruling = program.judge(test, input_of(problem, test), answer_of(problem, test)).ruling
            if ruling.verdict == Verdict.JE:
                raise JudgeFault(f"on {test.name}, with a mutant's output: {ruling.message}")
            if ruling.verdict != Verdict.AC:
                return False
    return True


def _subject_of(problem: Problem) -> Source:
    """The reference if it can be mutated. A package has none of its own choosing, and Python is quicker."""
    right = [one.source for one in problem.solutions if one.is_meant_to_pass]
    by_family = [source for family in _FAMILIES for source in right if source.language.family == family]
    if problem.kind != "kattis" and problem.reference in by_family:
        assert problem.reference
        return problem.reference
    if not by_family:
        raise UsageError(f"--mutants needs a right solution in Python, C or C++, and {problem.id} has none")
    return by_family[0]


def _mutants_of(session: Session, subject: Source) -> list[Source]:
    if subject.language.family == "c":
        return _compiled_mutants(session, subject)
    from ojharness.suites.mutants.python_mutation import mutate

    try:
        texts = mutate(_text_of(subject))
    except SyntaxError as error:
        raise UsageError(f"{subject.path}:{error.lineno}: {error.msg}") from None
    # Their syntax is known to be right, so the compile step has nothing to say.
    plain = replace(subject, language=replace(subject.language, compile=()))
    return [_with_text(plain, text) for text in texts]


def _compiled_mutants(session: Session, subject: Source) -> list[Source]:
    """Less those that do not compile, and those that compile to the same code as another."""
    from ojharness.suites.mutants.c_mutation import mutate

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
    return dict(source.files)[source.own_main].read().decode(errors="replace")


def _with_text(source: Source, text: str) -> Source:
    files = tuple(
        (name, Blob.of(text.encode(), name) if name == source.own_main else blob)
        for name, blob in source.files
    )
    return replace(source, path="mutant" + os.path.splitext(source.main)[1], files=files)
