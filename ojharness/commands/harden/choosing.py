"""From the finds of a search to the fewest small inputs on which all the broken programs fail."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from random import Random

from msgspec import Struct

from ojharness.commands.harden.cover import SMALL_BYTES, fewest_tests
from ojharness.commands.harden.votes import Voters
from ojharness.contract import Case, Contract, InputError, read, write
from ojharness.contract.edit.mutate.cuts import as_legal_file
from ojharness.contract.edit.mutate.edits import mutated
from ojharness.contract.generate.generator import fit
from ojharness.errors import JudgeFault
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import Evidence
from ojharness.judging.problem_types import type_of
from ojharness.model import Source, Verdict
from ojharness.search import Counterexample, FailingInput, SearchSetup, reduce_each
from ojharness.search.confirm import confirm
from ojharness.search.crowd import Crowd
from ojharness.search.differential import PLAIN_FAILURES, DifferentialTest
from ojharness.search.matchup import Matchup
from ojharness.search.sources import can_make_own_inputs
from ojharness.search.trials import outcomes_on
from ojharness.suites.run.jobs import TestOutcome

_TRIAL_S = 2.0  # For one program on all the inputs.
_SPARE_RUNS, _MOST_SPARES = 1000, 100  # To look for inputs that kill more programs at once than a find does.
_GENERATIONS = 3
_MOST_COMPANIONS = 10  # Each keeps a jail open while an input shrinks.
_SHRINK_S = 3.0


class Killer(Struct, eq=False):
    """A legal input, and the programs that fail on it."""

    data: bytes
    answer: bytes | None
    kills: set[Source] = set()
    outcomes: dict[Source, TestOutcome] = {}  # Of warm runs.
    found: Counterexample | None = None  # If it is a find of the search.


class Dispute(Struct, frozen=True):
    """An input on which some programs have outvoted the reference."""

    evidence: Evidence  # Against the first of them.
    programs: list[Source]


class Chooser:
    """Chooses among the finds of one crowd. `chosen` is sound at any time, and gets better with each step."""

    def __init__(self, setup: SearchSetup, crowd: Crowd, voters: Voters) -> None:
        self._setup, self._crowd, self._voters = setup, crowd, voters
        self._killers: dict[bytes, Killer] = {}
        for program, found in crowd.broken.items():
            data, answer = found.evidence.input, None if found.evidence.unanswered else found.evidence.answer
            self._killers.setdefault(data, Killer(data, answer, found=found)).kills.add(program)
        self.finds = list(self._killers.values())
        # Each further timeout would cost a whole time limit.
        self._quick = [one for one, found in crowd.broken.items() if found.evidence.verdict in PLAIN_FAILURES]
        self.disputes: list[Dispute] = []

    @property
    def chosen(self) -> list[Killer]:
        killers = self._killers.values()
        return fewest_tests({one: one.kills for one in killers}, {one: len(one.data) for one in killers})

    def choose(self) -> list[Killer]:
        self.settle_disputes()
        legality = self._setup.legality
        if legality.voucher not in ("contract", "validator"):
            return self.chosen  # Only a find has been through the checks on a guess.
        if self.disputes or (self.chosen[1:] and not (legality.contract and legality.contract.multi_case)):
            self._add_spares()
            self._add_variants()
            self._shrink_spares()
        while outvoted := self._outvoted([one for one in self.chosen if not one.found]):
            self._withdraw(outvoted)
        packed = self._packed(self.chosen)
        if outvoted := self._outvoted([one for one in packed if one.data not in self._killers]):
            self._withdraw(outvoted)  # The reference may carry something over from one case to the next.
            return self.chosen
        return packed

    def settle_disputes(self) -> None:
        """Try the finds on all programs, and withdraw those on which the reference is outvoted."""
        self._try(self.finds, self._quick)
        for side in self._outvoted(self.finds).values():
            self._voters.dissenters.update(side)
        self._withdraw(self._outvoted(self.finds))
        self.finds = list(self._killers.values())

    def _outvoted(self, killers: Sequence[Killer]) -> dict[Killer, list[Source]]:
        """Those on which the reference is, each with the programs that agree against it."""
        if not (killers and type_of(self._setup.problem).has_answers):
            return {}
        spared = self._crowd.broken.keys() - self._quick
        if self._crowd.is_done and all(one.found for one in killers):
            spared.update(self._crowd.standing)
        voters = [one for one in self._voters.everyone if one not in spared]
        self._try(killers, [one for one in voters if any(one not in killer.outcomes for killer in killers)])
        sides = {one: self._voters.against_reference(one.data, one.outcomes) for one in killers}
        return {killer: side for killer, side in sides.items() if side}

    def _withdraw(self, outvoted: dict[Killer, list[Source]]) -> None:
        """Make disputes of them. Programs that have one already need no further one."""
        setup = self._setup
        for killer in sorted(outvoted, key=lambda one: len(one.data)):
            self._killers.pop(killer.data, None)
            side, known = outvoted[killer], {program for one in self.disputes for program in one.programs}
            if not known.issuperset(side):
                evidence = setup.session.pool.call(confirm, setup.matchup(side[0]), killer.data)
                self.disputes += [Dispute(evidence, side)] if evidence else []

    def _try(self, killers: Sequence[Killer], programs: Sequence[Source]) -> None:
        setup = self._setup
        setup.session.report("choosing tests")
        killers = sorted((one for one in killers if one.answer is not None), key=lambda one: len(one.data))
        trials = [(one.data, one.answer) for one in killers]
        jobs = ((setup.matchup(program), trials, _TRIAL_S) for program in programs)
        for program, outcomes in zip(programs, setup.session.pool.map(outcomes_on, jobs), strict=True):
            for killer, outcome in zip(killers, outcomes, strict=False):
                killer.outcomes[program] = outcome
                if outcome.verdict in PLAIN_FAILURES and program in self._crowd.broken:
                    killer.kills.add(program)

    def _add_spares(self) -> None:
        """Try inputs that the search met on its way. One that is not shrunk often shows several faults."""
        crowd, room = self._crowd, self._room
        alarms = {one.data: one for one in crowd.alarms if len(one.data) <= SMALL_BYTES}
        others = sorted(crowd.small_inputs, key=lambda one: -len(one.data))
        spares = [*alarms.values()][-(room // 2) :] + others[:: 2 * len(others) // room + 1]
        self._add_if_legal(one.data for one in spares)

    def _add_variants(self) -> None:
        """Try small changes to the chosen inputs, and to those that kill most. One may do the work of two."""
        contract, rng = self._setup.legality.contract, Random(0)
        if not (contract and can_make_own_inputs(self._setup, self._crowd.state.generators)):
            return
        for _ in range(_GENERATIONS):
            chosen = [one for one in self.chosen if len(one.data) <= SMALL_BYTES]
            if not chosen[1:]:
                return
            best = sorted(self._killers.values(), key=lambda one: (-len(one.kills), len(one.data)))
            parents = [one.data for one in (*chosen, *best[: len(chosen)]) if len(one.data) <= SMALL_BYTES]
            variants = (_variant(contract, rng.choice(parents), rng) for _ in range(self._room // 2))
            self._add_if_legal(filter(None, variants))

    @property
    def _room(self) -> int:
        """How many further inputs may be tried at a time."""
        return min(max(_SPARE_RUNS // max(len(self._quick), 1), 10), _MOST_SPARES)

    def _add_if_legal(self, inputs: Iterable[bytes]) -> None:
        fresh = [data for data in dict.fromkeys(inputs) if data not in self._killers]
        answers = self._setup.session.pool.map(_answer_if_legal, ((self._matchup, data) for data in fresh))
        self._add(Killer(data, answer) for data, answer in zip(fresh, answers, strict=True))

    def _add(self, killers: Iterable[Killer]) -> None:
        new = [one for one in killers if one.answer is not None and one.data not in self._killers]
        self._try(new, self._quick)
        self._killers |= {
            one.data: one for one in new if not self._voters.against_reference(one.data, one.outcomes)
        }

    def _shrink_spares(self) -> None:
        """Shrink each chosen input that is no find, while the programs that need it go on failing."""
        chosen, failing = self.chosen, []
        done = {program for one in chosen if one.found for program in one.kills}
        for spare in (one for one in chosen if not one.found):
            needy = [one for one in self._quick if one in spare.kills and one not in done]
            done.update(needy)
            # Programs that fail on the same inputs have the same fault, as far as can be told.
            unlike = {tuple(one in other.kills for other in self._killers.values()): one for one in needy}
            if unlike:
                first, *others = unlike.values()
                verdict, companions = spare.outcomes[first].verdict, tuple(others[:_MOST_COMPANIONS])
                failing.append(FailingInput(first, spare.data, verdict=verdict, companions=companions))
        reduced = filter(None, reduce_each(self._setup, failing, _SHRINK_S) if failing else ())
        self._add([Killer(one.evidence.input, one.evidence.answer) for one in reduced])

    def _packed(self, killers: Sequence[Killer]) -> list[Killer]:
        """Where a file holds several cases, the same cases in fewer files."""
        packed: list[Killer] = []
        for killer in killers:
            for at, earlier in enumerate(packed):
                if joined := self._joined(earlier, killer):
                    packed[at] = joined
                    break
            else:
                packed.append(killer)
        return packed

    def _joined(self, first: Killer, second: Killer) -> Killer | None:
        contract = self._setup.legality.contract
        if not (contract and contract.multi_case) or len(first.data) + len(second.data) > SMALL_BYTES:
            return None
        try:
            cases: list[Case] = [
                case for one in (first, second) for case in read(contract, one.data, strict=False)
            ]
            if fit(contract, cases) < len(cases):
                return None
            data = write(contract, cases)
        except InputError:
            return None
        answer = self._setup.session.here.call(_answer_if_legal, self._matchup, data)
        return None if answer is None else Killer(data, answer, first.kills | second.kills)

    @property
    def _matchup(self) -> Matchup:
        return self._setup.matchup(self._crowd.programs[0])


def _variant(contract: Contract, data: bytes, rng: Random) -> bytes | None:
    try:
        return as_legal_file(
            contract, mutated(contract, read(contract, data, strict=False), rng, rng.randint(1, 3))
        )
    except InputError:
        return None


def _answer_if_legal(context: WorkerContext, matchup: Matchup, data: bytes) -> bytes | None:
    """None if the input is refused, or if the oracle or a witness fails on it."""
    try:
        if matchup.trust.legality.objection(context.warm(), data):
            return None
        differential = DifferentialTest(context, matchup)
        answer = differential.answer(data)
        return (
            None if answer is None or differential.ask_witnesses(data, answer, Verdict.WA) else answer.read()
        )
    except JudgeFault:
        return None
