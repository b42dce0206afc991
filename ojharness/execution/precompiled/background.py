"""Making head starts ahead of need: as a rule after a command, in a process that nobody waits for."""

import contextlib
import fcntl
import os
import pickle
import signal
import sys
from collections import Counter
from collections.abc import Sequence

from ojharness.base import detached
from ojharness.base.cache import cache_folder, new_scratch, remove_tree, write_atomically
from ojharness.base.own_process import python_calling
from ojharness.errors import JudgeError
from ojharness.execution.builds import Build, CompileError, compile_in_jail, prepared
from ojharness.execution.isolation.jail import Sandbox
from ojharness.execution.precompiled import most_precompiled_bytes, store
from ojharness.execution.precompiled.kinds import HeadStart, head_start_for
from ojharness.execution.toolchains import MissingToolchain, Toolchain
from ojharness.model import Source

_ORDERS = "head-start-orders"
_FEW_SOURCES, _PAYS_AT_ONCE = 8, 6


def order_head_starts(sources: Sequence[Source], sandbox: Sandbox) -> None:
    """The first source is the one that is being edited. For the others, only common head starts pay."""
    orders: dict[str, tuple[HeadStart, Toolchain, Sandbox]] = {}
    looked_at, unconfined = Counter[str](), sandbox.level == "none"
    for given in sources:
        is_edited = given.path == sources[0].path
        looked_at[given.language.id] += 1
        if given.language.family not in ("c", "java") or not (
            is_edited or looked_at[given.language.id] <= _FEW_SOURCES
        ):
            continue
        with contextlib.suppress(MissingToolchain):
            source, toolchain, _ = prepared(given, unconfined=unconfined)
            if (start := head_start_for(source, toolchain)) and (start.is_common or is_edited):
                orders[store.key_of(start, toolchain, unconfined=unconfined)] = start, toolchain, sandbox
    missing = {key: order for key, order in orders.items() if not store.find(order[0], key)}
    with contextlib.suppress(OSError, JudgeError):  # The command has succeeded, and can do without.
        for key, order in missing.items():
            write_atomically(cache_folder(_ORDERS) / key, pickle.dumps(order))
        if missing:
            detached.start(python_calling(fill_orders))


def make_shared(sources: Sequence[Source], sandbox: Sandbox) -> None:
    """At once, where so many sources that are about to be compiled want one that it pays for itself."""
    wanted: dict[str, list[tuple[HeadStart, Toolchain]]] = {}
    unconfined = sandbox.level == "none"
    for given in sources if most_precompiled_bytes() else ():
        with contextlib.suppress(MissingToolchain):
            source, toolchain, _ = prepared(given, unconfined=unconfined)
            if (start := head_start_for(source, toolchain)) and start.is_common:
                key = store.key_of(start, toolchain, unconfined=unconfined)
                wanted.setdefault(key, []).append((start, toolchain))
    for key, users in wanted.items():
        start, toolchain = users[0]
        if len(users) >= _PAYS_AT_ONCE and not store.find(start, key):
            with contextlib.suppress(OSError, JudgeError):  # They compile without it too.
                make(start, key, toolchain, sandbox)


def fill_orders() -> None:
    """One process at a time does this, and only when the machine has nothing else to do."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the compiler is stopped first.
    os.nice(19)
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    folder = cache_folder(_ORDERS)
    fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
    while order := next(folder.glob("[!.]*"), None):
        try:
            start, toolchain, sandbox = pickle.loads(order.read_bytes())
            if not store.find(start, order.name):
                make(start, order.name, toolchain, sandbox)
        finally:
            order.unlink()


def make(start: HeadStart, key: str, toolchain: Toolchain, sandbox: Sandbox) -> None:
    draft = new_scratch()
    try:
        started, headers = draft.stat().st_ctime_ns, []
        with contextlib.suppress(CompileError):  # An empty entry then says so.
            headers = compile_in_jail(Build(start.maker, toolchain, "."), sandbox, draft)
        store.add(start, key, draft, headers, started)
    finally:
        remove_tree(draft)
