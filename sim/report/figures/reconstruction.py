"""The risk without the reconstruction minus the risk with it, over trials that share their sample
and starting weights. Above zero, the reconstruction helps. The intervals hold all at once, and
each panel has its own scale."""

from sim.report import curves, style
from sim.report.canvas import Canvas
from sim.result import Result

_ZERO: style.Look = style.REFERENCE | {"color": style.BLACK}


def draw(result: Result, canvas: Canvas) -> None:
    if "advantage" not in result.tables:
        return
    cases = result.tables["advantage"].groupby("case", sort=False)
    axes = canvas.panels(len(cases), size=(5.0, 3.0) if len(cases) > 1 else None, sharex=True)
    canvas.title("Does it help to reconstruct the inputs too?")
    sizes = result.tables["advantage"]["m"]
    for ax, (case, rows) in zip(axes, cases, strict=True):
        ax.set(xscale="log", xlim=(sizes.min() / 1.2, sizes.max() * 1.2))
        ax.axhline(0, **_ZERO, label="no difference")
        ax.plot(rows["m"], rows["advantage"], **style.ESTIMATE, label="mean over paired trials")
        ax.vlines(rows["m"], rows["ci_low"], rows["ci_high"], color=style.BLUE, linewidth=1.1)
        ax.set(title=case, ylabel="risk saved")
    for ax in axes[-2:]:
        ax.set_xlabel(curves.EXAMPLES)
    canvas.legend()
