"""Reading a folder of problems, and choosing among their programs."""

import hashlib
import re
import shlex
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

PROBLEMS = Path(__file__).resolve().parent / "problems"
TUNING, HELD_OUT = "tuning", "held_out"
KINDS = (
    "edge",
    "logic",
    "overflow",
    "precision",
    "bound",
    "state",
    "slow",
    "crash",
    "rare_value",
    "step",
    "literal",
    "rare_logic",
    "shape",
)
UNLABELLED, ALSO_RIGHT = "unlabelled", "also_right"

_SOURCES = (".py", ".cpp")
_STATEMENTS = (".md", ".txt", ".html")
_LABEL = re.compile(r"(?:#|//)\s*(\w+):")
_QUICK_WRONG_ONE_IN, _QUICK_RIGHT_ONE_IN = 6, 12  # A right program uses up all the files of each search.
_COSTLY_KINDS = ("slow", "crash")  # They need large inputs, which take long to shrink.


class BenchmarkError(Exception):
    """Something that the user must put right before anything can be measured."""


@dataclass(frozen=True)
class Problem:
    folder: Path
    statement: str
    right: str
    flags: tuple[str, ...]
    digest: str  # Of all its files, so that a saved search of an edited problem is not reused.

    @property
    def name(self) -> str:
        return self.folder.name


@dataclass(frozen=True)
class Program:
    problem: Problem
    path: str  # Within the problem's folder.
    kind: str

    @property
    def name(self) -> str:
        return f"{self.problem.name}/{self.path}"


def read_programs(folder: Path) -> list[Program]:
    """The wrong and the also_right programs of all problems in a folder."""
    programs = []
    for own in sorted(path for path in folder.glob("[!._]*") if path.is_dir()):
        problem = _read_problem(own)
        for source in sorted(own.glob("wrong/*")):
            if source.suffix in _SOURCES:
                programs.append(Program(problem, f"wrong/{source.name}", _kind_of(source)))
        programs += [Program(problem, name, ALSO_RIGHT) for name in _named(own, ALSO_RIGHT, _SOURCES)]
    return programs


def matching(programs: Iterable[Program], pattern: str) -> list[Program]:
    """Those whose KIND is the pattern, or whose name has a part that matches it."""
    return [one for one in programs if one.kind == pattern or fnmatchcase(one.name, f"*{pattern}*")]


def quick_subset(programs: Iterable[Program]) -> list[Program]:
    """A fixed share, chosen by name so that new problems displace none."""
    chosen = []
    for program in programs:
        one_in = _QUICK_RIGHT_ONE_IN if program.kind == ALSO_RIGHT else _QUICK_WRONG_ONE_IN
        if program.kind not in _COSTLY_KINDS and zlib.crc32(program.name.encode()) % one_in == 0:
            chosen.append(program)
    return chosen


def digest_of(folder: Path) -> str:
    """A hash of the names and the contents of the files under a folder, byte code aside."""
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if path.is_file() and "__pycache__" not in name.parts:
            digest.update(f"{name}\0".encode() + path.read_bytes() + b"\0")
    return digest.hexdigest()[:16]


def _read_problem(folder: Path) -> Problem:
    statements, rights = _named(folder, "statement", _STATEMENTS), _named(folder, "right", _SOURCES)
    needs = {
        "statement": bool(statements),
        "right solution": bool(rights),
        "truth.yaml": (folder / "truth.yaml").is_file(),
        "samples/*.in": any(folder.glob("samples/*.in")),
    }
    if lacks := [what for what, is_there in needs.items() if not is_there]:
        raise BenchmarkError(f"{folder} has no {', no '.join(lacks)}")
    flags = shlex.split((folder / "flags").read_text()) if (folder / "flags").is_file() else []
    return Problem(folder, statements[0], rights[0], tuple(flags), digest_of(folder))


def _named(folder: Path, stem: str, suffixes: Iterable[str]) -> list[str]:
    return [stem + suffix for suffix in suffixes if (folder / (stem + suffix)).is_file()]


def _kind_of(source: Path) -> str:
    label = _LABEL.match(source.read_text(errors="replace"))
    return label[1] if label and label[1] in KINDS else UNLABELLED
