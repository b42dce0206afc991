"""Tests that a package leaves to be made from its own script."""

from ojharness.model import Problem
from ojharness.options import Options


def with_scripted_tests(problem: Problem, options: Options, *, only_samples: bool = False) -> Problem:
    """The problem with every input and answer in place, from the cache or built now.

    If one cannot be built, it has no tests, and `test_faults` says why. With `only_samples` the other tests
    stay as they are, and a fault is only a note.
    """
    if problem.script is None:
        return problem
    from ojharness.suites.build.scripted_suite import with_built_samples, with_built_tests

    return (with_built_samples if only_samples else with_built_tests)(problem, options)
