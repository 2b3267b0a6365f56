"""What every training loop needs: reports of progress, folds, batches and each step's pace."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from predictors.arrays import Integers
from predictors.errors import InputError

Progress = Callable[[str], None]

_MOST_SILENT_SECONDS = 30


def is_main_process() -> bool:
    """Tell whether this process may print and save. `accelerate launch` starts one a device."""
    return "LOCAL_RANK" not in os.environ or os.environ.get("RANK", "0") == "0"


def print_progress(message: str) -> None:
    if is_main_process():
        print(message, file=sys.stderr, flush=True)


def counted(steps: range, label: str, progress: Progress) -> Iterable[int]:
    """Report steps as they pass: as a bar for `print_progress` on a terminal, else as lines."""
    if not is_main_process():
        return steps
    if progress is print_progress and sys.stderr.isatty():
        from accelerate.utils import tqdm

        bar: Iterable[int] = tqdm(steps, desc=label, initial=steps.start, total=steps.stop)
        return bar
    return _in_lines(steps, label, progress)


def _in_lines(steps: range, label: str, progress: Progress) -> Iterator[int]:
    interval, due = max(steps.stop // 20, 5), 0.0
    for step in steps:
        if step % interval == 0 or time.monotonic() >= due:
            progress(f"{label}: step {step + 1} of {steps.stop}")
            due = time.monotonic() + _MOST_SILENT_SECONDS
        yield step


def folds_by(groups: Sequence[str], count: int, noun: str, seed: int = 0) -> Integers:
    """Deal examples into random folds, with every group in one. Their order has no effect."""
    distinct, numbers = np.unique(groups, return_inverse=True)
    if len(distinct) < count:
        raise InputError(f"{count} folds need {count} {noun}, and the data has {len(distinct)}.")
    folds: Integers = np.random.default_rng(seed).permutation(len(distinct))[numbers] % count
    return folds


def batches_within(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Batch positions by length, longest first: one alone, or up to `budget` padded pieces."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    batches, start = [], 0
    while start < len(order):
        size = max(budget // lengths[order[start]], 1)
        batches.append(order[start : start + size])
        start += size
    return batches


def shuffled_batches(
    lengths: Sequence[int], size: int, random: np.random.Generator, batches_a_bucket: int
) -> list[list[int]]:
    """Batch positions for an epoch. Sorting within buckets keeps padding low and batches mixed."""
    mixed = random.permutation(len(lengths))
    buckets = np.arange(len(mixed)) // (size * batches_a_bucket)
    order = mixed[np.lexsort((np.array(lengths)[mixed], buckets))].tolist()
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    return [batches[index] for index in random.permutation(len(batches))]


def learning_pace(step: int, steps: int) -> float:
    """Return a step's share of the learning rate: it rises for a tenth, then falls to nothing."""
    return min((step + 1) / max(0.1 * steps, 1), 1 - step / steps)
