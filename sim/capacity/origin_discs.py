"""Closed discs about the origin. Only a point's distance from it matters."""

from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from sim.capacity.base import ExactClass, Labeling, Mask, cuts, split
from sim.capacity.discs import Disc, disc_about
from sim.capacity.rationals import Points, dot
from sim.hypotheses.circles import Circles


@dataclass(frozen=True)
class OriginDiscs(ExactClass):
    """The inside is positive."""

    d: int = 2

    reason: ClassVar[str] = "a disc that holds the farther of two points holds the nearer too"
    anchored: ClassVar[bool] = True

    @property
    def vc_dimension(self) -> int:
        return Circles((0.0,) * self.d).vc_dimension

    def find(self, points: Points, labels: Labeling) -> Disc | None:
        return disc_about((Fraction(0),) * self.d, *split(points, labels))

    def enumerate(self, points: Points) -> set[Mask]:
        return cuts([-dot(point, point) for point in points])


@dataclass(frozen=True)
class TwoSidedOriginDiscs(OriginDiscs):
    """Either the inside or the outside is positive."""

    reason: ClassVar[str] = "the label changes only once as the distance grows"

    @property
    def vc_dimension(self) -> int:
        return 2

    def find(self, points: Points, labels: Labeling) -> Disc | None:
        positive, negative = split(points, labels)
        origin = (Fraction(0),) * self.d
        return super().find(points, labels) or disc_about(origin, negative, positive, inside=False)

    def enumerate(self, points: Points) -> set[Mask]:
        inner, everything = super().enumerate(points), 2 ** len(points) - 1
        return inner | {everything ^ mask for mask in inner}
