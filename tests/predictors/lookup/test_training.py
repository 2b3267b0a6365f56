import sys
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from predictors.corpora.dlu import CEFR_LEVELS, IGNORED
from predictors.errors import InputError
from predictors.evaluation.report import summarise
from predictors.lookup import EncoderUnavailable, train_model
from predictors.lookup.examples import gather_examples
from tests.predictors.simulated import document_of, relabelled, simulate

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "shape",
    [
        {"learners": 4, "readings": 1, "texts": 1, "length": 100},
        {"learners": 1, "readings": 6},
        {"learners": 60, "readings": 2, "texts": 2, "length": 5},
    ],
    ids=["one article", "one learner", "ten words"],
)
def test_small_data_gives_a_usable_model(shape):
    model = train_model("words", simulate(**shape))
    assert summarise(model, simulate(seed=1))["bands"]["All"]["auc"] > 0.7


def test_readings_without_labels_level_or_language_do_no_harm():
    records = [replace(each, l1=None, cefr_self=None) for each in simulate(learners=6)]
    unseen = replace(relabelled(records[0], IGNORED), user_id="idle")
    model = train_model("words", [unseen, *records, replace(unseen, order=9)])
    assert model.metadata["metrics"]["out_of_fold"]["auc"] > 0.7


@pytest.mark.parametrize("label", [0, 1, IGNORED])
def test_one_class_is_refused(label):
    with pytest.raises(InputError, match="Too little to train on"):
        train_model("words", [relabelled(record, label) for record in simulate(learners=2)])


def test_no_records_and_an_unknown_kind_are_refused():
    with pytest.raises(InputError, match="Too little to train on"):
        train_model("words", [])
    with pytest.raises(InputError, match="Choose words, contextual, frequency"):
        train_model("forest", simulate(learners=2))


def test_training_is_repeatable_and_takes_nothing_from_dev():
    train = simulate(learners=8)
    plain, measured = train_model("words", train), train_model("words", train, simulate(seed=1))
    assert plain.scorer.forest.trees == measured.scorer.forest.trees
    assert (plain.personal, plain.threshold) == (measured.personal, measured.threshold)
    assert measured.metadata["metrics"]["dev"]["All"]["auc"] > 0.7


def test_out_of_fold_figures_show_no_skill_on_random_labels():
    random = np.random.default_rng(0)
    records = [
        replace(record, labels=tuple((random.random(len(record.tokens)) < 0.3).astype(int)))
        for record in simulate(learners=10)
    ]
    assert train_model("words", records).metadata["metrics"]["out_of_fold"]["auc"] < 0.55


def test_levels_stay_in_order_when_the_data_says_otherwise():
    reverse = {"A2": "C1", "B1": "B2", "B2": "B1", "C1": "A2"}
    records = [replace(each, cefr_self=reverse[each.cefr_self]) for each in simulate(learners=60)]
    levels = train_model("words", records).personal.population.levels
    assert all(levels[lower] > levels[higher] for lower, higher in pairwise(CEFR_LEVELS))


def test_repeats_of_a_looked_up_word_are_not_examples():
    words = ("drought", "rain", "drought", "rain")
    [record] = simulate(learners=1, readings=1)
    record = replace(record, tokens=words, labels=(1, 0, 0, 0), document=document_of(words))
    assert gather_examples([record] * 10).tokens.tolist() == [0, 1, 3] * 10


def test_the_folder_holds_no_word_of_the_texts_and_no_learner(tmp_path):
    records = simulate(learners=8)
    records[0] = replace(records[0], l1="zu")
    train_model("words", records).save(tmp_path)
    saved = "".join(path.read_text() for path in tmp_path.iterdir())
    looked_up = {t for each in records for t, y in zip(each.tokens, each.labels, strict=True) if y}
    private = {word for word in looked_up if len(word) > 10} | {records[0].user_id, '"zu"'}
    assert len(private) > 10
    assert not [word for word in private if word in saved]


def test_a_missing_encoder_is_reported_before_the_data_is_touched(tmp_path):
    with pytest.raises(EncoderUnavailable, match="Cannot load the encoder"):
        train_model("contextual", [], encoder=str(tmp_path))


def test_a_missing_neural_extra_names_the_remedy(monkeypatch):
    monkeypatch.delitem(sys.modules, "predictors.ml.encoder", raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(EncoderUnavailable, match=r"pip install .*\[neural\]"):
        train_model("contextual", [])
