"""A small input on which a student's program fails, found without starting from any hidden test.

Shrinking a hidden test would not do: a program can fail on just the part of it that its author wants to see.
"""

import copy
from collections.abc import Sequence

from msgspec.structs import replace

from ojharness.base.blobs import fingerprint
from ojharness.classroom.feedback.hidden_inputs import LARGEST_TRIED, HiddenInputs, HiddenValues
from ojharness.errors import UsageError
from ojharness.inference.spec_text import spec_text
from ojharness.judging.evidence import Evidence
from ojharness.judging.testdata import is_public
from ojharness.model import Source, Verdict
from ojharness.results import SHOWN_BYTES
from ojharness.search.confirm import confirm
from ojharness.search.driver import Driver
from ojharness.search.finder import CounterexampleFinder
from ojharness.search.grounds import NO_ORACLE, Grounds
from ojharness.search.stages import Stages
from ojharness.search.strategies.draws import Draws
from ojharness.search.strategies.size_schedule import SizeSchedule
from ojharness.search.tally import Budget
from ojharness.session import Session
from ojharness.suites.inputs.generators import (
    DEFAULT,
    GeneratorCall,
    default_mix,
    inferred_generator,
    needs_inference,
)

_SEARCH = Budget(seconds=6.0, files=4000, most_bytes=LARGEST_TRIED)
_SECOND_SEARCH = Budget(seconds=1.0, files=600, most_bytes=LARGEST_TRIED)
_TRIAL = Budget(seconds=2.0, files=12, most_bytes=LARGEST_TRIED)  # Of each generator.
_SHRINK_S, _SEED = 10.0, 1
_MOST_KNOWN = 8


class SmallInputs:
    """One search for a whole class. Programs that fail alike are first tried on each other's inputs."""

    def __init__(self, session: Session, first: Source, right: Sequence[Source]) -> None:
        """Raises JudgeError where no search can be made."""
        problem = session.problem
        if any(test.args or test.files for test in problem.tests):
            raise UsageError("a new input would need the arguments or files of a hidden test")
        self._session = session
        self.grounds = grounds = Grounds.with_answers_by(right, problem, first)
        self._calls = self._inferred_calls() if needs_inference(problem, None) else default_mix(problem)
        self._values: HiddenValues | None = None  # Only a problem's own generators could know them.
        hidden = self._hidden_inputs()
        if not all(call.is_blind for call in self._calls):
            self._values = HiddenValues(problem)
            self._calls = self._without_hand_made(self._calls, hidden)
            if grounds.inference:  # It stands in for the generators, and has learned from the hidden tests.
                hidden = self._hidden_inputs()
        if grounds.lacks_oracle:
            session.note(f"a small input can show a student a crash, but not a wrong answer: {NO_ORACLE}")
        grounds.call_witnesses(session, is_proven=False)
        grounds.pair = replace(grounds.pair, withheld=hidden)
        self._public = replace(problem, tests=tuple(filter(is_public, problem.tests)))
        self._known: dict[object, list[bytes]] = {}
        self._fruitless: set[object] = set()
        pair = grounds.pair
        documents = grounds.inference.documents if grounds.inference else None
        self.key = fingerprint(
            pair.oracle, pair.witnesses, problem.tests, problem.generators, problem.plan, documents
        )

    @property
    def is_guess(self) -> bool:
        return self.grounds.legality.is_guess

    def find(self, source: Source, manner: object) -> Evidence | None:
        """`manner` is the same for programs that fail the same tests in the same way."""
        pair = replace(self.grounds.pair, submission=source)
        for data in self._known.get(manner, ()):
            found = self._session.here.call(confirm, pair, data, None, False)
            if found and found.verdict != Verdict.JE:
                return found
        grounds = copy.copy(self.grounds)
        grounds.pair = pair
        finder = CounterexampleFinder(grounds, _SHRINK_S)
        finder.is_generated = not grounds.legality.is_inferred
        session = self._session.seeing(self._public)
        stages = Stages(session, finder, self._calls, _SEED, is_free=True, on_progress=None)
        stages.run(_SECOND_SEARCH if manner in self._fruitless else _SEARCH)
        found = finder.found
        if not found or found.verdict == Verdict.JE or len(found.input) > SHOWN_BYTES:
            return None
        return None if found.input in pair.withheld or self._has_hidden_value(found.input) else found

    def remember(self, manner: object, found: Evidence | None) -> None:
        known = self._known.setdefault(manner, [])
        if found is None:
            self._fruitless.add(manner)
        elif found.input not in known and len(known) < _MOST_KNOWN:
            known.append(found.input)

    def _hidden_inputs(self) -> HiddenInputs:
        grounds = self.grounds
        draft = grounds.inference.draft if grounds.inference else None
        described = replace(self._session.problem, input=grounds.legality.contract)
        return HiddenInputs.of(described, spec_text(draft) if draft else "")

    def _without_hand_made(self, calls: list[GeneratorCall], hidden: HiddenInputs) -> list[GeneratorCall]:
        """Less those of the problem's own generators that repeat a case or a value of a hidden test."""
        session = self._session

        def repeats(call: GeneratorCall) -> bool:
            driver = Driver(session.pool, [Draws(SizeSchedule.of(session.problem, [call], _SEED))])
            while made := driver.next_report(None, _TRIAL):
                if made.data in hidden or self._has_hidden_value(made.data):
                    return True
            return False

        if kept := [call for call in calls if call.is_blind or not repeats(call)]:
            return kept
        if not session.problem.input:
            return self._inferred_calls()
        if not (session.problem.check or session.problem.validators):
            raise UsageError("the problem's generators would give its hidden tests away")
        return [GeneratorCall(DEFAULT, self.grounds.legality, sized=True)]

    def _has_hidden_value(self, data: bytes) -> bool:
        return bool(self._values and self._values.occur_in(data))

    def _inferred_calls(self) -> list[GeneratorCall]:
        grounds = self.grounds
        grounds.choose_oracle(self._session)
        grounds.infer(self._session, {})
        if not grounds.legality.contract:
            cause = grounds.inference.obstacle if grounds.inference else ""
            raise UsageError(f"no contract could be inferred: {cause}")
        return [inferred_generator(grounds.legality, {})]
