"""Gaussian process regression on blocks of columns, such as features and an encoder's states."""

from collections.abc import Iterable

import numpy as np

from predictors.arrays import Floats, Integers

_MOST_DEVIATIONS = 5


def standardised(block: Floats) -> Floats:
    """Rows with a mean square length of 1. A missing value becomes its column's mean."""
    known = np.ma.masked_invalid(np.asarray(block, np.float32))
    centred = (known - known.mean(axis=0)).filled(0)
    scaled = (centred / (centred.std(axis=0) + 1e-6)).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
    return np.asarray(scaled / np.sqrt(block.shape[1]), np.float32)


def likeness(blocks: Iterable[tuple[float, Floats]]) -> Floats:
    """Between all rows: a Gaussian kernel on a weighted sum of each block's square distance."""
    points = np.hstack([weight**0.5 * standardised(block) for weight, block in blocks])
    lengths = np.square(points).sum(axis=1)
    kernel: Floats = points @ points.T
    kernel *= 2
    kernel -= lengths
    kernel -= lengths[:, None]
    kernel /= 4
    return np.exp(kernel, out=kernel)


def posterior_mean(
    kernel: Floats, train: Integers, targets: Floats, wanted: Integers, noise: float
) -> Floats:
    """At the rows `wanted`, given the `targets` of the rows `train`."""
    from scipy.linalg import cho_factor, cho_solve

    among = kernel[np.ix_(train, train)]
    among[np.diag_indices(len(train))] += noise
    weights = cho_solve(cho_factor(among, overwrite_a=True), targets - targets.mean())
    means: Floats = kernel[np.ix_(wanted, train)] @ weights + targets.mean()
    return means
