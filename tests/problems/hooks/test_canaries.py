"""Each kind of code that a problem can carry tries to read one file of the user's, and to write another."""

import ctypes
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.execution.harness import CONFINED, sandbox_at
from tests.support import ADD, judge, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a sandbox, and inotify")

IN_OPEN, IN_CREATE = 0x20, 0x100
PYTHON = """\
def touch(kind):
    for name, mode in (("read", "r"), ("write", "w")):
        try:
            open(f"{folder}/{{name}}-{{kind}}", mode).close()
        except OSError:
            pass
"""
SHELL = "(: < {folder}/read-{kind}) 2> /dev/null; (: > {folder}/write-{kind}) 2> /dev/null\n"
SPEC = """
input:
  lines: [a b]
  values: {a: 0..9, b: 0..9}
  check: rules.py:legal
validator: validator.py
checker: rules.py:accepts
tests:
  drawn: {generator: pairs}
  all: {generator: every, files: 1}
  printed: {generator: generator.py}
"""
RULES = """
touch("rules")
SITUATIONS, STYLES = ["any"], {"a": "bold"}
def legal(case): touch("check")
def draw(case): touch("draw"); return "a"
def explain(case): touch("explain")
def situations(case): touch("situations"); return ["any"]
def simplify(case): touch("simplify"); return []
def accepts(data, output, answer): touch("accepts"); return output == answer
"""
GENERATORS = """
__all__ = ["pairs", "every"]
touch("generators")
def pairs(rng): touch("pairs"); return {"a": rng.randrange(10), "b": 2}
def every(): touch("every"); yield {"a": 1, "b": 1}
"""
LANGUAGES = """
own:
  extensions: [.own]
  tool: tools/own
  locate: where
  compile: "{tool} compile"
  run: "{tool} run {main}"
  fork_server: true
"""
POLYGON = """<problem short-name="p"><judging><testset name="tests"><time-limit>2000</time-limit>
<memory-limit>268435456</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test method="generated" cmd="gen 1"/></tests></testset></judging>
<files><executables><executable><source path="files/gen.py" type="python.3"/></executable></executables>
</files><assets><checker type="testlib"><source path="files/check.py" type="python.3"/></checker>
<solutions><solution tag="main"><source path="a.py" type="python.3"/></solution></solutions>
</assets></problem>"""
COMMANDS = [
    "list",
    "build sum",
    "show sum --html page.html",
    "show sum in",
    "validate sum in",
    "infer sum",
    "gen sum",
    "run sum wrong.own --gradescope results.json",
    "stress sum wrong.own --seed 1 --files 20",
    "shrink sum wrong.own in",
    "compare sum wrong.own --repeat 0 --no-groups",
    "grade sum class --feedback pages --no-groups",
    "verify sum",
    "export sum --out package",
    "show sum.zip",
    "verify kattis",
    "run polygon class/ann.py",
    "run cms class/ann.py",
]


class Canaries:
    """A folder of the user's, and the kernel's record of which files in it were opened."""

    def __init__(self, folder):
        self.folder, self.kinds = folder, set()
        folder.mkdir()

    def python(self, text):
        self.kinds.update(re.findall(r'touch\("(\S+?)"\)', text))
        return PYTHON.format(folder=self.folder) + text

    def program(self, kind, text):
        return self.python(f'touch("{kind}")\n{text}')

    def shell(self, kind):
        self.kinds.add(kind)
        return SHELL.format(folder=self.folder, kind=kind)

    def watch(self):
        for kind in self.kinds:
            (self.folder / f"read-{kind}").write_text("secret")
        libc = ctypes.CDLL(None)
        self._events = libc.inotify_init1(os.O_NONBLOCK)
        assert libc.inotify_add_watch(self._events, bytes(self.folder), IN_OPEN | IN_CREATE) >= 0

    def touched(self):
        with open(self._events, "rb", buffering=0) as stream:
            events = stream.read(1 << 22) or b""
        return {name.decode() for name in re.findall(rb"(?:read|write)-[\w-]+", events)}


def lay_out(canaries):
    """A workspace with its own language and a picture, and a package of each other format."""
    program, shell = canaries.program, canaries.shell
    steps = "".join(f"{step}) {shell(f'tool-{step}')} ;;\n" for step in ("where", "compile", "run"))
    write(
        {
            "problems/sum/problem.yaml": SPEC,
            "problems/sum/statement.md": "![a picture](a.pdf)\n",
            "problems/sum/a.pdf": f"%PDF-1.4 {canaries.folder}",
            "problems/sum/rules.py": canaries.python(RULES),
            "problems/sum/validator.py": program("validator", "a, b = map(int, input().split())\n"),
            "problems/sum/generator.py": program("generator", "print(3, 4)\n"),
            "solutions/sum/generators.py": canaries.python(GENERATORS),
            "solutions/sum/reference.py": program("reference", ADD),
            "testcases/sum/sample/1.in": "1 2\n",
            "testcases/sum/sample/1.ans": "3\n",
            "languages.yaml": LANGUAGES,
            "tools/own": f"#!/bin/sh\n{shell('tool')}case $1 in\n{steps}esac\necho 3\n",
            "tools/pdftocairo": f"#!/bin/sh\n{shell('converter')}echo '<svg/>'\n",
            "wrong.own": "",
            "in": "5 5\n",
            "class/ann.py": program("submission", ADD),
            "class/bob.py": "print(3)\n",
            "kattis/problem.yaml": "type: scoring\nvalidation: custom interactive\n",
            "kattis/.timelimit": "2\n",
            "kattis/data/secret/1.in": "1 2\n",
            "kattis/data/secret/1.ans": "3\n",
            "kattis/data/secret/testdata.yaml": "grading: custom\n",
            "kattis/graders/grader.py": program("grader", "print('AC 1')\n"),
            "kattis/input_validators/script.ctd": "INT(0, 9) SPACE INT(0, 9) NEWLINE\n",
            "kattis/input_validators/v/build": f"#!/bin/sh\n{shell('build-script')}exit 0\n",
            "kattis/input_validators/v/run": f"#!/bin/sh\n{shell('run-script')}exit 42\n",
            "kattis/output_validators/i.py": program("interactor", "print(1, 2, flush=True)\nexit(42)\n"),
            "kattis/include/default/extra.py": program("included", ""),
            "kattis/submissions/accepted/a.py": program("solution", f"import extra\n{ADD}"),
            "polygon/problem.xml": POLYGON,
            "polygon/files/gen.py": program("polygon-generator", "print(1, 2)\n"),
            "polygon/files/check.py": program("polygon-checker", ""),
            "polygon/a.py": program("polygon-solution", ADD),
            "cms/task.yaml": "name: sum\ntime_limit: 2\nmemory_limit: 256\ninfile: ''\noutfile: ''\n",
            "cms/gen/GEN": "1\n",
            "cms/gen/generator.py": program("cms-generator", "print(1, 2)\n"),
            "cms/check/checker.py": program("cms-checker", "print(1)\n"),
            "cms/sol/solution.py": program("cms-solution", ADD),
        }
    )
    for tool in Path("tools").iterdir():
        tool.chmod(0o755)
    write({"zipped/problem.yaml": "name: Z\n", "zipped/generators.py": program("zipped", "")})
    shutil.make_archive("sum", "zip", "zipped")


@pytest.mark.parametrize("level", [*CONFINED, "none"])
def test_no_code_of_a_problem_touches_a_canary_unless_the_sandbox_is_off(level, tmp_path, monkeypatch):
    sandbox_at(level)
    canaries = Canaries(tmp_path / "private")
    (tmp_path / "workspace").mkdir()
    monkeypatch.chdir(tmp_path / "workspace")
    monkeypatch.setenv("PATH", f"{Path('tools').absolute()}:{os.environ['PATH']}")
    lay_out(canaries)
    canaries.watch()
    if level != "none":
        monkeypatch.setenv("JUDGE_ISOLATION", level)
    for command in COMMANDS:
        name, *words = command.split()
        flags = [] if name in ("list", "show") else ["-j", 1]
        flags += ["--no-sandbox"] if level == "none" and name != "list" else []
        outcome = judge(name, *words, *flags)
        assert outcome.code in (0, 1), (command, outcome.err)
    # Without a sandbox every one is touched, which shows that each kind of code has run.
    every = {f"{action}-{kind}" for action in ("read", "write") for kind in canaries.kinds}
    assert canaries.touched() == (every if level == "none" else set())
