"""Telling the cases of a file apart, and what the problem's rules say about one."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ojharness.model import Problem

if TYPE_CHECKING:
    from ojharness.contract import Case, Contract

MAX_DRAWINGS = 4


def cases_in(problem: Problem, data: bytes) -> list[Case]:
    """None at all without a contract, or for an input that does not follow it."""
    if problem.input is None:
        return []
    from ojharness.contract import InputError, read

    try:
        return read(problem.input, data, strict=False)
    except InputError:
        return []


def count_cases(contract: Contract, data: bytes) -> int:
    """0 for an input that does not follow the contract. The cases of a large file are not held."""
    from ojharness.contract import InputError, require_legal

    try:
        return require_legal(contract, data, strict=False)
    except InputError:
        return 0


def split_output(problem: Problem, cases: list[Case], data: bytes) -> list[bytes]:
    """A piece for each case, as far as that can be done. Without an `output` block, a line for each."""
    if problem.output is None:
        return [line for line in data.splitlines(keepends=True) if line.strip()]
    from ojharness.contract import split_answer

    return split_answer(problem.output, cases, data)


def join_output(problem: Problem, pieces: list[bytes]) -> bytes:
    if problem.output is None:
        return b"".join(piece if piece.endswith(b"\n") else piece + b"\n" for piece in pieces)
    from ojharness.contract import join_answers

    return join_answers(problem.output, pieces)


def describe_cases(problem: Problem, function: str, cases: Iterable[Case]) -> list[str]:
    """Each case through `draw` or `explain` of rules.py, if it has one."""
    hook = problem.rules.function(function) if problem.rules else None
    return [str(hook(case) or "").rstrip() for case in cases] if hook else []


def situation_names(problem: Problem) -> list[str]:
    return list(map(str, getattr(problem.rules.load(), "SITUATIONS", ()))) if problem.rules else []


def situations_in(problem: Problem, cases: Iterable[Case]) -> list[str]:
    hook = problem.rules.function("situations") if problem.rules else None
    return [name for case in cases for name in sorted(map(str, set(hook(case) or ())))] if hook else []


def drawing_styles(problem: Problem) -> dict[str, str]:
    return dict(getattr(problem.rules.load(), "STYLES", {})) if problem.rules else {}
