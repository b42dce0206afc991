"""The inputs of a comparison where they are not a problem's tests: generated ones, or bare files."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.atomic_files import keep_input
from ojharness.base.blobs import Blob
from ojharness.base.boundary import reading_tests_in, require_inside
from ojharness.base.text import count_of, natural_key
from ojharness.errors import JudgeFault, UsageError
from ojharness.judging.testdata import blank_test
from ojharness.model import Problem, Solution, Test
from ojharness.results import Scoreboard
from ojharness.search.sources.draws import Draws, drawn_files
from ojharness.search.stored_answers import needs_stored_answers, why_only_stored_tests
from ojharness.search.tally import Budget
from ojharness.session import Session
from ojharness.suites.build.make_test import make_test, numbered
from ojharness.suites.inputs.generators import GeneratorCall, default_mix
from ojharness.suites.run.submissions import reference_of
from ojharness.suites.run.suite import keep

FILES = 40  # How many are generated, unless the user says.
_INPUT_FOLDERS = ("in", "input", "inputs")
_NUMBERED_FILE = r"(?i)[\w-]*\d(\.txt|\.dat)?"


def require_new_inputs(session: Session, solutions: Sequence[Solution]) -> None:
    """Refuses to generate where a right program would fail for the lack of an answer file."""
    reference = reference_of(session.problem)
    programs = [reference] if reference else [one.source for one in solutions]
    if all(needs_stored_answers(session, program) for program in programs):
        raise UsageError(f"{why_only_stored_tests(session.problem)}; compare on the stored tests")


def small_tests(session: Session, seed: int) -> list[Test]:
    """Small inputs from all of the problem's generators, on which a disagreement is easy to read."""
    draws, tests = Draws(default_mix(session.problem), seed), list[Test]()
    for made in drawn_files(session, draws, Budget(files=FILES)):
        if made.evidence:
            raise JudgeFault(made.evidence.message)
        name = f"generated/{numbered(len(tests), FILES)}"
        tests.append(Test(name, keep(made.data, name)))
    if not tests:
        raise UsageError(
            f"{session.problem.id} has no tests, and every input that was drawn for it was refused"
        )
    session.note(f"{session.problem.id} has no tests, so {len(tests)} small ones were generated")
    return tests


def generated_tests(session: Session, call: GeneratorCall, files: int, seed: int) -> list[Test]:
    """The inputs that `gen` makes from this seed, less any repeats, which would count as more evidence."""
    jobs = ((call, call.seed_for(seed, index), index, None) for index in range(files))
    model = replace(blank_test(session.problem), score_file="optional", is_sample=False)
    tests: dict[str, Test] = {}
    made = 0
    for index, pair in enumerate(session.pool.map(make_test, jobs)):
        session.report("generating", index, files)
        if pair is None:
            break
        made, name = made + 1, f"generated/{numbered(index, files)}"
        blob = keep(pair[0], name)
        tests.setdefault(blob.digest, replace(model, name=name, input=blob))
    if not tests:
        raise JudgeFault(f"{call.title} made nothing")
    session.note(f"{call.title} made {count_of(made, 'input')} from --seed {seed}")
    if repeats := made - len(tests):
        doubt = "; it must take its seed from its first argument" if len(tests) == 1 and call.program else ""
        session.note(f"left out {count_of(repeats, 'repeat')} of an earlier input{doubt}")
    return list(tests.values())


def with_bare_inputs(problem: Problem) -> Problem:
    """A plain folder without tests, with its numbered files as inputs: `0000.txt` or `in/0000.txt`."""
    if problem.kind != "folder" or problem.tests or problem.test_faults or not problem.folders:
        return problem
    root = Path(problem.folders[0])
    folder = next((root / name for name in _INPUT_FOLDERS if (root / name).is_dir()), root)
    paths = [path for path in folder.iterdir() if re.fullmatch(_NUMBERED_FILE, path.name) and path.is_file()]
    tests = []
    with reading_tests_in(root):
        for path in sorted(paths, key=lambda path: natural_key(path.name)):
            if path.suffix or not os.access(path, os.X_OK):  # `v2` may be a compiled program.
                require_inside(path)
                tests.append(Test(path.name, Blob(os.path.relpath(path), str(path))))
    # Loading has warned that each of them is skipped.
    taken = [f"{folder.name}/{test.name}:" for test in tests]
    others = [one for one in problem.diagnostics if not any(name in one.message for name in taken)]
    return replace(problem, tests=tuple(tests), diagnostics=tuple(others))


def with_input_files(board: Scoreboard, tests: Sequence[Test], *, are_stored: bool) -> Scoreboard:
    """Names a file for each input on which programs differ most. One that has none is kept in the cache."""
    inputs = {test.name: test.input for test in tests}
    gaps = []
    for gap in board.gaps:
        blob = inputs[gap.test]
        is_file = are_stored and os.path.isfile(blob.name)
        gaps.append(replace(gap, file=blob.name if is_file else keep_input(blob.read())))
    return replace(board, gaps=gaps)
