from decimal import Decimal, localcontext

import numpy as np
import pytest

from sim import InputError
from sim.capacity import realise, shatters


def arctan_of_reciprocal(n):
    return sum((-1) ** k / ((2 * k + 1) * Decimal(n) ** (2 * k + 1)) for k in range(80))


def sine(x):
    """Halve the angle until it is tiny, and double it back. This knows nothing of periods."""
    small = x / 2**150
    sin, cos = small - small**3 / 6, 1 - small**2 / 2 + small**4 / 24
    for _ in range(150):
        sin, cos = 2 * sin * cos, cos * cos - sin * sin
    return sin


def test_real_sines_of_64_points_have_the_signs_asked_for():
    points = [2**k for k in range(64)]
    random = np.random.default_rng(0).integers(0, 2, (3, 64)).tolist()
    with localcontext(prec=120):
        pi = 16 * arctan_of_reciprocal(5) - 4 * arctan_of_reciprocal(239)
        for labels in [[0] * 64, [1] * 64, *random]:
            t = realise("sine_waves", points, labels).t
            frequency = pi * t.numerator / t.denominator
            assert [int(sine(frequency * x) > 0) for x in points] == labels


def test_any_distinct_powers_of_two_are_shattered():
    assert shatters("sine_waves", [8, 0.125, 1, 2**70, 0.5, 2])
    assert realise("sine_waves", [2, 2], [0, 1]) is None
    assert realise("sine_waves", [2, 2, 1], [0, 0, 1])


@pytest.mark.parametrize("x", [3, 0, -2, 0.1])
def test_other_points_are_refused(x):
    with pytest.raises(InputError, match="powers of two"):
        realise("sine_waves", [1, x], [0, 1])
