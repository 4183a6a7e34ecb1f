"""Left: how often each network fails, over samples and starting weights. Right: the mean risk
(solid) and training error (dashed) when labels are flipped. The gap between the two is
overfitting, and no hypothesis has a risk under the rate of noise."""

from typing import Any

from matplotlib.axes import Axes

from sim.report import curves, style
from sim.report.canvas import Canvas
from sim.result import Result


def draw(result: Result, canvas: Canvas) -> None:
    about = result.about["statistics"]
    mains = {name: about[name]["facts"]["numbers"] for name in curves.main_statistics(result)}
    if result.statistics.empty:
        return
    left, right = canvas.panels(2, size=(5.4, 4.2))
    canvas.title("When do hidden units help, and when do they cost?")
    noises = [numbers["noise"] for numbers in mains.values()]
    widths = sorted({numbers.get("hidden_units", -1) for numbers in mains.values()})
    for name, numbers in sorted(mains.items(), key=lambda pair: pair[1].get("hidden_units", -1)):
        width = numbers.get("hidden_units", -1)
        look = style.series(widths.index(width))
        label = _network(width) if width >= 0 else about[name]["case"]
        if numbers["noise"] == min(noises):
            _failures(left, result, name, canvas, look, label)
        if numbers["noise"] == max(noises):
            _errors(right, result, name, look, label)
    if max(noises):
        right.axhline(max(noises), **style.REFERENCE, label="rate of noise")
    left.set(title=_labels(min(noises)), ylim=(-0.03, 1.03))
    right.set(title=_labels(max(noises)), ylabel="risk (solid), training error (dashed)")
    for ax in (left, right):
        ax.set(xscale="log", xlabel=curves.EXAMPLES)
    canvas.limit(left)
    canvas.legend()


def _failures(
    ax: Axes, result: Result, name: str, canvas: Canvas, look: dict[str, Any], label: str
) -> None:
    if (epsilon := curves.focus(result, name, canvas)) is None:
        return
    rows = curves.rows_of(result.results, name, epsilon)
    ax.plot(rows["m"], rows["estimate"], **look, label=label)
    ax.vlines(rows["m"], rows["ci_low"], rows["ci_high"], color=look["color"], linewidth=1.1)
    ax.set_ylabel(f"probability that {curves.event_label(result, name, epsilon)}")


def _errors(ax: Axes, result: Result, name: str, look: dict[str, Any], label: str) -> None:
    about = result.about["statistics"]
    rows = curves.rows_of(result.statistics, name)
    ax.plot(rows["m"], rows["mean"], **look, label=label)
    for other, each in about.items():
        if (each["case"], each["name"]) == (about[name]["case"], "training_error"):
            rows = curves.rows_of(result.statistics, other)
            ax.plot(rows["m"], rows["mean"], **look, linestyle="--", markerfacecolor="white")


def _network(hidden: float) -> str:
    return f"{hidden:g} hidden unit{'s' * (hidden > 1)}" if hidden else "single unit"


def _labels(noise: float) -> str:
    return f"{100 * noise:g}% of labels flipped" if noise else "clean labels"
