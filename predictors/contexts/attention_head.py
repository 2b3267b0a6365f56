"""The layers of the `attention` model above its encoder. Importing this imports torch."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from predictors.contexts.attention import AttentionSettings

_HIDDEN = 256
_DROPOUT = 0.1
_MOST_DEVIATIONS = 4
# Of the ridge regression, on inputs whose states have a mean square length of 1.
_PENALTY = 1.0
_LEXICAL_WEIGHT = 0.3


class Batch(NamedTuple):
    """`in_context` is false for padding, special pieces and the mask."""

    states: Tensor
    target: Tensor
    in_context: Tensor
    lexical: Tensor


class Head(nn.Module):
    """Multiplicative attention and a regression block, averaged with a ridge regression."""

    centre: Tensor
    spread: Tensor
    ridge: Tensor
    mean_score: Tensor

    def __init__(self, width: int, features: int, settings: AttentionSettings) -> None:
        super().__init__()
        self.settings, self.width = settings, width
        self.query = nn.Linear(width, width)
        for weights in self.query.parameters():  # Attention starts out even.
            nn.init.zeros_(weights)
        self.regression = nn.Sequential(
            nn.Dropout(_DROPOUT),
            nn.Linear(width + features, _HIDDEN),
            nn.ReLU(),
            nn.Dropout(_DROPOUT),
            nn.Linear(_HIDDEN, 1),
        )
        self.register_buffer("centre", torch.zeros(width + features))
        self.register_buffer("spread", torch.ones(width + features))
        self.register_buffer("ridge", torch.zeros(width + features))
        self.register_buffer("mean_score", torch.zeros(()))

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The regression block's scores, and the attention on each piece."""
        likeness = torch.zeros_like(batch.states[..., 0])
        if self.settings.attention:
            query = self.query(batch.target) / self.width**0.5
            likeness = torch.einsum("bpd,bd->bp", batch.states, query)
        weights = likeness.masked_fill(~batch.in_context, -1e4).softmax(dim=1) * batch.in_context
        context = torch.einsum("bp,bpd->bd", weights, batch.states)
        inputs = self._standard(torch.cat([context, batch.lexical], dim=1))
        return self.regression(inputs / 4)[:, 0] / 4 + self.mean_score, weights

    def blended(self, batch: Batch) -> tuple[Tensor, Tensor]:
        scores, weights = self(batch)
        linear = self._standard(plain_inputs(batch)) @ self.ridge + self.mean_score
        return torch.lerp(scores, linear, self.settings.ridge_share), weights

    def fit_scales(self, inputs: Tensor, scores: Tensor) -> None:
        """From the `plain_inputs` of the training data."""
        self.centre, self.mean_score = inputs.mean(dim=0), scores.mean()
        self.spread = inputs.std(dim=0, correction=0).clamp(min=0.05)

    def fit_ridge(self, inputs: Tensor, scores: Tensor) -> None:
        priors = torch.full_like(self.ridge, 1 / self.width)
        priors[self.width :] = _LEXICAL_WEIGHT / max(len(priors) - self.width, 1)
        design = self._standard(inputs)
        curvature = design.T @ design + torch.diag(_PENALTY / priors)
        self.ridge = torch.linalg.solve(curvature, design.T @ (scores - self.mean_score))

    def _standard(self, inputs: Tensor) -> Tensor:
        return ((inputs - self.centre) / self.spread).clamp(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)


def plain_inputs(batch: Batch) -> Tensor:
    """The context's mean state, and the lexical features."""
    weights = batch.in_context / batch.in_context.sum(dim=1, keepdim=True).clamp(min=1)
    return torch.cat([torch.einsum("bp,bpd->bd", weights, batch.states), batch.lexical], dim=1)
