"""The language table: the built-in one, overridden by the user's and then the workspace's."""

import functools
import os
import re
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from ojharness.base.blobs import Blob, fingerprint
from ojharness.base.cache import cached_entry, user_folder
from ojharness.base.units import parse_bytes, parse_seconds
from ojharness.base.yamlnodes import Node, parse_yaml
from ojharness.errors import UsageError, did_you_mean
from ojharness.execution.programs.families import FAMILIES
from ojharness.execution.programs.language_trust import anchored, as_strangers, with_probing
from ojharness.model import Fallback, Language, OwnSetup, Source

PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")
_PLACEHOLDERS = (
    *("tool", "bin", "root", "cache", "python", "folder", "main", "sources", "binary", "entry", "runtime"),
    *("memory_mib", "heap_mib", "young_mib", "stack_mib", "stack_kib"),
)
_MAX_FACTOR = 100
# Nothing comes to depend on these where it could do without: a user's entry that has its own `run` stands
# alone, and a package's validator or main solution is passed over if need be.
OPTIONAL_LANGUAGES = ("kotlin", "csharp", "haskell", "ruby")
_ALIASES = {
    **dict.fromkeys(("c++", "cxx", "cpp20", "c++20"), "cpp"),
    **dict.fromkeys(("c++98", "gnu++98", "cpp-old"), "cpp98"),
    **dict.fromkeys(("py", "python3"), "python"),
    **dict.fromkeys(("js", "node"), "javascript"),
    **dict.fromkeys(("c#", "cs"), "csharp"),
    "c++17": "cpp17",
    "c++23": "cpp23",
    "pypy3": "pypy",
}

# So that a file in a language we lack is named as such, rather than taken for a stray file.
OTHER_LANGUAGES = {
    ".adb": "Ada",
    ".a68": "Algol 68",
    ".apl": "APL",
    ".cl": "Common Lisp",
    ".cob": "COBOL",
    ".cr": "Crystal",
    ".ctd": "Checktestdata",
    ".d": "D",
    ".dart": "Dart",
    ".dpr": "Pascal",
    ".erl": "Erlang",
    ".ex": "Elixir",
    ".f90": "Fortran",
    ".fs": "F#",
    ".jl": "Julia",
    ".lisp": "Common Lisp",
    ".lua": "Lua",
    ".m": "Objective-C",
    ".ml": "OCaml",
    ".nim": "Nim",
    ".odin": "Odin",
    ".pas": "Pascal",
    ".php": "PHP",
    ".pl": "Prolog or Perl",
    ".pm": "Perl",
    ".py2": "Python 2",
    ".rkt": "Racket",
    ".scala": "Scala",
    ".swift": "Swift",
    ".ts": "TypeScript",
    ".vb": "Visual Basic",
    ".viva": "VIVA",
    ".zig": "Zig",
}


class Languages:
    """The table of languages: the built-in ones, under the user's and the workspace's changes."""

    def __init__(self, by_id: dict[str, Language]) -> None:
        self.by_id = by_id
        # Later entries win, so that a user's entry can take an extension over.
        self._by_extension = {ending: entry for entry in by_id.values() for ending in entry.extensions}

    def named(self, name: str) -> Language:
        language = self.by_id.get(name) or self.by_id.get(_ALIASES.get(name.lower(), name.lower()))
        if language is None:
            raise UsageError(f"unknown language '{name}'{did_you_mean(name, self.by_id)}")
        return language

    def of_file(self, path: Path) -> Language | None:
        return self._by_extension.get(path.suffix) or self._by_extension.get(path.suffix.lower())


def find_workspace(start: Path | None = None) -> Path | None:
    """The nearest folder upward that has `problems/`."""
    start = start or Path.cwd()
    return next((folder for folder in (start, *start.parents) if os.path.isdir(folder / "problems")), None)


def load_languages(setup: OwnSetup | None = None) -> Languages:
    """The current folder has no say: it may be a student's."""
    table = dict(built_in_languages())
    if os.path.isfile(users := Path(user_folder("config"), "languages.yaml")):
        table = _overlaid(table, users)
    if setup and setup.languages_file:
        path = Path(setup.languages_file)
        table = as_strangers(_overlaid(table, path), table, path)
    if setup and (setup.python or setup.libraries):
        from ojharness.execution.programs.own_setup import with_libraries, with_python

        table |= with_python(table, setup.python) if setup.python else {}
        table = {id: with_libraries(language, setup.libraries) for id, language in table.items()}
    return Languages(table)


def _overlaid(table: dict[str, Language], path: Path) -> dict[str, Language]:
    changed = dict(table)
    _merge(changed, parse_yaml(Blob.file(path).read(), str(path)))
    ours = built_in_languages().values()
    return {id: with_probing(anchored(language, path.parent), ours) for id, language in changed.items()}


def in_setup(source: Source, setup: OwnSetup) -> Source:
    """A program that was loaded with its problem, given the user's libraries and Python."""
    from ojharness.execution.programs.own_setup import with_libraries

    language = source.language
    if setup.python and language.id in ("python", "pypy") and not source.path.endswith(".ctd"):
        language = load_languages(replace(setup, libraries=())).by_id[language.id]
    return replace(source, language=with_libraries(language, setup.libraries))


@functools.cache
def built_in_languages() -> dict[str, Language]:
    path = Path(__file__).with_name("languages.yaml")

    def read() -> dict[str, Language]:
        table: dict[str, Language] = {}
        _merge(table, parse_yaml(path.read_bytes(), str(path), known_good=True))
        return table

    def fill(folder: Path) -> None:
        (folder / "table").write_bytes(msgspec.json.encode(read()))

    # Loading YAML would be a seventh of a one-test run.
    key = fingerprint(Blob.file(path), Blob.file(__file__), Language.__struct_fields__)
    try:
        stored = (cached_entry("toolchains", key, fill) / "table").read_bytes()
        return msgspec.json.decode(stored, type=dict[str, Language])
    except (UsageError, OSError, msgspec.DecodeError):
        return read()


def _merge(table: dict[str, Language], document: Node) -> None:
    for key, node in document.pairs():
        name = key.text()
        fields = node.fields([*_READERS, "extends", "flags"])
        if "extends" in fields:
            base = replace(table[fields.pop("extends").choice(table)], id=name, name=name, extensions=())
        elif name in OPTIONAL_LANGUAGES and "run" in fields:
            base = Language(name, name, run=(), extensions=table[name].extensions if name in table else ())
        else:
            base = table.get(name) or Language(name, name, run=())
        flags = _command(fields.pop("flags")) if "flags" in fields else ()
        language = replace(base, **{field: _READERS[field](value) for field, value in fields.items()})
        if not language.run:
            raise key.error(f"the language '{name}' needs a 'run' command")
        if flags and not language.compile:
            raise key.error(f"the language '{name}' has 'flags' but no 'compile' command")
        if "extensions" in fields:  # The last entry to claim an extension has it.
            table.pop(name, None)
        environment = tuple(dict(base.environment + language.environment).items())
        table[name] = replace(language, compile=language.compile + flags, environment=environment)


def _template(node: Node) -> str:
    if "\0" in node.text():
        raise node.error("a command cannot hold a NUL character")
    for name in PLACEHOLDER.findall(node.text()):
        if name not in _PLACEHOLDERS:
            raise node.error(f"unknown placeholder {{{name}}}{did_you_mean(name, _PLACEHOLDERS)}")
    return node.text()


def _words(node: Node) -> tuple[str, ...]:
    return tuple(_template(item) for item in node.one_or_more())


def _command(node: Node) -> tuple[str, ...]:
    try:
        words = tuple(shlex.split(_template(node))) if isinstance(node.value, str) else _words(node)
    except ValueError as error:
        raise node.error(f"cannot split this command: {error}") from None
    if any("{sources}" in word and word != "{sources}" for word in words):
        raise node.error("{sources} must be a word of its own, since it stands for several")
    return words


def _environment(node: Node) -> tuple[tuple[str, str], ...]:
    for key, value in node.pairs():
        if not key.text().isidentifier():
            raise key.error(f"'{key.text()}' is not the name of a variable")
        if "{sources}" in value.text():
            raise value.error("{sources} can only be a word of a command")
    return tuple((key.text(), _template(value)) for key, value in node.pairs())


def _factor(node: Node) -> float:
    if node.number(least=1) > _MAX_FACTOR:
        raise node.error(f"a factor may be at most {_MAX_FACTOR}")
    return node.number()


def _pattern(node: Node) -> str:
    try:
        return re.compile(node.text()).pattern
    except re.error as error:
        raise node.error(f"not a regular expression: {error}") from None


def _fallback(node: Node) -> Fallback:
    fields = node.fields(("when", "replace", "by", "add"))
    if "when" not in fields or not fields.keys() & {"replace", "add"}:
        raise node.error("a fallback needs 'when' and 'replace' or 'add'")
    old, new = (fields[key].text() if key in fields else "" for key in ("replace", "by"))
    if "replace" in fields and old == new:
        raise node.error("a fallback cannot replace a flag by itself")
    return Fallback(_pattern(fields["when"]), old, new, _command(fields["add"]) if "add" in fields else ())


_READERS: dict[str, Callable[[Node], Any]] = {
    **dict.fromkeys(("name", "install", "echo", "include", "runtime"), Node.text),
    **dict.fromkeys(("tool", "readable"), _words),
    **dict.fromkeys(("locate", "version", "compile", "run"), _command),
    **dict.fromkeys(("fork_server", "processes"), Node.flag),
    **dict.fromkeys(("time_factor", "memory_factor"), _factor),
    "extensions": lambda node: tuple("." + ending.lstrip(".") for ending in _words(node)),
    "family": lambda node: node.choice(FAMILIES),
    "fallbacks": lambda node: tuple(map(_fallback, node.items())),
    "environment": _environment,
    "extra_time": lambda node: 0.0 if node.value == "0" else parse_seconds(node),
    "extra_memory": lambda node: 0 if node.value == "0" else parse_bytes(node),
    "out_of_memory": _pattern,
}
