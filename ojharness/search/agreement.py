"""How often the validators must see a source's inputs before they are run."""

from ojharness.search.candidate import VALIDATOR, Observation, Outcome
from ojharness.search.tuning import TUNING


class Agreement:
    """How well the validators have agreed with the contract, on the inputs of one source.

    The longer they accept all, the fewer they are asked about. They still judge any input that fails.
    """

    def __init__(self) -> None:
        self._accepted = self._refused = self._passed_over = 0

    def passes_over_next(self) -> bool:
        """Whether the next input may be run without them."""
        streak = self._accepted / (1 + TUNING.refusal_weight * self._refused)
        doublings = min((streak - TUNING.agreeing_files) // TUNING.files_per_doubling, TUNING.most_doublings)
        self._passed_over = self._passed_over + 1 if self._passed_over + 1 < 2**doublings else 0
        return self._passed_over > 0

    def add(self, seen: Observation) -> None:
        if seen.refuser == VALIDATOR:
            self._refused += 1
        elif seen.outcome is Outcome.PASSED and not seen.skips_validators:
            self._accepted += 1
