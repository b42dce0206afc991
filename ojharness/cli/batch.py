"""`judge batch`: JSON Lines in, JSON Lines out."""

import codecs
import contextlib
import json
import os
import queue
import select
import sys
import threading
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import Future
from typing import BinaryIO

import msgspec

from ojharness.base.encodings import wide_encoding
from ojharness.base.text import printable
from ojharness.base.units import show_bytes
from ojharness.cli import FAILED, JUDGE_ERROR, OK, USAGE, tell
from ojharness.cli.invocation import Invocation
from ojharness.commands.batch.judge import Judge
from ojharness.commands.batch.requests import MAX_REQUEST_BYTES
from ojharness.commands.batch.stream import Result, Stream
from ojharness.errors import JudgeFault, UsageError, describe_os_error
from ojharness.model import Verdict
from ojharness.results import BadRequest, judge_errors

_END = object()


def batch(arguments: Namespace) -> int:
    """Returns the exit code of the worst line. Each result goes out as soon as its turn has come."""
    requests = _Reader(_requests_in(_opened(arguments.requests)))
    worst, told = OK, 0
    with contextlib.closing(Judge(Invocation(arguments, None).options)) as judge:
        for result in _results(Stream(judge), requests, _when_output_closes()):
            for note in judge.notes[told:]:
                tell(f"note: {printable(note)}")
                told += 1
            _print(result)
            worst = max(worst, _exit_code(result))
    return worst


class _Reader:
    """Reads in a thread, one request ahead: a caller may wait for a result before it sends the next line."""

    def __init__(self, requests: Iterator[object]) -> None:
        self._wanted: queue.SimpleQueue[Future[object]] = queue.SimpleQueue()
        threading.Thread(target=self._read, args=[requests], daemon=True).start()

    def next(self) -> Future[object]:
        self._wanted.put(future := Future[object]())
        return future

    def _read(self, requests: Iterator[object]) -> None:
        while future := self._wanted.get():
            try:
                future.set_result(next(requests, _END))
            except Exception as error:
                future.set_exception(error)


def _results(stream: Stream, reader: _Reader, closed: Future[None]) -> Iterator[Result]:
    line: Future[object] | None = reader.next()
    while line or stream:
        wanted = [line] if line and stream.has_room else []
        yield from stream.wait(closed, *wanted)
        if closed.done() and stream:
            raise BrokenPipeError
        if line and wanted and line.done():
            if (request := line.result()) is not _END:
                stream.put(request)
            line = None if request is _END else reader.next()
        elif closed.done():
            return


def _when_output_closes() -> Future[None]:
    """Done once nobody reads our output, which a write would show only after the slowest program."""
    closed, poller = Future[None](), select.poll()

    def watch() -> None:
        poller.poll()
        closed.set_result(None)

    with contextlib.suppress(OSError):  # It may be no file of the system's.
        if sys.platform == "linux" and not os.path.isfile(fd := sys.stdout.fileno()):
            poller.register(fd, select.POLLERR)
            threading.Thread(target=watch, daemon=True).start()
    return closed


def _opened(name: str | None) -> BinaryIO:
    """Standard input too is opened anew: Python cannot exit while a thread is reading `sys.stdin`."""
    if name in (None, "-") and sys.stdin.isatty():
        tell("type a request on each line, and end with Ctrl-D")
    try:
        return open(os.dup(0) if name is None or name == "-" else name, "rb")
    except OSError as error:
        raise UsageError(f"{name}: cannot read it: {describe_os_error(error)}") from None


def _requests_in(file: BinaryIO) -> Iterator[object]:
    """The value on each line that is not blank, or a UsageError that says what is wrong with the line."""
    with file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_REQUEST_BYTES + 1), b""), 1):
            if number == 1 and wide_encoding(line):
                raise UsageError("the requests are in UTF-16 or UTF-32; JSON Lines must be saved as UTF-8")
            if len(line) > MAX_REQUEST_BYTES:
                while line and not line.endswith(b"\n"):
                    line = file.readline(1 << 20)
                yield UsageError(f"line {number} is longer than the limit of {show_bytes(MAX_REQUEST_BYTES)}")
            elif text := line.removeprefix(codecs.BOM_UTF8).strip(b" \t\r\n\x1a"):
                yield _decoded(text, number)


def _decoded(text: bytes, number: int) -> object:
    try:
        return msgspec.json.decode(text.decode())
    except UnicodeError:
        return UsageError(f"line {number} is not UTF-8")
    except RecursionError:
        return UsageError(f"line {number} is nested too deeply")
    except msgspec.DecodeError as error:
        cause = str(error).removeprefix("JSON is malformed: ")
        return UsageError(f"line {number} is not one JSON value: {cause}")


def _print(result: Result) -> None:
    try:
        sys.stdout.write(json.dumps({"id": result.id} | msgspec.to_builtins(result)) + "\n")
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise JudgeFault(f"cannot write to standard output: {describe_os_error(error)}") from None


def _exit_code(result: Result) -> int:
    if isinstance(result, BadRequest):
        return USAGE
    if judge_errors(result):
        return JUDGE_ERROR
    return OK if result.verdict == Verdict.AC else FAILED
