"""The language table, and what a user's languages.yaml can do to it."""

from pathlib import Path

import pytest

from ojharness.errors import UsageError
from ojharness.execution.programs.languages import load_languages
from ojharness.execution.programs.sources import load_source
from ojharness.model import MIB, Language, Limits, OwnSetup
from tests.execution.harness import ROOT, language, output_of


@pytest.fixture
def table(tmp_path, monkeypatch):
    """Loads the table under a user's file and a workspace's."""
    for name in ("config/judge", "workspace/problems/deep"):
        (tmp_path / name).mkdir(parents=True)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.chdir(tmp_path / "workspace/problems/deep")

    def load(user="", workspace="", encoding="utf-8"):
        (tmp_path / "config/judge/languages.yaml").write_bytes(user.encode(encoding))
        (tmp_path / "workspace/languages.yaml").write_text(workspace)
        return load_languages(OwnSetup(languages_file=str(tmp_path / "workspace/languages.yaml")))

    return load


def test_files_are_known_by_their_extension(table):
    languages = table()
    expected = {
        "a.c": "c",
        "a.C": "cpp",
        "A.CPP": "cpp",
        "a.cc": "cpp",
        "a.PY": "python",
        "a.mjs": "javascript",
    }
    assert {name: languages.of_file(Path(name)).id for name in expected} == expected
    assert languages.of_file(Path("Makefile")) is None


def test_languages_are_known_by_common_names(table):
    assert [table().named(name).id for name in ("C++", "gnu++98", "Python3", "node")] == [
        "cpp",
        "cpp98",
        "python",
        "javascript",
    ]
    with pytest.raises(UsageError, match="unknown language 'pyhton'; did you mean 'python'"):
        table().named("pyhton")


def test_managed_runtimes_have_an_allowance_and_native_ones_none(table):
    limits = Limits(1, 256 * MIB)
    assert table().named("cpp").allow(limits) == limits
    assert table().named("java").allow(limits) == Limits(2.5, 416 * MIB)


def test_an_override_changes_only_what_it_names(table):
    before = table().named("java")
    after = table("java: {time_factor: 3, extra_time: 0, extra_memory: 1GiB}").named("java")
    assert (after.time_factor, after.extra_time, after.extra_memory) == (3, 0, 1024 * MIB)
    assert (after.run, after.compile) == (before.run, before.compile)
    assert table().named("java") == before


def test_the_workspace_comes_after_the_user(table):
    cpp = table("cpp: {flags: -DA, name: Mine}", "cpp: {flags: [-DB, -DC=a b], name: Ours}").named("cpp")
    assert (cpp.name, cpp.compile[-3:]) == ("Ours", ("-DA", "-DB", "-DC=a b"))


def test_variables_are_added_to_the_environment(table):
    environment = dict(table("go: {environment: {GOMAXPROCS: 1, GOGC: off}}").named("go").environment)
    assert (environment["GOMAXPROCS"], environment["GOGC"], environment["GOCACHE"]) == ("1", "off", "{cache}")


def test_a_dialect_takes_no_extension_unless_it_asks(table):
    assert table("mine: {extends: cpp}").of_file(Path("a.cpp")).id == "cpp"
    assert table("pypy: {extensions: py}").of_file(Path("a.py")).id == "pypy"
    assert table("c: {extensions: [.c, .C]}").of_file(Path("a.C")).id == "c"


def test_a_file_saved_on_windows_works(table):
    assert table("cpp:\r\n  name: Mine\r\n", encoding="utf-16").named("cpp").name == "Mine"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cpp:\n  flag: -O3", r"2:3: unknown key 'flag'; did you mean 'flags'"),
        ("lua:\n  extensions: .rb", r"1:1: the language 'lua' needs a 'run' command"),
        ("lua: {run: ruby, flags: -w}", r"1:1: .* has 'flags' but no 'compile'"),
        ("lua:\n  run: lua {mian}", r"2:8: unknown placeholder \{mian\}; did you mean 'main'"),
        ("lua:\n  run: lua 'a", r"2:8: cannot split this command"),
        ("lua:\n  run: {main}", r"2:8: expected a single value, found a mapping"),
        ("lua:\n  run: lua -e {sources}x", r"2:8: \{sources\} must be a word of its own"),
        ('lua:\n  run: "ruby \\0"', r"2:8: .*NUL"),
        ("cpp:\n  environment: {A=B: 1}", r"2:17: 'A=B' is not the name of a variable"),
        ("mine:\n  extends: cp", r"2:12: unknown value 'cp'; did you mean"),
        ("cpp:\n  family: pascal", r"2:11: unknown value 'pascal'"),
        ("cpp:\n  time_factor: 0.5", r"2:16: expected a number of at least 1"),
        ("cpp:\n  time_factor: 1e300", r"2:16: .*at most 100"),
        ("cpp:\n  extra_time: soon", r"2:15: 'soon' is not a time"),
        ("cpp:\n  out_of_memory: '('", r"2:18: not a regular expression"),
        ("cpp:\n  fallbacks: [{when: x}]", r"2:15: a fallback needs 'when' and 'replace'"),
        ("cpp:\n  fallbacks: [{when: x, replace: a, by: a}]", r"2:15: .*by itself"),
        ("cpp:\n  processes: maybe", r"2:14: expected true or false"),
        ("- cpp", r"1:1: expected a mapping"),
        ("cpp: {}\ncpp: {}", r"2:1: duplicate key"),
    ],
)
def test_a_mistake_is_named_with_its_place(table, text, message):
    with pytest.raises(UsageError, match=rf"languages\.yaml:{message}"):
        table(text)


def test_a_new_language_needs_only_a_command(table, tmp_path):
    languages = table("shell:\n  extensions: .sh\n  run: sh {main} {memory_mib}")
    (tmp_path / "a b.sh").write_bytes(b"read x\r\necho $x $1 $ONLINE_JUDGE\r\n")
    assert output_of(load_source(tmp_path / "a b.sh", languages), b"in\n") == "in 256 1\n"


def test_flags_reach_the_compiler_of_a_dialect(table, tmp_path):
    language("c")
    languages = table("c99: {extends: c, flags: -std=c99 -DK=2}")
    (tmp_path / "k.h").write_text("long k(void);")
    (tmp_path / "k.c").write_text("long k(void) { return K * __STDC_VERSION__; }")
    (tmp_path / "a.c").write_text('#include <stdio.h>\n#include "k.h"\nint main() { printf("%ld", k()); }')
    assert output_of(load_source(tmp_path / "a.c", languages, languages.named("c99"))) == "399802"


def test_the_manual_names_every_language_and_key_and_its_example_loads(table):
    manual = (ROOT / "docs/languages.md").read_text()
    names = {*table().by_id, *Language.__struct_fields__} - {
        "id",
        "is_probed_confined",
        "locates_as_built_in",
    }
    assert [name for name in names if f"`{name}`" not in manual] == []
    languages = table(manual.split("```yaml")[1].split("```")[0])
    assert [languages.of_file(Path(name)).id for name in ("a.py", "a.lua")] == ["pypy", "lua"]


def test_a_users_own_entry_for_an_optional_language_stands_alone(table):
    mine = table("kotlin: {extensions: .kts, run: 'kotlin {main}'}").named("kotlin")
    assert (mine.compile, mine.family, mine.time_factor, mine.runtime) == ((), "", 1, "")
    assert table("kotlin: {time_factor: 3}").named("kotlin").family == "kotlin"
