"""A build is reused only while all that went into it stays the same."""

import os
from pathlib import Path

import pytest

from ojharness.execution import build_inputs
from tests.support import judge, needs, write

pytestmark = pytest.mark.usefixtures("here")

PRINTS = '#include <stdio.h>\n#include <{}>\nint main() {{ printf("%d\\n", N); }}\n'


def printed(*more):
    first = judge("run", "t", "s.c", "--resume", "--json", *more).first
    return first["failure"]["got"].strip(), first["tests"][0]["reused"]


@pytest.fixture(autouse=True)
def problem(here):
    needs("c")
    write({"t/1.in": "\n", "t/1.ans": "none\n", "problems/.keep": "", "s.c": PRINTS.format("top.h")})


@pytest.mark.parametrize("tool", ["gcc", "clang"])
def test_an_edit_to_a_library_counts_at_any_depth(here, tool):
    if not any(os.access(f"{folder}/{tool}", os.X_OK) for folder in os.get_exec_path()):
        pytest.skip(f"{tool} is not installed")
    write(
        {
            "languages.yaml": (
                f"c: {{tool: {tool}, flags: [-I{here}/first, '-I{here}/my lib'], readable: {here}/*i*}}\n"
            ),
            "first/.keep": "",
            "my lib/top.h": '#include "deep/er.h"\n',
            "my lib/deep/er.h": "#define N 1\n",
        }
    )
    assert [printed(), printed()] == [("1", False), ("1", True)]
    before = os.stat("my lib/deep/er.h")
    write({"my lib/deep/er.h": "#define N 2\n"})
    os.utime("my lib/deep/er.h", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert printed() == ("2", False)
    write({"first/top.h": "#define N 3\n"})  # It comes earlier on the path.
    assert printed() == ("3", False)


def test_a_header_that_no_setting_names_counts_too(here):
    write({"s.c": PRINTS.format(here / "far/away.h"), "far/away.h": "#define N 1\n"})
    assert printed("--no-sandbox") == ("1", False)
    write({"far/away.h": "#define N 2\n"})
    assert printed("--no-sandbox") == ("2", False)


def test_a_checkers_library_counts_for_kept_results(here):
    write(
        {
            "languages.yaml": f"c: {{flags: -I{here}/lib, readable: {here}/lib}}\n",
            "p.yaml": "checker: check.c\ntestcases: t\n",
            "check.c": "#include <verdict.h>\nint main() { return CODE; }\n",
            "s.py": "print('none')",
        }
    )
    for code in (0, 1):
        write({"lib/verdict.h": f"#define CODE {code}\n"})
        assert judge("run", "p.yaml", "s.py", "--resume").code == code


def test_a_file_that_changed_during_the_build_is_not_vouched_for():
    Path("late.h").touch()
    started = os.stat("late.h").st_ctime_ns - 1
    assert build_inputs.build_key("k", ["late.h"], started) != build_inputs.build_key("k", ["late.h"])


def test_the_listing_of_headers_is_not_among_the_messages():
    write({"s.c": "#include <stdio.h>\nint main() { return missing; }\n"})
    message = judge("run", "t", "s.c", "--json").first["message"]
    assert "missing" in message
    assert "stdio.h" not in message


def test_a_header_that_was_asked_for_in_vain_counts_once_it_is_there(here):
    asking = f'#if __has_include("{here}/far/new.h")\n#define N 2\n#else\n#define N 1\n#endif\n'
    write({"s.c": asking + PRINTS.format("stdlib.h")})
    assert printed("--no-sandbox") == ("1", False)
    write({"far/new.h": ""})
    assert printed("--no-sandbox") == ("2", False)


def test_an_inferred_time_limit_follows_an_edit_to_a_library(here):
    write(
        {
            "languages.yaml": f"c: {{flags: -I{here}/lib, readable: {here}/lib}}\n",
            "p/problem.yaml": "limits: {time_resolution: 0.2}\n",
            "p/data/secret/1.in": "",
            "p/data/secret/1.ans": "",
            "p/submissions/accepted/a.c": (
                "#include <time.h>\n#include <w.h>\nint main() { while (clock() < W); }"
            ),
        }
    )
    for work, limit in ((1, 0.2), (50_000, 0.4)):
        write({"lib/w.h": f"#define W {work}\n"})
        assert judge("run", "p", "p/submissions/accepted/a.c", "--json").json["time_limit_s"] == limit
