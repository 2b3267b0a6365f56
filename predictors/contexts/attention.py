"""The `attention` model of Nam et al.: the target is masked, and attends to its context."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from predictors.contexts.interface import ContextModel, Rated
from predictors.encoders.extra import needing_torch
from predictors.learning.progress import Progress
from predictors.learning.schedule import Schedule
from predictors.learning.settings import require
from predictors.learning.tasks import Kind


@dataclass(frozen=True)
class AttentionSettings(Schedule):
    """docs/contexts.md explains each."""

    epochs: int = 4
    head_rate: float = 5e-4
    loss: Literal["mse", "rmse", "mae"] = "rmse"
    depth: int = 2
    tuned_layers: int = 0
    attention: bool = True
    lexical: bool = True
    ridge_share: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("depth", "tuned_layers"):
            require(getattr(self, name) >= 0, f"{name} must be 0 or more")
        require(0 <= self.ridge_share < 1, "ridge_share must be from 0 to below 1")


def _train(
    examples: Sequence[Rated], settings: AttentionSettings, progress: Progress
) -> ContextModel:
    with needing_torch("attention", instead="light"):
        from predictors.contexts.attention_network import AttentionModel
    return AttentionModel.trained(examples, settings, progress)


def _read(folder: Path) -> ContextModel:
    with needing_torch("attention", instead="light"):
        from predictors.contexts.attention_network import AttentionModel
    return AttentionModel.read(folder)


KIND = Kind(AttentionSettings, _train, _read)
