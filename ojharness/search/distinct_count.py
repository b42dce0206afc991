"""How many different files a search has tried, in memory that does not grow with them."""

import math

_MOST_KEPT = 20_000
_BITS = 1 << 23


class DistinctCount:
    """Exact for the first digests. Later ones each set a bit, and the bits left clear give the count."""

    def __init__(self) -> None:
        self._kept: set[bytes] = set()
        self._bits = bytearray()
        self._added = self._set_bits = 0

    def add(self, digest: bytes) -> None:
        if len(self._kept) < _MOST_KEPT:
            self._kept.add(digest)
        elif digest not in self._kept:
            self._bits = self._bits or bytearray(_BITS // 8)
            at, bit = divmod(int.from_bytes(digest) % _BITS, 8)
            self._added += 1
            self._set_bits += not self._bits[at] >> bit & 1
            self._bits[at] |= 1 << bit

    def __len__(self) -> int:
        estimate = -_BITS * math.log1p(-min(self._set_bits, _BITS - 1) / _BITS)
        return len(self._kept) + min(round(estimate), self._added)
