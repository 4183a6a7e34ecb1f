"""How closely back-propagation and forward differentiation agree, and what each costs."""

from sim import wording
from sim.result import Result


def answer(result: Result) -> list[str]:
    costs = result.tables["costs"]
    sentences = [
        f"In {len(costs)} networks, the two methods' gradients differ by at most "
        f"{wording.number(costs['difference'].max(), 2)} of the largest gradient."
    ]
    for name, rows in costs.groupby("network", sort=False):
        largest = next(rows.nlargest(1, "weights").itertuples())
        sentences.append(
            f"The {name}, at {largest.weights:,} weights: back-propagation makes "
            f"{largest.backward:,} multiplications, and forward differentiation "
            f"{wording.number(largest.ratio, 2)} times as many."
        )
    return sentences
