"""Whole commands, from the start of Python to its exit."""

import tempfile
from collections.abc import Iterator

from experiments.benchmark.process import command, python
from experiments.benchmark.timing import Row

DEFAULT = "experiment=rectangle_2d"


def at_most(what: str, value: float, limit: float, unit: str) -> Row:
    return Row(what, f"{value:.3g} {unit}", f"≤ {limit:g} {unit}", value <= limit)


def rows() -> Iterator[Row]:
    warm = command(DEFAULT, repeats=3)
    yield at_most("the default command, with its report, warm", warm.seconds, 10, "s")
    plain = command(f"{DEFAULT} method=plain", repeats=2)
    yield at_most("the same without rare events", plain.seconds, 6, "s")
    with tempfile.TemporaryDirectory() as cache:
        cold = command(DEFAULT, NUMBA_CACHE_DIR=cache)
    yield at_most("the default command, on first use", cold.seconds, 20, "s")
    yield at_most("its peak memory, warm", warm.megabytes, 500, "MB")
    yield at_most("the same with 1e7 trials", command(f"{DEFAULT} trials=1e7").megabytes, 500, "MB")

    few = command(f"{DEFAULT} trials=1000 report=false", repeats=3)
    yield at_most("1,000 trials, report=false", few.seconds, 1.5, "s")
    yield at_most(
        "`import sim`", min(python("-c", "import sim") for _ in range(3)).seconds, 0.5, "s"
    )
    sweep = command(f"-m {DEFAULT} seed=range(50) m=[50,100] epsilon=0.1 trials=1e4")
    yield at_most("a sweep of 50 small jobs, with its report", sweep.seconds, 30, "s")
