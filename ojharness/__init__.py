"""An online-judge harness. The names in `__all__` are the public API; every submodule is internal."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ojharness.api import (
        compare,
        generate,
        grade,
        harden,
        infer,
        load_problem,
        run,
        shrink,
        stress,
        verify,
    )
    from ojharness.errors import JudgeError
    from ojharness.model import Verdict
    from ojharness.results import (
        BadRequest,
        BatchResult,
        CompareResult,
        Failure,
        Generated,
        GradeResult,
        HardenResult,
        InferResult,
        RunResult,
        StressResult,
        StudentResult,
        SubmissionResult,
        TestResult,
        VerifyResult,
    )
    from ojharness.runner import Runner

__version__ = "1.0.0"

__all__ = [
    "BadRequest",
    "BatchResult",
    "CompareResult",
    "Failure",
    "Generated",
    "GradeResult",
    "HardenResult",
    "InferResult",
    "JudgeError",
    "RunResult",
    "Runner",
    "StressResult",
    "StudentResult",
    "SubmissionResult",
    "TestResult",
    "Verdict",
    "VerifyResult",
    "compare",
    "generate",
    "grade",
    "harden",
    "infer",
    "load_problem",
    "run",
    "shrink",
    "stress",
    "verify",
]


def __getattr__(name: str) -> object:
    """Nothing is loaded until it is used: pytest imports this package in every project that has it."""
    if name not in __all__:
        raise AttributeError(f"module 'ojharness' has no attribute '{name}'")
    from importlib import import_module

    homes = {"JudgeError": "errors", "Runner": "runner", "Verdict": "model"}
    home = homes.get(name, "api" if name.islower() else "results")
    return getattr(import_module(f"ojharness.{home}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
