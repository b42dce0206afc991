"""The HTTP side: what a request must be like to count as the extension's."""

import contextlib
import errno
import re
import socketserver
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler

from ojharness.base.text import clip
from ojharness.errors import UsageError, describe_os_error
from ojharness.model import MIB
from ojharness.problems.formats.companion import MAX_TASK_BYTES, Task, read_task

LOOPBACK = "127.0.0.1"

_EXTENSION = re.compile(r"(?:chrome|moz|safari-web)-extension://[\w-]+(?:/\S*)?")
_OUR_HOST = re.compile(r"(?i)(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?")
_DRAINED_BYTES = 4 * MAX_TASK_BYTES


class Refusal(Exception):
    """Why a request is turned away."""

    def __init__(self, status: HTTPStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class CompanionServer(socketserver.ThreadingTCPServer):
    """A thread for each request, so that a silent client holds up no other."""

    daemon_threads = allow_reuse_address = True
    request_queue_size = 64

    def __init__(self, port: int, on_task: Callable[[Task], None], on_refusal: Callable[[str], None]) -> None:
        """`on_task` raises UsageError if it cannot keep the task."""
        self.on_task, self.on_refusal = on_task, on_refusal
        if not 0 <= port <= 65535:
            raise UsageError(f"--port must be from 0 to 65535, and is {port}")
        try:
            super().__init__((LOOPBACK, port), _Handler)
        except OSError as error:
            cause = "another program has it" if error.errno == errno.EADDRINUSE else describe_os_error(error)
            raise UsageError(
                f"cannot listen on port {port}: {cause}; "
                "pass another --port, and add it to the extension's custom ports"
            ) from None


class _Handler(BaseHTTPRequestHandler):
    """One request."""

    server: CompanionServer
    timeout = 10

    def handle(self) -> None:
        with contextlib.suppress(OSError):  # The extension hangs up after half a second.
            super().handle()

    def do_POST(self) -> None:
        try:
            self._require_the_extension()
            task = self._task()
            try:
                self.server.on_task(task)
            except UsageError as error:
                raise Refusal(HTTPStatus.INTERNAL_SERVER_ERROR, str(error)) from None
        except Refusal as refusal:
            self._refuse(refusal)
        else:
            self._answer(HTTPStatus.OK, "received")

    def do_GET(self) -> None:
        """Also for the question that a browser asks before a page may post JSON."""
        self._answer(HTTPStatus.METHOD_NOT_ALLOWED, "this port takes only problems, by POST")

    do_OPTIONS = do_HEAD = do_PUT = do_DELETE = do_GET

    def log_message(self, format: str, *args: object) -> None:
        pass

    def _require_the_extension(self) -> None:
        """A page cannot hide its origin, nor its own host name if it makes that point here."""
        for name in ("Origin", "Referer"):
            if strangers := [one for one in self.headers.get_all(name, []) if not _EXTENSION.fullmatch(one)]:
                raise Refusal(HTTPStatus.FORBIDDEN, f"it comes from a web page ({clip(strangers[0], 80)})")
        if not all(map(_OUR_HOST.fullmatch, self.headers.get_all("Host", []))):
            raise Refusal(HTTPStatus.FORBIDDEN, f"it is meant for {clip(self.headers['Host'], 80)}")
        if self.headers.get_content_type() != "application/json":
            raise Refusal(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "its Content-Type is not application/json")

    def _task(self) -> Task:
        if (size := self._size()) is None:
            raise Refusal(HTTPStatus.LENGTH_REQUIRED, "it has no valid Content-Length")
        if size > MAX_TASK_BYTES:
            limit = f"{MAX_TASK_BYTES // MIB} MiB"
            raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"it is larger than the limit of {limit}")
        try:
            return read_task(self.rfile.read(size))
        except UsageError as error:
            raise Refusal(HTTPStatus.BAD_REQUEST, clip(str(error), 300)) from None

    def _size(self) -> int | None:
        size = self.headers.get("Content-Length", "").strip()
        return int(size) if re.fullmatch(r"[0-9]{1,30}", size) else None

    def _refuse(self, refusal: Refusal) -> None:
        self.server.on_refusal(str(refusal))
        self._answer(refusal.status, str(refusal))
        # Closing on unread bytes would reset the connection, and the sender would never see the answer.
        self.connection.settimeout(1)
        left = _DRAINED_BYTES
        while left > 0 and (part := self.connection.recv(1 << 16)):
            left -= len(part)

    def _answer(self, status: HTTPStatus, words: str) -> None:
        body = f"{words}\n".encode(errors="replace")
        self.send_response(status)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
