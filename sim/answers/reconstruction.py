"""Whether reconstructing the inputs helped, from the paired differences in `advantage`."""

import numpy as np
from scipy.special import stdtrit

from sim import wording
from sim.result import Result


def answer(result: Result) -> list[str]:
    about, statistics = result.about["statistics"], result.statistics
    paired = [name for name, each in about.items() if each["name"] == "advantage"]
    rows = statistics[statistics["statistic"].isin(paired)]
    if rows.empty:
        return ["No paired trials were run, so there is nothing to compare."]
    # Bonferroni's correction, since every row is a comparison and any of them might be quoted.
    tail = (1 - result.about["confidence"]) / (2 * len(rows))
    reach = -stdtrit(rows["trials"] - 1, tail) * rows["mean_se"]
    table = rows[["case", "m"]].assign(
        advantage=rows["mean"], ci_low=rows["mean"] - reach, ci_high=rows["mean"] + reach
    )
    table["effect"] = np.select(
        [table["ci_low"] > 0, table["ci_high"] < 0], ["helps", "hurts"], "unclear"
    )
    result.tables["advantage"], result.shown = table.reset_index(drop=True), ["advantage"]

    sentences = [
        "The advantage is the risk without the reconstruction minus the risk with it, from the "
        "same sample and starting weights. Its intervals hold all at once with about "
        f"{wording.percent(result.about['confidence'])} confidence."
    ]
    for case, own in table.groupby("case", sort=False):
        effects = [
            f"{effect} at m = {', '.join(f'{m:,}' for m in some['m'])} "
            f"(by {'up to ' * (len(some) > 1)}{wording.number(some['advantage'].abs().max(), 2)})"
            for effect, some in own[own["effect"] != "unclear"].groupby("effect", sort=False)
        ]
        said = " and ".join(effects) or "makes no difference that these trials can show"
        sentences.append(f"{case}: the reconstruction {said}.")
    return sentences
