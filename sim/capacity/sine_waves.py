"""sign(sin(w1 x + w2)) on the line: two parameters, and an infinite VC dimension.

Take w2 = 0 and w1 = pi t. Then x is positive when t x, modulo 2, is between 0 and 1. At x = 2^k
that is when the binary digit of t worth 2^-k is 0. So on powers of two, t just spells out the
labels. A double has 53 digits and would lose the rest, so t is a fraction, and pi never appears.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from sim.capacity.base import ExactClass, Hypothesis, Labeling, Mask, labels_of
from sim.capacity.rationals import Point, Points, text
from sim.errors import InputError

SHOWN_POINTS = 64
"""Where the search for a larger shattered set stops, since it never would."""


@dataclass(frozen=True)
class SineWave(Hypothesis):
    t: Fraction
    """The frequency, divided by pi. Its denominator is a power of two."""

    def label(self, point: Point) -> bool:
        return self.t * point[0] % 2 <= 1

    def __str__(self) -> str:
        return f"sin({self.t.numerator} pi x / 2^{self.t.denominator.bit_length() - 1}) >= 0"


@dataclass(frozen=True)
class SineWaves(ExactClass):
    d: int = 1

    reason: ClassVar[str] = "on 1, 2, 4, 8, ... the frequency's binary digits are the labels"
    most_labelings: ClassVar[int] = 2**14

    @property
    def vc_dimension(self) -> float:
        return math.inf

    def construct(self, m: int) -> list[Point]:
        """m points that are shattered."""
        if m > self.most_points:
            raise InputError(f"{m:,} points are past the limit of {self.most_points:,}: use fewer")
        return [(Fraction(2**k),) for k in range(m)]

    def check(self, points: Points) -> None:
        super().check(points)
        for (x,) in points:
            if x <= 0 or (x.numerator * x.denominator).bit_count() != 1:
                raise InputError(
                    f"waves are constructed on powers of two, and {text(x)} is not one: "
                    "give only the labels, and the points will be 1, 2, 4, ..."
                )

    def find(self, points: Points, labels: Labeling) -> SineWave | None:
        wanted = {(x, y) for (x,), y in zip(points, labels, strict=True)}
        if len(wanted) > len(dict(wanted)):
            return None
        # One last digit, below all the others, keeps every point off the wave's zeros.
        last = 1 / (2 * max(x for x, _ in wanted))
        return SineWave(sum((1 / x for x, y in wanted if not y), last))

    def enumerate(self, points: Points) -> set[Mask]:
        m = len(points)
        return {mask for mask in range(2**m) if self.realise(points, labels_of(mask, m))}


def decisive_labelings(m: int) -> Iterator[tuple[int, ...]]:
    """2m + 2 labelings whose waves, if they are right, show that all 2^m waves are.

    At one point, the labels of the smaller points add whole periods to the phase, and those of
    the larger points move it monotonically. So only the extremes matter: its own label either
    way, with all the others positive or all negative.
    """
    for others in (0, 1):
        for flipped in range(m + 1):
            yield tuple(others ^ (i == flipped) for i in range(m))
