import json

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from predictors.ml.logistic import Gaussian, fit_logistic, sigmoid
from predictors.ml.trees import Forest, fit_forest

pytestmark = pytest.mark.slow


def test_a_forest_sums_trees_of_any_shape():
    forest = Forest([0.5, [0, 1.0, -1.0, [1, 0.0, 10.0, 20.0]], [1, 5.0, 100.0, 200.0]])
    features = np.tile(np.array([[1, 9], [2, 0], [2, 1]], dtype=np.float32), (400, 1))
    assert forest.predict(features).tolist() == [199.5, 110.5, 120.5] * 400


def test_boosting_finds_an_interaction_and_leaves_the_offset_out():
    random = np.random.default_rng(0)
    features = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], dtype=np.float32)
    truth, rows = np.array([-1.0, 1.0, 0.5, -2.0]), random.integers(4, size=8000)
    offsets = 1.5 * features[rows, 0] - 1
    labels = (random.random(len(rows)) < sigmoid(truth[rows] + offsets)).astype(np.int8)
    stored = json.dumps(fit_forest(features, rows, labels, offsets).trees)
    assert Forest(json.loads(stored)).predict(features) == pytest.approx(truth, abs=0.2)


def test_logistic_regression_matches_scikit_learn():
    random = np.random.default_rng(0)
    design = random.normal(size=(300, 3))
    labels = (random.random(300) < sigmoid(design @ [2.0, -1.0, 0.0])).astype(int)
    fitted = fit_logistic(design, labels, np.zeros(300), Gaussian.independent(*[(0, 2)] * 3))
    reference = LogisticRegression(C=4, fit_intercept=False, tol=1e-9).fit(design, labels)
    assert fitted.mean == pytest.approx(reference.coef_[0], abs=1e-3)
