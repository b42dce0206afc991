"""Fetches the one page that the user named. It sends no cookies or credentials, and loads nothing else."""

import http.client
import ipaddress
import socket
import threading
import zlib
from contextlib import closing, suppress
from time import monotonic
from urllib.parse import quote, urljoin, urlsplit

import ojharness
from ojharness.errors import UsageError
from ojharness.problems.formats.statements.files import MAX_PAGE_BYTES

MOST_SECONDS = 20.0
_MOST_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_HEADERS = {"User-Agent": f"ojharness/{ojharness.__version__}", "Accept-Language": "en, *;q=0.5"}
_SAVE_IT = "open it in a browser, save the page, and name that file"


def download(address: str) -> bytes:
    """At most one byte more than a page may have. Raises UsageError, with the address and the cause."""
    deadline, place, is_public = monotonic() + MOST_SECONDS, address, False
    try:
        for _ in range(_MOST_REDIRECTS + 1):
            with closing(_connect(place, deadline, must_be_public=is_public)) as connection:
                is_public = is_public_address(connection.sock.getpeername()[0])
                response, body = _get(connection, place, deadline)
            if response.status not in _REDIRECTS:
                return _content(response, body)
            place = urljoin(place, response.getheader("Location", ""))
        cause = f"it redirects more than {_MOST_REDIRECTS} times; {_SAVE_IT}"
    except UsageError as error:
        cause = str(error)
    except (OSError, ValueError, zlib.error, http.client.HTTPException) as error:
        is_late = monotonic() >= deadline
        reason = getattr(error, "strerror", None) or error
        cause = f"it did not arrive within {MOST_SECONDS:g} s" if is_late else f"cannot fetch it: {reason}"
    raise UsageError(f"{address}: {cause}")


def is_public_address(number: str) -> bool:
    address = ipaddress.ip_address(number)
    return (getattr(address, "ipv4_mapped", None) or address).is_global


def _connect(place: str, deadline: float, *, must_be_public: bool) -> http.client.HTTPConnection:
    """The name is looked up once, so the address that was checked is the one that is used."""
    parts = urlsplit(place)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise UsageError("it leads to an address that is not http or https")
    port = parts.port or (443 if parts.scheme == "https" else 80)
    numbers = [
        str(entry[4][0]) for entry in socket.getaddrinfo(parts.hostname, port, type=socket.SOCK_STREAM)
    ]
    if must_be_public and not all(map(is_public_address, numbers)):
        raise UsageError("it redirects to a private address, which is not followed")
    connection = http.client.HTTPConnection(parts.hostname, port)
    connection.sock = _socket_to(numbers, port, deadline)
    if parts.scheme == "https":
        import ssl

        connection.default_port = 443
        connection.sock = ssl.create_default_context().wrap_socket(
            connection.sock, server_hostname=parts.hostname
        )
    return connection


def _socket_to(numbers: list[str], port: int, deadline: float) -> socket.socket:
    for number in numbers[:-1]:
        with suppress(OSError):
            opened = socket.create_connection((number, port), _left_until(deadline) / len(numbers))
            opened.settimeout(_left_until(deadline))
            return opened
    return socket.create_connection((numbers[-1], port), _left_until(deadline))


def _left_until(deadline: float) -> float:
    return max(deadline - monotonic(), 0.001)


def _get(
    connection: http.client.HTTPConnection, place: str, deadline: float
) -> tuple[http.client.HTTPResponse, bytes]:
    """A socket's own timeout starts anew with each byte, so a timer cuts off a server that trickles."""
    parts = urlsplit(place)
    target = quote(parts.path or "/", safe="/%:@+,;=") + f"?{quote(parts.query, safe='%&=+/:,;')}" * bool(
        parts.query
    )
    timer = threading.Timer(_left_until(deadline), _cut_off, [connection.sock])
    timer.start()
    try:
        connection.request("GET", target, headers=_HEADERS)
        with connection.getresponse() as response:
            body = response.read(MAX_PAGE_BYTES + 1) if response.status == 200 else b""
    finally:
        timer.cancel()
        timer.join()
    if monotonic() >= deadline:
        raise TimeoutError
    if response.status == 200 and response.length and len(body) <= MAX_PAGE_BYTES:
        raise UsageError("the server broke off before the end of the page")
    return response, body


def _cut_off(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _content(response: http.client.HTTPResponse, body: bytes) -> bytes:
    if response.status != 200:
        advice = "" if response.status in (404, 410) else f"; {_SAVE_IT}"
        words = http.client.responses.get(response.status, "")
        raise UsageError(f"the server answers {response.status} {words}".rstrip() + advice)
    if response.getheader("Content-Encoding") == "gzip":  # Some servers send it unasked.
        return zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(body, MAX_PAGE_BYTES + 1)
    return body
