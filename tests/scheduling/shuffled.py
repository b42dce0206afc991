"""A pool for tests of what must not depend on the order in which jobs end."""

from random import Random

from ojharness.scheduling.pool import InlinePool


class ShuffledPool(InlinePool):
    """It takes `size` jobs at once, and runs them in this process in a seeded random order."""

    def __init__(self, context, size, seed=0):
        super().__init__(context)
        self.size = size
        self.most_at_once = 0
        self._rng = Random(seed)

    @property
    def is_idle(self):
        return not self._queue

    def _collect(self):
        self.most_at_once = max(self.most_at_once, len(self._queue))
        self._queue.rotate(self._rng.randrange(len(self._queue)))
        return super()._collect()
