"""What passes between the driver of a search and its strategies."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from enum import Enum, auto

from msgspec import Struct

from ojharness.generation.generators import GeneratedFile
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import Evidence
from ojharness.judging.legality import Legality

ENDLESS = 1 << 62


class Proposal(Struct, frozen=True):
    """One file to try. It is made, and lives, in the worker that tries it."""

    make: Callable[[WorkerContext], GeneratedFile | None]  # None once its maker has no more.
    maker: str  # For messages, as in "the generator chains".
    legality: Legality
    validate_always: bool = False  # Otherwise it is validated only if it fails, which is when that matters.
    count_situations: bool = False
    least_cases: int = ENDLESS  # With more cases it could be made smaller, so the oracle gets less time.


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
    data: bytes = b""  # Of a file that is only MADE.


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
