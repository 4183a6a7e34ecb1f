"""Whether each learner converged, and how accurate it is."""

from typing import Any

import pandas as pd

from sim import wording
from sim.data.table import counted
from sim.result import Result


def answer(result: Result) -> list[str]:
    fits = result.tables["fit"]
    several = fits["data"].nunique() > 1
    return [
        f"{f'On {fit.data}, the' if several else 'The'} {_outcome(fit)}"
        for fit in fits.itertuples()
    ]


def _outcome(fit: Any) -> str:
    learner = fit.learner.partition("/")[0].replace("_", " ")
    effort = f"{counted(fit.epochs, 'epoch')} and {counted(fit.updates, 'update')}"
    accuracy = f"{wording.percent(fit.train_accuracy)} of the training rows"
    if pd.notna(fit.test_accuracy):
        accuracy += f" and {wording.percent(fit.test_accuracy)} of the test rows"
    ending = "converged" if fit.converged else "had not converged"
    return f"{learner} {ending} after {effort}. It is right on {accuracy}."
