"""Whether paired differences could be chance: a sign-flip permutation test, and Holm's correction."""

import math
import operator
from collections.abc import Sequence

_MOST_COUNTED = 300  # With more differences, the normal approximation stands in for counting.
_STEPS = 4096  # The sizes of the differences are rounded up to whole steps, about so many in all.


def sign_flip_p(differences: Sequence[float]) -> float:
    """The two-sided p-value: the share of all ways to sign the differences whose sum is as far from 0."""
    differences = [one for one in differences if one]
    if not differences:
        return 1.0
    if len(differences) > _MOST_COUNTED:
        z = abs(math.fsum(differences)) / math.hypot(*differences)
        return math.erfc(z / math.sqrt(2))
    whole = math.fsum(map(abs, differences))
    sizes = [math.ceil(abs(one) / whole * _STEPS) for one in differences]
    lost = sum(size for size, one in zip(sizes, differences, strict=True) if one < 0)
    as_extreme = _subsets_up_to(min(lost, sum(sizes) - lost), sizes)
    return min(1.0, 2 * as_extreme / (1 << len(sizes)))


def _subsets_up_to(most: int, sizes: Sequence[int]) -> int:
    """How many subsets of the sizes have a sum of at most `most`."""
    ways = [1] + [0] * most  # By sum.
    for size in sizes:
        ways[size:] = list(map(operator.add, ways[size:], ways))
    return sum(ways)


def holm(p_values: Sequence[float], comparisons: int) -> list[float]:
    """The p-values corrected for so many comparisons. Any that were not made count as p = 1."""
    corrected, least = [1.0] * len(p_values), 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        least = max(least, min(1.0, p_values[index] * (comparisons - place)))
        corrected[index] = least
    return corrected
