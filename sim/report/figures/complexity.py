"""The largest deviation that all but a share δ of the trials stay under, and what each bound
allows. The Rademacher bound is the measured complexity plus a term in δ, and limits only how far
a risk lies above the empirical one. A bound of 1 says nothing, and is left out."""

from sim.report import curves, style
from sim.report.canvas import Canvas
from sim.result import Result


def draw(result: Result, canvas: Canvas) -> None:
    if (table := result.tables.get("complexity")) is None:
        return
    about = next(iter(result.about["statistics"].values()))
    (ax,) = canvas.panels()
    canvas.title("How far are the VC and Rademacher bounds above the truth?")
    label = f"measured: {1 - about['delta'][0]:g} quantile"
    ax.plot(table["m"], table["measured"], label=label, **style.ESTIMATE)
    look: style.Look = style.series(2) | {"linewidth": 1.0}
    ax.plot(table["m"], table["complexity"], label="measured: Rademacher complexity", **look)
    for bound in curves.chosen_bounds(result.bounds, canvas):
        if bound in table:
            look = curves.bound_look(result, bound) | ({"marker": "_"} if len(table) == 1 else {})
            ax.plot(table["m"], table[bound].where(table[bound] < 1), label=bound, **look)
    ax.set(xscale="log", yscale="log", xlabel=curves.EXAMPLES, ylabel=about["label"])
    canvas.legend()
