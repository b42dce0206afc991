"""Stored inputs that another version of the generator drew, and whether they still stand for their plan.

Such a file cannot be drawn again, so the manifest's hash vouches for it. It is kept as long as its group's
plan is unchanged. Where a digest of the plan was recorded, that decides. A manifest of version 1 has none, so
the files themselves are the evidence: they must be as many as planned, be legal, and keep their pins.

Inputs that owe nothing to the contract's generator are made again as ever, and compared.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from ojharness.base.blobs import Blob
from ojharness.contract.generate.version import GENERATOR_VERSION
from ojharness.judging.context import WorkerContext
from ojharness.model import Problem, PythonModule
from ojharness.problems.hooks.process import run_hook
from ojharness.session import Session
from ojharness.suites.build.make_test import numbered
from ojharness.suites.build.manifest import GroupRecord, Manifest
from ojharness.suites.build.planned import Order
from ojharness.suites.inputs.generators import FULL_SCALE, GeneratorCall, generator_functions

Place = tuple[int, int]  # The position of an order, and that of a file among the order's files.


class OlderInputs:
    """The groups of a built suite that another version of the generator drew."""

    def __init__(
        self,
        problem: Problem,
        manifest: Manifest,
        orders: Sequence[Order],
        seen_plans: Mapping[str, str],
        *,
        keeps: bool = True,
    ) -> None:
        """`seen_plans` stands in for the digests that the manifest lacks. Without `keeps`, none is kept."""
        self._problem, self._manifest, self._orders = problem, manifest, orders
        self._folder = Path(problem.tests_folder or problem.folders[-1])
        groups = dict.fromkeys(order.group for order in orders)
        self.plans = {group: plan_digest(problem, group) for group in groups}
        self._candidates = {
            group
            for group, plan in self.plans.items()
            if keeps
            and (record := manifest.record_of(group)).generator != GENERATOR_VERSION
            and manifest.inputs_of(group)
            and plan == (record.plan or seen_plans.get(group, plan))
        }
        self.kept_groups: dict[str, int] = {}  # With their versions. `kept` fills it.

    def may_keep(self, order: Order) -> bool:
        """Whether drawing its input can wait until `kept` has said that the stored one will not do."""
        return order.call.is_blind and order.group in self._candidates

    def has_doubts(self, made: Sequence[Sequence[str]]) -> bool:
        """Whether any stored input may be kept in place of a new one, so that `kept` has work to do."""
        return any(self._stored_otherwise(group, made) for group in self._candidates)

    def kept(self, session: Session, made: Sequence[Sequence[str]]) -> dict[Place, Blob]:
        """The stored inputs that stay, even if edited or missing: compare them with the manifest.

        `made` has the digests of the inputs that each order gives today, and none where `may_keep` held.
        """
        kept = {}
        for group in sorted(self._candidates):
            stored = self._stored_otherwise(group, made)
            of_functions = sorted({at for at, _ in stored if not self._orders[at].call.is_blind})
            answers = session.pool.map(_calls_the_generator, ((self._orders[at],) for at in of_functions))
            changed = {at for at, calls in zip(of_functions, answers, strict=True) if not calls}
            drawn = {place: name for place, name in stored.items() if place[0] not in changed}
            files = {place: Blob.file(self._folder / name) for place, name in drawn.items()}
            jobs = [(self._orders[at], file) for (at, _), file in files.items() if self.is_whole(file)]
            if drawn and all(list(session.pool.map(_fits_its_order, jobs))):
                kept.update(files)
                self.kept_groups[group] = self._manifest.record_of(group).generator
        return kept

    def listed_digest(self, file: Blob) -> str:
        return self._manifest.files[Path(file.name).relative_to(self._folder).as_posix()]

    def is_whole(self, file: Blob) -> bool:
        return Path(file.name).is_file() and file.digest == self.listed_digest(file)

    def records(self) -> dict[str, GroupRecord]:
        """What a new manifest is to say of each group."""
        return {
            group: GroupRecord(self.kept_groups.get(group, GENERATOR_VERSION), plan)
            for group, plan in self.plans.items()
        }

    def _stored_otherwise(self, group: str, made: Sequence[Sequence[str]]) -> dict[Place, str]:
        """The group's inputs that were not made today as they are listed; none if their number changed."""
        digests: dict[Place, str] = {}
        for at, order in enumerate(self._orders):
            if order.group == group:
                own = [""] if self.may_keep(order) else made[at]
                digests.update(((at, index), digest) for index, digest in enumerate(own))
        names = {place: f"{group}/{numbered(index, len(digests))}.in" for index, place in enumerate(digests)}
        listed = self._manifest.inputs_of(group)
        if listed.keys() != set(names.values()):
            return {}
        return {place: name for place, name in names.items() if digests[place] != listed[name]}


def plan_digest(problem: Problem, group: str) -> str:
    """A digest of all that the contract's generator is told for a group, by the spec or by a function.

    It is stored, so it takes only what the user wrote, and must stay the same in every release.
    """
    entries = [entry for entry in problem.plan if entry.name == group and entry.generator]
    sources = [
        ["" if one.program else one.generator, one.files or 1, one.cases, one.args, one.argv]
        for one in entries
    ]
    constraints = [subtask.constraints for subtask in problem.subtasks if subtask.name == group]
    functions = generator_functions(problem)
    modules = [problem.generators] if any(entry.generator in functions for entry in entries) else []
    code = [file.digest for module in modules if module for _, file in module.files]
    plan = json.dumps([problem.written_input, constraints, sources, code])
    return hashlib.sha256(plan.encode()).hexdigest()[:16]


def _fits_its_order(context: WorkerContext, order: Order, file: Blob) -> bool:
    """Whether a stored input is legal, and is of the kind that the order asks for."""
    from ojharness.contract import read
    from ojharness.contract.generate.pin_checks import keeps_pins

    call, data = order.call, file.read()
    if call.legality.objection(context, data):
        return False
    contract = call.legality.contract
    if contract is None or not call.is_blind or not (call.args or call.cases):
        return True
    cases = read(contract, data, strict=True)
    # A header may allow fewer cases than were asked for.
    has_its_cases = call.cases in (None, len(cases)) or contract.frame.counter is not None
    return has_its_cases and keeps_pins(contract, cases, dict(call.args))


def _calls_the_generator(context: WorkerContext, order: Order) -> bool:
    """Whether the order is for a function that has the contract's generator draw for it."""
    module, seconds = context.problem.generators, context.problem.helper_limits.time_s
    if not (order.call.is_function and module):
        return False
    arguments = order.call, order.seed
    return run_hook(module, order.call.title, _watch_function, *arguments, returns=bool, seconds=seconds)


def _watch_function(module: PythonModule, call: GeneratorCall, seed: int) -> bool:
    """Calls the function once more, in its host, and says whether the generator ran meanwhile."""
    from ojharness.contract.generate.draw_file import file_numbers
    from ojharness.suites.inputs.functions import function_file

    before = next(file_numbers)
    function_file(module, call, seed, 0, FULL_SCALE)
    return next(file_numbers) > before + 1
