"""The best fit to a user's series, and how the other starts fared."""

from sim import wording
from sim.result import Result

_AS_GOOD = 1e-4
"""Losses count as equal if they differ by this share of the outputs' sum of squares."""


def answer(result: Result) -> list[str]:
    starts = result.tables["starts"]
    if "series" not in result.tables:
        return [f"All {len(starts)} starts diverged, so there is no fit: lower learner.rate."]
    best, outputs = starts.iloc[0], result.tables["series"]["output"]
    constant = ((outputs - outputs.mean()) ** 2).sum()
    as_good = (starts["loss"] <= best["loss"] + _AS_GOOD * (outputs**2).sum()).sum()
    return [
        f"The best fit to the series, of length {len(outputs):,}, has w1 = {best['w1']:.6g}, "
        f"w2 = {best['w2']:.6g} and w3 = {best['w3']:.6g}.",
        f"Its sum of squared errors is {wording.number(best['loss'], 4)}, where the best constant "
        f"has {wording.number(constant, 4)}.",
        f"Of {len(starts)} random starts, {as_good} did about as well and "
        f"{starts['diverged'].sum()} diverged.",
    ]
