"""How many examples were enough, and how loose each bound is."""

import math
from typing import Any

import pandas as pd

from sim import wording
from sim.result import Result

_COLUMNS = ["epsilon", "bound", "m asked", "m enough", "at m", "allowed", "measured", "looser by"]


def answer(result: Result) -> list[str]:
    about, sizes = result.about["statistics"], result.sample_complexity
    mains = [name for name, each in about.items() if each["main"] and each["event"] != "none"]
    sentences = []
    for name in mains:
        own = sizes[(sizes["statistic"] == name) & (sizes["delta"] == about[name]["delta"][0])]
        measured = result.results[result.results["statistic"] == name]
        epsilon = min(measured["epsilon"], key=lambda each: abs(each - result.about["epsilon"]))
        said = _examples(result, name, epsilon, own[own["epsilon"] == epsilon])
        if name == mains[0]:
            said += _probability(result, name, epsilon, own[own["epsilon"] == epsilon])
            table = _looseness(result, name, own)
            result.tables["looseness"] = table
            result.shown = ["looseness" if len(table) else "results"]
        prefix = f"{about[name]['case']}: " if len(mains) > 1 else ""
        sentences += [prefix + " ".join(said)] if said else []
    return sentences


def _promises(sizes: pd.DataFrame) -> pd.DataFrame:
    return sizes[~sizes["source"].isin(["simulation", "exact"]) & sizes["m"].notna()]


def _examples(result: Result, name: str, epsilon: float, sizes: pd.DataFrame) -> list[str]:
    about = result.about["statistics"][name]
    rows = {row.source: row for row in sizes.itertuples()}
    promised = next(_promises(sizes).itertuples(), None)
    parts = []
    if promised:
        parts.append(f"the bound '{promised.source}' asks for {promised.m:,} examples")
    if "simulation" in rows:
        parts.append(_measured(rows["simulation"], result.about["confidence"]))
    if "exact" in rows:
        parts.append(f"the exact law needs {rows['exact'].m:,}")
    within = "under" if about["event"] == ">=" else "within"
    goal = f"To keep the {about['label']} {within} {epsilon:g} (δ = {about['delta'][0]:g})"
    return [f"{goal}, {'; '.join(parts)}."] if parts else []


def _measured(row: Any, confidence: float) -> str:
    if pd.notna(row.m) and pd.isna(row.m_high):
        return f"about {row.m:,} look enough, but this run cannot confirm it"
    if pd.notna(row.m):
        grid = ", on the grid of m" if row.note else ""
        interval = f"{wording.percent(confidence)} interval: {row.m_low:,} to {row.m_high:,}{grid}"
        return f"{row.m:,} {'example was' if row.m == 1 else 'examples were'} enough ({interval})"
    if row.note == "below the simulated range":
        return "the fewest examples that were simulated were already enough"
    if row.m_low > 1:
        return f"at least {row.m_low:,} examples are needed ({row.note})"
    return f"the simulation cannot say how many are needed ({row.note})"


def _nearest(result: Result, name: str, epsilon: float, sizes: pd.DataFrame) -> Any:
    """The row of `results` at the first bound's sample size, or else the last one."""
    results, asked = result.results, _promises(sizes)["m"].tolist()[:1]
    own = (results["statistic"] == name) & (results["epsilon"] == epsilon)
    there = own & results["m"].isin(asked)
    return results.loc[(there if there.any() else own)[::-1].idxmax()]


def _bounds_at(result: Result, row: Any) -> pd.DataFrame:
    bounds = result.bounds
    same = (bounds["statistic"] == row.statistic) & (bounds["epsilon"] == row.epsilon)
    return bounds[same & (bounds["m"] == row.m) & (bounds["verdict"] != "not_applicable")]


def _ratio(value: float, row: Any) -> float:
    """NaN for a vacuous bound, or an estimate that cannot be divided by."""
    usable = value < 1 and row.ci_low > 0 and row.interval != "unreliable"
    return value / row.estimate if usable else math.nan


def _probability(result: Result, name: str, epsilon: float, sizes: pd.DataFrame) -> list[str]:
    row = _nearest(result, name, epsilon, sizes)
    if row.method == "none":
        exact = wording.number(row.exact) if row.exact else "0, or under 1e-300"
        known = f"At m = {row.m:,} the exact failure probability is {exact}."
        return [known] if pd.notna(row.exact) else []
    sentence = f"At m = {row.m:,} the measured failure probability is {wording.estimate(row)}"
    if bound := next(_bounds_at(result, row).itertuples(), None):
        sentence += f", where '{bound.bound}' allows {wording.number(bound.value)}"
        if (ratio := _ratio(bound.value, row)) > 1.5:
            sentence += f", {wording.number(ratio, 2)} times as much"
    return [sentence + "."]


def _looseness(result: Result, name: str, sizes: pd.DataFrame) -> pd.DataFrame:
    """Each bound's sample size beside the measured one, and its value beside the estimate."""
    rows = []
    for epsilon, own in sizes.groupby("epsilon"):
        m, row = own.set_index("source")["m"], _nearest(result, name, epsilon, own)
        values = _bounds_at(result, row).set_index("bound")["value"]
        measured = row.estimate if row.estimate > 0 else math.nan
        for bound in _promises(own)["source"]:
            value = values.get(bound, math.nan)
            looser = _ratio(value, row)
            rows.append(
                (epsilon, bound, m[bound], m.get("simulation"), row.m, value, measured, looser)
            )
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"m asked": "Int64", "m enough": "Int64"})
