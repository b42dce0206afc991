"""The hard limits that the judge was started under. No program that it starts can raise them."""

import contextlib
import math
import resource

from ojharness.base.units import show_bytes

# By their flags of `ulimit`.
_LIMITS = {
    "v": (resource.RLIMIT_AS, "address space"),
    "d": (resource.RLIMIT_DATA, "data memory"),
    "s": (resource.RLIMIT_STACK, "the stack"),
    "f": (resource.RLIMIT_FSIZE, "the size of a file"),
    "t": (resource.RLIMIT_CPU, "CPU time"),
    "n": (resource.RLIMIT_NOFILE, "the number of open files"),
    "u": (resource.RLIMIT_NPROC, "the number of processes and threads"),
}


def hard_limit(flag: str) -> float:
    hard = resource.getrlimit(_LIMITS[flag][0])[1]
    return math.inf if hard == resource.RLIM_INFINITY else hard


def lift_soft_limits() -> None:
    """For a process that is ours alone. Soft limits are a shell's defaults, and no one's verdict."""
    for flag in "vdft":
        hard = resource.getrlimit(_LIMITS[flag][0])[1]
        with contextlib.suppress(OSError, ValueError):
            resource.setrlimit(_LIMITS[flag][0], (hard, hard))


def describe_limit(flag: str) -> str:
    value = hard_limit(flag)
    amount = show_bytes(value) if flag in "vdsf" else f"{value:,}" + " s" * (flag == "t")
    return f"{_LIMITS[flag][1]} is limited to {amount} by `ulimit -H{flag}`"


def unusual_limits() -> list[str]:
    """Those that an ordinary shell does not have, in words."""
    return [describe_limit(flag) for flag in "vdft" if hard_limit(flag) < math.inf]
