"""A contract for a problem that has none, from inputs that are known to be legal and from its statement."""

import contextlib
import math
import pickle
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar, cast

from msgspec.structs import replace

from ojharness.base.blobs import Blob, fingerprint
from ojharness.base.encodings import to_unix
from ojharness.contract import InputError, read
from ojharness.errors import UsageError
from ojharness.inference.documents import Documents
from ojharness.inference.draft import Draft
from ojharness.inference.envelope import Envelope
from ojharness.inference.examples import Example
from ojharness.inference.facts import Rule
from ojharness.inference.facts import Source as FactSource
from ojharness.inference.inference import QUICK, Inferred, NoLayout, infer_drafts
from ojharness.inference.sources.pins import widen_to_include_pins
from ojharness.inference.spec_text import contract_of, guessed_parts, named
from ojharness.judging.legality import Legality
from ojharness.judging.testdata import legal_tests
from ojharness.model import Source, Test
from ojharness.problems.formats.statements.prose import prose_of
from ojharness.session import Session
from ojharness.suites.inputs.corrections import answers_cases_apart, corrected, sources_of_validators, widened
from ojharness.suites.inputs.validator_trust import trusted_validators, with_general_group
from ojharness.suites.run.jobs import compile_source
from ojharness.suites.run.kept_results import KeptResults

T = TypeVar("T")

PROBING_S = 4.0

_SMALL_BYTES, _SMALL_FILES, _VETTING_FILES = 2000, 6, 3
_LARGEST_OF_A_GROUP = 50_000
_MANY_FILES = 8


class Inference:
    """The examples so far, and the `legality` that they have led to."""

    def __init__(self, session: Session, legality: Legality, *, budget: int = QUICK) -> None:
        self._session, self._budget = session, budget
        self.legality = legality
        self.examples = [
            Example(test.input.name or test.name, test.input, test.input.size, test.answer)
            for test in legal_tests(session.problem)
        ]
        self.documents = _documents_of(session, legality)
        self.draft: Draft | None = None
        self.files = 0  # Those that it has read whole.
        self.obstacle = ""  # Why there is no contract.
        self._inferred: Inferred | None = None
        self._right: tuple[Source, Test] | None = None
        self._pins: Mapping[str, object] = {}
        self._key = ""  # Of the examples that it came from.
        self._is_vetted = not legality.validators

    def add(self, name: str, data: bytes) -> None:
        """An input that is no stored test."""
        self.examples.append(Example(name, Blob.of(data, name), len(data)))
        self._inferred, self.obstacle = None, ""

    def require(self, data: bytes) -> None:
        """An input that must not go unread, however large it is. It counts once if it is known already."""
        twins = (one for one in self.examples if one.size == len(data) and one.blob.read() == data)
        if twin := next(twins, None):
            self.examples.remove(twin)
        example = twin or Example("the failing input", Blob.of(data), len(data))
        self.examples.append(example._replace(is_required=True))
        self._inferred, self.obstacle = None, ""

    def read_examples(self) -> None:
        """This runs no program. It is a job, so that it shares the cores with whatever is compiling."""
        self._session.report("inferring")
        try:
            are_tests = bool(legal_tests(self._session.problem))
            identities = [one.identity for one in self.examples]
            self._key = fingerprint(identities, self.documents, self._budget, are_tests)
            self._inferred = self._remembered(self._key, partial(self._infer, are_tests))
        except NoLayout as error:
            self.obstacle = str(error)

    def _infer(self, are_tests: bool) -> Inferred:
        arguments = self.documents, self.examples, self._budget, are_tests
        if self._session.options.scheduler:  # The tests are here.
            return _drafts_from(None, *arguments)
        return self._session.pool.call(_drafts_from, *arguments)

    def vet_validators(self) -> Legality:
        if self._is_vetted:
            return self.legality
        session, given = self._session, self.legality
        builds = session.pool.map(compile_source, ((one.source,) for one in given.validators))
        key = fingerprint(given, [one.build for one in builds], [one.identity for one in self.examples])
        with contextlib.closing(KeptResults(session.problem, "trust", reuse=True)) as kept:
            if (places := kept.get(key, list[int])) is not None:
                self.legality = replace(given, groups=tuple(given.groups[place] for place in places))
            else:
                self.legality, doubts = self._trusted()
                session.note(*doubts)
                if not doubts:  # One may have come from the machine.
                    kept.put([(key, list(map(given.groups.index, self.legality.groups)))])
        self._is_vetted = True
        return self.legality

    def _trusted(self) -> tuple[Legality, list[str]]:
        legal = [to_unix(one.blob.read()) for one in self.smallest(_VETTING_FILES)]
        legality, doubts = self._session.here.call(trusted_validators, self.legality, legal)
        if legality.validators and legality.groups[1:]:
            legality = self._session.here.call(with_general_group, legality, self._one_of_each_group())
        return legality, doubts

    def conclude(
        self, right: tuple[Source, Test] | None, pins: Mapping[str, object], seconds: float = PROBING_S
    ) -> Legality:
        """`right` is a right solution, with how to run it. A pinned number is taken to be legal."""
        if self._inferred is None and not self.obstacle:
            self.read_examples()
        self.vet_validators()
        self._right, self._pins = right, pins
        if self._inferred is None:
            return self.legality
        drafts, close, self.files, notes, unread = self._inferred
        draft = drafts[0]
        if self.legality.validators or close > 1:
            small = self._small_inputs()
            correct = partial(
                self._session.here.call, corrected, drafts, close, self.legality, small, right, seconds
            )
            key = fingerprint(self._key, self.legality.validators, self.legality.groups, right)
            draft, doubts = self._remembered(key, correct, seconds)
            notes = notes + doubts
        self._session.note(*notes)
        self.draft = widen_to_include_pins(draft, pins)
        is_stated = not self.draft.sources.isdisjoint((FactSource.STATEMENT, FactSource.CONSTRAINTS))
        self.legality = replace(
            self.legality,
            contract=contract_of(self.draft),
            is_inferred=True,
            is_stated=is_stated,
            unread=tuple(unread),
            guessed=tuple(guessed_parts(self.draft)) if is_stated else (),
        )
        return self.legality

    def withdraw(self, obstacle: str) -> Legality:
        """Give up the contract that was concluded, for a reason that only the caller knows."""
        self._inferred, self.draft, self.obstacle = None, None, obstacle
        self.legality = replace(
            self.legality, contract=None, is_inferred=False, is_stated=False, unread=(), guessed=()
        )
        return self.legality

    def envelope(self) -> Envelope | None:
        """What the examples show of all that is not stated."""
        if self.draft is None:
            return None
        is_all_read = FactSource.STATEMENT in self.draft.sources and not self.legality.unread
        draft = replace(self.draft, habits=()) if is_all_read else self.draft
        tests = len(legal_tests(self._session.problem))
        noun = "known input" if tests < len(self.examples) else "sample" if tests < _MANY_FILES else "test"
        return Envelope(draft, noun, self._pins, self._has_separate_cases())

    def _has_separate_cases(self) -> bool:
        """Whether the cases are surely that. Single lines may be rows of one list, with an answer each."""
        draft, contract = self.draft, self.legality.contract
        if not (draft and draft.cases and draft.cases.rows.row and contract and self._right):
            return True
        return self._session.here.call(answers_cases_apart, contract, self._right, self._small_inputs())

    def _small_inputs(self) -> list[bytes]:
        return [to_unix(one.blob.read()) for one in self.smallest(_SMALL_FILES) if one.size < _SMALL_BYTES]

    def widen(self, seconds: float) -> Legality:
        """For large inputs: the tests may all be far below the bounds."""
        if self.draft and self.legality.validators:
            self._session.report("inferring", detail="how large an input may be")
            key = fingerprint(self.draft, self.legality.validators, self.legality.groups)
            work_out = partial(self._session.here.call, widened, self.draft, self.legality, seconds)
            self.draft = self._remembered(key, work_out, seconds)
            self.legality = replace(self.legality, contract=contract_of(self.draft))
        return self.legality

    def without_rules(self) -> Legality | None:
        """A few refusals do not prove a guessed rule, so where a validator watches, a search may break it."""
        if not (self.draft and self.draft.guesses(Rule) and self.legality.validators):
            return None
        return replace(self.legality, contract=contract_of(self.draft.without(self.draft.guesses(Rule))))

    def unenforced_rule_violated_by(self, data: bytes) -> str:
        """A guessed rule that every test keeps and the validator does not demand: perhaps an oversight."""
        if (
            not (self.draft and self._inferred)
            or (first := self._inferred.drafts[0]).layout != self.draft.layout
        ):
            return ""
        bare = self.draft.without(self.draft.guesses(Rule))
        for rule in first.guesses(Rule) if len(data) < _SMALL_BYTES and self.files >= _MANY_FILES else ():
            try:
                read(contract_of(bare.adding(rule)), data, strict=False)
            except InputError as error:
                if error.stage == "rule" and _keeps_rules(bare, data):
                    return named(self.draft, rule.condition)
            except UsageError:
                continue
        return ""

    def _remembered(self, key: str, work_out: Callable[[], T], seconds: float = math.inf) -> T:
        """Besides saving time, this makes a search repeat where the clock cut the probing short.

        Work that ran out of its `seconds` is done again only if it is given more.
        """
        with contextlib.closing(KeptResults(self._session.problem, "inference", reuse=True)) as kept:
            if (known := kept.get(key, tuple[float, bytes])) and known[0] >= seconds:
                return cast(T, pickle.loads(known[1]))
            started, result = time.monotonic(), work_out()
            had_s = seconds if time.monotonic() - started >= seconds else math.inf
            kept.put([(key, (had_s, pickle.dumps(result)))])
            return result

    def _one_of_each_group(self) -> list[bytes]:
        tests = sorted(legal_tests(self._session.problem), key=lambda test: -test.input.size)
        smallest = {test.validator_args: test.input for test in tests}
        return [to_unix(blob.read()) for blob in smallest.values() if blob.size < _LARGEST_OF_A_GROUP]

    def smallest(self, count: int) -> Sequence[Example]:
        return sorted(self.examples, key=lambda one: one.size)[:count]


def _keeps_rules(draft: Draft, data: bytes) -> bool:
    """Whether an input breaks none of the draft's rules."""
    try:
        read(contract_of(draft), data, strict=False)
    except InputError as error:
        return error.stage != "rule"
    return True


def _documents_of(session: Session, legality: Legality) -> Documents:
    statement = prose_of(session.problem, session.diagnostics)
    return Documents(statement, tuple(sources_of_validators(legality)), session.problem.constraints)


def _drafts_from(
    _: object, documents: Documents, examples: list[Example], budget: int, are_tests: bool
) -> Inferred:
    if not (examples or documents.statement):
        raise NoLayout("there is no input to learn from")
    if not documents:
        return infer_drafts(examples, budget, are_tests)
    from ojharness.inference.stated import infer_with

    return infer_with(documents, examples, budget, are_tests)
