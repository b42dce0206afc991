"""DMOJ's tests, batches and generators."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.units import MAX_BYTES, MAX_SECONDS
from ojharness.base.yamlnodes import Node
from ojharness.model import GENERATOR_LIMITS, MIB, Group, Limits, ScriptLine, Test
from ojharness.problems.formats.accounting import Fields
from ojharness.problems.formats.dmoj.checkers import Checkers
from ojharness.problems.formats.dmoj.programs import Home
from ojharness.problems.formats.dmoj.settings import TEST_KEYS, UNUSED_TEST_KEYS, fields_of, typed
from ojharness.problems.formats.subtasks import ListedSubtask, name_after

_OUTPUT_BYTES = 24 * MIB
_GENERATOR_KEYS = ("source", "language", "flags", "args", "time_limit", "memory_limit")


class _Item(NamedTuple):
    """An entry of `test_cases`: a batch, or one test."""

    node: Node
    fields: Fields
    tests: list[Test]
    batch: int  # Counted from 1. It is 0 for a lone test.

    @property
    def is_free(self) -> bool:
        """Whether it has no points. If such a one fails, DMOJ skips all that follows."""
        return not any(test.points for test in self.tests)


class Suite:
    """The tests of one problem, with the runs of generators that make some of them."""

    def __init__(self, home: Home, top: Fields, checkers: Checkers) -> None:
        self._home, self._checkers = home, checkers
        self._top = {key: node for key, node in top.items() if key in TEST_KEYS}
        self._generators: dict[str, ScriptLine] = {}
        self._items: list[_Item] = []
        self._count = self._batches = 0
        self._names: set[str] = set()
        self.lines: list[ScriptLine] = []
        self.symlinks: list[Node | None] = []  # Each test's.

    def add(self, items: Sequence[Node], *, are_pretests: bool = False) -> None:
        for node in items:
            fields = self._fields_of(node, self._top, "batched")
            self._batches += "batched" in fields
            batch = self._batches if "batched" in fields else 0
            if batch:
                inherited = {key: value for key, value in fields.items() if key != "batched"}
                cases = [
                    (one, self._fields_of(one, inherited, "batched")) for one in fields["batched"].items()
                ]
            else:
                cases = [(node, fields)]
            tests = [self._test(one, own, batch, is_pretest=are_pretests) for one, own in cases]
            if any(test.points for test in tests) and not all(test.points for test in tests):
                raise node.error("only some tests of this batch have `points: 0`, so it could never score")
            self._items.append(_Item(node, fields, tests, batch))

    def subtasks(self) -> list[ListedSubtask]:
        """Each batch is a group, and so is each stretch of lone tests that all have points, or all none."""
        subtasks: list[ListedSubtask] = []
        gate: tuple[str, ...] = ()
        first = 1
        for (batch, is_free), alike in groupby(self._items, lambda item: (item.batch, item.is_free)):
            items = list(alike)
            tests = [test for item in items for test in item.tests]
            if batch:
                needs = tuple(dict.fromkeys([*gate, *_dependencies(items[0])]))
                group = Group(
                    f"batch {batch}", (), "min", needs=needs, stop_on_reject=True, skipped_score_zero=True
                )
            else:
                name = f"tests {first}-{first + len(tests) - 1}" if len(tests) > 1 else f"test {first}"
                group = Group(name, (), "sum", needs=gate)
            subtasks.append(ListedSubtask(group, tests, items[0].node.where))
            gate, first = (group.name,) if is_free else gate, first + len(tests)
        return subtasks

    def _fields_of(self, node: Node, inherited: Fields, *more: str) -> Fields:
        return fields_of(node, (*TEST_KEYS, *more), UNUSED_TEST_KEYS, self._home.diagnostics, inherited)

    def _test(self, node: Node, fields: Fields, batch: int, *, is_pretest: bool) -> Test:
        if batch and "batched" in fields:
            raise node.error("a batch cannot hold another")
        self._count += 1
        name = name_after(fields["in"].text()) if "in" in fields else str(self._count)
        name = f"{name}#{self._count}" if name in self._names else name
        self._names.add(name)
        data, answer = (self._home.data(fields[key]) if key in fields else None for key in ("in", "out"))
        is_binary = "binary_data" in fields and fields["binary_data"].flag()
        if "generator" in fields:
            self._generate(node, fields, name)
        else:
            answer = answer or Blob.of(b"")
        self.symlinks.append(fields.get("symlinks"))
        most, points = fields.get("output_limit_length"), fields.get("points")
        return Test(
            name,
            data or Blob.of(b"", f"test {name}"),
            answer,
            points=0.0 if is_pretest else points.number(0) if points else 1.0,
            checker=self._checkers.name_of(fields.get("checker")),
            checker_args=(str(self._count - 1), str(batch), str(int(is_binary))),
            limits=Limits(output_bytes=most.integer(1, MAX_BYTES) if most else _OUTPUT_BYTES),
            is_binary=is_binary,
        )

    def _generate(self, node: Node, fields: Fields, name: str) -> None:
        """Adds the run that makes a test, unless both its files are stored."""
        args = fields["generator_args"].items() if "generator_args" in fields else []
        if "in" in fields and (args or "generator_in" in fields):
            raise node.error("this test has both a file `in` and arguments for the generator; keep one")
        if not fields.keys() >= {"in", "out"}:
            line = replace(self._generator(fields["generator"]), only_answers="in" in fields)
            stdin = self._home.data(fields["generator_in"]) if "generator_in" in fields else None
            words = _words(args) or line.args
            self.lines.append(replace(line, args=words, makes=((name, ""),), where=node.where, stdin=stdin))

    def _generator(self, node: Node) -> ScriptLine:
        """A line with all that the tests of one generator share."""
        if node.where not in self._generators:
            fields = {"source": node}
            if isinstance(node.value, dict):
                fields = fields_of(node, _GENERATOR_KEYS, ["compiler_time_limit"], self._home.diagnostics)
            if "source" not in fields:
                raise node.error("a generator needs its `source`")
            source = self._home.program(fields["source"], fields.get("language"), fields.get("flags"))
            args = _words(fields["args"].items()) if "args" in fields else ()
            self._generators[node.where] = ScriptLine(
                source, args, (), protocol="dmoj", limits=_limits(fields)
            )
        return self._generators[node.where]


def _limits(generator: Fields) -> Limits:
    limits = GENERATOR_LIMITS
    if time := generator.get("time_limit"):
        limits = replace(limits, time_s=min(time.number(0), MAX_SECONDS) or limits.time_s)
    if memory := generator.get("memory_limit"):
        limits = replace(limits, memory_bytes=1024 * memory.integer() or limits.memory_bytes)
    return limits


def _words(args: Sequence[Node]) -> tuple[str, ...]:
    for arg in (arg for arg in args if "\0" in str(arg.value)):
        raise arg.error("an argument cannot hold a null character")
    return tuple(str(typed(arg)) for arg in args)


def _dependencies(item: _Item) -> list[str]:
    names = []
    for node in item.fields["dependencies"].items() if "dependencies" in item.fields else ():
        if not 1 <= node.integer() < item.batch:
            raise node.error(
                f"batch {item.batch} can depend only on earlier batches, which are counted from 1"
            )
        names.append(f"batch {node.integer()}")
    return names
