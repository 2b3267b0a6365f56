"""The `deepblue` model: a fine-tuned encoder, after DeepBlueAI's system for SemEval-2021 task 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from predictors.complexity.interface import ComplexityModel, Rated
from predictors.encoders.extra import needing_torch
from predictors.learning.progress import Progress
from predictors.learning.schedule import Schedule
from predictors.learning.settings import require
from predictors.learning.tasks import Kind


@dataclass(frozen=True)
class DeepBlueSettings(Schedule):
    """docs/complexity.md explains each."""

    last_layers: int = 3
    dropout: float = 0.1
    sample_dropout: float = 0.2
    samples: int = 5
    reach: int = 8
    augmentations: int = 0
    frozen_embeddings: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("last_layers", "samples"):
            require(getattr(self, name) > 0, f"{name} must be above 0")
        for name in ("dropout", "sample_dropout"):
            require(0 <= getattr(self, name) < 1, f"{name} must be from 0 to below 1")
        require(self.reach >= 0, "reach must be 0 or more")
        require(0 <= self.augmentations <= 16, "augmentations must be from 0 to 16")


def _train(
    examples: Sequence[Rated], settings: DeepBlueSettings, progress: Progress
) -> ComplexityModel:
    with needing_torch("deepblue", instead="light"):
        from predictors.complexity.deepblue_network import DeepBlue
    return DeepBlue.trained(examples, settings, progress)


def _read(folder: Path) -> ComplexityModel:
    with needing_torch("deepblue", instead="light"):
        from predictors.complexity.deepblue_network import DeepBlue
    return DeepBlue.read(folder)


KIND = Kind(DeepBlueSettings, _train, _read)
