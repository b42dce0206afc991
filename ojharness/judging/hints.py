"""One line on a well-known slip. A hint never changes a verdict."""

import re

from ojharness.base.text import decode
from ojharness.execution.supervisors.protocol import Stop
from ojharness.judging.attempt import Attempt
from ojharness.model import MIB, Source, Verdict
from ojharness.programs.families import without_comments

_OLD_DIALECT = "--lang cpp98 compiles as old judges did"
_COMPILE_HINTS = (
    (
        r"\bgets\W+ was not declared|undeclared identifier 'gets'",
        f"gets is gone since C++14: use fgets; {_OLD_DIALECT}",
    ),
    (r"::main\W+ must return|'main' must return", "declare main as `int main`"),
    (
        r"\b(mem(set|cpy|cmp)|str(len|cpy|cmp|cat))\W+ was not declared",
        f"add #include <cstring>; {_OLD_DIALECT}",
    ),
    (r"\b(scanf|printf|getchar|puts)\W+ was not declared", f"add #include <cstdio>; {_OLD_DIALECT}"),
    (
        r"reference to \W+\w+\W+ is ambiguous",
        f"a global has the name of something in std: rename it; {_OLD_DIALECT}",
    ),
    (
        r"fatal error: .*(No such file|Permission denied|file not found)",
        "the compiler sees only system headers, and headers in or below the source's own folder",
    ),
    (r"Missing parentheses in call to 'print'", "this looks like Python 2, and the judge runs Python 3"),
)
_DENIAL = re.compile(
    r"Operation not permitted|Permission denied|Read-only file system|PermissionDenied|EACCES|EPERM|"
    r"operation not permitted|permission denied|Function not implemented|Cannot run program"
)
_MISSING_FILE = re.compile(r"FileNotFound|NoSuchFile|ENOENT|[Nn]o such file or directory")
_CONFINED_CALL = re.compile(r"(?<![\w.])(v?fork|system|popen|socket|posix_spawn|memfd_create|kill)\s*\(")
_LOCAL_ONLY = re.compile(
    r"(?ms)^[ \t]*#[ \t]*"
    r"(?:ifndef[ \t]+ONLINE_JUDGE|if[ \t]+(?:0|!defined\W+ONLINE_JUDGE)|ifdef[ \t]+(?!ONLINE_JUDGE))"
    r".*?(?:^[ \t]*#[ \t]*(?:endif|else)|\Z)"
)


_SORTING = re.compile(r"\b(sort|nth_element|priority_queue|set|map)\s*[(<]")
# A lambda, an `operator<` or a function that is named like a comparator, up to a `<=` or `>=` it returns.
_LOOSE_COMPARISON = re.compile(
    r"(?i)(?:\]|operator\s*(?:<|\(\))|\b\w*(?:cmp|comp|less|order)\w*)\s*\([^()]*\)[^{};]*\{"
    r"[^{}]*?\breturn\b[^;{}]*?(?<![<>])([<>]=)"
)


def compile_hint(source: Source, words: str) -> str:
    text = _text(source)
    for name in re.findall(
        r"\W(\w+)\W+ was not declared|undeclared identifier '(\w+)'|symbol:\s+variable (\w+)", words
    ):
        if re.search(rf"\bfor\s*\(\s*\w[\w\s]*\s(?:[^;]*,\s*)?{''.join(name)}\s*=", text):
            return f"`{''.join(name)}` is declared in a `for` and used after its loop: declare it earlier"
    return next((hint for pattern, hint in _COMPILE_HINTS if re.search(pattern, words)), "")


def run_hint(source: Source, attempt: Attempt, *, confined: bool, uses_files: bool) -> str:
    code = _code(source)
    if not uses_files and re.search(r"\bfreopen\s*\(", code):
        return "a freopen is left in: remove it, or put it under #ifndef ONLINE_JUDGE"
    if not uses_files and re.search(
        r"\bsys\.std(in|out)\s*=\s*open\s*\(\s*r?['\"]|System\.set(In|Out)\(", code
    ):
        return "the program redirects standard input or output to a file: remove that line"
    if attempt.stats.stop == Stop.WALL and (attempt.conversation or attempt.output.size == 0):
        return "it was waiting, not computing: is it reading past the input, or is a flush missing?"
    if attempt.verdict == Verdict.RTE:
        return _crash_hint(code, decode(attempt.stats.stderr), confined)
    if (
        attempt.verdict == Verdict.WA
        and attempt.answer
        and max(attempt.answer.size, attempt.output.size) < MIB
    ):
        return _output_hint(attempt.answer.read(), attempt.output.read(), attempt.ruling.mismatch is not None)
    return ""


def _crash_hint(code: str, stderr: str, confined: bool) -> str:
    rule = "a program may not start processes, use the network, or touch files outside its own folder"
    if confined and (_DENIAL.search(stderr) or _MISSING_FILE.search(stderr)):
        return f"the sandbox probably denied this: {rule}"
    if confined and (call := _CONFINED_CALL.search(code)):
        return f"the sandbox probably denied the call to {call[1]}: {rule}"
    if _SORTING.search(code) and (loose := _LOOSE_COMPARISON.search(code)):
        return f"a comparator uses `{loose[1]}`: sorting may crash unless it is false for equal elements"
    if "RecursionError" in stderr:
        return "Python stops at 1,000 nested calls unless sys.setrecursionlimit raises that"
    if "ModuleNotFoundError" in stderr:
        return "only installed packages, and modules beside the source that read no input, can be imported"
    return ""


def _output_hint(answer: bytes, output: bytes, is_compared: bool) -> str:
    expected, got = answer.split(), output.split()
    if b"\0" in output and b"\0" not in answer:
        return "the output holds a NUL byte: is a string's terminator, or an unset char, being printed?"
    if expected == got and answer != output:
        return "only the whitespace differs"
    if got and not expected and is_compared:
        return "the expected answer is empty: is its file missing its content?"
    if expected != got and answer.lower().split() == output.lower().split():
        return "only the letter case differs"
    wanted = [line.split() for line in answer.splitlines() if line.strip()]
    printed = [line.split() for line in output.splitlines() if line.strip()]
    remaining = iter(printed)
    if wanted and all(line in remaining for line in wanted):
        # A second answer also adds lines, but ones that look like the others.
        shapes = {_shape(line) for line in wanted}
        if any(_shape(line) not in shapes for line in printed):
            return "the right lines are all there, with others among them: debug output? Print it to stderr"
    if expected and len(got) >= len(expected) and re.match(rb"(?i)\s*(please|enter|input)\b", output):
        return "the program prints a prompt, which counts as output"
    return ""


def _shape(tokens: list[bytes]) -> tuple[bool, ...]:
    return tuple(token.lstrip(b"-").isdigit() for token in tokens)


def _text(source: Source) -> str:
    return dict(source.files)[source.main].read()[: MIB // 4].decode(errors="replace") if source.units else ""


def _code(source: Source) -> str:
    """The main file, less comments and what is compiled only on the author's machine."""
    if source.language.family == "python":
        return re.sub(r"#.*", "", _text(source))
    return _LOCAL_ONLY.sub("", without_comments(_text(source)))
