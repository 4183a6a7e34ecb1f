"""Left: the multiplications that one whole gradient takes, by back-propagation (solid) and by
forward differentiation (dashed). Right: the largest difference between the two gradients,
relative to the largest gradient. A difference of exactly zero is drawn at 10⁻¹⁷."""

from sim.report import style
from sim.report.canvas import Canvas
from sim.result import Result

_FLOOR = 1e-17


def draw(result: Result, canvas: Canvas) -> None:
    if "costs" not in result.tables:
        return
    cost, agreement = canvas.panels(2, size=(5.4, 4.2))
    canvas.title("Why propagate backwards, and not forwards?")
    for number, (name, rows) in enumerate(result.tables["costs"].groupby("network", sort=False)):
        look = style.series(number)
        cost.plot(rows["weights"], rows["backward"], **look, label=name)
        cost.plot(rows["weights"], rows["forward"], **look, linestyle="--", markerfacecolor="white")
        agreement.plot(rows["weights"], rows["difference"].clip(lower=_FLOOR), **look, ls="none")
    cost.set(title="backwards (solid), forwards (dashed)", ylabel="multiplications")
    agreement.set(title="the two gradients", ylabel="relative difference")
    for ax in (cost, agreement):
        ax.set(xscale="log", yscale="log", xlabel="number of weights")
    agreement.set_ylim(_FLOOR / 3, max(1e-12, 3 * result.tables["costs"]["difference"].max()))
    canvas.legend()
