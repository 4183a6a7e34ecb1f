"""A table of the main statistic's failure probability, beside every bound and its verdict."""

from sim import wording
from sim.result import Result


def answer(result: Result) -> list[str]:
    main = next(iter(result.about["statistics"]))
    cell = ["m", "epsilon"]
    table = result.results[result.results["statistic"] == main][[*cell, "estimate", "exact"]]
    bounds = result.bounds[result.bounds["statistic"] == main]
    sentences = []
    for name, rows in bounds.groupby("bound", sort=False):
        verdicts = rows["verdict"].mask(rows["exceeded"] & rows["unmet"].astype(bool), "exceeded")
        judged = rows["value"].map(wording.number) + ", " + verdicts
        table = table.merge(rows[cell].assign(**{name: judged}), on=cell, how="left")
        vacuous = rows["verdict"] == "vacuous"
        if rows["epsilon"].nunique() == 1 and vacuous.any() and not vacuous.all():
            first = next(rows[~vacuous].itertuples())
            sentences.append(
                f"'{name}' is 1 or more, and says nothing, at m = {rows['m'][vacuous].max():,}; "
                f"at m = {first.m:,} it is {wording.number(first.value)}."
            )
    result.tables["each_bound"], result.shown = table, ["each_bound"]
    return sentences
