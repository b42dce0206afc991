"""`show --html`: statements as a page or a booklet."""

import html
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Diagnostics
from ojharness.model import Test as StoredTest
from ojharness.problems.formats.load import load_problem
from ojharness.problems.formats.statements.formula_vocabulary import COMMANDS
from ojharness.reports.html.booklet import render_booklet
from ojharness.reports.html.mathml import to_mathml
from tests.support import follow, write

pytestmark = pytest.mark.usefixtures("here")
PNG = b"\x89PNG\r\n\x1a\n" + bytes(16)
SCORED = """
    input: {lines: [n m], values: {n: 1..1e5, m: 1..9}}
    tests:
      small: {points: 30, values: {n: 1..100}, rules: [m < n]}
      full: {points: 70, needs: [small]}
"""


class Page(HTMLParser):
    """The body's tags and words, as a browser would parse them."""

    def __init__(self, *problems):
        super().__init__()
        self.tags, self._words, diagnostics = [], [], Diagnostics()
        loaded = [load_problem(one) if isinstance(one, str) else one for one in problems]
        self.html = render_booklet(loaded, diagnostics).decode()
        self.notes = diagnostics.messages()
        self.feed(self.html.partition("<body>")[2])
        self.text = " ".join(" ".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self._words.append(data)

    def count(self, tag):
        return [name for name, _ in self.tags].count(tag)


def problem(name, spec="", statement=None, **files):
    write({f"{name}/problem.yaml": spec or f"name: {name}"})
    write({f"{name}/statement.md": statement} if statement else {})
    write({f"{name}/tests/sample/1.{ending}": text for ending, text in files.items()})
    return name


def test_the_manuals_example():
    assert follow("statements.md") == 1
    page = Path("tolls.html").read_text()
    assert "<math" in page and "Sample output 1" in page and "Subtask" in page


def test_a_page_has_its_limits_credits_picture_and_samples_before_the_notes():
    spec = "name: Sum\nauthor: Ann\nlicense: cc by-sa\nlimits: {time: 1.5s}\nfiles: {input: s.in}"
    write({"p/a.png": PNG})
    page = Page(
        problem("p", spec, "# Sum\n![](a.png)\n## Output\n## Note\nWhy", **{"in": "1 2\n", "ans": "3\n"})
    )
    assert page.text == (
        "Sum Time limit 1.5 seconds Memory limit 256 MiB Input s.in Output standard output Output "
        "Sample input 1 s.in 1 2 Sample output 1 3 Note Why Author: Ann Licence: CC BY-SA"
    )
    assert 'src="data:image/png;base64,iVBOR' in page.html and not page.notes


def test_a_booklet_has_a_cover_and_letters_and_outlives_a_bad_statement():
    write({"b/statement.tex": "{" * 5000})
    page = Page(
        problem("a", statement="First"), problem("b"), *[load_problem(problem("c", statement="Last"))] * 25
    )
    assert page.text.startswith("Problem set 27 problems, A to AA") and page.count("article") == 27
    assert re.search(
        "Problem A a .* First Problem B b .* cannot be shown here. Problem C c .* Last", page.text
    )
    assert page.notes == ["b: statement.tex is not shown: it is nested more than 40 deep"]


def test_the_cover_has_the_source_of_most_problems():
    page = Page(problem("a", "source: Cup"), problem("b", "source: Cup"), problem("c", "source: Open"))
    assert page.text.startswith("Cup 3 problems") and re.findall(r"Source: (\w+)", page.text) == ["Open"]


def test_text_stays_text():
    attack = "<script>alert(1)</script>"
    statement = rf"""
        {attack} [a](javascript:alert(1)) <img src=x onerror=alert(1)> ![" onload="x](https://example.org/a.png)

        $\text{{{attack}}}$ $\href{{javascript:x}}{{y}}$ $\style{{color:red}}{{y}}$ $\color{{" onclick="x}} y$
        $\operatorname{{<i>}}$ $\hspace{{"><b>}}$ $\text{{&#x3C;b&#x3E;}}$
    """
    spec = f"name: {attack}\nauthor: {attack}\nsource: {attack}"
    page = Page(problem("p", spec, statement, **{"in": f"</pre>{attack}\n", "ans": "\x1b[2J\n"}), "p")
    assert "<script" not in page.html and "\x1b" not in page.html
    assert not {"script", "img", "b", "i"} & {tag for tag, _ in page.tags}
    assert not [name for _, given in page.tags for name in given if name.startswith("on") or name == "style"]
    assert {given["href"] for _, given in page.tags if "href" in given} == {"#problem-A", "#problem-B"}
    assert r"$\href{javascript:x}{y}$" in page.text and any(
        r"\href is not known" in note for note in page.notes
    )


def test_nothing_outside_the_problems_folder_is_read(here):
    write({"secret.png": PNG, "secret.tex": "hidden"})
    problem("p", statement=f"![](../secret.png) ![]({here}/secret.png) ![](link.png)")
    Path("p/link.png").symlink_to(here / "secret.png")
    write({f"{problem('q')}/statement.tex": r"\input{../secret} \lstinputlisting{../secret.tex}"})
    page = Page("p", "q")
    assert not page.count("img") and "hidden" not in page.text
    assert [note.endswith("outside the problem's folder") for note in page.notes] == [True] * 5


def test_subtasks_make_a_table():
    page = Page(problem("p", SCORED, "Text"))
    assert page.text.endswith(
        "Scoring Subtask Name Points Constraints Needs 1 small 30 1 ≤ n ≤ 100 ; m < n — "
        "2 full 70 No further constraints 1"
    )


@pytest.mark.parametrize(
    ("own", "tables", "is_noted"),
    [
        ("| Subtask | Points |\n|-|-|\n| 1 | 30 |\n| 2 | 70 |", 1, False),
        ("| Subtask | Points |\n|-|-|\n| 1 | 40 |\n| 2 | 60 |", 1, True),
        ("## Scoring\n- 30 points: small\n- 70 points: any", 0, False),
        ("## Scoring\nEach subtask counts as a whole.", 1, False),
    ],
)
def test_a_statements_own_scoring_is_not_doubled(own, tables, is_noted):
    page = Page(problem("p", SCORED, own))
    assert (page.count("table"), bool(page.notes)) == (tables, is_noted) and page.text.count("Scoring") <= 1


def test_an_interactors_input_is_never_shown():
    write({"p/i.py": "pass"})
    problem("p", "interactor: i.py", "Guess", **{"in": "secret\n", "ans": "secret\n"})
    assert "secret" not in Page("p").text and "add a .interaction file" in Page("p").notes[0]
    write(
        {
            "p/tests/sample/1.interaction": "<8\r\n>? 4\r\n---\r\n<=\r\n",
            "p/tests/sample/2.interaction": ">x\n",
        }
    )
    assert Page("p").text.endswith(
        "Guess Read Sample interaction 1 Write Pass 1 8 ? 4 Pass 2 = Read Sample interaction 2 Write x"
    )


@pytest.mark.parametrize(
    ("read", "shown"), [("5\n\n9\n", "Write 5 ? 1 9"), ("5\n9\n", "Sample input 1 5 9 Sample output 1 ? 1")]
)
def test_polygons_interactive_examples_come_from_its_statement(read, shown):
    write({"p/i.py": "pass", "p/statements/english/e": read, "p/statements/english/e.a": "\n? 1\n"})
    write({"p/statements/english/problem.tex": r"\Example\begin{example}\exmpfile{e}{e.a}\end{example}"})
    test = StoredTest("01", Blob.of(b"secret"), is_sample=True)
    page = Page(replace(load_problem(problem("p", "interactor: i.py")), kind="polygon", tests=(test,)))
    assert page.text.endswith(shown) and "secret" not in page.text


def test_a_kattis_statement_places_its_samples_and_may_show_other_files():
    write({"k/problem.yaml": "problem_format_version: 2025-09\nname: K\nlimits: {time_limit: 1}"})
    write(
        {
            f"k/data/{name}.{end}": f"{end}{name[-1]}\n"
            for name in ("sample/1", "sample/2")
            for end in ("in", "ans")
        }
    )
    write({"k/data/sample/2.out": "shown\n", "k/statement/problem.en.tex": r"\problemname{} a\nextsample b"})
    assert Page("k").text.endswith(
        "a Sample input 1 in1 Sample output 1 ans1 b Sample input 2 in2 Sample output 2 shown"
    )


def test_a_long_sample_is_cut_short():
    page = Page(problem("p", statement="a", **{"in": "7\n" * 1000, "ans": "1\n"}))
    assert page.text.count("7") == 200 and "1.in is cut short" in page.notes[0]


def test_without_a_statement_the_contract_is_shown():
    spec = 'input: {lines: [n, "a[n]"], values: {n: 1..9, a: 0..1}}\nchecker: {float: 1e-6}'
    assert (
        "Input The lines are: n a[n] 1 ≤ n ≤ 9 0 ≤ a ≤ 1 Output A number may" in Page(problem("p", spec)).text
    )


@pytest.mark.parametrize(
    ("tex", "part"),
    [
        (r"a<b", "<mo>&lt;</mo>"),
        (r"a \not\equiv b", "<mo>≢</mo>"),
        (r"\texttt{a\_b}", '<mtext class="monospace">a_b</mtext>'),
        (r"\text{if $x$}", "</mtext><mi>x</mi>"),
        (r"\big\lfloor x", ">⌊</mo>"),
        (r"\begin{aligned}a&=b\\c&=d\end{aligned}", '</mtr><mtr><mtd class="right"><mi>c</mi>'),
    ],
)
def test_mathml(tex, part):
    assert part in "".join(to_mathml(tex, is_display=False))


def characters_of(tex):
    return html.unescape(re.sub("<[^>]*>", "", "".join(to_mathml(tex, is_display=True))))


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        (r"a \nleqslant b \blacktriangleright c^\intercal \circledast", "a≰b▶c⊺⊛"),
        (r"{n \brace k} \genfrac{[}{]}{0pt}{}{n}{k}", "{nk}[nk]"),
        (r"a \stackrel{x}{=} \textcolor{red}{b} \pmb{v} \pod{c}", "a=xbv(c)"),
        (r"\binom 12 \sqrt 34", "(12)34"),
        (r"\begin{cases}1\\[2pt]0\end{cases}", "{10"),
        (r"\begin{array}[t]{@{}l@{\quad}p{1cm}}a&b\end{array}", "ab"),
        (r"\begin{alignat*}{2}a&=b\end{alignat*}", "a=b"),
        (r"\smash[b]{x} \cfrac[l]{1}{2} \kern3pt \color[rgb]{1,0,0} y", "x12y"),
        (r"\left< x \right>", "⟨x⟩"),
        (r"\mathbb{1ZF} {\cal AB}", "𝟙ℤ𝔽𝒜ℬ"),
    ],
)
def test_a_formula_shows_its_characters_and_no_others(tex, shown):
    assert characters_of(tex) == shown


def test_every_command_that_a_formula_may_hold_is_converted():
    uses = {
        "begin end": r"\begin{matrix}a\end{matrix}",
        "hline cline multicolumn": r"\begin{array}{cc}\hline\multicolumn{2}{c}{a}\\\cline{1-2}b\end{array}",
        "left middle right": r"\left( a \middle| b \right)",
        "root of": r"\root 3 \of a",
        "genfrac": r"\genfrac(){}{}ab",
        "above": r"a \above 1pt b",
        "atopwithdelims abovewithdelims": r"{a \atopwithdelims() b} {a \abovewithdelims()1pt b}",
    }
    uses |= {name: rf"a \{name}{{1}}{{2}}{{3}} b" for name in COMMANDS - {*" ".join(uses).split()}}
    assert [name for name, tex in uses.items() if not re.fullmatch(r"[^\\]*", characters_of(tex))] == [
        name for name in uses if name in ("backslash", "textbackslash")
    ]
