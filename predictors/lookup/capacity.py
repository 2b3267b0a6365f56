"""How much a network can take at once on its device."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import torch
from accelerate.utils.memory import clear_device_cache, should_reduce_batch_size

from predictors.errors import InputError
from predictors.lookup.windows import Window, by_budget

Result = TypeVar("Result")

# Linux kills a process that is short of main memory, so on a CPU the limit starts low.
_PIECES_ON_A_CPU = 1024
_PIECES_ON_A_GPU = 65536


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
