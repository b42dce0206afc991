"""Kattis's codes for languages, beside ours."""

from ojharness.execution.programs.families import endings_of
from ojharness.model import Language

_WITH_LIBRARY = {"cgmp": "c", "cppgmp": "cpp", "javaalgs4": "java", "python3numpy": "python3"}


def plain_code(code: str) -> str:
    """That of the language itself, for a code that adds a library to it."""
    return _WITH_LIBRARY.get(code, code)


def code_of(language: Language) -> str:
    """All dialects of a language share one."""
    if language.family == "python":
        return "python2" if language.id == "python2" else "python3"
    if language.family == "c":
        return "c" if endings_of(language) == (".c",) else "cpp"
    return language.family or language.id
