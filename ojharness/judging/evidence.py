"""A failure as the judge keeps it: in bytes, so that its input can be run, shrunk and saved again."""

from __future__ import annotations

from enum import Enum, auto
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from ojharness.base.text import decode
from ojharness.errors import JudgeFault
from ojharness.model import Verdict
from ojharness.results import Diff, Failure, Location

KEPT_BYTES = 64 * 1024


class Pace(NamedTuple):
    """The seconds that cold runs took on a failing input; 0 for a program that did not run."""

    submission_s: float
    oracle_s: float


class Trait(Enum):
    """What code needs to know about the cause of a crash, so that it never reads the cause's words."""

    ASSERTION = auto()  # One of the program's own.
    INDEX = auto()  # Outside its array or container.
    LOOSE_COMPARATOR = auto()
    NEAR_MISS = auto()  # A slip of its own, which arithmetic that went wrong earlier would hardly cause.
    POINTER = auto()  # Null, or otherwise bad.
    SHORTAGE = auto()  # Of stack or memory.


class FailingLine(Location, frozen=True, kw_only=True):
    """A `Location` with the traits of its cause, which a result leaves out."""

    traits: tuple[Trait, ...] = ()

    def as_location(self) -> Location:
        return Location(path=self.path, line=self.line, message=self.message, code=self.code)


class Hint(Struct, frozen=True):
    """One line on a well-known slip. One with a `code` is a guess that the failing line may refute."""

    text: str = ""
    code: Literal["", "denied call", "loose comparator"] = ""
    call: str = ""  # The function that was denied, and the line that calls it.
    line: int = 0


class Evidence(Struct, frozen=True, kw_only=True):
    """What is known against a program. It becomes text only in `as_failure`, and never turns back."""

    verdict: Verdict
    message: str = ""
    test: str | None = None
    case: int | None = None
    cases: int | None = None
    input: bytes = b""
    answer: bytes = b""
    output: bytes = b""
    unanswered: str = ""  # Why there is no answer, if there is none.
    truncated: bool = False  # Whether one of those three was cut.
    drawings: list[str] = []
    explanation: str = ""
    diagnosis: str = ""
    hint: Hint = Hint()
    stderr: str = ""
    conversation: list[str] = []
    diff: Diff | None = None
    location: FailingLine | None = None
    warnings: list[FailingLine] = []
    pace: Pace | None = None
    is_from_warm_run: bool = False  # It may then be the launcher's doing.

    @classmethod
    def of_fault(cls, fault: JudgeFault, data: bytes) -> Evidence:
        """For an input on which the judge's own side failed."""
        return cls(verdict=Verdict.JE, message=str(fault), input=data)

    def located(self, location: FailingLine | None, warnings: list[FailingLine]) -> Evidence:
        from ojharness.judging.hints.of_runs import is_refuted

        hint = Hint() if location and is_refuted(self.hint, location) else self.hint
        return replace(self, location=location, warnings=warnings, hint=hint)

    def cut_to(self, size: int) -> Evidence:
        texts = {"input": self.input, "answer": self.answer, "output": self.output}
        is_cut = any(len(text) > size for text in texts.values())
        return replace(self, truncated=self.truncated or is_cut, **{k: v[:size] for k, v in texts.items()})

    def as_failure(self) -> Failure:
        fields = asdict(self)
        del fields["unanswered"], fields["pace"], fields["is_from_warm_run"]
        data, answer, output = (decode(fields.pop(name)) for name in ("input", "answer", "output"))
        fields["hint"] = self.hint.text
        fields["location"] = self.location and self.location.as_location()
        fields["warnings"] = [one.as_location() for one in self.warnings]
        return Failure(input=data, expected=answer, got=output, **fields)
