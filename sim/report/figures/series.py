"""A series of outputs, and what the fitted recurrent network makes of the same inputs. Of a long
series, only the first 200 steps are drawn."""

from matplotlib.ticker import MaxNLocator

from sim.report import style
from sim.report.canvas import Canvas
from sim.result import Result

_MOST_STEPS = 200


def draw(result: Result, canvas: Canvas) -> None:
    if "series" not in result.tables:
        return
    table = result.tables["series"]
    cases = list(table.groupby("case", sort=False)) if "case" in table else [("", table)]
    axes = canvas.panels(len(cases), columns=1, size=(8.5, max(2.0, 4 / len(cases))), sharex=True)
    canvas.title("Does the fitted network follow the series?")
    for ax, (case, whole) in zip(axes, cases, strict=True):
        rows = whole.head(_MOST_STEPS)
        ax.plot(rows["t"], rows["output"], "o", color=style.BLACK, markersize=4, label="series")
        # A fit that diverged must not set the scale.
        low, high = ax.get_ylim()
        fitted = rows["fitted"].where(
            rows["fitted"].between(3 * low - 2 * high, 3 * high - 2 * low)
        )
        ax.plot(rows["t"], fitted, color=style.BLUE, linewidth=1.6, label="fitted network")
        off = " (the fit is off the scale)" if fitted.isna().any() else ""
        ax.set(title=f"{case}{off}".strip(), ylabel="output")
    axes[-1].set_xlabel("step, t")
    axes[-1].xaxis.set_major_locator(MaxNLocator(integer=True))
    canvas.legend()
