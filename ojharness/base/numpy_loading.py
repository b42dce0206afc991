"""Loading numpy, which is slow to import and so is loaded only for large inputs."""

import mmap
import os
import sys
from functools import cache

# Short of address space, its BLAS library ends the process where it should raise. It takes half of this.
_ROOM_BYTES = 256 << 20
_THREADS = "OPENBLAS_NUM_THREADS"  # Each would reserve tens of megabytes, and we multiply no matrices.


@cache
def load_numpy() -> bool:
    """Whether numpy is now loaded. Call it before importing a module that imports numpy."""
    if "numpy" in sys.modules:
        return True
    threads = os.environ.get(_THREADS)
    os.environ[_THREADS] = "1"
    try:
        mmap.mmap(-1, _ROOM_BYTES, flags=mmap.MAP_PRIVATE).close()
        import numpy  # noqa: F401
    except (ImportError, MemoryError, OSError):
        return False
    finally:
        if threads is None:
            del os.environ[_THREADS]
        else:
            os.environ[_THREADS] = threads
    return True
