"""Closed axis-aligned boxes, which on the line are intervals, and thresholds.

Every box around the positive points holds the tightest one. So some box gives the labels if and
only if the tightest holds no negative point.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from sim.capacity.base import ExactClass, Hypothesis, Labeling, Mask, cuts, intersections, split
from sim.capacity.rationals import Point, Points, between, text
from sim.hypotheses import boxes, thresholds

_MOST_UNAIDED_DIMENSIONS = 4


@dataclass(frozen=True)
class Box(Hypothesis):
    low: Point
    high: Point

    def label(self, point: Point) -> bool:
        return all(a <= x <= b for a, x, b in zip(self.low, point, self.high, strict=True))

    def __str__(self) -> str:
        sides = zip(self.low, self.high, strict=True)
        return "x in " + " × ".join(f"[{text(a)}, {text(b)}]" for a, b in sides)


@dataclass(frozen=True)
class Threshold(Hypothesis):
    cut: Fraction

    def label(self, point: Point) -> bool:
        return point[0] >= self.cut

    def __str__(self) -> str:
        return f"x >= {text(self.cut)}"


@dataclass(frozen=True)
class Boxes(ExactClass):
    d: int = 2

    reason: ClassVar[str] = "one of any 2d + 1 points is in the tightest box around the others"

    @property
    def vc_dimension(self) -> int:
        return boxes.Boxes(self.d).vc_dimension

    @property
    def first_guess(self) -> list[Point]:
        axes = range(self.d if self.d > _MOST_UNAIDED_DIMENSIONS else 0)
        return [tuple(Fraction(end * (i == j)) for j in axes) for i in axes for end in (1, -1)]

    def find(self, points: Points, labels: Labeling) -> Box | None:
        positive, negative = split(points, labels)
        sides = [
            _side([point[axis] for point in positive], [point[axis] for point in points])
            for axis in range(self.d)
        ]
        box = Box(tuple(low for low, _ in sides), tuple(high for _, high in sides))
        return None if any(map(box.label, negative)) else box

    def enumerate(self, points: Points) -> set[Mask]:
        axes = list(zip(*points, strict=True))
        return intersections([cuts([sign * x for x in axis]) for axis in axes for sign in (1, -1)])


@dataclass(frozen=True)
class Thresholds(ExactClass):
    d: int = 1

    reason: ClassVar[str] = "the lower of two points cannot be the only positive one"

    @property
    def vc_dimension(self) -> int:
        return thresholds.Thresholds().vc_dimension

    def find(self, points: Points, labels: Labeling) -> Threshold | None:
        positive, negative = split(points, labels)
        low = max((x for (x,) in negative), default=None)
        high = min((x for (x,) in positive), default=None)
        return Threshold(between(low, high)) if low is None or high is None or low < high else None

    def enumerate(self, points: Points) -> set[Mask]:
        return cuts([x for (x,) in points])


def _side(positive: list[Fraction], everything: list[Fraction]) -> tuple[Fraction, Fraction]:
    """The tightest interval, widened into the gaps beside it, which takes in no other point."""
    room = (max(everything) - min(everything)) / 3 or Fraction(1)
    beside = [max(everything) + room / 2]
    low, high = min(positive or beside), max(positive or beside)
    below = max([low - room, *(x for x in everything if x < low)])
    above = min([high + room, *(x for x in everything if x > high)])
    return between(below, low), between(high, above)
