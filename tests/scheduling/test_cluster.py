"""A real Dask scheduler and two workers on 127.0.0.1, each worker with a folder and a cache of its own."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import zlib

import pytest

import ojharness
from tests.support import ADD, ROOT, additions, finish, judge, processes_using, start, wait_until, write

distributed = pytest.importorskip("distributed", reason="needs the extra [dask]")
pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.xdist_group("cluster")]

WRONG = ROOT / "solutions/uva1589/wrong_answer"


@contextlib.contextmanager
def cluster(folder, workers=2, **settings):
    processes = []

    def dask(name, *words):
        (folder / name).mkdir()
        env = {
            **os.environ,
            "PYTHONPATH": str(ROOT),
            "XDG_CACHE_HOME": str(folder / name / "cache"),
            **settings,
        }
        command = [
            sys.executable,
            "-m",
            "dask",
            *words,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        processes.append(
            subprocess.Popen(
                [*command, "--scheduler-file", folder / "address.json"],
                cwd=folder / name,
                env=env,
                stderr=subprocess.DEVNULL,
            )
        )

    def address():
        with contextlib.suppress(OSError, ValueError):
            return json.loads((folder / "address.json").read_text())["address"]

    try:
        dask("scheduler", "scheduler", "--port", "0")
        for number in range(workers):
            dask(f"worker{number}", "worker", "--nthreads", "1", "--no-nanny")
        with distributed.Client(wait_until(address), set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=60)
        yield address(), processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with cluster(tmp_path_factory.mktemp("cluster")) as (address, _):
        yield address


def test_verdicts_and_groups_are_the_same_as_here(shared):
    words = [
        "compare",
        "uva1589",
        WRONG / "never_captures.py",
        WRONG / "one_slot_per_kind.py",
        WRONG.with_name("reference.py"),
    ]
    local, remote = (
        judge(*words, "--test", "faults", "--fresh", "--json", *flags).json
        for flags in ([], ["--scheduler", shared])
    )

    def essence(result):
        return result["groups"], [
            (one["failure"], [test["verdict"] for test in one["tests"]]) for one in result["submissions"]
        ]

    assert essence(local) == essence(remote)
    assert len(remote["groups"]) == 2
    assert remote["isolation"] == local["isolation"]


def test_counterexamples_are_the_same_as_here(shared):
    words = [
        "stress",
        "uva1589",
        WRONG / "cannon_fires_over_three_screens.py",
        "--seed",
        4,
        "--time",
        60,
        "--json",
    ]
    assert judge(*words, "--scheduler", shared).found == judge(*words).found is not None


@pytest.mark.skipif(not os.path.exists("/proc/self"), reason="needs Linux's /proc")
def test_a_killed_worker_loses_no_result_and_workers_need_none_of_our_files(here):
    additions(40)
    write({"s.py": "import time\ntime.sleep(0.05)\n" + ADD})
    with cluster(here) as (address, workers):
        process = start("run", "t", "s.py", "--scheduler", address, "--json")
        wait_until(
            lambda: (
                len(list(here.glob("worker0/cache/judge/blobs/*"))) > 6
                and processes_using(here / "worker0/cache")
            )
        )
        workers[0].send_signal(signal.SIGKILL)
        outcome = finish(process)
        assert [(test["name"], test["verdict"]) for test in outcome.first["tests"]] == [
            (str(number), "AC") for number in range(1, 41)
        ]
        assert b"1 1\n" in {path.read_bytes() for path in here.glob("worker*/cache/judge/blobs/*")}
        wait_until(lambda: not processes_using(here / "worker0/cache"))


def test_a_worker_without_isolation_refuses(here):
    additions(1)
    write({"s.py": ADD})
    (here / "bin").mkdir()
    (here / "bin/cat").symlink_to(shutil.which("false"))  # Its probes of isolation fail.
    with cluster(here, workers=1, PATH=f"{here}/bin") as (address, _):
        outcome = judge("run", "t", "s.py", "--scheduler", address)
    assert outcome.code == 2
    assert "cannot be confined" in outcome.err


def test_an_unreachable_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr("ojharness.scheduling.cluster.CONNECT_S", 0.5)
    additions(1)
    write({"s.py": ADD})
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        outcome = judge("run", "t", "s.py", "--scheduler", f"tcp://127.0.0.1:{closed.getsockname()[1]}")
    assert outcome.code == 2
    assert "cannot reach a Dask scheduler" in outcome.err


def test_a_large_test_travels_in_parts_that_dask_does_not_warn_of(shared, recwarn):
    data = b"".join(b"%d\n" % number for number in range(1_700_000))
    write({"t/1.in": data, "t/1.ans": f"{zlib.crc32(data)}\n"})
    write({"s.py": "import sys, zlib\nprint(zlib.crc32(sys.stdin.buffer.read()))\n"})
    assert judge("run", "t", "s.py", "--scheduler", shared).code == 0
    assert [warning for warning in recwarn if "large graph" in str(warning.message)] == []


def test_ctrl_c_stops_the_programs_on_the_workers(shared, tmp_path_factory):
    additions(1)
    write({"asleep.py": "import time\ntime.sleep(999)\n"})
    process = start("run", "t", "asleep.py", "--time-limit", 300, "--scheduler", shared)

    def programs():
        ours = set(processes_using(tmp_path_factory.getbasetemp() / "cluster"))
        return ours.intersection(processes_using("submission.py"))

    wait_until(programs)
    process.send_signal(signal.SIGINT)
    assert finish(process).code == 130
    wait_until(lambda: not programs())


def test_a_runner_judges_on_the_workers(shared):
    requests = [{"language": "python", "source": f"print({n})", "tests": [("", "3")]} for n in range(5)]
    additions(2)
    with ojharness.Runner(scheduler=shared) as runner:
        assert [one.verdict for one in runner.map(requests)] == ["WA", "WA", "WA", "AC", "WA"]
        assert runner.run(ADD, "python", problem="t", outputs=True).tests[1].output == "3\n"


def test_a_suite_is_hardened_as_it_is_here(shared):
    write({"p/problem.yaml": "input: {lines: [a b], values: {a b: -4..4}}\n", "p/reference.py": ADD})
    write({"p/tests/1.in": "1 2\n", "p/wrong_answer/a.py": "print(abs(sum(map(int, input().split()))))\n"})
    outcome = judge("harden", "p", "--seed", 1, "--scheduler", shared, "--json")
    assert [test["answer"] for test in outcome.json["tests"]] == ["-1\n"]
