"""The failure probability of ERMs that break ties in different ways, on the same samples. The bound
has to hold for all of them, so it can be tight only for the worst."""

from sim.report.canvas import Canvas
from sim.report.figures import cases
from sim.result import Result


def draw(result: Result, canvas: Canvas) -> None:
    cases.draw(result, canvas)
    if canvas.figure:
        canvas.title("How near does each consistent hypothesis come to the bound?")
