"""Our system for the official split, whose two parts are labelled differently.

A training word is complex if any of twenty people said so, and a test word if its one reader did.
So this learns the share of people who mark a word, and cuts where one reader's F is highest.
"""

from collections.abc import Sequence

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.complexity import COMPLEXITY
from predictors.complexity.features import word_columns
from predictors.complexity.interface import Target
from predictors.evaluation.metrics import THRESHOLDS, f_score
from predictors.learning.folds import folds_by
from predictors.lexicon.ratings import Ratings
from predictors.text.document import Document, Span, Token

_FOLDS = 10


def word_table(tokens: Sequence[Token], ratings: Sequence[Ratings]) -> Floats:
    """With the shipped complexity score, which learned from other data sets."""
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
    """The decisions on `test`, and the F to be expected from cross-validation on `train`."""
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
