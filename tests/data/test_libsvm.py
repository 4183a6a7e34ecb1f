import pytest


def test_zeros_left_out_and_comments(load):
    data = load("# note\n+1 1:0.5 3:2 \n\n-1 2:-1 # why\n-1\n")
    assert data.train.x.tolist() == [[0.5, 0, 2], [0, -1, 0], [0, 0, 0]]
    assert data.train.y.tolist() == [True, False, False]
    assert data.train.rows.tolist() == [2, 4, 5]
    assert data.features == ("x1", "x2", "x3")


def test_both_files_share_their_indices(load):
    data = load("1 0:5 1:6\n0 1:7\n", test="1 1:8 2:9\n")
    assert data.train.x.tolist() == [[5, 6, 0], [0, 7, 0]]
    assert data.test.x.tolist() == [[0, 8, 9]]


@pytest.mark.parametrize("line", ["1 1:x", "1 2:1 1:1", "yes 1:1", "1 1", "1 99999999999999:1"])
def test_a_bad_line_is_found(refusal, line):
    assert "line 4: this is not LIBSVM" in refusal(f"1 1:1\n\n0 1:2\n{line}\n0 1:3\n")


def test_a_huge_index_is_refused_before_it_is_made_dense(refusal):
    assert "past the limit" in refusal("1 2000000000:1\n0 1:1\n")


def test_a_second_set_of_labels_is_refused(refusal):
    assert "has its own labels" in refusal("1 1:1\n0 1:2\n", train_labels="1\n0\n")
