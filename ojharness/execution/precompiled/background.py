"""Precompiling ahead of need: as a rule after a command, in a process that nobody waits for."""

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
from ojharness.execution.build_turns import turn_for
from ojharness.execution.builds import Build, CompileError, compile_in_jail, prepared
from ojharness.execution.isolation.jail import Sandbox
from ojharness.execution.precompiled import PAYS_AT_ONCE, most_precompiled_bytes, store
from ojharness.execution.precompiled.kinds import Precompilation, precompilation_for
from ojharness.execution.toolchains import MissingToolchain, Toolchain
from ojharness.model import Source

_ORDERS = "precompile-orders"
_FEW_SOURCES = 8


def order_precompiled(sources: Sequence[Source], sandbox: Sandbox) -> None:
    """Has what the sources lack made in the background.

    The first source is the one that is being edited. For the others, only common precompiled files pay.
    """
    orders: dict[str, tuple[Precompilation, Toolchain, Sandbox]] = {}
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
            if (precompilation := precompilation_for(source, toolchain)) and (
                precompilation.is_common or is_edited
            ):
                orders[store.key_of(precompilation, toolchain, unconfined=unconfined)] = (
                    precompilation,
                    toolchain,
                    sandbox,
                )
    missing = {key: order for key, order in orders.items() if not store.find(order[0], key)}
    with contextlib.suppress(OSError, JudgeError):  # The command has succeeded, and can do without.
        for key, order in missing.items():
            write_atomically(cache_folder(_ORDERS) / key, pickle.dumps(order))
        if missing:
            detached.start(python_calling(fill_orders))


def make_shared(sources: Sequence[Source], sandbox: Sandbox, least_users: int = PAYS_AT_ONCE) -> None:
    """Precompiles at once whatever so many of the sources want that it pays for itself."""
    wanted: dict[str, list[tuple[Precompilation, Toolchain]]] = {}
    unconfined = sandbox.level == "none"
    for given in sources if most_precompiled_bytes() else ():
        with contextlib.suppress(MissingToolchain):
            source, toolchain, _ = prepared(given, unconfined=unconfined)
            if (precompilation := precompilation_for(source, toolchain)) and precompilation.is_common:
                key = store.key_of(precompilation, toolchain, unconfined=unconfined)
                wanted.setdefault(key, []).append((precompilation, toolchain))
    for key, users in wanted.items():
        precompilation, toolchain = users[0]
        if len(users) >= least_users and not store.find(precompilation, key):
            with contextlib.suppress(OSError, JudgeError), turn_for(key):  # They compile without it too.
                if not store.find(precompilation, key):
                    make(precompilation, key, toolchain, sandbox)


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
            precompilation, toolchain, sandbox = pickle.loads(order.read_bytes())
            if not store.find(precompilation, order.name):
                make(precompilation, order.name, toolchain, sandbox)
        finally:
            order.unlink()


def make(precompilation: Precompilation, key: str, toolchain: Toolchain, sandbox: Sandbox) -> None:
    draft = new_scratch()
    try:
        started, headers = draft.stat().st_ctime_ns, []
        with contextlib.suppress(CompileError):  # An empty entry then says so.
            headers = compile_in_jail(Build(precompilation.maker, toolchain, "."), sandbox, draft)
        store.add(precompilation, key, draft, headers, started)
    finally:
        remove_tree(draft)
