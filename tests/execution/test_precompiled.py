"""A precompiled file may make a compilation quicker, and must change nothing else."""

import contextlib
import os
import signal
from pathlib import Path

import pytest
from msgspec.structs import replace

from ojharness.base.cache import cache_root
from ojharness.errors import UsageError
from ojharness.execution import builds
from ojharness.execution.builds import CompileError, build, prepared
from ojharness.execution.precompiled import SETTING, background, most_precompiled_bytes, store
from ojharness.execution.precompiled.kinds import leading_headers, precompilation_for
from tests.execution.harness import eventually, language, needs_proc, output_of, sandbox_at, source_of
from tests.support import finish, start, wait_until, write

# <utility> stands for any heavy header, and is quick to precompile.
SHOWS_ASSERTS = """#include <utility>
#include <cassert>
#include <cstdio>
int main() { int n = 0; assert(++n); printf("%d", std::make_pair(n, 0).first); }
"""


@pytest.fixture(autouse=True)
def own_store(monkeypatch, tmp_path):
    monkeypatch.setenv(SETTING, "200")
    monkeypatch.setattr(store, "_KIND", f"head-starts-{tmp_path.name}-{os.getpid()}")


@pytest.fixture
def commands(monkeypatch):
    """For each compilation, whether it was given a precompiled file."""
    seen, compile_in_jail = [], builds.compile_in_jail

    def spy(draft, *rest):
        seen.append("head-starts" in " ".join(draft.source.language.compile))
        return compile_in_jail(draft, *rest)

    monkeypatch.setattr(builds, "compile_in_jail", spy)
    return seen


def fresh(name, text):
    return source_of(name, f"{text}\n// {os.urandom(8).hex()}\n")


def order_of(source):
    sandbox = sandbox_at()
    source, toolchain, _ = prepared(source, unconfined=sandbox.level == "none")
    start = precompilation_for(source, toolchain)
    return start, store.key_of(start, toolchain, unconfined=sandbox.level == "none"), toolchain, sandbox


def made_for(source):
    start, key, *rest = order_of(source)
    background.make(start, key, *rest)
    return store.find(start, key)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("#include <bits/stdc++.h>\n#include <x>\n", "bits/stdc++.h"),
        ('\ufeff/* by\r\n me */\r\n// é\r\n # include"bits/stdc++.h" // all\r\n', "bits/stdc++.h"),
        ("#include<map>\n\n#include <set>\nint x;\n#include <list>\n", "map set"),
        ("#include <map>\n#define int long\n#include <set>\n", "map"),
        ("#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>\n", ""),
        ('#pragma GCC optimize("O3")\n#include <bits/stdc++.h>\n', ""),
        ("#if 0\n#include <map>\n#endif\n", ""),
        ("// hidden \\\n#include <map>\n", ""),
        ("// a\r#define X\n#include <map>\n", ""),
        ("/* a */ int x; /* b */\n#include <map>\n", ""),
        ("/*\n#include <map>\n", ""),
        ("#include </etc/passwd>\n", ""),
        ("#include <../x>\n", ""),
    ],
)
def test_only_headers_that_nothing_comes_before_are_precompiled(text, names):
    assert leading_headers(text.encode()) == names.split()


def test_a_precompiled_header_is_used_and_a_macro_before_it_still_counts(commands):
    made_for(source_of("cpp", SHOWS_ASSERTS))
    assert output_of(fresh("cpp", SHOWS_ASSERTS)) == "1"
    assert output_of(fresh("cpp", "#define NDEBUG\n" + SHOWS_ASSERTS)) == "0"
    assert output_of(fresh("cpp17", SHOWS_ASSERTS)) == "1"
    assert commands == [True, False, False]


def test_a_compile_error_has_the_words_of_the_plain_command(monkeypatch):
    source = source_of("cpp", SHOWS_ASSERTS + "std::pair<void, int> bad;")
    made_for(source)
    errors = set()
    for mib in ("200", "0"):
        monkeypatch.setenv(SETTING, mib)
        with pytest.raises(CompileError) as error:
            build(source, sandbox_at())
        errors.add(str(error.value))
    assert len(errors) == 1


def test_a_damaged_header_is_not_used(commands):
    product = Path(made_for(source_of("cpp", SHOWS_ASSERTS)).folder, "start.h.gch")
    product.write_bytes(bytes(product.stat().st_size))
    assert output_of(fresh("cpp", SHOWS_ASSERTS)) == "1"
    assert commands == [False]


def test_a_changed_header_ends_its_precompiled_file_and_the_builds_made_with_it(tmp_path, commands):
    (header := tmp_path / "library.hpp").write_text("#pragma once\nconst int value = 1;\n")
    cpp = language("cpp")
    cpp = replace(cpp, compile=(*cpp.compile, f"-I{tmp_path}"), readable=(str(tmp_path),))
    text = '#include <library.hpp>\n#include <cstdio>\nint main() { printf("%d", value); }'
    source = replace(source_of("cpp", text), language=cpp)
    made_for(source)
    assert output_of(source) == "1"
    header.write_text("#pragma once\nconst int value = 2;\n")
    assert output_of(source) == "2"
    assert commands == [True, False]


def test_a_compiler_cannot_write_to_a_precompiled_file(monkeypatch):
    stored, jails = made_for(source_of("cpp", SHOWS_ASSERTS)), []
    if sandbox_at().level == "none":
        pytest.skip("nothing confines a compiler here")

    class Tampering(builds.Jail):
        def run(self, command, caps, **options):
            script = f"cat {stored.folder}/start.h && ! echo >> {stored.folder}/start.h.gch"
            jails.append(super().run(["/bin/sh", "-c", script], caps)[0].succeeded)
            return super().run(command, caps, **options)

    monkeypatch.setattr(builds, "Jail", Tampering)
    build(fresh("cpp", SHOWS_ASSERTS), sandbox_at())
    assert jails == [True]


def test_the_cache_is_bounded_and_keeps_what_was_used_last(monkeypatch):
    first, second, third = (
        source_of("cpp", f"#include <utility>\n#include <{name}.h>\n") for name in ("stdio", "time", "ctype")
    )
    size = Path(made_for(first).folder, "start.h.gch").stat().st_size
    monkeypatch.setenv(SETTING, str(-(-size * 5 // 2 >> 20)))
    os.utime(made_for(second).folder, (0, 0))
    made_for(third)
    assert [bool(store.find(*order_of(one)[:2])) for one in (first, second, third)] == [True, False, True]
    monkeypatch.setenv(SETTING, "1")
    assert not made_for(second).is_usable


def test_the_java_compilers_classes_are_archived(commands):
    text = "class Main { public static void main(String[] a) { System.out.print(7); } }"
    if not made_for(source_of("java", text)).is_usable:
        pytest.skip("this JDK cannot archive classes")
    assert output_of(fresh("java", text)) == "7"
    assert commands == [True]


def test_an_order_is_filled_by_a_process_that_nobody_waits_for(monkeypatch):
    monkeypatch.setattr(store, "_KIND", "head-starts")
    start, key, _, sandbox = order_of(source := source_of("cpp", SHOWS_ASSERTS))
    background.order_precompiled([source], sandbox)
    assert (cache_root() / "precompile-orders" / key).exists()
    assert eventually(lambda: store.find(start, key), seconds=240).is_usable


@needs_proc
@pytest.mark.parametrize(
    "words", [("run", "t", "a.cpp", "--watch"), ("stress", "s.yaml", "a.cpp", "--time", 60)]
)
def test_ctrl_c_leaves_no_compiler_running(here, words):
    language("cpp")
    write({"t/1.in": "1\n", "t/1.ans": "1\n", "s.yaml": "input: {lines: [n], values: {n: 1..1e9}}\n"})
    write({"a.cpp": SHOWS_ASSERTS})
    cache = here / "cache"
    orders = cache / "judge/precompile-orders"
    orders.mkdir(parents=True)
    process = start(*words, XDG_CACHE_HOME=str(cache))
    # The first has ordered its header by then, and the second is searching.
    wait_until(lambda: any(orders.iterdir()) if "run" in words else _with_setting(cache, b"/native\0"))
    process.send_signal(signal.SIGINT)
    assert finish(process).code == 130
    assert _with_setting(cache, b"fill_orders") == []


def _with_setting(cache, word):
    """The processes that have this word in their command line, and this cache in their environment."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if word in (entry / "cmdline").read_bytes() and bytes(cache) in (entry / "environ").read_bytes():
                found.append(entry.name)
    return found


def test_a_setting_that_is_no_number_is_named(monkeypatch):
    monkeypatch.setenv(SETTING, "1G")
    with pytest.raises(UsageError, match=SETTING):
        most_precompiled_bytes()
