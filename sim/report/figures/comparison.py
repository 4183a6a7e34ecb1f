"""Every estimate with its interval, the exact law where one is known, and every bound. A bound
says nothing where it is above 1."""

from sim.report import curves
from sim.report.canvas import Canvas
from sim.result import Result

_MOST_PANELS = 12


def draw(result: Result, canvas: Canvas) -> None:
    about, results = result.about["statistics"], result.results
    wanted = {*curves.main_statistics(result), *result.bounds["statistic"]}
    events = results[["statistic", "epsilon"]].drop_duplicates()
    panels = [event for event in events.itertuples(index=False) if event.statistic in wanted]
    if canvas.options.epsilon or len(panels) > _MOST_PANELS:
        panels = [(name, at) for name, at in panels if at == curves.focus(result, name, canvas)]
    if not panels:
        return

    several = results["case"].nunique() > 1
    axes = canvas.panels(min(len(panels), _MOST_PANELS))
    canvas.title("How far is each bound from the truth?")
    for ax, (name, epsilon) in zip(axes, panels, strict=False):
        rows, bounds = (curves.rows_of(table, name, epsilon) for table in (results, result.bounds))
        curves.draw_estimates(ax, rows)
        curves.draw_exact(ax, rows)
        for bound in curves.chosen_bounds(bounds, canvas):
            silent = (result.bounds[result.bounds["bound"] == bound]["value"] > 10).all()
            curves.draw_bound(ax, result, bounds, bound, f"{bound} (above 1)" if silent else "")
        curves.draw_delta(ax, result, name)
        smallest = bounds[bounds["exceeded"]]["value"].clip(lower=1e-6).tolist()
        curves.probability_axis(ax, rows, *about[name]["delta"], *smallest)
        case = f"{about[name]['case']}\n" if several else ""
        ax.set_title(case + curves.event_label(result, name, epsilon))
        place = ax.get_subplotspec()
        if place is None or place.is_first_col():
            ax.set_ylabel("failure probability")
        canvas.limit(ax)
    canvas.legend()
