"""What passes between the driver of a search and its strategies."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING

from msgspec import Struct

from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import Evidence
from ojharness.judging.legality import Legality
from ojharness.model import Test
from ojharness.suites.inputs.generators import GeneratedFile

if TYPE_CHECKING:
    from ojharness.suites.inputs.shaped import ShapedFile

ENDLESS = 1 << 62

FIRST_ROUND, _LONGEST_ROUND = 12, 2000


class Answering(Enum):
    """How much a file needs its answer. A crash or a timeout counts without one."""

    ALWAYS = auto()
    IF_IT_CAN = auto()  # The oracle is asked briefly, once the submission has ended well.
    NEVER = auto()


class Excuse(Struct, frozen=True):
    """Why the oracle gave no answer to a file that can do without."""

    is_overwhelmed: bool
    note: str


class Proposal(Struct, frozen=True):
    """One file to try. It is made, and lives, in the worker that tries it."""

    make: Callable[[WorkerContext], GeneratedFile | None]  # None once its maker has no more.
    maker: str  # For messages, as in "the generator chains".
    legality: Legality
    validate_always: bool = False  # Otherwise it is validated only if it fails, which is when that matters.
    count_situations: bool = False
    least_cases: int = ENDLESS  # With more cases it could be made smaller, so the oracle gets less time.
    is_blind: bool = False  # We made it, so a validator's refusal drops it, and is nobody's fault.
    test: Test | None = None  # The stored test that it is, with its answer and its flags.
    keeps_data: bool = False  # Whether the strategy wants to see a small file that passes.
    shuns: Callable[[bytes], bool] | None = None  # Which files to skip once they are made.
    answering: Answering = Answering.ALWAYS
    shaped: ShapedFile | None = None  # What makes it, if that can make it at other sizes too.


class Round(Struct, frozen=True):
    """Files that are decided in advance, so that workers may try them in any order.

    `proposal` is sent to the workers, so it must pickle. It gives None for a number that is passed over.
    """

    numbers: range
    proposal: Callable[[int], Proposal | None]


class Outcome(Enum):
    """What came of one number of a round."""

    PASSED = auto()
    FAILED = auto()  # The submission got a verdict other than AC.
    MADE = auto()  # The file is legal, and there is no program to try on it.
    SKIPPED = auto()
    DISCARDED = auto()  # It was ours, and something refused it.
    STARVED = auto()  # The contract's generator found no legal case.
    ILLEGAL = auto()
    TOO_MUCH_FOR_ORACLE = auto()  # It ran out of time or memory.
    FAULT = auto()  # The file's maker or the oracle failed in another way.
    NO_MORE = auto()  # The maker has run out, which ends the round.


class Observation(Struct):
    """What a worker saw of one file. It is small, unless there is something to report."""

    number: int
    outcome: Outcome
    size: int = 0  # In bytes.
    cases: int = 0
    digest: bytes = b""  # Of the file, if one was made.
    cpu_s: float = 0.0  # The submission's.
    situations: Sequence[str] = ()
    evidence: Evidence | None = None  # For whatever went wrong, with the whole input.
    data: bytes = b""  # Of a file that is only MADE, or that its strategy wants to see.
    kind_of_answer: bytes = b""
    is_answered: bool = False  # Whether the submission's output was checked.
    is_blind: bool = False
    test: Test | None = None  # The stored one that failed, or was the slowest.
    refuser: str = ""  # Of a file that is DISCARDED, with the reason.
    reason: str = ""
    refusals: int = 0  # These two are as the file's maker gives them.
    refused_bytes: int = 0
    has_run: bool = False  # Whether the submission ran on it.
    is_sampled: bool = False  # Whether it is to run cold too, if it passes warm.
    excuse: Excuse | None = None
    shaped: ShapedFile | None = None  # The proposal's, for a file that failed or was the slowest.


class Reaction(Enum):
    """What a strategy wants done about an observation."""

    GO_ON = auto()
    REPORT = auto()  # Hand it to the driver's caller, who may then ask for more.
    RETRY = auto()  # The strategy has learned better. The round ends, and this file does not count.


class Strategy(ABC):
    """A way to choose files. It lives in the main process, and runs nothing itself.

    It sees every observation in the order of its round, and none from after a RETRY. So if it depends only
    on its seed and on what it has seen, a search repeats, however many workers there are.
    """

    @abstractmethod
    def propose(self) -> Round | None:
        """The next files to try, or None when it has no more. The last round has been seen to its end."""

    @abstractmethod
    def observe(self, observation: Observation) -> Reaction: ...

    def notes(self) -> list[str]:
        """What the user should know about how far it went."""
        return []


def round_sizes(share: float = 1.0, first: int = FIRST_ROUND) -> Iterator[int]:
    """For strategies that take turns: short rounds to learn quickly, then long ones to keep workers busy."""
    size = float(first)
    while True:
        yield max(int(size * share), 1)
        size = min(size * 1.25, _LONGEST_ROUND)
