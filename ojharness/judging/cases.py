"""Telling the cases of a file apart, and what the problem's rules say about one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

import msgspec

from ojharness.model import Problem, PythonModule
from ojharness.problems.hooks import jobs
from ojharness.problems.hooks.process import run_hook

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


def describe_cases(problem: Problem, function: str, cases: Sequence[Case]) -> list[str]:
    """Each case through `draw` or `explain` of rules.py, if it has one."""
    if not (problem.rules and cases):
        return []
    title = f"{problem.rules.path}:{function}"
    return run_hook(problem.rules, title, jobs.descriptions, function, cases, returns=list[str])


def situation_names(problem: Problem) -> list[str]:
    rules = problem.rules
    return run_hook(rules, rules.path, jobs.situation_names, returns=list[str]) if rules else []


def situations_in(problem: Problem, data: bytes) -> list[str]:
    """Those that the cases of a file show, each once for every case."""
    rules = problem.rules
    if not (rules and problem.input):
        return []
    title = f"{rules.path}:situations"
    return run_hook(rules, title, jobs.situations, problem.input, data, returns=list[str])


def simpler_cases(rules: PythonModule, case: Case) -> list[Case]:
    """What `simplify` of rules.py yields, if it has one."""
    title = f"{rules.path}:simplify"
    encoded = run_hook(rules, title, jobs.simpler_cases, case, returns=list[bytes])
    return list(map(msgspec.json.Decoder(float_hook=Decimal).decode, encoded))


def drawing_styles(problem: Problem) -> Callable[[str], list[tuple[int, int, str]]]:
    """A function that gives the spans of a drawing to which STYLES of rules.py gives a style."""

    def spans(picture: str) -> list[tuple[int, int, str]]:
        if not (rules := problem.rules):
            return []
        return run_hook(rules, rules.path, jobs.styled_spans, picture, returns=list[tuple[int, int, str]])

    return spans
