"""The faults that tracer.c noted in a run, with their addresses turned into lines."""

import re
import shutil
from typing import NamedTuple

from ojharness.base.text import decode
from ojharness.errors import JudgeFault
from ojharness.execution.builds import COMPILE_CAPS, Build
from ojharness.execution.isolation.jail import Jail, Sandbox
from ojharness.execution.runner import Runner
from ojharness.execution.toolchains import roots_of

FAULTS_FILE = ".faults"
NO_SYMBOLIZER = "no line can be named without addr2line: install binutils"

_MOST_BYTES = 1 << 16
_RECORD = re.compile(r"(?m)^(\w+)\t([^\t\n]*)\t((?:[0-9a-f]{1,16} )*)")
_IN_A_LIBRARY = 1 << 40  # The program itself lies far below.


class StackFrame(NamedTuple):
    """A call. Its line is 0 where that is unknown."""

    function: str
    file: str
    line: int


class TracedFault(NamedTuple):
    """One record of the tracer."""

    kind: str
    details: str
    frames: tuple[StackFrame, ...]  # The innermost first.


def symbolizer() -> str | None:
    return shutil.which("addr2line") or shutil.which("llvm-addr2line")


def faults_of(runner: Runner, sandbox: Sandbox) -> list[TracedFault]:
    """Those of its last run, in the order in which they happened."""
    left = runner.left_behind(FAULTS_FILE)
    records = _RECORD.findall(decode(left.read(_MOST_BYTES))) if left else []
    stacks = [[int(word, 16) for word in addresses.split()] for _, _, addresses in records]
    wanted = sorted({address for stack in stacks for address in stack if address < _IN_A_LIBRARY})
    frames = _frames_at(wanted, runner.build, runner.command[0], sandbox)
    return [
        TracedFault(kind, details, tuple(frame for address in stack for frame in frames.get(address, ())))
        for (kind, details, _), stack in zip(records, stacks, strict=True)
    ]


def _frames_at(
    addresses: list[int], build: Build, binary: str, sandbox: Sandbox
) -> dict[int, list[StackFrame]]:
    """Several for an address where calls were inlined. A stranger's binary is read only in a jail."""
    if not (addresses and (tool := symbolizer())):
        return {}
    try:
        with Jail(sandbox, toolchain=roots_of(tool), own=[build.folder]) as jail:
            _, output = jail.run([tool, "-afi", "-e", binary, *map(hex, addresses)], COMPILE_CAPS)
    except JudgeFault:
        return {}
    frames = {}
    for address, lines in re.findall(r"(?m)^0x([0-9a-f]+)\n((?:(?!0x).*\n)*)", decode(output.read())):
        frames[int(address, 16)] = [
            StackFrame(function, file, int(line) if line.isdigit() else 0)
            for function, file, line in re.findall(r"(.*)\n(.*):(\d+|\?).*\n", lines)
        ]
    return frames
