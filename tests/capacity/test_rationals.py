from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from sim.capacity.rationals import between, root_between, text

quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)
positive = st.builds(
    lambda top, bottom, power: Fraction(top, bottom) * Fraction(10) ** power,
    st.integers(1, 10**20),
    st.sampled_from([1, 3, 8, 7000]),
    st.integers(-300, 300),
)


@quick
@given(positive, positive)
def test_short_decimals_are_strictly_inside_their_intervals(low, width):
    assert low < between(low, low + width) < low + width
    assert between(None, -low) < -low < between(-low, None)
    assert low < root_between(low, low + width) ** 2 < low + width
    assert 0 < root_between(Fraction(0), low) ** 2 < low < root_between(low, None) ** 2


@quick
@given(positive)
def test_text_loses_no_digit(value):
    assert Fraction(text(-value)) == -value
