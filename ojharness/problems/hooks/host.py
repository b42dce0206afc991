"""The confined side: answers the judge's requests until it lets go."""

import contextlib
import gc
import io
import os
import pickle
import sys
from typing import Any

import msgspec

from ojharness.base.text import decode
from ojharness.errors import JudgeFault
from ojharness.problems.hooks import modules, reads
from ojharness.problems.hooks.messages import LENGTH, Reply, Request, Sent

_PRINTED_BYTES = 1 << 16  # Of what a job prints, only the end is passed on.


def serve() -> None:
    """Its arguments are the level of isolation and the judge's current folder."""
    modules.allow_loading(is_confined=sys.argv[1] != "none")
    with contextlib.suppress(OSError):  # A jail has it if the problem lies under it.
        os.chdir(sys.argv[2])
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A hook that uses the standard streams must not get in between the messages.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    printed = io.BytesIO()
    sys.stdout = sys.stderr = io.TextIOWrapper(printed, "utf-8", "backslashreplace", write_through=True)
    gc.set_threshold(20_000)  # A large case is many objects, and hardly any garbage.
    reads.record_reads()
    records: dict[int, Any] = {}
    while requests.peek(1):
        value, error = _answer(pickle.load(requests), records)
        reply = msgspec.msgpack.encode(Reply(value, error, printed.getvalue()[-_PRINTED_BYTES:]))
        printed.seek(0)
        printed.truncate()
        replies.write(LENGTH.pack(len(reply)))
        replies.write(reply)
        replies.flush()


def as_text(value: object) -> str:
    """Whatever a hook returned, as text that can be sent."""
    return decode(str(value).encode(errors="backslashreplace"))


def _answer(request: Request, records: dict[int, Any]) -> tuple[msgspec.Raw, str]:
    records |= request.records
    arguments = [records[one.number] if isinstance(one, Sent) else one for one in request.arguments]
    try:
        return _encoded(request.job(*arguments)), ""
    except Exception as error:
        if not type(error).__module__.startswith("ojharness."):
            # Such as from a result whose `__str__` fails.
            fault = modules.fault(arguments[0], "using its result", error)
            return _encoded(list(map(as_text, fault.args))), JudgeFault.__name__
        causes = [one if isinstance(one, int) else as_text(one) for one in error.args]
        return _encoded(causes), type(error).__name__


def _encoded(value: object) -> msgspec.Raw:
    return msgspec.Raw(msgspec.msgpack.encode(value))
