import math
from itertools import pairwise

import numpy as np
import pytest
from scipy import integrate, stats

from sim.distributions.disc import Disc
from sim.distributions.gaussian import Gaussian
from sim.distributions.uniform import Uniform
from sim.hypotheses.base import Concept
from sim.hypotheses.halfspaces import Halfspaces
from sim.kernels.lanes import Room

DISTRIBUTIONS = [
    Gaussian(d=1),
    Gaussian(d=2, mean=0.5, std=2),
    Gaussian(d=5),
    *(Disc(d=d, radius=2) for d in (1, 2, 3, 6)),
    Uniform(d=1, low=-1, high=3),
    Uniform(d=2, low=-1, high=3),
]


def concept(d, bias=True):
    return Concept(hypotheses=Halfspaces(d, bias), vector=np.ones(d + 1))


def disagreement(distribution, own, target):
    """Of halfspaces that are given as rows."""
    own, target = (np.array(np.atleast_2d(each).T, float, order="C") for each in (own, target))
    out, d = np.zeros(own.shape[1]), distribution.d
    kernel = Halfspaces(d).disagreement(concept(d), distribution, Room(lanes=out.size, m=1))
    kernel.call(own, target, out)
    return out


def draw(distribution, n, rng):
    shape = (n, distribution.d)
    if isinstance(distribution, Uniform):
        return rng.uniform(distribution.low, distribution.high, shape)
    x = rng.normal(size=shape)
    if isinstance(distribution, Gaussian):
        return distribution.mean + distribution.std * x
    radii = distribution.radius * rng.random((n, 1)) ** (1 / distribution.d)
    return radii * x / np.linalg.norm(x, axis=1, keepdims=True)


def test_a_point_on_the_boundary_is_positive():
    x = np.array([[1.0, 1.0, 1.0], [0.5, 1.0, 2.0]])
    assert Halfspaces(2).scores(np.array([1.0, -2.0, 1.0]), x).tolist() == [1, 0, -2]
    assert Halfspaces(2).classify(np.array([1.0, -2.0, 1.0]), x).tolist() == [1, 1, 0]


def test_only_the_class_with_a_bias_contains_a_target_with_one():
    assert Halfspaces(3).contains(concept(3, bias=False))
    assert not Halfspaces(3, bias=False).contains(concept(3))
    assert (Halfspaces(3).vc_dimension, Halfspaces(3, bias=False).vc_dimension) == (4, 3)


@pytest.mark.parametrize("distribution", DISTRIBUTIONS, ids=repr)
def test_disagreement_matches_counting(distribution):
    """Small integers give parallel, equal, opposite and constant halfspaces.

    By Hoeffding's inequality, all 9 x 120 comparisons raise a false alarm under once in 1e6.
    """
    rng, d, n = np.random.default_rng(0), distribution.d, 100_000
    pairs = np.hstack([rng.normal(size=(2, 40, d + 1)), rng.integers(-1, 2, (2, 80, d + 1))])
    x = np.vstack([draw(distribution, n, rng).T, np.ones(n)])
    counted = [
        np.mean((own @ x >= 0) != (target @ x >= 0)) for own, target in zip(*pairs, strict=True)
    ]
    tolerance = math.sqrt(math.log(2 * 1080 / 1e-6) / (2 * n))
    assert disagreement(distribution, *pairs) == pytest.approx(counted, abs=tolerance)


@pytest.mark.parametrize(
    ("distribution", "marginal", "conditional"),
    [
        (Gaussian(d=2), stats.norm.pdf, lambda x, y: stats.norm.cdf(y)),
        (Uniform(d=2, low=-1), lambda x: 0.5, lambda x, y: np.clip((y + 1) / 2, 0, 1)),
        (
            Disc(d=2),
            lambda x: 2 / np.pi * np.sqrt(1 - x * x),
            lambda x, y: np.clip((y / np.sqrt(1 - x * x) + 1) / 2, 0, 1),
        ),
        (
            Disc(d=3),
            lambda x: 0.75 * (1 - x * x),
            lambda x, y: stats.semicircular.cdf(y / np.sqrt(1 - x * x)),
        ),
    ],
)
def test_disagreement_matches_an_integral_over_vertical_lines(distribution, marginal, conditional):
    reach = 9 if isinstance(distribution, Gaussian) else 1
    x = reach * np.sin(np.linspace(-1.5707, 1.5707, 200_001))
    for lines in pairwise(np.random.default_rng(1).normal(size=(4, 2)) / 2):
        below = [conditional(x, slope * x + height) for slope, height in lines]
        expected = integrate.trapezoid(marginal(x) * abs(below[0] - below[1]), x)
        own, target = ([-slope, 1, *[0] * (distribution.d - 2), -height] for slope, height in lines)
        assert disagreement(distribution, own, target) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("angle", [1e-9, 1e-3, 1.0, 3.0])
def test_halfspaces_through_the_centre_disagree_on_their_angle_over_pi(angle):
    for bias in (0, 1e-30):
        own, target = [math.cos(angle), math.sin(angle), bias], [1, 0, 0]
        got = disagreement(Gaussian(d=2), own, target)
        assert got == pytest.approx(angle / math.pi, abs=1e-15)


def test_parallel_halfspaces_disagree_on_the_slab_between_them():
    got = disagreement(Gaussian(d=2), [[3, 4, 5], [3, 4, -10]], [[0.3, 0.4, -0.25], [6, 8, -20]])
    assert got == pytest.approx([stats.norm.cdf(0.5) - stats.norm.cdf(-1), 0], abs=1e-15)


def test_a_cube_has_no_formula():
    assert Halfspaces(3).disagreement(concept(3), Uniform(d=3), Room(lanes=1, m=1)) is None
