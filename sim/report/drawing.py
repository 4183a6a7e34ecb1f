"""Draw a result's figures, leaving Matplotlib's own settings as they were."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sim.construction import construct
from sim.errors import InputError
from sim.plugins import module_of
from sim.report import figures, style
from sim.report.canvas import Canvas
from sim.report.options import PlotOptions
from sim.result import Result


class Picture(NamedTuple):
    name: str
    caption: str
    files: dict[str, bytes]
    """By format."""


def draw_on(
    result: Result, name: str | None, ax: Axes | Sequence[Axes] | None, plot: dict[str, Any]
) -> Figure:
    options, given = _options(result, plot), [] if ax is None else list(np.ravel(ax))  # type: ignore[arg-type]
    with _styled(options):
        for each in [name] if name else result.figures:
            if figure := _draw(result, each, Canvas(options, given)):
                return figure
    raise InputError(f"this run has nothing to draw{f' as {name!r}' if name else ''}")


def pictures(result: Result, formats: Sequence[str]) -> Iterator[Picture]:
    """Each of the result's figures that has something to show. `plot.title` goes to the first."""
    options = _options(result, {})
    for name in result.figures:
        with _styled(options):
            figure = _draw(result, name, Canvas(options))
            files = {kind: _render(figure, kind, options.dpi) for kind in formats if figure}
        if files:
            caption = " ".join((module_of(figures, name, "figure").__doc__ or "").split())
            yield Picture(name, caption, files)
            options = _options(result, {"title": None})


def _options(result: Result, changes: dict[str, Any]) -> PlotOptions:
    options: PlotOptions = construct(PlotOptions, result.config.get("plot", {}) | changes, "plot.")
    return options


@contextmanager
def _styled(options: PlotOptions) -> Iterator[None]:
    with matplotlib.rc_context(style.settings(options)), warnings.catch_warnings():
        # A label in a script that the font lacks still reads right in the page and the tables.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _draw(result: Result, name: str, canvas: Canvas) -> Figure | None:
    module_of(figures, name, "figure").draw(result, canvas)
    canvas.finish()
    return canvas.figure


def _render(figure: Figure, kind: str, dpi: int) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, dpi=dpi)
    # The layout is done now, and is the slowest part of saving.
    figure.set_layout_engine(None)
    return buffer.getvalue()
