"""What the bounds ask for, where they speak only of the fits that came out consistent."""

from sim.result import Result


def answer(result: Result) -> list[str]:
    about, sizes = result.about["statistics"], result.sample_complexity
    kinds = sizes["statistic"].map(lambda name: about[name]["facts"]["kind"])
    sizes = sizes[(kinds == "consistent_risk") & (sizes["epsilon"] == result.about["epsilon"])]
    sizes = sizes[sizes["delta"] == sizes["delta"].min()].dropna(subset="m")
    enough = sizes[sizes["source"] == "simulation"].set_index("statistic")["m"]
    return [
        f"'{row.source}' speaks only of fits that make no training error. To make it unlikely "
        f"(δ = {row.delta:g}) that one has a risk above {row.epsilon:g}, it asks for {row.m:,} "
        "examples"
        + (f", where {enough[row.statistic]:,} were enough." if row.statistic in enough else ".")
        for row in sizes[sizes["source"].isin(result.about["bounds"])].itertuples()
    ]
