"""What we read out of source text: whether a file is a whole program, and which files it refers to."""

import re
from collections.abc import Callable, Iterator

from msgspec import Struct

from ojharness.execution.programs.python_imports import python_references
from ojharness.model import Language

HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".inl", ".ipp", ".tcc")

_C_NOISE = (
    r'''//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.[^'\n]{0,8}|[^'\\\n])\''''
)
_LIKE_C = ("c", "java", "go", "kotlin", "csharp")
_PYTHON_NOISE = r"""(?s)#[^\n]*|[fF]?(?:'''.*?'''|\"\"\".*?\"\"\"|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*")"""
_JAVA_TOKENS = (
    r"(?P<public>\bpublic\s+(?:(?:final|abstract|strictfp|sealed|non-sealed)\s+)*)?"
    r"(?<![.\w])(?:class|interface|enum|record(?=\s+\w+\s*[(<]))\s+(?P<type>[\w$]+)"
    r"|(?P<main>\bvoid\s+main\s*\(\s*(?:final\s+)?(?:java\s*\.\s*lang\s*\.\s*)?String\s*(?:\[|\.\.\.|[\w$]+\s*\[))"
    r"|(?P<bare_main>\bvoid\s+main\s*\(\s*\))|[{}]"
)
_ANNOTATION = re.compile(r"@(?:(?=interface\b)|[\w$.]+(?:\s*\()?)")


class Family(Struct, frozen=True):
    """What the languages of one syntax have in common, for finding the files of a program."""

    # Matches a file that is a program in its own right. Only other files can be pulled in by a reference,
    # which is what keeps one submission from importing another, or the reference solution.
    program: str
    references: Callable[[str], Iterator[str]]  # Paths that the text may mean, relative to its folder.
    endings: tuple[str, ...]  # For a dialect, which has no extensions of its own.
    separate_units: bool = True  # Whether library files are named to the compiler too.
    needs_utf8: bool = True


def without_comments(text: str) -> str:
    """C-like source with its comments and literals blanked. Lines keep their numbers."""
    return re.sub(_C_NOISE, lambda noise: " " + "\n" * noise[0].count("\n"), text, flags=re.DOTALL)


def with_literals_only(text: str) -> str:
    """As `without_comments`, but its literals stay."""

    def kept(noise: re.Match[str]) -> str:
        return " " + "\n" * noise[0].count("\n") if noise[0].startswith("/") else noise[0]

    return re.sub(_C_NOISE, kept, text, flags=re.DOTALL)


def c_includes(text: str) -> list[str]:
    """The names in quotes after `#include`, whether or not the compiler comes to those lines."""
    return re.findall(r'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n\0]+)"', text)


def c_angle_includes(text: str) -> list[str]:
    return re.findall(r"(?m)^[ \t]*#[ \t]*include[ \t]*<([^>\n\0]+)>", text)


def c_companions(name: str) -> list[str]:
    """The source files that may define what a header declares."""
    stem = name.rpartition(".")[0]
    return [stem + ending for ending in (".c", ".cc", ".cpp")] if name.endswith(HEADERS) else []


def always_defines_main(text: str) -> bool:
    """Whether a C or C++ file has a `main` outside every `#if`. A library may have one inside, as a test."""
    depth = 0
    for found in re.finditer(r"(?m)^[ \t]*#[ \t]*(if|endif)|\bmain\s*\(", without_comments(text)):
        if found[1]:
            depth += 1 if found[1] == "if" else -1
        elif depth == 0:
            return True
    return False


def _c_references(text: str) -> Iterator[str]:
    for name in c_includes(text):
        yield from (name, *c_companions(name))


def _java_references(text: str) -> Iterator[str]:
    code, to_root = without_comments(text), "../" * len(java_package(text))
    declared = set(re.findall(r"\b(?:class|interface|enum|record)\s+(\w+)", code))
    used = sorted(set(re.findall(r"\b[A-Z]\w*", code)) - declared)
    yield from (f"{name}.java" for name in used)
    for package, last in re.findall(r"\bimport\s+(?:static\s+)?(?!javax?\.)([\w.]+)\.(\w+|\*)\s*;", code):
        folder = package.replace(".", "/")
        paths = [f"{folder}.java", *(f"{folder}/{name}.java" for name in (used if last == "*" else [last]))]
        yield from (prefix + path for path in paths for prefix in dict.fromkeys((to_root, "")))


def java_package(text: str) -> tuple[str, ...]:
    package = re.search(r"\bpackage\s+([\w.]+)\s*;", without_comments(text))
    return tuple(package[1].split(".")) if package else ()


def c_definitions(text: str) -> set[str]:
    """The functions that a C or C++ file gives a body, as far as a pattern can tell."""
    names = re.findall(r"\w[\s*&>]+(\w+)\s*\([^;(){}]*\)\s*\{", without_comments(text))
    return set(names) - {"if", "for", "while", "switch", "catch", "constexpr"}


def code_of(text: str, family: str) -> str:
    """The source with its comments and literals blanked. JavaScript names its input in a literal."""
    if family == "python":
        return re.sub(
            _PYTHON_NOISE,
            lambda match: match[0] if match[0][0] in "fF" or "/dev/stdin" in match[0] else " ",
            text,
        )
    return without_comments(text) if family in _LIKE_C else re.sub(r"(?m)^\s*//.*", "", text)


def _rust_references(text: str) -> Iterator[str]:
    for name in re.findall(r"\bmod\s+(\w+)\s*;", text):
        yield from (f"{name}.rs", f"{name}/mod.rs")


def _javascript_references(text: str) -> Iterator[str]:
    for name in re.findall(r"""(?:require\s*\(|\bfrom)\s*["'](\.[^"'\n\0]+)["']""", text):
        yield from (name, f"{name}.js")


def _ruby_references(text: str) -> Iterator[str]:
    for name in re.findall(r"""(?m)^[^#\n]*\brequire_relative[ (]*["']([^"'\n\0]+)["']""", text):
        yield from (name, f"{name}.rb")


def _haskell_references(text: str) -> Iterator[str]:
    for module in re.findall(r"(?m)^import\s+(?:qualified\s+)?([A-Z][\w.]*)", text):
        yield module.replace(".", "/") + ".hs"


FAMILIES = {
    "c": Family(r"\bmain\s*\(", _c_references, (".cpp", ".cc", ".cxx", ".c++", ".C"), needs_utf8=False),
    "python": Family(
        r"\binput\b|\bstdin\b|\b(?:open|read|FileIO)\(\s*0|\bfileinput\b", python_references, (".py",)
    ),
    "java": Family(r"\bvoid\s+main\s*\(", _java_references, (".java",)),
    "rust": Family(r"\bfn\s+main\s*\(", _rust_references, (".rs",), separate_units=False),
    "javascript": Family(
        r"\bstdin\b|read(?:File)?Sync\(\s*0",
        _javascript_references,
        (".js", ".mjs", ".cjs"),
        separate_units=False,
    ),
    "go": Family(r"\bfunc\s+main\s*\(", lambda _: iter(()), (".go",)),
    "kotlin": Family(r"\bfun\s+main\s*\(", lambda _: iter(()), (".kt",)),
    "csharp": Family(r"\bMain\s*\(", lambda _: iter(()), (".cs",)),
    "haskell": Family(r"(?m)^main\b", _haskell_references, (".hs",), separate_units=False),
    "ruby": Family(
        r"\b(?:gets|STDIN|ARGF|readlines?)\b|\$(?:stdin|<)", _ruby_references, (".rb",), separate_units=False
    ),
}


def without_annotations(code: str) -> str:
    """Java or Kotlin code, whose literals are blanked, less its annotations and their arguments."""
    pieces, at = [], 0
    while found := _ANNOTATION.search(code, at):
        pieces.append(code[at : found.start()])
        at, depth = found.end(), 1 if found[0].endswith("(") else 0
        while depth and at < len(code):
            depth += {"(": 1, ")": -1}.get(code[at], 0)
            at += 1
    return " ".join([*pieces, code[at:]])


def java_names(text: str, stem: str = "") -> tuple[str | None, str | None]:
    """The name that javac demands of the file, and the class to start, whatever the file is called.

    Of several classes with a `main`, the public one starts, or else the one called as the file's `stem`.
    """
    code = without_annotations(without_comments(text))
    public: str | None = None
    starts: dict[str, list[str]] = {"main": [], "bare_main": []}  # The latter starts a class since Java 25.
    scopes: list[str | None] = []  # The type that each open brace belongs to, if any.
    pending: str | None = None
    for token in re.finditer(_JAVA_TOKENS, code):
        if token["type"]:
            pending = token["type"]
            if token["public"] and not scopes:
                public = public or pending
        elif token.lastgroup in starts:
            if not scopes:  # A compact source file, whose class is named after the file.
                return None, None
            if all(scopes):
                starts[token.lastgroup].append("$".join(filter(None, scopes)))
        elif token[0] == "{":
            scopes.append(pending)
            pending = None
        elif scopes:
            scopes.pop()
    found = starts["main"] or starts["bare_main"]
    start = next((name for name in (public, stem, "Main", *found) if name in found), public)
    return public, start and ".".join((*java_package(text), start))


def kotlin_start(text: str, file: str) -> str:
    """The class that holds `main`: one named after the file, or an object that marks it as static."""
    code = without_comments(text)
    package = re.search(r"(?m)^\s*package\s+([\w.]+)", code)
    chosen = re.search(r'@file:JvmName\(\s*"(\w+)"', with_literals_only(text))
    stem = re.sub(r"\W", "_", file.rpartition("/")[2].rpartition(".")[0])
    name = chosen[1] if chosen else f"{'_' * stem[:1].isdigit()}{stem[:1].upper()}{stem[1:]}Kt"
    statics = re.finditer(r"@(?:kotlin\.jvm\.)?JvmStatic\b((?s:.{0,500}?)\bfun\s+\w+)", code)
    if static := next((one for one in statics if one[1].split()[-1] == "main"), None):
        owners = re.findall(r"(?m)^(?:\w+ )*(?:object|class)\s+(\w+)", code[: static.start()])
        name = owners[-1] if owners else name
    return f"{package[1]}.{name}" if package else name


def haskell_start(text: str) -> str:
    """GHC links nothing for a module of another name than Main, unless it is told to."""
    return named[1] if (named := re.search(r"(?m)^module\s+([\w.]+)", text)) else "Main"


def is_program(data: bytes, language: Language) -> bool:
    family = FAMILIES.get(language.family)
    return not family or bool(
        re.search(family.program, code_of(data.decode(errors="replace"), language.family))
    )


def is_unit(name: str, language: Language) -> bool:
    """Whether a file of this name is source text in the language."""
    return name.endswith(endings_of(language) + language.extensions)


def endings_of(language: Language) -> tuple[str, ...]:
    """A dialect chosen with --lang has no extensions of its own, so its family supplies them."""
    if language.family == "c" and "++" not in "".join((*language.tool, *language.compile)):
        return (".c",)
    return FAMILIES[language.family].endings if language.family in FAMILIES else language.extensions
