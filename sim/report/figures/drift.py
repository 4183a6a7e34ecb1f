"""The chance that some consistent hypothesis has a high risk under the average of the m
distributions, when the examples drift, and when all are drawn from the average."""

from sim.report.canvas import Canvas
from sim.report.figures import cases
from sim.result import Result


def draw(result: Result, canvas: Canvas) -> None:
    cases.draw(result, canvas)
    if canvas.figure:
        canvas.title("Does a drift break the bound?")
