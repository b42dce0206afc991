"""A task's tests: those that input/ and output/ hold, and how gen/ makes the others."""

import contextlib
import filecmp
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError, did_you_mean
from ojharness.execution.programs.sources import UnknownLanguage, if_installed
from ojharness.model import Helper, ScriptLine, Source, Test, ValidatorArgs
from ojharness.problems.formats.accounting import report_ignored
from ojharness.problems.formats.cms.gen_file import (
    MAX_TESTS,
    GenFile,
    PlannedInput,
    PlannedSubtask,
    default_of,
)
from ojharness.problems.formats.cms.programs import TaskPrograms
from ojharness.problems.formats.cms.score_types import Part, codename, is_stated
from ojharness.problems.formats.cms.settings import Settings
from ojharness.problems.formats.package_paths import any_case, path_inside
from ojharness.problems.formats.solutions import entries_of

# A validator expects the name of a file, and is given the input as any other of ours is.
_INPUT_FILE = "/dev/stdin"
_HANDED_OUT = ("att", "statement", "testo")
_INPUT_NAME = re.compile(r"(?i)input|\.in$")


class SuiteReader:
    """After `tests`, `lines` holds the runs of generators that the missing inputs need."""

    def __init__(
        self, settings: Settings, gen_file: GenFile, programs: TaskPrograms, diagnostics: Diagnostics
    ) -> None:
        self._settings, self._gen_file, self._programs = settings, gen_file, programs
        self._diagnostics = diagnostics
        self._folder = programs.folder
        self._generators: dict[str, Source] = {}
        self.lines: list[ScriptLine] = []
        self.has_copies = False
        self.count = self._count()

    def tests(self, parts: Sequence[Part]) -> list[Test]:
        samples = self._samples(parts)
        # A validator is told the subtask that lists the test, and not those that depend on that one.
        listing = [(one.name, tuple(one.tests)) for one in self._gen_file.subtasks] or [
            ("", one.tests) for one in parts
        ]
        homes = {
            number: (index, name) for index, (name, tests) in [*enumerate(listing)][::-1] for number in tests
        }
        return [
            Test(
                codename(number),
                *self._files(number),
                validator_args=self._validator_args(*homes.get(number, (0, ""))),
                is_sample=number in samples,
            )
            for number in range(self.count)
        ]

    def validators(self) -> tuple[Helper, ...]:
        """In cases.gen each subtask has one, which is the default one unless it names another."""
        names = dict.fromkeys(map(self._validator_of, self._gen_file.subtasks)) or [self._validator_of(None)]
        validators = []
        for name in names:
            try:
                if source := self._validator_called(name):
                    validators.append(Helper(if_installed(source), "testlib", name, len(names) > 1))
            except UnknownLanguage as error:
                self._diagnostics.warning(f"skipped the validator {error}")
        return tuple(validators)

    def _validator_of(self, subtask: PlannedSubtask | None) -> str:
        declared = self._gen_file.validators
        return (subtask and subtask.validator) or default_of(declared) if declared else ""

    def _validator_called(self, name: str) -> Source | None:
        if self._gen_file.names_programs:
            source = self._programs.helper(self._gen_file.validators[name][0]) if name else None
        else:
            source = self._programs.find("validator", "gen/validator", "gen/valida")
        if source and any(re.search(rb"TM_(SUBTASK|TESTCASE)", blob.read()) for _, blob in source.files):
            raise UnknownLanguage(f"{source.path}: it needs the variables that task-maker sets")
        return source

    def _count(self) -> int:
        stated, planned = self._settings.fields.get("n_input"), len(self._gen_file.inputs)
        names = (
            re.fullmatch(r"(?i)input(\d+)\.txt", path.name)
            for path in entries_of(any_case(self._folder, "input"))
        )
        stored = {int(name[1]) for name in names if name}
        count = (
            stated.integer(1, MAX_TESTS) if stated else planned or min(max(stored, default=-1) + 1, MAX_TESTS)
        )
        if stated and planned and planned != count and not is_stated(self._settings):
            raise stated.error(f"n_input is {count}, and {self._gen_file.path} lists {planned} tests")
        if not count:
            raise self._settings.error("this CMS task has no tests: neither input/input0.txt nor gen/GEN")
        if extra := [number for number in stored if number >= count]:
            report_ignored(
                self._diagnostics,
                f"{self._folder / 'input'}/input{min(extra)}.txt" + (" and later ones" if extra[1:] else ""),
                f"the task's tests are numbered 0 to {count - 1}",
            )
        return count

    def _samples(self, parts: Sequence[Part]) -> Collection[int]:
        """A first subtask without points, or else the tests that come with the statement or attachments.

        `public_testcases` is no sign of a sample: CMS shows the outcome of those tests, and not their data.
        """
        if (node := self._settings.fields.get("public_testcases")) and str(node.value).lower() != "all":
            listed = ",".join(one.text() for one in node.one_or_more()).replace(",", " ").split()
            if not all(re.fullmatch("[0-9]{1,9}", word) and int(word) < self.count for word in listed):
                raise node.error(f"expected `all`, or numbers of tests from 0 to {self.count - 1}")
        if parts[1:] and not parts[0].points:
            return parts[0].tests
        handed_out = [
            path
            for place in _HANDED_OUT
            for path in entries_of(any_case(self._folder, place))
            if _INPUT_NAME.search(path.name) and path.is_file()
        ]
        return {number for number in range(self.count) if handed_out and self._is_among(number, handed_out)}

    def _is_among(self, number: int, files: Sequence[Path]) -> bool:
        data = any_case(self._folder, f"input/input{number}.txt")
        if not data.is_file() and len(self._gen_file.inputs) == self.count:
            data = self._gen_file.inputs[number].copy_of or data
        return data.is_file() and any(filecmp.cmp(data, path, shallow=False) for path in files)

    def _files(self, number: int) -> tuple[Blob, Blob | None]:
        data, answer = (
            path_inside(self._folder, f"{kind}/{kind}{number}.txt", str(self._settings.path))
            for kind in ("input", "output")
        )
        stored_answer = Blob.file(answer) if answer.is_file() else None
        if data.is_file():
            return Blob.file(data), stored_answer
        if len(self._gen_file.inputs) != self.count:
            raise UsageError(f"{data}: this test is missing, and no gen/GEN says how to make it")
        planned = self._gen_file.inputs[number]
        if planned.copy_of:
            if not planned.copy_of.is_file():
                raise UsageError(f"{planned.where}: there is no file {planned.copy_of}")
            self.has_copies = True
            return Blob.file(planned.copy_of), stored_answer
        self.lines.append(self._line(number))
        return Blob.file(data), None  # A stored answer may be that of another input.

    def _line(self, number: int) -> ScriptLine:
        planned = self._gen_file.inputs[number]
        return ScriptLine(self._generator(planned), planned.args, ((codename(number), ""),), planned.where)

    def lines_of_stored_tests(self) -> tuple[ScriptLine, ...]:
        """As far as their generators are there. No verdict needs them."""
        planned = self._gen_file.inputs if len(self._gen_file.inputs) == self.count else []
        to_build = {line.makes[0][0] for line in self.lines}
        lines = []
        for number, one in enumerate(planned):
            if not one.copy_of and codename(number) not in to_build:
                with contextlib.suppress(UsageError):
                    lines.append(self._line(number))
        return tuple(lines)

    def _generator(self, planned: PlannedInput) -> Source:
        name, declared = planned.generator, self._gen_file.generators
        if name not in self._generators:
            if name in declared:
                self._generators[name] = self._programs.helper(declared[name][0])
            elif self._gen_file.names_programs:
                raise UsageError(
                    f"{planned.where}: no generator is called '{name}'{did_you_mean(name, declared)}"
                )
            elif found := self._programs.find("generator", "gen/generator", "gen/generatore"):
                self._generators[name] = found
            else:
                raise UsageError(
                    f"{planned.where}: this test is not in input/, and there is no gen/generator.*"
                )
        return self._generators[name]

    def _validator_args(self, index: int, name: str) -> ValidatorArgs:
        """GEN counts subtasks from 1, and cases.gen from 0."""
        subtasks = self._gen_file.subtasks
        validator = self._validator_of(subtasks[index] if subtasks else None)
        if not validator:
            return (("", (_INPUT_FILE, str(index + 1))),)
        known = {"INPUT": _INPUT_FILE, "ST_NUM": str(index), "ST_NAME": name}
        stated = self._gen_file.validators[validator][1] or ["INPUT", "ST_NUM"]
        wanted = [word.removeprefix("$") for word in stated]
        if unknown := [word for word in wanted if word not in known]:
            raise UsageError(
                f"{self._gen_file.path}: a validator can be given ${', $'.join(known)}, not ${unknown[0]}"
            )
        return ((validator, tuple(known[word] for word in wanted)),)
