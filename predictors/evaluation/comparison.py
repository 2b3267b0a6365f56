"""Do two models differ on the same readings by more than chance?"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from predictors.arrays import Floats
from predictors.corpora.dlu import IGNORED, Record
from predictors.evaluation import bootstrap, permutation
from predictors.evaluation.bands import labelled_tokens
from predictors.evaluation.metrics import measure
from predictors.evaluation.promotion import MIN_LEARNERS
from predictors.evaluation.report import RATES, percent

TESTS = {"auc": permutation.auc_test, "f1": permutation.f1_test}
ALPHA = 0.05
COLUMNS = ("metric", "first", "second", "difference", "p", "significant", "95% interval")


def compare_scores(
    records: Sequence[Record],
    first: Sequence[Floats],
    second: Sequence[Floats],
    family: int,
    metrics: Sequence[str] = tuple(TESTS),
) -> dict[str, Any]:
    """Differences are the first minus the second. `family` counts the tests to correct for."""
    (clicked, ours), (_, theirs) = labelled_tokens(records, first), labelled_tokens(records, second)
    measured = {"first": measure(clicked, ours, None), "second": measure(clicked, theirs, None)}
    owners = [record.user_id for record in records for label in record.labels if label != IGNORED]
    people, learners = np.unique(owners, return_inverse=True)
    # Readings that name no learner could all be one person's.
    can_resample = len(people) >= MIN_LEARNERS and all(each.names_learner for each in records)

    def test(metric: str) -> dict[str, Any]:
        outcome = TESTS[metric](clicked, ours, theirs)
        interval = None
        if metric == "auc" and can_resample:
            resampled = bootstrap.resample_learners(clicked, ours, theirs, learners)
            interval = bootstrap.interval(resampled.auc)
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
    """The cells under COLUMNS."""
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
        f"p is from a two-sided permutation test over tokens, with {permutation.RESAMPLES:,} "
        f"resamples. It is significant below {ALPHA} / {family} = {ALPHA / family:.5f} "
        f"(Bonferroni). The interval is from {bootstrap.RESAMPLES:,} paired resamples of whole "
        f"learners, and needs {MIN_LEARNERS} of them, with ids."
    )
