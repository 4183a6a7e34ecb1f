from itertools import product

import numpy as np
import pytest

import sim
from sim.theory.facts import Facts
from sim.theory.laws import conjunction


def test_reference_values():
    result = sim.run("conjunction", d=10, target={"literals": 2}, m=[20, 40, 140], trials=0)
    expected = [0.473437, 0.0601429, 1.21662e-7]
    assert result.results["exact"].tolist() == pytest.approx(expected, rel=1e-5, abs=0)
    assert result.sample_complexity.set_index("source").loc["finite_consistent", "m"] == 140


@pytest.mark.parametrize(
    ("q", "literals", "epsilon"),
    [(0.5, 1, 0.25), (0.8, 1, 0.2), (0.3, 0, 0.6), (0.3, 1, 0.1), (0.9, 3, 0.1), (1.0, 1, 0.1)],
)
def test_against_every_sample_of_four(q, literals, epsilon):
    points = np.array(list(product([False, True], repeat=3)))
    weights = np.where(points, q, 1 - q).prod(axis=1)
    positive = points[:, :literals].all(axis=1)
    samples = np.array(list(product(range(8), repeat=4)))
    # A point is called positive if each of its bits was seen in a positive example.
    agrees = points[samples][:, :, None] == points
    called = (agrees & positive[samples][:, :, None, None]).any(axis=1).all(axis=2)
    failed = (called != positive) @ weights > epsilon + 1e-12

    numbers = {"target_mass": q**literals, "bit_probability": q, "literals": literals}
    exact = conjunction.failure(4, epsilon, Facts(d=3, numbers=numbers))
    assert exact == pytest.approx(weights[samples].prod(axis=1) @ failed, abs=1e-12)
