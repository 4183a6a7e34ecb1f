"""What a class provides so that its labelings can be tested and counted exactly."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np

from sim.capacity.inputs import read_points
from sim.capacity.rationals import Point, Points
from sim.errors import InputError
from sim.theory.facts import Facts

Labeling = Sequence[int]
Mask = int
"""A labeling as one integer: bit i is the label of point i."""


class Hypothesis:
    """A frozen dataclass of exact numbers. Its `str` gives all of their digits."""

    def label(self, point: Point) -> bool:
        raise NotImplementedError

    def predict(self, points: Any) -> list[int]:
        """The label of each point, 1 or 0, in exact arithmetic."""
        return [int(self.label(point)) for point in read_points(points)]


class ExactClass:
    """Subclasses give `vc_dimension`, `reason`, `find` and `enumerate`."""

    d: int
    """The coordinates that a point has."""
    reason: ClassVar[str]
    """Why no more than `vc_dimension` points are shattered."""
    anchored: ClassVar[bool] = False
    """Whether it matters where the origin is."""
    most_labelings: ClassVar[int] = 2**20
    most_points: ClassVar[int] = 500
    """These two limit `labelings`. One labeling can be tested on far more points."""

    @property
    def vc_dimension(self) -> float:
        raise NotImplementedError

    @property
    def size(self) -> int | None:
        """|H|, if the class is finite."""
        return None

    @property
    def domain(self) -> Points | None:
        """Every point that there is, if they are few enough to search."""
        return None

    @property
    def first_guess(self) -> list[Point]:
        """Where the search starts, for a class whose shattered sets are too rare to stumble on."""
        return []

    def find(self, points: Points, labels: Labeling) -> Hypothesis | None:
        """`realise`, without its checks."""
        raise NotImplementedError

    def enumerate(self, points: Points) -> set[Mask]:
        """`labelings`, without its checks."""
        raise NotImplementedError

    def cover_count(self, m: int) -> int | None:
        """The labelings of m points in general position, if Cover's theorem gives them."""
        return None

    def draw(self, rng: np.random.Generator, reach: int) -> Point:
        """A random point, with whole coordinates up to `reach` in size."""
        return tuple(map(Fraction, rng.integers(-reach, reach + 1, self.d).tolist()))

    def check(self, points: Points) -> None:
        """Refuse points that are not in the domain."""
        if len(points[0]) != self.d:
            raise InputError(
                f"these points have {len(points[0])} coordinates, and the class takes {self.d}: "
                "give one point in each row, or choose another class"
            )

    def check_labels(self, points: Points, labels: Labeling) -> None:
        if len(labels) != len(points):
            raise InputError(
                f"there are {len(points):,} points and {len(labels):,} labels: give one for each"
            )

    def realise(self, points: Points, labels: Labeling) -> Hypothesis | None:
        """A hypothesis that gives the points these labels, or None if the class has none."""
        self.check(points)
        self.check_labels(points, labels)
        found = self.find(points, labels)
        if found and [found.label(point) for point in points] != list(labels):
            raise ArithmeticError(f"{found} does not give the labels that it was made for")
        return found

    def labelings(self, points: Points) -> set[Mask]:
        """Every labeling of the points that the class realises."""
        self.check(points)
        self.check_count(len(points))
        return self.enumerate(points)

    def sauer_bound(self, m: int) -> float:
        vc = int(min(self.vc_dimension, m))
        return float(round(math.exp(Facts(vc=vc).log_growth(m))))

    def most_possible(self, m: int) -> float:
        """The labelings that m points could have, by which the work of listing them is judged."""
        return min(self.sauer_bound(m), self.size or math.inf)

    def check_count(self, m: int) -> None:
        """Refuse to list the labelings of m points, if there could be too many."""
        if m > self.most_points or self.most_possible(m) > self.most_labelings:
            sizes = range(1, self.most_points + 1)
            allowed = sum(self.most_possible(n) <= self.most_labelings for n in sizes)
            raise InputError(
                f"{m:,} points are too many to count on, as the limit is {self.most_labelings:,} "
                f"possible labelings and {self.most_points:,} points: use at most {allowed}"
            )


def mask_of(labels: Iterable[int]) -> Mask:
    return sum(int(label) << i for i, label in enumerate(labels))


def labels_of(mask: Mask, m: int) -> tuple[int, ...]:
    return tuple(mask >> i & 1 for i in range(m))


def split(points: Points, labels: Labeling) -> tuple[list[Point], list[Point]]:
    """The positive points, and the negative ones."""
    pairs = list(zip(points, labels, strict=True))
    return [point for point, y in pairs if y], [point for point, y in pairs if not y]


def cuts(values: Sequence[Fraction]) -> set[Mask]:
    """The labelings `value >= t`, over all t."""
    level: dict[Fraction, Mask] = {}
    for i, value in enumerate(values):
        level[value] = level.get(value, 0) | 1 << i
    masks = [0]
    for value in sorted(level, reverse=True):
        masks.append(masks[-1] | level[value])
    return set(masks)


def intersections(choices: Sequence[set[Mask]]) -> set[Mask]:
    """The labelings of an AND of conditions, given the labelings of each condition."""
    masks, *others = choices
    for choice in others:
        masks = {mask & other for mask in masks for other in choice}
    return masks
