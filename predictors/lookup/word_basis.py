"""The columns that the word head weighs: its inputs, and their likeness to some landmark words.

The likenesses stand in for a Gaussian kernel, by Nyström's method, so the head can bend.
"""

from typing import NamedTuple

import numpy as np

from predictors.arrays import Floats
from predictors.lookup.features import feature_names

LANDMARKS = 1200
# Prior standard deviations, in logits: of the intercept, of the effect of one standard deviation
# in frequency and in another feature, of a weight on vectors whose mean square length is 1, and of
# the kernel's part of a logit.
_INTERCEPT, _FREQUENCY, _FEATURE, _VECTOR, _KERNEL = 3.0, 1.0, 0.2, 1.5, 1.5
_STRAIGHT_SHARE = 0.7  # of _VECTOR, since the kernel reads the vectors too
_LEAST_SPREAD = 0.2  # so that a flag that is seldom raised gets no wide prior
_SHARPNESS = 1.3  # minus the log of the likeness of two typical landmarks
_LEAST_EIGENVALUE = 1e-3  # twin landmarks leave directions that hold only rounding errors


class Basis(NamedTuple):
    """Inputs are a row a word: its features, then its vector. `landmarks` are standardised."""

    centre: Floats
    scale: Floats
    landmarks: Floats
    width: Floats

    @classmethod
    def of(cls, inputs: Floats, importance: Floats) -> "Basis":
        centre, scale = inputs.mean(axis=0), _scale(inputs)
        count, chances = min(LANDMARKS, len(inputs)), importance / importance.sum()
        drawn = np.random.default_rng(0).choice(len(inputs), count, replace=False, p=chances)
        landmarks = (inputs[drawn] - centre) * scale
        typical = np.median(_square_distances(landmarks, landmarks)).clip(1e-3)
        return cls(centre, scale, landmarks, np.array([typical / _SHARPNESS], np.float32))

    def columns(self, inputs: Floats) -> Floats:
        points = (inputs - self.centre) * self.scale
        likeness = self._likeness(points)
        points[:, len(feature_names()) :] *= _STRAIGHT_SHARE
        return np.hstack([np.full((len(points), 1), _INTERCEPT, np.float32), points, likeness])

    def whitening(self) -> Floats:
        """Maps weights with a standard normal prior to weights on the columns."""
        from scipy.linalg import block_diag

        values, vectors = np.linalg.eigh(self._likeness(self.landmarks).astype(np.float64))
        kept = values > _LEAST_EIGENVALUE
        on_likeness = _KERNEL * vectors[:, kept] / np.sqrt(values[kept])
        whole: Floats = block_diag(np.eye(1 + len(self.centre)), on_likeness).astype(np.float32)
        return whole

    def _likeness(self, points: Floats) -> Floats:
        likeness: Floats = np.exp(-_square_distances(points, self.landmarks) / self.width)
        return likeness


def _scale(inputs: Floats) -> Floats:
    """For each input, the factor after which its weight has a standard normal prior."""
    names = feature_names()
    of_features, of_vectors = np.split(inputs.var(axis=0), [len(names)])
    priors = [_FREQUENCY if name == "zipf" else _FEATURE for name in names]
    on_features = priors / np.sqrt(of_features).clip(_LEAST_SPREAD)
    on_vectors = np.full(len(of_vectors), _VECTOR / np.sqrt(of_vectors.sum() or 1.0))
    return np.array([*on_features, *on_vectors], dtype=np.float32)


def _square_distances(these: Floats, those: Floats) -> Floats:
    lengths = np.square(these).sum(axis=1)[:, None] + np.square(those).sum(axis=1)
    distances: Floats = (lengths - 2 * these @ those.T).clip(0)
    return distances
