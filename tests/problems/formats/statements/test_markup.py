"""Markdown and LaTeX are read into one tree, which is checked here by the LaTeX that it gives."""

import pytest

from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError
from ojharness.problems.formats.kattis.latex import LatexWriter
from ojharness.problems.formats.statements.constraints import constraint_nodes
from ojharness.problems.formats.statements.formulas import BadFormula, standard_formula
from ojharness.problems.formats.statements.markdown import read_markdown
from ojharness.problems.formats.statements.tex import read_tex


def latex_of(document):
    return " ".join(
        LatexWriter(lambda image: f"<{image.target}>", Diagnostics()).write(document.body).split()
    )


def from_tex(text, notes=None, **options):
    return read_tex(
        text, "en", {"part": "from a file"}.__getitem__, Diagnostics() if notes is None else notes, **options
    )


@pytest.mark.parametrize(
    ("markdown", "latex"),
    [
        ("# Title\n## Input\n### More", r"\section*{Input} \subsection*{More}"),
        ("# Input\nn", r"\section*{Input} n"),
        ("100% of `a_i` & *more*", r"100\% of \texttt{a\_i} \& \emph{more}"),
        ("$a_i * b_i$ and $c * d$", "$a_i * b_i$ and $c * d$"),
        ("$5 and $6", r"\$5 and \$6"),
        (r"$ n $, \(m\), $$$k$$$, `$x$`", r"$n$, $m$, $k$, \texttt{\$x\$}"),
        ("$$\na\n- b\n$$", r"\[a - b\]"),
        ("α ≤ 10², $x ≥ 1$", r"$\alpha$ $\le$ 10${}^2$, $x \ge 1$"),
        ("`a--b` --c", r"\texttt{a-{}-b} -{}-c"),
        ("vector<int><!-- hint --> a<sub>i</sub>", r"vector\textless{}int\textgreater{} a$_{\text{i}}$"),
        ("[a](https://example.org/?x=%20#y)", r"\href{https://example.org/?x=\%20\#y}{a}"),
        ("3. a", r"\begin{enumerate} \item[3.] a \end{enumerate}"),
        ("a[^1]\n\n[^1]: b", r"a\footnote{b}"),
        ('a <img src="b c.png" width="50%">', "a <b c.png>"),
        ("2*n*m, the *n*th", r"2*n*m, the \emph{n}th"),
        ("$`a*b*c`$", "$a*b*c$"),
        ("\\begin{align}\na&=b\n\\end{align}", r"\[\begin{aligned} a&=b \end{aligned}\]"),
        ("a <!--\n```\nthe answer\n```\n--> b", "a b"),
        ("    \\(x\\) <!-- y -->", r"\begin{verbatim} \(x\) <!-- y --> \end{verbatim}"),
        ("| $|x|$", r"\textbar{} $|x|$"),
        (r"\input{x} $\input{x}$", r"\textbackslash{}input\{x\} \texttt{\$\textbackslash{}input\{x\}\$}"),
    ],
)
def test_markdown(markdown, latex):
    assert latex_of(read_markdown(markdown)) == latex


def test_bars_in_a_formula_do_not_split_a_cell():
    latex = latex_of(read_markdown("| a | b |\n|--:|---|\n| $|s| < 9$ | c |"))
    assert r"\begin{tabular}{|r|l|}" in latex and r"$|s| < 9$ & c \\" in latex


@pytest.mark.parametrize(
    ("table", "cells"),
    [
        ("a | b\n--|--\n$|s|$ | c", ["|s|", "c"]),
        ("| a | b |\n|-|-|\n| `x|y` | c |", ["x|y", "c"]),
        ("| a | b |\n|-|-|\n| 1 | |s| < 9 |", ["1", "|s| < 9"]),
        ("| a |\n|-|\n| x | y |", ["x | y"]),
    ],
)
def test_a_table_loses_no_text(table, cells):
    last_row = read_markdown(table).body.children[0].children[-1]
    assert [cell.plain_text for cell in last_row.children] == cells


def test_a_listing_cannot_end_its_environment():
    assert r"\input" not in latex_of(read_markdown("```\n\\end{verbatim}\\input{x}\n```"))


@pytest.mark.parametrize(
    ("source", "latex"),
    [
        ("Erd\\H{o}s' na\\\"\\i ve ``a'' --- b% comment\nc", "Erdős’ naïve “a” — bc"),
        (r"\newcommand{\n}{10^5}\def\p#1#2{(#1,#2)}$\p{a}{\n}$", "$(a,10^5)$"),
        ("{\\bf a\n\nb} c", r"\textbf{a} \textbf{b} c"),
        (r"\verb|a%b| \t{x--y}", r"\texttt{a\%b} \texttt{x-{}-y}"),
        (r"\begin{Input}n\end{Input}\OutputFile m", r"\section*{Input} n \section*{Output} m"),
        (r"\ref{f}\caption{c}\label{f}", r"1 {\small Figure 1: c}"),
        (r"\ifplastex a\else b\fi \input{part}", "bfrom a file"),
        (r"\begin{align*}a&=b\end{align*}", r"\[\begin{aligned}a&=b\end{aligned}\]"),
        (r"a}\end{x} \emph{b", r"a \emph{b}"),
    ],
)
def test_latex(source, latex):
    assert latex_of(from_tex(source)) == latex


@pytest.mark.parametrize(
    ("source", "latex"),
    [
        (r"\let\old\emph\renewcommand{\emph}[1]{\old{\textbf{#1}}}\emph{a}", r"\emph{\textbf{a}}"),
        (r"\let\old=\le\def\le{\old\,}$a\le b$", r"$a\le\, b$"),
        (r"\def\a{1}\let\b\a\edef\c{\a}\def\a{2}\edef\a{\a3}\a\b\c", "2311"),
        (r"\global\long\def\p(#1,#2){#2:#1}\p(a,bc)", "bc:a"),
        (r"\newcommand{\a}[1]{\newcommand{\b}[1]{#1##1}}\a{x}\b{y}", "xy"),
        (r"\NewDocumentCommand{\a}{O{x}m}{#1#2}\a{y}\a[z]{y}", "xyzy"),
        (r"\providecommand{\emph}[1]{no}\emph{a}", r"\emph{a}"),
        (r"\DeclarePairedDelimiter\abs\lvert\rvert$\abs{x}$", r"$\left\lvert x\right\rvert$"),
        (r"\newif\ifhard\ifhard a\else b\fi\hardtrue\ifhard c\else d\fi", "bc"),
        (r"\ifdefined\odd a\else b\fi\ifx\odd\undefined c\fi\ifnum 1>2 d\else e\fi", "bce"),
        (r"\def\n{\ifmmode n\else$m$\fi}\n, $\n$", "$m$, $n$"),
        (r"\iffalse\ifthenelse{a}{b}{c}\fi d", "d"),
        (r"\def\n{N\xspace}\n, \n{} a", "N, N a"),
        (r"\begingroup\bf a\endgroup b", r"\textbf{a} b"),
        (r"\begin{flushleft}[1, 2]\end{flushleft}", "[1, 2]"),
        (r"\begin{minipage}[t][2cm][c]{1cm}a\end{minipage}", "a"),
        (r"\vskip 1cm plus 2pt\parindent=0pt\raisebox{1pt}[0pt]{a}", "a"),
        (r"\lstinline{a%b}\lstinline[language=C]|%|", r"\texttt{a\%b}\texttt{\%}"),
        (r"\[a\label{e}\] \eqref{e}", r"\[a\qquad\text{(1)}\] (1)"),
        (
            r"\begin{enumerate}[(a)]\item x\label{x}\end{enumerate}\ref{x}",
            r"\begin{enumerate} \item[a.] x \end{enumerate} a",
        ),
        ("\\begin{document}a\\end{document}\nprivate", "a"),
        ("a\n\\endinput\nprivate", "a"),
    ],
)
def test_common_idioms_of_latex_need_no_note(source, latex):
    notes = Diagnostics()
    assert (latex_of(from_tex(source, notes)), notes.messages()) == (latex, [])


def test_a_row_may_start_with_a_bracket():
    (table,) = from_tex(r"\begin{tabular}{c}a\\[1,2]\\[2mm]b\end{tabular}").body.children
    assert [row.plain_text for row in table.children] == ["a", "[1,2]", "b"]


def test_polygon_takes_an_argument_after_an_old_font_command():
    assert latex_of(from_tex(r"\bf{a} b", is_polygons=True)) == r"\textbf{a} b"


def test_cells_span_rows_and_columns():
    source = r"\begin{tabular}{|c|r|}\multicolumn{2}{c}{a}\\\hline\multirow{2}{*}{b}&1\\&2\\\end{tabular}"
    (table,) = from_tex(source).body.children
    assert [[(cell.plain_text, cell.span) for cell in row.children] for row in table.children] == [
        [("a", (2, 1))],
        [("b", (1, 2)), ("1", (1, 1))],
        [("2", (1, 1))],
    ]


def test_what_is_not_understood_stays_and_is_named():
    notes = Diagnostics()
    document = from_tex(r"\odd{a} \begin{tikzpicture}\draw;\end{tikzpicture}", notes)
    assert latex_of(document) == r"\textbackslash{}odd\{a\} [tikzpicture drawing]"
    assert [r"\odd" in notes.messages()[0], "tikzpicture" in notes.messages()[1]] == [True, True]


def test_a_macro_that_never_ends_is_refused():
    with pytest.raises(UsageError, match="never end"):
        from_tex(r"\def\a#1{\a{#1#1}}\a x")


@pytest.mark.parametrize(
    "tex",
    [r"\write18{x}", "^^5cinput", r"\frac{1}{", r"\frac1", "x^1^2", r"\left( x", r"\begin{luacode}", "a$b"],
)
def test_a_formula_that_would_stop_or_steer_latex_is_refused(tex):
    with pytest.raises(BadFormula):
        standard_formula(tex)


@pytest.mark.parametrize(
    ("written", "kind", "text"),
    [
        ("n: 1..2e5", "math", r"1 \le n \le 2 \cdot 10^{5}"),
        ("x1 y: -1000000..n-1", "math", r"- 10^{6} \le x_{1}, y \le n - 1"),
        ("k: 12345", "math", r"k = 12\,345"),
        ("v == u + 1", "math", "v = u + 1"),
        ("a < b or c", "code", "a < b or c"),
        ("tree(edges, n)", "code", "tree(edges, n)"),
    ],
)
def test_constraints(written, kind, text):
    assert [(node.kind, node.plain_text) for node in constraint_nodes(written)] == [(kind, text)]
