import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import sim
from sim.theory.facts import Facts
from sim.theory.laws import deviations


def test_reference_values_of_a_fixed_hypothesis():
    result = sim.run("hoeffding", m=[100, 1000], trials=0)
    expected = [0.0568879, 2.72846e-10]
    assert result.results["exact"].tolist() == pytest.approx(expected, rel=1e-5, abs=0)
    assert result.sample_complexity.set_index("source").loc["exact", "m"] == 106


@pytest.mark.parametrize("inclusive", [False, True])
@pytest.mark.parametrize(("risk", "epsilon"), [("0.5", "0.1"), ("0.3", "0.2"), ("0.1", "0.1")])
def test_against_every_outcome_of_three_hypotheses(risk, epsilon, inclusive):
    m, risk, epsilon = 10, Fraction(risk), Fraction(epsilon)
    chance = [math.comb(m, k) * risk**k * (1 - risk) ** (m - k) for k in range(m + 1)]
    gaps = [abs(Fraction(k, m) - risk) for k in range(m + 1)]
    far = [gap >= epsilon if inclusive else gap > epsilon for gap in gaps]
    events = {
        deviations.fixed_hypothesis: lambda errors: far[errors[0]],
        deviations.best_of_independent: lambda errors: far[min(errors)],
        deviations.any_of_independent: lambda errors: any(far[k] for k in errors),
    }
    facts = Facts(inclusive=inclusive, log_size=math.log(3), numbers={"true_risk": float(risk)})
    for law, happens in events.items():
        outcomes = filter(happens, product(range(m + 1), repeat=3))
        expected = sum(math.prod(chance[k] for k in errors) for errors in outcomes)
        assert law(np.array([m]), float(epsilon), facts)[0] == pytest.approx(float(expected))


def test_noise_ties_the_hypotheses_together_unless_they_are_fair_coins():
    def has_law(true_risk):
        result = sim.run("uniform_convergence", true_risk=true_risk, noise=0.1, m=50, trials=0)
        return result.results["exact"].notna().all()

    assert has_law(0.5)
    assert not has_law(0.25)
