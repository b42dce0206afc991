"""What holds for both bundled problems."""

import copy
import inspect
import os
import re
import shutil
import subprocess
import sys

import pytest
from rich.cells import cell_len
from rich.style import Style

from tests.bundled.bundled import ROOT, load

each_problem = pytest.mark.parametrize("name", ["uva1589", "poj1970"])


def seeded(problem):
    generators = problem.generators
    return [name for name in generators.__all__ if not inspect.isgeneratorfunction(getattr(generators, name))]


def some_cases(problem):
    return [case for generator in seeded(problem) for case in problem.cases(generator, 20)]


@each_problem
def test_the_reference_gives_every_stored_answer(name):
    inputs = sorted((ROOT / "testcases" / name).glob("*/*.in"))
    assert len(inputs) > 5
    for file in inputs:
        assert load(name).solve(file.read_text()) == file.with_suffix(".ans").read_text(), file


@each_problem
def test_generators_heed_their_seed_and_their_size(name):
    problem = load(name)
    for generator in seeded(problem):
        cases = problem.cases(generator, 30)
        assert cases == problem.cases(generator, 30) != problem.cases(generator, 30, seed=2)
        small, large = (problem.text(problem.cases(generator, 30, size=size)) for size in (0, 1))
        assert len(re.findall("[1-9]", small)) < len(re.findall("[1-9]", large)), generator


def test_generators_ignore_the_hash_seed():
    script = """if True:
        import hashlib
        from tests.bundled.bundled import load
        for problem in map(load, ("uva1589", "poj1970")):
            cases = list(problem.generators.sweep())
            for name in problem.generators.__all__:
                cases += [] if name in ("sweep", "exhaustive") else problem.cases(name, 20)
            print(hashlib.sha256(problem.text(cases).encode()).hexdigest())
    """
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=ROOT, env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    )
    assert first == second and len(first.split()) == 2


@each_problem
@pytest.mark.parametrize("size", [-0.1, 2, "big"])
def test_a_bad_size_is_refused(name, size):
    for generator in seeded(load(name)):
        with pytest.raises(ValueError, match="size must be a number from 0 to 1"):
            load(name).cases(generator, 1, size=size)


@pytest.mark.parametrize(
    ("name", "generator", "args", "message"),
    [
        ("uva1589", "checkmate", {"by": "G"}, "by must be one of R, H, C or any, not 'G'"),
        ("uva1589", "checkmate", {"by": "RH"}, "by must be one of"),
        ("uva1589", "checkmate", {"pieces": 8}, "pieces must be a whole number from 2 to 7"),
        ("uva1589", "checkmate", {"pieces": 2, "by": "H"}, "only a chariot can mate"),
        ("uva1589", "blocked", {"kind": 3}, "kind must be one of G, R, H, C or any"),
        ("poj1970", "win", {"winner": 0}, "winner must be one of 1, 2 or any"),
        ("poj1970", "fours", {"winner": "black"}, "winner must be one of 0, 1, 2 or any"),
        ("poj1970", "win", {"direction": "up"}, "direction must be one of horizontal"),
        ("poj1970", "overlines", {"length": 5}, "length must be a whole number from 6 to 19"),
    ],
)
def test_a_bad_parameter_is_refused(name, generator, args, message):
    with pytest.raises(ValueError, match=message):
        load(name).cases(generator, 1, **args)


@each_problem
def test_drawings_and_explanations_fit_a_report(name):
    rules = load(name).rules
    drawings = []
    for case in some_cases(load(name)):
        drawings.append(rules.draw(case))
        assert all(cell_len(line) == len(line) <= 60 for line in drawings[-1].splitlines())
        assert 1 <= len(rules.explain(case).splitlines()) <= 2
    for pattern, style in rules.STYLES.items():
        assert Style.parse(style)
        assert any(re.search(pattern, drawing) for drawing in drawings), pattern


@each_problem
def test_hooks_leave_a_case_as_it_was(name):
    rules = load(name).rules
    for case in some_cases(load(name))[::5]:
        before = copy.deepcopy(case)
        for hook in rules.draw, rules.explain, rules.situations, rules.simplify:
            list(hook(case))
        assert case == before


@each_problem
@pytest.mark.skipif(not shutil.which("pypy3"), reason="pypy3 is not installed")
def test_the_rules_run_on_pypy(name):
    rules = load(name).rules
    case = some_cases(load(name))[0]
    script = f"from rules import *; c = {case}; print(ascii([draw(c), explain(c), situations(c)]))"
    output = subprocess.check_output(["pypy3", "-B", "-c", script], cwd=ROOT / "problems" / name, text=True)
    assert output == ascii([rules.draw(case), rules.explain(case), rules.situations(case)]) + "\n"
