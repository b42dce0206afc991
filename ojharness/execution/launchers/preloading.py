"""Which modules the fork server may import for a Python program, once for all its runs."""

import re
import sys

# Importing these has no effect that a program could notice. The random ones are seeded again after a fork.
_PRELOADABLE = frozenset(
    {"__future__", "array", "bisect", "cmath", "collections", "collections.abc", "contextlib", "copy"}
    | {"dataclasses", "datetime", "decimal", "enum", "fractions", "functools", "heapq", "itertools", "json"}
    | {"math", "numbers", "numpy", "operator", "random", "re", "statistics", "string", "textwrap", "types"}
    | {"typing"}
)
_IMPORT = r"import (?P<modules>[\w., ]++)|from (?P<package>\w[\w.]*+) ++import (?:\([\w,\s]*+\)|[\w,* ]++)"
_CONSTANT = r"""(?:[-+*/<() .\d]|e\d|float\(["']-?inf["']\))++"""
# Statements that cannot tell whether a later import has been done already.
_BLIND = (
    r'"""[^\\]*?"""|' + r"'''[^\\]*?'''"
    r"|\w++ *= *(?:lambda *: *)?(?:sys\.)?std(?:in|out)(?:\.\w++(?:\(\))?)*+"
    rf"|(?:sys\.)?setrecursionlimit\((?!\d{{1,3}}\)){_CONSTANT}|\w++ *= *{_CONSTANT}"
)
_LEADING = re.compile(rf"(?:{_IMPORT}|(?>{_BLIND})|)[ \t]*+(?:; *|(?:#[^\r\n]*+)?\r?\n)")


def leading_imports(source: bytes) -> list[str]:
    """Those that it imports before it does anything that could see them."""
    text, at, names = source.decode("utf-8-sig", "replace"), 0, list[str]()
    while statement := _LEADING.match(text, at):
        for name in _imported_by(statement):
            if name in _PRELOADABLE:
                names.append(name)
            elif name.partition(".")[0] not in sys.stdlib_module_names:
                return names  # That module is the user's code too.
        at = statement.end()
    return names


def top_level_imports(source: bytes) -> list[str]:
    """Those that it imports anywhere at its top level."""
    text = source.decode("utf-8-sig", "replace")
    names = {name for found in re.finditer(f"(?m)^(?:{_IMPORT})", text) for name in _imported_by(found)}
    if "environ" in text:  # numpy reads the environment as it loads.
        names.discard("numpy")
    return sorted(names & _PRELOADABLE)


def _imported_by(statement: re.Match[str]) -> list[str]:
    named = statement["package"] or statement["modules"] or ""
    return [words[0] for part in named.split(",") if (words := part.split())]
