import math

import numpy as np
import pytest
from scipy.stats import binom

from sim.theory.facts import Facts
from sim.theory.laws import consistent


@pytest.mark.parametrize("m", [1, 20, 100, 140, 2000])
@pytest.mark.parametrize("size", [1, 2, 50])
def test_against_a_sum_over_the_rivals_that_fit(size, m):
    left = np.arange(size)
    chances = binom.pmf(left, size - 1, 0.8**m)

    def law(**numbers):
        facts = Facts(log_size=math.log(size), numbers={"true_risk": 0.2, **numbers})
        return consistent.failure(m, 0.1, facts)

    assert law() == pytest.approx(chances @ (left / (left + 1)), rel=1e-9, abs=1e-300)
    assert law(preferred_rivals=size - 1) == pytest.approx(chances[1:].sum(), rel=1e-9, abs=1e-300)


def test_rivals_of_risk_epsilon_are_no_failure():
    facts = Facts(log_size=math.log(5), numbers={"true_risk": 0.1})
    assert consistent.failure(3, 0.1, facts) == 0
