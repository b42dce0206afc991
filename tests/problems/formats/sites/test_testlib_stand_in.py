"""Our stand-in for testlib.h. The expected values are those of testlib 0.9.45."""

import pytest

from ojharness.options import Options
from ojharness.problems.formats.load import load_problem
from ojharness.problems.overrides import customised
from ojharness.problems.testlib_stand_in import has_testlib_stand_in
from tests.support import ADD, additions, judge, needs, write

pytestmark = pytest.mark.usefixtures("here")

HYDRO = "checker_type: testlib\nchecker: chk.cc\n"
PROBE = """#include <testlib.h>
int main(int argc, char *argv[]) {
    registerTestlibCmd(argc, argv);
    std::string call = ans.readToken();
    if (call == "int") ouf.readInt(-5, 5);
    if (call == "long") ouf.readLong();
    if (call == "real" && !doubleCompare(1000, ouf.readDouble(), 1e-6)) quitf(_wa, "far");
    if (call == "line" && ouf.readLine() != "a b") quitf(_wa, "another");
    if (call == "pattern") ouf.readToken(ans.readToken());
    if (call == "points") quitp(ouf.readDouble(), "%d", 1);
    if (call == "jury") ans.readInt();
    if (call == "rnd") {
        int a = rnd.next(ouf.readInt()), b = rnd.next(64), c = rnd.next(-5, 5), order[] = {1, 2, 3, 4, 5};
        rnd.setSeed(7);
        long long d = rnd.next(1000000000000LL);
        shuffle(order, order + 5);
        quitf(_wa, "%d %d %d %lld %s %f", a, b, c, d, join(order, order + 5).c_str(), rnd.next(1.0, 2.0));
    }
    if (call != "silent") quitf(_ok, "fine");
}
"""
MALFORMED = "wrong output format"
# The answer file, which names a call; the output; the verdict; and how the message starts.
TABLE = [
    *(("int", text, "AC", "") for text in (b"-5", b" 0 \r\n\n", b"\xef\xbb\xbf1")),
    *(("int", text, "WA", MALFORMED) for text in (b"", b"+5", b"-0", b"05", b"1\0", b"1 1", b"4294967297")),
    ("int", b"6", "WA", "expected -5 to 5, got '6'"),
    ("long", b"-9223372036854775808", "AC", ""),
    ("long", b"9223372036854775808", "WA", MALFORMED),
    *(("real", text, "AC", "") for text in (b"+1e3", b"1000.001")),
    *(("real", text, "WA", "far") for text in (b"1000.0011", b"1e999")),
    *(("real", text, "WA", MALFORMED) for text in (b"nan", b"0x3e8", b"1.0.0")),
    *(("line", text, "AC", "") for text in (b"a b\r\n", b"a\r b")),
    ("line", b"a b \n", "WA", "another"),
    ("pattern -?(0|[1-9][^a]{1,2})", b"-1bc", "AC", ""),
    ("pattern [ab]*b", b"ab", "WA", "expected the pattern"),
    ("pattern (a)b", b"ab", "JE", ""),
    ("points", b"0.5", "WA", "points 0.5 1"),
    ("points", b"1", "AC", ""),
    ("points", b"1 1", "WA", MALFORMED),
    ("rnd", b"1000", "WA", "543 52 1 78415324184 1 4 2 3 5 1.897277"),
    ("rnd", b"0", "JE", ""),
    ("jury x", b"", "JE", ""),
    ("silent", b"", "JE", ""),
]


def test_a_checker_without_its_header_judges_as_with_testlib():
    needs("cpp")
    write({"p/config.yaml": HYDRO, "p/chk.cc": PROBE})
    write({"echo.py": "import sys\nsys.stdout.buffer.write(bytes.fromhex(sys.stdin.read()))\n"})
    for number, (call, output, _, _) in enumerate(TABLE, 1):
        write({f"p/{number}.in": f"{output.hex()}\n", f"p/{number}.out": f"{call}\n"})
    tests = judge("run", "p", "echo.py", "--all", "--json").first["tests"]
    for test, (call, output, verdict, start) in zip(tests, TABLE, strict=True):
        assert (test["verdict"], test["message"][: len(start)]) == (verdict, start), (call, output)


@pytest.mark.parametrize(
    ("settings", "text"),
    [
        ("config.yaml", "type: interactive\ninteractor: checker.cpp\nvalidator: checker.cpp\n"),
        ("config.yml", "1.in: {score: 100}\n"),
        ("init.yml", "checker: {name: bridged, args: {files: checker.cpp}}\ntest_cases: [{points: 1}]\n"),
    ],
)
def test_it_serves_only_where_no_header_is_given(settings, text):
    def served(**flags):
        problem = customised(customised(load_problem("p"), Options(**flags)), Options())
        return {has_testlib_stand_in(helper.source) for helper in problem.helpers}

    additions(1, "p")
    write({f"p/{settings}": text, "p/checker.cpp": '#include "testlib.h"\n', "a/testlib.h": "", "b/x.h": ""})
    assert served() == served(include=["b"]) == {True}
    assert served(include=["a"]) == {False}
    write({"p/testlib.h": ""})
    assert served() == {False}


def test_a_program_that_needs_more_gets_advice_and_the_compilers_words():
    needs("cpp")
    additions(2, "p")
    # The compiler stops at the first line, and so is spared the header.
    checker = '#include "absent.h"\n#include "testlib.h"\n'
    write({"p/config.yaml": HYDRO, "p/chk.cc": checker, "a.py": ADD})
    outcome = judge("run", "p", "a.py")
    assert (outcome.code, outcome.err.count("--include")) == (3, 1)
    assert "absent.h" in outcome.err
    write({"p/config.yaml": "type: default\nvalidator: chk.cc\n", "p/std.py": ADD})
    assert judge("run", "p", "a.py").code == 0
    assert "absent.h" in judge("export", "p", "--out", "package").err
