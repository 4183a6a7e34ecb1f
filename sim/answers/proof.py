"""The steps of the four-strip proof at the largest m, and the factor that each gives away."""

import pandas as pd

from sim import wording
from sim.result import Result

_STEPS = {
    "risk": "failure",
    "some_strip_missed": "some strip is missed",
    "rectangle_union": "the union bound",
    "rectangle": "the exponential",
}


def answer(result: Result) -> list[str]:
    about, epsilon = result.about["statistics"], result.about["epsilon"]
    rows = result.results[result.results["epsilon"] == epsilon]
    m = rows["m"].max()
    values = {
        about[row.statistic]["facts"]["kind"]: row.estimate if row.method != "none" else row.exact
        for row in rows[rows["m"] == m].itertuples()
    }
    bounds = result.bounds[(result.bounds["epsilon"] == epsilon) & (result.bounds["m"] == m)]
    values |= dict(zip(bounds["bound"], bounds["value"], strict=True))
    chain = pd.Series({step: values[key] for key, step in _STEPS.items() if values.get(key, 0) > 0})
    factors = chain / chain.shift()
    steps = {"step": chain.index, "m": m, "probability": chain, "times the step before": factors}
    result.tables["steps"], result.shown = pd.DataFrame(steps).reset_index(drop=True), ["steps"]
    if len(chain) < len(_STEPS):
        return []
    given = ", ".join(f"{wording.number(f)} at '{step}'" for step, f in factors.iloc[1:].items())
    total = wording.number(factors.prod())
    return [
        f"At m = {m:,} and epsilon = {epsilon:g} the proof gives away a factor of {total}: {given}."
    ]
