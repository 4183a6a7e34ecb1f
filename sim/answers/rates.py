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
    result.shown = ["rates"]
    delta = next(iter(result.about["statistics"].values()))["delta"][0]
    return [
        f"With {series}, {wording.number(rows['m'].iloc[0])} examples are enough at epsilon = "
        f"{rows['epsilon'].iloc[0]:g} and {wording.number(rows['m'].iloc[-1])} at "
        f"{rows['epsilon'].iloc[-1]:g} (δ = {delta:g}): they grow as "
        f"1/epsilon^{rows['power'].iloc[0]:.2f}."
        for series, rows in table.groupby("series", sort=False)
    ]


def _rates(result: Result) -> pd.DataFrame:
    """A case with several epsilons is a series, and so are the single ones nearing one half."""
    series: dict[str, list[tuple[float, float, float]]] = {}
    sizes = result.sample_complexity.query("source == 'simulation'")
    for name, own in sizes.groupby("statistic", sort=False):
        about = result.about["statistics"][name]
        noise, own = about["facts"]["numbers"]["noise"], own[own["delta"] == about["delta"][0]]
        for row in own[own["m"].notna()].itertuples() if about["main"] else ():
            if len(own) > 1:
                label = f"{about['case']} ({noise:g})" if noise else about["case"]
            elif math.isclose(noise, 0.5 - 2 * row.epsilon):
                label = _NEAR_HALF
            else:
                continue
            series.setdefault(label, []).append((noise, row.epsilon, _crossing(result, row)))
    rows = []
    for label, points in series.items():
        _, epsilon, m = np.transpose(points)
        if np.unique(epsilon).size > 1:
            power = -np.polyfit(np.log(epsilon), np.log(m), 1)[0]
            rows += [(label, *point, power) for point in sorted(points, key=lambda each: -each[1])]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _crossing(result: Result, size: Any) -> int:
    """A sample size that is known only to the grid of m is interpolated, in log probability."""
    results = result.results
    curve = results[(results["statistic"] == size.statistic) & (results["epsilon"] == size.epsilon)]
    around = curve[curve["m"] <= size.m].tail(2)
    above, under = around["estimate"].iloc[0], around["estimate"].iloc[-1]
    if not (size.note and above > size.delta >= under > 0):
        return int(size.m)
    m: float = np.interp(-math.log(size.delta), -np.log([above, under]), around["m"])
    return math.ceil(m)
