"""What every launcher provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from ojharness.execution.builds import Build
from ojharness.execution.isolation.jail import Sandbox
from ojharness.execution.supervisors.install import Supervisor
from ojharness.execution.variants import PLAIN, BuildVariant
from ojharness.model import Language, Source


class Resident(NamedTuple):
    """How to start one of the programs in residents/, and the folder that it must be able to read."""

    command: tuple[str, ...]  # The program's own arguments go after it.
    folder: str
    quick_s: float = 0.1  # A run that needs more CPU time gains little from it.


class ColdShares(NamedTuple):
    """The shares of its inputs that a search runs cold as well."""

    lasting: float  # Chosen to cost about 3% of the time, on the quickest programs.
    opening: float = 1 / 6  # Those 20 runs miss a difference on 3 inputs in 10 once in 1,000 searches.


class Launcher(ABC):
    """One way to start a program, once for each input.

    A cold launcher starts a new process from nothing, as a contest's judge does, and only its runs prove a
    failure. A warm one saves time by keeping something between runs.
    """

    is_warm: ClassVar[bool]
    variant: ClassVar[BuildVariant] = PLAIN  # The build that it starts.

    @abstractmethod
    def serves(self, language: Language) -> bool:
        """Whether it can start programs of this language."""

    @abstractmethod
    def supervisor(self, command: Sequence[str], sandbox: Sandbox) -> Supervisor:
        """The process that will answer each request to run `command`, as supervisors/protocol.py says."""

    def cold_shares(self, source: Source) -> ColdShares:
        """How often a search should check its runs of this program against cold ones."""
        return ColdShares(1.0, 1.0)

    def environment(self, wanted: dict[str, str]) -> dict[str, str]:
        """The supervisor's, if the program is to have `wanted`."""
        return wanted

    def loading(self, built: Build) -> list[str]:
        """For a supervisor that forks: the words for `forkserver.Program`."""
        return []

    def resident(self, built: Build, command: Sequence[str], sandbox: Sandbox) -> Resident | None:
        """The process that runs `command` again and again, if this launcher keeps one and can here."""
        return None
