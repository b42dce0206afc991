"""`ojharness.Runner` and `judge batch`."""

import contextlib
import itertools
import json
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
import pytest

import ojharness
from ojharness.base.cache import cache_folder
from ojharness.commands.batch import job, stream
from ojharness.commands.batch.requests import read_request
from ojharness.scheduling import lanes
from tests.execution.harness import descendants, is_alive, needs_proc
from tests.support import (
    ADD,
    COMMAND,
    ROOT,
    additions,
    follow,
    judge,
    needs,
    needs_sandbox,
    wait_until,
    write,
)

pytestmark = pytest.mark.usefixtures("here")

TESTS = [("1 2\n", "3\n"), ("2 2\n", "4\n"), ("0 3\n", "3\n")]
ASLEEP = "import time\nopen('started', 'w')\ntime.sleep(999)\n"


def request(source=ADD, **keys):
    return {"language": "python", "source": source, "tests": [{"input": "1 2\n", "answer": "3\n"}], **keys}


def lines(*requests):
    return "".join(json.dumps(one) + "\n" for one in requests)


@pytest.fixture(scope="module")
def runner():
    needs_sandbox()
    with ojharness.Runner(jobs=1) as opened:
        yield opened


@pytest.mark.parametrize(
    ("source", "verdicts", "message"),
    [
        (ADD, "AC AC AC", ""),
        ("print(3)", "AC WA", "expected 4, got 3"),
        ("1 / 0", "RTE", "ZeroDivisionError"),
        ("while True: pass", "TLE", "100 ms"),
        ("x = b'1' * (99 << 20)", "MLE", "64"),
        ("print(", "", "SyntaxError"),
        ("print(3)\0", "", "null"),
        ("\ufeff" + ADD.replace("\n", "\r\n"), "AC AC AC", ""),
    ],
)
def test_verdicts(runner, source, verdicts, message):
    result = runner.run(source, "python", TESTS, time_limit=0.1 if "while" in source else 5, memory_limit=64)
    assert [test.verdict for test in result.tests] == verdicts.split()
    assert result.verdict == (verdicts.split() or ["CE"])[-1]
    assert message in result.message


def test_a_result_is_the_record_of_run(runner):
    additions(2)
    write({"submission.py": "a = input()\nprint(2 // (int(a[0]) - 2) + 4)\n"})
    filed = judge("run", "t", "submission.py", "--json").first
    given = runner.run(Path("submission.py").read_text(), "py", [("1 1\n", "2\n"), ("2 1\n", "3\n")], id=7)
    ours = json.loads(msgspec.json.encode(given))
    for test in (*filed["tests"], *ours["tests"]):
        test.update(cpu_s=0, wall_s=0, memory_bytes=0)
    assert ours == filed | {"id": 7}
    assert given.failure.location.line == 2


def test_outputs_come_with_passed_failed_and_unanswered_tests(runner, monkeypatch):
    tests = [("1 2", "3"), {"input": b"2 2", "answer": "5", "name": "wrong"}, ("50 50", None)]
    result = runner.run(ADD, "python", tests, all=True, outputs=True)
    seen = [(test.name, test.verdict, test.output) for test in result.tests]
    assert seen == [("1", "AC", "3\n"), ("wrong", "WA", "4\n"), ("3", "AC", "100\n")]
    monkeypatch.setattr(job, "MAX_OUTPUTS_BYTES", 3)
    cut = runner.run(ADD, "python", tests, all=True, outputs=True).tests
    assert [(test.output, test.truncated) for test in cut] == [("3\n", False), ("4", True), ("", True)]


def test_a_tolerance_holds_for_its_request_alone(runner):
    near = request("print(3.001)")
    assert [one.verdict for one in runner.map([near | {"float": 0.01}, near])] == ["AC", "WA"]


def test_a_function_is_called_by_name_or_as_a_lone_class(runner):
    tests = [("[4,17,3]", "17"), ("[8, 2]\n", "8")]
    lone = "class Solution:\n    def biggest(self, nums: List[int]) -> int:\n        return max(nums)\n"
    assert runner.run(lone, "python", tests).verdict == "AC"
    named = runner.run(
        "def f(a):\n    print(17)\n    return a[1]\n", "python", tests, function="f", outputs=True
    )
    assert [(test.verdict, test.output) for test in named.tests] == [("AC", "17\n"), ("WA", "2\n")]


def test_compiled_programs_share_a_jail_and_leave_no_build(runner):
    needs("c")
    texts = [f'#include <stdio.h>\nint main() {{ puts("{number}"); }}' for number in (3, 4)]
    before = set(os.listdir(cache_folder("builds")))
    results = list(runner.map(request(text, language="c") for text in (texts[0], "oops", texts[1])))
    assert [one.verdict for one in results] == ["AC", "CE", "WA"]
    assert "submission.c:1:1" in results[1].message
    new = [cache_folder("builds") / name for name in set(os.listdir(cache_folder("builds"))) - before]
    assert not [file for folder in new for file in folder.glob("*.c") if file.read_text() in texts]


def test_a_problem_stands_in_for_tests(runner):
    wrong = (ROOT / "solutions/uva1589/wrong_answer/never_captures.py").read_text()
    result = runner.run(wrong, "python", problem="uva1589")
    assert (result.verdict, bool(result.failure.drawings)) == ("WA", True)
    additions(2)
    assert runner.run(ADD, "python", problem=ojharness.load_problem("t")).verdict == "AC"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([], "must be an object"),
        (request(language="pyhton"), "unknown language 'pyhton'; did you mean 'python'?"),
        (request(timelimit=1), "unknown key 'timelimit'; did you mean 'time_limit'?"),
        (request(tests=[{"input": "", "output": "3"}]), "test 1: unknown key 'output'"),
        (request(tests=[{"answer": "3"}]), "the input of test 1 must be a string, and is missing"),
        (request(tests=[("1 2", 3)]), "the answer of test 1 must be a string"),
        (request(tests=("ab", "cd")), "test 1 must have an input and an answer"),
        (request(tests=[]), "tests is empty"),
        (request(tests=None), "needs 'tests' or 'problem'"),
        (request(problem="uva1589"), "only one of them"),
        (request(tests=None, problem="nowhere"), "no such problem"),
        (request(tests=None, problem="a\0b"), "no such problem"),
        (request(source=None), "has no 'source'"),
        (request(source="\ud800"), "not valid Unicode"),
        (request(time_limit="2"), "time_limit: expected `float | null`, got `str`"),
        (request(time_limit=0), "the time limit must be above zero"),
        (request(memory_limit=float("nan")), "the memory limit must be above zero"),
        (request(float=2), "the error allowed"),
        (request(all="no"), "all: expected `bool | null`"),
    ],
    ids=itertools.count(),
)
def test_a_bad_request_spoils_no_other(runner, given, cause):
    bad, good = runner.map([given | {"id": "bad"} if given else given, request(id=["any", 1])])
    assert (bad.id, bad.verdict) == ("bad" if given else None, None)
    assert cause in bad.error
    assert (good.id, good.verdict, good.error) == (["any", 1], "AC", None)


def test_run_raises_for_a_bad_request_and_once_closed():
    needs_sandbox()
    with ojharness.Runner() as runner, pytest.raises(ojharness.JudgeError, match="unknown language"):
        runner.run(ADD, "cobol", TESTS)
    runner.close()
    for use in (lambda: runner.run(ADD, "python", TESTS), lambda: list(runner.map([request()]))):
        with pytest.raises(ojharness.JudgeError, match="closed"):
            use()


def test_an_oversized_source_is_refused():
    with pytest.raises(ojharness.JudgeError, match="at most 16 MiB"):
        read_request(request("#" * (17 << 20)))


def test_only_a_bounded_number_of_requests_is_read_ahead(runner, monkeypatch):
    monkeypatch.setattr(stream, "_MOST_HELD", 20)
    taken = itertools.count()
    slow = request("import time; time.sleep(0.1); print(3)")
    results = runner.map(slow if not next(taken) else {} for _ in itertools.count())
    assert next(results).verdict == "AC"
    assert next(taken) <= 21


@needs_proc
def test_threads_and_workers_keep_results_apart_and_leave_nothing(monkeypatch):
    needs_sandbox()
    monkeypatch.setattr(lanes, "WORKER_START_S", 0)

    def traces():
        scratch = [name for name in os.listdir(cache_folder("scratch")) if name.startswith(f"{os.getpid()}-")]
        return len(os.listdir("/proc/self/fd")), set(descendants(os.getpid())), set(scratch)

    def printing(number):
        return request(f"print({number})", id=number, outputs=True)

    before = traces()
    with ojharness.Runner(jobs=2) as runner, ThreadPoolExecutor(3) as threads:
        singly = threads.map(lambda number: runner.run(**printing(number)), range(20, 32))
        results = [*runner.map(map(printing, range(20))), *singly]
        assert runner._judge.lanes.opened == 2
    assert [(one.id, one.tests[0].output) for one in results] == [(n, f"{n}\n") for n in range(32)]
    after = traces()
    assert after[0] <= before[0] and after[1] <= before[1] and after[2] <= before[2]


def test_small_calls_start_no_worker(monkeypatch):
    needs_sandbox()
    monkeypatch.setattr("ojharness.scheduling.local.Worker", None)
    for module in (lanes, ojharness.scheduling.local):
        monkeypatch.setattr(module, "WORKER_START_S", 60)  # However slow this machine is.
    with ojharness.Runner(jobs=4) as runner:
        assert [one.verdict for one in runner.map([request()] * 3)] == ["AC"] * 3
    additions(3)
    write({"a.py": ADD, "p.yaml": "input: {lines: [a b], values: {a b: 7..7}}\n"})
    assert ojharness.run("t", "a.py", jobs=4).ok
    assert ojharness.generate("p.yaml").input == "7 7\n"


def test_a_narrow_timeout_beside_other_work_is_judged_again_alone(monkeypatch):
    needs_sandbox()
    monkeypatch.setattr(lanes.Lanes, "opened", 2)
    calls, call = [], lanes.Lanes.call

    def recording(self, *arguments, alone=False):
        calls.append(alone)
        return call(self, *arguments, alone=alone)

    monkeypatch.setattr(lanes.Lanes, "call", recording)
    narrow = "import time\nwhile time.process_time() < 0.22: pass\nprint(3)"
    with ojharness.Runner(jobs=2) as runner:
        assert runner.run(**request(narrow, time_limit=0.2)).verdict == "TLE"
        assert runner.run(**request("print(4)")).verdict == "WA"
    assert calls == [False, True, False]


@needs_proc
def test_closing_stops_a_program_that_is_running():
    needs_sandbox()
    before, errors = set(descendants(os.getpid())), []

    def run():
        try:
            runner.run(**request(ASLEEP, time_limit=300))
        except ojharness.JudgeError as error:
            errors.append(str(error))

    with ojharness.Runner(jobs=1) as runner:
        (thread := threading.Thread(target=run)).start()
        wait_until(lambda: list(cache_folder("scratch").glob(f"{os.getpid()}-*/started")))
    thread.join()
    assert errors == ["the runner is closed"]
    assert set(descendants(os.getpid())) <= before


def test_an_iterator_that_fails_loses_no_result(runner):
    def requests():
        yield from [request()] * 2
        raise ValueError("ours")

    verdicts = []
    with pytest.raises(ValueError, match="ours"):
        verdicts.extend(one.verdict for one in runner.map(requests()))
    assert verdicts == ["AC", "AC"]


def test_leaving_a_map_stops_its_requests(runner):
    results = runner.map([request(), *[request(ASLEEP, time_limit=300)] * 2])
    next(results)
    wait_until(lambda: list(cache_folder("scratch").glob(f"{os.getpid()}-*/started")))
    results.close()
    assert runner.run(**request()).verdict == "AC"


def test_a_relative_problem_is_that_of_the_current_folder(runner):
    write({"a/t/1.in": "", "a/t/1.ans": "1", "b/t/1.in": "", "b/t/1.ans": "2"})
    for folder, answer in ("a1", "b2"):
        with contextlib.chdir(folder):
            assert runner.run(f"print({answer})", "python", problem="t").verdict == "AC"


def test_a_script_that_forks_and_forgets_to_close_still_ends_at_once():
    needs_sandbox()
    script = f"""
        import os, time, ojharness
        runner = ojharness.Runner(jobs=2)
        results = runner.map([{request()!r}] + [{request(ASLEEP, time_limit=300)!r}] * 4)
        print(next(results).verdict, flush=True)
        time.sleep(0.5)
        ended, ending = os.pipe()
        if not os.fork():
            try:
                runner.run("", "python", [("",)])
            except ojharness.JudgeError as error:
                print(error, flush=True)
            os.close(ending)
            os.read(ended, 1)
    """
    write({"script.py": script})
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=60)
    assert (done.stdout.split(":")[0], done.stderr) == (
        "AC\na runner cannot be used in a fork of its process",
        "",
    )


def test_each_line_gets_a_line_in_order(monkeypatch):
    monkeypatch.setattr("ojharness.cli.batch.MAX_REQUEST_BYTES", 500)
    odd = '\n{"id": 2, "source\n' + lines(request("#" * 2000)) + "[" * 400 + "\n"
    text = lines(request(id=1)) + odd + lines(request("print(4)", id="é"), request(id=3, language="cobol"))
    write({"r.jsonl": b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode() + b'{"id": "\xff"}'})
    outcome = judge("batch", "r.jsonl", "-j", 1)
    results = list(map(json.loads, outcome.out.splitlines()))
    assert [(one["id"], one.get("verdict") or one["error"][:26]) for one in results] == [
        (1, "AC"),
        (None, "line 3 is not one JSON val"),
        (None, "line 4 is longer than the "),
        (None, "line 5 is not one JSON val"),
        ("é", "WA"),
        (3, "unknown language 'cobol'; "),
        (None, "line 8 is not UTF-8"),
    ]
    assert (outcome.code, set(results[1])) == (2, {"id", "error"})


def test_the_exit_code_and_what_stops_the_whole_command():
    write({"ac": lines(request()), "wa": lines(request("")), "empty": "", "wide": lines({}).encode("utf-16")})
    assert [judge("batch", name).code for name in ("ac", "wa", "empty")] == [0, 1, 0]
    assert judge("batch", "ac", "--memory-limit", 1).json["verdict"] == "MLE"
    assert "saved as UTF-8" in judge("batch", "wide").err
    assert "nowhere: cannot read it" in judge("batch", "nowhere").err


@needs_proc
@pytest.mark.parametrize("ending", ["Ctrl-C", "closed pipe"])
def test_it_answers_each_line_at_once_and_an_ending_leaves_nothing_running(ending):
    needs_sandbox()
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "batch", "-j", "2"], text=True, bufsize=1, **pipes) as process:
        process.stdin.write(lines(request(id=1)))
        assert json.loads(process.stdout.readline())["verdict"] == "AC"
        process.stdin.write(lines(*[request(ASLEEP, time_limit=300)] * 3))

        def started():
            family = [process.pid, *descendants(process.pid)]
            marks = [mark for pid in family for mark in cache_folder("scratch").glob(f"{pid}-*/started")]
            return len(marks) == 2 and family

        family = wait_until(started)
        if ending == "Ctrl-C":
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
        assert process.wait(30) == (130 if ending == "Ctrl-C" else 1)
        assert "Traceback" not in process.stderr.read()
    assert not any(map(is_alive, family))
    assert not [folder for pid in family for folder in cache_folder("scratch").glob(f"{pid}-*")]


def test_the_page_works_as_written():
    assert follow("batch.md") == 1
    example = (ROOT / "docs/batch.md").read_text().split("```python\n")[1].split("```")[0]
    exec(example, {})
