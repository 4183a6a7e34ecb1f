"""The mean of each statistic at the largest m."""

from sim import wording
from sim.result import Result


def answer(result: Result) -> list[str]:
    about, statistics = result.about["statistics"], result.statistics
    result.shown = result.shown or ["statistics"]
    sentences = []
    for case, rows in statistics.groupby("case", sort=False):
        last = rows[rows["m"] == rows["m"].max()]
        means = [
            f"{about[row.statistic]['label']} {wording.number(row.mean, 4)} "
            f"± {wording.number(row.mean_se, 1)}"
            for row in last.itertuples()
            if not about[row.statistic]["alarm"]
        ]
        prefix = f"{case}: means" if statistics["case"].nunique() > 1 else "Means"
        sentences.append(f"{prefix} at m = {rows['m'].max():,}: {'; '.join(means)}.")
    return sentences
