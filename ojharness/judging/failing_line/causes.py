"""What the faults of a debug build mean, in plain words."""

import re
import signal

from ojharness.base.text import count_of
from ojharness.execution.debugging.faults import Fault

OUTSIDE = "an index is outside its array"
NOT_STRICT = "the comparator is not strict"
TOO_MUCH = "it asks for more memory than there is"

_NULL_PAGE = 4096
_FROM_THE_KERNEL = 0x80  # The address was not even well formed, so none is given.
# What an uninitialised int or long long holds under GCC, under clang, and on the sanitizer's heap.
_POISON = r"-(16843010|72340172838076674|1431655766|6148914691236517206|1094795586|4702111234474983746)\b"
# Each is a pattern for a tool's own words, and ours.
_UNDEFINED = (
    (r"index (\S+) out of bounds for type '(.*?) ?(\[.*\])'", r"index \1 is outside \2\3"),
    (
        r"integer overflow: (.*) cannot be represented in type '(.*?)'",
        r"signed overflow: \1 does not fit in \2",
    ),
    (
        r"(negation of \S+|division of \S+ by -1) cannot be represented in type '(.*?)'",
        r"signed overflow: the \1 does not fit in \2",
    ),
    (r"division by zero", "division by zero"),
    (
        r"(\S+) is outside the range of representable values of type '(.*?)'",
        r"overflow: \1 does not fit in \2",
    ),
    (r"shift exponent (\S+) is too large for (\S+) type '(.*?)'", r"a shift by \1 is too far for the \2 \3"),
    (r"shift exponent (\S+) is negative", r"a shift by \1, which is negative"),
    (
        r"left shift of (\S+) by (\S+) places cannot be represented in type '(.*?)'",
        r"signed overflow: \1 << \2 does not fit in \3",
    ),
    (r"end of a value-returning function", "this function ends without returning a value"),
    (r"null pointer", "it uses a null pointer, or an element of an empty container"),
    (
        r"load of value \d+, which is not a valid value for type '_?[bB]ool'",
        "it reads a bool that was never set, or set by memset",
    ),
    (r"pointer index expression", f"{OUTSIDE}, and far outside"),
)
_LIBRARY = (
    (
        r"out-of-bounds index (\S+), but container only holds (\d+) element",
        r"index \1 is outside a container of size \2",
    ),
    (r"which is (\d+)\) >= [^\n]*?\(which is (\d+)\)", r"index \1 is outside a container of size \2"),
    (r"irreflexive requirements", f"{NOT_STRICT}: it puts an element before itself"),
    (
        r"access an element in an empty container|Assertion '!(?:this->)?empty\(\)'",
        "it takes an element from an empty container",
    ),
    (r"Assertion '_*(?:n|pos) <=? [^']*' failed", OUTSIDE),
    (r"attempt to (\w+) a past-the-end iterator", r"it tries to \1 end(), which is past the last element"),
    (r"attempt to decrement a dereferenceable \(start-of-sequence\)", "it steps back from begin()"),
    (r"singular iterator", "it uses an iterator after its element was erased, or its container grew"),
    (r"are not (?:partitioned|sorted)", "this needs a sorted range, and the range is not sorted"),
    (r"falls outside its valid range", "it moves an iterator outside its container"),
    (
        r"requires a valid iterator range",
        "the range ends before it begins, or its ends do not belong together",
    ),
    (
        r"instance of '(?:std::bad_alloc|std::length_error|std::bad_array_new_length)'",
        f"{TOO_MUCH}: is a size negative, or huge?",
    ),
    (r"instance of '(.*?)' what\(\): (.*)", r"nothing catches the \1 that is thrown here: \2"),
    (r"instance of '(.*?)'", r"nothing catches the \1 that is thrown here"),
    (r"Assertion [`'](.*)' failed", r"the assertion `\1` fails"),
    (r"Error: (.*?)\. Objects involved", r"\1"),
)
_ADDRESSES = (
    (r"heap-use-after-free", "it uses memory that was freed, as by a reference into a vector that has grown"),
    (r"stack-use-after", "it uses a variable after the end of its block"),
    (r"double-free", "it frees memory twice"),
    (r"bad-free", "it frees what was never allocated"),
    (r"allocation-size|out-of-memory|calloc-overflow", f"{TOO_MUCH}: is a size negative, or huge?"),
    (r"param-overlap", "it copies between ranges that overlap, which needs memmove"),
    (r"negative-size", "it passes a negative size"),
)


def cause_of(fault: Fault, stderr: str) -> str:
    """`stderr` is the run's, where the C++ library and `assert` leave their last words."""
    match fault.kind:
        case "undefined" | "arithmetic":
            said = fault.details.partition(" ")[2]
            said = said[:1].lower() + said[1:]
            return _with_poison(_reworded(_UNDEFINED, said) or f"undefined behaviour: {said}")
        case "address":
            return _reworded(_ADDRESSES, fault.details) or _outside(fault.details)
        case "comparator":
            return f"{NOT_STRICT}: swapping its arguments must change its sign, and equal ones must give 0"
        case "hidden":
            return hidden_function(fault.details)
        case "exit":
            return f"it calls exit({fault.details})"
    if not (numbers := re.fullmatch(r"(\d+) (-?\d+) (\d+)", fault.details)):
        return "it crashes"
    number, code, address = map(int, numbers.groups())
    if number == signal.SIGABRT:
        return _with_poison(_reworded(_LIBRARY, _last_words(stderr)) or "it aborts")
    if number in (signal.SIGSEGV, signal.SIGBUS):
        if address < _NULL_PAGE and code != _FROM_THE_KERNEL:
            return "it uses a null pointer"
        return "an invalid memory access: an index is far outside its array, or a pointer is bad"
    return "division by zero" if number == signal.SIGFPE else "it runs an illegal instruction"


def hidden_function(name: str) -> str:
    return f"the global `{name}` hides the C library's function {name}(), which is then called: rename it"


def _last_words(stderr: str) -> str:
    """On one line, since the library wraps its own."""
    starts = [stderr.rfind(start) for start in ("\nError: ", "terminate called", "Assertion ")]
    return " ".join(stderr[max(0, *starts) :].split())


def _reworded(table: tuple[tuple[str, str], ...], words: str) -> str:
    for pattern, ours in table:
        if found := re.search(pattern, words):
            # An index of -1 has become a size_t by the time that the library sees it.
            return re.sub(r"\b1844674407\d{10}\b", lambda big: str(int(big[0]) - 2**64), found.expand(ours))
    return ""


def _outside(details: str) -> str:
    if not (found := re.fullmatch(r"\S+ (\d) (\S+) (-?\d+) (\d+) (.*)", details)) or found[4] == "0":
        return OUTSIDE
    verb, offset, size = "writes" if found[1] == "1" else "reads", int(found[3]), int(found[4])
    name = re.sub(r":\d+$", "", found[5])
    what = f"`{name}`" if name.isidentifier() else "a heap block" if found[2] == "heap" else "an array"
    where = "before the start" if offset < 0 else "past the end"
    return f"{OUTSIDE}: it {verb} {where} of {what} ({count_of(size, 'byte')})"


def _with_poison(cause: str) -> str:
    return cause + (
        "; a variable that was never set has such a value here" if re.search(_POISON, cause) else ""
    )
