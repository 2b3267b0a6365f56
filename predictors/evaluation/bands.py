"""The paper's metrics for groups of readings, such as each CEFR band, and overall."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from predictors.arrays import Flags, Floats
from predictors.corpora.dlu import IGNORED, Record
from predictors.evaluation.metrics import measure

BANDS = ("A", "B", "C", "unk")


def band_of(record: Record) -> str:
    level = record.cefr_estimated or record.cefr_self
    return level[0] if level else "unk"


def labelled_tokens(records: Sequence[Record], scores: Sequence[Floats]) -> tuple[Flags, Floats]:
    """Whether each labelled token was looked up, and its score. Repeats count, as in the paper."""
    labels = np.array([label for record in records for label in record.labels], dtype=np.int8)
    labelled = labels != IGNORED
    return labels[labelled] == 1, np.concatenate([np.empty(0), *scores])[labelled]


def measure_groups(
    records: Sequence[Record],
    scores: Sequence[Floats],
    threshold: float | None,
    groups: Sequence[str],
    names: Iterable[str],
) -> dict[str, Any]:
    """The metrics of each named group. `groups` has the group of each record."""
    results = {}
    for name in names:
        own = [at for at, group in enumerate(groups) if group == name]
        tokens = labelled_tokens([records[at] for at in own], [scores[at] for at in own])
        results[name] = measure(*tokens, threshold)
    return results


def measure_by_band(
    records: Sequence[Record], scores: Sequence[Floats], threshold: float | None
) -> dict[str, Any]:
    bands = measure_groups(records, scores, threshold, [*map(band_of, records)], BANDS)
    return bands | {"All": measure(*labelled_tokens(records, scores), threshold)}
