"""The share of trials in which gradient descent ends within ε of the teacher, in relative error.
A short series can be matched by the wrong weights. A trial that diverged counts as a failure."""

from sim.report import curves, style
from sim.report.canvas import Canvas
from sim.result import Result


def draw(result: Result, canvas: Canvas) -> None:
    if "results" not in result.tables or result.results["estimate"].isna().all():
        return
    about = result.about["statistics"]
    names = result.results["statistic"].unique()
    labels = list(dict.fromkeys(about[name]["label"] for name in names))
    cases = list(result.results["case"].unique())
    axes = canvas.panels(len(labels), sharey=True)
    canvas.title("How often does gradient descent recover the teacher?")
    sizes = result.results["m"]
    for ax in axes:
        ax.set(xscale="log", xlim=(sizes.min() / 1.2, sizes.max() * 1.2), ylim=(-0.03, 1.03))
    for name in names:
        epsilon, case = curves.focus(result, name, canvas), about[name]["case"]
        rows, look = curves.rows_of(result.results, name, epsilon), style.series(cases.index(case))
        ax = axes[labels.index(about[name]["label"])]
        ax.plot(rows["m"], 1 - rows["estimate"], **look, label=case)
        ax.vlines(rows["m"], 1 - rows["ci_high"], 1 - rows["ci_low"], color=look["color"], lw=1.1)
        ax.set(title=f"{about[name]['label']} ≤ {epsilon:g}", xlabel="length of the series, m")
    axes[0].set_ylabel("share of trials")
    canvas.legend()
