"""The command line of a checkout's judge, served by workers, for several threads at once."""

import contextlib
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from benchmarks.quality.problem_set import BenchmarkError

T = TypeVar("T")

THIS_TREE = Path(__file__).resolve().parents[2]
_WORKER = Path(__file__).resolve().with_name("worker.py")


@dataclass(frozen=True)
class Reply:
    code: int | None  # None if the command hung.
    result: dict[str, Any]  # Its JSON. Where there was none, only an `error`.


class Judges:
    """Each thread gets a worker of its own for each checkout that it calls."""

    def __init__(self, jobs: int, timeout_s: float) -> None:
        self._threads = ThreadPoolExecutor(jobs)
        self._timeout_s = timeout_s
        self._workers: dict[tuple[int, Path], subprocess.Popen[str]] = {}
        self._lock = threading.Lock()
        self._is_closed = False

    def each(self, jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
        """The jobs' results, as they end."""
        for future in as_completed([self._threads.submit(job) for job in jobs]):
            yield future.result()

    def call(self, tree: Path, folder: Path, *words: object) -> Reply:
        """Runs `judge WORDS -j 1 --json` in a folder."""
        worker = self._worker(tree)
        assert worker.stdin and worker.stdout
        arguments = [*map(str, words), "-j", "1", "--json"]
        command = {"folder": str(folder), "words": arguments, "timeout_s": self._timeout_s}
        with contextlib.suppress(BrokenPipeError):
            print(json.dumps(command), file=worker.stdin, flush=True)
        if not (line := worker.stdout.readline()):
            raise BenchmarkError(f"the judge of {tree} cannot be loaded")
        answer = json.loads(line)
        try:
            return Reply(answer["code"], json.loads(answer["stdout"]))
        except json.JSONDecodeError:
            return Reply(answer["code"], {"error": answer["stderr"].strip()[-300:] or "it printed no JSON"})

    def close(self) -> None:
        """Drops the jobs that wait, and stops those that run."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._is_closed = True
        for worker in self._workers.values():
            assert worker.stdin
            with contextlib.suppress(BrokenPipeError):
                worker.stdin.close()
        self._threads.shutdown()
        for worker in self._workers.values():
            assert worker.stdout
            worker.stdout.close()
            worker.wait()

    def _worker(self, tree: Path) -> "subprocess.Popen[str]":
        key = threading.get_ident(), tree
        with self._lock:
            if self._is_closed:
                raise BenchmarkError("the benchmark has been stopped")
            if key not in self._workers:
                self._workers[key] = subprocess.Popen(
                    [sys.executable, "-P", str(_WORKER), str(tree)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                    env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # A process that forks wants no threads.
                    start_new_session=True,  # A search that got our Ctrl-C would report half a result.
                )
            return self._workers[key]
