"""Fit what level and first language say about a learner's curve, by expectation-maximisation."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from predictors.arrays import Floats
from predictors.corpora.dlu import CEFR_LEVELS
from predictors.lookup.ability import CENTRE, Evidence, Learner, Population
from predictors.lookup.logistic import Gaussian

# Priors, as (mean, standard deviation) in logits.
HEIGHT = (CENTRE, 2.0)
SLOPE = (1.0, 0.3)
LEVEL_STEP = (0.5, 0.2)  # from each CEFR level to the one below it
LANGUAGE_HEIGHT = (0.0, 0.4)
LANGUAGE_SLOPE = (0.0, 0.08)
SPREAD = np.diag([1.0, 0.25]) ** 2  # of height and slope between learners of one level and language
SPREAD_WEIGHT = 10  # in learners

LEAST_LEVEL_STEP = 0.15
# A language with fewer speakers gets no effect of its own, which would describe one person.
LEAST_SPEAKERS = 3
_ROUNDS = 12

# How many of each step a level has climbed, counted from the middle, where an unknown level sits.
_STEPS = {
    level: (np.arange(len(CEFR_LEVELS) - 1) >= rank) - np.array([0, 0, 0.5, 1, 1])
    for rank, level in enumerate(CEFR_LEVELS)
}


def fit_population(
    people: Sequence[str], learners: Sequence[Learner], evidence: Sequence[Evidence]
) -> Population:
    """The three sequences run in parallel; a person whose level changed appears once for each."""
    languages = _common_languages(people, learners)
    population = Population(HEIGHT[0], SLOPE[0], SPREAD.tolist(), {}, {})
    for _ in range(_ROUNDS):
        pairs = zip(learners, evidence, strict=True)
        curves = [seen.posterior(population.prior(learner)) for learner, seen in pairs]
        population = _explain(curves, learners, languages, np.diag(population.covariance))
    return population


def _common_languages(people: Sequence[str], learners: Sequence[Learner]) -> list[str]:
    spoken = {(person, learner.language) for person, learner in zip(people, learners, strict=True)}
    speakers = Counter(language for _, language in spoken if language)
    return sorted(language for language, count in speakers.items() if count >= LEAST_SPEAKERS)


def _explain(
    curves: Sequence[Gaussian], learners: Sequence[Learner], languages: list[str], noise: Floats
) -> Population:
    """Regress the learners' curves on level and language; what is left is their spread."""
    steps = np.array([_STEPS.get(each.level or "", np.zeros(5)) for each in learners])
    speaks = np.array([[each.language == name for name in languages] for each in learners], float)
    ones = np.ones((len(learners), 1))
    heights, slopes = np.array([curve.mean for curve in curves]).T

    height_priors = [HEIGHT, *[LEVEL_STEP] * 5, *[LANGUAGE_HEIGHT] * len(languages)]
    on_height, height_errors = _regress([ones, steps, speaks], heights, noise[0], height_priors)
    slope_priors = [SLOPE, *[LANGUAGE_SLOPE] * len(languages)]
    on_slope, slope_errors = _regress([ones, speaks], slopes, noise[1], slope_priors)

    errors = np.array([height_errors, slope_errors])
    scatter = errors @ errors.T + sum(curve.covariance for curve in curves)
    rises = np.maximum(on_height[1:6], LEAST_LEVEL_STEP)
    shifts = np.column_stack([on_height[6:], on_slope[1:]]).tolist()
    return Population(
        height=float(on_height[0]),
        slope=float(on_slope[0]),
        covariance=((scatter + SPREAD_WEIGHT * SPREAD) / (len(curves) + SPREAD_WEIGHT)).tolist(),
        levels={level: float(climbed @ rises) for level, climbed in _STEPS.items()},
        languages=dict(zip(languages, shifts, strict=True)),
    )


def _regress(
    blocks: list[Floats], targets: Floats, noise: float, priors: list[tuple[float, float]]
) -> tuple[Floats, Floats]:
    """Bayesian linear regression: the weights and the residuals."""
    design = np.hstack(blocks)
    mean, covariance = Gaussian.independent(*priors)
    precision = design.T @ design / noise + np.linalg.inv(covariance)
    weights = mean + np.linalg.solve(precision, design.T @ (targets - design @ mean) / noise)
    return weights, targets - design @ weights
