"""From one edit to the next: earlier counterexamples, the early report, and `stress --watch`."""

import signal

import pytest

import ojharness
from ojharness.commands.stress import result as results
from ojharness.commands.stress import watching
from ojharness.session import Session
from tests.support import ROOT, finish, judge, needs, needs_sandbox, start, write

SPEC = "input: {lines: [n], values: {n: 1..1e9}}\n"
RIGHT = "print(input())\n"
RARE = "n = int(input())\nprint(n + (n * n == 7919**2 * 7907**2))  # {}\n"
ONE_FILE = "--files", 1, "--json"


def stress(submission, *words, problem="p.yaml"):
    return judge("stress", problem, submission, "--against", "right.py", *words)


@pytest.fixture
def broken_before(here):
    """A literal gave the first program away. The edited ones have the same fault, and no such literal."""
    write({"p.yaml": SPEC, "right.py": RIGHT, "a.py": "n = int(input())\nprint(n + (n == 62615533))\n"})
    assert stress("a.py", "--seed", 1, "--json").found["input"] == "62615533\n"
    write({"a.py": RARE.format("edited"), "b.py": RARE.format("another")})


@pytest.mark.parametrize("program", ["a.py", "b.py"])
def test_an_earlier_counterexample_comes_before_any_new_file(broken_before, program):
    outcome = stress(program, "--seed", 2, *ONE_FILE)
    assert (outcome.found["input"], outcome.json["files"], outcome.json["earlier"]) == ("62615533\n", 0, True)
    assert stress(program, "--seed", 2, "--fresh", *ONE_FILE).found is None


def test_an_earlier_counterexample_must_still_be_legal(broken_before):
    write({"p.yaml": SPEC.replace("1e9", "1e6")})
    assert stress("a.py", *ONE_FILE).found is None


def test_pins_have_their_own_earlier_counterexamples(broken_before):
    assert judge("stress", "p.yaml", "a.py", "n=5..9", "--against", "right.py", *ONE_FILE).found is None


def test_a_seed_repeats_its_search_and_still_meets_what_is_known(here):
    write({"p.yaml": SPEC, "right.py": RIGHT, "a.py": "n = int(input())\nprint(n % 1000)\n"})
    first, second = (stress("a.py", "--seed", 3, "--json").json for _ in range(2))
    assert first["files"] == second["files"] > 1
    assert stress("a.py", "--seed", 3, *ONE_FILE).found == first["counterexample"]


def test_what_a_generator_made_is_tried_again_as_its_own(here):
    write(
        {"t/1.in": "1 ?\n", "t/1.ans": "1 ?\n", "right.py": RIGHT, "a.py": "print(input().replace('77', ''))"}
    )
    write({"gen.py": "import sys\nprint(int(sys.argv[1]) % 100, '?')\n"})
    words = "--generator", "gen.py"
    assert "77" in stress("a.py", *words, "--seed", 1, "--files", 900, "--json", problem="t").found["input"]
    again = stress("a.py", *words, *ONE_FILE, problem="t")
    assert (again.found["input"], again.json["files"]) == ("77 ?\n", 0)


def test_the_input_is_shown_before_the_builds_for_its_line(here, monkeypatch):
    needs("c")
    lines = "#include <stdio.h>", "int main(void) {", 'int n; scanf("%d", &n);', "volatile int m = n * 4;"
    write({"p.yaml": SPEC, "right.py": RIGHT, "a.c": "\n".join([*lines, 'printf("%d\\n", m / 4); }'])})
    find_line = results.with_failing_line

    def marked(*given):
        print("NOW BUILDING")
        return find_line(*given)

    monkeypatch.setattr(results, "with_failing_line", marked)
    outcome = stress("a.c", "--seed", 1)
    early, _, late = outcome.out.partition("NOW BUILDING")
    assert outcome.code == 1
    assert "WA" in early and "replay" in early and "a.c:4" not in early
    assert "a.c:4" in late and "replay" not in late


def read_up_to(process, words):
    lines = []
    while words not in "".join(lines[-1:]):
        lines.append(process.stderr.readline())
        assert lines[-1], lines
    return "".join(lines)


def test_watch_tells_of_the_last_failure_and_a_save_cuts_a_search_short(here):
    write({"p.yaml": SPEC, "right.py": RIGHT, "a.py": "print(min(int(input()), 50))\n"})
    process = start("stress", "p.yaml", "a.py", "--against", "right.py", "--watch", "--time", 600)
    assert "last failing" not in read_up_to(process, "watching")
    write({"a.py": "print(min(int(input()), 40))\n"})
    assert "the last failing input still fails, with WA" in read_up_to(process, "watching")
    write({"a.py": "print(int(input()))\n"})
    read_up_to(process, "the last failing input now passes")
    write({"a.py": "def (\n"})
    read_up_to(process, "watching")
    process.send_signal(signal.SIGINT)
    outcome = finish(process)
    assert [line.split()[0] for line in outcome.out.splitlines() if line[:3].strip() in ("WA", "CE")] == [
        "WA",
        "WA",
        "CE",
    ]
    assert outcome.code == 130


def test_watch_in_the_api_follows_the_problem_too(here):
    needs_sandbox()
    write({"p.yaml": SPEC, "right.py": RIGHT, "a.py": "print(min(int(input()), 50))\n"})
    saves, seen = (
        iter([{"a.py": "print(min(int(input()), 600))\n"}, {"p.yaml": SPEC.replace("1e9", "60")}]),
        [],
    )

    def on_result(result):
        seen.append(result.counterexample.input if result.counterexample else result.message)
        write(save := next(saves, {}))
        return not save

    last = ojharness.stress("p.yaml", "a.py", against="right.py", jobs=1, watch=on_result)
    assert seen == ["51\n", "601\n", "all 60 inputs pass"]
    assert last.complete


def test_watch_builds_again_when_only_an_included_header_is_saved(here):
    needs_sandbox()
    needs("c")
    text = '#include <stdio.h>\n#include <cap.h>\nint main(void) { int n; scanf("%d", &n); '
    write({"p.yaml": SPEC, "right.py": RIGHT, "lib/cap.h": "#define CAP 50\n"})
    write({"src/a.c": text + 'printf("%d\\n", n < CAP ? n : CAP); }'})
    seen = []

    def on_result(result):
        seen.append(result.counterexample.input)
        write({"lib/cap.h": "#define CAP 600\n"})
        return len(seen) == 2

    ojharness.stress("p.yaml", "src/a.c", against="right.py", include="lib", jobs=1, watch=on_result)
    assert seen == ["51\n", "601\n"]


def test_watch_keeps_its_workers_while_only_the_program_changes(here, monkeypatch):
    needs_sandbox()
    write({"a.py": (ROOT / "solutions/uva1589/wrong_answer/cannon_never_fires_downward.py").read_text()})
    sessions, seen = [], []
    monkeypatch.setattr(
        watching, "Session", lambda *given, **more: sessions.append(1) or Session(*given, **more)
    )

    def on_result(result):
        seen.append(result.earlier)
        write({"a.py": (here / "a.py").read_text() + "# edited\n"})
        return len(seen) == 2

    ojharness.stress("uva1589", "a.py", seed=3, jobs=1, watch=on_result)
    assert (seen, sessions) == ([False, True], [1])
