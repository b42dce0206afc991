"""Whether the reference may be the one that is wrong: the programs that nobody has called wrong each vote."""

from collections.abc import Collection, Mapping

from msgspec import Struct

from ojharness.model import Source, Verdict
from ojharness.suites.run.jobs import TestOutcome


class Voters(Struct):
    """The different programs that pass the stored tests, but for mutants and those filed as wrong."""

    everyone: set[Source]
    trusted: Collection[Source]  # The problem's own right solutions.
    dissenters: set[Source] = set()  # Those that have outvoted the reference on some input.

    def against_reference(self, outcomes: Mapping[Source, TestOutcome]) -> list[Source]:
        """The voters that print one and the same wrong answer, if they are too many to be ignored.

        Those are most of the voters, or most of those that have outvoted the reference before.
        """
        sides: dict[str, list[Source]] = {}
        for program, outcome in outcomes.items():
            if outcome.verdict == Verdict.WA and program in self.everyone:
                sides.setdefault(outcome.digest, []).append(program)
        side = max(sides.values(), key=len, default=[])
        is_credible = len(side) > 1 or any(program in self.trusted for program in side)
        is_most = 2 * len(side) > len(self.everyone)
        is_dissent_again = 2 * len(self.dissenters.intersection(side)) > len(self.dissenters)
        return side if is_credible and (is_most or is_dissent_again) else []
