"""The paper's metrics for each CEFR band and overall."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from predictors.arrays import Floats
from predictors.corpora.dlu import IGNORED, Record
from predictors.evaluation.metrics import measure

BANDS = ("A", "B", "C", "unk")


def band_of(record: Record) -> str:
    level = record.cefr_estimated or record.cefr_self
    return level[0] if level else "unk"


def measure_by_band(
    records: Sequence[Record], scores: Sequence[Floats], threshold: float
) -> dict[str, Any]:
    """Over every labelled token, repeats included, as in the paper."""
    labels = np.array([label for record in records for label in record.labels], dtype=np.int8)
    lengths = np.array([len(record.labels) for record in records], dtype=np.intp)
    bands = np.repeat(np.array([band_of(record) for record in records], dtype=str), lengths)
    joined = np.concatenate([np.empty(0), *scores])
    labelled = labels != IGNORED
    groups = {band: labelled & (bands == band) for band in BANDS} | {"All": labelled}
    return {
        name: measure(labels[chosen] == 1, joined[chosen], threshold)
        for name, chosen in groups.items()
    }
