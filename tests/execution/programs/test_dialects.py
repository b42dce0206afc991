"""What one version or make of a compiler accepts, another must not refuse."""

import re
import shutil

import pytest

from ojharness.execution.programs.families import java_names
from ojharness.execution.toolchains import find_toolchain
from tests.execution.harness import language
from tests.support import judge, write

pytestmark = pytest.mark.usefixtures("here")

LAX = {
    "pointer.cpp": "#include <iostream>\nchar s[9];\nint main() { std::cin >> s + 1; std::cout << s + 1; }\n",
    "concept.cpp": '#include <cstdio>\nint main() { int concept = 1; printf("%d", concept); }\n',
    "register.cpp": (
        '#include <cstdio>\nint main() { register long i = 1; int a[] = {i}; printf("%d", *a); }\n'
    ),
    "newer.cpp": "#include <cstdio>\n#include <utility>\nenum E { A = 1 };\n"
    'int main() { printf("%d", std::to_underlying(A)); }\n',
    "implicit.c": 'main() { printf("%d", one()); }\none() { return 1; }\n',
}


@pytest.mark.parametrize(("c", "cpp"), [("gcc", "g++"), ("clang", "clang++")])
def test_code_that_gcc_only_warns_of_compiles(c, cpp):
    if not shutil.which(cpp):
        pytest.skip(f"{cpp} is not installed")
    write({"problems/.keep": "", "languages.yaml": f"c: {{tool: {c}}}\ncpp: {{tool: {cpp}}}\n"})
    write({"t/1.in": "1\n", "t/1.ans": "1\n", **LAX})
    assert judge("run", "t", *LAX, "--json").verdicts == dict.fromkeys(LAX, "AC")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("class Inst { void main() {} }", (None, "Inst")),
        ("class A { static void main() {} } class B { static void main(String[] a) {} }", (None, "B")),
        ("public class Helper {} void main() {}", (None, None)),
    ],
)
def test_the_entry_points_of_java_25_are_found(text, names):
    assert java_names(text) == names


def test_an_instance_main_runs():
    version = find_toolchain(language("java")).version
    if int(re.search(r"\d+", version)[0]) < 25:
        pytest.skip(f"it needs Java 25, and this is {version}")
    write({"t/1.in": "\n", "t/1.ans": "1\n", "a.java": "class Inst { void main() { IO.println(1); } }\n"})
    assert judge("run", "t", "a.java").code == 0


def test_a_go_package_that_is_not_main_does_not_compile():
    language("go")
    write({"t/1.in": "\n", "t/1.ans": "1\n", "s.go": "package solution\nfunc main() {}\n"})
    result = judge("run", "t", "s.go", "--json").first
    assert (result["verdict"], "main package" in result["message"]) == ("CE", True)


def test_a_go_compile_error_holds_only_the_error():
    language("go")
    write({"t/1.in": "\n", "t/1.ans": "1\n", "bad.go": "package main\nfunc main() { x }\n"})
    assert (
        judge("run", "t", "bad.go", "--json")
        .first["message"]
        .startswith("# command-line-arguments\nbad.go:2")
    )
