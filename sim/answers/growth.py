"""How the count of labelings at the largest m compares with the theory's."""

from typing import Any

import pandas as pd

from sim import wording
from sim.result import Result


def answer(result: Result) -> list[str]:
    largest = result.tables["largest"].rename(columns={"class": "name"})
    sentences = [f"{row.name}: {_compared(row)}." for row in largest.itertuples()]
    if not result.about["own_points"]:
        sentences.append(
            "Each count is for one random set of points. The growth function is the largest "
            "count over all sets, so it lies between this count and Sauer's bound."
        )
    return sentences


def _compared(row: Any) -> str:
    count = f"{row.labelings:,} of the {wording.cell(row.all)} labelings at m = {row.m}"
    if row.labelings == row.sauer:
        return f"{count}, which meets Sauer's bound"
    side = "under" if row.labelings < row.sauer else "above"
    sauer = f"{side} Sauer's bound of {wording.cell(row.sauer)}"
    if pd.isna(row.cover):
        return f"{count}, {sauer}"
    if row.labelings == row.cover:
        return f"{count}, which is Cover's count, and {sauer}"
    return f"{count}, {sauer}. Cover's count, {row.cover:,}, needs points in general position"
