"""What a worker must know to try an input: the programs, the goal, and whom to trust."""

import math
from collections.abc import Container

from msgspec import Struct
from msgspec.structs import replace

from ojharness.execution.launchers import warm_launcher
from ojharness.judging.legality import Legality
from ojharness.model import Limits, Source, Test


class Programs(Struct, frozen=True):
    """A submission, the oracle that knows the answers, and how they are run."""

    submission: Source
    oracle: Source | None  # An interactive problem needs none, and nor does a crash.
    test: Test  # Its flags, arguments and files go with every input. Its own input and answer are empty.
    limits: Limits  # In place of the problem's, since they may be measured during a search.
    stored: tuple[Test, bytes] | None = None  # A test and its input, for which its stored answer stands.


class Goal(Struct, frozen=True):
    """Which failures a search is after."""

    is_slowest: bool = False  # Whether it seeks slow inputs, and looks at no output.
    only_timeouts: bool = False  # Whether other failures are passed over, since one is known.
    only_answers: bool = False  # Whether the oracle alone is run, since programs meet the inputs later.
    # Whether the input is to be a test. It then needs no diagnosis, and a timeout is not shrunk, since that
    # would leave a test that a faster machine passes.
    is_for_suite: bool = False
    companions: tuple[Source, ...] = ()  # Further programs that must go on failing while an input shrinks.
    withheld: Container[bytes] = ()  # Inputs that are never run, since they may not be shown.
    most_bytes: float = math.inf
    most_case_bytes: float = math.inf  # On average over a file.


ANY_FAILURE = Goal()


class CrossChecks(Struct, frozen=True):
    """The further runs that may show a guessed input to be illegal. `cross_checks.py` makes them."""

    samples: tuple[bytes, ...]  # Inputs that are known to be legal.
    debugs_oracle: bool = False  # That takes a compilation, so it waits until a finding assumes something.


class Trust(Struct, frozen=True):
    """Whose word counts that an input is legal, and that a failure is the submission's."""

    legality: Legality
    is_brute: bool = False  # Whether the oracle may be too slow for a legal input.
    witnesses: tuple[Source, ...] = ()  # Right solutions that must agree with the oracle on a failure.
    warm: bool = True  # Whether warm launchers may be used. They are not, once one has misled us.
    cross_checks: CrossChecks | None = None
    needs_oracle: bool = False  # Whether only its answer shows that an input is not too large to be legal.

    @property
    def expects_quick_oracle(self) -> bool:
        """Whether the oracle is taken to keep the limits on every input that counts."""
        return self.needs_oracle or not self.is_brute

    def of_known_input(self) -> "Trust":
        """Without the doubts that are only for inputs of our own making."""
        return replace(self, cross_checks=None, needs_oracle=False)


class Matchup(Struct, frozen=True):
    """The three together, as they travel with a job."""

    programs: Programs
    trust: Trust
    goal: Goal = ANY_FAILURE

    @property
    def runs_warm(self) -> bool:
        """Whether either program is started by a warm launcher."""
        sources = filter(None, (self.programs.submission, self.programs.oracle))
        return self.trust.warm and any(warm_launcher(source.language).is_warm for source in sources)

    def trusting(self, **changes: object) -> "Matchup":
        return replace(self, trust=replace(self.trust, **changes))
