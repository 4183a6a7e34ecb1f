"""What the replayed trial came to."""

from sim import wording
from sim.result import Result


def answer(result: Result) -> list[str]:
    if "trial" not in result.tables:
        return []
    result.figures = list(dict.fromkeys(["trial", *result.figures]))
    return [
        f"{'A rare failing trial' if row.trial == 'rare' else f'Trial {row.trial}'}, at "
        f"m = {row.m:,}: {row.statistic} = {wording.number(row.value, 4)}."
        for row in result.tables["trial"].itertuples()
    ]
