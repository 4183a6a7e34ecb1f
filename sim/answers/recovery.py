"""How often each case recovers the teacher, on the longest series."""

from sim import wording
from sim.result import Result


def answer(result: Result) -> list[str]:
    about, rows = result.about["statistics"], result.results.query("method != 'none'")
    rows = rows[rows["epsilon"] == result.about["epsilon"]]
    last = rows[rows["m"] == rows.groupby("case")["m"].transform("max")]
    result.tables["longest"] = last[["statistic", "m", "failures", "estimate", "ci_low", "ci_high"]]
    result.shown = ["longest"]
    sentences = []
    for case, own in last.groupby("case", sort=False):
        shares = [
            f"the {about[row.statistic]['label']} in {wording.percent(1 - row.estimate)}"
            for row in own.itertuples()
        ]
        first = own.iloc[0]
        sentences.append(
            f"{case}: at m = {first['m']:,}, descent met epsilon = {first['epsilon']:g} for "
            f"{', and for '.join(shares)} of {first['trials']:,} trials."
        )
    return sentences
