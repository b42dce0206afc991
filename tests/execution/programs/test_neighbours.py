"""Imports are what Python's parser finds, and headers what the compiler includes."""

from pathlib import Path

import pytest

from ojharness.execution.programs.languages import load_languages
from ojharness.execution.programs.python_imports import python_references
from ojharness.execution.programs.sources import load_source
from tests.execution.harness import output_of
from tests.support import needs, needs_sandbox, write

pytestmark = pytest.mark.usefixtures("here")

PRINT_X = '#include <stdio.h>\nint main() { printf("%d", X); }\n'


def load(files, start="a.c", **options):
    needs_sandbox()
    needs("c")
    write(files)
    return load_source(Path(start), load_languages(), **options)


def names(source):
    return {blob.name for name, blob in source.files if name != source.main}


@pytest.mark.parametrize(
    ("text", "modules"),
    [
        ("import a.b as c, d", {"a", "a/b", "d"}),
        ("def f():\n    if 1: from a import (\n b,  # c\n d as e)", {"a", "a/b", "a/d"}),
        ("from . import a\nfrom ..b import *", {"a", "../b"}),
        ("print('#'); import a", {"a"}),
        ("'import a'\n# import b\nx = '''\nimport c\n'''", set()),
        ("try:\n    import a, \\\n b\nexcept ImportError:\n    pass", {"a", "b"}),
        ("from a import (\n b)\nprint('an important word')\nprint 'of another Python'", {"a", "a/b"}),
        ("import 模块", {"模块"}),
        ("import a\nprint 'of another Python'\nif 1:\n    from b import c", {"a", "b", "b/c"}),
        ("import a\nx = " + "-" * 100_000 + "1", {"a"}),
        ("import a\nx = [" + "1," * 400_000 + "]", {"a"}),
        ("import a\nx = '\\d' is 1", {"a"}),
    ],
    ids=lambda value: str(value)[:30] if isinstance(value, str) else "",
)
@pytest.mark.filterwarnings("error")
def test_pythons_imports(text, modules):
    found = set(python_references(text))
    assert found == {module + ending for module in modules for ending in (".py", "/__init__.py")}


def test_a_library_may_import_from_the_package_above_it():
    write({"a.py": "from p.q.x import v\nprint(v)", "p/q/x.py": "from ..y import v", "p/y.py": "v = 7"})
    assert output_of(load_source(Path("a.py"), load_languages())) == "7\n"


def test_a_header_that_a_macro_names_comes_along():
    files = {
        "a.c": '#define LIBRARY "my lib/x#$.h"\n#include LIBRARY\n' + PRINT_X,
        "my lib/x#$.h": '#include "y.h"\n#define X y()',
        "my lib/y.h": "int y(void);",
        "my lib/y.c": "int y(void) { return 7; }",
    }
    assert output_of(load(files)) == "7"


@pytest.mark.parametrize("around", ["/*\n{}\n*/", "#if 0\n{}\n#endif", "#ifndef ONLINE_JUDGE\n{}\n#endif"])
def test_a_header_that_is_left_out_brings_nothing(around):
    main = around.format('#include "debug.h"') + "\n#define X 7\n" + PRINT_X
    source = load({"a.c": main, "debug.h": "", "debug.c": "this would not compile"})
    assert (names(source), output_of(source)) == (set(), "7")


def test_a_unit_whose_include_is_commented_out_is_still_compiled():
    files = {"p/main.c": '// #include "y.c"\nint y(void);\n#define X y()\n' + PRINT_X}
    assert output_of(load(files | {"p/y.c": "int y(void) { return 7; }"}, "p")) == "7"


def test_a_macro_opens_no_more_than_a_written_name_would():
    main = '#define A "../x.h"\n#define B "1.ans"\n#define C "rival.c"\n#include A\n#include B\n#include C\n'
    files = {"mine/a.c": main, "x.h": "", "mine/1.ans": "42", "mine/rival.c": "int main() {}"}
    assert names(load(files, "mine/a.c")) == set()


def test_without_a_compiler_the_written_names_stand(monkeypatch):
    files = {"a.c": '#include "x.h"\n#include "z.c"\n', "x.h": "", "x.c": "", "z.c": ""}
    with_compiler = load(files)
    monkeypatch.setenv("PATH", "")
    assert load_source(Path("a.c"), load_languages()).units == with_compiler.units == ("submission.c", "x.c")
