"""A result that is earned is shown, whatever cannot be written."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from ojharness.base.atomic_files import AtomicFiles
from tests.support import (
    ADD,
    ROOT,
    SUM,
    SUM_OF_POSITIVES,
    SUM_SPEC,
    additions,
    in_shell,
    judge,
    write,
)

pytestmark = pytest.mark.usefixtures("here")
needs_full_device = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


@needs_full_device
def test_a_report_that_cannot_be_written_costs_no_other():
    additions(1)
    write({"s.py": ADD})
    outcome = judge("run", "t", "s.py", "--html", "/dev/full", "--csv", "r.csv")
    assert (outcome.code, "AC s.py" in outcome.out, Path("r.csv").exists()) == (2, True, True)
    assert (
        outcome.err
        == "judge: error: /dev/full: cannot write it: No space left on device (the disk is full)\n"
    )
    outcome = judge("run", "t", "s.py", "--junit", "/dev/full", "--json")
    assert (outcome.first["verdict"], len(outcome.json["write_errors"])) == ("AC", 1)


def test_a_counterexample_that_cannot_be_saved_is_shown_and_kept():
    write({"problems/p/problem.yaml": SUM_SPEC, "solutions/p/reference.py": SUM, "s.py": SUM_OF_POSITIVES})
    write({"testcases/p/regressions": "a file in the way"})
    outcome = judge("stress", "p", "s.py", "--seed", 1, "--save", "--json")
    assert (outcome.code, outcome.found["input"], outcome.json["saved"]) == (2, "1\n-1\n", [])
    assert "regressions: cannot write there" in outcome.err
    assert Path(outcome.json["kept"]).read_text() == "1\n-1\n"


@needs_full_device
@pytest.mark.parametrize("redirection", ["> /dev/full", ">&-"])
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_full_or_closed_standard_output_is_one_message(redirection, flags):
    additions(1)
    write({"s.py": ADD})
    done = in_shell(f'"$@" {redirection}', "run", "t", "s.py", *flags)
    assert (done.code, done.err.count("\n")) == (2, 1)
    assert done.err.startswith("judge: error: cannot write to standard output: ")


@needs_full_device
@pytest.mark.parametrize("redirection", ["2> /dev/full", "2>&- <&-"])
def test_notes_that_cannot_be_shown_cost_nothing(redirection):
    additions(2)
    write({"s.py": ADD, "t/checker.cpp": ""})
    done = in_shell(f'"$@" {redirection}', "run", "t", "s.py", "--json", "-j", "2")
    assert (done.code, done.first["verdict"]) == (0, "AC")


def test_a_killed_judges_drafts_are_removed_and_a_living_ones_are_not(here):
    code = (
        "import os, sys, pathlib\nfrom ojharness.base.atomic_files import AtomicFiles\n"
        "AtomicFiles(pathlib.Path(sys.argv[1])).add('x', b'')\nos.kill(os.getpid(), 9)"
    )
    subprocess.run([sys.executable, "-c", code, here / "a/b"], cwd=ROOT)
    [left] = here.glob(".staging-*")
    (here / "a").mkdir()
    with AtomicFiles(here / "a/b") as living:
        living.add("1.in", b"1")
        with AtomicFiles(here / "a/b"):
            assert not left.exists()
        assert living.commit() == ["1.in"]
