"""Tiny inputs in order of size, without repeats. Where a problem has few inputs, that is all of them."""

from collections.abc import Sequence
from functools import partial

from ojharness.contract import Case, InputError, read, write
from ojharness.contract.generate.enumeration import Enumeration
from ojharness.contract.generate.generator import fit
from ojharness.contract.generate.spans import spans_in
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.search.candidate import Candidate, InputSource, Observation, Origin, Outcome
from ojharness.search.corpus import Corpus
from ojharness.search.tuning import TUNING
from ojharness.suites.inputs.generators import GeneratedFile, Refused


class InOrder(InputSource):
    """Goes through a contract's cases, the simplest first. A file gets ever more of them, if it may."""

    def __init__(self, legality: Legality, corpus: Corpus, share: float) -> None:
        assert legality.contract
        self._contract, self._corpus, self.share = legality.contract, corpus, share
        self._first_share = share
        self._least_cases = max(self._contract.min_cases, 1)
        self._origin = Origin("the inputs in order", legality, least_cases=self._least_cases)
        self._enumeration = Enumeration(self._contract)
        self._attempts = self._enumeration.attempts()
        self._waiting: list[Case] = []
        self._proposed = self._observed = self._unmade = 0
        self._most_cases = 1 if self._contract.header else self._contract.max_cases or TUNING.cases_in_order
        self._has_ended, self._is_guess = False, legality.is_guess
        self._listed = 0  # The cases that it has come to, less those that were refused.

    @property
    def all_inputs(self) -> int:
        is_done = self._has_ended and self._observed == self._proposed
        is_exact = self._origin.legality.is_exact and not self._contract.multi_case
        return self._listed if is_done and is_exact and self._enumeration.is_complete else 0

    def propose(self) -> Candidate | None:
        if self._unmade >= TUNING.most_refusals or (self._has_ended and not self._waiting):
            return None
        growing = min(1 + self._proposed // TUNING.trial_files, self._most_cases, TUNING.cases_in_order)
        wanted = max(growing, self._least_cases)
        attempts = self._gather(wanted)
        count = max(fit(self._contract, self._waiting[:wanted]), 1) if wanted > 1 else 1
        cases = self._waiting[:count]
        del self._waiting[:count]
        if self._has_ended and not cases:
            return None
        self._proposed += 1
        self.share = self._first_share * min(1 + self._proposed / TUNING.in_order_growth, TUNING.most_growth)
        cases += cases[:1] * (self._least_cases - len(cases))
        make = partial(_file_of, self._origin.legality, cases, attempts // TUNING.attempts_per_run)
        return Candidate(make, self._origin, tag=len(cases))

    def observe(self, candidate: Candidate, seen: Observation) -> None:
        self._observed += 1
        self._unmade = 0 if seen.cases or (candidate.tag and self._is_finite) else self._unmade + 1
        self._listed -= candidate.tag * (seen.outcome is Outcome.REFUSED)
        if seen.cases > self._least_cases and seen.outcome in (Outcome.REFUSED, Outcome.BEYOND_ORACLE):
            self._most_cases = seen.cases // 2  # One case has spoilt the file.

    @property
    def _is_finite(self) -> bool:
        """Whether it may come to an end, which makes it worth going on where the check refuses much."""
        return not (self._contract.multi_case or self._contract.largest_size)

    def _gather(self, wanted: int) -> int:
        """Add new cases to those that wait. Returns the attempts that it took, which are bounded."""
        attempts = 0
        for case in self._attempts if len(self._waiting) < wanted else ():
            attempts += 1
            if case is not None and self._is_worth_a_try(case):
                self._listed += 1
                self._waiting.append(case)
            if len(self._waiting) >= wanted or attempts >= TUNING.most_attempts:
                return attempts
        self._has_ended |= len(self._waiting) < wanted
        return attempts

    def _is_worth_a_try(self, case: Case) -> bool:
        """A case that the frame does not allow, such as a closing line, would spoil a file of many.

        And where a guessed contract is one of several, most of its first cases have been tried.
        """
        contract = self._contract
        try:
            if contract.multi_case and self._least_cases == 1:
                read(contract, write(contract, [case]), strict=True)
            elif self._is_guess and not contract.multi_case:
                return write(contract, [case]) not in self._corpus
        except InputError:
            return False
        return True


def _file_of(legality: Legality, cases: Sequence[Case], extra_runs: int, _: WorkerContext) -> GeneratedFile:
    """A file of those of the cases that the check accepts."""
    contract = legality.contract
    assert contract
    legal = [case for case, cause in zip(cases, legality.causes(cases), strict=True) if cause is None]
    if not legal:
        raise Refused("the check" if cases else "")
    try:
        data = write(contract, legal)
        if contract.multi_case:
            legal = read(contract, data, strict=True)
    except InputError:
        raise Refused() from None
    return GeneratedFile(data, len(legal), spans=spans_in(contract, legal), extra_runs=extra_runs)
