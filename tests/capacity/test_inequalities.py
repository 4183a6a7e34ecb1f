import numpy as np
import pytest

from sim.capacity import inequalities
from sim.capacity.inequalities import Inequality, decide, solve


def degenerate_systems(count):
    rng = np.random.default_rng(0)
    for _ in range(count):
        rows = rng.integers(-2, 3, (rng.integers(1, 9), rng.integers(1, 4))).tolist()
        yield [Inequality(row, bool(rng.random() < 0.7)) for row in rows]


def test_simplex_agrees_with_elimination_and_gives_its_evidence(feasible):
    solved = 0
    for system in degenerate_systems(1000):
        solution, conflict = decide(system)
        assert (solution is not None) == feasible(system)
        if solution is None:
            assert not feasible([system[i] for i in conflict])
        else:
            solved += 1
            assert all(inequality.holds(solution) for inequality in system)
    assert 200 < solved < 800


@pytest.mark.parametrize("lie", [lambda n: ([1] * n, [0]), lambda n: (None, ())])
def test_floating_point_is_never_believed(lie, feasible, monkeypatch):
    monkeypatch.setattr(inequalities, "_propose", lambda system: lie(len(system[0].row)))
    for system in degenerate_systems(200):
        solution = solve(system)
        assert (solution is not None) == feasible(system)
        assert solution is None or all(inequality.holds(solution) for inequality in system)


def test_a_margin_far_below_rounding_is_told_from_none():
    big = 10**40
    assert solve([Inequality([big + 1, -big]), Inequality([-1, 1])])
    assert solve([Inequality([big, -big]), Inequality([-1, 1])]) is None
