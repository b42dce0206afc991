"""What the judge and a host say to each other."""

import struct
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct

LENGTH = struct.Struct("=Q")  # Before each reply.


class Sent(Struct, frozen=True):
    """Stands for a record that the host has been sent already."""

    number: int


class Request(Struct, frozen=True):
    """A job to run. It is pickled."""

    job: Callable[..., Any]
    arguments: list[Any]
    records: dict[int, Any]  # To be kept under these numbers, for this request and later ones.


class Reply(Struct, frozen=True, array_like=True):
    """What came of a job. It is MessagePack, since the hook could have written anything."""

    value: msgspec.Raw
    error: str  # The name of the exception's class, whose arguments are then the value.
    printed: bytes
