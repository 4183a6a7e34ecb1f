"""The perceptron's updates and their bound V² |w*|² / γ², as the margin γ and the dimension vary.
The bound is worked out for each trial's own sample, and its median is drawn."""

import pandas as pd
from matplotlib.axes import Axes

from sim.report import style
from sim.report.canvas import Canvas
from sim.result import Result


def draw(result: Result, canvas: Canvas) -> None:
    table = result.tables.get("mistakes")
    if table is None or table["margin"].isna().all():
        return
    table = table.dropna(subset="margin")
    d, margin = table["d"].iloc[0], table["margin"].iloc[0]
    by_margin, by_dimension = canvas.panels(2, sharey=True)
    canvas.title("How close does the perceptron come to its mistake bound?")
    _curves(by_margin, table[table["d"] == d], "margin")
    by_margin.set(title=f"d = {d:,}", xlabel="margin, γ", ylabel="updates")
    _curves(by_dimension, table[table["margin"] == margin], "d")
    by_dimension.set(title=f"γ = {margin:g}", xlabel="dimension, d")
    canvas.legend()


def _curves(ax: Axes, rows: pd.DataFrame, across: str) -> None:
    rows = rows.sort_values(across)
    if rows["median bound"].notna().any():
        look: style.Look = style.bound(0) | {"marker": "_", "markersize": 10}
        ax.plot(rows[across], rows["median bound"], label="bound", **look)
    ax.plot(rows[across], rows["most updates"], label="most in any trial", **style.series(2))
    ax.plot(rows[across], rows["mean updates"], label="mean", **style.ESTIMATE)
    ax.set(xscale="log", yscale="log")
