"""The source of randomness for long lists, which numpy draws many times faster than `random`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ojharness.errors import MachineFault

if TYPE_CHECKING:
    from random import Random

    from numpy.random import RandomState

BULK = 50_000  # From so many draws on, loading numpy takes less time than it saves.


def require_numpy() -> None:
    """Loads numpy. To draw without it where it does not load would give other bytes for the same seed."""
    from ojharness.base.numpy_loading import load_numpy

    if not load_numpy():
        raise MachineFault(
            "cannot load numpy, which draws large inputs; install it, or allow more memory (ulimit -v)"
        )


def bulk_generator(rng: Random) -> RandomState:
    """A numpy generator seeded from `rng`.

    numpy promises that `PCG64` and the methods of `RandomState` keep their streams in all its versions. It
    makes no such promise for `Generator`.
    """
    require_numpy()
    from numpy.random import PCG64, RandomState

    return RandomState(PCG64(rng.getrandbits(128)))
