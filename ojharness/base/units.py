"""Times and sizes, as specs write them and as reports show them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # The command line imports this before it can take a Ctrl-C.
    from ojharness.base.yamlnodes import Node

MAX_SECONDS = 3600.0
MAX_BYTES = 1 << 40

_QUANTITY = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+) ?([a-z]*)")
_SECONDS = {"": 1.0, "s": 1.0, "sec": 1.0, "second": 1.0, "seconds": 1.0, "ms": 1e-3}
# Judges write MB and mean MiB.
_BYTES = {"": 1 << 20, "b": 1} | {
    prefix + suffix: 1 << shift
    for prefix, shift in (("k", 10), ("m", 20), ("g", 30))
    for suffix in ("", "b", "ib")
}


def parse_seconds(node: Node) -> float:
    match = _QUANTITY.fullmatch(node.text().lower())
    if not match or match[2] not in _SECONDS or not 0 < float(match[1]) * _SECONDS[match[2]] <= MAX_SECONDS:
        raise node.error(f"'{node.text()}' is not a time above zero and up to an hour, such as 1s or 500ms")
    return float(match[1]) * _SECONDS[match[2]]


def parse_bytes(node: Node) -> int:
    match = _QUANTITY.fullmatch(node.text().lower())
    if not match or match[2] not in _BYTES or not 1 <= float(match[1]) * _BYTES[match[2]] <= MAX_BYTES:
        raise node.error(f"'{node.text()}' is not a size above zero and up to 1024GiB, such as 256MiB")
    return int(float(match[1]) * _BYTES[match[2]])


def show_seconds(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1000:.{1 if seconds < 0.00995 else 0}f} ms"
    return f"{round(seconds, 2):g} s"


def show_bytes(size: float) -> str:
    if size < 1 << 10:
        return f"{size:.0f} B"
    return f"{size / (1 << 10):.0f} KiB" if size < 1 << 20 else f"{round(size / (1 << 20), 1):g} MiB"
