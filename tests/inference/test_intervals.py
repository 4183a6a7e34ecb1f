import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from sim.inference.intervals import clopper_pearson


def test_upper_limits_for_no_failure():
    assert clopper_pearson(0, 10, 0.05) == pytest.approx((0, 0.3084971078))
    assert clopper_pearson(0, 1000, 1e-7) == pytest.approx((0, 0.0166707224))


@given(st.integers(1, 300), st.floats(1e-6, 1 - 1e-6))
def test_coverage_is_never_under_its_level(n, p):
    k = np.arange(n + 1)
    low, high = clopper_pearson(k, n, 0.05)
    assert binom.pmf(k, n, p)[(low <= p) & (p <= high)].sum() >= 0.95 - 1e-9
