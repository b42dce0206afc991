"""gen/GEN, and task-maker's gen/cases.gen: the subtasks, and where each input comes from."""

import math
import operator
import re
from collections.abc import Collection
from itertools import pairwise
from pathlib import Path

from msgspec import Struct

from ojharness.base.boundary import package_file
from ojharness.base.encodings import to_unix
from ojharness.base.text import clip, decode
from ojharness.errors import UsageError, did_you_mean
from ojharness.problems.formats.package_paths import any_case, path_inside
from ojharness.problems.formats.scripts import words_of

MAX_TESTS = 100_000
_DEFAULT = "default"  # A program of this name is the default one. Without one, the first that is declared is.
_COMPARISONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}
_OPERAND = r"(-?[0-9]{1,30}|\$\w+)"


class PlannedSubtask(Struct):
    """A subtask, with the numbers of the tests that are listed under it."""

    points: float
    where: str
    name: str = ""
    needs: list[str] = []  # By name. Their tests count for this one too.
    tests: list[int] = []
    validator: str = ""  # By name, in cases.gen.
    constraints: list[str] = []


class PlannedInput(Struct, frozen=True):
    """A file to copy, or else a generator's arguments."""

    where: str
    copy_of: Path | None = None
    generator: str = _DEFAULT
    args: tuple[str, ...] = ()


class GenFile:
    """gen/GEN or gen/cases.gen, or nothing at all for a task that has neither."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.inputs: list[PlannedInput] = []
        self.subtasks: list[PlannedSubtask] = []
        # Only cases.gen names its programs. Each is followed by the names of its arguments.
        self.generators: dict[str, tuple[Path, list[str]]] = {}
        self.validators: dict[str, tuple[Path, list[str]]] = {}
        self._generator = ""  # The one that the current subtask has chosen.
        self._constraints: list[str] = []  # Those that all subtasks must keep.
        newer, older = (any_case(folder, f"gen/{name}") for name in ("cases.gen", "GEN"))
        self.path = next((path for path in (newer, older) if path.is_file()), None)
        self.names_programs = self.path == newer
        text = decode(to_unix(package_file(self.path).read())) if self.path else ""
        for number, line in enumerate(text.split("\n"), 1):
            words, _, comment = map(str.strip, line.partition("#"))
            if self.names_programs:
                self._read_newer(words, f"{self.path}:{number}")
            else:
                self._read_older(words, comment.partition("#")[0], f"{self.path}:{number}")

    def tests_of(self, subtask: PlannedSubtask) -> list[int]:
        """Its own, and those of all that it depends on."""
        named, reached = {one.name: one for one in self.subtasks if one.name}, [subtask]
        for one in reached:
            for name in one.needs:
                if name != "*" and name not in named:
                    raise UsageError(f"{one.where}: no subtask is called '{name}'{did_you_mean(name, named)}")
                reached += [
                    new for new in (self.subtasks if name == "*" else [named[name]]) if new not in reached
                ]
        return sorted(number for one in reached for number in one.tests)

    def _read_older(self, words: str, comment: str, where: str) -> None:
        command, colon, value = map(str.strip, comment.partition(":"))
        if words and colon and command in ("ST", "COPY"):
            raise UsageError(f"{where}: #{command}: needs a line of its own")
        if words:
            self._add(PlannedInput(where, args=tuple(words.split())))
        elif colon and command == "ST":
            self._open_subtask(value, where)
        elif colon and command == "COPY":
            self._add(PlannedInput(where, path_inside(self._folder, value, where)))
        elif colon and command == "STNAME":
            self._name_subtask(value, where)
        elif colon and command == "STDEP":
            self._current(where).needs += value.split()

    def _read_newer(self, line: str, where: str) -> None:
        if not line.startswith(":"):
            if line:
                self._add_run(self._generator or default_of(self.generators), words_of(line), where)
            return
        match words_of(line[1:]):
            case ["GEN", name]:
                self._generator = name
            case ["GEN", name, path, *args]:
                self.generators[name] = path_inside(self._folder, path, where), args
            case ["VAL", name]:
                if name not in self.validators:
                    raise UsageError(
                        f"{where}: no validator is called '{name}'{did_you_mean(name, self.validators)}"
                    )
                self._current(where).validator = name
            case ["VAL", name, path, *args]:
                self.validators[name] = path_inside(self._folder, path, where), args
            case ["SUBTASK", points, *name_parts]:
                self._open_subtask(points, where)
                self._name_subtask("".join(name_parts), where)
                self._generator = ""
            case ["STDEP", *names]:
                self._current(where).needs += names
            case ["COPY", *parts] if parts:
                self._add(PlannedInput(where, path_inside(self._folder, " ".join(parts), where)))
            case ["RUN", name, *args]:
                self._add_run(name, args, where)
            case ["CONSTRAINT", *words] if re.fullmatch(f"{_OPERAND}(([<>]=?|=){_OPERAND})+", "".join(words)):
                constraints = self.subtasks[-1].constraints if self.subtasks else self._constraints
                constraints.append(" ".join(words))
            case _:
                raise UsageError(f"{where}: '{clip(line, 60)}' is no command of cases.gen")

    def _add_run(self, generator: str, args: list[str], where: str) -> None:
        names = self.generators[generator][1] if generator in self.generators else []
        values = {f"${name}": value for name, value in zip(names, args, strict=False)}
        for constraint in (*self._constraints, *(self.subtasks[-1].constraints if self.subtasks else ())):
            if _is_broken(constraint, values):
                raise UsageError(f"{where}: these arguments break the constraint {constraint}")
        self._add(PlannedInput(where, None, generator, tuple(args)))

    def _add(self, planned: PlannedInput) -> None:
        if len(self.inputs) == MAX_TESTS:
            raise UsageError(f"{planned.where}: more tests than the limit of {MAX_TESTS:,}")
        if self.subtasks:
            self.subtasks[-1].tests.append(len(self.inputs))
        self.inputs.append(planned)

    def _open_subtask(self, points: str, where: str) -> None:
        if not (re.fullmatch(r"[0-9]+(\.[0-9]+)?", points) and math.isfinite(float(points))):
            raise UsageError(f"{where}: a subtask's points must be a number, and are '{clip(points, 40)}'")
        if self.inputs and not self.subtasks:
            raise UsageError(f"{self.inputs[0].where}: this test comes before the first subtask")
        self.subtasks.append(PlannedSubtask(float(points), where))

    def _name_subtask(self, name: str, where: str) -> None:
        if name and any(one.name == name for one in self.subtasks):
            raise UsageError(f"{where}: two subtasks are called '{name}'")
        self._current(where).name = name

    def _current(self, where: str) -> PlannedSubtask:
        if not self.subtasks:
            raise UsageError(f"{where}: this line belongs under a subtask")
        return self.subtasks[-1]


def default_of(declared: Collection[str]) -> str:
    """The name of the generator or validator that a subtask gets unless it names another."""
    return _DEFAULT if _DEFAULT in declared else next(iter(declared), _DEFAULT)


def _is_broken(constraint: str, values: dict[str, str]) -> bool:
    """A chain such as `1 <= $N <= 100` binds only a generator that has all its variables, as integers."""
    parts = re.split(r"\s*([<>]=?|=)\s*", constraint)
    words = [values.get(word, word) for word in parts[::2]]
    if not all(re.fullmatch("-?[0-9]{1,30}", word) for word in words):
        return False
    steps = zip(parts[1::2], pairwise(map(int, words)), strict=True)
    return not all(_COMPARISONS[sign](*pair) for sign, pair in steps)
