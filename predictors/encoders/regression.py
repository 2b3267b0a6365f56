"""Train a head, and whatever is not frozen in the encoder beneath it, to predict one number."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load, save

from predictors.arrays import Floats, Integers
from predictors.encoders.reader import Reader
from predictors.errors import InputError
from predictors.learning.progress import Progress, counted
from predictors.learning.schedule import Schedule

_HEAD_FILE = "head.safetensors"
_WARM_SHARE = 0.1
_WEIGHT_DECAY = 0.01
_BATCHES_A_BUCKET = 16


def loss_of(name: str, errors: torch.Tensor) -> torch.Tensor:
    """The last axis is the batch. Any before it are dropout samples, whose losses are averaged."""
    if name == "mae":
        return errors.abs().mean()
    squares = errors.square().mean(dim=-1)
    return (squares if name == "mse" else (squares + 1e-12).sqrt()).mean()


def train(
    reader: Reader,
    head: torch.nn.Module,
    forward: Callable[[Sequence[int]], torch.Tensor],
    lengths: Sequence[int],
    targets: Floats,
    schedule: Schedule,
    progress: Progress,
) -> None:
    """`forward` predicts for the examples at some positions."""
    tuned = [weights for weights in reader.network.parameters() if weights.requires_grad]
    groups: list[dict[str, Any]] = [
        {"params": list(head.parameters()), "lr": schedule.head_rate},
        {"params": tuned},
    ]
    optimiser = torch.optim.AdamW(
        groups, schedule.learning_rate, weight_decay=_WEIGHT_DECAY, fused=True
    )
    random = np.random.default_rng(schedule.seed)
    epochs = (_batches(np.array(lengths), schedule.batch, random) for _ in range(schedule.epochs))
    batches = [batch for epoch in epochs for batch in epoch]
    warm = max(_WARM_SHARE * len(batches), 1)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warm, 1 - step / len(batches))
    )
    wanted = torch.tensor(targets, dtype=torch.float32, device=reader.device)
    head.train()
    reader.network.train(bool(tuned))
    for step in counted(range(len(batches)), "Training", progress):
        batch = batches[step].tolist()
        loss = loss_of(schedule.loss, forward(batch) - wanted[batch])
        if not loss.isfinite():
            raise InputError("Training diverged. Lower learning_rate or head_rate.")
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_([*head.parameters(), *tuned], 1.0, foreach=True)
        optimiser.step()
        rates.step()
    head.eval()
    reader.network.eval()


def write_head(head: torch.nn.Module, folder: Path) -> None:
    (folder / _HEAD_FILE).write_bytes(save(head.state_dict()))


def read_head(head: torch.nn.Module, folder: Path) -> None:
    head.load_state_dict(load((folder / _HEAD_FILE).read_bytes()))


def _batches(lengths: Integers, size: int, random: np.random.Generator) -> list[Integers]:
    """Sorting only within buckets keeps padding low and still mixes the batches."""
    mixed, bucket = random.permutation(len(lengths)), size * _BATCHES_A_BUCKET
    order = mixed[np.lexsort((lengths[mixed], np.arange(len(mixed)) // bucket))]
    batches = np.split(order, range(size, len(order), size))
    return [batches[index] for index in random.permutation(len(batches))]
