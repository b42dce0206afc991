"""Each part of problem.xml means what it does on Polygon."""

import pytest

from tests.support import judge, needs, write

pytestmark = pytest.mark.usefixtures("here")

XML = """{head}<problem short-name="p"><names><name language="english" value="{name}"/></names>
<judging {judging}><testset name="tests"><time-limit>{time}</time-limit><memory-limit>268435456</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests>{tests}</tests>{groups}</testset></judging>
<assets><checker type="testlib"><source path="files/{checker}"/></checker>{assets}
<solutions><solution tag="main"><source path="solutions/{main}" type="{type}"/></solution>{others}</solutions>
</assets></problem>"""
PARTS = {
    **dict.fromkeys(("head", "judging", "groups", "assets", "others"), ""),
    "name": "P",
    "time": 1000,
    "checker": "check.py",
    "main": "a.py",
    "type": "python.3",
    "tests": '<test points="10" group="1"/>',
}
COMPARES = "sys.exit(open(sys.argv[2], 'rb').read() != open(sys.argv[3], 'rb').read())"


def package(checker_code=COMPARES, encoding="utf-8", **parts):
    write(
        {
            "p/problem.xml": XML.format(**PARTS | parts).encode(encoding),
            "p/solutions/a.py": "print(input())\n",
        }
    )
    write({"p/files/check.py": f"import sys\n{checker_code}\n"})
    write({f"p/tests/0{number}{ending}": f"{number}\n" for number in (1, 2) for ending in ("", ".a")})


def result(path="p/solutions/a.py"):
    first = judge("run", "p", path, "--json").first
    return first["verdict"], first["score"]


def says(words, code):
    return f"print({words}, file=sys.stderr)\nsys.exit({code})"


@pytest.mark.parametrize(
    ("code", "judging", "expected"),
    [
        (says("'points 50'", 7), 'treat-points-from-checker-as-percent="true"', ("WA", 5)),
        (says("'points 100'", 7), 'treat-points-from-checker-as-percent="true"', ("AC", 10)),
        ("print('points 10')\n" + says("'points 4'", 7), "", ("WA", 4)),
        (says("'debug\\n' * 9000 + 'partially correct (0) ' + 'x' * 30000", 0), "", ("WA", 0)),
        (says("'points points_info=10 fine'", 7), "", ("AC", 10)),
        (says("'points points_info=best'", 7), "", ("AC", 10)),
    ],
    ids=["half", "whole", "points", "noisy", "quitpi", "quitpi with a word"],
)
def test_a_checkers_score(code, judging, expected):
    package(code, judging=judging)
    assert result() == expected


def test_points_in_an_unscored_problem_are_measured_against_the_answers():
    package(says("'points', 100 // int(open(sys.argv[2]).read())", 7), tests="<test/>")
    write({"half.py": "print(2)\n"})
    assert (result(), result("half.py")) == (("AC", 100), ("WA", 50))


@pytest.mark.parametrize(
    "code",
    [
        "sys.exit(sys.argv[4:] != ['--testset', 'tests', '--group', '1'])",
        "_, given, output, answer = sys.argv",
    ],
)
def test_a_checker_is_told_its_group_if_it_can_take_that(code):
    package(code)
    assert result() == ("AC", 10)


def test_an_interactor_is_not_told_its_group():
    package("assert '--group' in sys.argv", assets='<interactor><source path="files/i.py"/></interactor>')
    write({"p/files/i.py": "import sys\nprint(1, flush=True)\nsys.exit(len(sys.argv) != 4)\n"})
    assert result() == ("AC", 10)


def test_a_resource_is_found_in_angle_brackets():
    needs("cpp")
    package(checker="check.cpp")
    write(
        {
            "p/files/check.cpp": "#include <testlib.h>\nint main() { return OK; }\n",
            "p/files/testlib.h": "#define OK 0\n",
        }
    )
    assert result() == ("AC", 10)


@pytest.mark.parametrize(
    ("type", "text"),
    [
        ("cpp.gcc14-64-msys2-g++23", "static_assert(__cplusplus > 202002L);"),
        ("cpp.g++11", "void old() throw(int) {}"),
    ],
)
def test_a_solution_is_built_in_its_own_dialect(type, text):
    needs("cpp")
    package(main="a.cpp", type=type)
    write({"p/solutions/a.cpp": f'#include <cstdio>\n{text}\nint main() {{ puts("1"); }}\n'})
    assert result("p/solutions/a.cpp") == ("AC", 10)
    assert judge("verify", "p").code == 0


def test_extra_tags_and_a_group_made_of_others():
    solution = """<solution tag="wrong-answer"><source path="solutions/one.py"/>
        <extra-tags><extra-tag group="{}" tag="accepted"/></extra-tags></solution>"""
    groups = """<groups><group name="all" points="5" points-policy="complete-group"><dependencies>
        <dependency group="1"/><dependency group="2"/></dependencies></group></groups>"""
    parts = {"tests": '<test points="10" group="1"/><test points="20" group="2"/>', "groups": groups}
    write({"p/solutions/one.py": "print(1)\n"})
    package(others=solution.format(1), **parts)
    assert (result(), result("p/solutions/one.py"), judge("verify", "p").code) == (("AC", 35), ("WA", 10), 0)
    package(others=solution.format(2), **parts)
    assert "got WA on 02" in judge("verify", "p", "--json").findings("error")


@pytest.mark.parametrize(
    ("encoding", "name"), [("GBK", "加法"), ("windows-1251", "Сумма"), ("UTF-16", "加法")]
)
def test_a_declared_encoding_is_honoured(encoding, name):
    package(head=f'<?xml version="1.0" encoding="{encoding}"?>', name=name, encoding=encoding)
    assert judge("show", "p", "--json").json["name"] == name


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"head": '<?xml version="1.0" encoding="klingon"?>'}, "the unknown encoding 'klingon'"),
        ({"time": 0}, "time-limit must be from 1 to"),
        ({"time": 10**12}, "time-limit must be from 1 to"),
        ({"assets": "<scorer/>"}, "a scorer program"),
    ],
)
def test_what_cannot_work_is_refused(parts, cause):
    package(**parts)
    outcome = judge("show", "p")
    assert (outcome.code, "p/problem.xml" in outcome.err, cause in outcome.err) == (2, True, True)


def test_unknown_and_unused_parts_are_named():
    package(judging='cpu-speed="3" novelty="1"')
    notes = judge("show", "p").err
    assert "we do not know 'novelty' in <judging>" in notes
    assert "judging/cpu-speed" in notes


def test_a_spec_beside_it_counts_when_it_is_named():
    package()
    write({"p/problem.yaml": "checker: exact\n"})
    assert judge("show", "p/problem.yaml", "--json").json["checker"] == "exact"
    assert "ignored p/problem.yaml" in judge("show", "p").err


@pytest.mark.parametrize(
    ("percents", "expected"),
    [("100 50", ("WA", 20)), ("0 100", ("WA", 0)), ("50 0", ("WA", 5)), ("50 100", ("JE", None))],
)
def test_no_score_is_given_that_turns_on_whether_partial_points_pass(percents, expected):
    package(
        says(f"'points', {percents.split()}[int(open(sys.argv[1]).read()) - 1]", 7),
        judging='treat-points-from-checker-as-percent="true"',
        tests='<test points="10" group="1"/><test points="20" group="2"/>',
        groups='<groups><group name="2"><dependencies><dependency group="1"/></dependencies></group>'
        "</groups>",
    )
    assert result() == expected
