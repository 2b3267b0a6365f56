"""How good a look-up model is, and whether it is better than another."""

from predictors.evaluation.breakdown import FEWEST_LEARNERS, break_down, figures, paired_comparison
from predictors.evaluation.promotion import (
    MIN_LEARNERS,
    MIN_POSITIVES,
    judge,
    labels_and_learners,
    shortage,
)
from predictors.evaluation.recipes import Range, Recipe, Space
from predictors.evaluation.report import percent, summarise
from predictors.evaluation.search import best_trial, format_settings, search_settings

__all__ = [
    "FEWEST_LEARNERS", "MIN_LEARNERS", "MIN_POSITIVES", "Range", "Recipe", "Space", "best_trial",
    "break_down", "figures", "format_settings", "judge", "labels_and_learners", "paired_comparison",
    "percent", "search_settings", "shortage", "summarise",
]  # fmt: skip
