"""The failure probability in each job, with its exact law as a line where one is known. Open
markers are rare-event estimates, and triangles that point down are upper limits."""

from sim.report import curves, style
from sim.report.canvas import Canvas
from sim.result import Result

_MOST_JOBS = 16
_MOST_PANELS = 6


def draw(result: Result, canvas: Canvas) -> None:
    name = curves.main_statistics(result)[0]
    rows = curves.rows_of(result.results, name)
    if rows.empty:
        return
    # A sweep over m or epsilon alone is one curve, or one for each panel.
    keys = [key for key in result.about["swept"] if key not in ("m", "epsilon")]
    series = rows[keys].astype(str).apply(lambda row: ", ".join(row.index + "=" + row), axis=1)
    rows = rows.assign(series=series if keys else "measured").sort_values("m", kind="stable")
    names = series.unique().tolist() if keys else ["measured"]
    epsilons = sorted(rows["epsilon"].unique())[:_MOST_PANELS]

    axes = canvas.panels(len(epsilons))
    left_out = f" (the first {_MOST_JOBS} of {len(names)})" if len(names) > _MOST_JOBS else ""
    canvas.title(f"How do the jobs compare?{left_out}")
    for ax, epsilon in zip(axes, epsilons, strict=True):
        panel = rows[(rows["epsilon"] == epsilon) & rows["series"].isin(names[:_MOST_JOBS])]
        for number, label in enumerate(names[:_MOST_JOBS]):
            own, look = panel[panel["series"] == label], style.series(number)
            curves.draw_estimates(ax, own, look, label)
            curves.draw_exact(ax, own, color=look["color"], label=None)
        curves.draw_delta(ax, result, name)
        curves.probability_axis(ax, panel)
        ax.set_title(curves.event_label(result, name, epsilon))
        canvas.limit(ax)
    axes[0].set_ylabel("failure probability")
    canvas.legend()
