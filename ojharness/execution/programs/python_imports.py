"""The modules that a Python file imports, as paths."""

import ast
import posixpath
import warnings
from collections.abc import Iterator
from itertools import accumulate, chain

# The syntax tree of a longer text, which is mostly a table, costs too much memory.
_MOST_CHARACTERS = 500_000
_MOST_LINE_CHARACTERS = 2000


def python_references(text: str) -> Iterator[str]:
    """Each file that an import may mean, relative to the text's own folder."""
    for node in _nodes(text) if "import" in text else ():
        if isinstance(node, ast.Import):
            above, modules = "", [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            above = "../" * (node.level - 1)
            modules = [f"{node.module or ''}.{alias.name}".strip(".*") for alias in node.names]
        else:
            continue
        for module in filter(None, modules):
            for stem in accumulate(module.split("."), posixpath.join):
                yield from (f"{above}{stem}.py", f"{above}{stem}/__init__.py")


def _nodes(text: str) -> Iterator[ast.AST]:
    # Every command loads all of a problem's solutions, and most need parsing only down to their last import.
    before, word, after = text.rpartition("import")
    for part in (before + word + after.partition("\n")[0], text):
        if len(part) <= _MOST_CHARACTERS and (tree := _parse(part)):
            return ast.walk(tree)
    # What our own Python cannot parse may suit the one that runs it.
    lines = [
        line.strip() for line in text.splitlines() if "import" in line and len(line) <= _MOST_LINE_CHARACTERS
    ]
    return chain.from_iterable(map(ast.walk, filter(None, map(_parse, lines))))


def _parse(text: str) -> ast.AST | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
