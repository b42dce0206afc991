"""The system calls that confined programs may make, compiled by libseccomp and cached."""

import errno
import functools
import os
import signal
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ojharness.base.blobs import Blob, fingerprint
from ojharness.base.cache import cached_entry
from ojharness.errors import JudgeFault
from ojharness.execution.supervisors.protocol import PID_PLACEHOLDER

# An allow-list, so that calls added to later kernels are refused until someone has thought about them.
_ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek _llseek sendfile splice tee
    copy_file_range open openat creat close close_range dup dup2 dup3 pipe pipe2 fcntl fcntl64 fadvise64
    fsync fdatasync ftruncate ftruncate64 flock
    stat fstat lstat newfstatat statx stat64 fstat64 lstat64 fstatat64 statfs fstatfs
    access faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir umask
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 symlink symlinkat link linkat
    brk mmap mmap2 munmap mremap mprotect madvise mincore msync membarrier pkey_alloc pkey_free pkey_mprotect
    clone fork vfork execve exit exit_group wait4 waitid setpgid setsid pidfd_open
    futex futex_time64 futex_waitv set_robust_list set_tid_address rseq arch_prctl prctl restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack sigreturn
    kill tkill tgkill pause alarm getitimer setitimer signalfd signalfd4
    timer_create timer_settime timer_gettime timer_getoverrun timer_delete
    timerfd_create timerfd_settime timerfd_gettime eventfd eventfd2
    nanosleep clock_nanosleep clock_gettime clock_gettime64 clock_getres gettimeofday time times getrusage
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt
    getpid getppid gettid getpgid getpgrp getsid getuid geteuid getgid getegid getresuid getresgid getgroups
    capget getrlimit ugetrlimit setrlimit getpriority uname sysinfo getrandom getcpu
    sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_max
    sched_get_priority_min landlock_restrict_self
"""
# Anything else is "not implemented", which libraries fall back from. These fail as what they are: denials.
_DENIED = """
    socket connect bind listen accept accept4 memfd_create shmget semget msgget mq_open ptrace
    process_vm_readv process_vm_writev pidfd_send_signal pidfd_getfd rt_sigqueueinfo rt_tgsigqueueinfo
    truncate mknod mknodat chown fchown lchown fchownat setxattr lsetxattr fsetxattr removexattr
    setpriority sched_setaffinity sched_setscheduler setuid setgid mount unshare setns chroot
"""
# Landlock does not cover these. Linkers and build scripts call them, and are content to be told "done".
_METADATA = "chmod fchmod fchmodat utime utimes utimensat futimesat"
_IOCTLS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)  # TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIO*CLEX
_LISTENER_IOCTLS = (0xC0502100, 0xC0182101)  # For supervisors/refusals.h. No program has such a descriptor.
# Older versions of libseccomp lack these names. Their numbers are the same on all usual architectures.
_NEWER_CALLS = {
    "pidfd_send_signal": 424,
    "pidfd_open": 434,
    "close_range": 436,
    "pidfd_getfd": 438,
    "faccessat2": 439,
    "epoll_pwait2": 441,
    "landlock_restrict_self": 446,
    "futex_waitv": 449,
}

_CLONE_THREAD, _CLONE_NEWUSER = 0x10000, 0x10000000
_COOKIE_PLACEHOLDER = (0x7C00C1E1, 0x7C00C1E2)
_INT = 0xFFFFFFFF  # The kernel ignores the upper half of an `int` argument, so a rule must too.


def filters(*, processes: bool, scoped_signals: bool, cookie: int | None) -> tuple[list[bytes], list[bytes]]:
    """The filters for a supervisor, which its children inherit, and those that each child adds.

    A supervisor that passes a `cookie` to clone can itself live under the filter against new processes.
    """
    compiled = _compiled()
    own = [compiled["exceptions"], compiled["builder" if processes else "program"]]
    child = [] if scoped_signals else [compiled["own_signals"]]
    if processes:
        child.append(compiled["one_group"])
    elif cookie is None:
        child.append(compiled["no_processes"])
    else:
        keyed = compiled["keyed_processes"]
        for placeholder, half in zip(_COOKIE_PLACEHOLDER, divmod(cookie, 1 << 32), strict=True):
            keyed = keyed.replace(struct.pack("=I", placeholder), struct.pack("=I", half))
        own.append(keyed)
    return own, child


@functools.cache
def _compiled() -> dict[str, bytes]:
    key = fingerprint(Blob.file(__file__), os.uname().machine)
    folder = cached_entry("filters", key, _compile_all)
    return {name: (folder / name).read_bytes() for name in _FILTERS}


def _compile_all(folder: Path) -> None:
    try:
        import pyseccomp
    except (ImportError, RuntimeError, OSError):
        raise JudgeFault("libseccomp is not installed (Debian and Ubuntu call it libseccomp2)") from None
    for name, make_filter in _FILTERS.items():
        with open(folder / name, "wb") as file:
            make_filter(pyseccomp).export_bpf(file)


def _add(lib: Any, rules: Any, action: int, names: str, *conditions: Any) -> None:
    for name in names.split():
        number = lib.resolve_syscall(lib.Arch.NATIVE, name)
        if (number := _NEWER_CALLS.get(name, -1) if number < 0 else number) >= 0:  # Some are not everywhere.
            rules.add_rule(action, number, *conditions)


def _allow_list(lib: Any, metadata_errno: int) -> Any:
    rules = lib.SyscallFilter(lib.ERRNO(errno.ENOSYS))
    _add(lib, rules, lib.ALLOW, _ALLOWED)
    _add(lib, rules, lib.ERRNO(errno.EPERM), _DENIED)
    _add(lib, rules, lib.ERRNO(metadata_errno), _METADATA)
    _add(lib, rules, lib.ERRNO(errno.EOPNOTSUPP), "fallocate")
    _add(lib, rules, lib.ALLOW, "prlimit64", lib.Arg(0, lib.EQ, 0))
    _add(lib, rules, lib.ERRNO(errno.EPERM), "prlimit64", lib.Arg(0, lib.NE, 0))
    # asyncio needs a stream pair; a datagram pair could still send to someone's listener.
    for kind in (1, 5) if metadata_errno == 0 else (1,):  # rustc starts its linker over a packet pair.
        _add(lib, rules, lib.ALLOW, "socketpair", lib.Arg(0, lib.EQ, 1), lib.Arg(1, lib.MASKED_EQ, 0xF, kind))
    for request in _IOCTLS + _LISTENER_IOCTLS:
        _add(lib, rules, lib.ALLOW, "ioctl", lib.Arg(1, lib.MASKED_EQ, _INT, request))
    return rules


def _exceptions(lib: Any) -> Any:
    """The harmful uses of calls that the allow-list lets through."""
    rules, deny = lib.SyscallFilter(lib.ALLOW), lib.ERRNO(errno.EPERM)
    for command in (8, 15, 1024):  # F_SETOWN and F_SETOWN_EX aim SIGIO at others; F_SETLEASE stalls them.
        _add(lib, rules, deny, "fcntl fcntl64", lib.Arg(1, lib.MASKED_EQ, _INT, command))
    # Landlock before ABI 3 lets a read-only open truncate.
    for access in (os.O_RDONLY, os.O_ACCMODE):
        for name, index in (("open", 1), ("openat", 2)):
            truncating = lib.Arg(index, lib.MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, access | os.O_TRUNC)
            _add(lib, rules, deny, name, truncating)
    _add(lib, rules, deny, "clone", lib.Arg(0, lib.MASKED_EQ, _CLONE_NEWUSER, _CLONE_NEWUSER))
    # A program must die with its supervisor (PR_SET_PDEATHSIG) and stay measurable (PR_SET_DUMPABLE).
    for option, only in ((1, signal.SIGKILL), (4, 1)):
        _add(lib, rules, deny, "prctl", lib.Arg(0, lib.MASKED_EQ, _INT, option), lib.Arg(1, lib.NE, only))
    return rules


def _no_processes(lib: Any, keyed: bool) -> Any:
    rules, deny = lib.SyscallFilter(lib.ALLOW), lib.ERRNO(errno.EPERM)
    cookie = _COOKIE_PLACEHOLDER[0] << 32 | _COOKIE_PLACEHOLDER[1]
    without_cookie = [lib.Arg(2, lib.NE, cookie)] if keyed else []
    _add(lib, rules, deny, "fork vfork")
    _add(lib, rules, deny, "clone", lib.Arg(0, lib.MASKED_EQ, _CLONE_THREAD, 0), *without_cookie)
    return rules


def _one_group(lib: Any) -> Any:
    """Keeps a compiler's processes where one signal reaches them all."""
    rules = lib.SyscallFilter(lib.ALLOW)
    _add(lib, rules, lib.ERRNO(errno.EPERM), "setsid setpgid")
    return rules


def _own_signals(lib: Any) -> Any:
    rules = lib.SyscallFilter(lib.ALLOW)
    _add(lib, rules, lib.ERRNO(errno.EPERM), "kill tkill tgkill", lib.Arg(0, lib.NE, PID_PLACEHOLDER))
    return rules


_FILTERS: dict[str, Callable[[Any], Any]] = {
    "program": functools.partial(_allow_list, metadata_errno=errno.EPERM),
    "builder": functools.partial(_allow_list, metadata_errno=0),
    "exceptions": _exceptions,
    "no_processes": functools.partial(_no_processes, keyed=False),
    "keyed_processes": functools.partial(_no_processes, keyed=True),
    "one_group": _one_group,
    "own_signals": _own_signals,
}
