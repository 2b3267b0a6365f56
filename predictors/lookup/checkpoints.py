"""The state of an unfinished fine-tuning, in one safetensors file named after what it is for."""

import hashlib
import os
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from safetensors import SafetensorError

from predictors.errors import InputError
from predictors.learning.progress import is_main_process
from predictors.lookup.neural import CHECKPOINT_PREFIX

SECONDS_BETWEEN = 180.0


def fingerprint(description: str, arrays: Iterable[np.ndarray]) -> str:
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
        """The number of steps already done."""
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
        if not is_main_process() or time.monotonic() - self._saved_at < SECONDS_BETWEEN:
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
        if is_main_process():
            self._path.unlink(missing_ok=True)
            self._path.with_suffix(".partial").unlink(missing_ok=True)
