import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.ensemble import ExtraTreesClassifier

import sim

KEYS = {"m": 30, "epsilon": 0.1, "trials": 60, "holdout": 500}


class PlainBox:
    def fit(self, x, y):
        self.low, self.high = x[y == 1].min(axis=0, initial=9), x[y == 1].max(axis=0, initial=-9)

    def predict(self, x):
        return np.where(((x >= self.low) & (x <= self.high)).all(axis=1), 1, -1)


def test_it_sees_the_very_samples_that_ours_does():
    theirs = sim.run("rectangle_2d", learner=PlainBox(), **KEYS)
    ours = sim.run("rectangle_2d", risk="holdout", **KEYS)
    assert theirs.results.equals(ours.results.assign(exact=np.nan))
    pd.testing.assert_frame_equal(theirs.statistics, ours.statistics, rtol=1e-12)
    assert set(theirs.bounds["verdict"]) == {"not_applicable"}


def test_a_random_estimator_is_seeded_by_the_trial(same_tables, capsys):
    estimator = ExtraTreesClassifier(n_estimators=1)
    same_tables(*(sim.run("rectangle_2d", learner=estimator, threads=n, **KEYS) for n in (1, 2)))
    assert "60 trials will take roughly" in capsys.readouterr().out
    assert not hasattr(estimator, "estimators_")


def test_an_exception_keeps_its_traceback_and_names_the_trial():
    def fussy(x, y):
        if x[0, 0] > 0.9:
            raise ZeroDivisionError("too far to the right")
        return lambda points: points[:, 0] > 0.5

    def first_x(trial):
        replayed = sim.run("rectangle_2d", trials=0, replay={"trial": trial, "m": 1})
        return replayed.tables["trial_points"]["x1"][0]

    with pytest.raises(sim.UserCodeError, match=r"in trial \d+$") as caught:
        sim.run("rectangle_2d", learner=fussy, **KEYS)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    assert first_x(int(str(caught.value).split()[-1])) > 0.9


def test_a_python_distribution_and_statistic():
    """The mean of 30 exponentials is 1, to within 6 standard errors: false alarms of 1e-7."""
    statistics = {
        "risk": None,
        "mean": lambda trial: trial.x.mean(),
        "errors": lambda trial: (trial.predict(trial.x) != trial.y).sum(),
    }
    target = {"low": 0.5, "high": 2}
    result = sim.run(
        "rectangle_2d", distribution=stats.expon(), target=target, statistics=statistics, **KEYS
    )
    rows = result.statistics.set_index("statistic")
    assert abs(rows.loc["mean", "mean"] - 1) < 6 * (30 * 60) ** -0.5
    assert rows.loc["errors", "max"] == 0
    assert result.bounds.empty


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"learner": PlainBox}, r"write PlainBox\(\)"),
        ({"learner": object()}, "fit and predict"),
        ({"learner": PlainBox(), "method": "rare"}, "needs Numba parts"),
    ],
)
def test_what_cannot_work_is_refused(keys, message):
    with pytest.raises(sim.InputError, match=message):
        sim.run("rectangle_2d", **keys)
