"""Graders that are compiled with each submission, as a package's included files."""

import re

from ojharness.base.diagnostics import Code, Diagnostics
from ojharness.errors import UsageError
from ojharness.model import Problem
from ojharness.problems.formats.kattis.writer_target import PackageFiles, Target

# Elsewhere a grader must know the name of the submitted file, which Kattis leaves to the contestant.
GRADER_LANGUAGES = ("c", "cpp")


def included_files(problem: Problem, target: Target, diagnostics: Diagnostics) -> PackageFiles:
    if macros := _defined(problem):
        diagnostics.note(f"Kattis does not define {' or '.join(macros)} for contestants' programs")
    if not problem.included:
        return {}
    if target.is_for_domjudge:
        raise UsageError(f"{problem.id} has graders, which DOMjudge would not compile with a submission")
    kept = {code: files for code, files in problem.included if code in GRADER_LANGUAGES}
    if not kept:
        raise UsageError(f"{problem.id} has no grader in C or C++, and only those can be exported")
    if others := [code for code, _ in problem.included if code not in kept]:
        diagnostics.note(
            f"left out the graders for {', '.join(others)}: only those in C and C++ can be exported",
            code=Code.PROGRAM_NOT_EXPORTED,
        )
    diagnostics.note(
        "a legacy package cannot refuse the languages that have no grader: turn them off on the judge"
        if target.is_legacy
        else "BAPCtools does not compile graders with submissions"
    )
    return {
        f"include/{code}/{name}": with_macros(problem, blob.read())
        for code, files in kept.items()
        for name, blob in files
    }


def with_macros(problem: Problem, text: bytes) -> bytes:
    """C or C++ that defines those of the problem's macros that it mentions."""
    used = [name.encode() for name in _defined(problem) if re.search(rb"\b%s\b" % name.encode(), text)]
    return b"".join(b"#ifndef %s\n#define %s 1\n#endif\n" % (name, name) for name in used) + text


def _defined(problem: Problem) -> list[str]:
    return [flag.removeprefix("-D") for flag in problem.macros if flag.startswith("-D")]
