from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from sim.capacity import labelings, realise, shatters
from sim.capacity.catalogue import Given, named

HALVES = np.arange(-5, 6) / 2
CIRCLE = [[1, 0], [0.6, 0.8], [-0.8, 0.6], [-0.28, -0.96]]
LINE = [[0.1, 0.3], [0.2, 0.6], [0.3, 0.9]]


def by_elimination(name, x, feasible):
    """These leave the radius or bias out, and compare each positive point with each negative."""

    def realised(y):
        pairs = list(product(x[y], x[~y]))
        if name == "halfspaces":
            return feasible([(p - n, True) for p, n in pairs])
        if name == "discs":
            nearer = [([*2 * (p - n), n @ n - p @ p], True) for p, n in pairs]
            return feasible([*nearer, ([0, 0, 1], True)])
        sides = [(p if label else -p, not label) for p, label in zip(x, y, strict=True)]
        return any(feasible([*sides, (e, True)]) for e in ([1, 0], [-1, 0], [0, 1], [0, -1]))

    return {y for y in product((0, 1), repeat=len(x)) if realised(np.array(y, bool))}


def by_listing(name, x):
    """Every hypothesis that differs on whole coordinates from -2 to 2."""
    sides = [[(a <= axis) & (axis <= b) for a in HALVES[::2] for b in HALVES[::2]] for axis in x.T]
    inner = [(x**2).sum(axis=1) <= square for square in range(-1, 9)]
    literals = [[axis == 0, axis == 1, axis >= 0, axis < 0] for axis in x.T]
    rows = {
        "boxes": (np.all(each, axis=0) for each in product(*sides)),
        "intervals": sides[0],
        "thresholds": (x[:, 0] >= cut for cut in HALVES),
        "origin_discs": inner,
        "two_sided_origin_discs": inner + [~row for row in inner],
        "singletons": ((x == point).all(axis=1) for point in [*x, 9]),
        "conjunctions": (np.all(each, axis=0) for each in product(*literals)),
    }
    return {tuple(row.astype(int).tolist()) for row in rows[name]}


def assert_realises_exactly(name, points, expected):
    assert set(labelings(name, points)) == expected
    for y in product((0, 1), repeat=len(points)):
        found = realise(name, points, y)
        assert (found is not None) == (y in expected)
        assert found is None or tuple(found.predict(points)) == y


@pytest.mark.parametrize("name", ["discs", "halfspaces", "origin_halfspaces"])
def test_linear_classes_on_crowded_grids(name, feasible):
    """On a 3 by 3 grid, most sets have repeated, collinear or cocircular points."""
    rng = np.random.default_rng(1)
    for m in (1, 2, 3, 4, 4, 5, 5):
        x = rng.integers(-1, 2, (m, 2))
        assert_realises_exactly(name, x, by_elimination(name, x, feasible))
    for x in rng.integers(-2, 3, (6, 7, 2)):
        assert set(labelings(name, x)) == by_elimination(name, x, feasible)


@pytest.mark.parametrize(
    ("name", "d", "values"),
    [
        ("boxes", 2, (-2, 3)),
        ("intervals", 1, (-2, 3)),
        ("thresholds", 1, (-2, 3)),
        ("origin_discs", 2, (-2, 3)),
        ("two_sided_origin_discs", 2, (-1, 2)),
        ("singletons", 2, (0, 2)),
        ("conjunctions", 3, (0, 2)),
    ],
)
def test_the_other_classes_on_crowded_grids(name, d, values):
    rng = np.random.default_rng(2)
    for m in (1, 2, 3, 4, 5, 5):
        x = rng.integers(*values, (m, d))
        assert_realises_exactly(name, x, by_listing(name, x))


def test_a_table_gives_the_row():
    table = [[0, 0, 1], [0, 1, 1], [1, 1, 0]]
    assert realise("table", [2, 0], [0, 1], table=table).index == 2
    assert realise("table", [0, 2], [1, 1], table=table) is None
    assert labelings("table", [1, 1, 2], table=table) == [(0, 0, 1), (1, 1, 0), (1, 1, 1)]


def test_typed_decimals_mean_what_they_say():
    assert len(labelings("halfspaces", LINE)) == 6
    assert len(labelings("discs", LINE)) == 7
    assert len(labelings("discs", CIRCLE)) == 14
    assert labelings("origin_discs", CIRCLE) == [(0, 0, 0, 0), (1, 1, 1, 1)]
    assert len(labelings("discs", np.array(CIRCLE, np.float32))) == 14
    assert not shatters("halfspaces", [[0, 0], ["1/3", 1], [1, 3]])
    assert shatters("halfspaces", [[0, 0], [0.3333333333333333, 1], [1, 3]])


@pytest.mark.parametrize("name", ["discs", "halfspaces", "boxes"])
@pytest.mark.parametrize(("scale", "shift"), [("1e300", 0), ("1e-300", 0), ("1e-20", 10**20)])
def test_scale_and_place_change_nothing(name, scale, shift):
    moved = [[Fraction(str(x)) * Fraction(scale) + shift for x in point] for point in CIRCLE]
    assert_realises_exactly(name, moved, set(labelings(name, CIRCLE)))


@pytest.mark.parametrize("name", ["discs", "halfspaces"])
def test_the_least_bend_in_a_line_counts(name):
    bent = [[-1e100, 0], [0, 1e-100], [1e100, 0]]
    assert_realises_exactly(name, bent, set(product((0, 1), repeat=3)))


@pytest.mark.parametrize("name", ["discs", "halfspaces"])
def test_many_points_and_one_wrong_label(name):
    x = np.random.default_rng(3).normal(size=(300, 3))
    y = (x**2).sum(axis=1) < 2 if name == "discs" else x.sum(axis=1) > 0.3
    assert realise(name, x, y).predict(x) == y.tolist()
    assert realise(name, np.vstack([x, x[y].mean(axis=0)]), [*y, 0]) is None


@pytest.mark.parametrize(
    ("name", "points", "labels", "words"),
    [
        ("thresholds", [1, 2], [0, 1], "x >= 1.5"),
        ("origin_discs", [[3, 4], [6, 0]], [1, 0], "|x| <= 5.5"),
        ("origin_discs", [[0, 0]], [0], "no point"),
        ("two_sided_origin_discs", [[3, 4], [6, 0]], [0, 1], "|x| > 5.5"),
        ("halfspaces", [1, 2], [1, -1], "(-1) . x + 1.5 >= 0"),
        ("conjunctions", [[1, 0, 0], [1, 0, 1]], [1, 1], "x1 and not x2"),
        ("sine_waves", [1, 2, 4], [1, 0, 1], "sin(5 pi x / 2^3) >= 0"),
    ],
)
def test_hypotheses_in_words(name, points, labels, words):
    assert str(realise(name, points, labels)) == words


def test_a_hypothesis_that_is_wrong_is_never_returned(monkeypatch):
    thresholds, wrong = named("thresholds", Given()), realise("thresholds", [5], [1])
    monkeypatch.setattr(type(thresholds), "find", lambda *_: wrong)
    with pytest.raises(ArithmeticError):
        realise("thresholds", [5], [0])
