"""What passes between a source of inputs and the scheduler."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import Evidence
from ojharness.judging.legality import Legality
from ojharness.model import Test, Verdict
from ojharness.suites.inputs.generators import GeneratedFile

if TYPE_CHECKING:
    from ojharness.contract.generate.spans import Spans
    from ojharness.suites.inputs.shaped import ShapedFile

ENDLESS = 1 << 62
VALIDATOR = "the validator"  # As a refuser.

# It raises Refused if it cannot make its file, and gives None after its last.
Make = Callable[[WorkerContext], GeneratedFile | None]


class Origin(Struct, frozen=True):
    """Where some inputs come from, which decides how they are treated."""

    title: str  # For messages, as in "the generator chains".
    legality: Legality
    is_ours: bool = True  # An illegal input of ours is dropped. One from the user's generator is an error.
    needs_answer: bool = True  # If not, it is run for a crash or a timeout where the oracle cannot follow.
    is_listed: bool = False  # Whether each must be run, even a repeat: stored tests and finite generators.
    least_cases: int = ENDLESS  # A file with more could be made with fewer, so the oracle gets less time.
    test: Test | None = None  # The stored test that it is, with its answer and its flags.
    validates_all: bool = False  # Otherwise the contract reads an input only if the submission fails on it.
    counts_situations: bool = False

    @property
    def is_guess(self) -> bool:
        """Whether its inputs may be illegal for all we know, so that a right solution may fail on them."""
        return self.is_ours and self.legality.is_inferred


class Candidate(Struct, frozen=True):
    """One input that is yet to be made."""

    make: Make  # A worker calls it, so it must pickle, as a `partial` of a module's function does.
    origin: Origin
    shaped: ShapedFile | None = None  # What makes it, if that can make it at other sizes too.
    tag: Any = None  # For its source's own use.


class Outcome(Enum):
    """What came of a candidate."""

    PENDING = auto()  # It is made, and waits for its run. No source sees this.
    PASSED = auto()
    FAILED = auto()  # The submission got a verdict other than AC.
    MADE = auto()  # It is legal, and there is no program to try on it.
    REPEAT = auto()  # The same bytes have been tried before.
    REFUSED = auto()  # It was ours, and could not be made or was found illegal.
    UNWANTED = auto()  # The goal excludes it.
    BEYOND_ORACLE = auto()  # The oracle ran out of time or memory on it, or would have.
    STARVED = auto()  # The contract's generator found no legal case in time, which ends its source.
    NO_MORE = auto()  # Its maker has run out, which ends its source.
    ILLEGAL = auto()
    FAULT = auto()  # Its maker or the oracle failed in another way.


class Doubt(Struct, frozen=True):
    """Why a failure is no evidence: its input shows a sign of not being legal."""

    verdict: Verdict
    sign: str  # Its name.
    assumption: str  # What would have to be so for the input to be legal all the same.

    @property
    def reason(self) -> str:
        return f"it is legal only if {self.assumption}"


class Observation(Struct, gc=False):
    """A candidate's input, and what the workers saw of it."""

    outcome: Outcome = Outcome.PENDING
    data: bytes = b""
    cases: int = 0  # At least 1, if an input was made.
    answer: bytes | None = None  # None if the output was not checked. A very long one is cut.
    evidence: Evidence | None = None  # For whatever went wrong, with the whole input.
    cpu_s: float | None = None  # The submission's, if it ran.
    situations: Sequence[str] = ()
    refuser: str = ""  # Who REFUSED it, if anybody did.
    reason: str = ""  # Why it was REFUSED or STARVED, or why the oracle gave no answer.
    doubt: Doubt | None = None  # Of one that was REFUSED although the submission failed on it.
    overwhelmed_oracle: bool = False  # Whether the oracle was asked, and ran out of time or memory.
    refusals: int = 0  # Cases that the check turned down while it was made.
    refused_bytes: int = 0  # The size of the first of those.
    spans: Spans | None = None  # The least and the most of each name in it, if it was measured.
    skips_oracle: bool = False  # The scheduler's order to run it for a crash or a timeout alone.
    skips_validators: bool = False  # The scheduler's order to ask them only if it does not pass.
    sequels: tuple[bytes, ...] = ()  # As `GeneratedFile` has them, like the next.
    extra_runs: int = 0
    wall_s: float = 0.0  # What workers have spent on it.
    busy_s: float = 0.0  # The CPU time of making it and of both programs, which is less noisy.
    cost: float = 1.0  # In runs on a tiny input. The scheduler works it out.

    @property
    def was_judged(self) -> bool:
        return self.outcome in (Outcome.PASSED, Outcome.FAILED, Outcome.MADE)

    def forget_run(self) -> None:
        """Drop all that the programs have shown."""
        self.evidence = self.answer = self.cpu_s = self.doubt = None
        self.refuser, self.reason, self.overwhelmed_oracle = "", "", False


class InputSource(ABC):
    """A way to choose inputs. It lives in the main process, and runs nothing itself."""

    share = 1.0  # Of the runs, beside the other sources, while all that it proposes is new, legal and small.
    delay = 0.0  # Its first turn comes once a source with a share of 1 has had so many.
    is_small = True  # Whether its first inputs can be expected to cost little.
    first_cost = 1.0  # Of each of those, in runs on a tiny input.
    rank = 0  # Of the step beyond the tests that its inputs may take.

    @abstractmethod
    def propose(self) -> Candidate | None:
        """The next input to try, or None if it has none for now."""

    def observe(self, candidate: Candidate, seen: Observation) -> None:  # noqa: B027
        """Learn what came of one of its own candidates. They come in order, but some proposals later."""

    @property
    def all_inputs(self) -> int:
        """How many legal inputs there are, once it has seen each of them tried. Until then, 0."""
        return 0

    def notes(self) -> list[str]:
        """What the user should know about how far it went."""
        return []
