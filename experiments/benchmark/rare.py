"""Rare failures of the tightest box, at the default effort and on all cores."""

import time
from collections.abc import Iterator

import sim
from experiments.benchmark.timing import Row

# d, m, the target in words, the interval's largest ratio to the estimate, and the seconds allowed
TARGETS = [(2, 400, "±10%", 1.1, 10), (2, 800, "±20%", 1.2, 30), (10, 1199, "×1.5", 1.5, 120)]


def rows() -> Iterator[Row]:
    sim.run("rectangle_2d", m=300, trials=1000)
    for d, m, words, factor, seconds in TARGETS:
        start = time.perf_counter()
        row = sim.run("rectangle_nd", d=d, m=m, epsilon=0.1).results.iloc[0]
        took, wide = time.perf_counter() - start, row["ci_high"] / row["estimate"]
        yield Row(
            f"box, d = {d}, m = {m} (exactly {row['exact']:.3g})",
            f"{row['estimate']:.3g} ±{wide - 1:.0%} in {took:.1f} s",
            f"{words} in {seconds} s",
            bool(wide <= factor and took <= seconds),
        )
