"""A program must not be able to tell the fork server from a new interpreter."""

import contextlib
import re
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from ojharness.execution.launchers.preloading import leading_imports
from ojharness.execution.open_runners import OpenRunners
from ojharness.execution.programs.assemble import assemble
from ojharness.execution.pythons import find_python, own_installation
from ojharness.execution.streams import Output
from ojharness.execution.supervisors.protocol import Stop
from ojharness.model import MIB, Limits
from tests.execution.harness import CONFINED, bare_python, language, ruling_on, running, sandbox_at, source_of

LIBRARIES = {
    "helper.py": "import sys\ncalls = []\nout = open(1, 'w', closefd=False)\n"
    "class Noisy:\n    def __del__(self): print('helper gone')\n",
    "heapq.py": "local = True",
    "bisect.py": "print('own bisect')",
    "struct.py": "local = True",
    "package/__init__.py": "",
    "package/inner.py": "from . import *\nvalue = 7",
}
DELETED = "class Noisy:\n    def __del__(self): print('gone')\n"

# Each program with what it prints and its exit code. None leaves that to the new interpreter.
PROGRAMS = {
    "input": ("print(input(), input())", "1 2 é\n", 0),
    "past the end": ("input(); input(); input()", "", 1),
    "prompt": ("input('> ')", "> ", 0),
    "open(0)": ("print(open(0).read().split())", "['1', '2', 'é']\n", 0),
    "os.read": ("import os; print(os.read(0, os.fstat(0).st_size))", "b'1 2\\n\\xc3\\xa9\\n'\n", 0),
    "buffer": ("import sys; sys.stdout.buffer.write(sys.stdin.buffer.readline())", "1 2\n", 0),
    "fileinput": ("import fileinput; print(len(list(fileinput.input([]))))", "2\n", 0),
    "mixed writes": ("import os; print('a'); os.write(1, b'b\\n')", "b\na\n", 0),
    "streams": (
        "import sys\nfor s in sys.stdin, sys.stdout, sys.stderr:\n"
        "    print(s.name, s.mode, s.encoding, s.errors, s.fileno(), s.isatty(), s.line_buffering)",
        None,
        0,
    ),
    "names": ("print(__name__, __file__, __doc__, __package__, __spec__, sorted(globals()))", None, 0),
    "docstring": ("'About.'\nprint(__doc__)", "About.\n", 0),
    "argv": ("import sys; print(sys.argv, sys.path, sys.flags, sys.getrecursionlimit() >= 1000)", None, 0),
    "main module": (
        "import pickle, __main__\nclass A: pass\nprint(type(pickle.loads(pickle.dumps(A()))) is __main__.A)",
        "True\n",
        0,
    ),
    "annotations": ("def f(x: int): pass\nprint(f.__annotations__)", "{'x': <class 'int'>}\n", 0),
    "hash order": ("print(hash('a'), {'a', 'b', 'c', 'd'})", None, 0),
    "seeded random": ("import random; random.seed(1); print(random.random())", "0.13436424411240122\n", 0),
    "exit()": ("print(1); raise SystemExit", "1\n", 0),
    "exit(3)": ("import sys; print(1); sys.exit(3)", "1\n", 3),
    "exit(256)": ("import sys; sys.exit(256)", "", 0),
    "exit(-1)": ("import sys; sys.exit(-1)", "", 255),
    "exit(2**70)": ("import sys; sys.exit(2**70)", "", 255),
    "exit(True)": ("import sys; sys.exit(True)", "", 1),
    "exit(text)": ("import sys; sys.exit('why')", "", 1),
    "exit(text) without stderr": ("import sys; sys.stderr.close(); print(1); sys.exit('why')", "1\n", 1),
    "exit(0.0)": ("import sys; sys.exit(0.0)", "", 1),
    "os._exit": ("import os; print('lost'); os._exit(4)", "", 4),
    "abort": ("import os; print('lost'); os.abort()", "", -6),
    "exception": ("print(1); 1 / 0", "1\n", 1),
    "interrupt": ("print(1); raise KeyboardInterrupt", "1\n", -2),
    "SIGTERM": ("import signal; signal.raise_signal(15)", "", -15),
    "alarm": ("import signal, time; signal.setitimer(0, 0.01); time.sleep(5)", "", -14),
    "excepthook": ("import sys; sys.excepthook = lambda *e: print(e[0].__name__); [][0]", "IndexError\n", 1),
    "excepthook exits": ("import sys; sys.excepthook = lambda *e: sys.exit(0); print(1); [][0]", "1\n", 0),
    "excepthook fails": ("import sys; sys.excepthook = lambda: 0; print(1); [][0]", "1\n", 1),
    "atexit": ("import atexit; atexit.register(print, 1); atexit.register(print, 2)", "2\n1\n", 0),
    "atexit after an error": ("import atexit; atexit.register(print, 1); 1 / 0", "1\n", 1),
    "atexit that fails": ("import atexit; atexit.register(print, 1); atexit.register(int, 'x')", "1\n", 0),
    "thread": ("import threading; threading.Timer(0.02, print, [2]).start(); print(1)", "1\n2\n", 0),
    "daemon": (
        "import threading as t, time; t.Thread(target=time.sleep, args=[99], daemon=True).start()",
        "",
        0,
    ),
    "failing thread": ("import threading; threading.Thread(target=int, args='x').start()", "", 0),
    "main thread": ("import threading as t; print(t.current_thread() is t.main_thread())", "True\n", 0),
    "executor": ("import concurrent.futures as f; f.ThreadPoolExecutor().submit(print, 1)", "1\n", 0),
    "unflushed file": ("out = open(1, 'w'); out.write('x')", "x", 0),
    "unflushed file in a cycle": ("out = open(1, 'w')\ndef f(): out.write('x')\nf()", None, 0),
    "unflushed file of a library": ("import helper; helper.out.write('x')", "x", 0),
    "replaced stdout": ("import sys; sys.stdout = open(1, 'w', closefd=False); print(1)", "1\n", 0),
    "rewrapped stdout": (
        "import io, sys; sys.stdout = io.TextIOWrapper(sys.stdout.buffer); print(1)",
        "1\n",
        0,
    ),
    "diverted stdout": ("import io, sys; print(1); sys.stdout = io.StringIO(); print(2)", "1\n", 0),
    "closed stdout": ("import sys; print(1); sys.stdout.close()", "1\n", 0),
    "closed descriptor": ("import os; print(1); os.close(1)", "", 120),
    "fast IO class": (
        "import io, os, sys\nclass Out(io.IOBase):\n    held = ''\n    def write(self, s): self.held += s\n"
        "    def flush(self): os.write(1, self.held.encode()); self.held = ''\nsys.stdout = Out()\nprint(1)",
        "1\n",
        0,
    ),
    "__del__": (DELETED + "x = Noisy()", "gone\n", 0),
    "__del__ after an error": (DELETED + "def f(x): 1 / 0\nf(Noisy())", "gone\n", 1),
    "__del__ after exit": (DELETED + "import sys; x = Noisy(); sys.exit(2)", "gone\n", 2),
    "__del__ with a handler": (
        DELETED + "import signal; signal.signal(10, lambda *_: 0); x = Noisy()",
        None,
        0,
    ),
    "__del__ with an import of main": (DELETED + "import __main__; x = Noisy()", "gone\n", 0),
    "__del__ in a library": ("import helper; helper.kept = helper.Noisy()", "helper gone\n", 0),
    "generator's finally": ("def g():\n    try: yield\n    finally: print(1)\nx = g(); next(x)", "1\n", 0),
    "recursion depth": (
        "def f(n):\n    try: return f(n + 1)\n    except RecursionError: return n\nprint(f(0))",
        None,
        0,
    ),
    "recursion limit": ("import sys; print(sys.getrecursionlimit())", "1000\n", 0),
    "recursion depth under a set limit": (
        "import sys; sys.setrecursionlimit(50)\n"
        "def f(n):\n    try: return f(n + 1)\n    except RecursionError: return n\nprint(f(0))",
        None,
        0,
    ),
    "recursion depth of a thread": (
        "import threading\ndef f(n):\n    try: return f(n + 1)\n    except RecursionError: return n\n"
        "threading.Thread(target=lambda: print(f(0))).start()",
        None,
        0,
    ),
    "a keyword for the recursion limit": ("import sys; sys.setrecursionlimit(limit=5000)", "", 1),
    "unflushed file without a collector": (
        "import gc; gc.disable()\nout = open(1, 'w')\ndef f(): out.write('x')\nf()",
        None,
        0,
    ),
    "unflushed file beside a daemon": (
        "import threading as t, time\nout = open(1, 'w')\ndef f(): time.sleep(99)\n"
        "t.Thread(target=f, daemon=True).start(); out.write('x')",
        None,
        0,
    ),
    "stderr without flush": ("import sys\nclass W: write = len\nsys.stderr = W(); print(1)", "1\n", 120),
    "detached stderr": ("import sys; sys.stderr.detach(); print(1)", "1\n", 120),
    "C stack": (
        "import functools, sys; sys.setrecursionlimit(10**6)\n"
        "f = functools.cache(lambda n: n and f(n - 1) + 1); print(f(60000))",
        None,
        None,
    ),
    "C stack of a thread": (
        "import functools, sys, threading; sys.setrecursionlimit(10**6)\n"
        "f = functools.cache(lambda n: n and f(n - 1) + 1)\n"
        "threading.Thread(target=lambda: print(f(60000))).start()",
        None,
        0,
    ),
    "library state": ("import helper; helper.calls.append(1); print(helper.calls)", "[1]\n", 0),
    "package": ("from package.inner import value; print(value)", "7\n", 0),
    "shadowed modules": ("import heapq, struct; print(heapq.local, struct.local)", "True True\n", 0),
    "a module that a library imports is shadowed": ("import random, bisect", "own bisect\n", 1),
    "a name like a module's": ("import collections; typing = 1; collections.abc", None, None),
    "loaded modules": ("import sys; print(sorted(sys.modules))", None, 0),
    "a module that the server has": ("import ctypes, select; print(ctypes.c_int(7).value)", "7\n", 0),
    "command line": ("import sys; print(sys.orig_argv[1:], type(__loader__).__name__)", None, 0),
    "the server's modules": ("import forkserver", "", 1),
    "given file": ("print(open('given').read()); open('given', 'a').write('!')", "text\n", 0),
    "warnings": ("x = 1\n" + "x is 1\n" * 1500 + "print(x)", "1\n", 0),
    "MemoryError": ("x = bytearray(1 << 46)", "", 1),
    "too much memory": ("import time; x = b'1' * (1 << 29); time.sleep(9)", "", -9),
}


def observe(source, warm):
    with running(source, limits=Limits(10, 128 * MIB), warm=warm) as runner:
        assert runner.warm == warm
        seen = set()
        for _ in range(2 if warm else 1):
            facts, output = runner.run("1 2\né\n".encode(), ["a b", "-c"], [("given", Output(b"text"))])
            seen.add((output.read().decode(), facts.exit_code, ruling_on(runner, facts)[0]))
    assert len(seen) == 1
    return seen.pop()


def with_libraries(text, python):
    files = {"main.py": text} | {
        path: code for path, code in LIBRARIES.items() if path.split("/")[0].removesuffix(".py") in text
    }
    return assemble("program", python, {path: code.encode() for path, code in files.items()}, "main.py")


@pytest.mark.parametrize("name", PROGRAMS)
def test_warm_and_cold_agree(name):
    text, printed, exit_code = PROGRAMS[name]
    source = with_libraries(text, replace(bare_python("").language, compile=()))
    cold = observe(source, warm=False)
    assert printed in (None, cold[0])
    assert exit_code in (None, cold[1])
    assert observe(source, warm=True) == cold


# A search may import a module too early. A fork whose pass is a verdict may not.
LEFT_TO_COLD_RUNS = "unflushed|stdout|stderr|fast IO|daemon|finally|fileinput|C stack"
LOOK = "import sys; print(sorted(sys.modules))\n"
ABOUT_IMPORTS = {
    "leading imports": "import re, json\nfrom collections import (deque,\n    Counter)\n" + LOOK,
    "a later import": LOOK + "import re",
    "a later import on the same line": "import sys; seen = 're' in sys.modules; import re; print(seen)",
    "a submodule that a later import loads": "import collections\ncollections.abc\nimport typing",
    "an import in a string": '"""\nimport re\n"""\n' + LOOK,
    "an import after a library": "import package\nimport re\n" + LOOK,
    "an import that is not reached": "import sys\nif not print(sorted(sys.modules)): exit()\nimport re",
    "generators that are left over": "a = (x for x in 'ab'); next(a)\ndef g(): yield\nb = g(); next(b)",
    "a contestant's opening": "import sys\ninput = sys.stdin.readline\nM = 10**9 + 7\nimport heapq\n" + LOOK,
}


@pytest.fixture(scope="module", params=["c", "python"])
def runners(request):
    with contextlib.closing(OpenRunners(None, (), sandbox_at(None, request.param))) as opened:
        yield opened


def test_a_pristine_fork_ends_as_a_new_interpreter_does(runners):
    """Or it leaves the verdict to one. One jail serves them all."""
    texts = {name: text for name, (text, _, _) in PROGRAMS.items()} | ABOUT_IMPORTS
    texts.pop("too much memory")  # A fork is stopped sooner.
    differing, undecided, jails = [], [], set()
    for name, text in texts.items():
        source = with_libraries(text, language("python"))
        if not (runner := runners.for_verdicts(source, Limits(30), may_fork=True)):
            assert "__del__" in str([file.read() for _, file in source.files]) or "ctypes" in text
            continue
        request = "1 2\né\n".encode(), ["a b", "-c"], [("given", Output(b"text"))]
        cold, printed = runner.run(*request)
        with runner.forking():
            fork, forks_printed = runner.run(*request)
        jails.add(runner.jail.pid)
        if fork.exit_code == 125 or fork.stop != Stop.EXITED:
            undecided.append(name)
        elif (fork.exit_code, forks_printed.read()) != (cold.exit_code, printed.read()):
            differing.append(name)
    assert (differing, len(jails)) == ([], 1)
    assert [name for name in undecided if not re.search(LEFT_TO_COLD_RUNS, name)] == []


@pytest.mark.parametrize(
    ("text", "modules"),
    [
        ("import re, os, json as j\nfrom heapq import *\nx = re.compile('')\nimport math\n", "re json heapq"),
        ("#!/bin/python\r\n'''About.'''\n\nimport math  # why\nimport bisect;import re\n", "math bisect re"),
        ("import sys\nsys.setrecursionlimit(10 ** 6)\nINF = float('inf')\nimport numpy as np\n", "numpy"),
        ("from sys import stdin\ninput = lambda: stdin.readline().rstrip()\nimport re\n", "re"),
        ("import sys\nsys.setrecursionlimit(30)\nimport numpy\n", ""),
        ("import mine\nimport re\n", ""),
        ("from . import re\nimport math\n", ""),
        ("if 0:\n    import re\n", ""),
        ("x = 1" + " " * 100_000 + "y\nimport re\n", ""),
    ],
    ids=range(9),
)
def test_only_leading_imports_are_loaded_for_a_verdict(text, modules):
    assert leading_imports(text.encode()) == modules.split()


def test_a_fork_holds_nothing_that_another_run_was_given_or_printed(runners):
    """It reads all of its own memory that can be written."""
    secret = "pass" + "word-of-another"
    teller = f"import sys; s = {secret!r}; print(s, input()); print(s, file=sys.stderr)"
    seeker = """
import os
c = __import__("cty" + "pes")  # Or it would run cold.
half = b"word-of-another"
given = input()
if given == "tell":
    os.write(1, b"pass" + half), os.write(2, b"pass" + half), os._exit(0)
core, found = c.CDLL(None), 0
core.memmem.restype = c.c_void_p
core.memmem.argtypes = [c.c_void_p, c.c_size_t, c.c_char_p, c.c_size_t]
for line in open("/proc/self/maps"):
    start, end = (int(word, 16) for word in line.split()[0].split("-"))
    while line.split()[1].startswith("rw") and (at := core.memmem(start, end - start, half, len(half))):
        found, start = found + (c.string_at(at - 4, 4) == b"pass"), at + 1
print(found)
"""
    with contextlib.closing(OpenRunners("none", (), replace(runners.sandbox, level="none"))) as free:
        for text, data in ((teller, secret), (seeker, "tell"), (seeker, "seek"), (seeker, f"seek {secret}")):
            runner = free.for_verdicts(source_of("python", text), Limits(30), may_fork=True)
            with runner.forking():
                facts, output = runner.run(data.encode())
            assert facts.succeeded, facts
            if data.startswith("seek"):  # The last shows that it would find one.
                assert (int(output.read()) > 0) == (secret in data)


def test_the_names_that_site_adds_are_there():
    source = source_of("python", "import sys; print(sys.path, sys.flags); quit(3)")
    assert observe(source, warm=True) == observe(source, warm=False)


def test_random_is_seeded_afresh_in_each_run():
    with running(bare_python("import random; print(random.random())"), warm=True) as runner:
        assert len({runner.run(b"")[1].read() for _ in range(5)}) == 5


def test_numpys_random_is_seeded_afresh_in_each_run():
    numpy = pytest.importorskip("numpy")
    source = source_of("python", "import numpy as np; print(np.random.random())")
    packages = (str(Path(numpy.__file__).parents[1]),)
    python = replace(source.language, python=replace(own_installation(), packages=packages))
    with running(replace(source, language=python), warm=True) as runner:
        assert len({float(runner.run(b"")[1].read()) for _ in range(3)}) == 3


@pytest.mark.parametrize("warm", [False, True])
@pytest.mark.parametrize("level", CONFINED)
def test_python_3_14_may_use_its_whole_stack(level, warm):
    if not shutil.which("python3.14"):
        pytest.skip("python3.14 is not on PATH")
    source = source_of("python", PROGRAMS["C stack"][0])
    python = replace(source.language, python=find_python("python3.14"))
    with running(replace(source, language=python), sandbox_at(level), warm=warm) as runner:
        assert runner.run(b"")[1].read() == b"60000\n"


def test_a_traceback_shows_only_the_programs_frames():
    errors = []
    for warm in (False, True):
        with running(bare_python("def f(): 1 / 0\nf()"), warm=warm) as runner:
            errors.append(runner.run(b"")[0].stderr)
    assert b"ZeroDivisionError" in errors[0]
    assert errors[0] == errors[1]


def test_a_language_without_a_fork_server_runs_cold():
    source = replace(bare_python("print(1)"), language=replace(language("python"), fork_server=False))
    with running(source, warm=True) as runner:
        assert not runner.warm
        assert runner.run(b"")[1].read() == b"1\n"
