"""A model's results on some records, as data and as the paper's table."""

from collections.abc import Mapping, Sequence
from typing import Any

from predictors.corpora.dlu import Record
from predictors.evaluation.bands import measure_by_band
from predictors.lookup import LookupModel, score_records

_COUNTS = {"tokens": "tokens", "positives": "look-ups"}
_RATES = {"f1": "F1", "f2": "F2", "adaptive_f2": "aF2", "auc": "AUC", "calibration_error": "ECE"}


def summarise(
    model: LookupModel, records: Sequence[Record], history: Sequence[Record] = ()
) -> dict[str, Any]:
    """`bands` maps A, B, C, unk and All to their metrics, as fractions or None."""
    scores = score_records(model, records, history)
    return {
        "kind": model.kind,
        "threshold": model.threshold,
        "readings": len(records),
        "learners": len({record.user_id for record in records}),
        "bands": measure_by_band(records, scores, model.threshold),
    }


def format_table(bands: Mapping[str, Mapping[str, Any]], threshold: float) -> str:
    rows = [["band", *_RATES.values(), *_COUNTS.values()]]
    for band, metrics in bands.items():
        rates = ["-" if metrics[name] is None else f"{100 * metrics[name]:.1f}" for name in _RATES]
        rows.append([band, *rates, *(str(metrics[name]) for name in _COUNTS)])
    lines = [f"{name:<4}" + "".join(f"{cell:>9}" for cell in cells) for name, *cells in rows]
    note = (
        f"In percent. Adaptive F2 (aF2) cuts at {threshold:.2f}, chosen in training. "
        "ECE is calibration error."
    )
    return "\n".join([*lines, "", note])
