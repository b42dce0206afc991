"""How often each character occurs in a word or a grid, as in "one start and one goal"."""

from collections.abc import Collection

from ojharness.inference.layout.formulas import Numbers

MOST_COUNTED_CHARS = 12  # In a larger alphabet, characters have no meanings of their own.


class CharCounts:
    """The least and the most of each character over some texts, and the names that always equal its count."""

    def __init__(self) -> None:
        self.texts = self.longest = 0
        self.counts: dict[str, tuple[int, int]] = {}
        self.equal: dict[str, set[str]] = {}

    def see(self, text: bytes, alphabet: Collection[str], numbers: Numbers) -> None:
        """Count the characters of one more text. `numbers` are the integers around it."""
        for char in alphabet:
            count = text.count(char.encode())
            least, most = self.counts.get(char, (0, 0) if self.texts else (count, count))
            self.counts[char] = min(least, count), max(most, count)
            names = self.equal.get(char, () if self.texts else numbers)
            self.equal[char] = {name for name in names if numbers.get(name) == count}
        self.texts += 1
        self.longest = max(self.longest, len(text))
