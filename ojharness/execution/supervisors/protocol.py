"""What the judge and a supervisor say to each other. Both supervisors repeat these numbers.

The judge sends SETUP with the Landlock ruleset, then each seccomp filter behind its LENGTH. For a run it
sends REQUEST with the input and output descriptors, then the NUL-ended arguments. The supervisor answers with
REPLY and the start and end of standard error. Any message during a run cancels it.

Only the C supervisor knows RESIDENT. Such a request has no descriptors: the input follows the arguments,
behind its LENGTH, and the output follows the reply. resident.h tells the rest. With SERIES too, that
input is many, each behind its LENGTH, and the output is that of each run that succeeded, behind its SERIAL.

Only the fork server knows LOAD, whose arguments are those of `forkserver.Program`. Its
reply has the CPU time and memory of loading, or is DECLINED. Until UNLOAD, which has no reply, each run is
then a fork that holds this program, unless it asks for a NEW_INTERPRETER.
"""

import struct
from enum import IntEnum

from msgspec import Struct
from msgspec.structs import replace

SETUP = struct.Struct("=3Q")  # cookie, filters for the supervisor, filters for each child
LENGTH = struct.Struct("=Q")
# Flags, argument bytes; µs of CPU, wall clock and patience; bytes of memory, output, disk and stack.
REQUEST = struct.Struct("=9Q")
# Wait status, Stop; µs of CPU, wall clock and sleep; bytes of memory, memory that a `ulimit` refused, output,
# stderr written and stderr kept.
REPLY = struct.Struct("=10q")
SERIAL = struct.Struct("=2q")  # µs of CPU, bytes of output
UNWATCHED = -1  # In place of the refused bytes, where they are not known.

CANCEL, DIRECT_OUTPUT, MERGE_STDERR, PROCESSES = 1, 2, 4, 8
SWAP_STREAMS = 16  # Standard error is the output, and standard output is cut short as that usually is.
RESIDENT, NEW_RESIDENT = 32, 64  # The second ends the one that is there first.
LONG_LIVED = 128  # Its limits are checked a tenth as often, since watching would cost more than it does.
SERIES = 256
LOAD, UNLOAD, NEW_INTERPRETER = 512, 1024, 2048
STDERR_TO_FILE = 4096  # Standard error goes whole into STDERR_FILE, in the working folder.
STDERR_FILE = ".stderr"
PID_PLACEHOLDER = 0x7EAD1D00  # In a filter, stands for the process that installs it.
# A supervisor takes this off the names of its variables. So LD_PRELOAD, say, acts on the program alone, and
# not on bubblewrap or the supervisor, which start unconfined.
FOR_PROGRAM = "FOR_PROGRAM_"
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
    STARVED = 9  # The machine gave it too little time to tell anything.
    ENDLESS = 10  # Not from a supervisor: its conversation ran out of time.
    DECLINED = 11  # By a resident or the fork server. Only a cold run can tell.


class Caps(Struct, frozen=True):
    """Where the supervisor stops a run."""

    cpu_s: float
    wall_s: float  # Computing or asleep. Waiting for a core or for the disk does not count.
    memory_bytes: int
    output_bytes: int
    disk_bytes: int
    stack_bytes: int

    @property
    def patience_s(self) -> float:
        """How long the run may take with all its waiting, before the machine counts as too busy."""
        return 20 * self.wall_s + 60

    def well_within(self, quick_s: float) -> "Caps":
        """For a warm run, which gains little beyond `quick_s`. One that keeps these would keep ours cold."""
        cpu_s = min(quick_s, self.cpu_s / 3)
        wall_s = min(self.wall_s / 2, 2 * quick_s)
        return replace(self, cpu_s=cpu_s, wall_s=wall_s, memory_bytes=self.memory_bytes // 2)


class RunStats(Struct, frozen=True):
    """What a supervisor measured of one run. It holds no verdict."""

    stop: Stop
    exit_code: int  # Minus the signal, if one killed it.
    cpu_s: float
    wall_s: float
    memory_bytes: int
    output_bytes: int
    stderr: bytes  # Its start and its end.
    stderr_bytes: int = 0
    asleep_s: float = 0.0
    wrote_files: bool = False
    read_input: bool = False  # Whether it is known to have read from standard input.
    shortage: str = ""  # An inherited limit that it met or may have met, and need not have told of.

    @property
    def own_s(self) -> float:
        """Computing or asleep."""
        return self.cpu_s + self.asleep_s

    @property
    def was_crowded(self) -> bool:
        """Whether it had to share its core, which can also stretch its CPU time."""
        return self.wall_s - self.asleep_s > 1.25 * self.cpu_s + 0.05

    @property
    def succeeded(self) -> bool:
        return not (self.stop or self.exit_code)
