"""`build`: the tests that a spec plans."""

from ojharness.errors import UsageError
from ojharness.generation.build_suite import build_suite
from ojharness.model import Problem
from ojharness.results import FilesWritten
from ojharness.session import Options


def build(problem: Problem, options: Options) -> FilesWritten:
    if problem.kind != "native":
        raise UsageError(f"{problem.id} has no test plan: `build` needs a spec with a `tests` block")
    if problem.tests_folder is None:
        raise UsageError(
            f"{problem.id} is not in this workspace, and nothing is written in an installed package or a zip"
        )
    return build_suite(problem, options)
