"""How often each case recovers the teacher, on the longest series."""

from sim import wording
from sim.result import Result


def answer(result: Result) -> list[str]:
    if result.statistics.empty:
        return ["No trials were run, and no formula answers this question."]
    about, rows = result.about["statistics"], result.results.query("method != 'none'")
    rows = rows[rows["epsilon"] == result.about["epsilon"]]
    last = rows[rows["m"] == rows.groupby("case")["m"].transform("max")]
    result.tables["longest"] = last[["statistic", "m", "failures", "estimate", "ci_low", "ci_high"]]
    result.shown = ["longest"]
    sentences = []
    for case, own in last.groupby("case", sort=False):
        shares = [
            f"{about[row.statistic]['label']} ≤ {row.epsilon:g} "
            f"in {wording.percent(1 - row.estimate)}"
            for row in own.itertuples()
        ]
        first = own.iloc[0]
        sentences.append(
            f"{case}: of {first['trials']:,} trials at m = {first['m']:,}, descent ended with "
            f"{', and with '.join(shares)}."
        )
    return sentences
