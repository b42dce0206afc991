"""The failing line in what a runtime prints as it dies."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ojharness.judging.evidence import FailingLine
from ojharness.judging.failing_line.own_lines import OwnLines

OVERFLOW = "a stack overflow"
_PLAIN_WORDS = (
    (
        r"IndexError: (?!pop)|IndexOutOf(Bounds|Range)|ArgumentOutOfRange"
        r"|(index|bounds) out of (range|bounds)|out of range for slice|index too large|Error in array index",
        "an index is outside its array",
    ),
    (
        r"ZeroDivision|DivideByZero|(/|divide|divided|[Dd]ivision) by (zero|0)|divisor of zero",
        "a division by zero",
    ),
    (r"attempt to \w+( \w+)? with overflow|OverflowException|integer overflow", "an integer overflow"),
    (r"RecursionError|StackOverflow|call stack size|SystemStackError|stack overflow", OVERFLOW),
    (r"MemoryError|OutOfMemory", "it asks for more memory than there is"),
    (r"violates its general contract|implement a total order", "a comparator is not strict"),
    (r"EOFError|NoSuchElementException$|No line found|end of file", "it reads past the end of the input"),
    (r"NullPointer|NullReference|nil pointer|of (undefined|null)|for nil|'NoneType'", "a value is missing"),
)
_NUMBER = r"(\d{1,9})"
_REPEATED = 3


class Trace(NamedTuple):
    """What a runtime said, and the places that it named, innermost first."""

    words: str
    places: list[tuple[str, str]]  # A file and a line.


def location_in_trace(lines: OwnLines, stderr: str) -> FailingLine | None:
    """The innermost of the program's own lines. Of a runaway recursion, the one that repeats."""
    language = lines.source.language
    reader = _READERS.get(language.family or language.id)
    for words, places in reader(stderr) if reader else ():
        own = [place for place in places if lines.name_of(place[0])]
        plain = next((plain for pattern, plain in _PLAIN_WORDS if re.search(pattern, words)), "")
        if own and plain == OVERFLOW and (commonest := Counter(own).most_common(1)[0])[1] >= _REPEATED:
            own = [commonest[0]]
        if own:
            return lines.at(
                own[0][0],
                int(own[0][1]),
                f"{plain} ({words})" if words not in plain and plain else plain or words,
            )
    return None


def _python(stderr: str) -> Iterator[Trace]:
    # The start of a long one may have been cut off.
    for trace in reversed(re.split(r"Traceback \(most recent call last\):\n", stderr)):
        frames = list(re.finditer(rf'(?m)^  File "(.*)", line {_NUMBER}', trace))
        if frames and (words := re.search(r"(?m)^[A-Za-z_].*", trace[frames[-1].end() :])):
            yield Trace(words[0], [(frame[1], frame[2]) for frame in reversed(frames)])


def _jvm(stderr: str) -> Iterator[Trace]:
    """The deepest cause first."""
    lead = r'(?m)^(?:.*?Exception in thread "[^"\n]*" |Caused by: )?'
    parts = re.split(lead + r"(?:[a-z]\w*\.)*([\w$]*(?:Exception|Error)\b.*)", stderr)
    traces = list(zip(parts[1::2], parts[2::2], strict=True))
    if not traces and stderr.count("\n\tat ") > 100:  # No other trace is so long that its start is cut off.
        traces = [("StackOverflowError", stderr)]
    for words, frames in reversed(traces):
        yield Trace(words, re.findall(rf"(?m)^\tat (?!java\.)[^\n(]*\(([^\n:]+):{_NUMBER}\)", frames))


def _rust(stderr: str) -> Iterator[Trace]:
    for file, line, words in re.findall(rf"panicked at ([^'\n]+):{_NUMBER}:\d+:\n(.*)", stderr):
        yield Trace(words, [(file, line)])
    for words, file, line in re.findall(rf"panicked at '(.*)', (.+):{_NUMBER}:\d+", stderr):  # Before 1.73.
        yield Trace(words, [(file, line)])


def _go(stderr: str) -> Iterator[Trace]:
    if found := re.search(r"(?m)(?:panic|^fatal error): (?:runtime error: )?(.*)", stderr):
        yield Trace(found[1], re.findall(rf"(?m)^\t(.+\.go):{_NUMBER}", stderr[found.end() :]))


def _javascript(stderr: str) -> Iterator[Trace]:
    for words, frames in reversed(
        re.findall(r"(?m)^(\w*Error\b.*)\n(?:.*\n){0,8}?((?: +at .*\n?)+)", stderr)
    ):
        yield Trace(words, re.findall(rf"(?:\(|at )((?:file://)?/[^\n]*?):{_NUMBER}:\d+", frames))
    # What is thrown need not be an Error, and then only its line is quoted.
    for file, line, words in re.findall(rf"(?m)^((?:file://)?/.*):{_NUMBER}\n.*\n *\^+\n+(.*)", stderr):
        yield Trace(f"it throws {words}", [(file, line)])


def _csharp(stderr: str) -> Iterator[Trace]:
    if found := re.search(r"(?:Unhandled Exception:\s|Stack overflow: )(?:System\.)?(.*)", stderr):
        words = found[1] if found[0].startswith("Unhandled") else "StackOverflowException"
        yield Trace(words, re.findall(rf"\] in (.+\.cs):{_NUMBER}", stderr[found.end() :]))


def _ruby(stderr: str) -> Iterator[Trace]:
    if found := re.search(r"(?m)^.+:\d+:in [`'].*?': (.* \([\w:]+\))$", stderr):
        yield Trace(found[1], re.findall(rf"(?m)^(?:\tfrom )?(.+?):{_NUMBER}:in ", stderr[found.start() :]))


def _haskell(stderr: str) -> Iterator[Trace]:
    if found := re.search(r"(?m)^submission\.bin: (?:(\S+\.hs):\(?(\d{1,9})\S*: )?(.*)", stderr):
        calls = re.findall(rf"called at (\S+\.hs):{_NUMBER}", stderr)
        yield Trace(found[3], [(found[1], found[2])] if found[1] else calls)


_READERS: dict[str, Callable[[str], Iterator[Trace]]] = {
    "python": _python,
    "java": _jvm,
    "kotlin": _jvm,
    "rust": _rust,
    "go": _go,
    "javascript": _javascript,
    "csharp": _csharp,
    "ruby": _ruby,
    "haskell": _haskell,
}
