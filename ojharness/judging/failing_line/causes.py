"""What the faults of a debug build mean, in plain words."""

import re
import signal
from typing import NamedTuple

from ojharness.base.text import count_of
from ojharness.execution.debugging.faults import TracedFault
from ojharness.judging.evidence import Trait


class Cause(NamedTuple):
    """Why a program crashed: in words for its author, and in traits for the judge."""

    text: str
    traits: tuple[Trait, ...] = ()


class _Rewording:
    """A pattern for a tool's own words, with ours, which may refer to its groups.

    A group called `index` holds the index that was out of range. A small one makes the cause a near miss.
    """

    def __init__(self, pattern: str, ours: str, *traits: Trait) -> None:
        self.pattern, self.ours, self.traits = pattern, ours, traits


_OUTSIDE = "an index is outside its array"
_TOO_MUCH = "it asks for more memory than there is: is a size negative, or huge?"
_NOT_STRICT = "the comparator is not strict"
_OF_A_COMPARATOR = (Trait.LOOSE_COMPARATOR, Trait.NEAR_MISS)
RUNAWAY_SORT = Cause(f"{_NOT_STRICT}, so sorting ran off the end of the array", _OF_A_COMPARATOR)

_NULL_PAGE = 4096
_FROM_THE_KERNEL = 0x80  # The address was not even well formed, so none is given.
# What an uninitialised int or long long holds under GCC, under clang, and on the sanitizer's heap.
_POISON = r"-(16843010|72340172838076674|1431655766|6148914691236517206|1094795586|4702111234474983746)\b"
_UNDEFINED = (
    _Rewording(
        r"index (?P<index>\S+) out of bounds for type '(.*?) ?(\[.*\])'",
        r"index \1 is outside \2\3",
        Trait.INDEX,
    ),
    _Rewording(
        r"integer overflow: (.*) cannot be represented in type '(.*?)'",
        r"signed overflow: \1 does not fit in \2",
    ),
    _Rewording(
        r"(negation of \S+|division of \S+ by -1) cannot be represented in type '(.*?)'",
        r"signed overflow: the \1 does not fit in \2",
    ),
    _Rewording(r"division by zero", "division by zero"),
    _Rewording(
        r"(\S+) is outside the range of representable values of type '(.*?)'",
        r"overflow: \1 does not fit in \2",
    ),
    _Rewording(
        r"shift exponent (\S+) is too large for (\S+) type '(.*?)'", r"a shift by \1 is too far for the \2 \3"
    ),
    _Rewording(r"shift exponent (\S+) is negative", r"a shift by \1, which is negative"),
    _Rewording(
        r"left shift of (\S+) by (\S+) places cannot be represented in type '(.*?)'",
        r"signed overflow: \1 << \2 does not fit in \3",
    ),
    _Rewording(r"end of a value-returning function", "this function ends without returning a value"),
    _Rewording(r"null pointer", "it uses a null pointer, or an element of an empty container", Trait.POINTER),
    _Rewording(
        r"load of value \d+, which is not a valid value for type '_?[bB]ool'",
        "it reads a bool that was never set, or set by memset",
    ),
    _Rewording(r"pointer index expression", f"{_OUTSIDE}, and far outside", Trait.INDEX),
)
_LIBRARY = (
    _Rewording(
        r"out-of-bounds index (?P<index>\S+), but container only holds (\d+) element",
        r"index \1 is outside a container of size \2",
        Trait.INDEX,
    ),
    _Rewording(
        r"which is (?P<index>\d+)\) >= [^\n]*?\(which is (\d+)\)",
        r"index \1 is outside a container of size \2",
        Trait.INDEX,
    ),
    _Rewording(
        r"irreflexive requirements", f"{_NOT_STRICT}: it puts an element before itself", *_OF_A_COMPARATOR
    ),
    _Rewording(
        r"access an element in an empty container|Assertion '!(?:this->)?empty\(\)'",
        "it takes an element from an empty container",
        Trait.NEAR_MISS,
    ),
    _Rewording(r"Assertion '_*(?:n|pos) <=? [^']*' failed", _OUTSIDE, Trait.INDEX),
    _Rewording(
        r"attempt to (\w+) a past-the-end iterator", r"it tries to \1 end(), which is past the last element"
    ),
    _Rewording(r"attempt to decrement a dereferenceable \(start-of-sequence\)", "it steps back from begin()"),
    _Rewording(
        r"singular iterator", "it uses an iterator after its element was erased, or its container grew"
    ),
    _Rewording(r"are not (?:partitioned|sorted)", "this needs a sorted range, and the range is not sorted"),
    _Rewording(r"falls outside its valid range", "it moves an iterator outside its container"),
    _Rewording(
        r"requires a valid iterator range",
        "the range ends before it begins, or its ends do not belong together",
    ),
    _Rewording(
        r"instance of '(?:std::bad_alloc|std::length_error|std::bad_array_new_length)'",
        _TOO_MUCH,
        Trait.SHORTAGE,
    ),
    _Rewording(r"instance of '(.*?)' what\(\): (.*)", r"nothing catches the \1 that is thrown here: \2"),
    _Rewording(r"instance of '(.*?)'", r"nothing catches the \1 that is thrown here"),
    _Rewording(r"Assertion [`'](.*)' failed", r"the assertion `\1` fails", Trait.ASSERTION),
    _Rewording(r"Error: (.*?)\. Objects involved", r"\1"),
)
_ADDRESSES = (
    _Rewording(
        r"heap-use-after-free",
        "it uses memory that was freed, as by a reference into a vector that has grown",
    ),
    _Rewording(r"stack-use-after", "it uses a variable after the end of its block"),
    _Rewording(r"double-free", "it frees memory twice"),
    _Rewording(r"bad-free", "it frees what was never allocated"),
    _Rewording(r"allocation-size|out-of-memory|calloc-overflow", _TOO_MUCH, Trait.SHORTAGE),
    _Rewording(r"param-overlap", "it copies between ranges that overlap, which needs memmove"),
    _Rewording(r"negative-size", "it passes a negative size"),
)


def cause_of(fault: TracedFault, stderr: str) -> Cause:
    """`stderr` is the run's, where the C++ library and `assert` leave their last words."""
    match fault.kind:
        case "undefined" | "arithmetic":
            said = fault.details.partition(" ")[2]
            said = said[:1].lower() + said[1:]
            as_said = Cause(f"undefined behaviour: {said}", (Trait.POINTER,) if "pointer" in said else ())
            return _with_poison(_reworded(_UNDEFINED, said) or as_said)
        case "address":
            return _reworded(_ADDRESSES, fault.details) or _outside(fault.details)
        case "comparator":
            rule = "swapping its arguments must change its sign, and equal ones must give 0"
            return Cause(f"{_NOT_STRICT}: {rule}", _OF_A_COMPARATOR)
        case "hidden":
            return Cause(hidden_function(fault.details))
        case "exit":
            return Cause(f"it calls exit({fault.details})")
    if not (numbers := re.fullmatch(r"(\d+) (-?\d+) (\d+)", fault.details)):
        return Cause("it crashes")
    number, code, address = map(int, numbers.groups())
    if number == signal.SIGABRT:
        return _with_poison(_reworded(_LIBRARY, _last_words(stderr)) or Cause("it aborts"))
    if number in (signal.SIGSEGV, signal.SIGBUS):
        if address < _NULL_PAGE and code != _FROM_THE_KERNEL:
            return Cause("it uses a null pointer", (Trait.POINTER,))
        text = "an invalid memory access: an index is far outside its array, or a pointer is bad"
        return Cause(text, (Trait.POINTER,))
    return Cause("division by zero" if number == signal.SIGFPE else "it runs an illegal instruction")


def hidden_function(name: str) -> str:
    return f"the global `{name}` hides the C library's function {name}(), which is then called: rename it"


def _last_words(stderr: str) -> str:
    """On one line, since the library wraps its own."""
    starts = [stderr.rfind(start) for start in ("\nError: ", "terminate called", "Assertion ")]
    return " ".join(stderr[max(0, *starts) :].split())


def _reworded(table: tuple[_Rewording, ...], words: str) -> Cause | None:
    for rewording in table:
        if found := re.search(rewording.pattern, words):
            # An index of -1 has become a size_t by the time that the library sees it.
            text = re.sub(r"\b1844674407\d{10}\b", _as_signed, found.expand(rewording.ours))
            has_small_index = re.fullmatch(r"\d{1,7}", found.groupdict().get("index", ""))
            return Cause(text, (*rewording.traits, Trait.NEAR_MISS) if has_small_index else rewording.traits)
    return None


def _as_signed(number: re.Match[str]) -> str:
    return str(int(number[0]) - 2**64)


def _outside(details: str) -> Cause:
    if not (found := re.fullmatch(r"\S+ (\d) (\S+) (-?\d+) (\d+) (.*)", details)) or found[4] == "0":
        return Cause(_OUTSIDE, (Trait.INDEX,))
    verb, offset, size = "writes" if found[1] == "1" else "reads", int(found[3]), int(found[4])
    name = re.sub(r":\d+$", "", found[5])
    what = f"`{name}`" if name.isidentifier() else "a heap block" if found[2] == "heap" else "an array"
    where = "before the start" if offset < 0 else "past the end"
    text = f"{_OUTSIDE}: it {verb} {where} of {what} ({count_of(size, 'byte')})"
    return Cause(text, (Trait.INDEX,) if offset < 0 else (Trait.INDEX, Trait.NEAR_MISS))


def _with_poison(cause: Cause) -> Cause:
    if re.search(_POISON, cause.text):
        return cause._replace(text=f"{cause.text}; a variable that was never set has such a value here")
    return cause
