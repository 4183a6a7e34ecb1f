import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats
from sklearn import linear_model

from sim.learners.perceptron import Perceptron


def algorithm_1(x, y, most_epochs=100, bias=True):
    """Every w that it passes through, with b last; its epochs; and whether it converged."""
    signed = np.column_stack([x, np.full(len(x), float(bias))]) * np.where(y, 1, -1)[:, None]
    path, epochs = [np.zeros(signed.shape[1])], 0
    while not (signed @ path[-1] > 0).all() and epochs < most_epochs:
        for row in signed:
            if row @ path[-1] <= 0:
                path.append(path[-1] + row)
        epochs += 1
    return path, epochs, (signed @ path[-1] > 0).all()


@st.composite
def small_integer_samples(draw):
    """They add up exactly, and often give a score of exactly 0."""
    m, d = draw(st.integers(1, 12)), draw(st.integers(1, 4))
    return draw(arrays(int, (m, d), elements=st.integers(-3, 3))), draw(arrays(bool, m))


def noisy_sample(m, d, noise):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(m, d))
    return x, (x.sum(axis=1) > 0.3) ^ (rng.random(m) < noise)


@given(small_integer_samples(), st.integers(1, 12), st.booleans())
def test_it_is_algorithm_1(sample, most_epochs, bias):
    path, epochs, converged = algorithm_1(*sample, most_epochs, bias)
    fit = Perceptron(epochs=most_epochs, bias=bias).train(*sample)
    assert fit.hypothesis.tolist() == path[-1].tolist()
    assert (fit.epochs, fit.updates, fit.converged) == (epochs, len(path) - 1, converged)


def test_a_score_of_zero_is_a_mistake_and_the_last_look_is_no_epoch():
    x, y = [[-1], [0]], [-1, 1]
    assert Perceptron().train(x, y)[2:] == (3, 5, True)
    assert Perceptron(epochs=3).train(x, y).converged
    assert not Perceptron(epochs=2).train(x, y).converged


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("noise", [0, 0.1])
def test_it_agrees_with_scikit_learn(bias, noise):
    x, y = noisy_sample(300, 7, noise)
    theirs = linear_model.Perceptron(max_iter=100, tol=None, shuffle=False, fit_intercept=bias)
    theirs.fit(x, y)
    expected = np.append(theirs.coef_, theirs.intercept_)
    assert Perceptron(bias=bias).train(x, y).hypothesis == pytest.approx(expected, rel=1e-12)


@given(small_integer_samples())
def test_the_pocket_holds_the_first_weights_with_the_fewest_errors(sample):
    x, y = sample
    path, _, converged = algorithm_1(x, y, 5)
    best = (
        path[-1] if converged else min(path, key=lambda w: ((x @ w[:-1] + w[-1] >= 0) != y).sum())
    )
    assert Perceptron(epochs=5, pocket=True).train(x, y).hypothesis.tolist() == best.tolist()


@pytest.mark.parametrize("order", ["shuffled", "random_mistake"])
def test_random_orders_converge_and_follow_their_seed(order):
    x, y = noisy_sample(60, 3, 0)
    first, again, other = (Perceptron(epochs=10**5, order=order).train(x, y, s) for s in (1, 1, 2))
    assert first.converged
    assert ((first.scores(x) > 0) == y).all()
    assert first.hypothesis.tolist() == again.hypothesis.tolist() != other.hypothesis.tolist()


@pytest.mark.parametrize("order", ["shuffled", "random_mistake"])
def test_random_orders_have_the_law_of_all_their_paths(order):
    """Two epochs on three examples that no line through 0 separates. False alarms: 1e-6."""
    x = np.array([[2, 1], [-1, 3], [-1, -5]])
    law = Counter()
    if order == "shuffled":
        for passes in itertools.product(itertools.permutations(range(3)), repeat=2):
            path, *_ = algorithm_1(x[np.ravel(passes)], np.ones(6), 1, bias=False)
            law[tuple(path[-1][:2])] += 1 / 36
    else:
        law[0, 0] = 1
        for _ in range(6):
            before, law = law, Counter()
            for w, chance in before.items():
                for row in (mistakes := x[x @ w <= 0]):
                    law[tuple(w + row)] += chance / len(mistakes)

    learner, n = Perceptron(epochs=2, bias=False, order=order), 3000
    seen = Counter(tuple(learner.train(x, np.ones(3), seed).hypothesis[:2]) for seed in range(n))
    assert len(law) > 2
    assert seen.keys() <= law.keys()
    assert stats.chisquare([seen[w] for w in law], [n * p for p in law.values()]).pvalue > 1e-6


def test_a_score_that_overflows_to_nan_is_a_mistake():
    assert Perceptron().train([[1e200, 1e200], [1e200, -1e200]], [1, 1]).updates == 2
