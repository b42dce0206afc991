"""Keys that make a hash table with a known hash take linear time for each operation.

All three tables hash an integer to itself. Each list first fills the table, then repeats its costliest key.
"""

from collections.abc import Iterator
from itertools import chain, count, islice, pairwise

from ojharness.contract.generate.shapes.span import Span

# The numbers of buckets through which the unordered containers of libstdc++ grow.
_BUCKETS = (1, 13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061)
# The numbers of slots that the dicts of CPython and PyPy both have.
_DICT_SLOTS = tuple(4**power for power in range(2, 11))
_SET_SLOTS = (8, 32, 128, 512, 2048, 8192, 32768, 131072, 262144, 524288, 1048576)
_SET_RUN = 10  # A set looks at so many neighbouring slots before it jumps.


def against_unordered_map(span: Span) -> list[int]:
    """Multiples of the number of buckets share one."""
    first = span.nearest(0)

    def colliding_and_all(sizes: tuple[int, int]) -> tuple[int, int]:
        fewer, buckets = sizes
        colliding = min((span.high - first) // buckets + 1, buckets, max(span.count // 2, fewer + 1))
        return colliding, max(colliding, fewer + 1)  # Other keys must make the table grow so far.

    def work(sizes: tuple[int, int]) -> int:
        colliding, keys = colliding_and_all(sizes)
        return colliding * (2 * (span.count - keys) + colliding) if keys <= min(span.count, span.width) else 0

    sizes = max(pairwise(_BUCKETS), key=work)
    (colliding, keys), buckets = colliding_and_all(sizes), sizes[1]
    others = islice((first + key for key in count() if key % buckets), keys - colliding)
    multiples = list(range(first, first + colliding * buckets, buckets))
    # Which key of a bucket is reached last depends on how the table has grown, so they take turns.
    return [*others, *span.repeating(*multiples)][: span.count]


def against_dict(span: Span) -> list[int]:
    return _blocking(span, [(slots, slots * 2 // 3) for slots in _DICT_SLOTS], run=1)


def against_set(span: Span) -> list[int]:
    return _blocking(span, [(slots, (slots - 1) * 3 // 5 - 1) for slots in _SET_SLOTS], run=_SET_RUN)


def _blocking(span: Span, tables: list[tuple[int, int]], run: int) -> list[int]:
    """CPython tries a fixed sequence of slots for a key. These keys each take one of those for a victim.

    `tables` has each number of slots, with the most keys that it holds.
    """
    start = span.nearest(0)
    fitting = [one for one in tables if one[1] <= span.count * 0.7 and start + 3 * one[0] <= span.high]
    slots, keys = (fitting or tables[:1])[-1]
    base = -(-start // slots) * slots
    victim = base + slots + 1
    blockers: dict[int, None] = {}
    # PyPy shifts the hash one step later than CPython, and has no runs. Each gets half of a dict's keys.
    walks = [_probes(victim, victim >> 5, slots - 1, run)]
    if run == 1:
        walks.append(_probes(victim, victim, slots - 1, run))
    for slot in chain.from_iterable(zip(*walks, strict=True)):
        blockers[base + slot] = None
        if len(blockers) == keys - 1:
            break
    return [*blockers, *span.repeating(victim)][: span.count]


def _probes(key: int, perturb: int, mask: int, run: int) -> Iterator[int]:
    slot, perturb = key & mask, perturb % 2**64
    while True:
        yield from range(slot, slot + run if slot + run - 1 <= mask else slot + 1)
        slot, perturb = (5 * slot + 1 + perturb) & mask, perturb >> 5
