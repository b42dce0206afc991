"""BAPCtools sources, whose tests are built from `generators/generators.yaml`."""

import hashlib
import os
import textwrap
import time
from pathlib import Path

import pytest

from ojharness.options import Options
from ojharness.problems.formats.load import load_problem
from ojharness.suites.build import scripted_suite
from ojharness.suites.build.scripted import with_scripted_tests
from ojharness.suites.inputs.script_lines import arguments_of
from tests.support import ADD, ONLY_SMALL, follow, judge, needs_sandbox, snapshot, write

pytestmark = pytest.mark.usefixtures("here")

SPEC = "problem_format_version: 2025-09\nlimits: {time_limit: 1}\n"
FILES = {"generators/gen.py": "import sys\nprint(*sys.argv[1:])\n", "submissions/accepted/add.py": ADD}


def package(plan, files=(), spec=""):
    files = FILES | {"problem.yaml": SPEC + spec, "generators/generators.yaml": plan} | dict(files)
    write({f"p/{name}": text for name, text in files.items()})
    return load_problem("p")


def secret(tests, files=(), spec=""):
    return package(f"data:\n  secret: {tests}\n", files, spec)


def stored(*names):
    return {f"data/{name}.{ending}": "0 0\n" for name in names for ending in ("in", "ans")}


def built(problem):
    needs_sandbox()
    return with_scripted_tests(problem, Options(jobs=1))


def names(problem):
    return [test.name for test in problem.tests]


def pairs(problem):
    assert not problem.test_faults
    return {test.name: (test.input.read().decode(), test.answer.read().decode()) for test in problem.tests}


def seed_of(text):
    return str(int(hashlib.sha512(text.encode()).hexdigest(), 16) % 2**31)


def test_the_manuals_example():
    assert follow("generated-tests.md") == 1


def test_tests_are_numbered_through_all_groups_and_groups_within_their_own():
    plan = """
        data:
          invalid_input: {data: [x: {in: '', count: 4}]}
          secret:
            data:
              - small: {data: [a: gen.py, ~: gen.py]}
              - top: {generate: gen.py, count: 9..=10}
              - large:
                  include: [small, first]
                  data: {b: {generate: gen.py, count: [-1, 10]}, a: {data: ['': gen.py]}}
          sample: {data: [first: gen.py]}
    """
    assert names(package(plan)) == [
        "sample/01-first",
        *("secret/04-top-09", "secret/05-top-10", "secret/1-small/02-a", "secret/1-small/03"),
        *("secret/2-large/01-first", "secret/2-large/02-a", "secret/2-large/03"),
        *("secret/2-large/a/06", "secret/2-large/b--1", "secret/2-large/b-10"),
    ]


def test_a_seed_is_the_hash_of_the_salt_the_count_and_the_command_as_written():
    plan = """
        random_salt: top
        data:
          secret:
            data:
              a: gen.py  {seed} 'x y' {name}
              b: {generate: 'gen.py n={count} s={seed:7} {{MOST}}', count: 2, random_salt: own}
              c: {generate: 'gen.py {seed}', random_salt: 5}
    """
    problem = package(plan, spec="constants: {MOST: 9}\n")
    assert [arguments_of(line, line.seed) for line in problem.script.lines] == [
        [seed_of("topgen.py  {seed} 'x y' {name}"), "x y", "testcase"],
        ["n=1", "s=" + seed_of("owngen.py n=1 s={seed:7} 9"), "9"],
        ["n=2", "s=" + seed_of("own:1gen.py n=2 s={seed:7} 9"), "9"],
        [seed_of("topgen.py {seed}")],
    ]
    assert "takes a random_salt only if it is a string" in problem.notes[0]


def test_every_way_to_make_a_test_is_built_once_and_the_checkout_stays_as_it_is(monkeypatch):
    plan = textwrap.dedent("""
        solution: /submissions/accepted/add.py
        generators: {listed: [parts/start.py, lib.py]}
        data:
          sample:
            data:
              1: {in: 1 2}
              2: {interaction: '<1'}
          secret:
            include: [sample]
            data:
              copied: {copy: manual/a}
              listed: listed 2
              named: dir
              own: {generate: gen.py 3 4, solution: /generators/zero.py}
              retried: {generate: 'odd.py {seed}', retries: 2}
              spaced:
                ans: '{{MOST}}'
                in: |
                  1 1 END
    """).replace("END", "")
    files = {
        "data/sample/1.in": "stale\n",
        "generators/manual/a.in": b"5 5\r\n",
        "generators/manual/a.ans": "ten\n",
        "generators/parts/start.py": "import sys, lib\nprint(sys.argv[1], lib.B)\n",
        "generators/lib.py": "B = {{MOST}}\n",
        "generators/dir/main.py": """
            import sys
            print("ignored")
            print(sys.argv[0].split("/")[-2], file=open("testcase.in", "w"), flush=True)
            print("own", file=open("testcase.ans", "w"), flush=True)
        """,
        "generators/zero.py": "print(0)\n",
        "generators/odd.py": f"import sys\nprint(1 // (int(sys.argv[1]) - {seed_of('odd.py {seed}')}), 0)\n",
    }
    problem = package(plan, files, "constants: {MOST: 9}\n")
    before = snapshot("p")
    assert pairs(built(problem)) == {
        "sample/1": ("1 2\n", "3\n"),
        "secret/1": ("1 2\n", "3\n"),
        "secret/copied": ("5 5\n", "ten\n"),
        "secret/listed": ("2 9\n", "11\n"),
        "secret/named": ("dir\n", "own\n"),
        "secret/own": ("3 4\n", "0\n"),
        "secret/retried": ("1 0\n", "1\n"),
        "secret/spaced": ("1 1 \n", "{{MOST}}\n"),
    }
    monkeypatch.delattr(scripted_suite, "Session")
    assert "are ready" in judge("build", "p").err
    assert snapshot("p") == before


def test_groups_get_their_planned_settings_and_scores():
    plan = """
        test_group.yaml: {args: [a]}
        data:
          secret:
            data:
              - small:
                  test_group.yaml: {max_score: 30}
                  data: {x: {in: 1 1, ans: '2', yaml: {args: ['{{MOST}}']}}}
              - large:
                  test_group.yaml: {max_score: 70, args: [b], require_pass: secret/1-small}
                  data: {y: {in: 5 5, ans: '10'}}
    """
    stale = {"data/secret/1-large/test_group.yaml": "max_score: 1\n", "s.py": ONLY_SMALL}
    stale["submissions/accepted/add.py"] = "'{{MOST}}'"
    problem = package(plan, stale, "type: scoring\nconstants: {MOST: 9}\n")
    assert [test.args for test in problem.tests] == [("9",), ("b",)]
    assert problem.solutions[0].source.files[0][1].read() == b"'{{MOST}}'"
    assert judge("run", "p", "p/s.py", "--lang", "python", "--json").first["score"] == 30


def test_stored_tests_serve_while_they_are_all_there_and_up_to_date():
    tests = "{data: [a: gen.py 1, r: {generate: 'missing.py {seed}', count: 2}]}"
    whole = secret(tests, stored("secret/1-a", "secret/02-r", "secret/03-r", "secret/extra"))
    assert (whole.script, len(whole.tests), whole.notes) == (None, 4, [])
    Path("p/data/secret/03-r.ans").unlink()
    assert "generators.yaml:2:46: there is no p/generators/missing.py" in load_problem("p").test_faults[0]
    partial = secret(tests, {"generators/missing.py": ""})
    assert names(partial) == ["secret/1-a", "secret/2-r-1", "secret/3-r-2", "secret/extra"]
    assert "p/data/secret/extra.in is judged too" in partial.notes[0]
    write({"p/data/secret/03-r.ans": "0\n"})
    assert load_problem("p").script is None
    write({"p/generators/README.md": ""})
    os.utime("p/generators/README.md", (time.time() + 60,) * 2)
    assert load_problem("p").script is None
    os.utime("p/generators/gen.py", (time.time() + 60,) * 2)
    outdated = load_problem("p").script
    assert (len(outdated.lines), "gen.py is newer than the tests in data/" in outdated.advice) == (3, True)


@pytest.mark.parametrize(
    ("tests", "there", "judged"),
    [
        ("{hack-1: gen.py}", ["hack-2"], ["hack-1", "hack-2"]),
        ("{n-10: gen.py, n-1000: gen.py}", ["n-10", "n-5"], ["n-10", "n-1000", "n-5"]),
        ("['': gen.py]", ["20", "21"], ["1", "20", "21"]),
        ("[a: gen.py, b: gen.py]", ["1-b"], ["1-a", "2-b"]),
        (
            "[new: {data: [a: gen.py]}, old: {data: [b: gen.py]}]",
            ["1-old/1-b", "1-old/saved"],
            ["1-new/1-a", "2-old/2-b", "2-old/saved"],
        ),
    ],
)
def test_a_planned_test_replaces_only_its_own_stored_one(tests, there, judged):
    problem = secret(f"{{data: {tests}}}", stored(*(f"secret/{name}" for name in there)))
    assert names(problem) == [f"secret/{name}" for name in judged]


def test_the_spellings_of_earlier_years_are_read():
    plan = """
        visualizer: /draw
        data:
          sample: {type: directory, data: {'1': }}
          secret:
            testdata.yaml: {output_validator_flags: case_sensitive}
            data: [a: manual/a.in, b: {input: gen.py 1 2, desc: small}]
    """
    files = stored("sample/1") | {"generators/manual/a.in": "1 1\n", "problem.yaml": "name: Old\n"}
    problem = package(plan, files)
    assert (names(problem), problem.notes) == (["sample/1", "secret/1-a", "secret/2-b"], [])
    assert [test.comparison.ignore_case for test in problem.tests] == [True, False, False]
    assert [line.args for line in problem.script.lines] == [("1", "2")]


@pytest.mark.parametrize(
    ("tests", "fault"),
    [
        ("[", "not valid YAML"),
        ("{data: {a: gem.py}}", "2:22: there is no p/generators/gem.py; did you mean 'gen.py'?"),
        ("{data: {a: ../../x.py}}", "2:22: the path generators/../../x.py leads outside the package"),
        ("{data: {a: {copy: b}}}", "2:29: there is no file p/generators/b.in"),
        ("{data: {a: {copy: ../../b}}}", "leads outside the package"),
        ("{data: {a: }}", "there is no file p/data/secret/a.in"),
        ("{data: {a: gen.py}, solution: /no.py}", "2:41: there is no p/no.py"),
        ("{data: {a: 'gen.py {seed} {seed:1}'}}", "a command may have one {seed}"),
        ('{data: {a: gen.py "}}', "quotes that pair up"),
        ("{data: {a: {in: x, count: 1001}}}", "from 1 to 1000"),
        ("{data: {a: {in: x, count: 1..=99999999999}}}", "from 1 to 1000 different numbers"),
        ("{data: {../a: gen.py}}", "'../a' is no name for a test"),
        ("{data: {a-1: gen.py, a: {in: x, count: 1}}}", "secret/a-1 is planned twice"),
        ("{a: gen.py}", "2:12: the key 'a' has no meaning here"),
        ("{data: {a: {genrate: gen.py}}}", "did you mean 'generate'?"),
        ("{data: {a: {in: x, cuont: 9}}}", "did you mean 'count'?"),
        ("{include: [x]}", "no earlier test or group has the key 'x'"),
        ("{data: [a: gen.py, a: gen.py, g: {include: [a]}]}", "stands for both secret/1-a and secret/2-a"),
    ],
)
def test_a_plan_that_cannot_be_followed_is_named_with_its_place(tests, fault):
    [found] = secret(tests, stored("sample/1")).test_faults
    assert "p/generators/generators.yaml:" in found
    assert fault in found


def test_tests_that_cannot_be_built_stop_all_judging():
    files = {
        "generators/crash.py": "raise SystemExit('bad n')\n",
        "generators/args.py": "print(1, 1)\nopen('testcase.yaml', 'wb', 0).write(b'args: [x]')\n",
    }
    problem = built(secret("{data: {a: crash.py 7, b: args.py, c: gen.py 1 1}}", files | stored("sample/1")))
    first, second = problem.test_faults
    assert "secret/a (`crash.py 7`, at p/generators/generators.yaml:2): the generator failed" in first
    assert "gives its test arguments in testcase.yaml" in second
    assert problem.tests == ()
    [fault] = built(secret("{solution: , data: {a: {in: 1 1}}}")).test_faults
    assert fault == "cannot build test secret/a: no solution gives its answer"


def test_a_link_out_is_followed_only_to_a_copy_of_a_public_header():
    validator = {"input_validators/v/v.cpp": '#include "validation.h"\nint main() {}\n'}
    secret("{}", validator)
    Path("p/input_validators/v/validation.h").symlink_to("../../../validation.h")
    write({"validation.h": "class InputValidator {};\n"})
    assert len(load_problem("p").validators[0].source.files) == 2
    write({"validation.h": "const char *key;\n"})
    assert "a link to something outside" in judge("show", "p").err
