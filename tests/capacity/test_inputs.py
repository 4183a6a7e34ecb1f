from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from sim import InputError
from sim.capacity import labelings, realise
from sim.capacity.inputs import read_labels, read_points, read_table


def test_points_in_every_form(tmp_path):
    rows = [[0.1, 2], [-3e-9, 4]]
    (file := tmp_path / "points.csv").write_text("x,y\n0.1,2\n-3e-9,4\n")
    for given in (rows, np.array(rows), pd.DataFrame(rows), file, str(file)):
        assert read_points(given) == [(Fraction(1, 10), 2), (Fraction(-3, 10**9), 4)]
    assert read_points([2**63 + 1, 0.5]) == [(2**63 + 1,), (Fraction(1, 2),)]


def test_labels_in_every_form():
    for given in ([1, 0], [1, -1], [True, False], np.array([[1.0], [0.0]]), [[1, 0]]):
        assert read_labels(given) == (1, 0)


@pytest.mark.parametrize(
    ("read", "given", "message"),
    [
        (read_points, [], "empty"),
        (read_points, [[0, 1], [2]], "differ in length"),
        (read_points, [[[0]]], "nested"),
        (read_points, [0, float("nan")], "finite numbers"),
        (read_points, [0, "1/0"], "finite numbers"),
        (read_points, ["1e999999999"], "finite numbers"),
        (read_points, {"x": 1}, "finite numbers"),
        (read_points, np.zeros(200_001), "limit of 200,000"),
        (read_points, "no-such-file.csv", "cannot read"),
        (read_labels, [1, 2], "holds '2'"),
        (read_labels, ["a"], "holds 'a'"),
        (read_labels, [1, 0, -1], "both 0 and -1"),
        (read_labels, [[1, 0], [0, 1]], "one row or one column"),
        (read_table, [0, 1], "a row for each hypothesis"),
        (read_table, [[0, 0.5]], "holds '0.5'"),
    ],
)
def test_bad_input_is_refused(read, given, message):
    with pytest.raises(InputError, match=message):
        read(given)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: realise("disks", [0], [0]), "did you mean 'discs'"),
        (lambda: realise("discs", [0, 1], [0]), "2 points and 1 labels"),
        (lambda: realise("intervals", [[0, 1]], [0]), "2 coordinates"),
        (lambda: realise("conjunctions", [[0, 2]], [0]), "take bits"),
        (lambda: realise("halfspaces", np.zeros((1, 65)), [0]), "limit of 64"),
        (lambda: realise("table", [0], [0]), "give both"),
        (lambda: realise("table", [-1], [0], table=[[0, 1]]), "no column -1"),
        (lambda: labelings("discs", np.zeros((47, 2))), "16,384 possible labelings.*at most 46"),
    ],
)
def test_bad_questions_are_refused(ask, message):
    with pytest.raises(InputError, match=message):
        ask()
