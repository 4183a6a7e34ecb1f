"""The examples that were enough, and those that the first bound asks for, as the accuracy or the
confidence is tightened from left to right. No line ever falls."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from sim.report import curves, style
from sim.report.canvas import Canvas
from sim.result import Result

_SYMBOLS = {"epsilon": "ε", "delta": "δ"}
_LABELS = {"epsilon": "accuracy asked for, ε", "delta": "failure probability allowed, δ"}


def draw(result: Result, canvas: Canvas) -> None:
    sizes = curves.rows_of(result.sample_complexity, curves.main_statistics(result)[0])
    sizes = sizes[sizes["m"].notna()].astype({"m": float})
    keys = [key for key in _SYMBOLS if sizes[key].nunique() > 1]
    if not keys:
        return
    bounds = sizes[~sizes["source"].isin(["simulation", "exact"])]
    looks = {"simulation": style.ESTIMATE | {"linestyle": "none"}, "exact": style.EXACT}
    for bound in curves.chosen_bounds(bounds.rename(columns={"source": "bound"}), canvas)[:1]:
        looks[bound] = curves.bound_look(result, bound)
    looks = {source: look for source, look in looks.items() if source in set(sizes["source"])}

    axes = canvas.panels(len(keys), size=(5.6, 5.0), sharey=True)
    canvas.title("Does asking for more ever take fewer examples?")
    for ax, key in zip(axes, keys, strict=True):
        _panel(ax, sizes, key, looks)
    axes[0].set_ylabel("examples needed")
    names = {"simulation": "measured", "exact": "exact law"}
    canvas.legend([Line2D([], [], label=names.get(k, k), **look) for k, look in looks.items()])


def _panel(ax: Axes, sizes: pd.DataFrame, varied: str, looks: dict[str, style.Look]) -> None:
    """Against one key, at the two ends of the other's range, so that the lines stay apart."""
    (fixed,) = _SYMBOLS.keys() - {varied}
    for value in {sizes[fixed].min(), sizes[fixed].max()}:
        for source, look in looks.items():
            rows = sizes[(sizes[fixed] == value) & (sizes["source"] == source)]
            rows = rows.sort_values(varied)
            joined = source == "simulation" and "exact" not in looks
            marks: style.Look = look | {"linestyle": "-"} if joined else look
            ax.plot(rows[varied], rows["m"], **marks)
            if len(rows) and (source != "exact" or "simulation" not in looks):
                ax.annotate(
                    f"{_SYMBOLS[fixed]} = {value:g}",
                    (rows[varied].iloc[0], rows["m"].iloc[0]),
                    (7, 0),
                    textcoords="offset points",
                    va="center",
                    color=look["color"],
                    fontsize="small",
                )
    low, high = sizes[varied].min(), sizes[varied].max()
    ax.set(xscale="log", yscale="log", xlabel=_LABELS[varied])
    ax.set_xlim(high * (high / low) ** 0.05, low / (high / low) ** 0.3)
