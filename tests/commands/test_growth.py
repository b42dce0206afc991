import pytest

from ojharness.commands.stress.growth import exponent_of
from ojharness.inference.sources.programs import numbers_in
from ojharness.results import TimeAtSize


def times(cost):
    return [TimeAtSize(size=2**power, cpu_s=0.02 + cost(2**power)) for power in range(13)]


@pytest.mark.parametrize("power", [1, 2, 3])
def test_the_exponent_leaves_out_start_up_and_lower_terms(power):
    assert exponent_of(times(lambda size: (size / 4096) ** power + size / 1e6)) == pytest.approx(
        power, abs=0.1
    )


def test_times_that_are_lost_in_the_start_up_give_no_exponent():
    assert exponent_of(times(lambda size: size / 1e7)) is None
    assert exponent_of([]) is None


def test_the_bounds_that_a_validator_spells_out():
    source = "readInt(1, 200'000); n <= 3e5 + x2; 2 * 10**6; (1LL << 18); INT(0, 10^9); 1_500L"
    assert {200_000, 300_000, 2_000_000, 2**18, 10**9, 1500} <= numbers_in(source)
