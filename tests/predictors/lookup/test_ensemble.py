import json
from dataclasses import replace

import numpy as np
import pytest

from predictors.errors import InputError
from predictors.learner.cohorts import Cohort
from predictors.lookup import load_model, score_records, train_model
from predictors.lookup.kinds.ensemble import (
    NAMES,
    EnsembleSettings,
    Ranges,
    Vote,
    fit_voters,
    learner_features,
    thin,
    upsample,
    word_features,
)
from predictors.ml.logistic import sigmoid
from predictors.text import Document, Token
from tests.predictors.ratings import SHARES, SMALL, ensemble_options
from tests.predictors.simulated import document_of, simulate

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def options(request):
    return ensemble_options(request)


@pytest.fixture(scope="module")
def first_readings_model(options):
    records = [replace(each, cefr_self=None) for each in simulate(readings=1, length=30)]
    return train_model("ensemble", records, **options)


def test_the_seven_features():
    tokens = (Token("Abated", "abate", "VERB", 0, 0, 0, 6), Token("zqx", "zqx", "X", 0, 0, 7, 10))
    listed, unlisted = word_features(Document("Abated zqx", tokens), SHARES)
    np.testing.assert_allclose(listed, [0.74, 0, 6, 2, 0.14], atol=0.02)
    np.testing.assert_allclose(unlisted, [1, 0.5, 3, np.nan, np.nan])
    learners = learner_features([Cohort("B1", None, 0.0), Cohort()])
    np.testing.assert_array_equal(learners, [[0, 2], [np.nan, np.nan]])
    positions = word_features(document_of(["the"] * 1500), {})[:, NAMES.index("position")]
    assert positions[[250, 1000, 1499]].tolist() == [0.25, 1, 1]


def test_a_missing_value_is_the_training_mean():
    ranges = Ranges.of(np.array([[1, np.nan], [np.nan, np.nan], [4, np.nan]]))
    assert ranges.fill(np.array([[np.nan, np.nan], [9, 5]])).tolist() == [[2.5, 0], [4, 0]]


def test_upsampling_balances_and_adds_noise_to_three_features_of_the_copies():
    random = np.random.default_rng(0)
    features, labels = random.normal(size=(2000, 7)), (np.arange(2000) == 5).astype(int)
    more, balanced = upsample(features, labels, 0.1, random)
    assert np.bincount(balanced).tolist() == [1999, 1999]
    np.testing.assert_array_equal(more[:2000], features)
    noisy = [name in {"frequency", "position", "lookup_rate"} for name in NAMES]
    shifts = np.sqrt(((more[2000:] - features[5]) ** 2).mean(axis=0))
    np.testing.assert_allclose(shifts, 0.1 * np.array(noisy), rtol=0.1)


@pytest.mark.parametrize("offset", [-1.0, 0.0, 1.5])
def test_thinning_takes_an_offset_off_the_odds(offset):
    random = np.random.default_rng(1)
    offsets = np.full(100_000, offset)
    labels = (random.random(len(offsets)) < sigmoid(offsets - 2)).astype(int)
    kept = thin(labels, offsets, random)
    assert labels[kept].mean() == pytest.approx(sigmoid(np.array(-2.0)), abs=0.005)
    assert kept.all() == (offset == 0)


def test_clicks_that_highlights_caused_are_not_learned(options):
    def is_long(word):
        return len(word) > 7

    records = simulate(learners=60, marks=is_long, boost=2.0)
    fresh = simulate(learners=4, seed=3)
    long = np.array([is_long(word) for record in fresh for word in record.tokens])

    def lift(train):
        scores = np.concatenate(score_records(train_model("ensemble", train, **options), fresh))
        return scores[long].mean() - scores[~long].mean()

    truth = lift(simulate(learners=60))
    assert lift([replace(record, extra={}) for record in records]) > truth + 0.1
    assert lift(records) == pytest.approx(truth, abs=0.04)


def test_the_stored_vote_is_scikit_learns():
    random = np.random.default_rng(2)
    # Rounded, so that new values fall exactly on the trees' thresholds.
    features = random.normal(3, np.arange(1, 8), (3000, 7)).round(1).astype(np.float32)
    labels = (random.random(3000) < sigmoid(features[:, 0] - features[:, 3] / 2 - 3)).astype(int)
    settings = EnsembleSettings(**SMALL, least_leaf=5)
    voters = fit_voters(features[:1000], labels[:1000], np.zeros(1000), settings)
    assert (voters.voting, len(voters.estimators_)) == ("soft", 6)
    stored = Vote(json.loads(json.dumps(Vote.of(voters).fields)))
    expected = voters.predict_proba(features.astype(float))[:, 1]
    np.testing.assert_allclose(stored.probabilities(features), expected, atol=1e-5)


def test_what_training_never_saw_of_a_learner_changes_nothing(first_readings_model):
    documents = [document_of(["the", "drought"])] * 2
    unknown, known = first_readings_model.logits(documents, [Cohort(), Cohort("C2", None, 0.3)])
    np.testing.assert_array_equal(unknown, known)


def test_the_folder_keeps_the_ratings(first_readings_model, tmp_path):
    first_readings_model.save(tmp_path)
    assert load_model(tmp_path).scorer.known_shares == SHARES


@pytest.mark.parametrize("tree", [[99, 0.5, 0.1, 0.2], [0, 0.5], float("nan"), "os.system"])
def test_a_foreign_tree_gets_a_message(tree, first_readings_model, tmp_path):
    scorer = first_readings_model.scorer
    vote = Vote(scorer.vote.fields)
    vote.fields = vote.fields | {"averaged": [[tree]]}
    replace(first_readings_model, scorer=replace(scorer, vote=vote)).save(tmp_path)
    with pytest.raises(InputError, match=r"is corrupt.*train the model again"):
        load_model(tmp_path)


def test_the_least_data_trains_and_the_same_seed_repeats(options):
    [record] = simulate(learners=1, readings=1, length=19)
    records = [replace(record, labels=(0, 1) * 10)]
    first, second = (train_model("ensemble", records, **options) for _ in range(2))
    assert first.scorer.vote.fields == second.scorer.vote.fields


def test_without_the_ratings_it_says_where_to_get_them(tmp_path):
    for norms in (None, tmp_path, tmp_path / "absent"):
        with pytest.raises(InputError, match=r"Brysbaert.*https://doi.org.*--norms DIR"):
            train_model("ensemble", [], norms=norms)
