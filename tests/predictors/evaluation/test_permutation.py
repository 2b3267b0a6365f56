from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.stats import permutation_test, rankdata

from predictors.evaluation.significance import auc_shares, auc_test, f1_test
from predictors.ml.metrics import Ranking

pytestmark = pytest.mark.slow

SCORE = st.sampled_from([0.0, 0.2, 0.5, 0.7, 1.0])


def auc(clicked, scores):
    hits, misses = clicked.sum(), (~clicked).sum()
    return (rankdata(scores, axis=-1) @ clicked - hits * (hits + 1) / 2) / (hits * misses)


def f1(clicked, scores):
    flagged = scores >= 0.5
    return 2 * (flagged & clicked).sum(axis=-1) / (flagged.sum(axis=-1) + clicked.sum())


def two_models(tokens, seed):
    random = np.random.default_rng(seed)
    clicked = np.arange(tokens) % 3 == 0
    noisy = (lift * clicked + random.random(tokens) * 0.7 for lift in (0.3, 0.2))
    return clicked, *(scores.round(1) for scores in noisy)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.tuples(st.booleans(), SCORE, SCORE), min_size=2, max_size=6))
def test_the_shares_give_the_auc_difference_of_every_possible_swap(rows):
    clicked, first, second = map(np.array, zip(*rows, strict=True))
    assume(clicked.any() and not clicked.all())
    shares = auc_shares(clicked, first, second)
    for swapped in product((False, True), repeat=len(rows)):
        ours, theirs = np.where(swapped, second, first), np.where(swapped, first, second)
        expected = Ranking(clicked, ours).auc() - Ranking(clicked, theirs).auc()
        assert np.where(swapped, -shares, shares).sum() == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(("test", "metric"), [(auc_test, auc), (f1_test, f1)])
@pytest.mark.parametrize("seed", range(4))
def test_p_values_match_an_exact_enumeration(test, metric, seed):
    clicked, first, second = two_models(12, seed)
    swaps = np.array(list(product((False, True), repeat=12)))
    ours, theirs = np.where(swaps, second, first), np.where(swaps, first, second)
    null = metric(clicked, ours) - metric(clicked, theirs)
    outcome = test(clicked, first, second, resamples=200_000)
    assert outcome.difference == pytest.approx(null[0])
    assert outcome.p_value == pytest.approx(np.mean(abs(null) >= abs(null[0]) - 1e-12), abs=0.006)


@pytest.mark.parametrize(("test", "metric"), [(auc_test, auc), (f1_test, f1)])
def test_p_values_match_scipy_as_the_paper_calls_it(test, metric):
    clicked, first, second = two_models(120, seed=1)
    expected = permutation_test(
        (first, second),
        lambda ours, theirs, axis: metric(clicked, ours) - metric(clicked, theirs),
        permutation_type="samples",
        vectorized=True,
        random_state=1848,
    )
    outcome = test(clicked, first, second)
    assert 0.01 < expected.pvalue < 0.9
    assert outcome.difference == pytest.approx(expected.statistic)
    assert outcome.p_value == pytest.approx(expected.pvalue, abs=0.025)


@pytest.mark.parametrize("test", [auc_test, f1_test])
def test_the_extremes_are_one_and_the_papers_smallest_p(test):
    clicked, first, second = two_models(3000, seed=0)
    assert test(clicked, first, first) == (0, 1)
    assert test(clicked, first, second).p_value == test(clicked, second, first).p_value == 0.0002


@pytest.mark.parametrize("test", [auc_test, f1_test])
def test_it_is_repeatable(test):
    assert test(*two_models(60, seed=2)) == test(*two_models(60, seed=2))
