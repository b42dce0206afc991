import csv
import io
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len
from rich.console import Console

from ojharness import results
from ojharness.model import Verdict
from ojharness.reports.terminal.compare import show_compare
from ojharness.reports.terminal.screen import Screen
from tests.support import ADD, ROOT, additions, finish, judge, start, write

pytestmark = pytest.mark.usefixtures("here")

HOSTILE = b"[/] [bold]x <script>alert(1)</script> map<int,int> \x1b[2J ab\bc \0 \xff ]]>"
FILES = ["--html", "r.html", "--junit", "r.xml", "--csv", "r.csv"]


def against(answer, code, *flags):
    write({"p.yaml": "checker: exact\n", "p/1.in": "\n", "p/1.ans": answer, "s.py": code})
    return judge("run", "p.yaml", "s.py", *flags).out


def gradebook():
    return list(csv.DictReader(io.StringIO(Path("r.csv").read_text("utf-8-sig"))))


@pytest.mark.parametrize("command", ["run", "compare"])
def test_what_a_program_prints_and_is_called_stays_text(command):
    additions(1)
    names = ["=1+1.py", "@[red]<b>&\x1b.py", "x;=cmd.py", os.fsdecode(b"caf\xe9.py")]
    write(dict.fromkeys(names, f"import os\nos.write(1, {HOSTILE!r})\nos.write(2, {HOSTILE!r})\n"))
    outcome = judge(command, "t", *names, *FILES)
    page, junit = Path("r.html").read_text(), Path("r.xml").read_text()
    assert outcome.code == 1
    for report in (outcome.out, page, junit, Path("r.csv").read_text("utf-8-sig")):
        assert not re.search(r"[\0\x08\x1b]", report)
    assert all(
        words in outcome.out
        for words in ("[/] [bold]x", "map<int,int>", "\\x1b[2J", "ab\\bc", "\\0", "\\xff")
    )
    assert "<script>alert" not in page
    assert "map&lt;int,int&gt;" in page
    assert len(ElementTree.fromstring(junit.encode()).findall(".//failure")) == 4
    assert [row["submission"] for row in gradebook()] == [
        "'=1+1.py",
        "'@[red]<b>&\\x1b.py",
        "x;'=cmd.py",
        "caf\\xe9.py",
    ]
    assert [one["path"] for one in judge(command, "t", *names, "--json").json["submissions"]] == names


def test_a_diff_is_bounded_and_says_what_it_left_out():
    out = against("a\n" * 200, "print('b\\n' * 200, end='')\n")
    assert "not shown: 192 lines of the answer and 192 of the output" in out
    assert len(against("a\n", "print('b' * 5000000)\n")) < 2000


def test_a_diff_shows_whitespace_and_emptiness():
    out = against(b"\n\n\n", "pass\n")
    assert "(empty)" in out
    assert out.count("↵") == 3
    assert "1 2·↵" in against("1 2\n", "print('1 2 ')\n")
    assert "·1··2↵" in against("1 2\n", "print(' 1  2')\n")
    assert "\\0" in against("3\n", "print(3, end='\\n\\0')\n")


def test_a_class_of_200_on_100_tests_fits_80_columns():
    names = [f"group/{number:03}" for number in range(100)]
    submissions = [
        results.SubmissionResult(
            path=f"class/学生 with a long name {row}/solution.cpp",
            language="cpp",
            verdict=Verdict.WA,
            tests=[
                results.TestResult(
                    name=name, verdict=Verdict.WA if at == row % 100 else Verdict.AC, cpu_s=0.123
                )
                for at, name in enumerate(names)
            ],
        )
        for row in range(200)
    ]
    result = results.CompareResult(
        problem="p",
        isolation="none",
        submissions=submissions,
        checker="tokens",
        time_limit_s=1,
        memory_limit_bytes=1,
        test_names=names,
        telling_tests=names[50:],
    )
    for width in (80, 50):
        show_compare(
            Screen(
                console=Console(
                    file=(out := io.StringIO()), width=width, force_terminal=True, color_system=None
                )
            ),
            result,
        )
        lines = out.getvalue().splitlines()
        assert max(map(cell_len, lines)) <= width
        rows = [line for line in lines if " WA " in line and "…" in line]
        assert len({row.partition(" WA ")[0] for row in rows}) == len(rows) == 200


def test_files_for_verify_and_stress():
    judge("new", "best")
    assert judge("verify", *FILES).code == 0
    assert ElementTree.parse("r.xml").getroot().attrib.items() >= {"tests": "4", "failures": "0"}.items()
    assert [(row["expected"], row["verdict"]) for row in gradebook()] == [
        ("AC", "AC"),
        ("AC", "AC"),
        ("WA", "WA"),
    ]
    assert "passed" in Path("r.html").read_text()
    assert judge("stress", "best", "solutions/best/wrong_answer/allows_an_empty_stretch.py", *FILES).code == 1
    assert "1\n1\n-1" in ElementTree.parse("r.xml").find(".//failure").text
    assert "1\n1\n-1" in Path("r.html").read_text()
    assert gradebook()[0]["expected"] == "'-1\\n"


def test_a_report_never_replaces_a_source():
    additions(1)
    write({"a.py": ADD, "b.py": ADD})
    assert judge("run", "t", "--html", "a.py", "b.py").code == 2
    assert Path("a.py").read_text() == ADD


def test_a_plain_terminal_and_no_colour():
    words = ["run", "uva1589", ROOT / "solutions/uva1589/wrong_answer/never_captures.py"]
    assert "\x1b[1;31m" in finish(start(*words, FORCE_COLOR="1", NO_COLOR="", TERM="xterm")).out
    outcome = finish(start(*words, PYTHONIOENCODING="ascii", NO_COLOR="1", COLUMNS="30"))
    assert (outcome.code, outcome.err) == (1, "")
    assert "river" in outcome.out
    assert "\x1b" not in outcome.out


CLICKS = """<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const column = () => all(".matrix tbody tr").map(row => row.cells[3].textContent).join();
const passed = all(".matrix th").find(cell => cell.textContent == "passed");
const seen = [];
for (const _ of "12") { passed.click(); seen.push(column()); }
const requests = performance.getEntriesByType("resource");
document.title = [...seen, all(".card .board").length, requests.length].join(" ");
</script></body>"""


def test_the_page_sorts_and_loads_nothing_in_chromium(here):
    browser = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if browser is None:
        pytest.skip("needs Chromium")
    folder = ROOT / "solutions/uva1589"
    names = ["wrong_answer/never_captures.py", "reference.py", "wrong_answer/one_slot_per_kind.py"]
    outcome = judge(
        "compare",
        "uva1589",
        *(folder / name for name in names),
        "--test",
        "faults",
        "--test",
        "sample",
        "--html",
        "r.html",
        "--json",
    )
    counts = sorted(
        sum(test["verdict"] == "AC" for test in one["tests"]) for one in outcome.json["submissions"]
    )
    write({"clicked.html": Path("r.html").read_bytes().replace(b"</body>", CLICKS.encode())})
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync"
    )
    command = [
        browser,
        *flags.split(),
        *["--no-sandbox"] * (os.geteuid() == 0),
        f"--user-data-dir={here}/profile",
        "--dump-dom",
    ]
    page = subprocess.run(
        [*command, (here / "clicked.html").as_uri()], capture_output=True, text=True, timeout=90
    ).stdout
    ascending, descending = (",".join(map(str, order)) for order in (counts, counts[::-1]))
    assert re.search("<title>(.*)</title>", page)[1] == f"{ascending} {descending} 2 0"


def test_junit_keeps_to_the_attributes_that_jenkins_knows():
    against("1\n", "print(2)\n", "--junit", "r.xml")
    root = ElementTree.parse("r.xml").getroot()
    assert root.attrib.keys() <= {"name", "time", "tests", "failures", "errors"}
    assert all(re.fullmatch(r"\d+(\.\d{1,3})?", one.get("time", "0")) for one in root.iter())
