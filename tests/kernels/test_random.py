import math

import numpy as np
from scipy import stats

from sim.kernels import random
from sim.kernels.arithmetic import logarithm, sine_cosine

U = np.uint64


def test_splitmix_gives_its_published_answers():
    words = [random.word(U(1234567), index) for index in range(3)]
    assert words == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_xoshiro_gives_its_published_answers():
    generators, words = np.array([[1], [2], [3], [4]], U), np.zeros((8, 1), U)
    random.fill(generators, words)
    assert words[:6, 0].tolist() == [
        41943041,
        58720359,
        3588806011781223,
        3591011842654386,
        9228616714210784205,
        9973669472204895162,
    ]


def test_uniform_is_exactly_the_top_53_bits():
    edges = [0, 2**11 - 1, 2**11, 2**63 - 1, 2**63, 2**63 + 2**11, 2**64 - 1]
    for word in edges + np.random.default_rng(0).integers(2**64, size=200, dtype=U).tolist():
        assert random.uniform(U(word)) == (word >> 11) / 2**53


def test_streams_differ_by_seed_and_name():
    keys = {random.stream_key(seed, name) for seed in (0, 1) for name in ("trials", "pilot")}
    assert len(keys) == 4


def test_logarithm_is_right_to_rounding():
    for x in [*np.geomspace(2.0**-53, 1, 300), *np.linspace(0.5, 1, 300), 1 - 2.0**-53]:
        assert math.isclose(logarithm(x), math.log(x), rel_tol=1e-15)


def test_sine_and_cosine_are_right_to_rounding():
    for angle in np.linspace(-math.pi / 2, math.pi / 2, 301):
        assert np.allclose(sine_cosine(angle), (math.sin(angle), math.cos(angle)), 0, 1e-15)


def test_normal_pairs_are_normal_in_every_direction():
    """False alarms: 4e-9."""
    words = np.random.default_rng(0).integers(2**64, size=(10_000, 2), dtype=U)
    pairs = np.array([random.normal_pair(*pair) for pair in words])
    for angle in np.arange(4) * math.pi / 4:
        assert stats.kstest(pairs @ [math.cos(angle), math.sin(angle)], "norm").pvalue > 1e-9
