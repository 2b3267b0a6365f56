"""Fine-tune an encoder on look-ups. A text is encoded once an epoch, however many have read it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from predictors.arrays import Floats, Integers
from predictors.lookup.encoder import Encoder
from predictors.lookup.interface import Progress
from predictors.lookup.windows import Window, batches, cut_windows
from predictors.text.document import Document

EPOCHS = 2
BATCH = 8
LEARNING_RATE = 1e-4
HEAD_LEARNING_RATE = 2e-3
_WARM_UP_SHARE = 0.1


class Targets(NamedTuple):
    """For each example: its token in the documents laid end to end, its label, a fixed offset."""

    tokens: Integers
    labels: Integers
    offsets: Floats


def fine_tune(
    encoder: Encoder, documents: Sequence[Document], targets: Targets, progress: Progress
) -> dict[str, Any]:
    """Train the encoder in place, and return the settings used."""
    order = np.argsort(targets.tokens, kind="stable")
    targets = Targets(targets.tokens[order], targets.labels[order], targets.offsets[order])
    windows = cut_windows(encoder.tokenizer, documents)
    labelled = [window for window in windows if len(_examples(targets, window.tokens)[0])]
    schedule = _schedule(labelled)
    optimiser, scheduler = _optimiser(encoder.network, len(schedule))
    examples_a_step = EPOCHS * len(order) / max(len(schedule), 1)

    torch.manual_seed(0)
    encoder.network.train()
    for step, batch in enumerate(schedule):
        if step % max(len(schedule) // 20, 5) == 0:
            progress(f"Fine-tuning the encoder: step {step + 1} of {len(schedule)}")
        torch.autograd.backward(_loss(encoder, batch, targets) / examples_a_step)
        torch.nn.utils.clip_grad_norm_(encoder.network.parameters(), 1.0)
        optimiser.step()
        scheduler.step()
        optimiser.zero_grad()
    encoder.network.eval()
    return {
        "encoder": encoder.name,
        "epochs": EPOCHS,
        "batch": BATCH,
        "encoder_learning_rate": LEARNING_RATE,
        "device": encoder.network.device.type,
    }


def _schedule(windows: list[Window]) -> list[list[Window]]:
    random, schedule = np.random.default_rng(0), []
    for _ in range(EPOCHS):
        epoch = batches([windows[index] for index in random.permutation(len(windows))], BATCH)
        schedule += [epoch[index] for index in random.permutation(len(epoch))]
    return schedule


def _optimiser(
    network: Any, steps: int
) -> tuple[torch.optim.Optimizer, torch.optim.lr_scheduler.LRScheduler]:
    # Most word pieces never occur in the log, so their embeddings must stay comparable.
    network.get_input_embeddings().requires_grad_(False)
    body = set(network.base_model.parameters())
    trained = [weights for weights in network.parameters() if weights.requires_grad]
    groups = [
        {"params": [each for each in trained if each in body], "lr": LEARNING_RATE},
        {"params": [each for each in trained if each not in body], "lr": HEAD_LEARNING_RATE},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    warm_up = max(_WARM_UP_SHARE * steps, 1)
    return optimiser, torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warm_up, 1 - step / max(steps, 1))
    )


def _examples(targets: Targets, tokens: Integers) -> tuple[Integers, Integers]:
    """The examples about these tokens, and for each the position of its token among them."""
    starts = np.searchsorted(targets.tokens, tokens)
    counts = np.searchsorted(targets.tokens, tokens, side="right") - starts
    positions = np.repeat(np.arange(len(tokens)), counts)
    rank_within_token = np.arange(len(positions)) - (np.cumsum(counts) - counts)[positions]
    return starts[positions] + rank_within_token, positions


def _loss(encoder: Encoder, batch: Sequence[Window], targets: Targets) -> torch.Tensor:
    examples, positions = _examples(targets, np.concatenate([window.tokens for window in batch]))
    logits = encoder.forward(batch)[encoder.tensor(positions)]
    offsets = encoder.tensor(targets.offsets[examples]).float()
    labels = encoder.tensor(targets.labels[examples]).float()
    return binary_cross_entropy_with_logits(logits + offsets, labels, reduction="sum")
