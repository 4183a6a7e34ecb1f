"""The mean of each risk, with a band for the middle half of the trials, and how often it is above
ε. The risk over all rows falls below the others by what the learner remembers of its sample."""

import pandas as pd

from sim.report import curves, style
from sim.report.canvas import Canvas
from sim.result import Result

_EPSILON: style.Look = style.REFERENCE | {"color": style.BLACK, "linestyle": "--"}


def draw(result: Result, canvas: Canvas) -> None:
    about, main = result.about["statistics"], curves.main_statistics(result)[0]
    epsilon = curves.focus(result, main, canvas)
    if result.statistics.empty or epsilon is None:
        return
    means, failures = canvas.panels(2)
    canvas.title("How many of these examples does the learner need?")
    shown = []
    for number, name in enumerate(result.results["statistic"].unique()):
        look, rows = style.series(number), curves.rows_of(result.statistics, name)
        means.plot(rows["m"], rows["mean"], label=about[name]["label"], **look)
        means.fill_between(
            rows["m"], rows["q25"], rows["q75"], color=look["color"], alpha=0.12, lw=0
        )
        shown.append(events := curves.rows_of(result.results, name, epsilon))
        seen = events[events["estimate"] > 0]
        failures.plot(seen["m"], seen["estimate"], color=look["color"], linewidth=1.2)
        curves.draw_estimates(failures, events, look)
    means.axhline(epsilon, **_EPSILON, label="ε")
    scale = curves.scale(result.statistics["m"])
    means.set(xlabel=curves.EXAMPLES, ylabel="mean risk", xscale=scale, ylim=(0, None))
    curves.draw_delta(failures, result, main)
    curves.probability_axis(failures, pd.concat(shown), *about[main]["delta"])
    failures.set_ylabel(f"probability that risk > {epsilon:g}")
    canvas.limit(failures)
    canvas.legend()
