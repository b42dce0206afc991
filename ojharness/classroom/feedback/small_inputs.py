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
from ojharness.judging.testdata import is_public, legal_tests
from ojharness.model import Source, Verdict
from ojharness.results import SHOWN_BYTES
from ojharness.search import Budget, Goal, Plan, SearchSetup, find
from ojharness.search.confirm import confirm
from ojharness.search.setup import NO_ORACLE
from ojharness.search.sources.draws import Draws, drawn_files
from ojharness.session import Session
from ojharness.suites.inputs.generators import (
    DEFAULT,
    GeneratorCall,
    default_mix,
    needs_inference,
)

_SEARCH = Budget(seconds=6.0, files=4000)
_SECOND_SEARCH = Budget(seconds=1.0, files=600)
_TRIAL = Budget(seconds=2.0, files=12)  # Of each generator.
_SHRINK_S, _SEED = 10.0, 1
_MOST_KNOWN = 8
_AHEAD = 8  # Programs for each worker.


class SmallInputs:
    """One search for a whole class. Programs that fail alike are first tried on each other's inputs."""

    def __init__(self, session: Session, first: Source, right: Sequence[Source]) -> None:
        """Raises JudgeError where no search can be made."""
        problem = session.problem
        if any(test.args or test.files for test in problem.tests):
            raise UsageError("a new input would need the arguments or files of a hidden test")
        self._session = session
        self.setup = setup = SearchSetup(session, right, accused=first, explains_marks=True)
        setup.is_cautious = False
        calls = self._inferred_calls() if needs_inference(problem, None) else default_mix(problem)
        self._values: HiddenValues | None = None  # Only a problem's own generators could know them.
        hidden = self._hidden_inputs()
        if not all(call.is_blind for call in calls):
            self._values = HiddenValues(problem)
            calls = self._without_hand_made(calls, hidden)
            if setup.inference:  # It stands in for the generators, and has learned from the hidden tests.
                hidden = self._hidden_inputs()
        if setup.lacks_oracle:
            session.note(f"a small input can show a student a crash, but not a wrong answer: {NO_ORACLE}")
        setup.prefer_quicker_oracle()
        if bar := setup.bar_to_new_inputs(first):
            raise UsageError(bar)
        setup.call_witnesses(is_proven=False)
        self._public = replace(problem, tests=tuple(filter(is_public, problem.tests)))
        self._plan = Plan(
            seed=_SEED,
            budget=_SEARCH,
            generators=calls,
            tests=legal_tests(self._public),
            goal=Goal(withheld=hidden, most_bytes=LARGEST_TRIED),
            shrink_seconds=_SHRINK_S,
        )
        self._known: dict[object, list[bytes]] = {}
        self._ahead: dict[str, Evidence | None] = {}  # By path: on the first input known for its manner.
        self._fruitless: set[object] = set()
        documents = setup.inference.documents if setup.inference else None
        self.key = fingerprint(
            setup.oracle, setup.witnesses, problem.tests, problem.generators, problem.plan, documents
        )

    @property
    def is_guess(self) -> bool:
        return self.setup.legality.is_guess

    def find(self, source: Source, manner: object, classmates: Sequence[Source] = ()) -> Evidence | None:
        """`manner` is the same for programs that fail the same tests in the same way.

        The `classmates` are such programs that will be asked about later.
        """
        known = self._known.get(manner, [])
        if known and classmates and source.path not in self._ahead:
            self._confirm_ahead([source, *classmates], known[0])
        if found := self._ahead.pop(source.path, None):
            return found
        for data in known:
            found = self._session.here.call(confirm, self.setup.matchup(source), data)
            if found and found.verdict != Verdict.JE:
                return found
        setup = copy.copy(self.setup)
        # A contract that it infers for itself must know nothing of the hidden tests.
        setup.session = self._session.in_silence().seeing(self._public)
        plan = replace(self._plan, budget=_SECOND_SEARCH) if manner in self._fruitless else self._plan
        best = find(setup, source, plan)
        found = best.evidence if best else None
        if not found or found.verdict == Verdict.JE or len(found.input) > SHOWN_BYTES:
            return None
        return None if found.input in plan.goal.withheld or self._has_hidden_value(found.input) else found

    def remember(self, manner: object, found: Evidence | None) -> None:
        known = self._known.setdefault(manner, [])
        if found is None:
            self._fruitless.add(manner)
        elif found.input not in known and len(known) < _MOST_KNOWN:
            known.append(found.input)

    def _confirm_ahead(self, sources: Sequence[Source], data: bytes) -> None:
        """Tries some programs on all cores. Only a wrong answer is kept: a time must be taken alone."""
        sources = sources[: _AHEAD * self._session.pool.size]
        jobs = ((self.setup.matchup(source), data) for source in sources)
        for source, found in zip(sources, self._session.pool.map(confirm, jobs), strict=True):
            self._ahead[source.path] = found if found and found.verdict == Verdict.WA else None

    def _hidden_inputs(self) -> HiddenInputs:
        setup = self.setup
        draft = setup.inference.draft if setup.inference else None
        described = replace(self._session.problem, input=setup.legality.contract)
        return HiddenInputs.of(described, spec_text(draft) if draft else "")

    def _without_hand_made(self, calls: list[GeneratorCall], hidden: HiddenInputs) -> list[GeneratorCall]:
        """Less those of the problem's own generators that repeat a case or a value of a hidden test."""
        session = self._session

        def repeats(call: GeneratorCall) -> bool:
            made = drawn_files(session, Draws([call], _SEED), _TRIAL)
            small = (one.data for one in made if len(one.data) <= LARGEST_TRIED)
            return any(data in hidden or self._has_hidden_value(data) for data in small)

        if kept := [call for call in calls if call.is_blind or not repeats(call)]:
            return kept
        if not session.problem.input:
            return self._inferred_calls()
        if not (session.problem.check or session.problem.validators):
            raise UsageError("the problem's generators would give its hidden tests away")
        return [GeneratorCall(DEFAULT, self.setup.legality, sized=True)]

    def _has_hidden_value(self, data: bytes) -> bool:
        return bool(self._values and self._values.occur_in(data))

    def _inferred_calls(self) -> list[GeneratorCall]:
        if calls := self.setup.inferred_generators({}):
            return calls
        raise UsageError(f"no contract could be inferred: {self.setup.obstacle}")
