"""The share of the rows that each learner labels rightly."""

import numpy as np

from sim import wording
from sim.report import style
from sim.report.canvas import Canvas
from sim.result import Result

_BARS = {"train_accuracy": ("training rows", style.SKY), "test_accuracy": ("test rows", style.BLUE)}


def draw(result: Result, canvas: Canvas) -> None:
    fits = result.tables["fit"]
    columns = [column for column in _BARS if fits[column].notna().any()]
    (ax,) = canvas.panels(size=(8.5, 1 + 0.7 * len(fits)))
    canvas.title("Which learner is the more accurate?")
    places, height = np.arange(len(fits)), 0.76 / len(columns)
    for number, column in enumerate(columns):
        label, colour = _BARS[column]
        shift = height * (number - (len(columns) - 1) / 2)
        bars = ax.barh(places + shift, fits[column], height, label=label, color=colour)
        ax.bar_label(bars, list(map(wording.percent, fits[column])), padding=4)
    names = fits["learner"].str.partition("/")[0].str.replace("_", " ")
    ax.set_yticks(places, names if fits["data"].nunique() == 1 else names + "\n" + fits["data"])
    ax.set(xlabel="accuracy", xlim=(0, 1.12), xticks=np.linspace(0, 1, 6))
    ax.invert_yaxis()
    ax.grid(visible=False, axis="y")
    canvas.legend()
