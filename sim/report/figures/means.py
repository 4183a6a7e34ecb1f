"""The mean of each statistic. The band around a main statistic holds the middle half of the
trials."""

import seaborn as sns

from sim.report import curves, style
from sim.report.canvas import Canvas
from sim.result import Result


def draw(result: Result, canvas: Canvas) -> None:
    about = result.about["statistics"]
    names = [name for name in result.statistics["statistic"].unique() if not about[name]["alarm"]]
    if not names:
        return
    # With several cases, each statistic gets a panel; otherwise they share one.
    several = result.statistics["case"].nunique() > 1
    panels: dict[str, list[str]] = {}
    for name in names:
        panels.setdefault(about[name]["label"] if several else "", []).append(name)
    series = list(dict.fromkeys(about[name]["case" if several else "label"] for name in names))

    for ax, (label, members) in zip(canvas.panels(len(panels)), panels.items(), strict=True):
        for name in members:
            rows, key = (
                curves.rows_of(result.statistics, name),
                about[name]["case" if several else "label"],
            )
            look = style.series(series.index(key))
            sns.lineplot(rows, x="m", y="mean", label=key, errorbar=None, ax=ax, **look)
            if about[name]["main"]:
                ax.fill_between(
                    rows["m"], rows["q25"], rows["q75"], color=look["color"], alpha=0.12, lw=0
                )
        ax.set(
            xlabel=curves.EXAMPLES, ylabel=f"mean {label}".strip(), xscale=curves.scale(rows["m"])
        )
    canvas.title("What happens on average, as the sample grows?")
    canvas.legend()
