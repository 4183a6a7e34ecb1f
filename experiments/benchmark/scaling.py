"""Ten times the usual size in each direction, and Dask beside threads."""

from collections.abc import Iterator

from experiments.benchmark.process import command
from experiments.benchmark.timing import Row, in_turns

PLAIN = "experiment=rectangle_2d epsilon=0.1 method=plain report=false"
USUAL = {"m": "null", "grid.until": 350, "grid.points": 16, "d": 2, "trials": 2_000_000}


def words(**changes: object) -> str:
    return " ".join([PLAIN, *(f"{key}={value}" for key, value in (USUAL | changes).items())])


def rows() -> Iterator[Row]:
    usual = command(words(), repeats=2)
    yield Row("the usual size", f"{usual.seconds:.1f} s, {usual.megabytes:.0f} MB", "", None)
    for name, key in (
        ("m", "grid.until"),
        ("d", "d"),
        ("trials", "trials"),
        ("grid", "grid.points"),
    ):
        cost = command(words(**{key: 10 * USUAL[key]}))
        met = cost.seconds <= 10 * usual.seconds and cost.megabytes <= 1.5 * usual.megabytes
        measured = f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB"
        yield Row(f"ten times the {name}", measured, "≤ 10× the time, ≤ 1.5× the memory", met)

    long = f"{PLAIN} m=1024 trials=1e8 threads=2"
    threads, dask = in_turns(
        lambda: command(long).seconds, lambda: command(f"{long} executor=dask").seconds
    )
    measured = f"{dask / threads - 1:+.0%} ({dask:.0f} against {threads:.0f} s)"
    yield Row("two Dask workers, against two threads", measured, "≤ +15%", dask <= 1.15 * threads)
