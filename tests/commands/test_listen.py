"""`listen`, spoken to as Competitive Companion does, and as it does not."""

import contextlib
import http.client
import json
import re
import signal
import socket
from pathlib import Path

import pytest

from tests.support import ADD, ONLY_SMALL, finish, follow, judge, needs, snapshot, start, write

pytestmark = pytest.mark.usefixtures("here")

EXTENSION = {"Content-Type": "application/json", "Origin": "chrome-extension://abcdefgh"}


def task(name="A. Add", size=1, **changes):
    return {
        "name": name,
        "group": "Practice - Round 1",
        "url": "https://example.org/1",
        "interactive": False,
        "memoryLimit": 64,
        "timeLimit": 1500,
        "tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "2 20\n", "output": "22\n"}],
        "testType": "single",
        "input": {"type": "stdin"},
        "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "Add"}},
        "batch": {"id": "one", "size": size},
    } | changes


class Listener:
    def __init__(self, *flags):
        self.process = start("listen", "--port", 0, "--json", *flags)
        self.port = int(re.search(r"127\.0\.0\.1:(\d+)", self.process.stderr.readline())[1])

    def post(self, body, method="POST", **headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request(
                method,
                "/",
                data,
                EXTENSION | {key.replace("_", "-"): value for key, value in headers.items()},
            )
            response = connection.getresponse()
            assert response.getheader("Access-Control-Allow-Origin") is None
            return response.status

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return finish(self.process)


@pytest.fixture
def listen():
    started = []
    yield lambda *flags: started.append(Listener(*flags)) or started[-1]
    for listener in started:
        listener.process.kill()
        listener.process.communicate()


def test_a_contest_arrives_and_each_folder_is_a_problem(listen):
    listener = listen("--once", "--out", "round")
    files = {"input": {"type": "file", "fileName": "c.in"}, "output": {"type": "file", "fileName": "c.out"}}
    for one in (task("A. Add", 3), task("B. Сумма", 3), task("C: [files]", 3, **files)):
        assert listener.post(one) == 200
    outcome = finish(listener.process)
    folders = [one["folder"] for one in outcome.json["problems"]]
    assert (outcome.code, folders) == (0, ["round/a-add", "round/b-сумма", "round/c-files"])

    write({"round/a-add/wrong.py": ONLY_SMALL, "round/a-add/brute.py": ADD})
    result = judge("run", "round/a-add", "round/a-add/wrong.py", "--json").json
    assert (result["test_names"], result["submissions"][0]["verdict"]) == (["1", "2"], "AC")
    assert (result["time_limit_s"], result["memory_limit_bytes"]) == (1.5, 64 << 20)
    with contextlib.chdir("round/a-add"):
        found = judge("stress", ".", "wrong.py", "--against", "brute.py", "--seed", 1, "--json").found
    assert found["verdict"] == "WA"
    assert int(found["input"].split()[0]) >= 3
    write({"c.py": "print(sum(map(int, open('c.in').read().split())), file=open('c.out', 'w'))"})
    assert judge("run", "round/c-files", "c.py").code == 0


def test_names_choose_no_path_and_nothing_is_overwritten(listen):
    write({"out/a-add/tests/1.in": "mine", "out/link-target/.keep": "", "elsewhere/.keep": ""})
    Path("out/link").symlink_to("../elsewhere")
    before, listener = snapshot("."), listen("--out", "out")
    names = [
        "A. Add",
        "A. Add",
        "../../x",
        "/etc/y",
        "..",
        "link",
        "problems",
        "uva1589",
        "é" * 900,
        "a\0\x1b[2J\nb: c",
    ]
    for name in names:
        assert listener.post(task(name, group="../up", input={"type": "file", "fileName": "../../z"})) == 200
    assert listener.post(task(tests=[])) == 200
    outcome = listener.stop()
    after = snapshot(".")
    assert {name: after[name] for name in before} == before
    assert all(
        re.fullmatch(r"out/[\w-]+/(problem\.yaml|tests/\d\.(in|ans))", name)
        for name in after.keys() - before.keys()
    )
    kept = [(Path(one["folder"]).name, one["new"]) for one in outcome.json["problems"]]
    assert kept[:2] == [("a-add-2", True), ("a-add-2", False)]
    assert [name for name, _ in kept[2:8]] == ["x", "etc-y", "problem", "link-2", "problems-2", "uva1589-2"]
    assert (outcome.code, "\x1b" in outcome.err) == (130, False)
    assert all(judge("show", one["folder"]).code == 0 for one in outcome.json["problems"])


def test_it_refuses_pages_and_bad_requests_and_goes_on(listen):
    listener = listen("--once")
    with socket.create_connection(("127.0.0.1", listener.port)) as silent:
        silent.sendall(b"POST / HTTP/1.1\r\n")
        for status, body, headers in (
            (403, task(), {"Origin": "https://example.org"}),
            (403, task(), {"Origin": "http://localhost:8000"}),
            (403, task(), {"Origin": "null"}),
            (403, task(), {"Host": "rebound.example.org"}),
            (415, task(), {"Content_Type": "text/plain"}),
            (405, task(), {"method": "OPTIONS"}),
            (400, b"{", {}),
            (400, b"\xff\xfe", {}),
            (400, b"[]", {}),
            (400, b'{"x":' + b"[" * 100_000, {}),
            (400, task(tests=[{"input": 1}]), {}),
            (400, task(tests=[{"input": "", "output": ""}] * 1001), {}),
            (400, task("\ud800"), {}),
            (411, b"", {"Content_Length": "-1"}),
            (413, b"", {"Content_Length": str(10**12)}),
            (413, b" " * (17 << 20), {}),
        ):
            assert listener.post(body, **headers) == status, headers
        assert snapshot(".") == {}
        taken = judge("listen", "--port", listener.port)
        assert (taken.code, "another program has it" in taken.err) == (2, True)
        bound = [line.split()[1] for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
        assert {one for one in bound if one.endswith(f":{listener.port:04X}")} == {
            f"0100007F:{listener.port:04X}"
        }
        assert listener.post(task(timeLimit=None), Origin="moz-extension://1234-abcd") == 200
        outcome = finish(listener.process)
    assert (outcome.code, len(outcome.json["problems"])) == (0, 1)
    assert "no usable time limit" in outcome.json["notes"][0]


def test_the_samples_of_an_interactive_problem_give_no_verdict(listen):
    listener = listen("--once")
    listener.post(task(interactive=True))
    assert "interactive" in finish(listener.process).err
    write({"s.py": ADD})
    outcome = judge("run", "a-add", "s.py")
    assert (outcome.code, "an interactive problem needs it" in outcome.err) == (2, True)


def test_the_contestants_page_works_as_written(listen):
    needs("cpp")
    samples = [{"input": "3\n1 2 3\n", "output": "11\n"}, {"input": "4\n5 60000 2 7\n", "output": "840059\n"}]
    listener = listen("--once")
    listener.post(task("A. Pairs", tests=samples))
    assert "a-pairs: A. Pairs, 2 tests" in finish(listener.process).err
    assert follow("contestants.md") == 6
