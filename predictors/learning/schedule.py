"""How to train a network that predicts one number."""

from dataclasses import dataclass
from typing import Literal

from predictors.learning.settings import require

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class Schedule:
    """`learning_rate` is the encoder's, and `head_rate` that of the layers on top of it."""

    encoder: str = SMALL_ENCODER
    epochs: int = 3
    batch: int = 16
    learning_rate: float = 1e-4
    head_rate: float = 1e-3
    loss: Literal["mse", "rmse", "mae"] = "mse"
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("epochs", "batch", "learning_rate", "head_rate"):
            require(getattr(self, name) > 0, f"{name} must be above 0")
        require(0 <= self.seed < 2**32, "seed must be from 0 to 4294967295")
