"""Statements in each form, read as passages."""

import re

import pytest

from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError
from ojharness.model import MIB, Passage
from ojharness.problems.formats.load import load_problem
from ojharness.problems.formats.statements.prose import prose_of, read_prose
from tests.problems.formats.statement_pages import PAGES, SAMPLES, pdf
from tests.support import write


def read(text, name="a.txt"):
    return read_prose(text.encode() if isinstance(text, str) else text, name, Diagnostics())


def texts(prose, *parts):
    return [passage.text for passage in prose.passages if passage.part in parts]


def bare(text):
    for spelling, symbol in {r"\le": "≤", "<=": "≤", r"\cdot": "⋅", "·": "⋅", "−": "-"}.items():
        text = text.replace(spelling, symbol)
    return re.sub(r"[${} ]", "", text)


@pytest.mark.parametrize("name", PAGES)
def test_every_form_gives_the_same_problem(name):
    prose = read(PAGES[name], name)
    assert prose.title.endswith("Best Cards")
    assert (prose.samples, prose.time_s, prose.memory_bytes) == (SAMPLES, 3, 512 * MIB)
    rules = bare("\n".join(texts(prose, "input", "constraints")))
    assert re.findall(r"[-\w^⋅]+(?:≤[-\w^⋅]+)+", rules) == ["1≤k≤n≤2⋅10^5", "-10^9≤a_i≤10^9"]
    assert len(texts(prose, "output")) == 1


@pytest.mark.parametrize("name", ["atcoder-complete.html", "katex.txt", "katex-mathml.txt", "tripled.txt"])
def test_a_format_block_keeps_its_lines(name):
    (block,) = (passage for passage in read(PAGES[name], name).passages if passage.kind == "block")
    assert (block.part, bare(block.text).replace(r"\ldots", "…")) == ("input", "nk\na_1a_2…a_n")


@pytest.mark.parametrize("name", ["kattis.html", "plain.md", "polygon.tex", "katex.txt"])
def test_the_content_tells_the_form_however_the_file_is_named_and_saved(name):
    saved = PAGES[name].decode().replace("\n", "\r\n").encode("utf-16")
    assert read(saved, "pasted").passages == read(PAGES[name], name).passages


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<var>x</var><sub>i</sub> is 10<sup>5</sup>", "$x_{i}$ is 10^{5}"),
        (r"\(n\) of <tt>a</tt> cost $5, or $6", r"$n$ of `a` cost \$5, or \$6"),
        ("𝑛 ≤ １０⁵ and a₁", "n ≤ 10^{5} and a_{1}"),
        ('the sum <img src="sum.png"> is odd', "the sum \ufffc is odd"),
        ("<math><mfrac><mi>n</mi><mn>2</mn></mfrac></math> at most", r"$\frac{n}{2}$ at most"),
        ("it is \x1b[31mred <s>or blue</s>", "it is [31mred"),
    ],
)
def test_running_text_has_one_spelling(markup, text):
    assert read(f"<h2>Input</h2><p>{markup}</p>").passages == (Passage("input", text),)


def test_items_rows_and_parts():
    prose = read(
        "<h2>Entrée</h2><p>Il y a:</p><p><var>n</var> <var>m</var><br><var>a_1</var> ...</p>"
        "<h2>制約</h2><ul><li>one<ul><li>two</li></ul></li></ul><table><tr><td>x<td>y</table>"
        "<h2>Partial Score</h2><p>less</p><p><b>Output:</b> a word</p><h2>Source</h2><p>2004</p>"
    )
    assert prose.passages == (
        Passage("input", "Il y a:"),
        Passage("input", "$n$ $m$\n$a_1$ ...", "block"),
        *(Passage("constraints", text, "item") for text in ("one", "two", "x ; y")),
        Passage("scoring", "less"),
        Passage("output", "a word"),
    )


def test_luogus_subtasks_are_no_constraints():
    assert texts(read(PAGES["luogu.html"]), "scoring") == [r"对于 $30\%$ 的数据,$n \le 20$。"]


@pytest.mark.parametrize(
    ("copied", "meant"),
    [
        ("1≤n≤1018, x<109+7", "1≤n≤10^{18}, x<10^{9}+7"),
        ("n≤100, m≤1000, k≤1024, x<231, y≤260, z≤1050", "n≤100, m≤1000, k≤1024, x<231, y≤260, z≤1050"),
        ("n ≤ 105, m ≤ 10^9", "n ≤ 105, m ≤ 10^9"),
        ("0≤Ai,j≤9 in an array with ai<ai+1", "0≤A_{i,j}≤9 in an array with a_i<a_{i+1}"),
        ("the ai+1 ≤ 5", "the a_i+1 ≤ 5"),
        ("the murmur of 11 bees ≤ 22", "the murmur of 11 bees ≤ 22"),
    ],
)
def test_flattening_is_undone_only_where_it_shows(copied, meant):
    assert texts(read(f"Constraints\n{copied}\n"), "constraints") == [meant]


@pytest.mark.parametrize(
    ("typed", "meant", "note"),
    [
        ("1≤n≤105, 1≤m≤105", "1≤n≤10^{5}, 1≤m≤10^{5}", "105 is read as 10^5"),
        ("103 ≤ n ≤ 105", "10^{3} ≤ n ≤ 10^{5}", "103 is read as 10^3, 105 as 10^5"),
        ("1 <= n <= 2*105", "1 <= n <= 2*10^{5}", "105 is read as 10^5"),
        ("1 <= n <= 105", "", "write 10^5 if that is meant"),
        ("1000 ≤ y ≤ 1018 and 95 ≤ t ≤ 108", "", "write 10^18 if that is meant"),
        ("x ≥ 1, and 105 ≤ t ≤ 120", "", ""),
        ("x ≥ 1, and t is from 95 to 108", "", ""),
        ("there are at most 104 cards", "", ""),
    ],
)
def test_a_power_is_restored_only_in_a_copy_and_with_a_note(typed, meant, note):
    notes = Diagnostics()
    prose = read_prose(f"Constraints\n{typed}\n".encode(), "a.txt", notes)
    assert texts(prose, "constraints") == [meant or typed]
    assert [one.endswith(note) for one in notes.messages()] == [True] * bool(note)


def test_a_flattened_grid_gets_its_cells_back():
    block = read("Input\nIt has the format:\nH W\nc1,1c1,2…c1,W\n:\ncH,1cH,2…cH,W\n").passages[-1]
    assert block.text == "H W\nc_{1,1}c_{1,2}…c_{1,W}\n:\nc_{H,1}c_{H,2}…c_{H,W}"


def test_samples_side_by_side_are_split_only_where_the_border_is_certain():
    copy = "Output\n{}\nSample Input 1\tSample Output 1\n2\n1 2\n3\n"
    assert read(copy.format("Output a single integer.")).samples == (("2\n1 2\n", "3\n"),)
    assert read(copy.format("Output a line for each query.")).samples == ()


def test_only_its_rules_tell_the_samples_of_one_table_apart():
    heads = [(140, "standard input"), (380, "standard output")]
    rows = [[(72, "Examples")], heads, None, [(75, "1"), (315, "2")], None, [(75, "3"), (315, "4")], None]
    assert read(pdf(rows)).samples == (("1\n", "2\n"), ("3\n", "4\n"))
    assert read("Input\nA number.\nExamples\nstdin    stdout\n1        2\n3        4\n").samples == ()


def test_a_few_sentences_without_headings_describe_the_input():
    prose = read("The first line has n (1 ≤ n ≤ 50).\nPrint its square.\n")
    assert [passage.part for passage in prose.passages] == ["input", "output"]


def test_named_files_and_limits_but_not_those_of_the_story():
    prose = read(
        "input: sum.in\noutput: standard output\nHe has a time limit of 9 seconds.\nInput\nA word.\n"
    )
    assert (prose.io_files, prose.time_s) == (("sum.in", ""), None)


@pytest.mark.parametrize(
    ("header", "note"),
    [
        ("| Time limit | Memory limit |\n|---|---|\n| 3 s | 64 MB |", ""),
        ("| | |\n|---|---|\n| **Time limit** | 3 s |\n| **Memory limit** | 64 MB |", ""),
        ("| Time limit (ms) | Memory limit (MB) |\n|---|---|\n| 3000 | 64 |", ""),
        ("<table><tr><th>시간 제한<th>메모리 제한<th>제출<tr><td>3 초<td>64 MB<td>7</table>", ""),
        ("时间限制：C/C++ 3秒，其他语言6秒\n空间限制：C/C++ 65536K", "depends on the language"),
        ("Time limit: Java 6 s, C++ 3 s\n\nMemory limit: 64 MB", "depends on the language"),
        ("Time limit: 3 s (C++: 3 s, Python: 9 s)\n\nMemory limit: 64 MB", "depends on the language"),
    ],
)
def test_limits_in_tables_and_by_language(header, note):
    notes = Diagnostics()
    prose = read_prose(f"{header}\n\n## Input\n\nA word.\n".encode(), "a.md", notes)
    assert (prose.time_s, prose.memory_bytes) == (3, 64 * MIB)
    assert [note in one for one in notes.messages()] == [True] * bool(note)


def test_a_limit_that_is_not_understood_is_quoted():
    notes = Diagnostics()
    assert read_prose(b"Time limit: 1 min 30 s\nInput\nA word.\n", "a.txt", notes).time_s is None
    assert notes.messages() == ['a.txt: "Time limit: 1 min 30 s" was not understood; pass --time-limit']


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "it is empty"),
        (b"\x7fELF\2\1\1\0\0\0\0\0", "binary file"),
        ("#include <cstdio>\nint main() { for (;i <= n;); }\n", "it is a program"),
        ("3\n1 2 3\n", "it is no statement"),
        ("<html><form>Handle <input type=password></form>", "login page"),
        ("<html><title>Just a moment...</title>", "check of the browser"),
        ("<html><h1>404 Not Found</h1>", "'not found'"),
        ("Input\nThere are \n cards and \n boxes, of which \n are red.\n", "lost its formulas"),
        (pdf([]), "holds no text"),
        (b"%PDF-1.4\nand then nothing", "damaged"),
        ("Input\na\nSample Input\n1\nSample Output\n1\nInput\nb\nSample Input\n2\n", "holds 2 problems"),
        ("word " * 60_000, "larger than the limit"),
        ("<html>" + "<div>" * 2000, "nested too deeply"),
        (r"\section{Input}" + "{" * 2000, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_is_no_statement_is_refused_with_its_cause(content, cause):
    with pytest.raises(UsageError, match=f"^a.txt: .*{cause}"):
        read(content)


def test_a_problems_own_statement_is_found_in_english_first(here):
    write(
        {
            "t/1.in": "1\n",
            "t/statement.de.md": "## Eingabe\n\nEins.\n",
            "t/statement.html": PAGES["cses.html"],
        }
    )
    assert prose_of(load_problem("t"), Diagnostics()).title == "Best Cards"
    write({"t/statement.html": ""})
    notes = Diagnostics()
    assert prose_of(load_problem("t"), notes) is None
    assert notes.messages() == ["the statement was not read: t/statement.html: it is empty"]


def test_a_packages_statement_has_its_macros_expanded(here):
    tex = r"\newcommand{\maxn}{50}\problemname{P}\section*{Input} One $n \le \maxn$."
    write({"p/data/secret/1.in": "1\n", "p/data/secret/1.ans": "1\n", "p/problem_statement/problem.tex": tex})
    assert [bare(text) for text in texts(prose_of(load_problem("p"), Diagnostics()), "input")] == ["Onen≤50."]
