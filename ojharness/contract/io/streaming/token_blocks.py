"""The tokens of a large file, split off a block at a time."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate, islice, pairwise
from typing import Any

from ojharness.contract.language.cursor import TOKEN, count_tokens

BLOCK_BYTES = 1 << 16

_KEPT_BLOCKS = 3
_SPACE = re.compile(rb"\s")


class TokenBlocks:
    """What stands in for the list of a file's tokens. A respelled token stays so until it is forgotten."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._offsets = offsets = [0]  # Where each block starts, and the last one ends.
        while offsets[-1] < len(data):
            space = _SPACE.search(data, offsets[-1] + BLOCK_BYTES)
            offsets.append(space.end() if space else len(data))
        # The first token of each block, and then the number of tokens.
        self._firsts = [0, *accumulate(count_tokens(data, *ends) for ends in pairwise(offsets))]
        self._length = self._firsts[-1]
        self._recent: dict[int, list[bytes]] = {}
        self._respelled: dict[int, list[bytes]] = {}
        self._recent_breaks: dict[int, tuple[list[int], list[int]]] = {}
        self._block, self._first, self._stop = 0, 0, 0  # The current block, and the range of its tokens.
        self._tokens: list[bytes] = []

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, at: Any) -> Any:
        if type(at) is int:
            if not self._first <= at < self._stop:
                self._load_block_of(at)
            return self._tokens[at - self._first]
        start, stop, step = at.indices(self._length)
        if self._first <= start <= stop <= self._stop:
            return self._tokens[start - self._first : stop - self._first : step]
        found: list[bytes] = []
        while (at := start + len(found) * step) < stop:
            self._load_block_of(at)
            found += self._tokens[at - self._first : stop - self._first : step]
        return found

    def __setitem__(self, at: Any, spelling: Any) -> None:
        if type(at) is not int:
            for index, token in enumerate(spelling, at.start):
                self[index] = token
        elif self[at] != spelling:
            self._tokens[at - self._first] = spelling
            self._respelled[self._block] = self._tokens

    def end_of_block(self, at: int) -> int:
        """The first token after the block that holds this one."""
        if self._first <= at < self._stop:
            return self._stop
        return self._firsts[self._block_of(at) + 1] if at < self._length else at

    def forget_before(self, at: int) -> None:
        for block in [block for block in self._respelled if self._firsts[block + 1] < at]:
            del self._respelled[block]

    def offset(self, at: int) -> int:
        """The byte at which a token starts."""
        if at >= self._length:
            return len(self.data)
        block = self._block_of(at)
        matches = TOKEN.finditer(self.data, self._offsets[block])
        return next(islice(matches, at - self._firsts[block], None)).start()

    def _block_of(self, at: int) -> int:
        return bisect_right(self._firsts, at) - 1

    def _text(self, block: int) -> bytes:
        return self.data[self._offsets[block] : self._offsets[block + 1]]

    def _load_block_of(self, at: int) -> None:
        if not 0 <= at < self._length:
            raise IndexError(at)
        self._block = block = self._block_of(at)
        self._first, self._stop = self._firsts[block : block + 2]
        self._tokens = self._respelled.get(block) or self._recent.get(block) or self._text(block).split()
        self._recent[block] = self._tokens
        if len(self._recent) > _KEPT_BLOCKS:
            del self._recent[next(iter(self._recent))]

    # Lines, which count from 0.

    def line_of(self, at: int) -> int:
        block = self._block if self._first <= at < self._stop else self._block_of(at)
        return self._breaks_before[block] + bisect_right(self._breaks(block)[0], at)

    def line_start(self, line: int) -> tuple[int, int]:
        """The first token from that line on, and the line's offset."""
        if not line:
            return 0, 0
        if line > self._breaks_before[-1]:
            return self._length, len(self.data)
        block = bisect_left(self._breaks_before, line) - 1
        tokens, offsets = self._breaks(block)
        index = line - self._breaks_before[block] - 1
        return tokens[index], offsets[index]

    @cached_property
    def _breaks_before(self) -> list[int]:
        return [0, *accumulate(self.data.count(b"\n", *ends) for ends in pairwise(self._offsets))]

    def _breaks(self, block: int) -> tuple[list[int], list[int]]:
        """The token and the offset that follow each line break of a block."""
        if block not in self._recent_breaks:
            if len(self._recent_breaks) >= _KEPT_BLOCKS:
                del self._recent_breaks[next(iter(self._recent_breaks))]
            lines = self._text(block).split(b"\n")[:-1]
            tokens = accumulate((len(line.split()) for line in lines), initial=self._firsts[block])
            offsets = accumulate((len(line) + 1 for line in lines), initial=self._offsets[block])
            self._recent_breaks[block] = list(tokens)[1:], list(offsets)[1:]
        return self._recent_breaks[block]
