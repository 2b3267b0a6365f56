"""Cross-validation folds."""

from collections.abc import Sequence

import numpy as np

from predictors.arrays import Integers
from predictors.errors import InputError


def folds_by(groups: Sequence[str], count: int, noun: str, seed: int = 0) -> Integers:
    """Each example's fold, at random, with every group in one fold. The order has no effect."""
    distinct, numbers = np.unique(groups, return_inverse=True)
    if len(distinct) < count:
        raise InputError(f"{count} folds need {count} {noun}, and the data has {len(distinct)}.")
    folds: Integers = np.random.default_rng(seed).permutation(len(distinct))[numbers] % count
    return folds
