"""A model's results on some records, as data and as the paper's table."""

from collections.abc import Mapping, Sequence
from typing import Any

from predictors.corpora.dlu import Record
from predictors.evaluation.bands import measure_by_band, measure_groups
from predictors.evaluation.subsets import STAGES, stages
from predictors.lookup import LookupModel, score_records

COUNTS = {"tokens": "tokens", "positives": "look-ups"}
RATES = {"f1": "F1", "f2": "F2", "adaptive_f2": "aF2", "auc": "AUC", "calibration_error": "ECE"}


def chosen_threshold(model: LookupModel) -> float | None:
    """None for a model that only says yes or no, whose training measured nothing to choose on.

    A model that the site trained has a summary for its metrics, which repeats the answer.
    """
    metrics = model.metadata.get("metrics", {})
    chosen = any(metrics.get(name) for name in ("train", "out_of_fold", "threshold"))
    return model.threshold if chosen else None


def summarise(
    model: LookupModel, records: Sequence[Record], history: Sequence[Record] = ()
) -> dict[str, Any]:
    """`bands` maps A, B, C, unk and All to their metrics, and `stages` maps first and later."""
    scores, threshold = score_records(model, records, history), chosen_threshold(model)
    return {
        "kind": model.kind,
        "threshold": threshold,
        "readings": len(records),
        "learners": len({record.user_id for record in records}),
        "bands": measure_by_band(records, scores, threshold),
        "stages": measure_groups(records, scores, threshold, stages(records, history), STAGES),
        "counts": model.report(),
    }


def format_summary(summary: Mapping[str, Any]) -> str:
    lines = [
        format_table(summary["bands"] | summary["stages"], summary["threshold"]),
        "A first reading has no earlier one by its learner; all the others are later.",
    ]
    if summary["counts"]:
        lines.append(f"In scoring: {format_counts(summary['counts'])}.")
    return "\n".join(lines)


def format_table(bands: Mapping[str, Mapping[str, Any]], threshold: float | None) -> str:
    rows = [["band", *RATES.values(), *COUNTS.values()]]
    for band, metrics in bands.items():
        rates = [percent(metrics[name]) for name in RATES]
        rows.append([band, *rates, *(str(metrics[name]) for name in COUNTS)])
    lines = [f"{name:<5}" + "".join(f"{cell:>9}" for cell in cells) for name, *cells in rows]
    adaptive = (
        "This model only says yes or no, so it has no adaptive F2 (aF2)."
        if threshold is None
        else f"Adaptive F2 (aF2) cuts at {threshold:.2f}, chosen in training."
    )
    return "\n".join([*lines, "", f"In percent. {adaptive} ECE is calibration error."])


def format_counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {count:,}" for name, count in counts.items())


def percent(rate: float | None) -> str:
    return "-" if rate is None else f"{100 * rate:.1f}"
