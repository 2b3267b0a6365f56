"""The device that a network runs on, and how much it can take at once."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from accelerate import PartialState
from accelerate.utils import parse_flag_from_env
from accelerate.utils.memory import clear_device_cache, should_reduce_batch_size

from predictors.errors import InputError
from predictors.lookup.windows import Window, by_budget

Result = TypeVar("Result")

# Linux kills a process that is short of main memory, so on a CPU the limit starts low.
_PIECES_ON_A_CPU = 1024
_PIECES_ON_A_GPU = 65536


def processes() -> Any:
    """This process's device, and its place among those that `accelerate launch` started."""
    launched_without_gpu = "LOCAL_RANK" in os.environ and not torch.accelerator.is_available()
    return PartialState(cpu=launched_without_gpu or parse_flag_from_env("ACCELERATE_USE_CPU"))


def has_bf16(device: torch.device) -> bool:
    """In hardware. torch emulates it elsewhere, more slowly than it runs float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    features = torch.cpu.get_capabilities() if device.type == "cpu" else {}
    return bool(features.get("avx512_bf16") or features.get("amx_bf16"))


@dataclass
class Capacity:
    """How many padded word pieces go through a network at once."""

    pieces: int

    @classmethod
    def of(cls, device: torch.device) -> "Capacity":
        return cls(_PIECES_ON_A_CPU if device.type == "cpu" else _PIECES_ON_A_GPU)

    def run(
        self, work: Callable[[list[list[Window]]], Result], windows: Sequence[Window]
    ) -> Result:
        """Give `work` the windows in parts. If memory runs out, start it again on smaller parts."""
        while True:
            parts = by_budget(windows, self.pieces)
            try:
                return work(parts)
            except RuntimeError as error:
                if not should_reduce_batch_size(error):
                    raise
            divisible = [len(part) * len(part[0].pieces) for part in parts if len(part) > 1]
            if not divisible:
                raise InputError(
                    "Out of memory, even with one window at a time. Use a smaller encoder or a "
                    "device with more memory, or train with a shorter window or frozen_layers."
                )
            self.pieces = max(divisible) // 2
            # Only here, past the handler, has the traceback let go of the tensors.
            clear_device_cache(garbage_collection=True)
