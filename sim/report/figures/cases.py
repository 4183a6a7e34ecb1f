"""The failure probability of each case, on the same samples. Open markers are rare-event
estimates, and triangles that point down are upper limits."""

import pandas as pd

from sim.report import curves, style
from sim.report.canvas import Canvas
from sim.result import Result

_BOUND: style.Look = style.bound(0) | {"color": style.BLACK}
"""The cases have taken the colours."""


def draw(result: Result, canvas: Canvas) -> None:
    events = {name: curves.focus(result, name, canvas) for name in curves.main_statistics(result)}
    shown = {name: curves.rows_of(result.results, name, at) for name, at in events.items() if at}
    if not shown:
        return
    (ax,) = canvas.panels()
    canvas.title("Which fails least?")
    for number, (name, rows) in enumerate(shown.items()):
        look = style.series(number)
        seen = rows[rows["estimate"] > 0]
        ax.plot(seen["m"], seen["estimate"], color=look["color"], linewidth=1.2)
        curves.draw_estimates(ax, rows, look, result.about["statistics"][name]["case"])
    first, rows = next(iter(shown.items()))
    bounds = curves.rows_of(result.bounds, first, events[first])
    for bound in curves.chosen_bounds(bounds, canvas)[:1]:
        ax.plot("m", "value", data=bounds[bounds["bound"] == bound], label=bound, **_BOUND)
    curves.draw_delta(ax, result, first)
    curves.probability_axis(ax, pd.concat(shown.values()))
    ax.set_ylabel(f"probability that {curves.event_label(result, first, rows['epsilon'].iloc[0])}")
    canvas.limit(ax)
    canvas.legend()
