"""The measured sample size at each ε, with the power of 1/ε that fits it best. On these axes a
power is a slope."""

from sim.report import style
from sim.report.canvas import Canvas
from sim.result import Result


def draw(result: Result, canvas: Canvas) -> None:
    rates = result.tables.get("rates")
    if rates is None or rates.empty:
        return
    delta = next(iter(result.about["statistics"].values()))["delta"][0]
    (ax,) = canvas.panels()
    canvas.title("Do the examples needed grow as 1/ε, or as 1/ε²?")
    for number, (series, rows) in enumerate(rates.groupby("series", sort=False)):
        look = style.series(number)
        ax.plot(rows["epsilon"], rows["m"], label=series, **look)
        ax.annotate(
            f"power {rows['power'].iloc[0]:.2f}",
            (rows["epsilon"].iloc[-1], rows["m"].iloc[-1]),
            (8, 0),
            textcoords="offset points",
            va="center",
            color=look["color"],
            fontweight="bold",
        )
    ax.set(xscale="log", yscale="log", xlabel="accuracy asked for, ε")
    ax.set_xlim(1.15 * rates["epsilon"].max(), rates["epsilon"].min() / 1.6)
    ax.set_ylabel(f"examples needed, for δ = {delta:g}")
    canvas.legend()
