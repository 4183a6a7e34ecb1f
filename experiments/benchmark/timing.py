"""How the benchmark times things, and what each of its topics gives back."""

import statistics
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import sim


class Row(NamedTuple):
    what: str
    measured: str
    target: str
    met: bool | None
    """None where there is no target."""


def best_of(work: Callable[[], object], repeats: int = 3, clock: Any = time.process_time) -> float:
    """The least of several timings, in seconds of this process's processor time by default."""
    timings = []
    for _ in range(repeats):
        start = clock()
        work()
        timings.append(clock() - start)
    return min(timings)


def in_turns(*costs: Callable[[], float]) -> list[float]:
    """Each cost's median of three. They take turns, so that a slow spell falls on all alike."""
    measured = [[cost() for cost in costs] for _ in range(3)]
    return [statistics.median(column) for column in zip(*measured, strict=True)]


def seconds_per_trial(
    experiment: str, trials: int, clock: Any = time.process_time, **keys: Any
) -> float:
    """What one more plain trial costs through `sim.run`, tallies and all.

    A run's fixed costs, such as composing its config, cancel between a long run and a short one.
    """
    keys = {"method": "plain", "threads": 1, **keys}
    few = max(1, trials // 16)
    short = best_of(lambda: sim.run(experiment, trials=few, **keys), clock=clock)
    long = best_of(lambda: sim.run(experiment, trials=trials, **keys), clock=clock)
    return (long - short) / (trials - few)


def speedup(what: str, ours: float, theirs: float, at_least: float | None, unit: str) -> Row:
    """Compare two costs of the same work."""
    ratio = theirs / ours
    measured = f"{ratio:.1f}× ({ours:,.3g} against {theirs:,.3g} {unit})"
    if at_least is None:
        return Row(what, measured, "", None)
    return Row(what, measured, f"≥ {at_least:g}×", ratio >= at_least)
