"""Logistic regression with an offset and a Gaussian prior, for a few weights or for hundreds."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from predictors.arrays import Flags, Floats, Integers

_MOST_STEPS = 50
_TOLERANCE = 1e-4
_MOST_RIDGE_STEPS = 100
_RIDGE_TOLERANCE = 1e-6


class Gaussian(NamedTuple):
    mean: Floats
    covariance: Floats

    @classmethod
    def independent(cls, *beliefs: tuple[float, float]) -> "Gaussian":
        """Make one from a (mean, standard deviation) for each weight."""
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
    """Fit the weights' posterior by Laplace's method. A row is `clicks` out of `seen`."""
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


@dataclass(frozen=True)
class Ridge:
    """Example i has the logit `offsets[i] + design[rows[i]] @ weights @ shares[i]`.

    `weights` has a column for each of `shares`, and a standard normal prior.
    `rough` is a guess at each example's logit. It changes the speed of a fit, not the result.
    """

    design: Floats
    rows: Integers
    shares: Floats
    labels: Integers
    offsets: Floats
    rough: Floats

    def fit(self, chosen: Flags) -> Floats:
        from scipy.optimize import minimize

        rows, shares = self.rows[chosen], self.shares[chosen]
        labels, offsets = self.labels[chosen], self.offsets[chosen]

        def loss(point: Floats) -> tuple[float, Floats]:
            weights = self._weights(point)
            by_row = self.design @ weights.astype(self.design.dtype)
            logits = offsets + np.einsum("ij,ij->i", by_row[rows], shares)
            misfit = np.logaddexp(0, logits).sum() - labels @ logits
            errors = self._by_row(rows, shares * (sigmoid(logits) - labels)[:, None])
            gradient = self.design.T @ errors + weights
            rescaled = np.einsum("kji,jk->ki", self._rescaling, gradient)
            return misfit + np.square(weights).sum() / 2, rescaled.ravel()

        start = np.zeros(self.design.shape[1] * shares.shape[1])
        options = {"maxiter": _MOST_RIDGE_STEPS, "ftol": _RIDGE_TOLERANCE}
        return self._weights(minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x)

    @cached_property
    def _rescaling(self) -> Floats:
        """For each column of weights, a basis in which the loss is about equally curved."""
        chance = sigmoid(self.rough)
        curvatures = self._by_row(self.rows, self.shares**2 * (chance * (1 - chance))[:, None])
        prior = np.eye(self.design.shape[1])
        scaled = (self.design * np.sqrt(each)[:, None] for each in curvatures.T)
        factors = [np.linalg.cholesky(each.T @ each + prior).T for each in scaled]
        return np.linalg.inv(factors)

    def _weights(self, point: Floats) -> Floats:
        columns = point.reshape(len(self._rescaling), -1)
        weights: Floats = np.einsum("kij,kj->ik", self._rescaling, columns)
        return weights

    def _by_row(self, rows: Integers, values: Floats) -> Floats:
        sums = [np.bincount(rows, column, len(self.design)) for column in values.T]
        return np.column_stack(sums).astype(self.design.dtype)
