"""The mean empirical risk of the hypothesis that is returned, and its mean true risk. Each band
holds the empirical risks of the middle 90% of the trials."""

from sim.report import curves, style
from sim.report.canvas import Canvas
from sim.result import Result


def draw(result: Result, canvas: Canvas) -> None:
    about, rows = result.about["statistics"], result.statistics
    names = rows["statistic"].map(lambda statistic: about[statistic]["name"])
    empirical = rows[names == "empirical_risk"]
    if empirical.empty:
        return
    (ax,) = canvas.panels()
    canvas.title("Is the empirical risk right on average?")
    for number, (case, own) in enumerate(empirical.groupby("case", sort=False)):
        look: style.Look = style.series(number) | {"linestyle": "none"}
        ax.plot(own["m"], own["mean"], label=f"{case}: empirical risk", **look)
        ax.fill_between(own["m"], own["q05"], own["q95"], color=look["color"], alpha=0.12, lw=0)
    for _, own in rows[names == "risk"].groupby("case", sort=False):
        dash: style.Look = {"marker": "_", "markersize": 22} if len(own) == 1 else {}
        ax.plot(own["m"], own["mean"], label="true risk", **style.EXACT | dash)
    # At the smallest m an empirical risk is 0 or 1, and the band would flatten everything else.
    top = min(1.0, 2 * rows["mean"].max()) or 1.0
    ax.set(xlabel=curves.EXAMPLES, xscale=curves.scale(empirical["m"]))
    ax.set(ylabel="mean over trials", ylim=(-0.03 * top, 1.03 * top))
    canvas.legend()
