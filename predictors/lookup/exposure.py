"""Highlights cause clicks. Measure by how much, so that no model learns to agree with itself."""

import math

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.corpora.dlu import Record
from predictors.lookup.logistic import Gaussian, fit_logistic, with_intercept

# Until the log says otherwise, a highlight is taken to double the odds of a click.
PRIOR_OFFSET = math.log(2)
PRIOR_DEVIATION = 0.5


def marked(record: Record, name: str) -> Flags:
    """Which tokens the record lists as "highlighted", or as "withheld"."""
    flags = np.zeros(len(record.tokens), dtype=bool)
    flags[list(record.extra.get(name) or ())] = True
    return flags


def estimate_offset(
    labels: Integers,
    highlighted: Flags,
    withheld: Flags,
    expected: Floats,
    prior_offset: float = PRIOR_OFFSET,
) -> float:
    """The logit that a highlight adds, from the eligible tokens, which differ only by chance.

    `expected` is a rough logit for each token. Without it, differences between learners and
    between words would dilute the estimate.
    """
    if not highlighted.any() or not withheld.any():
        return prior_offset
    eligible = highlighted | withheld
    design = with_intercept(expected[eligible], highlighted[eligible])
    prior = Gaussian.independent((0.0, 10.0), (1.0, 1.0), (prior_offset, PRIOR_DEVIATION))
    return float(fit_logistic(design, labels[eligible], np.zeros(len(design)), prior).mean[2])
