"""Whether an input is legal: by the contract, its check function and the validator programs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from ojharness.base.text import strip_line_ends, to_unix
from ojharness.judging.context import WorkerContext
from ojharness.judging.helpers import validators_objection
from ojharness.model import Problem, Test

if TYPE_CHECKING:
    from ojharness.contract import Check


class Objection(Struct, frozen=True):
    message: str
    line: int | None = None
    column: int | None = None

    def at(self, name: str) -> str:
        return f"{name}:{self.line}:{self.column}: {self.message}" if self.line else f"{name}: {self.message}"


def check_of(problem: Problem) -> Check | None:
    return problem.check.load() if problem.check else None


def contracts_objection(
    problem: Problem, data: bytes, *, strict: bool, advisory: bool = False
) -> Objection | None:
    """An advisory input must keep the layout and the domains, but may break the check."""
    if problem.input is None:
        return None
    from ojharness.contract import InputError, read

    try:
        read(problem.input, data, strict=strict, check=None if advisory else check_of(problem))
    except InputError as error:
        return Objection(error.message, error.line, error.column)
    return None


def objection_to(
    context: WorkerContext, data: bytes, test: Test | None = None, *, advisory: bool = False
) -> Objection | None:
    """The strict reading."""
    if objection := contracts_objection(context.problem, data, strict=True, advisory=advisory):
        return objection
    words = None if advisory else validators_objection(context, data, test)
    return Objection(words) if words else None


def as_fed(problem: Problem, data: bytes) -> bytes:
    """A new input as a program gets it. Without a contract its spaces may matter, so they stay."""
    return tidy(problem, data) if problem.input else to_unix(data)


def tidy(problem: Problem, data: bytes) -> bytes:
    """The same tokens in the clean layout, as far as that is known."""
    if problem.input:
        from ojharness.contract import InputError, clean

        try:
            return clean(problem.input, data)
        except InputError:
            return data
    data = strip_line_ends(to_unix(data) + b"\n").rstrip(b"\n")
    return data + b"\n" if data else data
