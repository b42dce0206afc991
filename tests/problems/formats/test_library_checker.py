"""Library Checker's problems: `info.toml`, with generators, a verifier and a checker."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from ojharness.errors import UsageError
from ojharness.problems.formats.load import load_problem
from tests.support import ADD, ONLY_SMALL, judge, needs, snapshot, write

pytestmark = pytest.mark.usefixtures("here")

HOME = "repo/math/add"
INFO = """title = 'Sum'
timelimit = 1.5
forum = 'none'
checker = 'checker.py'
verifier = 'verifier.py'

[[tests]]
    name = "example.in"
    number = 1
[[tests]]
    name = "random.cpp"
    number = 2

[[solutions]]
    name = "small.py"
    expect = "WA"
[[solutions]]
    name = "slow.py"
    allow_tle = true

[params]
    MOST = 200_000
"""
TASK = """## @{keyword.statement}
@{lang.en}
Add two numbers.
@{lang.ja}
足してください。
@{lang.end}
## @{keyword.constraints}
- $0 \\leq A, B \\leq @{param.MOST}$
## @{keyword.sample}
@{example.example_00}
"""
PRINTF = 'extern "C" int printf(const char *, ...), scanf(const char *, ...);\n'
FILES = {
    "info.toml": INFO,
    "task.md": TASK,
    "params.h": "#error stale\n",
    "gen/example_00.in": "1 2\n",
    "gen/random.cpp": '#include "random.h"\n#include "../params.h"\n'
    'int main(int, char **argv) { printf("%s %lld\\n", argv[1], MOST); }\n',
    "verifier.py": "a, b = map(int, input().split())\n",
    "checker.py": "from sys import *\nexit(len({open(name).read() for name in argv[2:]}) - 1)\n",
    "sol/correct.cpp": PRINTF + 'int main() { int a, b; scanf("%d%d", &a, &b); printf("%d\\n", a + b); }\n',
    "sol/small.py": ONLY_SMALL.replace("a < 3", "b < 3"),
    "sol/slow.py": ADD,
}


def package(files=(), **edits):
    info = INFO
    for old, new in edits.items():
        info = info.replace(old, new)
    write({f"{HOME}/{name}": text for name, text in (FILES | {"info.toml": info} | dict(files)).items()})
    write({"repo/common/random.h": PRINTF})


def hashes(last_answer):
    texts = {"example_00.in": "1 2\n", "example_00.out": "3\n", "random_00.in": "0 200000\n"}
    texts |= {"random_00.out": "200000\n", "random_01.in": "1 200000\n", "random_01.out": last_answer}
    digests = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in texts.items()}
    return {"hash.json": json.dumps(digests)}


def test_the_tests_are_built_as_recorded_and_the_solutions_get_their_verdicts():
    needs("cpp")
    package(hashes("200001\n"))
    before = snapshot("repo")
    outcome = judge("compare", HOME, "--json")
    assert outcome.verdicts == {"correct.cpp": "AC", "small.py": "WA", "slow.py": "AC"}
    assert (outcome.code, "hashes" in outcome.out, snapshot("repo")) == (0, False, before)
    write({"sleeps.py": "import time\ntime.sleep(0.3)\n" + ADD})
    assert (
        judge("run", HOME, "sleeps.py", "--test", "ex*", "--time-limit", 0.15, "--json").first["verdict"]
        == "TLE"
    )
    package(hashes("0\n"))
    archive = shutil.make_archive("add", "zip", "repo")
    assert "hashes do not fit 1 test, such as random_01" in judge("build", archive).err
    shown = judge("show", f"{HOME}/info.toml").out
    assert "Add two numbers." in shown and "2 \\times 10^{5}" in shown
    assert "@{" not in shown and "足" not in shown


def test_the_keys_become_limits_and_expectations():
    more = 'allow_tle = true\n[[solutions]]\nname = "f.cpp"\nfunction = true\n'
    more += 'expect = "RE"\nallow_wa = true\ntle = 1'
    files = {"sol/f.cpp": '#include "solve.hpp"\n', "sol/other.cpp": "", "grader/solve.hpp": "int solve();\n"}
    package(files | {"grader/grader.cpp": "int main() {}\n"}, **{"allow_tle = true": more})
    problem = load_problem(HOME)
    assert (problem.name, problem.limits.time_s, problem.limits.memory_bytes) == ("Sum", 1.5, 1 << 30)
    assert [(one.expectations[0].label, one.expectations[0].permitted) for one in problem.solutions] == [
        ("AC", ("AC",)),
        ("WA", ("AC", "WA")),
        ("AC or TLE", ("AC", "TLE")),
        ("RTE", ("AC", "WA", "RTE", "MLE", "OLE")),
    ]
    assert problem.solutions[-1].source.units == ("submission.cpp", "grader.cpp")
    assert "info.toml:25: the key 'tle' has no meaning here" in problem.notes[0]
    assert "sol/other.cpp: info.toml does not list it" in problem.notes[1]


@pytest.mark.parametrize(
    ("edits", "error"),
    [
        ({"random.cpp": "rand.cpp"}, f"info.toml:11: there is no file {HOME}/gen/rand.cpp"),
        ({"number = 1": "number = 2"}, f"info.toml:8: there is no file {HOME}/gen/example_01.in"),
        ({"checker.py": "check.cpp"}, f"info.toml:4: there is no file {HOME}/check.cpp"),
        ({"checker.py": "../../common/random.h"}, "leads outside the package"),
        ({"random.cpp": "example.in"}, "a second test would be called example_00"),
        ({"1.5": "0"}, "at `$.timelimit`"),
        ({'"WA"': '"PE"'}, "at `$.solutions[0].expect`"),
        ({"[params]": "[params"}, "not valid TOML"),
    ],
)
def test_a_bad_setting_is_named_with_its_place(edits, error):
    package(**edits)
    with pytest.raises(UsageError) as raised:
        load_problem(HOME)
    assert error in str(raised.value)


def test_the_shared_headers_must_be_in_the_repository_itself():
    package()
    Path("repo/common").rename("private")
    Path("repo/common").symlink_to("../private")
    with pytest.raises(UsageError, match=r"includes random\.h, which Library Checker keeps in common/"):
        load_problem(HOME)
