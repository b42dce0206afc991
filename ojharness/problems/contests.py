"""Several problems in one command: which they are, and going on past one that is broken."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.blobs import PathName
from ojharness.errors import JudgeError, JudgeFault, UsageError, unexpected
from ojharness.execution.programs.languages import find_workspace
from ojharness.model import Problem
from ojharness.options import Options
from ojharness.problems.formats.load import problems_in, problems_in_reach, problems_under
from ojharness.results import ContestResult, Description, FilesWritten, ProblemOutcome

T = TypeVar("T")
Named = Problem | PathName


class Broken(Struct, frozen=True):
    """A problem that did not load, or on which the command failed."""

    id: str
    error: JudgeError

    @property
    def is_judge_error(self) -> bool:
        return isinstance(self.error, JudgeFault)


def members(given: Sequence[Named]) -> list[Named]:
    """A folder of problems stands for them. With none given: the workspace's, or those in this folder."""
    if not given:
        workspace = find_workspace()
        return [*(problems_in(workspace) if workspace else ())] or [*problems_under(Path())]
    ids, named = problems_in_reach(), list[Named]()
    for one in given:
        inside = [] if isinstance(one, Problem) or one in ids else problems_under(Path(one))
        named += inside or list[Named]([one])
    return [one for at, one in enumerate(named) if isinstance(one, Problem) or one not in named[:at]]


def require_members(given: Sequence[Named]) -> list[Named]:
    if not (named := members(given)):
        raise UsageError("name a problem: there is none in this folder, and no workspace holds one")
    return named


def is_alone(given: Sequence[Named], named: Sequence[Named]) -> bool:
    """Whether one problem was named, whose own result or error is then the command's."""
    return len(given) == 1 and given[0] is named[0]


def load_each(named: Iterable[Named], load: Callable[[Named], Problem]) -> Iterator[Problem | Broken]:
    for one in named:
        yield _or_broken(one.id if isinstance(one, Problem) else Path(one).name or str(one), load, one)


def work_on_each(
    problems: Iterable[Problem | Broken], options: Options, work: Callable[[Problem, Options], T]
) -> Iterator[T | Broken]:
    for one in problems:
        yield one if isinstance(one, Broken) else _or_broken(one.id, work, one, _naming(one.id, options))


def contest_result(results: Iterable[FilesWritten | Description | Broken]) -> ContestResult:
    outcomes = [
        ProblemOutcome(problem=one.id, error=str(one.error), judge_error=one.is_judge_error)
        if isinstance(one, Broken)
        else ProblemOutcome(problem=one.problem, result=one)
        for one in results
    ]
    notes = [f"{one.problem}: {note}" for one in outcomes if one.result for note in one.result.notes]
    return ContestResult(ok=not any(one.error for one in outcomes), problems=outcomes, notes=notes)


def _or_broken(id: str, action: Callable[..., T], *arguments: object) -> T | Broken:
    try:
        return action(*arguments)
    except JudgeError as error:
        return Broken(id, error)
    except Exception as error:
        if os.environ.get("JUDGE_TRACEBACK"):
            raise
        return Broken(id, unexpected(error))


def _naming(id: str, options: Options) -> Options:
    """Progress says which problem it is of."""
    if (listener := options.listener) is None:
        return options
    return replace(options, listener=lambda event: listener(replace(event, stage=f"{id}: {event.stage}")))
