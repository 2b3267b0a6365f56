import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from predictors.evaluation.promotion import MIN_LEARNERS, judge
from predictors.learner.personal import PersonalStep
from predictors.lookup import LookupModel, load_model
from tests.predictors.simulated import relabelled, simulate, true_logits

pytestmark = pytest.mark.slow


def model(distort=lambda word: 0.0):
    """The simulation's own truth about each word, plus an error."""

    def logits(documents):
        words = [token.text for document in documents for token in document.tokens]
        return true_logits(words) + np.array([distort(word) for word in words])

    return LookupModel("words", SimpleNamespace(logits=logits), PersonalStep(0.7), 0.1)


def is_marked(word):
    return len(word) % 3 == 0


@pytest.fixture(scope="module")
def held_back():
    return simulate(learners=30)


def test_a_clearly_better_model_wins_and_says_by_how_much(held_back):
    verdict = judge(model(), model(lambda word: len(word) % 3 - 1), held_back, [])
    low, high = verdict.metrics["auc_gain_interval"]
    assert verdict.wins
    assert 0 < low < verdict.metrics["auc_gain"] < high
    assert f"AUC {100 * verdict.metrics['candidate']['auc']:.1f} against" in verdict.reason
    assert json.loads(json.dumps(verdict.metrics, allow_nan=False)) == verdict.metrics


def test_the_verdict_is_repeatable(held_back):
    rival = load_model("frequency")
    assert judge(model(), rival, held_back, []) == judge(model(), rival, held_back, [])


@pytest.mark.parametrize("distort", [lambda word: 0.0, is_marked], ids=["equal", "worse"])
def test_an_equal_or_worse_model_loses(held_back, distort):
    verdict = judge(model(distort), model(), held_back, [])
    assert not verdict.wins
    assert "not clearly better" in verdict.reason


def test_a_gain_that_comes_from_one_learner_is_not_clear(held_back):
    one = [replace(each, user_id="busy") for each in held_back]
    fans = [
        replace(each, labels=tuple(int(is_marked(word)) for word in each.tokens)) for each in one
    ]
    verdict = judge(model(is_marked), model(), [*held_back[: 4 * MIN_LEARNERS], *fans], [])
    assert verdict.metrics["auc_gain"] > 0.05
    assert "not clearly better" in verdict.reason


def test_better_ranking_does_not_excuse_worse_calibration(held_back):
    verdict = judge(model(lambda word: 2.0), model(lambda word: len(word) % 3 - 1), held_back, [])
    assert not verdict.wins
    assert "worse calibrated" in verdict.reason


def test_highlights_do_not_favour_the_model_that_made_them():
    log = simulate(learners=60, marks=is_marked, boost=1.6)
    truthful, incumbent = model(), model(lambda word: 1.2 * is_marked(word))
    naive = judge(incumbent, truthful, [replace(each, extra={}) for each in log], [])
    fair = judge(incumbent, truthful, log, [])
    assert (naive.wins, fair.wins) == (True, False)
    assert fair.metrics["auc_gain_interval"][1] < 0


def test_too_little_evidence_never_promotes(held_back):
    cases = [
        [],
        held_back[: 4 * (MIN_LEARNERS - 1)],
        [held_back[0], *(relabelled(each, 0) for each in held_back[1:])],
        [relabelled(each, 1) for each in held_back],
    ]
    for records in cases:
        verdict = judge(model(), load_model("frequency"), records, [])
        assert not verdict.wins
        assert verdict.reason.startswith("Too little to judge on")
