"""Tells from its text whether a Python file is meant to be called, and through which method.

The text is scanned and never parsed: a parser can be made to hang, and ours may be older than the file.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

MOST_CHARACTERS = 1 << 20  # A longer file is called only by name.

_CLASS = re.compile(r"class\s+Solution\b")
_DEFINITION = re.compile(r"(?:async\s+)?(def|class)\s+(\w+)")
_MAIN_GUARD = re.compile(r"if\b.*__name__")
# Each alternative ends at the end of the text at the latest, so that nothing is scanned twice.
_COMMENT_OR_STRING = re.compile(
    r"#[^\n]*+|(?P<formatted>\b(?:[fF][rR]?|[rR][fF]))?(?P<string>"
    r"'''(?:[^'\\]++|\\.|'(?!''))*+(?:''')?|'(?:[^'\\\n]++|\\.)*+'?|"
    r'"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?|"(?:[^"\\\n]++|\\.)*+"?)',
    re.DOTALL,
)
_READS = re.compile(
    r"stdin|\b(?:fileinput|argv|FileIO|fdopen)\b|\b(?:input|open|os\.read|loadtxt|fromfile)\s*+\("
    r"|\b(?:iter|map)\(\s*+input\s*+,"
)
_NAMES_INPUT = re.compile(r"(?<![\w.])input\b")
_DEFINES_INPUT = re.compile(r"[(,]\s*+input\s*+[:,)=]|\binput\s*+(?:=(?!=)|in\b)")
_NO_PARAMETERS = re.compile(r"\(\s*+(?:self|cls)?\s*+\)\s*+(?:->|:)")
_IMPORTED = re.compile(r"\bfrom\s++([\w.]++)\s++import\b|\bimport\s++([\w., ]++)")


class _Block(NamedTuple):
    """A statement with all that is indented under it."""

    head: str
    body: list[tuple[int, str]]  # Logical lines with their indents.

    @property
    def text(self) -> str:
        return "\n".join([self.head, *(line for _, line in self.body)])

    @property
    def name(self) -> str:
        """What it defines, if it is a `def` or a `class`."""
        found = _DEFINITION.match(self.head)
        return found[2] if found else ""


def bare_code(text: str) -> str:
    """The text without its comments and strings. An f-string leaves its words, which may be code."""

    def blanked(found: re.Match[str]) -> str:
        if found["formatted"] and "{" in found["string"]:
            return " ".join(re.findall(r"\w+(?:\(\))?", found["string"].partition("{")[2]))
        return '""' if found["string"] else ""

    return _COMMENT_OR_STRING.sub(blanked, text)


def defines(text: str, function: str) -> bool:
    """Whether a file seems to define a function or a method, named as for `--function`."""
    name = re.escape(function.rpartition(".")[2])
    return bool(re.search(rf"(?m)\bdef[ \t]++{name}\b|^{name}[ \t]*+=", bare_code(text)))


def public_methods(text: str) -> list[str]:
    """The public methods of a file's `class Solution`, less those that only serve another of them."""
    return list(_entry_methods(_top_blocks(text)))


def method_to_call(text: str, other_files: Sequence[str] = ()) -> str:
    """`Solution.NAME` for a file that only offers that method. Empty for a program that runs itself."""
    blocks = _top_blocks(text)
    methods = _entry_methods(blocks)
    if len(methods) != 1 or any(map(_reads_input, (text, *other_files))) or _uses_solution(blocks):
        return ""
    [(name, head)] = methods.items()
    if any(_MAIN_GUARD.match(block.head) for block in blocks):
        # The block only tries the method out, unless a library may read the input for it, or none is needed.
        libraries = _imported_packages(bare_code(text)) - sys.stdlib_module_names
        if libraries or _NO_PARAMETERS.search(head):
            return ""
    return f"Solution.{name}"


def _top_blocks(text: str) -> list[_Block]:
    """The file's statements, or none if it cannot have the class."""
    if len(text) > MOST_CHARACTERS or not _CLASS.search(text):
        return []
    return _blocks(list(_logical_lines(bare_code(text))))


def _logical_lines(code: str) -> Iterator[tuple[int, str]]:
    """Each statement's indent and text, with its continuation lines joined."""
    parts: list[str] = []
    depth = 0
    for line in code.split("\n"):
        parts.append(line.removesuffix("\\"))
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
        if depth <= 0 and not line.endswith("\\"):
            whole, parts, depth = " ".join(parts).rstrip(), [], 0
            if whole:
                yield len(whole) - len(whole.lstrip()), whole.lstrip()


def _blocks(lines: Sequence[tuple[int, str]]) -> list[_Block]:
    blocks: list[_Block] = []
    for indent, line in lines:
        if indent <= lines[0][0]:
            blocks.append(_Block(line, []))
        else:
            blocks[-1].body.append((indent, line))
    return blocks


def _entry_methods(blocks: Sequence[_Block]) -> dict[str, str]:
    """The first line of each, by its name. Of several classes with the name, the last one counts."""
    classes = [block for block in blocks if _CLASS.match(block.head)]
    members = _blocks(classes[-1].body) if classes else []
    methods = [one for one in members if one.name and not one.head.startswith("class")]
    # Beside a method with parameters, a public one without any only tries it out.
    taking = [one for one in methods if one.name.startswith("_") or not _NO_PARAMETERS.search(one.head)]
    if not all(one.name.startswith("_") for one in taking):
        methods = taking
    public = {one.name: one.head for one in methods if not one.name.startswith("_")}
    helpers: set[str] = set()
    for member in methods:
        helpers |= set(re.findall(r"\b(?:self|cls|Solution)\.(\w+)", member.text)) - {member.name}
    return {name: head for name, head in public.items() if name not in helpers} or public


def _imported_packages(code: str) -> set[str]:
    modules = (one for found in _IMPORTED.finditer(code) for one in (found[1] or found[2]).split(","))
    return {re.split(r"[. ]", module.strip())[0] for module in modules}


def _reads_input(text: str) -> bool:
    """A parameter or a variable may be called `input` too."""
    code = bare_code(text)
    if re.search(r"\bdef\s++open\b", code):
        code = re.sub(r"\bopen\b", "own", code)
    if "/dev/stdin" in text or _READS.search(code):
        return True
    return bool(_NAMES_INPUT.search(code)) and not _DEFINES_INPUT.search(code)


def _uses_solution(blocks: Sequence[_Block]) -> bool:
    """Whether the code that runs on import may reach the class, directly or through a function."""
    definitions = [block for block in blocks if block.name and block.name != "Solution"]
    ways = {"Solution"}
    if any(re.search(r"\bSolution\b", block.text) for block in definitions):
        ways |= {block.name for block in definitions}
    statements = (block for block in blocks if not (block.name or _MAIN_GUARD.match(block.head)))
    return any(not ways.isdisjoint(re.findall(r"\w+", block.text)) for block in statements)
