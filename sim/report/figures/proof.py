"""The steps of the proof, each measured. A failure implies that some strip of mass ε/2d was missed;
the union bound adds the chances of missing each strip; the exponential bounds that sum. On the
right, the factor that each step gives away."""

import pandas as pd

from sim.report import curves, style
from sim.report.canvas import Canvas
from sim.result import Result


def draw(result: Result, canvas: Canvas) -> None:
    about, failure = result.about["statistics"], curves.main_statistics(result)[0]
    epsilon = curves.focus(result, failure, canvas)

    def of_kind(kind: str) -> list[pd.DataFrame]:
        names = [name for name, each in about.items() if each["facts"]["kind"] == kind]
        return [curves.rows_of(result.results, name, epsilon) for name in names]

    risk, some, each = of_kind("risk"), of_kind("some_strip_missed"), of_kind("strip_missed")
    bounds = curves.rows_of(result.bounds, failure, epsilon)
    values = bounds.pivot(index="m", columns="bound", values="value")
    if not (risk and some and {"rectangle", "rectangle_union"} <= set(values)):
        return

    left, right = canvas.panels(2, size=(5.4, 4.4))
    canvas.title("Which step of the proof gives away the most?")
    series = [(risk[0], "failure", 0), (some[0], "some strip is missed", 2)]
    for rows, label, number in series + [(rows, "one given strip is missed", 5) for rows in each]:
        curves.draw_estimates(left, rows, style.series(number), label)
        curves.draw_exact(left, rows, zorder=2)
    curves.draw_bound(left, result, bounds, "rectangle_union", "union bound")
    curves.draw_bound(left, result, bounds, "rectangle", "exponential")
    curves.probability_axis(left, risk[0])
    left.set(ylabel="probability", ylim=(None, 6), title=f"the steps, at ε = {epsilon:g}")
    canvas.limit(left)

    failing, missing = (_best(rows[0]) for rows in (risk, some))
    union, exponential = values["rectangle_union"], values["rectangle"]
    right.plot(missing / failing, **style.series(2))
    right.plot(union / missing, **curves.bound_look(result, "rectangle_union"))
    right.plot(exponential / union, **curves.bound_look(result, "rectangle"))
    right.set(yscale="log", xlabel=curves.EXAMPLES, ylabel="ratio to the step before")
    right.set_title("what each step gives away")
    canvas.legend()


def _best(rows: pd.DataFrame) -> pd.Series:
    """The estimate, or the exact law where there is none."""
    return rows["estimate"].where(rows["estimate"] > 0, rows["exact"]).set_axis(rows["m"])
