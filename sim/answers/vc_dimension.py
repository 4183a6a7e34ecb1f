"""What the search found for each class, and why there is no more to find."""

import math
from typing import Any

from sim import wording
from sim.result import Result


def answer(result: Result) -> list[str]:
    vc = result.tables["vc"].rename(columns={"class": "name"})
    sizes = result.tables["finite"].set_index("class")["log2_size"]
    sentences = []
    for row in vc.itertuples():
        sentence = f"{row.name}: {_dimension(row, result.about['classes'][row.name]['reason'])}"
        if row.name in sizes:
            sentence += f" log2 of the number of hypotheses is {wording.number(sizes[row.name])}."
        sentences.append(sentence)
    return sentences


def _dimension(row: Any, reason: str) -> str:
    if row.known == math.inf:
        return f"VC dimension infinite, since {reason}. Verified exactly on {row.shattered} points."
    if row.proof == "exhaustive":
        return f"VC dimension {row.shattered}, by exhaustive search."
    if row.shattered != row.known:
        return (
            f"the search found {row.shattered} shattered points, and the theorem gives "
            f"{row.known:g}. Another seed may find more."
        )
    return f"VC dimension {row.shattered}. It is no higher because {reason}."
