"""Classes whose hypotheses are the signs of linear functions of some features of a point."""

from fractions import Fraction
from typing import ClassVar, NamedTuple

from sim.capacity.base import ExactClass, Labeling, Mask
from sim.capacity.inequalities import Inequality, Vector, decide
from sim.capacity.rationals import Point, Points, whole
from sim.errors import InputError

MOST_DIMENSIONS = 64


class Frame(NamedTuple):
    """Coordinates in which the points fill [-1, 1], so that floating point sees their shape."""

    origin: Point
    unit: Fraction

    @classmethod
    def around(cls, points: Points) -> "Frame":
        ends = [(min(axis), max(axis)) for axis in zip(*points, strict=True)]
        reach = max(high - low for low, high in ends) / 2
        return cls(tuple((low + high) / 2 for low, high in ends), reach or Fraction(1))

    def of(self, point: Point) -> Point:
        return tuple((x - origin) / self.unit for x, origin in zip(point, self.origin, strict=True))


class LinearClass(ExactClass):
    """A point is positive if features . w >= 0. Subclasses give `features` and `find`."""

    most_labelings: ClassVar[int] = 2**14
    most_points: ClassVar[int] = 100
    strict: ClassVar[bool] = True
    """Whether a boundary can always be moved off the positive points, as it can with a bias."""

    def features(self, points: Points) -> list[Point]:
        raise NotImplementedError

    @property
    def conditions(self) -> list[Inequality]:
        """What w must satisfy, whatever the labels."""
        return []

    def check(self, points: Points) -> None:
        super().check(points)
        if self.d > MOST_DIMENSIONS:
            raise InputError(
                f"{self.d:,} coordinates are past the limit of {MOST_DIMENSIONS}: use fewer"
            )

    def system(self, points: Points, labels: Labeling) -> list[Inequality]:
        """What w must satisfy to give these labels."""
        chosen = [sides[y] for sides, y in zip(self._sides(points), labels, strict=True)]
        return chosen + self.conditions

    def enumerate(self, points: Points) -> set[Mask]:
        """Add the points one at a time, keeping a w for each labeling so far.

        That w gives the new point one label for free, and a linear program settles the other.
        Most that fail do so for a conflict that has been seen already, and are not solved again.
        """
        sides, more = self._sides(points), self.conditions
        cells = {0: (more and decide(more).solution) or [0] * len(sides[0][0].row)}
        for m in range(1, len(points) + 1):
            cells = _extended(cells, sides[:m], more)
        return set(cells)

    def _sides(self, points: Points) -> list[tuple[Inequality, Inequality]]:
        """For each point, what makes it negative and what makes it positive."""
        rows = map(whole, self.features(points))
        return [(Inequality([-a for a in row]), Inequality(row, self.strict)) for row in rows]


def _extended(
    cells: dict[Mask, Vector], sides: list[tuple[Inequality, Inequality]], more: list[Inequality]
) -> dict[Mask, Vector]:
    """From the labelings of all but the last point, with a w for each, those of all."""
    last, extended = len(sides) - 1, {}
    conflicts: list[tuple[Mask, Mask]] = []
    for before, w in cells.items():
        for label, side in enumerate(sides[last]):
            mask = before | label << last
            if side.holds(w):
                extended[mask] = w
            elif not any(mask & among == labels for among, labels in conflicts):
                outcome = decide([pair[mask >> i & 1] for i, pair in enumerate(sides)] + more)
                if outcome.solution is None:
                    among = sum(1 << i for i in outcome.conflict if i <= last)
                    conflicts.append((among, mask & among))
                else:
                    extended[mask] = outcome.solution
    return extended
