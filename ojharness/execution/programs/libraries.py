"""Tells a library's modules from the programs that lie among them, such as solutions and generators."""

import ast
import re
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

from ojharness.execution.programs.families import HEADERS, always_defines_main, is_program
from ojharness.model import Language

_JAVA_MAIN = (b"\x00\x04main", b"([Ljava/lang/String;)V")  # Its name and its type, in a class file.
_JAVASCRIPT_EXPORT = re.compile(r"\bexports?\b")
_JAVASCRIPT_START = re.compile(r"\brequire\.main\b")
_RUBY_STATEMENT = re.compile(r"(?m)^(?!(?:def|class|module|end|require\w*|include)\b|[$\w]+ *= )[\w(\[]")

_OUTPUT = {"print", "stdout", "write", "writelines", "write_text", "write_bytes", "dump"}
# What a module's own demonstration has no need of.
_OF_PROGRAMS = {"main", "input", "stdin", "fileinput", "argv", "open", "write_text", "write_bytes", "random"}
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def is_module(path: Path, language: Language | None) -> bool:
    """Whether a source or a compiled file only offers definitions to the programs that use it."""
    if language is None and path.suffix not in (".class", *HEADERS):  # Such as a jar.
        return True
    data = path.read_bytes()
    if path.suffix == ".class":
        return not all(part in data for part in _JAVA_MAIN)
    text = data.decode(errors="replace")
    if language is None or path.suffix in HEADERS:
        return not always_defines_main(text)
    match language.family:
        case "python":
            return _is_python_module(data)
        case "javascript":
            return bool(_JAVASCRIPT_EXPORT.search(text)) and not _JAVASCRIPT_START.search(text)
        case "ruby":
            return not _RUBY_STATEMENT.search(text)
    return not is_program(data, language)


def _is_python_module(data: bytes) -> bool:
    """A program writes something when it is run. A module does so at most to demonstrate itself."""
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(data).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    definitions = {node.name: node for node in body if isinstance(node, _DEFINITIONS)}
    statements = [node for node in body if not isinstance(node, _DEFINITIONS)]
    on_import = [node for node in statements if not _is_main_guard(node)]
    if _OUTPUT & _names_reached(on_import, definitions):
        return False
    names = _names_reached(statements, definitions)
    return not _OUTPUT & names or (bool(definitions) and not _OF_PROGRAMS & names)


def _is_main_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and "__name__" in _names_in(node.test)


def _names_reached(statements: Iterable[ast.stmt], definitions: Mapping[str, ast.AST]) -> set[str]:
    """The names that these statements use, themselves or through the file's own functions and classes."""
    names: set[str] = set()
    pending: list[ast.AST] = [node for node in statements if _has_call(node)]
    while pending:
        new = _names_in(pending.pop()) - names
        names |= new
        pending += [definitions[name] for name in new if name in definitions]
    return names


def _has_call(node: ast.AST) -> bool:
    """`write = sys.stdout.write` writes nothing."""
    return any(isinstance(inner, ast.Call) for inner in ast.walk(node))


def _names_in(node: ast.AST) -> set[str]:
    nodes = list(ast.walk(node))
    variables = {one.id for one in nodes if isinstance(one, ast.Name)}
    return variables | {one.attr for one in nodes if isinstance(one, ast.Attribute)}
