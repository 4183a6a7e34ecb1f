"""The mean risk of each way to choose a classifier, and the least risk that it had in any trial.
No classifier can enter the grey region."""

from sim.report import curves, style
from sim.report.canvas import Canvas
from sim.result import Result

_PANELS = {"mean_risk": "on average", "least_risk": "in its best trial"}


def draw(result: Result, canvas: Canvas) -> None:
    if (table := result.tables.get("bayes")) is None:
        return
    floor = table["bayes_risk"].iloc[0]
    reach = max(table["mean_risk"].max() - floor, 0.01)
    axes = canvas.panels(2, size=(5.2, 4.2), sharey=True)
    canvas.title("Does any classifier beat the Bayes rule?")
    for ax, (column, title) in zip(axes, _PANELS.items(), strict=True):
        for number, (name, rows) in enumerate(table.groupby("classifier", sort=False)):
            # Later curves go underneath, since several may end up on the floor.
            look: style.Look = style.series(number) | {"zorder": 5 - 0.1 * number}
            ax.plot(rows["m"], rows[column], label=name, **look)
        ax.axhspan(floor - reach, floor, color=style.GREY, alpha=0.2, linewidth=0)
        ax.text(
            0.5,
            floor - 0.09 * reach,
            f"under the Bayes risk, {floor:.4g}",
            transform=ax.get_yaxis_transform(),
            ha="center",
            va="center",
        )
        ax.set(title=title, xlabel=curves.EXAMPLES, xscale=curves.scale(table["m"]))
        ax.set_ylim(floor - 0.16 * reach, floor + 1.08 * reach)
    axes[0].set_ylabel("risk")
    canvas.legend()
