import pytest

from ojharness.base.diagnostics import Code, Diagnostic, Diagnostics
from ojharness.errors import JudgeFault, UsageError


def test_each_is_kept_once_and_in_order():
    diagnostics = Diagnostics()
    diagnostics.note("b", "a", "b")
    diagnostics.warning("c")
    diagnostics.note("a")
    assert diagnostics.messages() == ["b", "a", "c"]


def test_a_note_never_hides_an_error_in_the_same_words():
    diagnostics = Diagnostics()
    diagnostics.note("a")
    diagnostics.error("a")
    assert [one.severity for one in diagnostics] == ["note", "error"]
    assert diagnostics.messages() == ["a"]


def test_rewording_keeps_the_severity_and_the_code():
    diagnostics = Diagnostics()
    diagnostics.warning("a", code=Code.NEEDS_BUILD)
    diagnostics.note("b")
    named = diagnostics.about("p")
    assert list(named) == [Diagnostic("warning", "p: a", Code.NEEDS_BUILD), Diagnostic("note", "p: b")]
    assert named.messages(Code.NEEDS_BUILD) == ["p: a"]
    assert named.without(Code.NEEDS_BUILD).messages() == ["p: b"]


@pytest.mark.parametrize(("count", "last"), [(5, "4"), (7, "4 (and 2 more like it)")])
def test_many_like_messages_are_counted(count, last):
    diagnostics = Diagnostics()
    diagnostics.first_few("error", [str(number) for number in range(count)])
    assert diagnostics.messages() == ["0", "1", "2", "3", last]


@pytest.mark.parametrize(("error", "code"), [(UsageError, None), (JudgeFault, Code.JUDGE_FAULT)])
def test_a_failed_check_becomes_an_error(error, code):
    diagnostics = Diagnostics()
    with diagnostics.catching():
        raise error("a")
    assert list(diagnostics) == [Diagnostic("error", "a", code)]
