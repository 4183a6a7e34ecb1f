import numpy as np
import pytest

import sim


@pytest.mark.parametrize(
    ("d", "values", "smallest"),
    [
        (2, {25: 0.694574, 50: 0.209466, 100: 0.00612841, 176: 9.57993e-6, 800: 2.16301e-32}, 72),
        (5, {100: 0.307114, 530: 4.75137e-15}, 142),
        (10, {1199: 2.10717e-33}, 248),
    ],
)
def test_reference_values(d, values, smallest):
    result = sim.run("rectangle_nd", d=d, m=list(values), trials=0)
    assert result.results["exact"].tolist() == pytest.approx(list(values.values()), rel=1e-5, abs=0)
    assert result.sample_complexity.set_index("source").loc["exact", "m"] == smallest


def test_circle_reference_values():
    exact = sim.run("circle", m=[30, 400], epsilon=0.1, trials=0).results["exact"]
    assert exact.tolist() == pytest.approx([0.0423912, 4.97741e-19], rel=1e-5, abs=0)


def test_the_steps_of_the_proof_are_in_order():
    result = sim.run("rectangle_proof", trials=0)
    exact = result.results.pivot(index="m", columns="statistic", values="exact")
    values = result.bounds.query("statistic == 'risk'").pivot(
        index="m", columns="bound", values="value"
    )
    chain = [exact["risk"], exact["some_strip"], values["rectangle_union"], values["rectangle"]]
    assert (np.diff(chain, axis=0) >= 0).all()
    assert np.allclose(4 * exact["left_strip"], values["rectangle_union"])


@pytest.mark.parametrize("distribution", ["grid", "mixture"])
def test_no_law_is_claimed_where_it_does_not_hold(distribution):
    assert (
        sim.run("rectangle_2d", distribution=distribution, trials=0).results["exact"].isna().all()
    )
