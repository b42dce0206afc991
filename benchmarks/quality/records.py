"""What is kept of each search, and the JSON file that holds a whole result."""

from enum import StrEnum
from pathlib import Path

import msgspec

from benchmarks.quality.problem_set import ALSO_RIGHT, BenchmarkError


class Outcome(StrEnum):
    LEGAL = "legal"  # A counterexample that keeps the true contract.
    ILLEGAL = "illegal"
    NOTHING = "nothing"
    REFUSED = "refused"  # Exit code 2.
    ERROR = "error"  # JE, CE or a crash of the judge.
    HUNG = "hung"  # Stopped by the safety timeout.


class Search(msgspec.Struct, frozen=True):
    program: str
    kind: str
    way: str
    seed: int
    problem_digest: str = ""

    @property
    def is_of_wrong_program(self) -> bool:
        return self.kind != ALSO_RIGHT


class Record(msgspec.Struct, frozen=True):
    search: Search
    outcome: Outcome
    files: int = 0  # Stored and new ones, up to the first failure.
    size: int = 0  # Of the counterexample, in bytes.
    verdict: str = ""
    minimal: bool = False
    excerpt: str = ""  # The start of the counterexample.
    message: str = ""  # Why it is illegal, or why the search failed.
    seconds: float = 0.0
    assumes: tuple[str, ...] = ()  # What the report said that its legality depends on.


class Settings(msgspec.Struct, frozen=True):
    """All that a search's record depends on, besides the search."""

    tree_digest: str
    part: str
    files: int
    shrink_s: float
    timeout_s: float


class Result(msgspec.Struct):
    tree: str
    settings: Settings
    records: list[Record] = []


def load(path: Path) -> Result:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Result)
    except (OSError, msgspec.DecodeError) as error:
        raise BenchmarkError(f"{path} is no saved result: {error}") from None


def save(result: Result, path: Path) -> None:
    """Replaces the file in one step, so that an interrupted run leaves a whole one."""
    draft = path.with_name(f"{path.name}.draft")
    try:
        draft.write_bytes(msgspec.json.encode(result))
        draft.replace(path)
    except OSError as error:
        raise BenchmarkError(f"{path} cannot be written: {error.strerror}") from None


def resume(path: Path, settings: Settings) -> list[Record]:
    """The records that the file has so far. One that was made with other settings is refused."""
    if not path.exists():
        return []
    saved = load(path)
    names = Settings.__struct_fields__
    if changed := [name for name in names if getattr(saved.settings, name) != getattr(settings, name)]:
        raise BenchmarkError(f"{path} differs in {', '.join(changed)}; remove it, or name another file")
    return saved.records
