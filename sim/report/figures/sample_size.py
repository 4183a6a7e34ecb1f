"""The examples that were enough, and those that each bound asks for."""

import pandas as pd
import seaborn as sns
from matplotlib.patches import Patch

from sim.report import curves, style
from sim.report.canvas import Canvas
from sim.result import Result

_HATCHES = ("//", "..", "xx", "\\\\", "oo", "--")


def draw(result: Result, canvas: Canvas) -> None:
    name = curves.main_statistics(result)[0]
    delta = result.about["statistics"][name]["delta"][0]
    rows = curves.rows_of(result.sample_complexity, name)
    rows = rows[(rows["delta"] == delta) & rows["m"].notna()]
    bounds = rows[~rows["source"].isin(["simulation", "exact"])].rename(columns={"source": "bound"})
    looks = {"simulation": (style.BLUE, ""), "exact": (style.BLACK, "")}
    for number, bound in enumerate(curves.chosen_bounds(bounds, canvas)):
        looks[bound] = curves.bound_look(result, bound)["color"], _HATCHES[number % len(_HATCHES)]
    looks = {source: look for source, look in looks.items() if source in set(rows["source"])}
    rows = rows[rows["source"].isin(looks)]
    if rows.empty:
        return

    (ax,) = canvas.panels()
    canvas.title("How many examples are needed, and how many are asked for?")
    bars = pd.DataFrame({"ε": rows["epsilon"].map("{:g}".format), "m": rows["m"].astype(float)})
    palette = {source: colour for source, (colour, _) in looks.items()}
    sns.barplot(
        bars.assign(source=rows["source"]),
        x="ε",
        y="m",
        hue="source",
        hue_order=list(looks),
        palette=palette,
        saturation=1,
        errorbar=None,
        legend=False,
        ax=ax,
    )
    for group, (_, hatch) in zip(ax.containers, looks.values(), strict=True):
        ax.bar_label(group, fmt="{:,.0f}", fontsize=0.72 * canvas.options.points)  # type: ignore[arg-type]
        for bar in group:
            bar.set_hatch(hatch)
    ax.set_ylabel(f"examples, for δ = {delta:g}")
    if bars["m"].max() > 100 * bars["m"].min():
        ax.set_yscale("log")
    canvas.legend(
        [Patch(fc=colour, hatch=h, label=source) for source, (colour, h) in looks.items()]
    )
