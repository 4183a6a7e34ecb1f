"""Closed halfspaces w . x + b >= 0, with a bias or through the origin."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from sim.capacity.base import Hypothesis, Labeling, Mask, split
from sim.capacity.inequalities import Inequality, Vector, solve
from sim.capacity.linear import Frame, LinearClass
from sim.capacity.rationals import Point, Points, between, dot, roundings, text
from sim.hypotheses import halfspaces


@dataclass(frozen=True)
class Halfspace(Hypothesis):
    w: Point
    b: Fraction = Fraction(0)

    def label(self, point: Point) -> bool:
        return dot(self.w, point) + self.b >= 0

    def __str__(self) -> str:
        bias = f" {'+' if self.b > 0 else '-'} {text(abs(self.b))}" if self.b else ""
        return f"({', '.join(map(text, self.w))}) . x{bias} >= 0"


@dataclass(frozen=True)
class Halfspaces(LinearClass):
    d: int = 2

    reason: ClassVar[str] = "d + 2 points split into two groups whose hulls meet (Radon)"

    @property
    def vc_dimension(self) -> int:
        return halfspaces.Halfspaces(self.d).vc_dimension

    def cover_count(self, m: int) -> int:
        """Cover (1965): 2 sum_{k < n} C(m - 1, k), with n free weights."""
        return 2 * sum(math.comb(m - 1, k) for k in range(self.vc_dimension))

    def most_possible(self, m: int) -> float:
        return self.cover_count(m)

    def features(self, points: Points) -> list[Point]:
        return [(*x, Fraction(1)) for x in map(Frame.around(points).of, points)]

    def find(self, points: Points, labels: Labeling) -> Halfspace | None:
        if not (solution := solve(self.system(points, labels))):
            return None
        positive, negative = split(points, labels)
        direction = solution[:-1] if any(solution[:-1]) else _axis(self.d, 0, 1)
        for w in roundings(_scaled(direction), Fraction(1)):
            low = max((dot(w, point) for point in negative), default=None)
            high = min((dot(w, point) for point in positive), default=None)
            if low is None or high is None or low < high:
                break
        return Halfspace(w, -between(low, high))


@dataclass(frozen=True)
class OriginHalfspaces(Halfspaces):
    """b = 0, and w is not 0. A point on the boundary is positive, so the origin always is."""

    reason: ClassVar[str] = (
        "d + 1 points have a linear dependence, and its signs are a labeling that no w gives"
    )
    anchored: ClassVar[bool] = True
    strict: ClassVar[bool] = False

    @property
    def vc_dimension(self) -> int:
        return halfspaces.Halfspaces(self.d, bias=False).vc_dimension

    def features(self, points: Points) -> list[Point]:
        return list(points)

    def find(self, points: Points, labels: Labeling) -> Halfspace | None:
        system = self.system(points, labels)
        # Without a negative point to rule out w = 0, one of its entries must be given a sign.
        signs = [[Inequality(_axis(self.d, i, sign))] for i in range(self.d) for sign in (1, -1)]
        solutions = (solve(system + sign) for sign in (signs if all(labels) else [[]]))
        if not (solution := next(filter(None, solutions), None)):
            return None
        near = map(Halfspace, roundings(_scaled(solution), Fraction(1)))
        return next(each for each in near if list(map(each.label, points)) == list(labels))

    def enumerate(self, points: Points) -> set[Mask]:
        masks, m = super().enumerate(points), len(points)
        return masks if self.find(points, [1] * m) else masks - {2**m - 1}


def _axis(d: int, axis: int, sign: int) -> Vector:
    return [sign * (i == axis) for i in range(d)]


def _scaled(w: Vector) -> Point:
    largest = max(map(abs, w))
    return tuple(Fraction(a, largest) for a in w)
