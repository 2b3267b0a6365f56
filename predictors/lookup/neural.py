"""What the neural kinds share and can use without importing torch."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from predictors.lookup.interface import EncoderUnavailable
from predictors.lookup.settings import require

CHECKPOINT_PREFIX = "fine-tuning-"


@dataclass(frozen=True)
class Tuning:
    """How to fine-tune. docs/transformer.md explains each setting."""

    epochs: int = 2
    learning_rate: float = 1e-4
    head_boost: float = 20.0
    batch: int = 8
    loss: Literal["bce", "roc_star"] = "bce"
    pos_weight: float = 1.0
    gamma: float = 0.4
    sample_size: int = 2000
    frozen_embeddings: bool = True
    frozen_layers: int = 0
    most_steps: int = 0
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("epochs", "learning_rate", "head_boost", "batch", "pos_weight", "sample_size"):
            require(getattr(self, name) > 0, f"{name} must be above 0")
        for name in ("frozen_layers", "most_steps"):
            require(getattr(self, name) >= 0, f"{name} must be 0 or more")
        require(0 < self.gamma <= 1, "gamma must be above 0 and at most 1")
        require(0 <= self.seed < 2**32, "seed must be from 0 to 4294967295")


@contextmanager
def needing_torch(kind: str) -> Iterator[None]:
    """Put it around the import of a module that imports torch."""
    try:
        yield
    except ImportError as error:
        raise EncoderUnavailable(
            f"The {kind} model needs torch, transformers and accelerate ({error}). Install them "
            'with `pip install ".[neural]"` in the checkout, or use the words model.'
        ) from error


def clear_checkpoints(folder: Path) -> None:
    """Remove those that abandoned runs left, and the folder unless it holds something else."""
    for path in folder.glob(f"{CHECKPOINT_PREFIX}{'[0-9a-f]' * 32}.*"):
        path.unlink()
    with suppress(OSError):
        folder.rmdir()
