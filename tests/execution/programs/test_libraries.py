"""Which sources of a folder are a library's modules, and which are programs."""

import pytest

from ojharness.execution.programs.languages import load_languages
from ojharness.execution.programs.libraries import is_module

ADD = "def add(a, b):\n    return a + b\n"
GUARD = "if __name__ == '__main__':\n    "

MODULES = [
    ("a.py", ADD + "TABLE = [add(n, 1) for n in range(9)]"),
    ("a.py", "import sys\nwrite = sys.stdout.write\nWORDS = sys.stdin.read().split()"),
    ("a.py", "def ask():\n    print('?')\n    return input()"),
    ("a.py", ADD + GUARD + "print(add(1, 2))"),
    ("a.h", "int f();\n#ifdef TEST\nint main() {}\n#endif"),
    ("a.cpp", "int f() { return 1; }  // See main()."),
    ("A.java", "public class A { static int f() { return 1; } }"),
    ("A.class", "\0\1f\0\3()I"),
    ("a.js", "exports.read = () => require('fs').readFileSync(0)"),
    ("a.rb", "LIMIT = 5\ndef read\n  gets.to_i\nend"),
]
PROGRAMS = [
    ("a.py", "print(7, 8)"),
    ("a.py", "for n in range(3):\n    open(f'{n}.in', 'w').write('7 8')"),
    ("a.py", "def go():\n    print(7, 8)\ngo()"),
    ("a.py", ADD + GUARD + "print(add(*map(int, input().split())))"),
    ("a.py", "def main():\n    print(7, 8)\n" + GUARD + "main()"),
    ("a.py", GUARD + "print(7, 8)"),
    ("a.py", "print 7, 8"),
    ("a.h", "int main() {}"),
    ("a.cpp", "int main() {}"),
    ("A.java", "class A { public static void main(String[] a) {} }"),
    ("A.class", "\0\4main\1\0\26([Ljava/lang/String;)V"),
    ("a.js", "console.log(7, 8)"),
    ("a.rb", "puts '7 8'"),
]


@pytest.mark.parametrize(("name", "text"), MODULES + PROGRAMS)
def test_a_module_is_told_from_a_program(name, text, tmp_path):
    (path := tmp_path / name).write_text(text)
    assert is_module(path, load_languages().of_file(path)) == ((name, text) in MODULES)
