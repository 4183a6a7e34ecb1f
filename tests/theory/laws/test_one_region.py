import pytest

import sim


def test_singleton_reference_value():
    result = sim.run("singleton", target={"mass": 0.11}, m=27, trials=0)
    assert result.results["exact"].item() == pytest.approx(0.0430061, rel=1e-5)


def test_a_point_of_mass_epsilon_never_fails():
    result = sim.run("singleton", distribution={"size": 10}, m=1, trials=0)
    assert result.results["exact"].item() == 0
