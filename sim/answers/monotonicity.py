"""Whether the sample size ever falls as epsilon or delta does (UML exercise 3.1).

Adds the table `sample_sizes`, with a row for each epsilon and delta and a column for each source.
"""

import pandas as pd

from sim.answers import sample_size
from sim.result import Result


def answer(result: Result) -> list[str]:
    sizes = result.sample_complexity
    sizes = sizes[sizes["statistic"] == next(iter(result.about["statistics"]))]
    if len(sizes.groupby(["epsilon", "delta"])) < 2:
        return sample_size.answer(result)
    table = sizes.pivot(index=["epsilon", "delta"], columns="source", values="m")
    table = table[sizes["source"].unique()].sort_index(ascending=False).rename_axis(columns=None)
    result.tables["sample_sizes"], result.shown = table.reset_index(), ["sample_sizes"]

    known = {source: m.dropna() for source, m in table.items() if m.count() > 1}
    steady = [f"'{source}'" for source, m in known.items() if _never_falls(m)]
    unsteady = [f"'{source}'" for source, m in known.items() if not _never_falls(m)]
    sentences = [
        f"As epsilon or delta falls, the examples needed {verb}, by {', '.join(sources)}."
        for verb, sources in (("never fall", steady), ("fall somewhere", unsteady))
        if sources
    ]
    for source, m in list(known.items())[:1]:
        sentences += _growth(m, "epsilon", "delta", source) + _growth(m, "delta", "epsilon", source)
    return sentences


def _never_falls(m: pd.Series) -> bool:
    return all(m.groupby(level=fixed).is_monotonic_increasing.all() for fixed in m.index.names)


def _growth(m: pd.Series, varied: str, fixed: str, source: str) -> list[str]:
    """From one end of a key's range to the other, with the other key at its middle value."""
    values = m.index.unique(fixed)
    value = values[(len(values) - 1) // 2]
    line = m.xs(value, level=fixed)
    if len(line) < 2:
        return []
    return [
        f"At {fixed} = {value:g}, taking {varied} from {line.index[0]:g} to {line.index[-1]:g} "
        f"takes them from {line.iloc[0]:,} to {line.iloc[-1]:,}, by '{source}'."
    ]
