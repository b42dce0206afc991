"""A contract for a problem that has none, from inputs that are known to be legal."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.encodings import to_unix
from ojharness.contract.infer.draft import Draft
from ojharness.contract.infer.examples import Example
from ojharness.contract.infer.inference import QUICK, Inferred, NoLayout, infer_drafts
from ojharness.contract.infer.spec_text import contract_of
from ojharness.contract.infer.wishes import reaching
from ojharness.generation.corrections import corrected
from ojharness.generation.validator_trust import trusted_validators
from ojharness.grading.jobs import compile_source
from ojharness.judging.legality import Legality
from ojharness.model import Source, Test
from ojharness.session import Session

PROBING_S = 4.0

_SMALL_BYTES, _SMALL_FILES, _VETTING_FILES = 2000, 6, 3


class Inference:
    """The examples so far, and the `legality` that they have led to."""

    def __init__(self, session: Session, legality: Legality, *, budget: int = QUICK) -> None:
        self._session, self._budget = session, budget
        self.legality = legality
        self.examples = [
            Example(test.input.name or test.name, test.input, test.input.size, test.answer)
            for test in session.problem.tests
            if not test.advisory
        ]
        self.draft: Draft | None = None
        self.files = 0  # Those that it has read whole.
        self.obstacle = ""  # Why there is no contract.
        self._inferred: Inferred | None = None
        self._compiling = [session.pool.submit(compile_source, one.source) for one in legality.validators]
        self._is_vetted = not legality.validators

    def add(self, name: str, data: bytes, *, is_required: bool = False) -> None:
        """An input that is no stored test, or one that must not go unread."""
        self.examples.append(Example(name, Blob.of(data, name), len(data), None, is_required))
        self._inferred, self.obstacle = None, ""

    def read_examples(self) -> None:
        """This runs no program, so it can go on while they compile."""
        self._session.report("inferring")
        try:
            if not self.examples:
                raise NoLayout("there is no input to learn from")
            are_tests = any(not test.advisory for test in self._session.problem.tests)
            self._inferred, self.obstacle = infer_drafts(self.examples, self._budget, are_tests), ""
        except NoLayout as error:
            self.obstacle = str(error)

    def vet_validators(self) -> Legality:
        session = self._session
        while self._compiling:
            session.pool.result_of(self._compiling.pop())
        if not self._is_vetted:
            legal = [to_unix(one.blob.read()) for one in self._smallest(_VETTING_FILES)]
            self.legality, notes = session.here.call(trusted_validators, self.legality, legal)
            session.note(*notes)
            self._is_vetted = True
        return self.legality

    def conclude(
        self, right: tuple[Source, Test] | None, pins: Mapping[str, object], seconds: float = PROBING_S
    ) -> Legality:
        """`right` is a right solution, with how to run it. A pinned number is taken to be legal."""
        if self._inferred is None and not self.obstacle:
            self.read_examples()
        self.vet_validators()
        if self._inferred is None:
            return self.legality
        drafts, self.files, notes = self._inferred
        draft = drafts[0]
        if self.legality.validators or (drafts[1:]):
            small = [
                to_unix(one.blob.read()) for one in self._smallest(_SMALL_FILES) if one.size < _SMALL_BYTES
            ]
            draft, doubts = self._session.here.call(corrected, drafts, self.legality, small, right, seconds)
            notes = notes + doubts
        self._session.note(*notes)
        self.draft = reaching(draft, pins)
        self.legality = replace(self.legality, contract=contract_of(self.draft), is_inferred=True)
        return self.legality

    def _smallest(self, count: int) -> Sequence[Example]:
        return sorted(self.examples, key=lambda one: one.size)[:count]
