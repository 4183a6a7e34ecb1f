"""How near each classifier came to the Bayes risk. Adds the table `bayes`."""

import pandas as pd

from sim import wording
from sim.result import Result
from sim.theory.facts import TIE

_COLUMNS = ["classifier", "m", "bayes_risk", "mean_risk", "least_risk"]


def answer(result: Result) -> list[str]:
    floors = {
        name: about["facts"]["numbers"]["bayes_risk"]
        for name, about in result.about["statistics"].items()
        if about["facts"]["kind"] == "bayes_regret"
    }
    if not floors:
        return []
    sentences = [f"The Bayes risk is {wording.number(next(iter(floors.values())), 4)}."]
    rows = result.statistics[result.statistics["statistic"].isin(floors)]
    if rows.empty:
        return sentences

    floor = rows["statistic"].map(floors)
    columns = (rows["case"], rows["m"], floor, floor + rows["mean"], floor + rows["min"])
    table = result.tables["bayes"] = pd.DataFrame(dict(zip(_COLUMNS, columns, strict=True)))
    result.shown = ["bayes"]
    if (under := rows[rows["min"] < -TIE]).empty:
        trials = rows.groupby("statistic")["trials"].max().sum()
        sentences.append(f"In {trials:,} trials no classifier came in under it, at any m.")
    else:
        estimated = result.results.query("interval == 'holdout'")["statistic"]
        excuse = ", but that is estimated on a holdout sample, and scatters about the truth"
        sentences.append(
            f"Some trial's risk is {wording.number(-under['min'].min(), 2)} under it"
            f"{excuse if under['statistic'].isin(estimated).all() else ''}."
        )
    means = [
        f"{row.classifier} {wording.number(row.mean_risk, 4)}"
        for row in table[table["m"] == table["m"].max()].itertuples()
    ]
    return [*sentences, f"Mean risks at m = {table['m'].max():,}: {'; '.join(means)}."]
