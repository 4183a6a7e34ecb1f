"""Do rare-event intervals cover the truth as often as they say, and are the estimates unbiased?

python -m experiments.calibration [seeds]
"""

import sys

import pandas as pd

import sim

SETTINGS = {
    "box, d = 2": {"experiment": "rectangle_2d", "m": [176, 400]},
    "circle": {"experiment": "circle", "distribution": "uniform", "m": 200},
    "conjunction": {"experiment": "conjunction", "d": 10, "target": {"literals": 2}, "m": 140},
    "one fixed hypothesis": {"experiment": "hoeffding", "m": 50, "epsilon": 0.3},
    "thresholds' deviation": {"experiment": "dkw", "m": 30, "epsilon": 0.42},
}
MODEST = {"method": "rare", "rare": {"particles": 128}, "trials": 1, "epsilon": 0.1}
QUIET = {"bounds": [], "answers": [], "delta": 0.999}


def calibrate(name: str, seeds: int) -> pd.DataFrame:
    runs = (sim.run(seed=seed, **MODEST | QUIET | SETTINGS[name]).results for seed in range(seeds))
    rows = pd.concat(runs)
    rows = rows[rows["statistic"] == rows["statistic"].iloc[0]].assign(
        covered=lambda r: (r["ci_low"] <= r["exact"]) & (r["exact"] <= r["ci_high"]),
        ratio=lambda r: r["estimate"] / r["exact"],
        unreliable=lambda r: r["interval"] != "approximate",
    )
    # An unreliable estimate has a wide interval, which must not count in our favour.
    rows["covered"] &= ~rows["unreliable"]
    return rows.groupby("m").agg(
        exact=("exact", "first"),
        coverage=("covered", "mean"),
        unreliable=("unreliable", "mean"),
        spread=("ratio", "std"),
        mean=("ratio", "mean"),
        error=("ratio", "sem"),
    )


def main(seeds: int = 1000) -> None:
    print("| law | m | probability | coverage | unreliable | scatter | mean estimate / truth |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in SETTINGS:
        for m, row in calibrate(name, seeds).iterrows():
            shares = f"{row['coverage']:.1%} | {row['unreliable']:.1%} | {row['spread']:.0%}"
            ratio = f"{row['mean']:.3f} ± {row['error']:.3f}"
            print(f"| {name} | {m} | {row['exact']:.1e} | {shares} | {ratio} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
