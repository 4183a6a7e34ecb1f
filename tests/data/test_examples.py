import pytest

from sim.data import DataFiles, read
from sim.errors import InputError

GAPS = "a,b,y\n1,2,0\n3,?,1\n5,6,\n7,8,1\nNaN,9,0\n"


def test_the_first_missing_cell_is_named(refusal):
    message = refusal(GAPS)
    assert "line 3, column 1 ('b', counting from 0)" in message
    assert "data.missing=drop to leave out 3 incomplete rows" in message


def test_incomplete_rows_are_dropped_and_counted(load):
    data = load(GAPS, test=GAPS, missing="drop")
    for examples in (data.train, data.test):
        assert examples.x.tolist() == [[1, 2], [7, 8]]
        assert examples.y.tolist() == [False, True]
        assert examples.rows.tolist() == [2, 5]
    assert sum("3 rows of 5 for missing values (lines 3, 4, 6)" in n for n in data.notes) == 2


def test_a_missing_label_is_located_in_its_own_file(refusal, write):
    labels = write("y\n0\nNA\n1\n")
    assert refusal("1\n2\n3\n", train_labels=labels).startswith(f"{labels}, line 3")


def test_an_empty_column_does_not_cost_every_row(refusal):
    assert "column 1 (counting from 0) has no values" in refusal("1,,0\n2,,1\n", missing="drop")


def test_the_digest_follows_the_bytes_of_each_file(load):
    one, other = "1,0\n2,1\n", "1,0\n3,1\n"
    assert load(one).digest == load(one).digest
    all_data = [load(one), load(other), load(one, test=other), load(other, test=one)]
    assert len({data.digest for data in all_data}) == 4


def test_no_training_file():
    with pytest.raises(InputError, match=r"data\.train="):
        read(DataFiles())
