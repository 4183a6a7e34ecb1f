import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.kernels.line import new_line, pool

RNG = np.random.default_rng(0)


def pools_as_numpy_does(values):
    values = np.asarray(values, float)
    weights = np.arange(values.size) ** 2 - 7
    line = new_line(values.size + 3)
    line[0][: values.size], line[1][: values.size] = values, weights
    distinct, totals = pool(line, values.size)
    expected, group = np.unique(values, return_inverse=True)
    return np.array_equal(distinct, expected) and np.array_equal(
        totals, np.bincount(group, weights)
    )


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=60))
def test_any_finite_values_are_pooled(values):
    assert pools_as_numpy_does(values)


@pytest.mark.parametrize(
    "values",
    [
        pytest.param(RNG.random(5000), id="even"),
        pytest.param(RNG.standard_cauchy(5000) ** 3, id="one crowded bucket"),
        pytest.param(RNG.integers(7, size=5000), id="atoms"),
        pytest.param(np.full(100, 0.3), id="one value"),
        pytest.param(1e15 + RNG.integers(40, size=500) / 8, id="far from 0"),
        pytest.param(RNG.integers(9, size=100) * 5e-324, id="a width that underflows"),
        pytest.param(RNG.uniform(-1, 1, 100) * 1.7e308, id="a width that overflows"),
    ],
)
def test_awkward_samples_are_pooled(values):
    assert pools_as_numpy_does(values)
