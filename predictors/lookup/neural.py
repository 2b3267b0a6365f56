"""What the neural kinds share and can use without importing torch."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from predictors.encoders.extra import needing_torch
from predictors.errors import InputError
from predictors.learning import folders
from predictors.learning.settings import require
from predictors.lookup.interface import Options

if TYPE_CHECKING:
    from predictors.lookup.encoder import Encoder

CHECKPOINT_PREFIX = "fine-tuning-"
_FOR_ONE_LOSS = {"pos_weight": "bce", "gamma": "roc_star", "sample_size": "roc_star"}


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
        for name, loss in _FOR_ONE_LOSS.items():
            is_default = getattr(self, name) == getattr(Tuning, name)
            require(is_default or self.loss == loss, f"{name} has no effect without loss={loss}")
        require(0 <= self.seed < 2**32, "seed must be from 0 to 4294967295")


def load_encoder(kind: str, name: str, window: int, seed: int = 0) -> "Encoder":
    with needing_torch(kind):
        from predictors.lookup.encoder import Encoder
    return Encoder.load(name, window, seed)


def starting_encoder(kind: str, options: Options, default: str, window: int) -> "Encoder":
    name = _earlier_encoder(options) or options.encoder or default
    if name.startswith((".", "/")) and not Path(name).is_dir():
        raise InputError(f"There is no folder {name}. Give a folder or a Hugging Face name.")
    options.progress(f"Loading the encoder {name}")
    return load_encoder(kind, name, window, options.settings.seed)


def _earlier_encoder(options: Options) -> str | None:
    if not (start := options.init_from):
        return None
    if options.encoder:
        raise InputError("--init-from brings its own encoder. Drop it or drop --encoder.")
    advice = "Give --init-from the folder of a trained transformer or contextual model."
    if not start.is_dir():
        raise InputError(f"There is no model at {start}. {advice}")
    kind = folders.read_folder(start).get("kind")
    if not (start / "config.json").is_file():
        raise InputError(f"{start} holds a model of kind {kind}, which has no encoder. {advice}")
    return str(start)


def clear_checkpoints(folder: Path) -> None:
    """Remove those that abandoned runs left, and the folder unless it holds something else."""
    for path in folder.glob(f"{CHECKPOINT_PREFIX}{'[0-9a-f]' * 32}.*"):
        path.unlink()
    with suppress(OSError):
        folder.rmdir()
