"""From files as people save them to programs that compile."""

import os

import pytest

from ojharness.base.blobs import Blob
from ojharness.errors import UsageError
from ojharness.execution.builds import CompileError, build
from ojharness.execution.programs import source_files
from ojharness.execution.programs.families import java_names
from ojharness.execution.programs.languages import load_languages
from ojharness.execution.programs.sources import load_source, with_included
from tests.execution.harness import language, output_of, sandbox_at

MAIN = "public static void main(String[] args) {}"


@pytest.fixture
def load(tmp_path):
    """Writes files, and loads the first as a program."""

    def write_and_load(files, lang=None, start=None, **options):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        path = tmp_path / (start or next(iter(files)))
        return load_source(path, load_languages(), language(lang) if lang else None, **options)

    return write_and_load


def contents(source):
    return {name: blob.read() for name, blob in source.files}


@pytest.mark.parametrize(
    ("text", "public", "start"),
    [
        (f"public class Foo {{ {MAIN} }}", "Foo", "Foo"),
        (f"class A {{}} class B {{ {MAIN} }}", None, "B"),
        (f"class A {{ {MAIN} }} class Main {{ {MAIN} }}", None, "Main"),
        (f"public final class A {{}} class B {{ {MAIN} }}", "A", "B"),
        (f"final public class A {{ {MAIN} }}", "A", "A"),
        (f"public @Deprecated class A {{ {MAIN} }}", "A", "A"),
        (f"package a.b; public class C {{ {MAIN} }}", "C", "a.b.C"),
        (f"class A {{ public static class B {{ {MAIN} }} }}", None, "A$B"),
        (
            f'// public class No\n/* package no; */ class A {{ String s = "public class No {{"; {MAIN} }}',
            None,
            "A",
        ),
        (f"class A {{ char c = '{{', q = '\"'; Object o = A.class; }} class B {{ {MAIN} }}", None, "B"),
        (f'class A {{ String s = """\n }} class No {{ """; {MAIN} }}', None, "A"),
        ("class A { static public void main(final String... a) {} }", None, "A"),
        ("class A { public static void main (String a[]) {} }", None, "A"),
        (f"public record P(int x) {{ {MAIN} }}", "P", "P"),
        (f"public enum E {{ X; {MAIN} }}", "E", "E"),
        (f"public class 解答 {{ {MAIN} }}", "解答", "解答"),
        ("class Empty {}", None, None),
        ('class A { public static void main(@SuppressWarnings("x") String[] a) {} }', None, "A"),
        ("class A { static void main(final @p.B(c = @D({1, (2)})) String @E [] a) {} }", None, "A"),
        (f'public @SuppressWarnings({{"a", "b"}}) final class A {{ {MAIN} }}', "A", "A"),
        (f"@interface N {{ int[] v() default {{}}; }} @N(v = {{1}}) class B {{ {MAIN} }}", None, "B"),
        (f"public non-sealed class A implements I {{ {MAIN} }}", "A", "A"),
    ],
)
def test_javas_classes_are_read_from_the_source(text, public, start):
    assert java_names(text) == (public, start)


def test_of_several_java_classes_the_files_namesake_starts(load):
    assert load({"Sum.java": f"class Check {{ {MAIN} }} class Sum {{ {MAIN} }}"}).entry == "Sum"


def test_a_static_kotlin_main_may_have_other_annotations(load):
    text = 'object Sum {\n@JvmStatic fun f() {}\n@JvmStatic @Suppress("x") fun main(a: Array<String>) {}\n}'
    assert load({"a.kt": text}).entry == "Sum"


def test_java_runs_whatever_its_file_package_and_encoding(load):
    text = """package my.work; // 答案
public class 解答 { public static void main(String[] a) { System.out.print(Util.word() + "好"); } }"""
    library = 'package my.work; class Util { static String word() { return "你"; } }'
    assert output_of(load({"sol 1.java": text.encode("gbk"), "Util.java": library}, "java")) == "你好"


@pytest.mark.parametrize("extension", ["py", "cpp", "java", "rs", "js", "go"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_source_is_the_same_however_it_was_saved(load, extension, encoding, newline):
    text = "first line\nsecond é 好\n"
    saved = load({f"a.{extension}": text.replace("\n", newline).encode(encoding)})
    assert list(contents(saved).values()) == [text.encode()]


@pytest.mark.parametrize(
    ("data", "printed"),
    [
        ("print('你好') # 注释".encode("gbk"), "你好"),
        ("# coding: gbk\nprint('你好')".encode("gbk"), "你好"),
        ("# coding: utf-8\nprint('你好')".encode("gbk"), "你好"),
        ("# coding: gbk\nprint('你好')".encode("utf-16"), "你好"),
        ("# coding: gbk\nprint('你好')".encode("utf-8-sig"), "你好"),
        ("print('café')".encode("latin-1"), "café"),
    ],
)
def test_python_in_a_legacy_encoding_runs(load, data, printed):
    assert output_of(load({"a.py": data})) == f"{printed}\n"


def test_c_keeps_the_bytes_of_its_literals(load):
    text = '#include <stdio.h>\r\n// 注释\r\nint main() { printf("%d", (int)sizeof "好"); }'
    assert output_of(load({"a.c": text.encode("gbk")}, "c")) == "3"


@pytest.mark.parametrize(
    ("name", "lang", "text"),
    [
        ("random.py", "python", "import random; print(random.randrange(1, 2))"),
        ("-o x.c", "c", '#include <stdio.h>\nint main() { puts("1"); }'),
        ("a_test.go", "go", 'package main\nimport "os"\nfunc main() { os.Stdout.WriteString("1\\n") }'),
        ("答案 1.0.rs", "rust", 'fn main() { println!("1") }'),
        ("module.js", "javascript", 'import fs from "fs";\nconsole.log(await 1);'),
        ("code.txt", "python", "print(1)"),
    ],
)
def test_a_files_name_does_not_matter(load, name, lang, text):
    assert output_of(load({name: text}, lang)) == "1\n"


@pytest.mark.parametrize(
    ("lang", "files"),
    [
        (
            "cpp",
            {
                "a.cpp": '#include <cstdio>\n#include "lib/x.h"\n#include "z.cpp"\n'
                'int main() { printf("%d\\n", x() + z); }',
                "lib/x.h": '#include "y.h"\nint x();',
                "lib/y.h": "#define Y 3",
                "lib/x.cpp": '#include "x.h"\nint x() { return Y; }',
                "z.cpp": "int z = 4;",
            },
        ),
        (
            "python",
            {"a.py": "from lib.x import v\nprint(v)", "lib/x.py": "from .y import v", "lib/y.py": "v = 7"},
        ),
        ("python", {"a.py": "from x import *\nprint(v)", "x.py": "v = 7"}),
        ("python", {"a.py": "import sys; import x\nprint(x.v)", "x.py": "v = 7"}),
        ("python", {"a.py": "from p import (\n  x,\n  y,\n)\nprint(y.v)", "p/x.py": "", "p/y.py": "v = 7"}),
        ("rust", {"a.rs": 'mod x; fn main() { println!("{}", x::V) }', "x.rs": "pub const V: i32 = 7;"}),
        ("javascript", {"a.js": "console.log(require('./x').v)", "x.js": "exports.v = 7"}),
    ],
)
def test_local_libraries_come_along(load, lang, files):
    assert output_of(load(files, lang)) == "7\n"


@pytest.mark.parametrize(
    "files",
    [
        {"a.cpp": '#include "rival.cpp"', "rival.cpp": "int main() {}"},
        {"a.cpp": '#include "rival.h"', "rival.cpp": "int main() {}"},
        {"a.cpp": '#include "1.ans"', "1.ans": "42"},
        {"mine/a.cpp": '#include "../x.h"', "x.h": "42"},
        {"a.cpp": '#include "/usr/include/stdio.h"'},
        {"a.py": "import rival", "rival.py": "print(input())"},
        {"a.py": "import rival", "rival.py": "print(open(0).read())"},
        {"a.py": "import rival", "rival.py": "print(open( 0 ).read())"},
        {"A.java": "class A { Rival r; }", "Rival.java": f"class Rival {{ {MAIN} }}"},
        {"a.rs": "mod rival;", "rival.rs": "fn main() {}"},
        {"a.js": "require('./rival')", "rival.js": "require('fs').readFileSync(0)"},
        {"a.js": "require('./answers.json')", "answers.json": "[42]"},
    ],
)
def test_other_programs_data_and_files_above_stay_behind(load, files):
    assert len(load(files).files) == 1


def test_a_link_does_not_lead_out_of_the_folder(load, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/x.h").symlink_to("../1.ans")
    assert len(load({"mine/a.c": '#include "x.h"', "1.ans": "42"}).files) == 1


@pytest.mark.parametrize("reference", ["x" * 300 + ".h", "a.c/x.h", "loop.h", "self.h"])
def test_odd_includes_are_left_to_the_compiler(load, reference, tmp_path):
    (tmp_path / "loop.h").symlink_to("loop.h")
    source = load({"a.c": f'#include "{reference}"', "self.h": '#include "self.h"'})
    assert len(source.files) == 1 + (reference == "self.h")


def test_a_problems_own_program_reaches_further(load, tmp_path):
    files = {
        "p/check.c": '#include <stdio.h>\n#include "../x.h"\n#include "y.h"\n'
        'int main() { printf("%d", X + Y); }',
        "x.h": "#define X 3",
        "shared/y.h": "#define Y 4",
    }
    assert output_of(load(files, "c", trusted=True, search=[tmp_path / "shared"])) == "7"


@pytest.mark.parametrize(
    ("sibling", "is_linked"),
    [("int main() {}", False), ("#ifdef TEST\nint main() {}\n#endif", True), ("int pick() {}", True)],
)
def test_a_headers_namesake_is_linked_in_unless_it_is_a_program(load, sibling, is_linked):
    files = {"small.c": '#include "random.h"\nint main() {}', "random.h": "", "random.c": sibling}
    assert ("random.c" in load(files, "c", trusted=True).units) == is_linked


def test_a_folder_is_one_program(load):
    files = {"p/main.py": "import util", "p/util.py": "print(input())", "p/.git/x.py": "(", "p/notes.txt": ""}
    source = load(files, start="p")
    assert sorted(contents(source)) == ["main.py", "notes.txt", "util.py"]
    assert output_of(source, b"7") == "7\n"


def test_a_folder_may_bring_its_own_build_and_run_scripts(load):
    files = {"p/build": "#!/bin/sh\necho 7 > made", "p/run": '#!/bin/sh\ncat "$(dirname "$0")/made"'}
    assert output_of(load(files, start="p")) == "7\n"


def test_an_included_driver_takes_over(load):
    driver = Blob.of(b"import solution\nprint(solution.f(input()))")
    source = with_included(load({"solution.py": "f = len"}), (("main.py", driver),))
    assert output_of(source, b"abc") == "3\n"


def test_the_old_dialect_compiles_what_old_judges_did(load):
    text = """
#ifdef ONLINE_JUDGE
main() { char line[9]; gets(line); int constexpr = strlen(line); printf("%d %ld", constexpr, __cplusplus); }
#endif"""
    assert output_of(load({"a.cpp": text}, "cpp98"), b"abc\n") == "3 199711"
    with pytest.raises(CompileError, match="gets"):
        build(load({"a.cpp": text}, "cpp"), sandbox_at())


def test_code_that_cpp20_broke_is_compiled_as_cpp17(load):
    text = "#include <iostream>\nchar s[9];\nint main() { std::cin >> s + 1; std::cout << s + 1; }"
    assert output_of(load({"a.cpp": text}, "cpp"), b"abc") == "abc"


@pytest.mark.parametrize(
    ("files", "start", "message"),
    [
        ({"a.pas": ""}, None, "a.pas: Pascal is not among our languages"),
        ({"a.py": "#!/usr/bin/python2\nprint 1"}, None, "Python 2 is not among"),
        ({"a.docx": ""}, None, "not a source file in a language we know"),
        ({"a.py": ""}, "b.py", "b.py: cannot read it: No such file"),
        ({"p/notes.txt": ""}, "p", "no source files in it"),
        ({"a.py": "#" * 2000}, None, "a source file may be at most"),
        ({"a.py": ""}, "x" * 300 + ".py", "cannot read it: File name too long"),
    ],
)
def test_what_cannot_be_loaded_says_why(load, files, start, message, monkeypatch):
    monkeypatch.setattr(source_files, "MAX_SOURCE_BYTES", 1000)
    with pytest.raises(UsageError, match=message):
        load(files, start=start)


def test_a_pipe_is_refused_rather_than_waited_for(tmp_path):
    os.mkfifo(tmp_path / "a.py")
    with pytest.raises(UsageError, match="not a regular file"):
        load_source(tmp_path / "a.py", load_languages())


def test_an_absurd_class_name_is_a_compile_error(load):
    with pytest.raises(CompileError):
        build(load({"a.java": f"public class {'A' * 300} {{ {MAIN} }}"}, "java"), sandbox_at())
