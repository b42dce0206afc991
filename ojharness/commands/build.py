"""`build`: the tests that a spec plans."""

from ojharness.errors import UsageError
from ojharness.model import Problem
from ojharness.options import Options
from ojharness.results import FilesWritten
from ojharness.suites.build.build_suite import NothingToBuild, build_suite


def build(
    problem: Problem, options: Options, *, fresh: bool = False, may_have_no_plan: bool = False
) -> FilesWritten:
    """In a contest, a problem whose tests are all stored is no fault."""
    if problem.is_package:  # Loading it has built whatever it lacked.
        if problem.test_faults:
            raise UsageError("\n".join(problem.test_faults))
        note = f"the tests of {problem.id} are ready; any that it does not store are in the cache"
        notes = [*problem.notes, note]
        return FilesWritten(problem=problem.id, folder=problem.folders[0], written=[], notes=notes)
    try:
        if problem.kind != "native":
            raise NothingToBuild(f"{problem.id} has no test plan: `build` needs a spec with a `tests` block")
        if problem.tests_folder is None:
            raise UsageError(
                f"{problem.id} is not in this workspace, "
                "and nothing is written in an installed package or a zip"
            )
        return build_suite(problem, options, fresh=fresh)
    except NothingToBuild:
        if not (may_have_no_plan and problem.tests):
            raise
        return FilesWritten(problem=problem.id, folder=problem.tests_folder or "", written=[])
