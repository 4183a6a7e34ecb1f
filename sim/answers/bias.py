"""The mean empirical risk beside the mean risk, for each case."""

import numpy as np
import pandas as pd

from sim import wording
from sim.result import Result

_STANDARD_ERRORS = 5
"""A bias counts as seen beyond this many, which chance passes less than once in a million."""


def answer(result: Result) -> list[str]:
    table = bias_table(result)
    if table.empty:
        return ["The bias is measured by trials, and none were run."]
    middle = np.sort(table["m"].unique())[table["m"].nunique() // 2]
    result.tables["bias"], result.shown = table, ["bias"]
    sentences = []
    for case, rows in table.groupby("case", sort=False):
        row = rows.loc[(rows["m"] - middle).abs().idxmin()]
        seen = int((rows["bias"].abs() > _STANDARD_ERRORS * rows["bias_se"] + 1e-12).sum())
        where = f"{seen} of the {len(rows)} values of m" if len(rows) > 1 else "this m"
        sentences.append(
            f"{case}: at m = {row['m']:,} the mean empirical risk is "
            f"{wording.number(row['empirical_risk'], 4)} and the mean risk is "
            f"{wording.number(row['risk'], 4)}. "
            + (f"They differ at {where}" if seen else "At no m do they differ")
            + f" by more than {_STANDARD_ERRORS} standard errors."
        )
    return sentences


def bias_table(result: Result) -> pd.DataFrame:
    """`bias_se` adds the two standard errors, which is enough however they are correlated."""
    about, rows = result.about["statistics"], result.statistics
    names = rows["statistic"].map(lambda statistic: about[statistic]["name"])
    both = rows[names == "empirical_risk"].merge(
        rows[names == "risk"], on=["case", "m"], suffixes=("", "_risk")
    )
    return both[["case", "m"]].assign(
        empirical_risk=both["mean"],
        risk=both["mean_risk"],
        bias=both["mean"] - both["mean_risk"],
        bias_se=both["mean_se"] + both["mean_se_risk"],
    )
