"""`ojharness.Runner`: it takes requests from any thread, and gives results back in order."""

from __future__ import annotations

import builtins
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Self

from msgspec.structs import replace

from ojharness.base.blobs import PathName
from ojharness.commands.batch.judge import Judge
from ojharness.commands.batch.stream import Result, Stream
from ojharness.model import Problem
from ojharness.options import Options
from ojharness.results import BatchResult


class Runner:
    """Judges sources on tests that are given as text. Its workers and jails last until it is closed.

    Any number of threads may use it at once.
    """

    def __init__(
        self,
        jobs: int | None = None,
        *,
        time_limit: float | None = None,
        memory_limit: float | None = None,
        output_limit: float | None = None,
        include: PathName | Sequence[PathName] = (),
        python: PathName | None = None,
        no_sandbox: bool = False,
        scheduler: str | None = None,
    ) -> None:
        """The limits are for requests that have none of their own."""
        self._judge = Judge(
            Options(
                jobs=jobs,
                time_limit=time_limit,
                memory_limit=memory_limit,
                output_limit=output_limit,
                include=include,
                python=python,
                no_sandbox=no_sandbox,
                scheduler=scheduler,
            )
        )
        self._close = weakref.finalize(self, self._judge.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop what is running, and end the workers and jails."""
        self._close()

    @property
    def notes(self) -> list[str]:
        """What was guessed or skipped so far, as in loading a problem."""
        return self._judge.notes

    def run(
        self,
        source: str | bytes,
        language: str,
        tests: Iterable[Any] | None = None,
        *,
        problem: Problem | PathName | None = None,
        time_limit: builtins.float | None = None,
        memory_limit: builtins.float | None = None,
        function: str | None = None,
        float: builtins.float | None = None,
        all: bool = False,
        outputs: bool = False,
        id: object = None,
    ) -> BatchResult:
        """One program's verdict. A test is an input and its answer, or a dict as in a request."""
        request = {
            "source": source,
            "language": language,
            "tests": tests,
            "problem": problem,
            "time_limit": time_limit,
            "memory_limit": memory_limit,
            "function": function,
            "float": float,
            "all": all,
            "outputs": outputs,
        }
        return replace(self._judge.result_of(self._judge.start(request)[0]), id=id)

    def map(self, requests: Iterable[Mapping[str, Any]]) -> Iterator[Result]:
        """A result for each request, in order. Only a bounded number of them are read ahead."""
        stream, failure = Stream(self._judge), None
        try:
            try:
                for request in requests:
                    stream.put(request)
                    while stream.has_result or not stream.has_room:
                        yield from stream.wait()
            except Exception as error:  # Of the caller's iterator. What it gave before is still judged.
                failure = error
            while stream:
                yield from stream.wait()
            if failure:
                raise failure
        finally:
            stream.drop()
