import os
import resource
import signal
import subprocess
import sys

import pytest

from tests.support import (
    ADD,
    COMMAND,
    ROOT,
    additions,
    finish,
    judge,
    needs_sandbox,
    processes_using,
    start,
    wait_until,
    write,
)

pytestmark = pytest.mark.usefixtures("here")
needs_proc = pytest.mark.skipif(not os.path.exists("/proc/self"), reason="needs Linux's /proc")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("rnu t s.py", "did you mean 'run'"),
        ("run t", "SUBMISSION"),
        ("run t s.py --al", "did you mean '--all'"),
        ("run nowhere s.py", "nowhere: no such problem"),
        ("run s.py s.py", "is the problem left out"),
        ("run t gone.py", "gone.py: cannot read it"),
        ("run t t/1.in", "--lang"),
        ("run t t", "no source files"),
        ("run t s.py --lang pyton", "did you mean 'python'"),
        ("run t s.py --test zzz", "no test of t matches"),
        ("run t s.py -j 0", "jobs must be above zero"),
        ("run t s.py --time-limit nan", "the time limit must be above zero"),
        ("run t s.py --memory-limit -1", "the memory limit must be above zero"),
        ("run t s.py --csv t", "cannot write to t"),
        ("validate t t/1.in", "no contract"),
        ("validate uva1589 gone.in", "gone.in: cannot read it"),
        ("show uva1589 t/1.in", "t/1.in:1:"),
        ("stress t s.py", "no reference solution"),
        ("stress uva1589 s.py --time 0", "--time must be above zero"),
        ("shrink t s.py t/1.in", "no reference solution"),
        ("compare t", "no solutions of its own"),
        ("build t", "no test plan"),
        ("export uva1589", "--out"),
        ("verify t --save", "--mutants"),
    ],
)
def test_wrong_usage_is_one_message_and_exit_2(words, message):
    additions(1)
    write({"s.py": ADD})
    outcome = judge(*words.split(), "--json")
    assert (outcome.code, outcome.json.keys(), outcome.err.count("\n")) == (2, {"format", "error"}, 1)
    assert message in outcome.json["error"]


def test_help_and_flags_in_any_place():
    assert "stress" in finish(start("--help")).out
    assert "--against" in finish(start("stress", "--help")).out
    additions(1)
    write({"a.py": ADD, "b.py": ADD})
    assert len(judge("--json", "run", "t", "a.py", "--all", "b.py").json["submissions"]) == 2


def test_no_sandbox_is_named_in_the_report():
    additions(1)
    write({"s.py": ADD})
    assert "isolation: none" in judge("run", "t", "s.py", "--no-sandbox").out


def test_doctor_proves_languages_and_names_what_is_missing(here, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(here))
    write(
        {
            "judge/languages.yaml": (
                "go: {tool: [no-such-go]}\nrust: {tool: [no-such-rustc]}\n"
                "c: {echo: 'int main() { return 1; }'}\n"
            ),
        }
    )
    outcome = judge("doctor", "--json")
    status = {language["id"]: language["status"] for language in outcome.json["languages"]}
    assert (status["python"], status["go"]) == ("ok", "missing")
    assert status["c"] == "missing" or (status["c"], outcome.code) == ("broken", 1)
    assert outcome.json["isolation"] in ("bubblewrap", "landlock")


@needs_proc
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("jobs", [1, 2])
def test_an_ended_judge_leaves_no_process(here, number, jobs):
    additions(4)
    write({"s.py": "import time\ntime.sleep(60)\n"})
    process = start(
        "run", "t", "s.py", "-j", jobs, "--time-limit", 50, "--json", XDG_CACHE_HOME=str(here / "cache")
    )
    wait_until(lambda: len({*processes_using(here / "cache")} & {*processes_using("submission.py")}) >= jobs)
    process.send_signal(number)
    outcome = finish(process)
    if number != signal.SIGKILL:
        assert (outcome.code, outcome.json["error"]) == (130, "interrupted")
    wait_until(lambda: not processes_using(here / "cache"), seconds=5)


def test_an_interrupt_during_a_finalizer_is_not_lost():
    script = """
        import signal, time
        from ojharness import cli
        from ojharness.commands import list as listing

        class Garbage:
            def __del__(self):
                signal.raise_signal(signal.SIGINT)

        def list_problems():
            Garbage()
            time.sleep(20)

        listing.list_problems = list_problems
        cli.main()
    """
    write({"script.py": script})
    done = subprocess.run([sys.executable, "script.py", "list"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "judge: interrupted\n")


def test_a_low_stack_ceiling_is_clamped_with_a_warning():
    needs_sandbox()
    additions(1)
    write({"s.py": ADD})
    done = subprocess.run(
        [*COMMAND, "run", "t", "s.py"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_STACK, (8 << 20, 16 << 20)),
    )
    assert done.returncode == 0
    assert "the stack is limited to 16 MiB" in done.stderr


def test_a_reader_that_stops_early_gets_no_traceback():
    process = start("show", "uva1589", ROOT / "testcases/uva1589/sweep/01.in")
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 0)


def test_watch_judges_again_when_a_source_or_its_module_is_saved():
    additions(1)
    write({"s.py": "from lib import ANSWER\ninput()\nprint(ANSWER)\n", "lib.py": "ANSWER = 1\n"})
    process = start("run", "t", "s.py", "--watch")
    for change in ({"lib.py": "ANSWER = 2\n"}, {"s.py": "def (\n"}, {}):
        assert "watching" in process.stderr.readline()
        write(change)
    process.send_signal(signal.SIGINT)
    outcome = finish(process)
    assert [line[:2] for line in outcome.out.splitlines() if " s.py  python" in line] == ["WA", "AC", "CE"]
    assert outcome.code == 130
