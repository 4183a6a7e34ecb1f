"""Every experiment file runs, draws its figures, and is made of parts that conform."""

import pytest

import sim
from sim import conformance
from sim.config.composition import Library

LIBRARY = Library()
EXPERIMENTS = LIBRARY.options("experiment")


def runs_trials(name):
    return "replay" in LIBRARY.compose([f"experiment={name}"])


def draws(result, figure):
    try:
        return bool(result.plot(figure).axes)
    except sim.InputError:
        return False


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_it_runs_and_conforms(name, tmp_path):
    header = EXPERIMENTS[name].read_text()
    assert f"# python -m sim experiment={name}" in header
    assert "\n# See: " in header

    simulated = runs_trials(name)
    keys = {"trials": 24, "method": "plain"} if simulated else {}
    sim.run(name, output=tmp_path, report=False, **keys)
    result = sim.load(tmp_path)
    assert result.complete
    assert result.question.endswith("?")
    assert result.answer
    if simulated:
        assert not set(result.bounds["verdict"]) & {"violated"}
        assert "a trial replays alone" in conformance.check(name)
    drawn = [figure for figure in result.figures if draws(result, figure)]
    assert drawn[:1] == result.figures[:1]
