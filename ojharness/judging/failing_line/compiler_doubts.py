"""The compiler's warnings that point at a likely fault."""

import re

from ojharness.execution.builds import CompileError, build
from ojharness.execution.debugging.variants import warning_build_of
from ojharness.execution.isolation.jail import Sandbox
from ojharness.judging.evidence import FailingLine
from ojharness.judging.failing_line.own_lines import OwnLines
from ojharness.model import Source

_WARNING = re.compile(
    r"(?m)^(?P<callers>(?: +inlined from .*\n)*)"
    r"(?P<place>.+?:\d{1,9}):(?:\d+:)? warning: (?P<words>.*) \[-W(?P<kind>[\w+-]+)[^\]\n]*\]$"
)
# The graver come first. Each has our words, where the compiler's own would puzzle a beginner.
_LIKELY = {
    "return-type": "this function may end without returning a value",
    "implicit-function-declaration": "{}: without its header, it is taken to return int",
    **dict.fromkeys(("uninitialized", "maybe-uninitialized", "sometimes-uninitialized", "format"), "{}"),
    **dict.fromkeys(("array-bounds", "aggressive-loop-optimizations", "stringop-overflow"), "{}"),
    **dict.fromkeys(("overflow", "integer-overflow", "constant-conversion", "shift-count-overflow"), "{}"),
    **dict.fromkeys(("div-by-zero", "division-by-zero", "sequence-point", "unsequenced"), "{}"),
    **dict.fromkeys(("return-local-addr", "return-stack-address", "dangling-pointer"), "{}"),
    **dict.fromkeys(("sizeof-pointer-memaccess", "sizeof-array-argument", "memset-elt-size"), "{}"),
    **dict.fromkeys(("memset-transposed-args", "parentheses", "unused-value", "unused-comparison"), "{}"),
    **dict.fromkeys(("empty-body", "misleading-indentation", "tautological-compare", "bool-compare"), "{}"),
    **dict.fromkeys(("duplicated-cond", "logical-op", "int-in-bool-context", "type-limits"), "{}"),
}
# Habits of contest code, which mean what they say: `a && b || c`, `l + r >> 1`, `x << 1 | 1`.
_HABITS = re.compile(
    r"within '\|\||\binside '|around arithmetic|around '[-+]|lower precedence than '[-+]|\bmain\b|%I64"
    r"|operand of comma|'%[du]' expects argument of type '(unsigned )?int', but .*(size_t|long unsigned)"
)
_ASSIGNING_IF = r"\bif\s*\([^()]*[^=!<>]=[^=]"
_MOST = 3


def doubts_about(source: Source, sandbox: Sandbox) -> list[FailingLine]:
    try:
        messages = build(warning_build_of(source), sandbox).messages()
    except CompileError:
        return []
    messages = re.sub("[‘’]", "'", messages)
    lines, found = OwnLines(source), dict[tuple[str, int], FailingLine]()
    likely = [
        one
        for one in _WARNING.finditer(messages)
        if one["kind"] in _LIKELY and not _HABITS.search(one["words"])
    ]
    for one in sorted(likely, key=lambda one: list(_LIKELY).index(one["kind"])):
        places = [one["place"]]
        if "uninitialized" in one["kind"] and re.match(r"'\w+'", one["words"]):  # As in `cout << sum`.
            places += re.findall(r"' at (.+?:\d{1,9})(?::\d+)?[,:]\n", one["callers"])
        message = _LIKELY[one["kind"]].format(one["words"])
        own = (lines.at(file, int(line), message) for file, _, line in (at.rpartition(":") for at in places))
        if (location := next(filter(None, own), None)) and not _is_meant(location):
            found.setdefault((location.path, location.line), location)
    return list(found.values())[:_MOST]


def _is_meant(warning: FailingLine) -> bool:
    """A template's macros are well worn, and so are `return memo = x` and `while (c = next())`."""
    is_assignment = re.search(r"assignment (?:used as truth|as a condition)", warning.message)
    return warning.code.startswith("#") or bool(is_assignment and not re.search(_ASSIGNING_IF, warning.code))
