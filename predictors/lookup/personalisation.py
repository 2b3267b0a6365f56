"""Fit what is due to the learner and not to the word, before and after a model is trained.

The pilot is a first, rough fit from word frequency. The personal step is fitted last, to logits
that the model gave without having seen their labels.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from predictors.arrays import Flags, Floats
from predictors.learner import Evidence, Learner, Observation, PersonalStep, Population
from predictors.learner.ability import CENTRE, fit_population, pool
from predictors.learner.personal import terms
from predictors.lookup.examples import (
    PRIOR_OFFSET,
    Examples,
    earlier_readings,
    estimate_offset,
    learner_of,
)
from predictors.lookup.features import prior_logits, zipf_values
from predictors.ml import Gaussian, sigmoid
from predictors.ml.logistic import fit_logistic, with_intercept

# One for each column of `personal.terms`. Where few words recur, the last two stay as they are: a
# word looked up before will likelier be looked up again, and one passed over is probably known.
WEIGHT_PRIOR = Gaussian.independent((0.0, 1.0), (1.0, 0.1), (1.0, 0.2), (1.0, 0.5), (-0.7, 0.3))
# Of each part of the curve, so that harder words stay likelier whatever the data.
_LEAST_CURVE_WEIGHT = 0.1
# The logit of a word that occurs once in a million, and its change for each step of Zipf.
_LINE_PRIOR = Gaussian.independent((CENTRE, 3.0), (-1.0, 0.5))
_RARE = 3.0


def fit_personal_step(
    examples: Examples, logits: Floats, highlight_offset: float
) -> tuple[PersonalStep, Floats]:
    """Fit the step, and predict each example from only its learner's earlier readings."""
    population, _ = fit_curves(examples, logits, highlight_offset)
    design = _replay(examples, logits, population, highlight_offset)
    offsets = highlight_offset * examples.highlighted
    weights = fit_logistic(design, examples.labels, offsets, WEIGHT_PRIOR).mean
    weights[1:3] = weights[1:3].clip(_LEAST_CURVE_WEIGHT)
    step = PersonalStep(highlight_offset, population, tuple(weights.tolist()))
    return step, sigmoid(design @ weights)


def fit_curves(
    examples: Examples, logits: Floats, highlight_offset: float
) -> tuple[Population, Floats]:
    """Fit the population, and give each record's learner their height in hindsight."""
    readings: dict[tuple[str, Learner], list[int]] = defaultdict(list)
    for index, record in enumerate(examples.records):
        readings[record.user_id, learner_of(record)].append(index)

    def evidence_of(indices: list[int]) -> Evidence:
        own = np.concatenate([examples.by_reading[index] for index in indices])
        clicked, highlighted = examples.labels[own] == 1, examples.highlighted[own]
        return pool(logits[own], clicked, highlighted, highlight_offset, np.ones(len(own)))

    people, learners = zip(*readings, strict=True)
    evidence = [evidence_of(indices) for indices in readings.values()]
    population = fit_population(people, learners, evidence)
    heights = np.empty(len(examples.records))
    for indices, learner, seen in zip(readings.values(), learners, evidence, strict=True):
        heights[indices] = seen.posterior(population.prior(learner)).mean[0]
    return population, heights


def _replay(
    examples: Examples, logits: Floats, population: Population, highlight_offset: float
) -> Floats:
    records, lemmas, blocks = examples.records, examples.lemmas[examples.tokens], []
    observations = [
        Observation(logits[own], examples.labels[own], lemmas[own], examples.highlighted[own])
        for own in examples.by_reading
    ]
    for record, now, before in zip(records, observations, earlier_readings(records), strict=True):
        history = [observations[index] for index in before]
        prior = population.prior(learner_of(record))
        blocks.append(terms(prior, highlight_offset, now.logits, now.lemmas, history))
    return np.vstack(blocks)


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
