"""How often each network fails on the largest sample, and how it overfits a small noisy one."""

import pandas as pd

from sim import wording
from sim.result import Result


def answer(result: Result) -> list[str]:
    if result.statistics.empty:
        return ["No trials were run, and no formula answers this question."]
    about, sentences, rows = result.about["statistics"], [], []
    measured = result.results.query("method != 'none'")
    means = {
        (row.case, about[row.statistic]["name"], row.m): row.mean
        for row in result.statistics.itertuples()
    }
    for name, own in measured.groupby("statistic", sort=False):
        if not about[name]["main"]:
            continue
        own = own[
            own["epsilon"] == min(own["epsilon"], key=lambda e: abs(e - result.about["epsilon"]))
        ]
        noisy = about[name]["facts"]["numbers"]["noise"] > 0
        # Overfitting shows on a small sample, and a class that is too weak on a large one.
        row = list(own.itertuples())[len(own) // 2 if noisy else -1]
        label, mean = about[name]["label"], means[row.case, about[name]["name"], row.m]
        training = means.get((row.case, "training_error", row.m))
        rows.append((row.case, row.m, row.epsilon, row.estimate, mean, training))
        if noisy and training is not None:
            said = f"the mean {label} is {mean:.3f}, against a training error of {training:.3f}"
        else:
            said = f"the {label} passes {row.epsilon:g} with probability {wording.estimate(row)}"
        sentences.append(f"{row.case}: at m = {row.m:,}, {said}.")
    columns = ["case", "m", "epsilon", "failure_probability", "mean", "training_error"]
    result.tables["networks"], result.shown = pd.DataFrame(rows, columns=columns), ["networks"]
    return sentences
