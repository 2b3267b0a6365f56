"""The two losses of the DLU paper's section 6.2.

Both are sums over examples, so a batch split between devices or passes gives the same gradient.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from predictors.lookup.neural import Tuning

# Takes some examples' logits and labels.
Loss = Callable[[Tensor, Tensor], Tensor]


def weighted_bce(logits: Tensor, labels: Tensor, pos_weight: float) -> Tensor:
    weight = logits.new_tensor(pos_weight)
    return binary_cross_entropy_with_logits(logits, labels, pos_weight=weight, reduction="sum")


def roc_star(
    scores: Tensor, clicked: Tensor, passes: Tensor, clicks: Tensor, gamma: float
) -> Tensor:
    """For each score, the mean penalty of its pairs with the earlier scores of the other class.

    A word passed over with score x and one clicked with score y cost max(x - y + gamma, 0)².
    """
    too_high = _mean_squared_excess(scores + gamma, clicks)
    too_low = _mean_squared_excess(gamma - scores, -passes)
    return torch.where(clicked, too_low, too_high)


def _mean_squared_excess(values: Tensor, others: Tensor) -> Tensor:
    """The mean of max(value - other, 0)² over the others, from running sums and not from pairs."""
    ordered = others.sort().values
    below = torch.searchsorted(ordered, values.detach())
    padded = torch.cat([ordered.new_zeros(1), ordered])
    sums, squares = padded.cumsum(0)[below], padded.square().cumsum(0)[below]
    return (below * values.square() - 2 * values * sums + squares) / len(others)


def loss_for_step(
    settings: Tuning, labels: Tensor, memory: Tensor, random: np.random.Generator
) -> Loss:
    """Over all examples, it adds up to the mean loss, or for ROC* to the gradient of that.

    `memory` has each example's latest score, and NaN for one that has not been scored yet.
    """
    if settings.loss == "bce":
        return lambda logits, truth: weighted_bce(logits, truth, settings.pos_weight) / len(labels)
    classes = labels < 0.5, labels >= 0.5
    passes, clicks = (_sample(memory[each], settings.sample_size, random) for each in classes)
    sizes = torch.stack([each.sum() for each in classes])

    def loss(logits: Tensor, truth: Tensor) -> Tensor:
        clicked = truth >= 0.5
        penalties = roc_star(logits.sigmoid(), clicked, passes, clicks, settings.gamma)
        return (penalties / sizes[clicked.long()]).sum()

    return loss


def _sample(scores: Tensor, size: int, random: np.random.Generator) -> Tensor:
    """Until a class has been scored, it stands at 0.5, where a new head puts every word."""
    known = scores[~scores.isnan()]
    if not len(known):
        return scores.new_tensor([0.5])
    return known[random.choice(len(known), min(size, len(known)), replace=False)]
