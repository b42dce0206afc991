"""`show` prints a statement as its page has it, with the formulas in TeX."""

import pytest

from tests.support import judge, write

pytestmark = pytest.mark.usefixtures("here")


def shown(name, statement, **files):
    write({"p/problem.yaml": "name: P\n", f"p/{name}": statement})
    write({f"p/{stem}.tex": text for stem, text in files.items()})
    outcome = judge("show", "p")
    assert outcome.code == 0
    return " ".join(outcome.out.split())


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        (r"$a*b*c$ for $a \in \{1,2\}$ and $x<y>z$", r"$a*b*c$ for $a \in \{1,2\}$ and $x<y>z$"),
        ("$$\na_1 \\\\\n- b_1\n$$", r"$$a_1 \\ - b_1$$"),
        (r"\(a_i\) in vector<int> [bold] 2*3*4", "$a_i$ in vector<int> [bold] 2*3*4"),
        ("10<sup>9</sup> a<sub>i+1</sub> ~~no~~ 1&nbsp;000", "10^9 a_(i+1) ~~no~~ 1 000"),
        ("| a | b |\n|-|-|\n| $|s|$ | c |", "│ $|s|$ │ c │"),
        ("3. a\n4. b", "3. a 4. b"),
        ("a[^x] b\n\n[^x]: note", "a[1] b [1] note"),
        ("[a](https://example.org) ![a tree](t.png)", "a (https://example.org) [image: a tree, t.png]"),
        ("a <!-- the answer --> b \x1b[2J", r"a b \x1b[2J"),
    ],
)
def test_markdown(markdown, text):
    assert text in shown("statement.md", markdown)


def test_a_long_word_in_a_table_is_not_cut():
    assert shown("statement.md", f"| a |\n|-|\n| {'7' * 300} |").count("7") == 300


def test_latex_is_read_with_its_macros_and_included_files():
    statement = "\\newcommand{\\most}{10^5}% private\n\\input{part} \\emph{at most} $\\most$."
    assert "Print at most $10^5$." in shown("statement.tex", statement, part="Print")


def test_a_statement_that_cannot_be_read_is_printed_as_it_is():
    assert r"\def\a{\a}\a Print" in shown("statement.tex", r"\def\a{\a}\a Print")
