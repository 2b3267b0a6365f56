"""What every kind of model must do. `contextual` runs on the real MiniLM."""

import json
from dataclasses import replace

import numpy as np
import pytest

from predictors.corpora.dlu import IGNORED
from predictors.evaluation.report import summarise
from predictors.learner.cohorts import Cohorts
from predictors.learner.personal import PersonalStep, lemma_keys
from predictors.lookup import KINDS, load_model, score_records, train_model
from predictors.lookup.examples import cohorts_of, learner_of, observe
from predictors.text import analyse, analyse_tokens
from tests.predictors.chat_server import prompted_options
from tests.predictors.ratings import ensemble_options
from tests.predictors.simulated import relabelled, simulate, vocabulary

pytestmark = pytest.mark.slow

# For a kind that needs some: a function from pytest's `request` to the options of `train_model`.
OPTIONS = {"ensemble": ensemble_options, "prompted": prompted_options}
OPTIONS["transformer"] = lambda _: {"settings": {"learning_rate": 3e-4, "epochs": 2, "batch": 4}}


@pytest.fixture(scope="module", params=[*KINDS, "default"])
def model(request):
    if request.param == "default":
        return load_model("default")
    options = OPTIONS.get(request.param, lambda request: {})(request)
    return train_model(request.param, simulate(texts=12, length=40), **options)


@pytest.fixture(scope="module")
def readings():
    """One learner's, in order."""
    return simulate(learners=1, readings=3, length=30, seed=1)


def assert_same(first, second):
    for one, other in zip(first, second, strict=True):
        np.testing.assert_allclose(one, other, atol=1e-4)


def test_it_ranks_new_words_for_new_learners(model):
    summary = summarise(model, simulate(learners=12, texts=8, length=40, seed=2))
    assert summary["bands"]["All"]["auc"] > 0.72
    only_says_yes_or_no = model.kind == "prompted"
    assert summary["bands"]["All"]["f2" if only_says_yes_or_no else "adaptive_f2"] > 0.4


def test_every_token_of_any_document_gets_a_finite_logit(model):
    documents = [
        analyse(""),
        analyse("Zoë’s café—北京, 3.5% 🙂 https://example.org/a [SEP]\n\n" + "x" * 500),
        analyse_tokens(["", " ", "\u200b", "two words", "-LRB-"]),
        analyse(" ".join(vocabulary()[-700:])),
    ]
    for document, logits in zip(documents, model.logits(documents), strict=True):
        assert logits.dtype == np.float32
        assert logits.shape == (len(document.tokens),)
        assert np.isfinite(logits).all()
    assert model.logits([]) == score_records(model, []) == []


def test_a_document_scores_the_same_alone_as_in_a_batch(model):
    documents = [analyse("Officials curbed exports."), analyse("The drought abated. " * 9)]
    assert_same(model.logits(documents), [model.logits([each])[0] for each in documents])


def test_a_saved_model_loads_as_it_was_and_saves_again(model, readings, tmp_path):
    replace(model, metadata=model.metadata | {"data_cutoff": "2026-01-02"}).save(tmp_path / "a")
    load_model(tmp_path / "a").save(tmp_path / "b")
    loaded = load_model(str(tmp_path / "b"))
    assert (loaded.kind, loaded.threshold) == (model.kind, model.threshold)
    assert loaded.metadata == model.metadata | {"data_cutoff": "2026-01-02"}
    assert_same(score_records(loaded, readings), score_records(model, readings))
    files = list((tmp_path / "b").iterdir())
    assert {path.suffix for path in files} <= {".json", ".safetensors"}
    assert len({path.stat().st_mode for path in files}) == 1


def test_scores_ignore_a_readings_own_labels_and_later_ones(model, readings):
    expected = score_records(model, readings)[:2]
    for label in (0, 1, IGNORED):
        changed = [readings[0], *(relabelled(each, label) for each in readings[1:])]
        assert_same(score_records(model, changed)[:2], expected)


def test_scores_ignore_other_learners_and_readings_of_equal_order(model, readings):
    stranger = replace(relabelled(readings[0], 1), user_id="stranger")
    twin = replace(relabelled(readings[0], 1), order=readings[1].order)
    alone = score_records(model, [readings[1]])
    assert_same(score_records(model, [readings[1]], [stranger, twin]), alone)


def test_a_reading_counts_once_wherever_it_comes_from(model, readings):
    expected = score_records(model, readings)
    assert_same(score_records(model, readings[::-1]), expected[::-1])
    assert_same(score_records(model, readings[2:], history=readings[:2]), expected[2:])
    assert_same(score_records(model, readings, history=readings * 2), expected)


def test_earlier_clicks_raise_scores_unless_the_model_is_impersonal(model, readings):
    [keen], [aloof] = (
        score_records(model, [readings[1]], [relabelled(readings[0], label)]) for label in (1, 0)
    )
    reads_history = KINDS[model.kind].personal or bool(model.cohorts.rates)
    assert (keen.mean() > aloof.mean()) == reads_history


def test_serving_from_stored_parts_matches_evaluation(model, readings):
    step = PersonalStep.from_json(json.loads(json.dumps(model.personal.to_json())))
    cohorts = Cohorts.from_json(json.loads(json.dumps(model.cohorts.to_json())))
    cohort = cohorts_of(readings, cohorts)[-1]
    *history, current = (
        observe(each, model.logits([each.document], [cohort])[0], lemma_keys(each.document))
        for each in readings
    )
    served = step.probabilities(current.logits, current.lemmas, learner_of(readings[-1]), history)
    assert_same([served], score_records(model, readings)[-1:])
    assert ((served >= 0) & (served <= 1)).all()
