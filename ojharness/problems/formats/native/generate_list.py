"""How a group's tests are made: its `generate` list, or the four keys that stand for one entry of it."""

import re
import shlex
from collections.abc import Callable

from msgspec.structs import replace

from ojharness.base.text import clip
from ojharness.base.yamlnodes import Node
from ojharness.errors import UsageError
from ojharness.model import SEED, CaseCount, PlanEntry, Source

SOURCE_KEYS = ("generator", "files", "cases", "args")
MAX_FILES = 10_000

_COMMENT = re.compile(r"""^((?:[^'"]|'[^']*'|"[^"]*")*?)\s#.*""")
_TARGET = re.compile(r"\s>\s*[\w$./-]+\s*$")

# None for a name without an ending that no program has.
FindProgram = Callable[[Node], Source | None]


def read_sources(group: PlanEntry, fields: dict[str, Node], find: FindProgram) -> list[PlanEntry]:
    """A group of stored tests has none."""
    own = {key: node for key, node in fields.items() if key in SOURCE_KEYS}
    if "generate" not in fields:
        return [_source(group, own, find)] if own else []
    for key, node in own.items():
        raise node.error(f"with `generate`, `{key}` belongs in one of its entries")
    sources = [
        _command(replace(group, generator="default"), item, find)
        if isinstance(item.value, str)
        else _source(group, item.fields(SOURCE_KEYS), find)
        for block in fields["generate"].one_or_more()
        for item in _lines(block)
    ]
    if not sources:
        raise fields["generate"].error("expected a list of generators, found nothing")
    if sum(source.files or 1 for source in sources) > MAX_FILES:
        raise fields["generate"].error(f"more files than the limit of {MAX_FILES:,} for a group")
    return sources


def _lines(item: Node) -> list[Node]:
    """A script may be pasted whole, as a block of text."""
    if not isinstance(item.value, str) or "\n" not in item.value:
        return [item]
    return [
        replace(item, value=line, line=item.line + number)
        for number, line in enumerate(item.value.splitlines(), 1)
        if line.strip() and not line.lstrip().startswith("#")
    ]


def _source(group: PlanEntry, fields: dict[str, Node], find: FindProgram) -> PlanEntry:
    args = fields["args"].fields() if "args" in fields else {}
    entry = replace(
        group,
        generator="default",
        files=fields["files"].integer(1, MAX_FILES) if "files" in fields else None,
        cases=_cases(fields["cases"]) if "cases" in fields else None,
        args=tuple((name, value.text()) for name, value in args.items()),
    )
    if (node := fields.get("generator")) is None:
        return entry
    if " " in node.text().strip() and not _is_program(node, find):  # A path may have spaces.
        return _command(entry, node, find)
    return replace(entry, generator=node.text(), program=find(node) if _is_path(node.text()) else None)


def _command(entry: PlanEntry, node: Node, find: FindProgram) -> PlanEntry:
    """`gen.cpp 100 5`, or a function with its NAME=VALUE. Polygon's `> $` may follow."""
    try:
        name, *words = shlex.split(_TARGET.sub("", _COMMENT.sub(r"\1", node.text()))) or [""]
    except ValueError as error:
        raise node.error(f"cannot split '{clip(node.text(), 60)}' into words: {str(error).lower()}") from None
    if not name:
        raise node.error("expected a generator, found nothing")
    if re.search(r"\s>\s*\{[0-9, -]+\}", node.text()):
        raise node.error("a generator must print one file, and cannot write several")
    if program := None if name == "default" else find(replace(node, value=name)):
        if entry.args or entry.cases:
            raise node.error("a program with its own arguments takes no `args` and no `cases`")
        if (entry.files or 1) > 1 and not any(SEED in word for word in words):
            raise node.error(f"the same arguments make the same file; put {SEED} among them")
        return replace(entry, generator=name, program=program, argv=tuple(words))
    for word in words:
        if "=" not in word:
            raise node.error(
                f"no program is called {name}, and other generators take NAME=VALUE, not '{clip(word, 40)}'"
            )
    pairs = {key: value for key, _, value in (word.partition("=") for word in words)}
    return replace(entry, generator=name, args=tuple((dict(entry.args) | pairs).items()))


def _is_path(name: str) -> bool:
    return bool(re.search(r"[./]", name))


def _is_program(node: Node, find: FindProgram) -> bool:
    try:
        return find(node) is not None
    except UsageError:
        return False


def _cases(node: Node) -> CaseCount:
    return "max" if node.value == "max" else node.integer(1)
