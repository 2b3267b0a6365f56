"""Results as data and as the paper's tables: of one model, or of two on the same readings."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from predictors.arrays import Floats
from predictors.corpora import Record
from predictors.evaluation import significance
from predictors.evaluation.promotion import MIN_LEARNERS, labels_and_learners
from predictors.evaluation.significance import BOOTSTRAP_RESAMPLES, PERMUTATIONS
from predictors.evaluation.subsets import STAGES, stages
from predictors.lookup import LookupModel, score_records
from predictors.lookup.model import labelled_tokens, measure_by_band, measure_groups
from predictors.ml.metrics import measure

COUNTS = {"tokens": "tokens", "positives": "look-ups"}
RATES = {"f1": "F1", "f2": "F2", "adaptive_f2": "aF2", "auc": "AUC", "calibration_error": "ECE"}
TESTS = {"auc": significance.auc_test, "f1": significance.f1_test}
ALPHA = 0.05
COLUMNS = ("metric", "first", "second", "difference", "p", "significant", "95% interval")


def chosen_threshold(model: LookupModel) -> float | None:
    """Return the threshold chosen in training, or None if the model only says yes or no.

    A model that the site trained has a summary for its metrics, which repeats the answer.
    """
    metrics = model.metadata.get("metrics", {})
    chosen = any(metrics.get(name) for name in ("train", "out_of_fold", "threshold"))
    return model.threshold if chosen else None


def summarise(
    model: LookupModel, records: Sequence[Record], history: Sequence[Record] = ()
) -> dict[str, Any]:
    """Measure a model on records, by CEFR `bands` and by `stages`, first or later readings."""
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


def compare_scores(
    records: Sequence[Record],
    first: Sequence[Floats],
    second: Sequence[Floats],
    family: int,
    metrics: Sequence[str] = tuple(TESTS),
) -> dict[str, Any]:
    """Test the first scores minus the second. `family` counts the tests to correct for."""
    (clicked, ours), (_, theirs) = labelled_tokens(records, first), labelled_tokens(records, second)
    measured = {"first": measure(clicked, ours, None), "second": measure(clicked, theirs, None)}
    _, learners = labels_and_learners(records)
    people = np.unique(learners)
    # Readings that name no learner could all be one person's.
    can_resample = len(people) >= MIN_LEARNERS and all(each.names_learner for each in records)

    def test(metric: str) -> dict[str, Any]:
        outcome = TESTS[metric](clicked, ours, theirs)
        interval = None
        if metric == "auc" and can_resample:
            resampled = significance.resample_learners(clicked, ours, theirs, learners)
            interval = significance.interval(resampled.auc)
        return {
            **{side: values[metric] for side, values in measured.items()},
            **outcome._asdict(),
            "significant": outcome.p_value < ALPHA / family,
            "interval": interval,
        }

    return {
        "tokens": len(clicked),
        "learners": len(people),
        "family": family,
        "alpha": ALPHA / family,
        "tests": {metric: test(metric) for metric in metrics},
    }


def comparison_rows(comparison: Mapping[str, Any]) -> Iterator[list[str]]:
    """Return the cells under COLUMNS."""
    for metric, test in comparison["tests"].items():
        yield [
            RATES[metric],
            percent(test["first"]),
            percent(test["second"]),
            f"{100 * test['difference']:+.2f}",
            f"{test['p_value']:.4f}",
            "yes" if test["significant"] else "no",
            " to ".join(f"{100 * end:+.2f}" for end in test["interval"] or ()) or "-",
        ]


def explain_tests(family: int) -> str:
    return (
        f"p is from a two-sided permutation test over tokens, with {PERMUTATIONS:,} "
        f"resamples. It is significant below {ALPHA} / {family} = {ALPHA / family:.5f} "
        f"(Bonferroni). The interval is from {BOOTSTRAP_RESAMPLES:,} paired resamples of whole "
        f"learners, and needs {MIN_LEARNERS} of them, with ids."
    )
