"""Fine-tune an encoder on look-ups. A text is encoded once an epoch, however many have read it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from predictors.encoders.backbones import freeze
from predictors.encoders.devices import processes
from predictors.learning.progress import Progress, counted
from predictors.lookup.checkpoints import Checkpoint, fingerprint
from predictors.lookup.encoder import Encoder, Markers
from predictors.lookup.neural import Tuning
from predictors.lookup.steps import Steps, Targets
from predictors.lookup.windows import Window, shuffled_batches
from predictors.text.document import Document

__all__ = ["Targets", "fine_tune"]

_WARM_UP_SHARE = 0.1
_DEFAULTS = Tuning()


def fine_tune(
    encoder: Encoder,
    documents: Sequence[Document],
    targets: Targets,
    progress: Progress,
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
        name = fingerprint(f"{settings} on {devices}", _inputs(encoder, windows, targets))
        state = {"memory": steps.memory, **steps.trained}
        checkpoint = Checkpoint(checkpoints, name, state, steps.optimiser)
        if done := checkpoint.restore():
            progress(f"Resuming after step {done}, from the checkpoint in {checkpoints}")

    steps_an_epoch = math.ceil(len(windows) / size)
    encoder.network.train()
    try:
        for number in counted(range(done, len(schedule)), "Fine-tuning the encoder", progress):
            steps.take(number, schedule[number], steps_an_epoch, _pace(number, len(schedule)))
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
    random = np.random.default_rng(settings.seed)
    epochs = (shuffled_batches(windows, size, random) for _ in range(settings.epochs))
    return list(islice(chain.from_iterable(epochs), settings.most_steps or None))


def _pace(step: int, steps: int) -> float:
    """The share of the full learning rate: it rises, then falls in a line to nothing."""
    return min((step + 1) / max(_WARM_UP_SHARE * steps, 1), 1 - step / steps)


def _inputs(encoder: Encoder, windows: Sequence[Window], targets: Targets) -> Iterator[np.ndarray]:
    """With the settings, all that decides the result."""
    yield np.array(encoder.network.config.to_json_string())
    yield from (weights.detach().cpu().numpy() for weights in encoder.network.parameters())
    for window in windows:
        yield from (window.pieces, window.positions, window.tokens)
    # The last digits of fitted offsets can vary with the number of threads.
    yield from (targets.tokens, targets.labels, targets.offsets.astype(np.float32))
