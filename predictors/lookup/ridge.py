"""Logistic regression for hundreds of weights, where many examples share a row of the design."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.lookup.logistic import sigmoid

_MOST_STEPS = 100
_TOLERANCE = 1e-6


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
        options = {"maxiter": _MOST_STEPS, "ftol": _TOLERANCE}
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
