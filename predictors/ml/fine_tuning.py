"""Fine-tune an encoder on look-ups, resuming from a checkpoint. Importing this imports torch.

A text is encoded once an epoch, however many have read it. The two losses are those of the DLU
paper's section 6.2. Both are sums over examples, so a batch split between devices or passes gives
the same gradient. A checkpoint is one safetensors file, named after what it is for.
"""

import hashlib
import math
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.torch
import torch
from accelerate.utils import reduce
from safetensors import SafetensorError
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from predictors.arrays import Floats, Integers
from predictors.errors import InputError
from predictors.ml import training
from predictors.ml.backbones import freeze, has_bf16, processes
from predictors.ml.encoder import Capacity, Encoder, Markers
from predictors.ml.folders import CHECKPOINT_PREFIX
from predictors.ml.settings import Tuning
from predictors.ml.windows import Window
from predictors.text import Document

# Takes some examples' logits and labels.
Loss = Callable[[Tensor, Tensor], Tensor]
SECONDS_BETWEEN = 180.0
_BUCKET = 32  # batches
_DEFAULTS = Tuning()


def weighted_bce(logits: Tensor, labels: Tensor, pos_weight: float) -> Tensor:
    weight = logits.new_tensor(pos_weight)
    return binary_cross_entropy_with_logits(logits, labels, pos_weight=weight, reduction="sum")


def roc_star(
    scores: Tensor, clicked: Tensor, passes: Tensor, clicks: Tensor, gamma: float
) -> Tensor:
    """Return each score's mean penalty against the earlier scores of the other class.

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
    """Make a loss whose sum over examples is the mean loss, or for ROC* has its gradient.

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


def run_name(description: str, arrays: Iterable[np.ndarray]) -> str:
    digest = hashlib.sha256(description.encode())
    for array in arrays:
        digest.update(f"{array.dtype}{array.shape}".encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()[:32]


class Checkpoint:
    """Holds `tensors`, which it restores in place, and the optimiser's state."""

    def __init__(
        self,
        folder: Path,
        name: str,
        tensors: Mapping[str, torch.Tensor],
        optimiser: torch.optim.Optimizer,
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / f"{CHECKPOINT_PREFIX}{name}.safetensors"
        self._tensors = {key: tensor.detach() for key, tensor in tensors.items()}
        self._optimiser = optimiser
        self._saved_at = time.monotonic()

    def restore(self) -> int:
        """Restore the saved state, if any, and return the number of steps already done."""
        if not self._path.exists():
            return 0
        try:
            saved = safetensors.torch.load(self._path.read_bytes())
        except SafetensorError as error:
            raise InputError(
                f"The checkpoint {self._path} is corrupt ({error}). Delete it to start again."
            ) from error
        for key, tensor in self._tensors.items():
            tensor.copy_(saved.pop(key))
        done, state = int(saved.pop("done")), self._optimiser.state_dict()
        for key, tensor in saved.items():
            _, number, name = key.split("/")
            state["state"].setdefault(int(number), {})[name] = tensor
        self._optimiser.load_state_dict(state)
        return done

    def save_if_due(self, done: int) -> None:
        if not training.is_main_process() or time.monotonic() - self._saved_at < SECONDS_BETWEEN:
            return
        moments = {
            f"optimiser/{number}/{name}": tensor
            for number, state in self._optimiser.state_dict()["state"].items()
            for name, tensor in state.items()
        }
        partial = self._path.with_suffix(".partial")
        safetensors.torch.save_file(self._tensors | moments | {"done": torch.tensor(done)}, partial)
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(self._path)
        self._saved_at = time.monotonic()

    def remove(self) -> None:
        if training.is_main_process():
            self._path.unlink(missing_ok=True)
            self._path.with_suffix(".partial").unlink(missing_ok=True)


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
        """Take one step. `scale` multiplies the loss, and `pace` the learning rates."""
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


def fine_tune(
    encoder: Encoder,
    documents: Sequence[Document],
    targets: Targets,
    progress: training.Progress,
    settings: Tuning = _DEFAULTS,
    checkpoints: Path | None = None,
    markers: Markers | None = None,
) -> dict[str, Any]:
    """Train the encoder in place, and return how it was done.

    Given a folder for `checkpoints`, it resumes a run with the same data, settings and start.
    """
    labelled = np.zeros(sum(len(document.tokens) for document in documents), dtype=bool)
    labelled[targets.tokens] = True
    windows = [each for each in encoder.windows(documents, markers) if labelled[each.tokens].any()]
    devices = processes().num_processes
    size = settings.batch * devices
    schedule = _schedule(windows, size, settings)

    freeze(encoder.network, settings.frozen_embeddings, settings.frozen_layers)
    steps, checkpoint, done = Steps(encoder, targets, settings), None, 0
    if checkpoints:
        name = run_name(f"{settings} on {devices}", _inputs(encoder, windows, targets))
        state = {"memory": steps.memory, **steps.trained}
        checkpoint = Checkpoint(checkpoints, name, state, steps.optimiser)
        if done := checkpoint.restore():
            progress(f"Resuming after step {done}, from the checkpoint in {checkpoints}")

    steps_an_epoch = math.ceil(len(windows) / size)
    encoder.network.train()
    try:
        for number in training.counted(
            range(done, len(schedule)), "Fine-tuning the encoder", progress
        ):
            steps.take(
                number,
                schedule[number],
                steps_an_epoch,
                training.learning_pace(number, len(schedule)),
            )
            if checkpoint and number + 1 < len(schedule):
                checkpoint.save_if_due(number + 1)
    finally:
        encoder.network.eval().zero_grad()
    if checkpoint:
        checkpoint.remove()
    return asdict(settings) | {
        "encoder": encoder.name,
        "window": encoder.window,
        "steps": len(schedule),
        "device": encoder.network.device.type,
        "devices": devices,
        "precision": "bf16" if steps.in_bf16 else "fp32",
    }


def _schedule(windows: Sequence[Window], size: int, settings: Tuning) -> list[list[Window]]:
    random, lengths = np.random.default_rng(settings.seed), [len(each.pieces) for each in windows]
    epochs = (
        training.shuffled_batches(lengths, size, random, _BUCKET) for _ in range(settings.epochs)
    )
    batches = islice(chain.from_iterable(epochs), settings.most_steps or None)
    return [[windows[index] for index in batch] for batch in batches]


def _inputs(encoder: Encoder, windows: Sequence[Window], targets: Targets) -> Iterator[np.ndarray]:
    """With the settings, all that decides the result."""
    yield np.array(encoder.network.config.to_json_string())
    yield from (weights.detach().cpu().numpy() for weights in encoder.network.parameters())
    for window in windows:
        yield from (window.pieces, window.positions, window.tokens)
    # The last digits of fitted offsets can vary with the number of threads.
    yield from (targets.tokens, targets.labels, targets.offsets.astype(np.float32))
