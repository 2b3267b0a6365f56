"""From a model's token scores to a probability for each CWI word or phrase."""

from collections.abc import Sequence

import numpy as np

from predictors.arrays import Flags, Floats
from predictors.corpora.cwi import GENRES
from predictors.corpora.cwi_records import Instance
from predictors.evaluation.cwi_features import Described
from predictors.lookup.logistic import Gaussian, fit_logistic, logit, sigmoid

FOLDS = 10
# Look-up models rule some tokens out by a prior, and how far out says nothing more.
_LOGIT_LIMIT = 6.0
_WEIGHT_PRIOR = (0.0, 0.5)


def pooled_logits(scores: Sequence[Floats], instances: Sequence[Instance]) -> Floats:
    """The highest and the mean logit of each instance's tokens. `scores` has an array a record."""
    logits = [logit(each).clip(-_LOGIT_LIMIT, _LOGIT_LIMIT) for each in scores]
    spans = [logits[record][start:end] for record, start, end, _ in instances]
    return np.array([(span.max(), span.mean()) for span in spans])


def design_matrix(instances: Described, evidence: Sequence[Floats]) -> Floats:
    """Words and phrases weigh the evidence apart, and share a shift for each genre."""
    phrase = instances.lengths[:, None] > 1
    columns = np.column_stack([np.ones(len(phrase)), *evidence, np.log(instances.lengths)])
    return np.hstack([columns * ~phrase, columns * phrase, np.eye(len(GENRES))[instances.genres]])


def combine(design: Floats, labels: Flags, unlabelled: Floats) -> Floats:
    """Fit a logistic regression, and return its probabilities for the rows of `unlabelled`."""
    prior = Gaussian.independent(*[_WEIGHT_PRIOR] * design.shape[1])
    weights = fit_logistic(design, labels.astype(float), np.zeros(len(labels)), prior).mean
    return sigmoid(unlabelled @ weights)


def combine_out_of_fold(design: Floats, labels: Flags, paragraphs: Sequence[str]) -> Floats:
    """Each row's probability, from a regression that saw no label of its paragraph."""
    folds = np.unique(paragraphs, return_inverse=True)[1] % FOLDS
    probabilities = np.empty(len(labels))
    for fold in np.unique(folds):
        held = folds == fold
        probabilities[held] = combine(design[~held], labels[~held], design[held])
    return probabilities
