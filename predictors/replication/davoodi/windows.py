"""The contextual features: the neighbours' base features, and two n-gram language models."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.corpora.cwi2016 import Judged
from predictors.text.analysis import analyse_tokens
from predictors.text.document import Token

OUTSIDE = -1

_SMOOTHING = 0.1


class Corpus(NamedTuple):
    """All sentences' tokens end to end, and for each row its target and its sentence's bounds."""

    tokens: list[Token]
    targets: Integers
    starts: Integers
    ends: Integers

    @classmethod
    def of(cls, rows: Sequence[Judged]) -> "Corpus":
        tokens: list[Token] = []
        found = {}
        for words in dict.fromkeys(row.words for row in rows):
            found[words] = len(tokens)
            tokens += analyse_tokens(words).tokens
        starts = np.array([found[row.words] for row in rows])
        places, lengths = np.array([(row.place, len(row.words)) for row in rows]).T
        return cls(tokens, starts + places, starts, starts + lengths)

    def windows(self, size: int) -> Integers:
        """For each row, its target's token with `size` on each side, or `OUTSIDE` the sentence."""
        places = self.targets[:, None] + np.arange(-size, size + 1)
        inside = (self.starts[:, None] <= places) & (places < self.ends[:, None])
        return np.where(inside, places, OUTSIDE)

    def ngrams(self, size: int) -> Integers:
        """For each row, a number for every run of `size` words in its window."""
        _, words = np.unique([token.text.lower() for token in self.tokens], return_inverse=True)
        window = np.append(words + 1, 0)[self.windows(size)]
        runs = np.zeros((len(window), size + 2), np.int64)
        for step in range(size):
            longer = runs * (len(words) + 1) + window[:, step : step + size + 2]
            runs = np.unique(longer, return_inverse=True)[1].reshape(runs.shape)
        return runs


def window_features(base: Floats, windows: Integers) -> Floats:
    padded = np.vstack([base, np.full((1, base.shape[1]), -1, base.dtype)])
    return padded[windows].reshape(len(windows), -1)


def language_features(ngrams: Integers, complex_: Flags, folds: Integers, test: Flags) -> Floats:
    """The mean log probability of a row's n-grams around simple words, and around complex ones.

    Each row is scored by counts from the training rows of the other folds, test rows included, so
    no row meets its own label and all are on one scale.
    """
    features, size = np.empty((len(ngrams), 2), np.float32), int(ngrams.max()) + 1
    for fold in np.unique(folds):
        for label in (0, 1):
            seen = ngrams[~test & (folds != fold) & (complex_ == label)]
            counts = np.bincount(seen.ravel(), minlength=size) + _SMOOTHING
            chances = counts[ngrams[folds == fold]] / counts.sum()
            # Rounded, or else the small differences between folds would tell a tree the fold.
            features[folds == fold, label] = np.log(chances).mean(axis=1).round(1)
    return features
