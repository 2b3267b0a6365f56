"""A first, rough fit from word frequency, to set aside what is not the word's doing."""

from typing import NamedTuple

import numpy as np

from predictors.arrays import Flags, Floats
from predictors.lookup.ability import CENTRE
from predictors.lookup.examples import Examples
from predictors.lookup.exposure import PRIOR_OFFSET, estimate_offset
from predictors.lookup.features import prior_logits, zipf_values
from predictors.lookup.logistic import Gaussian, fit_logistic, with_intercept
from predictors.lookup.personal_fit import fit_curves

# The logit of a word that occurs once in a million, and its change for each step of Zipf.
_LINE_PRIOR = Gaussian.independent((CENTRE, 3.0), (-1.0, 0.5))
_RARE = 3.0


class Pilot(NamedTuple):
    """`offsets` has, for each example, the logit due to its learner and to a highlight."""

    highlight_offset: float
    offsets: Floats


def run_pilot(examples: Examples) -> Pilot:
    zipf = zipf_values(examples.documents)[examples.tokens]
    priors = prior_logits(examples.documents)[examples.tokens]
    everything = np.ones(len(zipf), dtype=bool)
    line = fit_line(zipf, examples, priors + PRIOR_OFFSET * examples.highlighted, everything)
    logits = line_logits(line, zipf) + priors

    expected = logits + _heights(examples, logits, PRIOR_OFFSET)
    offset = estimate_offset(examples.labels, examples.highlighted, examples.withheld, expected)
    return Pilot(offset, _heights(examples, logits, offset) + offset * examples.highlighted)


def fit_line(zipf: Floats, examples: Examples, offsets: Floats, chosen: Flags) -> list[float]:
    design = with_intercept(zipf[chosen] - _RARE)
    fitted = fit_logistic(design, examples.labels[chosen], offsets[chosen], _LINE_PRIOR)
    return [round(float(weight), 4) for weight in fitted.mean]


def line_logits(line: list[float], zipf: Floats) -> Floats:
    return line[0] + line[1] * (zipf.astype(np.float64) - _RARE)


def _heights(examples: Examples, logits: Floats, highlight_offset: float) -> Floats:
    _, heights = fit_curves(examples, logits, highlight_offset)
    centred: Floats = (heights - heights.mean())[examples.readings]
    return centred
