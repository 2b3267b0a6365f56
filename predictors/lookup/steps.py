"""One step of fine-tuning: a batch's gradient, summed over its parts and over the devices."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from accelerate.utils import reduce

from predictors.arrays import Floats, Integers
from predictors.encoders.devices import has_bf16, processes
from predictors.errors import InputError
from predictors.lookup.capacity import Capacity
from predictors.lookup.encoder import Encoder
from predictors.lookup.losses import Loss, loss_for_step
from predictors.lookup.neural import Tuning
from predictors.lookup.windows import Window


class Targets(NamedTuple):
    """For each example: its token in the documents laid end to end, its label, a fixed offset."""

    tokens: Integers
    labels: Integers | Floats
    offsets: Floats


class Steps:
    """A step's randomness comes from its number, so a resumed run needs no random state."""

    def __init__(self, encoder: Encoder, targets: Targets, settings: Tuning) -> None:
        self._encoder, self._settings = encoder, settings
        order = np.argsort(targets.tokens, kind="stable")
        self._tokens = targets.tokens[order]
        self._labels = torch.from_numpy(targets.labels[order]).double()
        self._offsets = torch.from_numpy(targets.offsets[order]).double()
        self._capacity = Capacity.of(encoder.network.device)
        self.memory = torch.full_like(self._labels, torch.nan)
        self.in_bf16 = has_bf16(encoder.network.device)
        self.trained = {
            name: each for name, each in encoder.network.named_parameters() if each.requires_grad
        }
        self.optimiser = _optimiser(encoder.network, settings)

    def take(self, number: int, batch: Sequence[Window], scale: float, pace: float) -> None:
        """`scale` multiplies the loss, and `pace` the learning rates."""
        group = processes()
        random = np.random.default_rng([self._settings.seed, number])
        loss = loss_for_step(self._settings, self._labels, self.memory, random)
        torch.manual_seed(int(random.integers(2**62)) + group.process_index)
        share = batch[group.process_index :: group.num_processes]
        scores = self._capacity.run(partial(self._backward, loss, scale), share)
        if group.num_processes > 1:
            # Summed afterwards: DistributedDataParallel does it during the backward pass, and
            # would hang when one device ran out of memory and started that pass again.
            for weights in self.trained.values():
                weights.grad = reduce(weights.grad, "sum")
        if self._settings.loss == "roc_star":
            scores = reduce(scores.to(group.device), "sum").cpu()
            examples, _ = self._examples(batch)
            self.memory[examples] = scores[examples].double()

        if not torch.nn.utils.clip_grad_norm_(self.trained.values(), 1.0).isfinite():
            raise InputError(f"Fine-tuning diverged at step {number + 1}. Lower learning_rate.")
        for each in self.optimiser.param_groups:
            each["lr"] = pace * each["peak"]
        self.optimiser.step()

    def _backward(self, loss: Loss, scale: float, parts: list[list[Window]]) -> torch.Tensor:
        """Set the gradients. Returns a score for each example: 0 unless it is in these parts."""
        self.optimiser.zero_grad()
        scores = torch.zeros(len(self.memory))
        for part in parts:
            examples, positions = self._examples(part)
            device = self._encoder.network.device.type
            with torch.autocast(device, torch.bfloat16, enabled=self.in_bf16):
                output = self._encoder.forward(part)
            logits = output.cpu().double()[positions] + self._offsets[examples]
            torch.autograd.backward(scale * loss(logits, self._labels[examples]))
            scores[examples] = logits.detach().sigmoid().float()
        for weights in self.trained.values():
            if weights.grad is None:  # a small last batch leaves some devices without a window
                weights.grad = torch.zeros_like(weights)
        return scores

    def _examples(self, windows: Sequence[Window]) -> tuple[Integers, Integers]:
        """The examples about these windows' tokens, and for each its token's place among them."""
        tokens = np.concatenate([window.tokens for window in windows])
        starts = np.searchsorted(self._tokens, tokens)
        counts = np.searchsorted(self._tokens, tokens, side="right") - starts
        positions = np.repeat(np.arange(len(tokens)), counts)
        rank_within_token = np.arange(len(positions)) - (np.cumsum(counts) - counts)[positions]
        return starts[positions] + rank_within_token, positions


def _optimiser(network: Any, settings: Tuning) -> torch.optim.Optimizer:
    body, rate = set(network.base_model.parameters()), settings.learning_rate
    trained = [weights for weights in network.parameters() if weights.requires_grad]
    head = [each for each in trained if each not in body]
    groups = [
        {"params": [each for each in trained if each in body], "peak": rate},
        {"params": head, "peak": rate * settings.head_boost},
    ]
    return torch.optim.AdamW(groups, fused=True)
