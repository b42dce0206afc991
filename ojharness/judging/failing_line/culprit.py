"""From the faults of a debug run to the program's own lines, the likeliest cause first."""

import re
import signal
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ojharness.execution.debugging.faults import StackFrame, TracedFault
from ojharness.execution.programs.families import without_comments
from ojharness.judging.evidence import FailingLine, Trait
from ojharness.judging.failing_line.causes import RUNAWAY_SORT, Cause, cause_of
from ojharness.judging.failing_line.comparators import comparator_of
from ojharness.judging.failing_line.own_lines import OwnLines
from ojharness.judging.failing_line.traces import OVERFLOW, location_in_trace

_UNGUARDED = "__unguarded_"  # The loops of std::sort that rely on the comparator to stop them.
_GOES_ON = ("arithmetic", "comparator", "deep")


class Culprit(NamedTuple):
    """A fault, at the program's own line if it has one."""

    cause: str
    location: FailingLine | None
    traits: tuple[Trait, ...] = ()
    is_idiom: bool = False  # Whether the library only objects to something that contestants rely on.
    is_arithmetic: bool = False  # As a signed overflow is.

    @property
    def is_shortage(self) -> bool:
        """Of stack or memory, of which the debug build needs more than the plain one."""
        return Trait.SHORTAGE in self.traits


def culprits_in(faults: Sequence[TracedFault], lines: OwnLines, stderr: str) -> list[Culprit]:
    """The first fault leads, unless it is arithmetic that the one that ended the run hardly follows from."""
    real = [fault for fault in faults if fault.kind != "deep"]
    found = [
        _culprit(fault, lines, stderr)._replace(is_arithmetic=fault.kind == "arithmetic") for fault in real
    ]
    if found and real[-1].kind not in _GOES_ON and Trait.NEAR_MISS in found[-1].traits:
        found.insert(0, found.pop())
    if not any(fault.kind == "overflow" for fault in faults):
        found += [_culprit(fault, lines, stderr) for fault in faults if fault.kind == "deep"]
    by_line: dict[object, Culprit] = {}
    for one in found:
        by_line.setdefault((one.location.path, one.location.line) if one.location else one.cause, one)
    return list(by_line.values())


def _culprit(fault: TracedFault, lines: OwnLines, stderr: str) -> Culprit:
    own = [frame for frame in fault.frames if frame.line and lines.name_of(frame.file)]
    if fault.kind in ("overflow", "deep"):
        return _of_stack(fault, own, lines)
    if fault.kind == "signal" and (panic := location_in_trace(lines, stderr)):
        return Culprit(panic.message, panic)
    cause = cause_of(fault, stderr)
    if fault.kind == "hidden" and not own:
        return Culprit(cause.text, _first_mention(lines, fault.details, cause.text))
    if panicked := lines.source.language.family == "rust" and re.search(r"panicked at .*\n(.*)", stderr):
        cause = Cause(panicked[1])
    if callers := _callers_of_runaway_sort(fault, own, lines):
        cause, own = RUNAWAY_SORT, callers
    text, traits = cause
    if not own:
        return Culprit(text, None, traits)
    if Trait.LOOSE_COMPARATOR in traits and (loose := comparator_of(_code(lines, own[0]), own[0].line)):
        text += f"; line {loose.line} needs `{loose.operator[0]}` for `{loose.operator}`"
    location = lines.at(own[0].file, own[0].line, text, traits)
    return Culprit(text, location, traits, _is_idiom(fault, location))


def _first_mention(lines: OwnLines, name: str, cause: str) -> FailingLine | None:
    """Stands for a variable's declaration, since clang's debug builds have no line for that."""
    code = without_comments(lines.text_of(lines.source.main))
    found = re.search(rf"\b{re.escape(name)}\b", code)
    return lines.at(lines.source.main, code.count("\n", 0, found.start()) + 1, cause) if found else None


def _is_idiom(fault: TracedFault, location: FailingLine | None) -> bool:
    """`sort(&a[0], &a[n])`, and the policy-based tree that holds equal keys through `less_equal`."""
    if fault.kind != "signal" or not fault.details.startswith(f"{signal.SIGABRT:d} ") or not location:
        return False
    if Trait.INDEX in location.traits:
        return bool(re.search(r"[(,=]\s*&\s*[\w.]+\[", location.code)) and "scanf" not in location.code
    return any("/pb_ds/" in frame.file for frame in fault.frames)


def _callers_of_runaway_sort(fault: TracedFault, own: list[StackFrame], lines: OwnLines) -> list[StackFrame]:
    """A fault inside the comparator itself may as well be that function's own."""
    depth = next((at for at, frame in enumerate(fault.frames) if _UNGUARDED in frame.function), None)
    if depth is None or fault.kind in _GOES_ON:
        return []
    callers = [frame for frame in fault.frames[depth:] if frame in own]
    is_loose = (
        fault.kind == "address" and callers and comparator_of(_code(lines, callers[0]), callers[0].line)
    )
    return callers if len(callers) == len(own) or is_loose else []


def _of_stack(fault: TracedFault, own: list[StackFrame], lines: OwnLines) -> Culprit:
    """A recursion is blamed on its call. The innermost frame is wherever the room happened to run out."""
    frame, times = Counter(own).most_common(1)[0] if own else (None, 0)
    if times < 2:
        cause = f"{OVERFLOW}: the local variables are too large; make large arrays global"
    elif fault.kind == "deep":
        cause = f"{OVERFLOW}: this recursion goes too deep, and its stack counts as memory"
    else:
        cause = f"{OVERFLOW}: this recursion goes too deep, or never ends"
    return Culprit(cause, lines.at(frame.file, frame.line, cause) if frame else None, (Trait.SHORTAGE,))


def _code(lines: OwnLines, frame: StackFrame) -> str:
    return without_comments(lines.text_of(lines.name_of(frame.file) or lines.source.main))
