"""The labelings that each class realises on the first m points, counted exactly. The count is 2^m
for as long as the points are shattered. Sauer's bound holds for any points, and Cover's count is
exact for halfspaces on points in general position."""

from matplotlib.ticker import MaxNLocator

from sim.report import style
from sim.report.canvas import Canvas
from sim.result import Result

_HEADROOM = 30
"""How far above the bounds 2^m is followed."""


def draw(result: Result, canvas: Canvas) -> None:
    growth = result.tables["growth"]
    classes = growth.groupby("class", sort=False)
    axes = canvas.panels(classes.ngroups, sharey=True)
    canvas.title("How fast does the number of labelings grow?")
    top = min(float(growth["all"].max()), _HEADROOM * float(growth["sauer"].max()))
    for ax, (name, rows) in zip(axes, classes, strict=True):
        rows = rows.drop(columns="class").astype(float)
        # A line through one point would not show.
        ends: style.Look = {"marker": "_", "markersize": 40} if len(rows) == 1 else {}
        ax.plot("m", "all", data=rows, label="all 2^m", **style.REFERENCE | ends)
        ax.plot("m", "sauer", data=rows, label="Sauer's bound", **style.bound(0) | ends)
        if rows["cover"].notna().any():
            ax.plot("m", "cover", data=rows, label="Cover's count", **style.EXACT | ends)
        ax.plot("m", "labelings", data=rows, label="counted", linestyle="", **style.ESTIMATE)
        vc = f"{rows['vc_dimension'].iloc[0]:g}".replace("inf", "∞")
        ax.set_title(f"{name.replace('_', ' ')}, VC dimension {vc}", size="small")
        ax.set(yscale="log", ylim=(0.8, 1.5 * top), xlabel="points, m")
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
        if not (place := ax.get_subplotspec()) or place.is_first_col():
            ax.set_ylabel("labelings")
    canvas.legend()
