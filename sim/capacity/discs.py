"""Closed discs of any centre and radius, and balls in other dimensions.

|x - centre|^2 <= r^2 is a . x + b - c |x|^2 >= 0 with c > 0, which is linear in (a, b, c). So a
disc is a halfspace of the points lifted onto a paraboloid, on its lower side.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from sim.capacity.base import Hypothesis, Labeling, split
from sim.capacity.inequalities import Inequality, solve
from sim.capacity.linear import Frame, LinearClass
from sim.capacity.rationals import (
    Point,
    Points,
    dot,
    point_text,
    root_between,
    roundings,
    squared_distance,
    text,
)


@dataclass(frozen=True)
class Disc(Hypothesis):
    centre: Point
    radius: Fraction
    """A negative radius makes the disc empty."""
    inside: bool = True
    """The label of the points in the disc, its boundary included."""

    def label(self, point: Point) -> bool:
        within = self.radius >= 0 and squared_distance(point, self.centre) <= self.radius**2
        return within == self.inside

    def __str__(self) -> str:
        if self.radius < 0:
            return "no point" if self.inside else "every point"
        offset = f"x - {point_text(self.centre)}".replace("- -", "+ ") if any(self.centre) else "x"
        return f"|{offset}| {'<=' if self.inside else '>'} {text(self.radius)}"


@dataclass(frozen=True)
class Discs(LinearClass):
    d: int = 2

    reason: ClassVar[str] = (
        "d + 2 points split into two groups whose hulls meet (Radon), and a disc around each "
        "group alone would put a hyperplane between them"
    )

    @property
    def vc_dimension(self) -> int:
        return self.d + 1

    def features(self, points: Points) -> list[Point]:
        return [(*x, Fraction(1), -dot(x, x)) for x in map(Frame.around(points).of, points)]

    @property
    def conditions(self) -> list[Inequality]:
        return [Inequality([0] * (self.d + 1) + [1])]

    def find(self, points: Points, labels: Labeling) -> Disc | None:
        origin, unit = Frame.around(points)
        if not any(labels):
            centre = (origin[0] + 3 * unit / 2, *origin[1:])
        elif w := solve(self.system(points, labels)):
            *a, _, c = w
            centre = tuple(x + unit * step / (2 * c) for x, step in zip(origin, a, strict=True))
        else:
            return None
        discs = (disc_about(near, *split(points, labels)) for near in roundings(centre, unit))
        return next(disc for disc in discs if disc and disc.radius > 0)


def disc_about(centre: Point, within: Points, beyond: Points, inside: bool = True) -> Disc | None:
    """A disc with this centre that holds the first points and none of the second."""
    low = max((squared_distance(point, centre) for point in within), default=Fraction(0))
    high = min((squared_distance(point, centre) for point in beyond), default=None)
    if high is None or low < high:
        return Disc(centre, root_between(low, high), inside)
    return None if within else Disc(centre, Fraction(-1), inside)
