"""What a hook may do in its host, and what becomes of one that goes too far."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from msgspec.structs import replace

import ojharness
from ojharness.errors import JudgeError
from ojharness.model import MIB, Limits
from ojharness.problems.formats.load import load_problem
from ojharness.problems.hooks import modules, process
from tests.execution.harness import CONFINED, sandbox_at
from tests.support import judge, needs_sandbox, processes_using, wait_until, write

pytestmark = pytest.mark.usefixtures("here")

SPEC = "input: {lines: [n], values: {n: 0..99}}\n"


def generator(body, spec=SPEC):
    """A problem in a workspace, whose one generator has this body."""
    needs_sandbox()
    text = f"import os, pathlib, sys\ndef make(rng):\n    {body}\n"
    write({"problems/p/problem.yaml": spec, "solutions/p/generators.py": text})
    return "p"


def generated(body, spec=SPEC, **options):
    return ojharness.generate(generator(body, spec), seed=1, **options).input


@pytest.mark.parametrize("level", CONFINED)
def test_a_hook_reads_its_folders_and_the_installed_packages(level, monkeypatch):
    sandbox_at(level)
    monkeypatch.setenv("JUDGE_ISOLATION", level)
    write({"solutions/p/a": "1", "problems/p/b": "2", "testcases/p/c": "4", "solutions/p/lib/d.py": "D = 8"})
    body = """import numpy, tempfile
    sys.path.append(os.path.dirname(__file__) + "/lib"); import d
    tempfile.TemporaryFile().write(b"scratch")
    paths = pathlib.Path(__file__).with_name("a"), "problems/p/b", "testcases/p/c"
    return {"n": numpy.sum([int(open(path).read()) for path in paths]) + d.D}"""
    assert generated(body) == "15\n"


@pytest.mark.parametrize(
    "body",
    [
        "open('problems/other/b').read()",
        "open('solutions/p/link').read()",
        "open('solutions/p/generators.py', 'a')",
        "import subprocess; subprocess.run(['/bin/true'])",
    ],
)
def test_a_hook_that_needs_more_is_told_of_the_way_out(body):
    write({"problems/other/b": "2", "solutions/p/a": ""})
    Path("solutions/p/link").symlink_to("../../problems/other/b")
    body += "; return {'n': 1}"
    with pytest.raises(JudgeError, match=r"generators\.py:3: .* pass --no-sandbox"):
        generated(body)
    assert generated(body, no_sandbox=True) == "1\n"
    with pytest.raises(JudgeError):  # The way out lasts for one call.
        generated(body)


def test_a_spec_cannot_widen_what_its_hooks_see(monkeypatch):
    write({"diary/secret": "1"})
    body = f"return {{'n': int(open('{Path('diary/secret').absolute()}').read())}}"
    with pytest.raises(JudgeError, match="--no-sandbox"):
        generated(body, SPEC + "testcases: ../../diary\n")
    monkeypatch.setenv("HOME", os.getcwd())
    write({"lone.yaml": SPEC, "solutions/lone/generators.py": f"def make(rng): {body}"})
    with pytest.raises(JudgeError, match="--no-sandbox"):
        ojharness.generate("lone.yaml")


def test_the_users_variables_reach_only_an_unconfined_hook(monkeypatch):
    monkeypatch.setenv("TOKEN", "7")
    body = "return {'n': int(os.environ.get('TOKEN', 0))}"
    assert (generated(body), generated(body, no_sandbox=True)) == ("0\n", "7\n")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("while True: pass", "the generator make took more than 500 ms for one file"),
        ("os._exit(5)", "the generator make ended its Python process with exit code 5"),
        ("x = [b'x' * 10**6 for _ in range(999)]", "used more than the memory limit of 200 MiB"),
        ("os.write(4, bytes([9]) + bytes(7) + b'cos\\nsystem'[:9]); os._exit(0)", "cannot be used"),
        ("os.write(4, b'\\xff' * 8); os._exit(0)", "returned more than 1024 MiB"),
    ],
    ids=["time", "exit", "memory", "nonsense", "huge"],
)
def test_a_hook_that_goes_too_far_is_a_judge_error(body, words, monkeypatch):
    monkeypatch.setattr(process, "_CAPS", replace(process._CAPS, memory_bytes=200 * MIB))
    problem = replace(load_problem(generator(body)), helper_limits=Limits(0.5 if "while" in body else 30))
    with pytest.raises(JudgeError, match=words):
        ojharness.generate(problem)


def test_what_a_hook_prints_goes_to_standard_error_as_text():
    body = "print('\\x1b[2Jhello'); os.write(1, b'raw'); sys.stdin.read(); return {'n': 1}"
    outcome = judge("gen", generator(body), "--seed", 1)
    assert (outcome.out, outcome.err) == ("1\n", "\\x1b[2Jhello\n")


def test_no_host_outlives_a_call_and_threads_have_their_own(here):
    generator("return {'n': rng.randrange(100)}")
    with ThreadPoolExecutor(2) as threads:
        inputs = list(threads.map(lambda seed: ojharness.generate("p", seed=seed).input, [1, 2, 1, 2]))
    assert inputs[:2] == inputs[2:] and inputs[0] != inputs[1]
    assert sys.platform != "linux" or not processes_using(here)


def test_the_host_of_a_loaded_problem_serves_the_next_draw_afresh_and_then_ends(here, monkeypatch):
    monkeypatch.setattr(process, "_REST_S", 60)
    generator("globals().setdefault('calls', []).append(1); return {'n': len(calls)}")
    problem = ojharness.load_problem("p")
    first, hosts = ojharness.generate(problem, seed=1).input, processes_using(here)
    monkeypatch.setattr(process, "_REST_S", 0.3)
    assert ojharness.generate(problem, seed=1).input == first
    assert set(processes_using(here)) <= set(hosts)
    wait_until(lambda: not processes_using(here))


def test_loading_a_problem_runs_nothing_and_the_judge_cannot_load_a_hook():
    spec = "input: {lines: [n], values: {n: 0..9}, check: 'rules.py:legal'}\n"
    write({"p.yaml": spec, "rules.py": "from helpers import *\nraise SystemExit\n"})
    with pytest.raises(RuntimeError, match="may only be loaded in a hook host"):
        modules.load(load_problem("p.yaml").rules)


def test_a_packages_own_contract_may_have_a_check():
    contract = "input: {lines: [n], values: {n: 0..9}, check: 'rules.py:legal'}\n"
    rules = "def legal(case): return 'odd' if case['n'] % 2 else None\n"
    write({"t/contract.yaml": contract, "t/rules.py": rules, "t/1.in": "2\n", "t/1.ans": "", "new": "3\n"})
    assert "odd" in judge("validate", "t", "new").out


def test_simplify_may_yield_any_number():
    spec = "input: {lines: [n x], values: {n: 0..1e30, x: 0.00..9.00}}\n"
    rules = f"""
        def simplify(case):
            yield {{"n": {10**25 + 7}, "x": case["x"] / 2}}
    """
    wrong = f"print(int(input() in ('{10**29} 5.00', '{10**25 + 7} 2.50')))"
    write({"p/problem.yaml": spec, "p/rules.py": rules, "p/reference.py": "print(0)", "a.py": wrong})
    write({"in": f"{10**29} 5.00\n"})
    assert judge("shrink", "p", "a.py", "in", "--json", "-j", 1).found["input"] == f"{10**25 + 7} 2.50\n"


def test_a_checker_from_another_folder_reads_the_problems():
    write({"t/1.in": "1\n", "t/1.ans": "1\n", "t/right": "7\n", "a.py": "print(7)"})
    write({"tools/c.py": "def check(_, output, __): return output == open('t/right').read()"})
    assert judge("run", "t", "a.py", "--checker", "tools/c.py:check").code == 0


def test_a_checktestdata_script_says_why_it_refuses():
    write({"p.yaml": "validator: v.ctd\n", "v.ctd": "INT(1, 9) NEWLINE\n", "in": "11\n"})
    assert "integer 11 outside of range" in judge("validate", "p.yaml", "in").out
