"""The power of 1/epsilon that the measured sample size grows as. Adds the table `rates`."""

import math
from typing import Any

import numpy as np
import pandas as pd

from sim import wording
from sim.answers import sample_size
from sim.result import Result

_NEAR_HALF = "noise 1/2 − 2ε"
_COLUMNS = ["series", "noise", "epsilon", "m", "power"]


def answer(result: Result) -> list[str]:
    table = result.tables["rates"] = _rates(result)
    if table.empty:
        return sample_size.answer(result)
    main = next(iter(result.about["statistics"].values()))
    # Where the main case has no rate, its one sample size is still the first thing to say.
    sentences = [] if _series(main) in set(table["series"]) else sample_size.answer(result)[:1]
    result.shown = ["rates"]
    return sentences + [
        f"With {series}, {wording.number(rows['m'].iloc[0])} examples are enough at epsilon = "
        f"{rows['epsilon'].iloc[0]:g} and {wording.number(rows['m'].iloc[-1])} at "
        f"{rows['epsilon'].iloc[-1]:g} (δ = {main['delta'][0]:g}): they grow as "
        f"1/epsilon^{rows['power'].iloc[0]:.2f}."
        for series, rows in table.groupby("series", sort=False)
    ]


def _series(about: dict[str, Any]) -> str:
    noise = about["facts"]["numbers"]["noise"]
    return f"{about['case']} ({noise:g})" if noise else str(about["case"])


def _rates(result: Result) -> pd.DataFrame:
    """A case with several epsilons is a series, and so are the single ones nearing one half."""
    series: dict[str, dict[float, tuple[float, int]]] = {}
    sizes = result.sample_complexity.query("source == 'simulation'")
    for name, own in sizes.groupby("statistic", sort=False):
        about = result.about["statistics"][name]
        noise, own = about["facts"]["numbers"]["noise"], own[own["delta"] == about["delta"][0]]
        for row in own[own["m"].notna()].itertuples() if about["main"] else ():
            if len(own) > 1 or math.isclose(noise, 0.5 - 2 * row.epsilon):
                points = series.setdefault(_series(about) if len(own) > 1 else _NEAR_HALF, {})
                points[row.epsilon] = noise, _crossing(result, row)
    rows = []
    for label, points in series.items():
        if len(points) > 1:
            epsilons = sorted(points, reverse=True)
            noises, m = zip(*map(points.__getitem__, epsilons), strict=True)
            power = -np.polyfit(np.log(epsilons), np.log(m), 1)[0]
            rows += [(label, *row, power) for row in zip(noises, epsilons, m, strict=True)]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _crossing(result: Result, size: Any) -> int:
    """A sample size that is known only to the grid of m is interpolated, in log probability."""
    results = result.results
    curve = results[(results["statistic"] == size.statistic) & (results["epsilon"] == size.epsilon)]
    last_above = curve["m"][curve["estimate"] > size.delta].max()
    around = curve[curve["m"] >= last_above].head(2)
    if not size.note or (around["estimate"] > 0).sum() < 2:
        return int(size.m)
    m: float = np.interp(-math.log(size.delta), -np.log(around["estimate"]), around["m"])
    return math.ceil(m)
