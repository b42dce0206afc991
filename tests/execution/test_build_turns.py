"""Two who want one build at the same time compile it once."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from ojharness.execution import builds
from ojharness.execution.builds import CompileError, build
from tests.execution.harness import language, sandbox_at, source_of


def built_twice_at_once(monkeypatch, *sources):
    """What each got, and how often a compiler ran."""
    calls, compile_in_jail, sandbox = [], builds.compile_in_jail, sandbox_at()

    def slow(*given):
        calls.append(given)
        time.sleep(0.5)
        return compile_in_jail(*given)

    def attempt(source):
        try:
            return build(source, sandbox).folder
        except CompileError as error:
            return str(error)

    monkeypatch.setattr(builds, "compile_in_jail", slow)
    with ThreadPoolExecutor(2) as threads:
        return list(threads.map(attempt, sources)), len(calls)


@pytest.mark.parametrize("text", ["print(1)", "print(1"])
def test_the_second_gets_the_build_or_the_error_of_the_first(monkeypatch, text):
    source = source_of("python", f"# {os.urandom(8).hex()}\n{text}")
    (first, second), compilations = built_twice_at_once(monkeypatch, source, source)
    assert (first, compilations) == (second, 1)
    assert ("SyntaxError" in first) == (text == "print(1")


def test_an_error_never_names_anothers_file(monkeypatch):
    source = source_of("python", f"# {os.urandom(8).hex()}\nprint(1")
    errors, _ = built_twice_at_once(
        monkeypatch, replace(source, path="ann.py"), replace(source, path="bo.py")
    )
    assert ["ann.py" in error for error in errors] == [True, False]


def test_a_build_that_could_see_a_secret_is_not_served_where_that_is_hidden(tmp_path):
    (tmp_path / "problem").mkdir()
    (tmp_path / "problem/1.ans").write_text("42")
    source = source_of("c", f'int main(void) {{ return\n#include "{tmp_path}/problem/1.ans"\n; }}')
    source, sandbox = (
        replace(source, language=replace(language("c"), readable=(str(tmp_path),))),
        sandbox_at(),
    )
    if sandbox.level == "none":
        pytest.skip("nothing confines a compiler here")
    build(source, sandbox)
    with pytest.raises(CompileError, match=r"1\.ans"):
        build(source, replace(sandbox, secrets=(str(tmp_path / "problem"),)))
