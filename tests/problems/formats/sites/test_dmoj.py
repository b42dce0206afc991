"""DMOJ's init.yml."""

import zipfile
from pathlib import Path

import pytest

from ojharness.errors import UsageError
from ojharness.judging.testdata import answer_of, input_of
from ojharness.options import Options, with_limits
from ojharness.problems.formats.dmoj import patterns
from ojharness.problems.formats.dmoj.stand_in.comparisons import BUILT_IN
from ojharness.problems.formats.load import load_problem
from ojharness.suites.build.scripted import with_scripted_tests
from ojharness.suites.run.time_limit import settle_limits
from tests.support import ADD, ONLY_SMALL, additions, judge, needs, write

pytestmark = pytest.mark.usefixtures("here")

ONE, TWO, THREE = (f"{{in: {number}.in, out: {number}.ans}}" for number in (1, 2, 3))
ONE_TEST = f"test_cases: [{ONE}]\n"


def dmoj(settings, files=(), archived=()):
    additions(3, "p")
    write({"p/init.yml": settings} | {f"p/{name}": text for name, text in dict(files).items()})
    with zipfile.ZipFile("p/data.zip", "w") as archive:
        for name in archived:
            archive.writestr(name, f"{name}\r\nx\ry")
    return load_problem("p")


def run(text, name="s.py"):
    write({name: text})
    return judge("run", "p", name, "--json").first


def test_batches_dependencies_and_tests_without_points():
    settings = f"""
        points: 2
        test_cases:
        - {ONE}
        - {{points: 10, batched: [{THREE}, {ONE}]}}
        - {{points: 20, batched: [{ONE}], dependencies: [1]}}
        - {{points: 40, out: 2.ans, batched: [{{in: 2.in}}]}}
        - {{in: 3.in, out: 3.ans, points: 0}}
        - {TWO}
    """
    dmoj(settings)
    assert [(one["name"], one["score"], one["max_score"]) for one in run(ONLY_SMALL)["scores"]] == [
        ("test 1", 2, 2),
        ("batch 1", 0, 10),
        ("batch 2", 0, 20),
        ("batch 3", 40, 40),
        ("test 6", 0, 0),
        ("test 7", 0, 2),
        ("(total)", 42, 74),
    ]


def test_pretests_come_first_and_the_limits_are_the_sites():
    problem = dmoj(f"pretest_test_cases: [{{in: 2.in, points: 5}}]\noutput-limit-length: 99\n{ONE_TEST}")
    assert [(test.name, test.points) for test in problem.tests] == [("2", 0), ("1", 1)]
    assert (problem.scoring.members[1].needs, problem.limits.output_bytes) == (("test 1",), 99)
    assert "they are 2 s and 256 MiB here" in problem.notes[0]
    assert with_limits(problem, Options(time_limit=1, memory_limit=64)).notes == []
    with pytest.raises(UsageError, match=r"init.yml:1:13: DMOJ does not read time_limit .* --time-limit"):
        settle_limits(dmoj(f"time_limit: 5\n{ONE_TEST}"), Options())


def test_patterns_find_tests_and_batches_in_the_archive():
    names = [f"a.{stem}.{side}" for stem in ("10", "2.2", "2.1", "1") for side in ("in", "out")]
    problem = dmoj("archive: data.zip\ntest_cases: {case_points: [1, 2, 4]}\n", archived=names)
    assert [(group.points, group.members) for group in problem.scoring.members] == [
        (1, ("a.1",)),
        (2, ("a.2.1", "a.2.2")),
        (4, ("a.10",)),
    ]
    test = problem.tests[0]
    assert (test.input.name, input_of(problem, test)) == ("p/data.zip/a.1.in", b"a.1.in\nx\ny\n")
    problem = dmoj("archive: data.zip\nbinary_data: true\n", archived=names)
    assert answer_of(problem, problem.tests[0]).read() == b"a.1.out\r\nx\ry"
    with pytest.raises(UsageError, match=r"init.yml:1:10: a.1.in in the archive has no answer"):
        dmoj("archive: data.zip\n", archived=names[:-1])


def test_a_pattern_cannot_hang(monkeypatch):
    monkeypatch.setattr(patterns, "_MOST_S", 0.05)
    with pytest.raises(UsageError, match=r"init.yml:2:28: matching input_format .* longer than the limit"):
        dmoj("archive: data.zip\ntest_cases: {input_format: '(a+)+b'}\n", archived=["a" * 60])


@pytest.mark.parametrize(
    ("name", "args", "answer", "right", "wrong"),
    [
        ("standard", {}, b"1 2\n3\n", b"1  2\n\n3", b"1 2 3\n"),
        ("easy", {}, b"Ab c\n", b"c\nBA", b"abcc"),
        ("floats", {"precision": 2}, b"x 100\n", b"x 100.9\n", b"x\n100\n"),
        ("floatsabs", {"precision": 2}, b"100\n", b"100.005", b"100.9"),
        ("floatsrel", {"precision": 2}, b"0.001\n", b"0.001005", b"0.002"),
        ("identical", {}, b"1\n", b"1\n", b"1"),
        ("rstripped", {}, b"1 2\n", b"1 2 \n", b"1  2\n"),
        ("sorted", {}, b"1 2\n3\n", b"3\n1  2\n", b"2 1\n3\n"),
        ("unordered", {}, b"1 2\n3\n", b"3 2 1", b"1 2 2"),
        ("linematches", {"point_distribution": [1, 3]}, b"a\nb\n", b"x\nb\n", b"a\n"),
    ],
)
def test_built_in_checkers(name, args, answer, right, wrong):
    rulings = (BUILT_IN[name](output, answer, **args) for output in (right, wrong))
    assert [getattr(ruling, "passed", ruling) for ruling in rulings] == [True, False]


def test_each_test_may_have_its_own_checker():
    own = """
        from dmoj.checkers import standard
        from dmoj.result import CheckerResult
        from dmoj.utils.unicode import utf8text

        def check(process_output, judge_output, judge_input, point_value, submission_source, cut, **kwargs):
            print("chatter")
            assert (utf8text(judge_input), kwargs["case_position"]) == ("2 1\\n", 1)
            assert b"input" in submission_source
            return CheckerResult(standard.check(process_output, judge_output), point_value - cut, "nearly")
    """
    bridged = "import sys\nsys.stderr.write('partial 1/4\\n')\nsys.exit(7 * (sys.argv[1] == 'a b'))\n"
    settings = f"""
        points: 8
        test_cases:
        - {ONE}
        - {{in: 2.in, out: 2.ans, checker: {{name: own.py, args: {{cut: 3}}}}}}
        - in: 1.in
          checker: {{name: bridged, args: {{files: b.py, type: coci, args_format_string: '"a b"'}}}}
        - {{in: 3.in, out: lines.txt, checker: linecount}}
    """
    dmoj(settings, {"own.py": own, "b.py": bridged, "lines.txt": "4\n5\n"})
    result = run("a, b = map(int, input().split())\nprint(a + b)\nassert a < 3\n")
    assert [(test["verdict"], test["score"]) for test in result["tests"]] == [
        ("AC", 8),
        ("AC", 5),
        ("AC", 2),
        ("RTE", 4),
    ]


def test_a_rejection_with_points_leaves_a_batch_nothing_unless_it_comes_last():
    half = "{in: 1.in, out: lines.txt}"
    batches = f"[{{batched: [{half}, {ONE}]}}, {{batched: [{ONE}, {half}]}}]"
    dmoj(f"checker: linecount\npoints: 10\ntest_cases: {batches}\n", {"lines.txt": "2\n5\n"})
    assert [group["score"] for group in run(ADD)["scores"]] == [0, 5, 5]


def test_a_generator_gives_the_input_and_the_answer():
    generator = """
        import sys
        a = int(sys.argv[1]) if sys.argv[1:] else int(input().split()[0])
        print(a, 1)
        print(a + 1, file=sys.stderr)
    """
    cases = f"[{{generator_args: [010]}}, {{generator_in: 2.in}}, {ONE}]"
    dmoj(f"generator: gen.py\ntest_cases: {cases}\n", {"gen.py": generator})
    assert [test["message"] for test in run(ONLY_SMALL)["tests"]] == ["expected 9, got 0", "", ""]
    binary = "import sys\nsys.stdout.write('1 2\\r\\n')\nsys.stderr.write('3\\r')\n"
    dmoj("generator: b.py\nbinary_data: true\ntest_cases: [{}, {in: 2.in}]\n", {"b.py": binary})
    tests = with_scripted_tests(load_problem("p"), Options(jobs=1)).tests
    assert [test.input.read() for test in tests] == [b"1 2\r\n", Path("p/2.in").read_bytes()]
    assert [test.answer.read() for test in tests] == [b"3\r", b"3\r"]
    write({"p/init.yml": "generator: gen.py\ntest_cases:\n- generator_args: [no]\n"})
    assert "test 1 (`gen.py False`, at p/init.yml:3:3): the generator failed" in judge("run", "p", "s.py").err


@pytest.mark.parametrize("key", ["custom_judge: grader.py", "interactive: {files: talk.py, lang: PY3}"])
def test_interactors_meet_a_program_that_does_not_flush(key):
    grader = """
        from dmoj.graders.interactive import InteractiveGrader

        class Grader(InteractiveGrader):
            def interact(self, case, interactor):
                interactor.write(case.input_data().decode())
                right = interactor.readint(0, 9) == int(case.output_data())
                interactor.writeln("bye")
                return right
    """
    talk = """
        import sys
        print(open(sys.argv[1]).read(), end="")
        right = int(input()) == int(open(sys.argv[2]).read())
        print("bye")
        sys.exit(not right)
    """
    dmoj(f"{key}\nunbuffered: true\ntest_cases: [{ONE}, {THREE}]\n", {"grader.py": grader, "talk.py": talk})
    result = run(f"import sys\n{ONLY_SMALL}sys.stdin.readline()\n")
    assert [test["verdict"] for test in result["tests"]] == ["AC", "WA"]


def test_a_signature_grader_replaces_the_submissions_main():
    needs("c")
    entry = '#include <stdio.h>\n#include "add.h"\nint main() { printf("%d", add(1, 1)); }\n'
    files = {"entry.c": entry, "add.h": "typedef int number;\nnumber add(number, number);\n"}
    dmoj(f"signature_grader: {{entry: entry.c, header: add.h}}\n{ONE_TEST}", files)
    assert (
        run("number add(number a, number b) { return a + b; }\nint main() { return 1; }\n", "s.c")["score"]
        == 1
    )
    assert run(ADD)["verdict"] == "CE"


def test_links_to_the_streams_and_hints():
    problem = dmoj(f"symlinks: {{input.txt: /dev/stdin}}\nhints: [nobigmath, unicode]\n{ONE_TEST}")
    assert (problem.io_files, problem.io_files_are_optional) == (("input.txt", ""), True)
    assert "it uses BigInteger" in run("class Main { java.math.BigInteger x; }\n", "Main.java")["message"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("checker: flaots\n", "1:10: unknown value 'flaots'"),
        ("checker: {name: sorted, args: {split_on: words}}\n", "1:42: unknown value 'words'"),
        ("checker: none.py\n", "1:10: there is no file called 'none.py'"),
        ("checker: inner.py\n", "1:10: inner.py imports dmoj.judgeenv"),
        ("checker: {name: bridged, args: {files: own.py, type: cms}}\n", "1:54: unknown value 'cms'"),
        ("custom_judge: own.py\n", "1:15: the custom_judge own.py takes over the judging"),
        ("points+: 1 + 1\n", "1:1: the key 'points+' is computed by Python code"),
        ("archive: ../secret\n", "1:10: the path ../secret leads outside"),
        ("symlinks: {a: /etc/hostname}\n", "1:15: of `symlinks`, only"),
        ("test_cases: [{in: 9.in}]\n", "1:19: there is no file called '9.in'"),
        ("test_cases: [{batched: [{}], dependencies: [1]}]\n", "1:45: batch 1 can depend only on earlier"),
        ("test_cases: [{batched: [{batched: []}]}]\n", "1:25: a batch cannot hold another"),
        ("generator: own.py\ngenerator_args: [1]\n", "3:14: this test has both a file `in` and arguments"),
    ],
)
def test_refusals_name_their_place(settings, message):
    write({"secret": "1\n"})
    files = {"own.py": "class Grader: pass\n", "inner.py": "from dmoj.judgeenv import env\n"}
    with pytest.raises(UsageError) as refusal:
        dmoj(settings + ("" if "test_cases" in settings else ONE_TEST), files)
    assert f"p/init.yml:{message}" in str(refusal.value)


def test_an_interactor_that_needs_the_answer_file_gets_no_new_inputs():
    talk = """
        import sys
        print(open(sys.argv[1]).read().strip(), flush=True)
        exit(input().split() != open(sys.argv[2]).read().split())
    """
    dmoj(f"interactive: {{files: talk.py, lang: PY3}}\ntest_cases: [{ONE}]\n", {"talk.py": talk})
    write({"add.py": ADD, "zero.py": "input()\nprint(0)\n"})
    refused = judge("stress", "p", "add.py", "--files", 5)
    assert (refused.code, "seems to need the answer file" in refused.err) == (2, True)
    assert judge("stress", "p", "zero.py", "--json").found["input"] == Path("p/1.in").read_text()
    write({"gen.py": "import sys\nprint(sys.argv[1], 1)\n"})
    refused = judge("compare", "p", "zero.py", "add.py", "--generator", "gen.py", "--files", 2)
    assert (refused.code, "seems to need the answer file" in refused.err) == (2, True)


def test_points_at_the_top_of_the_file_do_not_reach_matched_tests():
    problem = dmoj("archive: data.zip\ncase_points: [10, 90]\n", archived=["1.in", "1.out", "2.in", "2.out"])
    assert [test.points for test in problem.tests] == [1, 1]
    assert "reads `case_points` only under `test_cases`" in problem.notes[0]
