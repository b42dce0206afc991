"""Whether the reference may be the one that is wrong: the programs that nobody has called wrong each vote."""

from collections.abc import Mapping, Sequence

from ojharness.errors import JudgeFault
from ojharness.execution.streams import Output
from ojharness.judging.checkers import check_output
from ojharness.judging.context import WorkerContext
from ojharness.model import Source, Test, Verdict
from ojharness.search import SearchSetup
from ojharness.suites.run.jobs import SHOWN_OUTPUT, TestOutcome

_MOST_SIDES = 8  # An output is compared with those of so many larger sides.


class Voters:
    """The different programs that pass the stored tests, but for mutants and those filed as wrong."""

    def __init__(self, setup: SearchSetup, untrusted: Sequence[Source], trusted: Sequence[Source]) -> None:
        """The `trusted` are the problem's own right solutions. One of those is enough to make a side."""
        self._setup, self._trusted = setup, trusted
        self.everyone = list(dict.fromkeys([*untrusted, *trusted]))
        self.dissenters: set[Source] = set()  # Those that have outvoted the reference on some input.

    def against_reference(self, data: bytes, outcomes: Mapping[Source, TestOutcome]) -> list[Source]:
        """The voters that agree on a wrong answer, if they are too many to be ignored."""
        wrong = [one for one in self.everyone if one in outcomes and outcomes[one].verdict == Verdict.WA]
        if not self._outweigh(wrong):
            return []
        by_output: dict[str, list[Source]] = {}
        for program in wrong:
            by_output.setdefault(outcomes[program].digest, []).append(program)
        alike = sorted(by_output.values(), key=len, reverse=True)
        outputs = [outcomes[programs[0]].output for programs in alike]
        test = self._setup.matchup(wrong[0]).programs.test
        sides: dict[int, list[Source]] = {}
        for programs, side in zip(
            alike, self._setup.session.pool.call(_sides, test, data, outputs), strict=True
        ):
            sides.setdefault(side, []).extend(programs)
        return next(filter(self._outweigh, sides.values()), [])

    def _outweigh(self, side: Sequence[Source]) -> bool:
        """Whether they are most of the voters, or most of those that have outvoted the reference before."""
        is_credible = len(side) > 1 or any(program in self._trusted for program in side)
        is_most = 2 * len(side) > len(self.everyone)
        is_dissent_again = 2 * len(self.dissenters.intersection(side)) > len(self.dissenters)
        return is_credible and (is_most or is_dissent_again)


def _sides(context: WorkerContext, test: Test, data: bytes, outputs: Sequence[bytes]) -> list[int]:
    """For each output, the place of the first that it would be accepted for, if that were the answer."""

    def agree(answer: bytes, output: bytes) -> bool:
        if max(len(answer), len(output)) >= SHOWN_OUTPUT:  # Only their starts are known.
            count = min(len(answer.split()), len(output.split())) - 1
            answer, output = (b" ".join(text.split()[:count]) for text in (answer, output))
        try:
            return (
                check_output(context.warm(), test, data, Output(answer), Output(output)).verdict == Verdict.AC
            )
        except JudgeFault:
            return False

    sides: list[int] = []
    for place, output in enumerate(outputs):
        leaders = list(dict.fromkeys(sides))[:_MOST_SIDES]
        sides.append(next((leader for leader in leaders if agree(outputs[leader], output)), place))
    return sides
