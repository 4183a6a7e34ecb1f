"""All that the theory may know about one statistic in one setting."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from scipy.special import gammaln

TIE = 1e-12
"""A statistic this close to a threshold is equal to it.

In floating point, |40/100 - 0.5| >= 0.1 is false. Rounding errors are near 1e-16, and distinct
fractions with denominators up to a million differ by more than this, so ties come out exactly.
"""


@dataclass(frozen=True, kw_only=True)
class Facts:
    """Plain data, saved with a run so that new claims can be judged against it later."""

    kind: str | None = "risk"
    """What the statistic is, if the theory knows it."""
    inclusive: bool = False
    """Whether a failure is statistic >= epsilon, and not statistic > epsilon."""
    holds: tuple[str, ...] = ()
    """The assumptions that are met."""
    d: int = 1
    log_size: float | None = None
    """ln |H|, for a finite class."""
    vc: int | None = None
    """The VC dimension, or an upper limit on it, if it is finite."""
    numbers: dict[str, float] = field(default_factory=dict)
    """What exact laws need, such as `target_mass`."""

    @property
    def size(self) -> int:
        """|H|, for a finite class that is small enough to count."""
        assert self.log_size is not None
        return round(math.exp(self.log_size))

    def unmet(self, needs: Iterable[str]) -> list[str]:
        return [assumption for assumption in needs if assumption not in self.holds]

    def threshold(self, epsilon: float) -> float:
        """The number t for which a failure is exactly statistic > t, ties included."""
        margin = TIE * max(1.0, abs(epsilon))
        return epsilon - margin if self.inclusive else epsilon + margin

    def log_growth(self, m: int) -> float:
        """An upper limit on ln G(m): the smaller of ln |H| and Sauer's, ln sum_{i<=vc} C(m, i)."""
        limits = [] if self.log_size is None else [self.log_size]
        if self.vc is not None:
            i = np.arange(min(self.vc, m) + 1)
            limits.append(float(np.logaddexp.reduce(log_choose(m, i))))
        return min(limits, default=math.nan)


def log_choose(n: int, k: np.ndarray) -> np.ndarray:
    """ln C(n, k)."""
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))
