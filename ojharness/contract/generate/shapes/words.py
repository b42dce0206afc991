"""Shapes of words, as functions of an alphabet and a length."""

import math
from collections.abc import Callable
from random import Random

Shape = Callable[[Random, str, int], str]


def _repeated(unit: str, length: int) -> str:
    return (unit * (length // len(unit) + 1))[:length]


def _random(rng: Random, letters: str, length: int) -> str:
    return "".join(rng.choices(letters, k=length))


def _two_letters(rng: Random, letters: str, length: int) -> str:
    share = rng.choice((0.5, 0.5, 0.3, 0.1, 0.01))
    return "".join(
        rng.choices(rng.sample(letters * 2 if len(letters) < 2 else letters, 2), (share, 1 - share), k=length)
    )


def _palindrome(rng: Random, letters: str, length: int) -> str:
    half = _random(rng, letters, (length + 1) // 2)
    return half + half[: length // 2][::-1]


def _fibonacci(rng: Random, letters: str, length: int) -> str:
    shorter, longer = letters[0], letters[:2]
    while len(longer) < length:
        shorter, longer = longer, longer + shorter
    return longer[:length]


def _increasing(rng: Random, letters: str, length: int) -> str:
    return "".join(letter * -(-length // len(letters)) for letter in letters)[:length]


WORDS: dict[str, Shape] = {
    "random": _random,
    "one-letter": lambda rng, letters, length: letters[0] * length,
    "last-letter": lambda rng, letters, length: letters[-1] * length,
    "equal": lambda rng, letters, length: rng.choice(letters) * length,
    "odd-end": lambda rng, letters, length: (letters[0] * (length - 1) + letters[-1])[:length],
    "two-letters": _two_letters,
    "alternating": lambda rng, letters, length: _repeated(letters[:2], length),
    "periodic": lambda rng, letters, length: _repeated(_random(rng, letters, rng.randint(2, 7)), length),
    "palindrome": _palindrome,
    "fibonacci": _fibonacci,
    "increasing": _increasing,
    "decreasing": lambda rng, letters, length: _increasing(rng, letters[::-1], length),
}
# Of bracket sequences: how deep each of the groups is that stand side by side, for a number of pairs.
BRACKETS: dict[str, Callable[[int], int]] = {
    "nested": lambda pairs: pairs,
    "flat": lambda pairs: 1,
    "hills": math.isqrt,
}
VOCABULARIES = {"few-words": 30, "vocabulary": 200}  # So many words recur all through a file.
_DIFFERENT_EACH_TIME = ("random", "two-letters", "palindrome")


def words_of(shape: str, rng: Random, letters: str, lengths: list[int]) -> list[str]:
    """Words of these lengths. Most shapes give equal words or prefixes of one, a list's hard case."""
    if shape == "palindrome":
        return [_palindrome(rng, letters, length) for length in lengths]
    if shape not in _DIFFERENT_EACH_TIME:
        seed = rng.random()
        by_length = {length: WORDS[shape](Random(seed), letters, length) for length in set(lengths)}
        return [by_length[length] for length in lengths]
    text, words, start = WORDS[shape](rng, letters, sum(lengths)), [], 0
    for length in lengths:
        words.append(text[start : start + length])
        start += length
    return words


def brackets_of(shape: str, kinds: list[str], filler: str, length: int) -> str:
    """A balanced word in which the kinds take turns. An odd length ends in the `filler`, if any."""

    def group(depth: int) -> str:
        openers, closers = (_repeated("".join(side), depth) for side in zip(*kinds, strict=True))
        return openers + closers[::-1]

    depth = max(BRACKETS[shape](length // 2), 1)
    groups, rest = divmod(length // 2, depth)
    return group(depth) * groups + group(rest) + filler * (length % 2)


def numbered(words: list[str], letters: str) -> list[str]:
    """The words, made different by their last letters as far as they are long enough."""
    endings = [""]
    while len(endings) < len(words) and len(letters) > 1:
        endings = [start + letter for start in endings for letter in letters][: len(words)]
    return [
        word[: -len(ending)] + ending if len(word) >= len(ending) > 0 else word
        for word, ending in zip(words, endings * len(words) if len(endings) == 1 else endings, strict=True)
    ]
