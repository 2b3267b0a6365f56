"""Simulations in which highlights fall on words that are no harder than the rest."""

import math
from dataclasses import replace

import numpy as np
import pytest

from predictors.lookup import train_model
from predictors.lookup.examples import PRIOR_OFFSET, estimate_offset
from tests.predictors.simulated import document_of, simulate, true_logits, vocabulary

pytestmark = pytest.mark.slow

BOOST = math.log(5)


def is_marked(word):
    return word.endswith("ing") or len(word) == 5


@pytest.fixture(scope="module")
def log():
    return simulate(learners=80, texts=60, length=80, marks=is_marked, boost=BOOST)


@pytest.fixture(scope="module")
def model(log):
    return train_model("words", log)


def favouritism(model):
    """How much harder than they are the model finds the marked words, compared with the rest."""
    words = vocabulary()
    errors = model.logits([document_of(words)])[0] - true_logits(words)
    marked = np.array([is_marked(word) for word in words])
    return errors[marked].mean() - errors[~marked].mean()


def test_the_offset_is_recovered(model):
    assert model.personal.highlight_offset == pytest.approx(BOOST, abs=0.25)


def test_the_model_does_not_learn_to_agree_with_its_highlights(model, log):
    naive = train_model("words", [replace(record, extra={}) for record in log])
    assert favouritism(naive) > 0.8
    assert abs(favouritism(model)) < 0.2


def test_hard_words_being_the_eligible_ones_is_not_taken_for_an_effect():
    log = simulate(learners=80, marks=lambda word: true_logits([word])[0] > -2, boost=0.0)
    assert abs(train_model("frequency", log).personal.highlight_offset) < 0.2


def test_without_withheld_tokens_the_prior_stands():
    clicks, shown = np.ones(50, dtype=np.int8), np.ones(50, dtype=bool)
    assert estimate_offset(clicks, shown, ~shown, np.zeros(50)) == PRIOR_OFFSET
