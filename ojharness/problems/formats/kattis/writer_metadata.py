"""The `problem.yaml` of a package."""

import uuid
from decimal import Decimal

from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError
from ojharness.model import MIB, Problem
from ojharness.problems.formats.kattis.writer_graders import GRADER_LANGUAGES
from ojharness.problems.formats.kattis.writer_statements import titles
from ojharness.problems.formats.kattis.writer_submissions import RUNTIME_MIB
from ojharness.problems.formats.kattis.writer_target import Target

_USUAL_CODE_KIB, _USUAL_VALIDATION_MIB = 128, 8


def metadata(
    problem: Problem, target: Target, diagnostics: Diagnostics, *, is_custom: bool, gives_scores: bool
) -> dict[str, object]:
    """`is_custom` says that there is an output validator, and `gives_scores` that it writes scores."""
    names = titles(problem)
    name = names.get("en") or next(iter(names.values()))
    settings: dict[str, object] = {} if target.is_legacy else {"problem_format_version": target.version}
    settings["name"] = name if target.is_legacy or list(names) == ["en"] else names
    identity = f"{problem.id}\n{problem.name}\n{problem.origin}"
    settings["uuid"] = str(uuid.uuid5(uuid.NAMESPACE_OID, identity))
    settings |= _credits(problem, target)
    types = ["scoring"] * bool(problem.scoring) + ["interactive"] * bool(problem.interactor)
    if not target.is_legacy:
        # DOMjudge reads only a string here.
        settings |= {"type": types if len(types) > 1 and not target.is_for_domjudge else " ".join(types)}
        settings["allow_file_writing"] = True
        settings["languages"] = [code for code, _ in problem.included if code in GRADER_LANGUAGES]
    else:
        settings["type"] = "scoring" * bool(problem.scoring)
        if problem.interactor and gives_scores and target.is_for_domjudge:
            settings["type"] = " ".join(types)
            diagnostics.note(
                "DOMjudge knows a scoring interactor only by `type: scoring interactive`, which problemtools "
                "refuses; export a folder for Kattis"
            )
        mode = ["custom"] * is_custom + ["interactive"] * bool(problem.interactor) + ["score"] * gives_scores
        settings["validation"] = " ".join(mode)
        settings["grading"] = {"show_test_data_groups": True} if problem.scoring else {}
    settings["limits"] = _limits(problem, target, is_custom, diagnostics)
    return {key: value for key, value in settings.items() if value}


def _credits(problem: Problem, target: Target) -> dict[str, object]:
    """In both versions the rights are the authors', or else the source's."""
    if problem.license not in ("", "unknown", "public domain") and not (problem.author or problem.origin):
        raise UsageError(
            f"the license '{problem.license}' needs an owner of the rights: give {problem.id} an `author` "
            "or a `source`"
        )
    authors = [name.strip() for name in problem.author.split(",") if name.strip()]
    by: dict[str, object] = {"author": problem.author}
    if not target.is_legacy:
        by = {"credits": {"authors": authors} if len(authors) > 1 else problem.author}
    return by | {"source": problem.origin, "license": problem.license}


def _limits(problem: Problem, target: Target, is_custom: bool, diagnostics: Diagnostics) -> dict[str, object]:
    limits: dict[str, object] = {}
    if not target.is_legacy:
        limits["time_limit"] = seconds = round(float(problem.limits.time_s), 6)
        if not seconds.is_integer():  # The limit must be a multiple of the resolution.
            limits["time_resolution"] = float(
                Decimal(1).scaleb(int(Decimal(repr(seconds)).as_tuple().exponent))
            )
    memory, output = (-(-size // MIB) for size in (problem.limits.memory_bytes, problem.limits.output_bytes))
    if memory < RUNTIME_MIB:
        diagnostics.note(
            f"raised the memory limit from {memory} to {RUNTIME_MIB} MiB, which Java and PyPy need on Kattis"
        )
    limits |= {"memory": max(memory, RUNTIME_MIB), "output": output}
    sizes = (sum(blob.size for _, blob in one.source.files) for one in problem.solutions)
    if (code := max(sizes, default=0) // 1024 + 2) > _USUAL_CODE_KIB:
        limits["code"] = code
    if is_custom:  # A checker reads the output from a copy.
        limits["validation_output"] = output + _USUAL_VALIDATION_MIB
    return limits
