from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.metrics import fbeta_score, roc_auc_score

from predictors.corpora.dlu import IGNORED, Record
from predictors.lookup.model import measure_by_band
from predictors.ml.metrics import Ranking, best_threshold, measure

pytestmark = pytest.mark.slow

ROW = st.tuples(st.booleans(), st.sampled_from([0.0, 0.1, 0.3, 0.5, 0.9]), st.integers(1, 3))


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(ROW, min_size=2, max_size=30))
def test_metrics_match_scikit_learn(rows):
    clicked, scores, weights = map(np.array, zip(*rows, strict=True))
    assume(clicked.any() and not clicked.all())
    metrics = measure(clicked, scores, threshold=0.3)
    assert metrics["auc"] == pytest.approx(roc_auc_score(clicked, scores))
    for name, cut, beta in [("f1", 0.5, 1), ("f2", 0.5, 2), ("adaptive_f2", 0.3, 2)]:
        assert metrics[name] == pytest.approx(fbeta_score(clicked, scores >= cut, beta=beta))
    weighted = roc_auc_score(clicked, scores, sample_weight=weights)
    assert Ranking(clicked, scores).auc(weights.astype(float)) == pytest.approx(weighted)


def test_calibration_errors_in_different_bins_do_not_cancel():
    ranking = Ranking(np.array([True, False, True, False]), np.array([0.25, 0.25, 0.75, 0.75]))
    assert ranking.calibration_error() == pytest.approx(0.25)


def test_the_threshold_favours_recall_and_sits_in_the_middle_of_a_gap():
    clicked = np.array([True, False, False, True] + [False] * 20)
    scores = np.array([0.9, 0.6, 0.5, 0.305] + [0.095] * 20)
    assert best_threshold(clicked, scores) == 0.2


def test_bands_prefer_the_estimated_level_and_refuse_one_class():
    record = Record("u", "d", 0, None, "A2", "C1", ("a", "a", "b"), (1, 0, IGNORED))
    records = [record, replace(record, cefr_estimated=None, labels=(0, 0, 0))]
    bands = measure_by_band(records, [np.array([0.8, 0.1, 0.9])] * 2, threshold=0.5)
    tokens = {name: metrics["tokens"] for name, metrics in bands.items()}
    assert tokens == {"A": 3, "B": 0, "C": 2, "unk": 0, "All": 5}
    assert [metrics["auc"] for metrics in bands.values()] == [None, None, 1.0, None, 0.625]
