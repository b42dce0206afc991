"""Which numbers are prime."""

from functools import lru_cache


def prime(number: int) -> bool:
    """Miller-Rabin. It is exact below 3.3e24, and beyond that wrong only for numbers made to deceive it."""
    small = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71)
    if number < 2:
        return False
    for factor in small:
        if number % factor == 0:
            return number == factor
    if number < 73 * 73:
        return True
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    enough = (2, 7, 61) if number < 2**32 else small[:12] if number < 2**64 else small
    for base in enough:
        residue = pow(base, (number - 1) >> twos, number)
        if residue == 1:
            continue
        for _ in range(twos):
            if residue == number - 1:
                break
            residue = residue * residue % number
        else:
            return False
    return True


# The shrinker reads the same values again for each candidate.
is_prime = lru_cache(maxsize=2**16)(prime)


def prime_near(number: int, low: int, high: int) -> int | None:
    """The largest prime of `low..high` up to `number`, or else the smallest one."""
    start = min(max(number, low), high)
    for candidates in (range(start, max(low, 2) - 1, -1), range(max(start, low, 2), high + 1)):
        if found := next(filter(is_prime, candidates), None):
            return found
    return None
