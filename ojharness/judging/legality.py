"""Whether an input is legal: by the contract, its check function and the validator programs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.encodings import to_unix
from ojharness.base.text import strip_line_ends
from ojharness.errors import JudgeFault
from ojharness.judging.context import WorkerContext
from ojharness.judging.helpers import STUCK, run_validator
from ojharness.model import HELPER_LIMITS, MIB, Files, Helper, Hook, Problem, Subtask, Test, ValidatorArgs
from ojharness.problems.formats.native.plan import group_arguments
from ojharness.problems.hooks import jobs
from ojharness.problems.hooks.process import run_hook
from ojharness.results import Voucher

if TYPE_CHECKING:
    from ojharness.contract import Accepts, Case, Contract


class Objection(Struct, frozen=True):
    """Why an input is not legal, and where, if that is known."""

    message: str
    line: int | None = None
    column: int | None = None
    is_to_values: bool = False  # The contract's, to what the file says and not to how it is written.

    def at(self, name: str) -> str:
        return f"{name}:{self.line}:{self.column}: {self.message}" if self.line else f"{name}: {self.message}"


class ValidatorCall(Struct, frozen=True):
    """What validators are given beside the input."""

    flags: ValidatorArgs = ()
    args: tuple[str, ...] = ()  # The submission's own, which follow the flags.
    files: Files = ()

    def asks(self, validator: Helper) -> bool:
        return not validator.is_on_request or validator.name in dict(self.flags)

    def arguments(self, validator: Helper) -> tuple[str, ...]:
        flags = dict(self.flags)
        return flags.get(validator.name, flags.get("", ())) + self.args


class IllegalInput(JudgeFault):
    """A generator made an input that is not legal."""


class Legality(Struct, frozen=True):
    """All that decides whether an input is legal for one test, or for a problem's groups.

    Generating, validating and shrinking take this record and never the problem, so that they cannot disagree.
    """

    contract: Contract | None
    check_hook: Hook | None
    validators: tuple[Helper, ...]
    # A package gives its validators other arguments for each group. An input must suit one of the groups.
    groups: tuple[ValidatorCall, ...]
    is_inferred: bool = False  # The contract then guides the making of inputs, and demands nothing.
    is_stated: bool = False  # Whether the inferred contract has rules from a statement or `--constraints`.
    unread: tuple[str, ...] = ()  # Their constraints that it lacks.
    guessed: tuple[str, ...] = ()  # What it has that they do not give.
    subtask: Subtask | None = None  # Then `contract` is that group's, which lies within `whole`.
    whole: Contract | None = None

    @classmethod
    def of_tests(cls, problem: Problem, tests: Sequence[Test]) -> Legality:
        """For an input in the group of any of these."""
        subtasks = {test.subtask for test in tests}
        return cls._of_calls(problem, tests)._within(problem, subtasks.pop() if len(subtasks) == 1 else "")

    @classmethod
    def of_group(cls, problem: Problem, name: str) -> Legality:
        """For a new input in a group of a spec."""
        call = ValidatorCall(group_arguments(problem.validators, name))
        return cls(problem.input, problem.check, problem.validators, (call,))._within(problem, name)

    def _within(self, problem: Problem, group: str) -> Legality:
        subtask = next((one for one in problem.subtasks if one.name == group), None)
        return (
            replace(self, contract=subtask.contract, subtask=subtask, whole=self.contract)
            if subtask
            else self
        )

    @classmethod
    def _of_calls(cls, problem: Problem, tests: Sequence[Test]) -> Legality:
        """The last test's is the likeliest to suit, so it is first."""
        calls = (ValidatorCall(test.validator_args, test.args, test.files) for test in reversed(tests))
        groups = tuple(dict.fromkeys(calls)) if problem.validators else ()
        return cls(problem.input, problem.check, problem.validators, groups or (ValidatorCall(),))

    @classmethod
    def of_test(cls, problem: Problem, test: Test) -> Legality:
        """The full demands, even of an advisory test."""
        return cls.of_tests(problem, [test])

    @classmethod
    def of_any_group(cls, problem: Problem) -> Legality:
        """For an input that is no stored test. Programs get the last test's arguments and files with it."""
        setting = [(test.args, test.files) for test in problem.tests[-1:]]
        return cls._of_calls(problem, [test for test in problem.tests if (test.args, test.files) in setting])

    def relaxed(self, advisory: bool = True) -> Legality:
        """An advisory input must keep the layout and the domains, but need not pass check or validators."""
        return replace(self, check_hook=None, validators=()) if advisory else self

    @property
    def can_vouch(self) -> bool:
        """Whether anything can tell a legal input from another."""
        return bool(self.contract or self.validators)

    @property
    def voucher(self) -> Voucher:
        """Who answers for an input that passes."""
        if self.contract and not self.is_inferred:
            return "contract"
        if self.validators:
            return "validator"
        return "statement" if self.is_stated else "guessed"

    @property
    def is_guess(self) -> bool:
        """Whether an input that passes may well break a promise that nobody has checked."""
        return self.voucher == "guessed" or (
            self.voucher == "statement" and bool(self.unread or self.guessed)
        )

    @property
    def is_exact(self) -> bool:
        """Whether its contract is known to allow every legal input."""
        return not self.is_inferred or (self.voucher == "statement" and not self.is_guess)

    @property
    def assumptions(self) -> list[str]:
        """What must be so, beside the stated rules, for an input that passes to be legal."""
        is_open = self.voucher == "statement" and self.guessed
        return [f"the guesses from the tests hold for {', '.join(self.guessed)}"] if is_open else []

    def causes(self, cases: Sequence[Case]) -> list[str | None]:
        """Why the check refuses each case, or None."""
        if (hook := self.check_hook) is None:
            return [None] * len(cases)
        return run_hook(hook.module, hook.title, jobs.causes, hook.name, cases, returns=list[str | None])

    def check_excusing(self, cases: Sequence[Case]) -> Accepts | None:
        """The check, less its objections to these cases: an advisory input may keep its own fault."""
        if self.check_hook is None:
            return None
        excused = {None, *self.causes(cases)}
        return lambda others: excused.issuperset(self.causes(others))

    def objection(self, context: WorkerContext, data: bytes) -> Objection | None:
        """The first of any kind, with the contract read strictly."""
        return self.contracts_objection(data, strict=True) or self.validators_objection(context, data)

    def contracts_objection(self, data: bytes, *, strict: bool) -> Objection | None:
        if self.contract is None or self.is_inferred:
            return None
        from ojharness.contract import InputError, require_legal

        try:
            if self.check_hook:
                _require_legal_and_checked(self.contract, self.check_hook, data, strict)
            else:
                require_legal(self.contract, data, strict=strict)
        except InputError as error:
            objection = Objection(error.message, error.line, error.column, error.stage != "syntax")
            return self._naming_the_group(objection, data, strict) if self.subtask else objection
        return None

    def _naming_the_group(self, objection: Objection, data: bytes, strict: bool) -> Objection:
        """Unless the input would be illegal in any group."""
        assert self.subtask
        whole = replace(self, contract=self.whole, subtask=None)
        if theirs := whole.contracts_objection(data, strict=strict):
            return theirs
        demands = f"the group {self.subtask.name} demands {', '.join(self.subtask.constraints)}"
        return replace(objection, message=f"{objection.message}; {demands}", is_to_values=True)

    def validators_objection(
        self, context: WorkerContext, data: bytes, *, hasty: bool = False
    ) -> Objection | None:
        """None if all the validators accept the input for one group, and else the first group's refusal.

        `hasty` is for an input of our own making, on which a validator may never finish.
        """
        # One that has got stuck before is asked last, so that it seldom sees an illegal input.
        validators = sorted(self.validators, key=lambda one: (STUCK, one.source.path) in context.memo)
        refusals = []
        for group in self.groups:
            answers = (
                run_validator(context, one, group.arguments(one), group.files, data, hasty)
                for one in validators
                if group.asks(one)
            )
            if (refusal := next(filter(None, answers), None)) is None:
                return None
            refusals.append(refusal)
        return Objection(refusals[0])

    def require(self, context: WorkerContext, data: bytes, maker: str) -> None:
        if objection := self.objection(context, data):
            raise IllegalInput(f"{maker} made an illegal input: {objection.at('input')}")

    def as_fed(self, data: bytes) -> bytes:
        """A new input as a program gets it. Without a contract its spaces may matter, so they stay."""
        return self.tidy(data) if self.voucher == "contract" else to_unix(data)

    def tidy(self, data: bytes) -> bytes:
        """The same tokens in the clean layout, as far as that is known."""
        if self.contract:
            from ojharness.contract import InputError, clean

            try:
                return clean(self.whole or self.contract, data)
            except InputError:
                return data
        data = strip_line_ends(to_unix(data) + b"\n").rstrip(b"\n")
        return data + b"\n" if data else data


def _require_legal_and_checked(contract: Contract, check: Hook, data: bytes, strict: bool) -> None:
    """Raises InputError. The host reads the file itself, so that no case has to travel."""
    from ojharness.contract import InputError

    run_hook(
        check.module,
        check.title,
        jobs.count_legal_cases,
        *(check.name, contract, data, strict),
        returns=int,
        raises=[InputError],
        seconds=HELPER_LIMITS.time_s + len(data) // MIB,  # Our own reading is not the hook's time.
    )


def objection_to(context: WorkerContext, legality: Legality, data: bytes) -> Objection | None:
    """`Legality.objection` as a job."""
    return legality.objection(context, data)
