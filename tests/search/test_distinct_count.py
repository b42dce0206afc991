from hashlib import blake2b

import pytest

from ojharness.search.distinct_count import DistinctCount


@pytest.mark.parametrize(("different", "error"), [(0, 0), (20_000, 0), (120_000, 60)])
def test_repeats_do_not_count(different, error):
    count = DistinctCount()
    for number in [*range(different)] * 2:
        count.add(blake2b(b"%d" % number, digest_size=8).digest())
    assert abs(len(count) - different) <= error
