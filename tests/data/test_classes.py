import pytest


def labelled(*labels):
    return "x,y\n" + "".join(f"{i},{label}\n" for i, label in enumerate(labels))


@pytest.mark.parametrize(
    ("negative", "positive"),
    [("-1", "1"), ("9", "10"), ("no", "Yes"), ("FALSE", "TRUE"), ("-", "+"), ("not spam", "spam")],
)
def test_the_greater_label_is_positive(load, negative, positive):
    data = load(labelled(positive, negative))
    assert (data.negative, data.positive) == (negative, positive)
    assert data.train.y.tolist() == [True, False]
    assert f"positive label is '{positive}'" in data.notes[0]


@pytest.mark.parametrize(
    ("labels", "wanted"),
    [
        (["4", "4.0", "5"], 4),
        (["-0.0", "0", "1"], "0"),
        (["Cat", "cat ", "dog"], "CAT"),
        (["no", "No", "yes"], False),
    ],
)
def test_a_chosen_class_matches_each_spelling(load, labels, wanted):
    assert load(labelled(*labels), positive=wanted).train.y.tolist() == [True, True, False]


def test_one_class_against_the_rest(load, refusal):
    text = labelled("a", "b", "c", "b")
    assert "3 classes: 'a' (1 row), 'b' (2 rows), 'c' (1 row)" in refusal(text)
    assert "data.positive=d is not a class" in refusal(text, positive="d")
    data = load(text, positive="b")
    assert (data.train.y.tolist(), data.negative) == ([False, True, False, True], "not b")


def test_a_number_and_a_word_have_no_order(refusal):
    assert "data.positive" in refusal(labelled("1", "(1)"))


def test_one_class_is_too_few(refusal):
    assert "one class" in refusal(labelled(1, 1))


def test_the_test_file_shares_the_mapping(load, refusal):
    assert load(labelled(1, 2), test=labelled(1)).test.y.tolist() == [False]
    message = refusal(labelled(0, 1), test=labelled(1, -1))
    assert "line 3, column 1 ('y', counting from 0): the label '-1' is not in the" in message
