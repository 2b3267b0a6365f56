"""Logistic regression with an offset and a Gaussian prior, for a handful of weights."""

from typing import NamedTuple

import numpy as np

from predictors.arrays import Flags, Floats, Integers

_MOST_STEPS = 50
_TOLERANCE = 1e-4


class Gaussian(NamedTuple):
    mean: Floats
    covariance: Floats

    @classmethod
    def independent(cls, *beliefs: tuple[float, float]) -> "Gaussian":
        """From a (mean, standard deviation) for each weight."""
        means, deviations = np.array(beliefs, dtype=float).T
        return cls(means, np.diag(deviations**2))


def sigmoid(logits: Floats) -> Floats:
    probabilities: Floats = 1 / (1 + np.exp(-np.clip(logits, -30, 30), dtype=np.float64))
    return probabilities


def logit(probabilities: Floats) -> Floats:
    inside = np.clip(probabilities, 1e-9, 1 - 1e-9)
    return np.log(inside / (1 - inside))


def with_intercept(*columns: Floats | Flags) -> Floats:
    return np.column_stack([np.ones(len(columns[0])), *columns])


def fit_logistic(
    design: Floats,
    clicks: Floats | Integers,
    offsets: Floats,
    prior: Gaussian,
    seen: Floats | float = 1.0,
) -> Gaussian:
    """The Laplace approximation to the weights' posterior. A row is `clicks` out of `seen`."""
    precision = np.linalg.inv(prior.covariance)

    def loss(weights: Floats) -> float:
        logits, shift = design @ weights + offsets, weights - prior.mean
        misfit = seen * np.logaddexp(0, logits) - clicks * logits
        return float(misfit.sum() + shift @ precision @ shift / 2)

    weights, lowest = prior.mean, loss(prior.mean)
    for _ in range(_MOST_STEPS):
        chance = sigmoid(design @ weights + offsets)
        gradient = design.T @ (seen * chance - clicks) + precision @ (weights - prior.mean)
        covariance = np.linalg.inv((design.T * (seen * chance * (1 - chance))) @ design + precision)
        step = covariance @ gradient
        if step @ gradient < _TOLERANCE:
            return Gaussian(weights - step, covariance)
        # A full Newton step overshoots when the data is far from the prior.
        while (trial := loss(weights - step)) > lowest:
            step = step / 2
        weights, lowest = weights - step, trial
    return Gaussian(weights, covariance)
