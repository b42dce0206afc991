"""A task's task.yaml, or the task.yaml.orig from which task-maker writes that."""

from collections.abc import Sequence
from pathlib import Path

from ojharness.base.boundary import package_file
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.units import MAX_BYTES, MAX_SECONDS
from ojharness.base.yamlnodes import Node, parse_yaml
from ojharness.errors import UsageError
from ojharness.model import MIB, Limits
from ojharness.problems.formats.accounting import used_fields
from ojharness.problems.formats.native.reader import file_name_fault

_OLD_NAMES = {
    "nome_breve": "name",
    "nome": "title",
    "timeout": "time_limit",
    "memlimit": "memory_limit",
    "risultati": "public_testcases",
}
_USED = (
    *("name", "title", "author", "time_limit", "memory_limit", "infile", "outfile", "primary_language"),
    *("n_input", "public_testcases", "score_type", "score_type_parameters", "total_value", "task_type"),
    *("output_only", "output_only_testcases", "output_optional_testcases", "score_precision"),
)
_UNUSED = (
    *("score_mode", "feedback_level", "version", "difficulty", "syllabuslevel"),
    *("max_submission_number", "max_user_test_number", "min_submission_interval", "min_user_test_interval"),
    *(f"token_{end}" for end in ("mode", "initial", "max", "total", "max_number", "min_interval")),
    *(f"token_gen_{end}" for end in ("initial", "number", "interval", "time", "max")),
    # task-maker writes these for every kind of task.
    *("num_processes", "user_io", "interactive_concurrent"),
    *(f"controller_{kind}_limit" for kind in ("time", "wall_time", "memory", "process")),
)
_WITHOUT_LIMIT = Limits(60.0, 2048 * MIB)


class Settings:
    """`fields` has the keys that have a value, under their newer names."""

    def __init__(self, paths: Sequence[Path], has_gen_file: bool, diagnostics: Diagnostics) -> None:
        """Of two files the original counts, if the task's tests and subtasks can be worked out from gen/."""
        self.path = min(paths, key=lambda path: (path.suffix.lower() == ".orig") != has_gen_file)
        self.is_original = self.path.suffix.lower() == ".orig"
        self._diagnostics = diagnostics
        self._document = parse_yaml(package_file(self.path).read(), str(self.path))
        found = used_fields(diagnostics, self._document, (*_USED, *_OLD_NAMES), _UNUSED)
        self.fields = {new: found[old] for old, new in _OLD_NAMES.items() if old in found} | found

    def error(self, message: str) -> UsageError:
        return UsageError(f"{self.path}: {message}")

    def text(self, key: str) -> str:
        return self.fields[key].text() if key in self.fields else ""

    def limits(self) -> Limits:
        time, memory = self.fields.get("time_limit"), self.fields.get("memory_limit")
        for node, name, ours in ((time, "time_limit", "60 s"), (memory, "memory_limit", "2 GiB")):
            if node is None:
                self._diagnostics.note(f"{self.path} has no {name}, so a program gets {ours}")
        return Limits(
            _within(time, MAX_SECONDS, "seconds") if time else _WITHOUT_LIMIT.time_s,
            int(_within(memory, MAX_BYTES // MIB, "MiB") * MIB) if memory else _WITHOUT_LIMIT.memory_bytes,
        )

    def score_precision(self) -> int | None:
        return self.fields["score_precision"].integer() if "score_precision" in self.fields else None

    def io_files(self) -> tuple[str, str]:
        return self._file("infile", "input.txt"), self._file("outfile", "output.txt")

    def _file(self, key: str, default: str) -> str:
        """An empty name stands for the standard stream."""
        if key not in self._document.fields():
            return "" if self.is_original else default
        if (name := self.text(key)) and (fault := file_name_fault(name)):
            raise self.fields[key].error(fault)
        return name


def _within(node: Node, most: float, unit: str) -> float:
    if not 0 < (value := node.number()) <= most:
        raise node.error(f"the limit is in {unit}, and must be above 0 and at most {most:,.0f}")
    return value
