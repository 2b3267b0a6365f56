"""The paper's five classifiers, and our own system for the official split.

In that split, a training word is complex if any of twenty people said so, and a test word if its
one reader did. So ours learns the share of people who mark a word, and cuts where one reader's F is
highest.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.complexity import COMPLEXITY, Target
from predictors.complexity.features import word_columns
from predictors.lexicon.ratings import Ratings
from predictors.ml.metrics import THRESHOLDS, f_score
from predictors.ml.training import folds_by
from predictors.text import Document, Span, Token

# The paper gives no weights for its vote.
_VOTES = {"random_forest": 2, "extra_trees": 2, "naive_bayes": 1, "neighbours": 1}
CLASSIFIERS = (*_VOTES, "voting")
_FOLDS = 10


def decisions(
    names: Sequence[str], trees: int, train: Floats, labels: Flags, test: Floats
) -> dict[str, Flags]:
    chances = {
        name: _classifier(name, trees).fit(train, labels).predict_proba(test)[:, 1]
        for name in (_VOTES if "voting" in names else names)
    }
    if "voting" in names:
        chances["voting"] = sum(_VOTES[n] * chances[n] for n in _VOTES) / sum(_VOTES.values())
    return {name: chances[name] > 0.5 for name in names}


def _classifier(name: str, trees: int) -> Any:
    from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    # One word in twenty is complex, and unweighted trees would hardly ever say so.
    growth = {"min_samples_leaf": 10, "class_weight": "balanced", "n_jobs": -1, "random_state": 0}
    return {
        "random_forest": RandomForestClassifier(trees, **growth),
        "extra_trees": ExtraTreesClassifier(trees, **growth),
        "naive_bayes": GaussianNB(),
        "neighbours": make_pipeline(StandardScaler(), KNeighborsClassifier(3, algorithm="brute")),
    }[name]


def word_table(tokens: Sequence[Token], ratings: Sequence[Ratings]) -> Floats:
    """Build word features, with the shipped complexity score, which learned on other data."""
    keys: dict[tuple[str, str, str], int] = {}
    rows = [keys.setdefault((token.text, token.lemma, token.pos), len(keys)) for token in tokens]
    words = [Token(text, lemma, pos, 0, 0, 0, len(text)) for text, lemma, pos in keys]
    alone = [Target(Span(Document(word.text, (word,)), 0, 1)) for word in words]
    rated = [np.array([table.of(word.text, word.lemma) for word in words]) for table in ratings]
    columns = [word_columns(words), COMPLEXITY.load("light").scores(alone), *rated]
    table: Floats = np.column_stack(columns)[rows]
    return table


def decide(
    train: Floats, shares: Floats, words: Sequence[str], test: Floats
) -> tuple[Flags, float]:
    """Decide on `test`, and give the F to be expected from cross-validation on `train`."""
    folds: Integers = folds_by(words, _FOLDS, "different training words")
    out_of_fold, mean = np.empty(len(train)), np.zeros(len(test))
    for fold in range(_FOLDS):
        held = folds == fold
        found = _expected(train[~held], shares[~held], np.vstack([train[held], test]))
        out_of_fold[held], mean = found[: held.sum()], mean + found[held.sum() :] / _FOLDS
    scores = np.array([f_score(shares, out_of_fold >= cut, 1) for cut in THRESHOLDS])
    # For calibrated chances the best cut is half the best F, which is steadier than a search.
    return mean >= scores.max() / 2, float(scores.max())


def _expected(train: Floats, shares: Floats, wanted: Floats) -> Floats:
    """By logistic regression, in which each word counts as complex in proportion to its share."""
    from sklearn.linear_model import LogisticRegression

    logged = [np.sign(each) * np.log1p(np.abs(each)) for each in (train, wanted)]
    known = np.ma.masked_invalid(logged[0])
    centre, spread = known.mean(axis=0).filled(0), known.std(axis=0).filled(0) + 1e-6
    train, wanted = (np.nan_to_num((each - centre) / spread).clip(-5, 5) for each in logged)
    labels, weights = np.repeat([1, 0], len(train)), np.concatenate([shares, 1 - shares])
    model = LogisticRegression(C=0.1).fit(np.vstack([train, train]), labels, weights)
    return np.asarray(model.predict_proba(wanted)[:, 1])
