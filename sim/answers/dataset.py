"""What a learner achieves on a file's rows, on all of them and on those it has not seen."""

import pandas as pd

from sim import wording
from sim.result import Result


def answer(result: Result) -> list[str]:
    about, epsilon = result.about["statistics"], result.about["epsilon"]
    rows = result.results.query("epsilon == @epsilon and method != 'none'")
    if rows.empty:
        return []
    means = result.statistics.set_index(["statistic", "m"])["mean"]
    sizes = result.sample_complexity.query("epsilon == @epsilon and source == 'simulation'")
    enough = sizes.drop_duplicates("statistic").set_index("statistic")["m"].dropna()
    sentences, curve = [], {}
    for name, own in rows.groupby("statistic", sort=False):
        curve[f"mean {name}"] = means[name]
        curve[f"P({name} > {epsilon:g})"] = own.set_index("m")["estimate"]
        last, label = next(own.tail(1).itertuples()), about[name]["label"]
        sentence = f"At m = {last.m:,} the mean {label} is {wording.number(means[name, last.m])}"
        if not about[name]["main"]:
            sentence += f", and it is above {epsilon:g} with probability {wording.estimate(last)}"
            sentence += f"; {enough[name]:,} examples were enough" if name in enough else ""
        sentences.append(f"{sentence}.")
    result.tables["learning_curve"] = pd.DataFrame(curve).reset_index()
    result.shown = ["learning_curve"]
    return sentences
