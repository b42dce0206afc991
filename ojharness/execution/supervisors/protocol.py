"""What the judge and a supervisor say to each other. Both supervisors repeat these numbers.

The judge sends SETUP with the Landlock ruleset, then each seccomp filter behind its LENGTH. For a run it
sends REQUEST with the input and output descriptors, then the NUL-ended arguments. The supervisor answers with
REPLY and the start and end of standard error. Any message during a run cancels it.
"""

import struct
from enum import IntEnum

from msgspec import Struct

SETUP = struct.Struct("=3Q")  # cookie, filters for the supervisor, filters for each child
LENGTH = struct.Struct("=Q")
REQUEST = struct.Struct("=8Q")  # flags, argument bytes, CPU µs, wall µs, memory, output, disk, stack
REPLY = struct.Struct("=8q")  # wait status, Stop, CPU µs, wall µs, memory, output, stderr written, kept

CANCEL, DIRECT_OUTPUT, MERGE_STDERR, PROCESSES = 1, 2, 4, 8
PID_PLACEHOLDER = 0x7EAD1D00  # In a filter, stands for the process that installs it.
STDERR_HEAD = 4096
MAX_THREADS = 1024


class Stop(IntEnum):
    """Why a run ended."""

    EXITED = 0
    CPU = 1
    WALL = 2
    MEMORY = 3
    OUTPUT = 4
    DISK = 5
    THREADS = 6
    CANCELLED = 7
    NOT_STARTED = 8


class Caps(Struct, frozen=True):
    """Where the supervisor stops a run."""

    cpu_s: float
    wall_s: float
    memory_bytes: int
    output_bytes: int
    disk_bytes: int
    stack_bytes: int


class RunStats(Struct, frozen=True):
    """What a supervisor measured of one run. It holds no verdict."""

    stop: Stop
    exit_code: int  # Minus the signal, if one killed it.
    cpu_s: float
    wall_s: float
    memory_bytes: int
    output_bytes: int
    stderr: bytes

    @property
    def succeeded(self) -> bool:
        return not (self.stop or self.exit_code)
