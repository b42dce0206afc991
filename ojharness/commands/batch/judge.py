"""From a request to its result: which problem, on which lane, and whether again alone."""

from __future__ import annotations

from collections import deque
from concurrent.futures import CancelledError

from ojharness.commands.batch.assignments import Assignments, Named
from ojharness.commands.batch.job import judge_request
from ojharness.commands.batch.requests import Request, Settings, read_request, size_of
from ojharness.errors import JudgeError, UsageError, unexpected
from ojharness.execution.isolation.levels import find_sandbox, requested_level
from ojharness.execution.precompiled import PAYS_AT_ONCE
from ojharness.judging.context import WorkerContext, WorkerSetup
from ojharness.model import Problem
from ojharness.options import Options
from ojharness.results import BatchResult
from ojharness.scheduling.lanes import Lanes, Task

_RECENT = 256


class Judge:
    """The inside of a `Runner`. Work under way holds it, and so does not keep the runner from closing."""

    def __init__(self, options: Options) -> None:
        level = requested_level(options.no_sandbox)
        self._assignments = Assignments(options)
        self._assignments.get(Named(None), Settings())  # So that a wrong --python is one error, and at once.
        sandbox = None if options.scheduler else find_sandbox(level)
        setup = WorkerSetup(Problem("batch"), level, (), sandbox)
        self.lanes = Lanes[WorkerContext](setup, options.jobs, options.scheduler)
        self._languages = deque[str](maxlen=_RECENT)  # Of the latest requests.

    @property
    def notes(self) -> list[str]:
        return self._assignments.diagnostics.messages()

    def close(self) -> None:
        self.lanes.close()

    def start(self, given: object) -> tuple[Task[BatchResult], int]:
        """The result to come, and the size of the request. Raises UsageError."""
        request, problem, settings = read_request(given)
        self._languages.append(request.language)
        return self.lanes.start(self._judge, request, Named(problem), settings), size_of(request)

    def result_of(self, task: Task[BatchResult]) -> BatchResult:
        """Raises JudgeError."""
        try:
            return task.result()
        except CancelledError:
            raise UsageError("the runner is closed") from None
        except JudgeError:
            raise
        except Exception as error:
            raise unexpected(error) from error
        finally:
            if not task.done():  # We were interrupted.
                self.lanes.stop(task)

    def _judge(
        self, task: Task[BatchResult], request: Request, named: Named, settings: Settings
    ) -> BatchResult:
        assignment = self._assignments.get(named, settings)
        language = assignment.languages.named(request.language)
        is_common = list(self._languages).count(request.language) >= PAYS_AT_ONCE
        precompiles = language.family in ("c", "java") and is_common
        arguments = assignment.problem, language, request, precompiles
        judged = self.lanes.call(task, judge_request, *arguments)
        if judged.is_doubtful and self.lanes.opened > 1:
            judged = self.lanes.call(task, judge_request, *arguments, alone=True)
        self._assignments.diagnostics.note(*judged.notes)
        return judged.result
