"""Slow and obvious ways to decide what the package decides quickly."""

from itertools import product

import pytest


def _feasible(system):
    """Fourier-Motzkin elimination, on pairs (row, strict) that ask for row . w > 0, or >= 0."""
    system = {(tuple(row), strict) for row, strict in system}
    while system and next(iter(system))[0]:
        above, below = ([each for each in system if sign * each[0][0] > 0] for sign in (1, -1))
        system = {(row[1:], strict) for row, strict in system if row[0] == 0} | {
            (tuple(x * -b[0] + y * a[0] for x, y in zip(a[1:], b[1:], strict=True)), s or t)
            for (a, s), (b, t) in product(above, below)
        }
    return not any(strict for _, strict in system)


@pytest.fixture(scope="session")
def feasible():
    return _feasible
