"""The perceptron's updates beside their bound in each case, and whether the proof ever failed."""

import math

import pandas as pd

from sim import wording
from sim.result import Result
from sim.theory.assumptions import MARGIN

_STEPS = {"progress": "w*·w ≥ t γ", "growth": "|w|² ≤ t V²"}
_COLUMNS = ["case", "d", "margin", "m", "mean updates", "most updates", "median bound"]
_COLUMNS += ["largest ratio"]


def answer(result: Result) -> list[str]:
    about = result.about["statistics"]
    table = result.tables["mistakes"] = _table(result)
    if table.empty:
        return []
    result.shown = ["mistakes"]
    if MARGIN not in next(iter(about.values()))["facts"]["holds"]:
        return [
            "The target need not separate these samples, so the bound does not apply. A sample "
            "that it leaves no margin counts as a ratio of 0."
        ]
    closest = table.loc[table["largest ratio"].idxmax()]
    first = table.iloc[0]
    sentences = [
        f"At m = {first['m']:,} the perceptron made {wording.number(first['mean updates'])} "
        f"updates on average, and never more than {wording.percent(first['largest ratio'])} of "
        "the bound for its sample."
    ]
    if closest["case"] != first["case"]:
        sentences.append(
            f"It came closest in the case '{closest['case']}', with "
            f"{wording.percent(closest['largest ratio'])} of the bound."
        )
    kinds = result.results["statistic"].map(lambda name: about[name]["facts"]["kind"])
    for step, inequality in _STEPS.items():
        if len(rows := result.results[kinds == step]):
            sentences.append(
                f"{inequality} was checked at every update of {rows['trials'].sum():,} fits, and "
                f"failed in {int(rows['failures'].sum()):,} of them."
            )
    return sentences


def _table(result: Result) -> pd.DataFrame:
    about, rows = result.about["statistics"], []
    for case, own in result.statistics.groupby("case", sort=False):
        last = own[own["m"] == own["m"].max()]
        named = {about[row.statistic]["name"]: row for row in last.itertuples()}
        if {"mistake_ratio", "updates"} <= named.keys():
            ratio, updates = named["mistake_ratio"], named["updates"]
            facts = about[ratio.statistic]["facts"]
            setting = case, facts["d"], facts["numbers"].get("margin", math.nan), ratio.m
            bound = named["mistake_bound"].median if "mistake_bound" in named else math.nan
            rows.append((*setting, updates.mean, updates.max, bound, ratio.max))
    return pd.DataFrame(rows, columns=_COLUMNS)
