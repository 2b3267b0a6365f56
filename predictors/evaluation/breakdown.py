"""Results as JSON that may be shown to anyone: no figure in it is of fewer than five learners."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from predictors.arrays import Flags, Floats
from predictors.corpora import IGNORED, Record
from predictors.evaluation import significance
from predictors.evaluation.promotion import labels_and_learners, scores_as_shown
from predictors.evaluation.report import chosen_threshold
from predictors.lookup import LookupModel
from predictors.ml import metrics
from predictors.ml.metrics import measure

# A smaller group could give its members away.
FEWEST_LEARNERS = 5
# With fewer look-ups, or fewer words passed over, a rate is mostly noise.
FEWEST_OF_A_LABEL = 10
OTHERS = "(others)"
UNKNOWN = "(unknown)"


def merge_small(groups: Sequence[str], learners: Sequence[str]) -> list[str]:
    """Rename small groups to OTHERS. That is never small either, or a total would give it away."""
    members = defaultdict(set)
    for group, learner in zip(groups, learners, strict=True):
        members[group].add(learner)
    merged, pooled = set(), set[str]()
    for group in sorted(members, key=lambda name: (name != OTHERS, len(members[name]), name)):
        is_small = len(members[group]) < FEWEST_LEARNERS
        if group == OTHERS or is_small or 0 < len(pooled) < FEWEST_LEARNERS:
            merged.add(group)
            pooled |= members[group]
    return [OTHERS if group in merged else group for group in groups]


def figures(clicked: Flags, scores: Floats, threshold: float | None) -> dict[str, Any]:
    """Return `measure` with the predicted and observed rates, less what would be noise."""
    measured = measure(clicked, scores, threshold)
    if min(clicked.sum(), (~clicked).sum()) < FEWEST_OF_A_LABEL:
        measured |= dict.fromkeys(("auc", "f1", "f2", "adaptive_f2", "calibration_error"))
    return measured | {"predicted": float(scores.mean()), "observed": float(clicked.mean())}


def break_down(
    model: LookupModel, records: Sequence[Record], history: Sequence[Record]
) -> dict[str, Any]:
    """Measure a model overall, by level and by first language. Check for a `shortage` first."""
    labelled = [each for each in records if each.labels.count(IGNORED) < len(each.labels)]
    _, [scores] = scores_as_shown([model], records, history)
    clicked, learners = labels_and_learners(labelled)
    sizes = [len(each.labels) - each.labels.count(IGNORED) for each in labelled]
    owners, threshold = [each.user_id for each in labelled], chosen_threshold(model)

    def by(groups: list[str]) -> list[dict[str, Any]]:
        names, numbers = np.unique(merge_small(groups, owners), return_inverse=True)
        of_token, rows = np.repeat(numbers, sizes), []
        for number, name in enumerate(names.tolist()):
            own = of_token == number
            counts = {"name": name, "learners": len(np.unique(learners[own]))}
            rows.append(counts | figures(clicked[own], scores[own], threshold))
        return sorted(rows, key=lambda row: row["name"] in (OTHERS, UNKNOWN))

    return {
        "readings": len(labelled),
        "overall": {"learners": len(set(owners))} | figures(clicked, scores, threshold),
        "levels": by([each.cefr_estimated or each.cefr_self or UNKNOWN for each in labelled]),
        "languages": by([each.l1 or UNKNOWN for each in labelled]),
        **_curves(clicked, scores),
    }


def paired_comparison(
    first: LookupModel, second: LookupModel, records: Sequence[Record], history: Sequence[Record]
) -> dict[str, Any]:
    """Test the first model's gain in AUC by resampling learners. Check `shortage` first."""
    clicked, learners = labels_and_learners(records)
    _, (ours, theirs) = scores_as_shown([first, second], records, history)
    gains = significance.resample_learners(clicked, ours, theirs, learners).auc
    counts = {"learners": int(learners.max()) + 1}
    sides: list[dict[str, Any]] = [
        {"overall": counts | figures(clicked, scores, chosen_threshold(model))}
        | _curves(clicked, scores)
        for model, scores in ((first, ours), (second, theirs))
    ]
    low, high = significance.interval(gains)
    return {
        "readings": len(records),
        "sides": sides,
        "gain": sides[0]["overall"]["auc"] - sides[1]["overall"]["auc"],
        "interval": [low, high],
        "p": significance.p_value(gains),
        "significant": low > 0 or high < 0,
    }


def _curves(clicked: Flags, scores: Floats) -> dict[str, Any]:
    return {
        "roc": metrics.roc(clicked, scores),
        "calibration": metrics.calibration(clicked, scores),
    }
