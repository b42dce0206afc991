import copyreg
import os
import signal
import sys

import pytest

from ojharness.base.bounded import OverLimit, call_bounded
from ojharness.errors import JudgeFault, MachineFault

MIB = 1 << 20


def spin():
    while True:
        pass


def fail(error):
    raise error


def test_a_result_of_any_size_comes_back():
    assert call_bounded(lambda: b"x" * MIB, 10, 64 * MIB) == b"x" * MIB


@pytest.mark.parametrize(
    ("function", "cause"),
    [(spin, "longer than the limit of 0.05 s"), (signal.pause, "longer than the limit of 0.05 s")],
)
def test_a_call_that_spins_or_blocks_is_stopped(function, cause):
    with pytest.raises(OverLimit, match=cause):
        call_bounded(function, 0.05, 64 * MIB)


@pytest.mark.skipif(not os.path.exists("/proc/self/statm"), reason="only Linux limits the address space")
def test_a_call_gets_no_more_memory_than_it_was_given():
    with pytest.raises(OverLimit, match="more memory than the limit of 64 MiB"):
        call_bounded(lambda: len(bytes(1024 * MIB)), 10, 64 * MIB)


def test_errors_reach_the_caller():
    with pytest.raises(MachineFault, match="the disk is full"):
        call_bounded(lambda: fail(MachineFault("the disk is full")), 10, 64 * MIB)
    with pytest.raises(JudgeFault, match=r"internal error at .*KeyError"):
        call_bounded(lambda: fail(KeyError()), 10, 64 * MIB)


def test_an_error_comes_back_where_a_library_pickles_its_causes(monkeypatch):
    def with_causes(error):
        return MachineFault, error.args, {"causes": (error.__context__, error.__traceback__)}

    def fail_twice():
        try:
            fail(KeyError(spin.__code__))
        except KeyError:
            raise MachineFault("the disk is full") from None

    monkeypatch.setitem(copyreg.dispatch_table, MachineFault, with_causes)
    with pytest.raises(MachineFault, match="the disk is full"):
        call_bounded(fail_twice, 10, 64 * MIB)


def test_the_callers_recursion_limit_does_not_apply():
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(10**7)
    try:
        assert call_bounded(sys.getrecursionlimit, 10, 64 * MIB) < 2000
    finally:
        sys.setrecursionlimit(before)


def test_only_a_lack_of_memory_is_called_so():
    with pytest.raises(OverLimit, match=r"crashed \(Killed"):
        call_bounded(lambda: os.kill(os.getpid(), signal.SIGKILL), 10, 64 * MIB)
    with pytest.raises(JudgeFault, match="pickle"):
        call_bounded(lambda: lambda: 0, 10, 64 * MIB)


def test_an_interrupt_leaves_no_process_behind_and_no_signal_blocked(tmp_path, monkeypatch):
    set_mask = signal.pthread_sigmask

    def tell_of_the_fork(how, mask):
        if how == signal.SIG_SETMASK:
            (tmp_path / "forked").touch()
        return set_mask(how, mask)

    monkeypatch.setattr(signal, "pthread_sigmask", tell_of_the_fork)

    def interrupt_parent():
        (tmp_path / "pid").write_text(str(os.getpid()))
        while not (tmp_path / "forked").exists():
            pass
        os.kill(os.getppid(), signal.SIGINT)
        signal.pause()

    with pytest.raises(KeyboardInterrupt):
        call_bounded(interrupt_parent, 10, 64 * MIB)
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)
    assert not set_mask(signal.SIG_BLOCK, ())
