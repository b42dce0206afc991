"""Keeps a languages.yaml from running anything unconfined, and a workspace's from opening the user's files.

A workspace may have been downloaded, so its file is a stranger's. The user's own may name any path.
"""

import glob
import os
from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.cache import user_folder
from ojharness.errors import UsageError
from ojharness.model import Language

_INSTALLED_SOFTWARE = ("/usr", "/bin", "/lib", "/opt", "/nix/store")


def anchored(language: Language, folder: Path) -> Language:
    """Takes relative paths from the folder of the file, and not from the current one."""

    def placed(path: str) -> str:
        return path if path.startswith(("/", "~", "{")) else os.path.abspath(folder / path)

    def program(name: str) -> str:
        return placed(name) if os.sep in name else name

    return replace(
        language,
        tool=tuple(map(program, language.tool)),
        runtime=program(language.runtime),
        readable=tuple(map(placed, language.readable)),
    )


def with_probing(language: Language, built_in: Collection[Language]) -> Language:
    """Marks an entry whose tool is asked for its path and version in a way that none of ours is."""
    return replace(
        language,
        is_probed_confined=_probe(language) not in map(_probe, built_in),
        locates_as_built_in=language.locate in (one.locate for one in built_in),
    )


def as_strangers(table: dict[str, Language], trusted: dict[str, Language], file: Path) -> dict[str, Language]:
    """Restricts what a workspace's `file` has changed in the `trusted` table. Raises UsageError."""
    known = {path for language in trusted.values() for path in _paths(language)}
    for language in table.values():
        for path in _paths(language) - known:
            _require_public(path, language, file)
    # A fork server confines its children, so the interpreter itself starts outside Landlock and seccomp.
    servers = [_server(language) for language in trusted.values() if language.fork_server]
    return {
        id: replace(language, fork_server=language.fork_server and _server(language) in servers)
        for id, language in table.items()
    }


def _tools(language: Language) -> tuple[str, ...]:
    return language.tool or (language.compile or language.run)[:1]


def _probe(language: Language) -> object:
    return _tools(language), language.runtime, language.locate, language.version


def _server(language: Language) -> object:
    return _probe(language), language.run, language.environment, language.include


def _paths(language: Language) -> set[str]:
    """Those that a jail would show for its sake. A bare name is looked up on the user's own PATH."""
    programs = (name for name in (*_tools(language), language.runtime) if os.sep in name)
    return {*language.readable, *programs}


def _require_public(pattern: str, language: Language, file: Path) -> None:
    places = [os.path.realpath(place) for place in (file.parent, *_INSTALLED_SOFTWARE)]
    expanded = os.path.expanduser(pattern)
    for path in (*glob.glob(expanded), *filter(os.path.exists, [expanded])):
        if not any(Path(path).resolve().is_relative_to(place) for place in places):
            raise UsageError(
                f"{file}: the language '{language.id}' names {pattern}, which lies outside the workspace, "
                f"/usr and /opt. If you trust it, move that entry to {user_folder('config')}/languages.yaml"
            )
