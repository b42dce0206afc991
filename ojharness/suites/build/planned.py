"""The inputs that a spec plans: the orders for them, making them, and naming them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from ojharness.errors import JudgeError, JudgeFault
from ojharness.judging.context import WorkerContext
from ojharness.model import Problem, PythonModule
from ojharness.problems.formats.native.generate_list import MAX_FILES
from ojharness.problems.hooks.process import paths_read_by
from ojharness.session import Session
from ojharness.suites.build.make_test import make_test, numbered
from ojharness.suites.inputs.generators import GeneratorCall, group_generator

T = TypeVar("T")


class Order(Struct, frozen=True):
    """One file of a group, or all of a finite generator's."""

    group: str
    call: GeneratorCall
    index: int = 0  # Among the group's files from this very call.
    most: int | None = None  # Of a finite generator's files.

    @property
    def seed(self) -> int:
        return self.call.seed_for(self.group, self.index)


def orders_of(problem: Problem) -> list[Order]:
    orders, made = [], Counter[object]()
    for entry in (entry for entry in problem.plan if entry.generator):
        call = group_generator(problem, entry)
        if call.finite:
            orders.append(Order(entry.name, call, most=entry.files))
            continue
        first = made[key := (entry.name, call.seed_for())]  # The same call again goes on to further seeds.
        made[key] += entry.files or 1
        orders += [Order(entry.name, call, index) for index in range(first, made[key])]
    return orders


def make_inputs(
    session: Session, orders: Sequence[Order], paths_read: set[bytes]
) -> Iterator[tuple[int, bytes]]:
    """Each validated input, after the position of its order. Those of one order come in turn.

    The files and folders that hooks read for them are added to `paths_read`.
    """
    single = [at for at, order in enumerate(orders) if not order.call.finite]
    session.report("generating", 0, len(orders))
    for done, (at, (data, paths)) in enumerate(
        zip(single, session.pool.map(_make, ((orders[at],) for at in single)), strict=True)
    ):
        session.report("generating", done + 1, len(orders), orders[at].group)
        assert data is not None
        paths_read.update(paths)
        yield at, data
    for at, order in enumerate(orders):
        if order.call.finite:
            session.report("generating", detail=order.group)
            yield from ((at, data) for data in _all_of(session, order, paths_read))


def named(orders: Sequence[Order], files: Iterable[Sequence[T]]) -> dict[str, T]:
    """Each order's files, under the names of their tests. How many a group has decides their width."""
    groups: dict[str, list[T]] = {}
    for order, own in zip(orders, files, strict=True):
        groups.setdefault(order.group, []).extend(own)
    return {
        f"{group}/{numbered(index, len(members))}": file
        for group, members in groups.items()
        for index, file in enumerate(members)
    }


def _all_of(session: Session, order: Order, paths_read: set[bytes]) -> Iterator[bytes]:
    jobs = ((replace(order, index=index),) for index in range(order.most or MAX_FILES + 1))
    for count, (data, paths) in enumerate(session.pool.map(_make, jobs)):
        paths_read.update(paths)
        if data is None:
            session.pool.drain()
            return
        if count == MAX_FILES:
            raise JudgeFault(f"{order.call.title} fills more than {MAX_FILES:,} files; bound it with `files`")
        yield data


def _make(context: WorkerContext, order: Order) -> tuple[bytes | None, list[bytes]]:
    """The input, and all that this worker's hooks have read so far."""
    try:
        pair = make_test(context, order.call, order.seed, order.index, None)
    except JudgeError as error:
        subtask = order.call.legality.subtask
        if subtask and f"group {order.group}" not in str(error):
            error.args = (f"in the group {order.group} ({', '.join(subtask.constraints)}): {error}",)
        raise
    module = module_behind(context.problem, order.call)
    return pair and pair[0], paths_read_by(module) if module else []


def module_behind(problem: Problem, call: GeneratorCall) -> PythonModule | None:
    """The Python file that makes or checks the inputs of this call, if any does."""
    if call.is_function:
        return problem.generators
    return call.legality.check_hook.module if call.legality.check_hook else None
