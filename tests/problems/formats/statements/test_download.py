"""A statement at a URL, on a loopback server."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError
from ojharness.problems.formats.load import load_problem
from ojharness.problems.formats.statements import download
from ojharness.problems.formats.statements.named import read_named
from tests.problems.formats.statement_pages import PAGES, SAMPLES

REDIRECTS = {"/moved": "/problem/7/C", "/loop": "/loop", "/to-a-file": "file:///statement.html"}


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        self.send_response(302 if self.path in REDIRECTS else 404 if self.path == "/gone" else 200)
        self.send_header("Location", REDIRECTS.get(self.path, ""))
        self.send_header("Set-Cookie", "visitor=1")
        self.end_headers()
        with suppress(OSError):
            while self.path == "/endless":
                self.wfile.write(b" " * 65536)
            if self.path == "/stalls":
                self.rfile.read()
            self.wfile.write(PAGES["kattis.html"].replace(b"<nav>", b'<img src="/picture.png"><nav>'))

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        server.requests, server.place = [], f"127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=[0.005])
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def test_a_url_is_a_problem_and_nothing_else_is_sent_or_fetched(site):
    problem = load_problem(f"http://mia:secret@{site.place}/moved")
    assert [test.input.read().decode() for test in problem.tests] == [given for given, _ in SAMPLES]
    assert [path for path, _ in site.requests] == ["/moved", "/problem/7/C"]
    assert not any(headers["Cookie"] or headers["Authorization"] for _, headers in site.requests)
    assert "secret" not in repr(problem)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/gone", "answers 404 Not Found"),
        ("/loop", "redirects more than 5 times"),
        ("/to-a-file", "not http or https"),
        ("/endless", "larger than the limit"),
    ],
)
def test_what_goes_wrong_is_named(site, path, cause):
    with pytest.raises(UsageError, match=cause):
        read_named(f"http://{site.place}{path}", Diagnostics())


def test_a_server_that_stalls_is_given_up(site, monkeypatch):
    monkeypatch.setattr(download, "MOST_SECONDS", 0.05)
    with pytest.raises(UsageError, match="did not arrive"):
        read_named(f"http://{site.place}/stalls", Diagnostics())


def test_a_public_site_cannot_redirect_to_a_private_address(site, monkeypatch):
    answers = [True]  # Our server passes for a public one at first.
    real = download.is_public_address
    monkeypatch.setattr(download, "is_public_address", lambda one: answers.pop() if answers else real(one))
    with pytest.raises(UsageError, match="private address"):
        read_named(f"http://{site.place}/moved", Diagnostics())
    assert len(site.requests) == 1
