"""A counterexample that assumes something says so in its headline, and lists what below its input."""

import io
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace
from rich.console import Console

from ojharness.model import Verdict
from ojharness.reports import wording
from ojharness.reports.as_csv import render_csv
from ojharness.reports.as_junit import render_junit
from ojharness.reports.html.render import render_html
from ojharness.reports.terminal.run import show_stress
from ojharness.reports.terminal.screen import Screen
from ojharness.results import Failure, FaultGroup, StressResult

ASSUMES = [
    "n may be 1 (the samples have 3..8)",
    "a may be as large as 2,147,483,648 (the samples reach 97), which takes a long line to say",
]
FOUND = Failure(
    verdict=Verdict.WA, message="expected 5, got 0", input="1\n2147483648\n", expected="5\n", got="0\n"
)
RESULT = StressResult(
    problem="p", isolation="none", submission="s.c", seed=1, counterexample=FOUND, legality="guessed"
)
CONDITIONAL = replace(RESULT, assumes=ASSUMES)


def drawn(result, is_terminal=False):
    console = Console(file=io.StringIO(), width=80, force_terminal=is_terminal, color_system=None)
    show_stress(Screen(console=console), result, "")
    return console.file.getvalue()


def test_the_terminal_lists_each_assumption_once_below_the_input():
    out = drawn(CONDITIONAL)
    assert "WA (conditional on 2 assumptions) expected 5, got 0\n" in out
    assert f"2147483648\n\nlegal if {ASSUMES[0]}\n         {ASSUMES[1]}\n" in out
    assert (out.count(ASSUMES[0]), out.count("guess")) == (1, 1)


def test_long_lines_wrap_beside_their_label():
    searched = {f"name{number}": "-1000000000..999999999999999989" for number in range(30)}
    out = drawn(CONDITIONAL, True) + drawn(replace(RESULT, counterexample=None, searched=searched), True)
    assert max(map(len, out.splitlines())) <= 80
    assert "which takes\n           a long line to say\n" in out
    assert "searched name0 -1e9..~9.9e17, name1 -1e9" in out
    assert all(line.endswith((",", "more")) for line in out.splitlines() if "name" in line)
    assert "and 14 more" in out


def test_the_files_list_them_too():
    page = render_html(CONDITIONAL, {}).decode()
    assert page.index("conditional on 2") < page.index("2147483648") < page.index(f"<li>{ASSUMES[0]}</li>")
    assert page.count(ASSUMES[0]) == 1
    failure = ElementTree.fromstring(render_junit(CONDITIONAL)).find(".//failure")
    assert failure.get("message") == "WA (conditional on 2 assumptions): expected 5, got 0"
    assert "2147483648\n\nlegal if:\n" + "\n".join(ASSUMES) in failure.text
    assert "; ".join(ASSUMES).encode() in render_csv(CONDITIONAL)


def test_a_statement_vouches_for_the_rest():
    assert "legal    otherwise by the stated constraints\n" in drawn(
        replace(CONDITIONAL, legality="statement")
    )


@pytest.mark.parametrize(("test", "words"), [("1", "it is the stored test 1"), (None, "it assumes nothing")])
def test_a_stored_test_is_not_conditional(test, words):
    result = replace(RESULT, origin="1", counterexample=replace(FOUND, test=test))
    for report in (drawn(result), render_html(result, {}).decode()):
        assert words in report
        assert "conditional" not in report
        assert "legal if" not in report.lower()
    assert b"conditional" not in render_junit(result)


def test_a_fault_group_is_doubted_once():
    group = FaultGroup(submissions=["s.c"], counterexample=FOUND, legality="guessed")
    assert len(wording.doubts(group)) == 1
    assert wording.doubts(replace(group, assumes=ASSUMES)) == []
