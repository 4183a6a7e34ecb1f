"""The deviation that the VC and Rademacher bounds allow, beside the measured one.

Adds the table `complexity`. The Rademacher bound differs from sample to sample, so the table has
its mean: the mean measured complexity, plus the term in delta.
"""

from sim import wording
from sim.result import Result
from sim.theory.bounds import named
from sim.theory.facts import Facts


def answer(result: Result) -> list[str]:
    about, quantiles = result.about["statistics"], result.tables["quantiles"]
    main = next(iter(about))
    delta, facts = about[main]["delta"][0], Facts(**about[main]["facts"])
    rows = quantiles[(quantiles["statistic"] == main) & (quantiles["delta"] == delta)]
    kinds = {name: each["facts"]["kind"] for name, each in about.items() if "/" not in name}
    means = result.statistics[result.statistics["statistic"].map(kinds) == "rademacher_complexity"]
    if means.empty or facts.unmet(named("vc_uniform").needs):
        return []

    table = rows[["m", "quantile"]].merge(means[["m", "mean"]])
    table = table.rename(columns={"quantile": "measured", "mean": "complexity"})
    for name in ("rademacher", "vc_uniform"):
        table[name] = [named(name).epsilon(m, delta, facts) for m in table["m"].tolist()]
    table["rademacher"] = (table["rademacher"] + table["complexity"]).clip(upper=1)
    result.tables["complexity"] = table

    last = table.iloc[-1]
    sentences = [
        f"At m = {int(last['m']):,} the Rademacher complexity is "
        f"{wording.number(last['complexity'])}. With probability {1 - delta:g}, 'rademacher' keeps "
        f"every risk within {wording.number(last['rademacher'])} above the empirical one, and "
        f"'vc_uniform' within {wording.number(last['vc_uniform'])} of it."
    ]
    if last["measured"] >= 0:
        sentences.append(
            f"In {wording.percent(1 - delta)} of the trials the {about[main]['label']} was at most "
            f"{wording.number(last['measured'])}."
        )
    return [" ".join(sentences)]
